import { bare, operand } from '../../facts/expressions.js';
import {
  type Decl,
  type Expr,
  IN_HEADING,
  INDEX_MEMBER,
  isFunction,
  isPrelude,
  isType,
  Space,
} from '../../facts/vocabulary.js';
import {
  external,
  Fit,
  mapOptions,
  type Named,
  NOTHING,
  named,
  type Resolver,
  type Rules,
  type Type,
  UNKNOWN,
} from '../../resolve/api.js';
import { FRAGMENT, OVERLOAD, OVERRIDE, WITH } from './keys.js';
import { bodyOf, inIncluder, usedModule } from './units.js';

const namesType = (type: Type): type is Named => type.tag === 'named' && type.decls.every(isType);

/** A routine hides those of its ancestors and of earlier units, unless it is marked `overload`. */
function unhidden(callee: Named): Named {
  const last = callee.decls.find((decl) => !decl.has(OVERLOAD | OVERRIDE));
  const end = callee.decls.findLastIndex((decl) => decl.parent === last?.parent);
  return last ? { ...callee, decls: callee.decls.slice(0, end + 1) } : callee;
}

function scopeMember(resolver: Resolver, scope: Decl, { text, slot, unit }: Expr): Type | undefined {
  if (!scope.has(WITH) || !scope.context || (slot & ~IN_HEADING) === Space.Type) return undefined;
  const subject = resolver.valueFrom(scope.context);
  const found = resolver.findMember(subject, text, Space.Any, unit);
  // A subject whose members are not known may have one of this name.
  if (!found && subject.tag !== 'instance' && subject.tag !== 'named') resolver.markInferred('with-subject');
  return found;
}

function itemOf(resolver: Resolver, expr: Expr): Type {
  return mapOptions(resolver.valueFrom(operand(expr)), (whole) => {
    if (whole.tag === 'external') return external(`${whole.origin}[]`, true);
    return resolver.asValue(resolver.findMember(whole, INDEX_MEMBER, Space.Any, expr.unit) ?? UNKNOWN);
  });
}

/** `integer`, `real`, `string`, `char` or `boolean`, for any of the built-in types of that kind. */
function familyOf(resolver: Resolver, type: Type): string | undefined {
  if (type.tag !== 'instance' || type.decl.kind !== 'struct' || !isPrelude(type.decl.unit)) return undefined;
  return resolver.hierarchyOf(type.decl).layers.at(-1)?.type.decl.name;
}

const WIDENINGS = new Set(['integer real', 'char string']);

function fit(resolver: Resolver, argument: Type, parameter: Type): number | undefined {
  const [given, wanted] = [familyOf(resolver, argument), familyOf(resolver, parameter)];
  if (wanted === 'variant' || wanted === 'pointer' || given === 'variant' || given === 'pointer')
    return given === wanted ? Fit.Same : Fit.Unknown;
  if (!given || !wanted || given === 'tarray' || argument.tag !== 'instance' || parameter.tag !== 'instance')
    return undefined;
  if (given === wanted) return argument.decl === parameter.decl ? Fit.Same : Fit.Same - 20;
  return WIDENINGS.has(`${given} ${wanted}`) ? Fit.Converted : Fit.No;
}

const operators = {
  cast(resolver, expr) {
    const type = resolver.evaluate(operand(expr));
    return namesType(type) ? type : NOTHING;
  },
  overloads: (resolver, { operands }) =>
    named(operands.flatMap(({ decl }) => (decl ? resolver.project.touch(decl) : []))),
  index(resolver, expr) {
    const written = resolver.evaluate(operand(expr));
    const takesIndex =
      written.tag === 'named' && written.decls.some((decl) => decl.kind === 'property' && decl.params.length > 0);
    return takesIndex ? resolver.asValue(written) : itemOf(resolver, expr);
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  module: usedModule,
  implicitSelf: true,
  overloads: true,
  extensions: true,
  literalTypes: ['string', 'integer', 'double', 'boolean', undefined, 'char'],
  scopeMember,
  fit,
  canonical: bodyOf,
  missingName: (resolver, { unit, text, slot }) =>
    unit.file.has(FRAGMENT) ? inIncluder(resolver, unit.file, text, slot) : undefined,
  implicitSupers: (resolver, decl) =>
    decl.kind === 'class' && decl.supers.length === 0 && !(isPrelude(decl.unit) && decl.name === 'tobject')
      ? [resolver.builtin(decl.unit, 'tobject')]
      : [],
  missingMember(resolver, receiver, { text, unit }) {
    // Whichever library class it inherits `Create` from, that makes one of its own.
    const root = text === 'create' && namesType(receiver) && resolver.builtin(unit, 'tobject');
    const found = root && resolver.findMember(root, text, Space.Any, unit);
    return found && found.tag === 'named' ? { ...found, receiver } : undefined;
  },
  callee(resolver, call) {
    const callee = resolver.evaluate(operand(call));
    if (namesType(callee) && bare(operand(call)).kind !== 'local') return external('cast');
    return callee.tag === 'named' && callee.decls.length > 1 && callee.decls.every(isFunction)
      ? unhidden(callee)
      : callee;
  },
  callResult(resolver, call, { callee, made }) {
    const written = resolver.evaluate(operand(call));
    if (namesType(written)) return resolver.asType(written);
    return made && callee.tag === 'named' && callee.receiver?.tag === 'named'
      ? resolver.asType({ ...callee.receiver, isMeta: false })
      : undefined;
  },
  overrides: (_, member, inherited) =>
    isFunction(member) && (member.has(OVERRIDE) || inherited.parent?.kind === 'interface') ? undefined : false,
  element: itemOf,
  binary(resolver, expr) {
    const types = expr.operands.map((part) => resolver.valueFrom(part));
    const widest = types.find((type) => /^(real|string)$/.test(familyOf(resolver, type) ?? ''));
    const known = widest ?? types.find((type) => type.tag === 'instance' || type.tag === 'tuple') ?? UNKNOWN;
    return familyOf(resolver, known) === 'char' ? resolver.builtin(expr.unit, 'string') : known;
  },
  operators,
};
