import { bare, operand } from '../../facts/expressions.js';
import { memberKey, nearest } from '../../facts/published.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  IN_HEADING,
  isClassLike,
  isFunction,
  isPrelude,
  isType,
  isVariable,
  Space,
} from '../../facts/vocabulary.js';
import {
  Fit,
  instance,
  type Links,
  mapOptions,
  NOTHING,
  type Resolver,
  type Rules,
  type Type,
  UNKNOWN,
} from '../../resolve/api.js';
import { arithmetic, JVM, JVM_LITERALS, overloadable, platformFit, preludePath } from '../managed/conversions.js';
import { chooseExtensions } from '../managed/extensions.js';
import { JVM_PRIMITIVES, OVERRIDE } from '../managed/flags.js';
import {
  companionsOf,
  outsideInstance,
  outsideMember,
  partOf,
  rootSupers,
  singleMethodOf,
} from '../managed/members.js';
import { callee, INVOKE, invokedProperty } from './calls.js';
import { ACTUAL, EXPECT } from './flags.js';
import { DEFAULT_PACKAGES, extensionsAround, only, receiverOf, receiversOf } from './scopes.js';

/** A Java class's getter, used as a property. */
function getterOf(resolver: Resolver, receiver: Type, { text, unit }: Expr): Type | undefined {
  const capital = text.charAt(0).toUpperCase() + text.slice(1);
  const found = resolver.findMember(receiver, /^is[A-Z]/.test(text) ? text : `get${capital}`, Space.Callable, unit);
  const getter = only(found, (decl) => decl.unit.language === 'java' && decl.params.length === 0);
  return getter?.tag === 'named' ? { ...getter, isCalled: true } : undefined;
}

/** What `receiver` has under a name that it does not declare. */
function lentMember(resolver: Resolver, receiver: Type, at: Expr, mustBeSure: boolean): Type | undefined {
  const isProperty = (at.slot & ~IN_HEADING) === Space.Variable;
  // In `Type::name`, the extension is one of the type's instances.
  const value = receiver.tag === 'named' && !isProperty ? resolver.asType(receiver) : receiver;
  if (!at.decl || value.tag === 'named' || value.tag === 'package') return undefined;
  const levels = extensionsAround(resolver, at, isProperty ? isVariable : () => true);
  return (
    (value === receiver ? getterOf(resolver, value, at) : resolver.findMember(value, at.text, at.slot, at.unit)) ??
    chooseExtensions(resolver, { platform: JVM, receiver: value, at }, levels, mustBeSure)
  );
}

function scopeMember(resolver: Resolver, scope: Decl, name: Expr): Type | undefined {
  const space = name.slot & ~IN_HEADING;
  if (space === Space.Type && !isClassLike(scope)) return undefined;
  for (const receiver of receiversOf(resolver, scope)) {
    const found =
      only(resolver.findMember(receiver, name.text, space, name.unit), (decl) => !decl.owner) ??
      (space === Space.Type ? undefined : lentMember(resolver, receiver, name, true));
    if (found) return found;
  }
  return undefined;
}

function missingMember(resolver: Resolver, receiver: Type, expr: Expr): Type | undefined {
  const companions = companionsOf(resolver, receiver);
  for (const companion of companions) {
    const found = resolver.findMember(companion, expr.text, expr.slot, expr.unit);
    if (found) return found;
  }
  for (const holder of [receiver, ...companions]) {
    const found = lentMember(resolver, holder, expr, false);
    if (found) return found;
  }
  return outsideMember(resolver, JVM, receiver, expr.text);
}

function property(resolver: Resolver, holder: Type, name: string, at: Expr): Type | undefined {
  const found = resolver.findMember(holder, name, Space.Variable, at.unit);
  return found && resolver.asValue(found);
}

function element(resolver: Resolver, expr: Expr): Type {
  return mapOptions(resolver.valueFrom(operand(expr)), (type) => {
    const [key, value] = [0, 1].map((i) => resolver.argumentAs(expr.unit, type, 'java.util.Map', i));
    if (key && value) return resolver.builtin(expr.unit, 'java.util.Map.Entry', key, value);
    return resolver.argumentAs(expr.unit, type, `${JVM_PRIMITIVES}.Elements`) ?? UNKNOWN;
  });
}

function part(resolver: Resolver, expr: Expr): Type {
  const [whole, position] = [resolver.valueFrom(operand(expr)), Number(operand(expr, 1).text)];
  return (
    resolver.argumentAs(expr.unit, whole, 'java.util.Map.Entry', position) ??
    resolver.argumentAs(expr.unit, whole, `${JVM_PRIMITIVES}.Elements`) ??
    partOf(resolver, whole, position)
  );
}

function fit(resolver: Resolver, argument: Type, parameter: Type, expr: Expr): number | undefined {
  if (argument.tag === 'nothing' && parameter.tag !== 'unknown') return Fit.Converted;
  const plain = platformFit(resolver, JVM, argument, parameter, expr);
  const [from, to] = [preludePath(argument), preludePath(parameter)];
  // What takes anything is as good as what is generic, and wins by being plain.
  if (to === JVM.root && plain === Fit.Generic - 1) return Fit.Generic;
  if (from === to || !JVM.boxes.has(from) || !JVM.boxes.has(to)) return plain;
  // Numbers are never widened, but a whole one that is written out takes the type that is wanted.
  const isWritten = bare(expr).kind === 'literal' || bare(expr).kind === 'operator';
  return isWritten && from.endsWith('.Int') && /\.(Byte|Short|Long)$/.test(to)
    ? Fit.Same - (to.endsWith('Long') ? 3 : 6)
    : Fit.No;
}

/** From a declaration for all platforms to one platform's definition. */
function linkActual(resolver: Resolver, decl: Decl, links: Links): void {
  if (!decl.has(ACTUAL) || decl.parent?.kind !== 'package') return;
  for (const other of resolver.publishedUnder(decl.unit, memberKey(decl.parent.name, decl.name))) {
    if (other.has(EXPECT) && other.params.length === decl.params.length && isFunction(other) === isFunction(decl))
      links.add('dispatches', decl, 'actual', other);
  }
}

const operators = {
  part,
  invoked: (resolver, expr) => invokedProperty(resolver, operand(expr)) ?? NOTHING,
  overloadable: (resolver, expr) => overloadable(resolver, JVM, expr),
  // The prelude keeps all of the standard library in one package.
  standard(resolver, expr) {
    const own = resolver.evaluate(operand(expr));
    if (own.tag === 'named' && !own.decls.some(({ unit }) => isPrelude(unit))) return own;
    return resolver.packageMember('kotlin', operand(expr).text, Space.Any, expr.unit) ?? own;
  },
  this(resolver, expr) {
    for (let scope = expr.decl; scope; scope = scope.parent) {
      const receiver = receiverOf(resolver, resolver.project.touch(scope));
      if (receiver) return receiver;
    }
    return UNKNOWN;
  },
  // A lambda that takes nothing leaves `it` to the one around it.
  it: (resolver, expr) =>
    resolver.evaluate(
      operand(expr, expr.decl && resolver.expectedSignature(expr.decl)?.decls[0]?.params.length === 0 ? 1 : 0),
    ),
  present(resolver, expr) {
    const value = resolver.valueFrom(operand(expr));
    if (value.tag === 'nothing') return resolver.valueFrom(operand(expr, 1));
    return value.tag === 'instance' && value.constant !== undefined ? instance(value.decl) : value;
  },
  delegated: (resolver, expr) => property(resolver, resolver.valueFrom(operand(expr)), 'value', expr) ?? UNKNOWN,
  // `Runnable { … }` makes an interface's instance of the lambda.
  converted(resolver, expr) {
    const called = resolver.calleeOf(operand(operand(expr)));
    const isInterface = called.tag === 'named' && called.decls[0]?.kind === 'interface';
    return isInterface ? resolver.asType(called) : resolver.evaluate(operand(expr));
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  copyMembers: ['copy'],
  overloads: true,
  separateStatics: true,
  callMember: INVOKE,
  openPackages: DEFAULT_PACKAGES,
  literalTypes: JVM_LITERALS,
  scopeMember,
  // Of functions that several modules declare alike, the first is chosen.
  prefer(_, decls, from) {
    const types = nearest(decls.filter(isType), from);
    const others = decls.filter((decl) => !isType(decl) || (decl.has(DeclFlag.Partial) && !types.includes(decl)));
    return [...new Set([...types, ...others.filter((decl) => decl.has(EXPECT)), ...nearest(others, from), ...others])];
  },
  element,
  binary: (resolver, expr) => arithmetic(resolver, JVM, expr),
  operators,
  restOf: (resolver, each, owner) => resolver.builtin(owner.unit, `${JVM_PRIMITIVES}.Array`, each),
  implicitSupers: (resolver, decl) => rootSupers(resolver, JVM, decl),
  missingMember,
  callee,
  fit,
  functionOf: singleMethodOf,
  callResult: (_, call, choice) => outsideInstance(call, choice, false),
  overrides: (_, member, inherited) =>
    !member.has(OVERRIDE) ? false : isVariable(member) ? isVariable(inherited) : undefined,
  link: linkActual,
};
