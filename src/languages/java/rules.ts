import { operand } from '../../facts/expressions.js';
import { type Decl, DeclFlag, type Expr, isVariable, Space } from '../../facts/vocabulary.js';
import { named, type Resolver, type Rules, type Type } from '../../resolve/api.js';
import { arithmetic, JVM, JVM_LITERALS, platformFit } from '../managed/conversions.js';
import { JVM_PRIMITIVES, javaName, RENAMED, TYPE_PRIVATE } from '../managed/flags.js';
import {
  calledName,
  companionsOf,
  delegatedConstructor,
  orInherited,
  outsideInstance,
  outsideMember,
  rootSupers,
  singleMethodOf,
} from '../managed/members.js';
import { hasLombokAccessors } from './libraries/lombok.js';

const ARRAY = `${JVM_PRIMITIVES}.Array`;
const ACCESSOR = /^(?:get|set|is)([A-Z])(.*)$/;

const hasAccessors = (decl: Decl): boolean => decl.unit.language !== 'java' || hasLombokAccessors(decl);

/** The property behind a method that no source declares: `getName()`, or `name()` for another language's value. */
function accessedProperty(resolver: Resolver, receiver: Type, { text, unit }: Expr): Type | undefined {
  const [, initial, rest] = ACCESSOR.exec(text) ?? [];
  for (const name of initial ? [initial.toLowerCase() + rest, text] : [text]) {
    const found = resolver.findMember(receiver, name, Space.Variable, unit);
    if (found?.tag === 'named' && found.decls.every((decl) => isVariable(decl) && hasAccessors(decl))) return found;
  }
  return undefined;
}

/** What another language's class has under a name that only Java uses, or keeps in its companion. */
function missingMember(resolver: Resolver, receiver: Type, expr: Expr): Type | undefined {
  if (receiver.tag === 'instance' && /^(INSTANCE|MODULE\$)$/.test(expr.text)) return receiver;
  for (const holder of [receiver, ...companionsOf(resolver, receiver)]) {
    const decls = [javaName(expr.text), expr.text]
      .map((name) => resolver.findMember(holder, name, expr.slot, expr.unit))
      .flatMap((found) => (found?.tag === 'named' ? found.decls.filter((decl) => !decl.has(RENAMED)) : []));
    const found =
      decls.length > 0 ? named(decls, holder.tag === 'instance' ? holder.bindings : undefined, holder) : undefined;
    const meant = found ?? (expr.slot === Space.Callable ? accessedProperty(resolver, holder, expr) : undefined);
    if (meant) return meant;
  }
  return outsideMember(resolver, JVM, receiver, expr.text);
}

function callee(resolver: Resolver, call: Expr): Type {
  const found = delegatedConstructor(resolver, call) ?? resolver.evaluate(operand(call));
  const at = calledName(call);
  const isRenamed = at && found.tag === 'named' && found.receiver && found.decls.some((decl) => decl.has(RENAMED));
  return orInherited(resolver, JVM, (isRenamed && missingMember(resolver, found.receiver, at)) || found, call);
}

export const rules: Rules = {
  implicitSelf: true,
  overloads: true,
  openPackages: ['java.lang', ''],
  literalTypes: JVM_LITERALS,
  iterables: [`${JVM_PRIMITIVES}.Elements`],
  binary: (resolver, expr) => arithmetic(resolver, JVM, expr),
  restOf: (resolver, element, owner) => resolver.builtin(owner.unit, ARRAY, element),
  implicitSupers: (resolver, decl) => rootSupers(resolver, JVM, decl),
  missingMember,
  callee,
  fit: (resolver, argument, parameter, expr) => platformFit(resolver, JVM, argument, parameter, expr),
  functionOf: singleMethodOf,
  callResult: (resolver, call, choice) =>
    choice.targets.some(isVariable) ? resolver.asValue(resolver.calleeOf(call)) : outsideInstance(call, choice),
  overrides: (_, member, inherited) =>
    member.has(DeclFlag.Static) || inherited.has(TYPE_PRIVATE) || isVariable(member) ? false : undefined,
};
