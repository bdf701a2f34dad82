import { bare, operand } from '../../facts/expressions.js';
import { type Decl, DeclFlag, type Expr, enclosing, isFunction, isType, Space } from '../../facts/vocabulary.js';
import {
  type Choice,
  external,
  type Links,
  mapOptions,
  type Named,
  type Resolver,
  type Rules,
  substitute,
  type Type,
  UNKNOWN,
  withoutConstant,
} from '../../resolve/api.js';
import { fit } from './fit.js';
import { ASYNC, FILE_PRIVATE } from './keys.js';
import { classOf, extensionMember, missingMember, otherSpace, preferMembers, scopeMember } from './members.js';
import { imports, isInSight, moduleNamed, prefer } from './modules.js';

function missingName(resolver: Resolver, expr: Expr): Type | undefined {
  if (imports(resolver, expr.unit, expr.text)) return moduleNamed(resolver, expr.unit, expr.text);
  const space = otherSpace(expr.slot);
  return space === undefined ? undefined : resolver.nameIn(expr.decl, expr.text, space);
}

/** Those of the functions that the call's labels and its place allow. */
function callable(resolver: Resolver, found: Named, call: Expr): Named | undefined {
  let decls = found.decls.filter(
    (decl) =>
      (decl.unit === call.unit || !decl.has(FILE_PRIVATE)) &&
      isInSight(resolver, decl, call.unit) &&
      (decl.kind === 'lambda' || resolver.matchArguments(decl, call)),
  );
  const keep = (test: (decl: Decl) => boolean): void => {
    if (decls.some(test)) decls = decls.filter(test);
  };
  // On a concrete type, a protocol's requirement stands for whatever meets it.
  if (found.receiver?.tag === 'instance' && found.receiver.decl.kind !== 'interface')
    keep((decl) => !decl.has(DeclFlag.Abstract));
  const caller = enclosing(call.decl, isFunction);
  if (caller?.kind !== 'lambda' && !caller?.has(ASYNC)) keep((decl) => !decl.has(ASYNC));
  return decls.length > 0 ? { ...found, decls } : undefined;
}

function callee(resolver: Resolver, call: Expr): Type {
  const written = bare(operand(call));
  const isSelf = written.kind === 'self';
  return mapOptions(resolver.evaluate(operand(call)), (option) => {
    const found = isSelf ? classOf(resolver, option) : option;
    if (found.tag === 'external') {
      const made = extensionMember(resolver, found, { text: 'init', slot: Space.Callable, unit: call.unit });
      return (made?.tag === 'named' && callable(resolver, made, call)) || found;
    }
    if (found.tag !== 'named') return found;
    if (found.decls.some(isType)) {
      const meant = found.decls[0]?.kind === 'typeParameter' ? UNKNOWN : found;
      return meant.tag === 'named' ? { ...meant, isMeta: false } : meant;
    }
    // A local function that is held in a variable is called without its labels.
    if (!found.decls.every(isFunction) || written.kind === 'local' || written.kind === 'param') return found;
    const own = callable(resolver, found, call);
    if (own) return own;
    const inherited = found.receiver && extensionMember(resolver, found.receiver, written);
    const other = inherited?.tag === 'named' ? callable(resolver, inherited, call) : undefined;
    const held = found.receiver && resolver.findMember(found.receiver, written.text, Space.Variable, call.unit);
    return other ?? held ?? external(written.text, true);
  });
}

function callResult(resolver: Resolver, call: Expr, { callee: runs, signature, made }: Choice): Type | undefined {
  if (!made && signature?.kind === 'constructor' && signature.parent) return resolver.selfOf(signature.parent);
  const isClass = runs.tag === 'external' && !runs.isOpaque && /(^|\.)[A-Z]\w*$/.test(runs.origin);
  return isClass && bare(operand(call)).kind !== 'local' ? resolver.asType(runs) : undefined;
}

/** A protocol's requirement leads on to the default that an extension of the protocol gives. */
function linkDefault(resolver: Resolver, decl: Decl, links: Links): void {
  const owner = decl.parent?.kind === 'extension' ? resolver.selfOf(decl.parent) : undefined;
  if (owner?.tag !== 'instance' || owner.decl.kind !== 'interface') return;
  const signature = (one: Decl): string =>
    one.params.map(({ name, type }) => `${name}:${type && bare(type).text}`).join() + isFunction(one);
  for (const required of resolver.project.members(owner.decl, decl.name))
    if (signature(required) === signature(decl)) links.add('dispatches', decl, 'override', required);
}

const firstValue = (resolver: Resolver, expr: Expr): Type => resolver.valueFrom(operand(expr));

const operators = {
  classOf: (resolver, expr) => mapOptions(firstValue(resolver, expr), (type) => classOf(resolver, type)),
  metatype(resolver, expr) {
    const type = classOf(resolver, resolver.typeFrom(operand(expr)));
    return type.tag === 'named' ? { ...type, isMeta: true } : type;
  },
  payload(resolver, expr) {
    const matched = resolver.evaluate(operand(expr));
    const decl = matched.tag === 'named' ? matched.decls.find(isFunction) : undefined;
    if (matched.tag !== 'named' || !decl) return UNKNOWN;
    return substitute(resolver.paramTypeOf(decl, Number(operand(expr, 1).text)), matched.bindings);
  },
  resultOf(resolver, expr) {
    const expected = resolver.signatureOf(firstValue(resolver, expr), expr.unit);
    return expected ? resolver.resultOfNamed(expected) : UNKNOWN;
  },
  firstKnown(resolver, expr) {
    const first = firstValue(resolver, expr);
    const isKnown = first.tag !== 'unknown' && first.tag !== 'nothing';
    const type = isKnown ? first : resolver.valueFrom(operand(expr, 1));
    return withoutConstant(type);
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  module: (resolver, { unit, text }) => moduleNamed(resolver, unit, text),
  prefer,
  preferMembers,
  scopeMember,
  missingName,
  missingMember,
  literalTypes: ['String', 'Int', 'Double', 'Bool'],
  extensions: true,
  separateStatics: true,
  overloads: true,
  strictLabels: true,
  callMember: 'callAsFunction',
  callee,
  callResult,
  fit,
  link: linkDefault,
  restOf: (resolver, element, owner) => resolver.builtin(owner.unit, 'Array', element),
  iterables: ['Sequence'],
  operators,
};
