import { bare, operand } from '../../facts/expressions.js';
import { type Decl, type Expr, IN_HEADING, INDEX_MEMBER, isFunction, isType, Space } from '../../facts/vocabulary.js';
import { asType, asValue, builtin, evaluate, valueFrom } from '../../resolve/evaluate.js';
import { hierarchyOf } from '../../resolve/hierarchy.js';
import { findMember } from '../../resolve/members.js';
import { Fit } from '../../resolve/overloads.js';
import { isPrelude } from '../../resolve/project.js';
import type { Resolver } from '../../resolve/resolver.js';
import type { Rules } from '../../resolve/rules.js';
import { external, mapOptions, type Named, NOTHING, named, type Type, UNKNOWN } from '../../resolve/types.js';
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
  const subject = valueFrom(resolver, scope.context);
  const found = findMember(resolver, subject, text, Space.Any, unit);
  // A subject whose members are not known may have one of this name.
  if (!found && subject.tag !== 'instance' && subject.tag !== 'named') resolver.doubt('with-subject');
  return found;
}

function itemOf(resolver: Resolver, expr: Expr): Type {
  return mapOptions(valueFrom(resolver, operand(expr)), (whole) => {
    if (whole.tag === 'external') return external(`${whole.origin}[]`, true);
    return asValue(resolver, findMember(resolver, whole, INDEX_MEMBER, Space.Any, expr.unit) ?? UNKNOWN);
  });
}

/** `integer`, `real`, `string`, `char` or `boolean`, for any of the built-in types of that kind. */
function familyOf(resolver: Resolver, type: Type): string | undefined {
  if (type.tag !== 'instance' || type.decl.kind !== 'struct' || !isPrelude(type.decl.unit)) return undefined;
  return hierarchyOf(resolver, type.decl).layers.at(-1)?.type.decl.name;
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
      ? [builtin(resolver, decl.unit, 'tobject')]
      : [],
  missingMember(resolver, receiver, { text, unit }) {
    // Whichever library class it inherits `Create` from, that makes one of its own.
    const root = text === 'create' && namesType(receiver) && builtin(resolver, unit, 'tobject');
    const found = root && findMember(resolver, root, text, Space.Any, unit);
    return found && found.tag === 'named' ? { ...found, receiver } : undefined;
  },
  callee(resolver, call) {
    const callee = evaluate(resolver, operand(call));
    if (namesType(callee) && bare(operand(call)).kind !== 'local') return external('cast');
    return callee.tag === 'named' && callee.decls.length > 1 && callee.decls.every(isFunction)
      ? unhidden(callee)
      : callee;
  },
  callResult(resolver, call, { callee, made }) {
    const written = evaluate(resolver, operand(call));
    if (namesType(written)) return asType(resolver, written);
    return made && callee.tag === 'named' && callee.receiver?.tag === 'named'
      ? asType(resolver, { ...callee.receiver, isMeta: false })
      : undefined;
  },
  overrides: (_, member, inherited) =>
    isFunction(member) && (member.has(OVERRIDE) || inherited.parent?.kind === 'interface') ? undefined : false,
  operators: {
    cast(resolver, expr) {
      const type = evaluate(resolver, operand(expr));
      return namesType(type) ? type : NOTHING;
    },
    element: itemOf,
    overloads: (resolver, { operands }) =>
      named(operands.flatMap(({ decl }) => (decl ? resolver.project.touch(decl) : []))),
    index(resolver, expr) {
      const written = evaluate(resolver, operand(expr));
      const takesIndex =
        written.tag === 'named' && written.decls.some((decl) => decl.kind === 'property' && decl.params.length > 0);
      return takesIndex ? asValue(resolver, written) : itemOf(resolver, expr);
    },
    arithmetic(resolver, expr) {
      const types = expr.operands.map((part) => valueFrom(resolver, part));
      const widest = types.find((type) => /^(real|string)$/.test(familyOf(resolver, type) ?? ''));
      const known = widest ?? types.find((type) => type.tag === 'instance' || type.tag === 'tuple') ?? UNKNOWN;
      return familyOf(resolver, known) === 'char' ? builtin(resolver, expr.unit, 'string') : known;
    },
  },
};
