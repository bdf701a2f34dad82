import { bare, lambdaIn, operand } from '../../facts/expressions.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  IN_HEADING,
  isFunction,
  isNamespace,
  isPrelude,
  Space,
} from '../../facts/vocabulary.js';
import {
  type Choice,
  type Instance,
  instance,
  isOpen,
  type Links,
  mapOptions,
  named,
  type Resolver,
  type Rules,
  substitute,
  type Type,
  typeArgumentsOf,
  UNKNOWN,
  withoutConstant,
} from '../../resolve/api.js';
import { calleeOf, suppliedMember, traitOf } from './methods.js';
import { describedMember, linkedModule, macroInSight, macroNamed, moduleAt, outermost, parentOf } from './modules.js';
import { boundTrait, fieldOf, firstBehind, givenTo, opaque, outputOf, projection, settled } from './traits.js';

const firstValue = (resolver: Resolver, expr: Expr): Type => settled(resolver.valueFrom(operand(expr)));
const isStandard = (type: Type, name?: string): boolean =>
  type.tag === 'instance' && isPrelude(type.decl.unit) && (!name || type.decl.name === name);
const contentOf = (type: Type): Type => (isStandard(type) ? typeArgumentsOf(type)[0] : opaque(type, '?')) ?? UNKNOWN;

function tried(resolver: Resolver, expr: Expr, type: Type): Type {
  if (!isStandard(type, 'Poll')) return contentOf(type);
  const inner = contentOf(type);
  const result = isStandard(inner, 'Option')
    ? resolver.builtin(expr.unit, 'Option', contentOf(contentOf(inner)))
    : contentOf(inner);
  return resolver.builtin(expr.unit, 'Poll', result);
}

/** A field that a pattern takes out of a struct or a variant. */
function matchedField(resolver: Resolver, expr: Expr): Type {
  const [value, shape, name] = [firstValue(resolver, expr), resolver.evaluate(operand(expr, 1)), operand(expr, 2).text];
  const variant = shape.tag === 'named' ? shape.decls.find(({ kind }) => kind === 'enum_member') : undefined;
  const type = variant?.parent ? instance(variant.parent) : resolver.asType(shape);
  if (type.tag !== 'instance') return opaque(type, `.${name}`) ?? UNKNOWN;
  const [field] = resolver.project.members(variant ?? type.decl, name);
  if (!field) return UNKNOWN;
  const bindings = firstBehind(resolver, expr.unit, value, (step) =>
    step.tag === 'instance' && step.decl === type.decl ? step.bindings : undefined,
  );
  const declared = resolver.typeOfDecl(field);
  if (!bindings && declared.tag === 'variable') return opaque(value, `.${name}`) ?? UNKNOWN;
  return substitute(declared, bindings ?? type.bindings);
}

/** How much is known of a type, to choose the most telling of several that must be the same. */
function detail(type: Type, depth = 0): number {
  if (type.tag === 'unknown' || type.tag === 'nothing' || depth > 2) return 0;
  if (type.tag === 'external' || type.tag === 'variable') return 1;
  const parts = type.tag === 'tuple' ? type.items : typeArgumentsOf(type);
  return parts.reduce((sum, part) => sum + detail(part, depth + 1), 2);
}

function branches(resolver: Resolver, expr: Expr): Type {
  let best = UNKNOWN;
  for (const branch of expr.operands) {
    const type = settled(resolver.valueFrom(branch));
    if (detail(type) > detail(best)) best = type;
    if (best.tag === 'instance' && best.decl.typeParameters.length === 0) break;
  }
  return withoutConstant(best);
}

/** `let name: Vec<_> = value`: the holes are filled from the value, or from what it collects. */
function filled(resolver: Resolver, expr: Expr): Type {
  const [type, value] = [resolver.typeFrom(operand(expr)), resolver.valueFrom(operand(expr, 1))];
  if (type.tag !== 'instance') return type.tag === 'unknown' ? value : type;
  const known = typeArgumentsOf(value);
  const isAlike = value.tag === 'instance' && (value.decl === type.decl || type.decl.typeParameters.length === 1);
  const bindings = new Map(type.bindings);
  for (const [i, parameter] of type.decl.typeParameters.entries())
    if (isAlike && known[i] && bindings.get(parameter)?.tag === 'unknown') bindings.set(parameter, known[i]);
  return instance(type.decl, bindings);
}

const operators = {
  container: (resolver, expr) =>
    resolver.builtin(expr.unit, operand(expr).text, settled(resolver.typeFrom(operand(expr, 1)))),
  super(resolver, expr) {
    const module = resolver.evaluate(operand(expr));
    const parent = module.tag === 'named' && module.decls[0] && parentOf(resolver, module.decls[0]);
    return parent ? named([resolver.project.touch(parent)]) : UNKNOWN;
  },
  bound: boundTrait,
  projection: (resolver, expr) => projection(resolver, resolver.typeFrom(operand(expr)), operand(expr, 1).text),
  field: matchedField,
  branches,
  filled,
  try: (resolver, expr) => mapOptions(firstValue(resolver, expr), (type) => tried(resolver, expr, type)),
  ready: (resolver, expr) => mapOptions(firstValue(resolver, expr), contentOf),
  future: (resolver, expr) => resolver.builtin(expr.unit, 'Future', firstValue(resolver, expr)),
  range: (resolver, expr) => resolver.builtin(expr.unit, 'Iterator', firstValue(resolver, expr)),
  indexed: (resolver, expr) => outputOf(resolver, expr.unit, firstValue(resolver, expr), 'Output', 'Index'),
  // References are not told from values, so `*x` is taken to leave one unless `x` is a standard pointer.
  deref(resolver, expr) {
    const type = firstValue(resolver, expr);
    if (isStandard(type, 'RawPointer')) return contentOf(type);
    return (isStandard(type) && givenTo(resolver, expr.unit, type, 'Deref', 'Target')) || type;
  },
  target(resolver, expr) {
    const type = firstValue(resolver, expr);
    return givenTo(resolver, expr.unit, type, 'Deref', 'Target') ?? type;
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

/** A struct or a variant, with the type arguments that its fields are given. */
function constructed(resolver: Resolver, call: Expr, shape: Decl, type: Decl, given: Type | undefined): Type {
  if (type.typeParameters.length === 0) return instance(type);
  const found = new Map(
    given?.tag === 'named' && given.typeArguments ? (resolver.asType(given) as Instance).bindings : [],
  );
  for (const [i, arg] of call.operands.slice(1).entries()) {
    const [field] = resolver.project.members(shape, arg.kind === 'labelled' ? arg.text : String(i));
    const pattern = field && resolver.typeOfDecl(field);
    if (pattern && isOpen(pattern) && !lambdaIn(arg)) resolver.infer(pattern, settled(resolver.valueFrom(arg)), found);
  }
  return instance(type, found);
}

function callResult(resolver: Resolver, call: Expr, { callee, signature, targets, made }: Choice): Type | undefined {
  const [target] = targets;
  if (target?.kind === 'enum_member' && target.parent)
    return constructed(resolver, call, target, target.parent, undefined);
  if (made) return constructed(resolver, call, made.decl, made.decl, callee);
  if (signature?.kind === 'macro') return UNKNOWN;
  const isByPath = bare(operand(call)).slot !== Space.Callable;
  if (!isByPath || signature?.kind !== 'method' || signature.has(DeclFlag.Static) || callee.tag !== 'named')
    return undefined;
  // `Type::method(receiver)`
  const [receiver, found] = [resolver.valueFrom(operand(call, 1)), new Map(callee.bindings)];
  if (signature.parent?.owner) resolver.infer(resolver.ownerOf(signature.parent), receiver, found);
  return substitute(resolver.typeOfDecl(signature), found, receiver);
}

function missingMember(resolver: Resolver, receiver: Type, expr: Expr): Type | undefined {
  if (expr.slot === Space.Variable) return fieldOf(resolver, expr.unit, resolver.asValue(receiver), expr.text);
  if (receiver.tag === 'external')
    return (
      describedMember(resolver, expr.unit, receiver, expr.text) ??
      (expr.decl && suppliedMember(resolver, receiver, expr))
    );
  const isType = receiver.tag === 'named' && !receiver.decls.some(isNamespace);
  return isType && expr.decl ? suppliedMember(resolver, resolver.asType(receiver), expr) : undefined;
}

function linkImplemented(resolver: Resolver, decl: Decl, links: Links): void {
  const trait = decl.kind === 'method' ? traitOf(resolver, decl.parent) : undefined;
  for (const wanted of trait ? resolver.project.members(trait, decl.name) : [])
    links.add('dispatches', decl, 'override', wanted);
}

export const rules: Rules = {
  module: moduleAt,
  closedModules: true,
  extensions: true,
  literalTypes: ['str'],
  scopeMember(resolver, scope, { text, slot }) {
    if (isFunction(scope)) return resolver.meaningOf(resolver.project.members(scope, text), slot & ~IN_HEADING);
    return slot === Space.Type && isNamespace(scope) ? linkedModule(resolver, scope, text) : undefined;
  },
  moduleMember: (resolver, module, name, space) =>
    space === Space.Any ? macroNamed(resolver, module.unit, name.replace(/!$/, ''), false) : undefined,
  missingName(resolver, expr) {
    if (expr.text.endsWith('!')) return macroInSight(resolver, expr);
    return expr.slot === Space.Value ? undefined : outermost(resolver, expr.unit, expr.text);
  },
  missingMember,
  callee: calleeOf,
  callResult,
  functionOf(_resolver, type) {
    const [pointee] = isStandard(type) ? typeArgumentsOf(type) : [];
    return pointee?.tag === 'named' ? pointee : undefined;
  },
  asyncOf: (resolver, result, owner) => resolver.builtin(owner.unit, 'Future', result),
  // Only the `impl` of a trait overrides its methods.
  overrides: () => false,
  link: linkImplemented,
  transparentOperators: ['try'],
  await: (resolver, expr) =>
    outputOf(resolver, expr.unit, firstValue(resolver, expr), 'Output', 'Future', 'IntoFuture'),
  element: (resolver, expr) =>
    outputOf(resolver, expr.unit, firstValue(resolver, expr), 'Item', 'Iterator', 'IntoIterator'),
  operators,
};
