import { lastName, operand } from '../../facts/expressions.js';
import { type Decl, DeclFlag, type Expr, isClassLike, isVariable, Space } from '../../facts/vocabulary.js';
import { calleeOf } from '../../resolve/calls.js';
import { argumentAs, asValue, builtin, evaluate, valueFrom } from '../../resolve/evaluate.js';
import { findMember } from '../../resolve/members.js';
import type { Resolver } from '../../resolve/resolver.js';
import type { Rules } from '../../resolve/rules.js';
import { instance, mapOptions, type Type, UNKNOWN } from '../../resolve/types.js';
import { arithmetic, JVM, platformFit } from '../managed/conversions.js';
import { COMPANION, JVM_PRIMITIVES, TYPE_PRIVATE } from '../managed/flags.js';
import {
  delegatedConstructor,
  orInherited,
  outsideInstance,
  outsideMember,
  rootSupers,
  singleMethodOf,
} from '../managed/members.js';

const ARRAY = `${JVM_PRIMITIVES}.Array`;
const ACCESSOR = /^(?:get|set|is)([A-Z])(.*)$/;
/** Annotations by which a processor writes a field's accessors. */
const ACCESSOR_MARKS = new Set(['Data', 'Value', 'Getter', 'Setter']);

function hasAccessors(decl: Decl): boolean {
  const marks = [...decl.decorators, ...(decl.parent?.decorators ?? [])];
  return decl.unit.language !== 'java' || marks.some((mark) => ACCESSOR_MARKS.has(lastName(operand(mark))));
}

/** The property behind a method that no source declares: `getName()`, or `name()` for another language's value. */
function accessedProperty(resolver: Resolver, receiver: Type, { text, unit }: Expr): Type | undefined {
  const [, initial, rest] = ACCESSOR.exec(text) ?? [];
  for (const name of initial ? [initial.toLowerCase() + rest, text] : [text]) {
    const found = findMember(resolver, receiver, name, Space.Variable, unit);
    if (found?.tag === 'named' && found.decls.every((decl) => isVariable(decl) && hasAccessors(decl))) return found;
  }
  return undefined;
}

/** The objects of other languages whose members Java sees as static ones of `type`. */
function singletonsOf(resolver: Resolver, type: Type): Type[] {
  if (type.tag !== 'named') return [];
  return type.decls
    .filter((decl) => isClassLike(decl) && decl.unit.language !== 'java')
    .flatMap((decl) => resolver.project.allMembers(decl))
    .filter((decl) => decl.has(COMPANION) && isClassLike(decl))
    .map((decl) => instance(decl));
}

function missingMember(resolver: Resolver, receiver: Type, expr: Expr): Type | undefined {
  if (receiver.tag === 'instance' && /^(INSTANCE|MODULE\$)$/.test(expr.text)) return receiver;
  for (const holder of [receiver, ...singletonsOf(resolver, receiver)]) {
    const found =
      (holder === receiver ? undefined : findMember(resolver, holder, expr.text, expr.slot, expr.unit)) ??
      (expr.slot === Space.Callable ? accessedProperty(resolver, holder, expr) : undefined);
    if (found) return found;
  }
  return outsideMember(resolver, JVM, receiver, expr.text);
}

export const rules: Rules = {
  implicitSelf: true,
  overloads: true,
  openPackages: ['java.lang', ''],
  literalTypes: [
    JVM.string,
    `${JVM_PRIMITIVES}.Int`,
    `${JVM_PRIMITIVES}.Double`,
    `${JVM_PRIMITIVES}.Boolean`,
    undefined,
    `${JVM_PRIMITIVES}.Char`,
  ],
  operators: {
    arithmetic: (resolver, expr) => arithmetic(resolver, JVM, expr),
    element: (resolver, expr) =>
      mapOptions(
        valueFrom(resolver, operand(expr)),
        (type) => argumentAs(resolver, expr.unit, type, `${JVM_PRIMITIVES}.Elements`) ?? UNKNOWN,
      ),
  },
  restOf: (resolver, element, owner) => builtin(resolver, owner.unit, ARRAY, element),
  implicitSupers: (resolver, decl) => rootSupers(resolver, JVM, decl),
  missingMember,
  callee: (resolver, call) =>
    delegatedConstructor(resolver, call) ?? orInherited(resolver, JVM, evaluate(resolver, operand(call)), call),
  fit: (resolver, argument, parameter, expr) => platformFit(resolver, JVM, argument, parameter, expr),
  functionOf: singleMethodOf,
  callResult: (resolver, call, choice) =>
    choice.targets.some(isVariable) ? asValue(resolver, calleeOf(resolver, call)) : outsideInstance(call, choice),
  overrides: (_, member, inherited) =>
    member.has(DeclFlag.Static) || inherited.has(TYPE_PRIVATE) || isVariable(member) ? false : undefined,
};
