import { nearest } from '../../facts/published.js';
import { type Decl, DeclFlag, type Expr, IN_HEADING, isFunction, isType, Space } from '../../facts/vocabulary.js';
import { named, type Resolver, type Rules, type Type } from '../../resolve/api.js';
import { arithmetic, JVM, JVM_LITERALS, platformFit } from '../managed/conversions.js';
import { TYPE_PRIVATE } from '../managed/flags.js';
import { companionsOf, outsideMember, rootSupers, singleMethodOf } from '../managed/members.js';
import { callee, callResult } from './calls.js';
import { APPLY, HAS_IMPORTS, importedName, PACKAGE_OBJECT } from './flags.js';
import { convertedMember, extensionOf } from './implicits.js';
import { element, operators } from './operators.js';

function inPackageObject(resolver: Resolver, packageName: string, { text, slot, unit }: Expr): Type | undefined {
  const holder = resolver.packageMember(packageName, PACKAGE_OBJECT, Space.Type, unit);
  return holder && resolver.findMember(resolver.asType(holder), text, slot & ~IN_HEADING, unit);
}

function scopeMember(resolver: Resolver, scope: Decl, name: Expr): Type | undefined {
  if (!scope.has(HAS_IMPORTS)) return undefined;
  return resolver.meaningOf(
    resolver.project.members(scope, importedName(name.text)).slice(0, 1),
    name.slot & ~IN_HEADING,
  );
}

function missingName(resolver: Resolver, name: Expr): Type | undefined {
  for (let scope = name.decl; scope; scope = scope.parent) {
    const found = scope.kind === 'package' && inPackageObject(resolver, scope.name, name);
    if (found) return found;
  }
  return undefined;
}

/** A method that is named without arguments is called, if it takes none. */
function calledIfNullary(found: Type | undefined): Type | undefined {
  const decl =
    found?.tag === 'named' ? found.decls.find((one) => isFunction(one) && one.params.length === 0) : undefined;
  return found?.tag === 'named' && decl ? { ...found, decls: [decl], isCalled: true } : found;
}

/** A member that is read is looked for among variables first, so methods come here too. */
function missingMember(resolver: Resolver, receiver: Type, expr: Expr): Type | undefined {
  const lookIn = (type: Type): Type | undefined =>
    resolver.findMember(type, expr.text, expr.slot === Space.Type ? Space.Type : Space.Any, expr.unit);
  if (receiver.tag === 'tuple' && /^_\d+$/.test(expr.text)) return receiver.items[Number(expr.text.slice(1)) - 1];
  let found = lookIn(receiver);
  if (receiver.tag === 'package') found ??= inPackageObject(resolver, receiver.name, expr);
  else if (receiver.tag === 'named' && expr.text === APPLY) found ??= receiver;
  else if (expr.decl && receiver.tag !== 'named')
    found ??= extensionOf(resolver, receiver, expr) ?? convertedMember(resolver, receiver, expr);
  for (const cases of companionsOf(resolver, receiver.tag === 'instance' ? named([receiver.decl]) : receiver))
    found ??= lookIn(cases);
  return (
    (expr.slot === Space.Variable ? calledIfNullary(found) : found) ?? outsideMember(resolver, JVM, receiver, expr.text)
  );
}

export const rules: Rules = {
  copyMembers: ['copy'],
  implicitSelf: true,
  overloads: true,
  separateStatics: true,
  callMember: APPLY,
  openPackages: ['scala', 'java.lang', ''],
  literalTypes: JVM_LITERALS,
  scopeMember,
  missingName,
  prefer(_, decls, from) {
    const [types, objects] = [decls.filter(isType), decls.filter((decl) => decl.has(DeclFlag.Singleton))];
    const others = decls.filter((decl) => !types.includes(decl) && !objects.includes(decl));
    return [...nearest(types, from), ...nearest(objects, from).slice(0, 1), ...others];
  },
  element,
  binary: (resolver, expr) => arithmetic(resolver, JVM, expr),
  operators,
  restOf: (resolver, each, owner) => resolver.builtin(owner.unit, 'scala.Seq', each),
  implicitSupers: (resolver, decl) => rootSupers(resolver, JVM, decl),
  missingMember,
  callee,
  callResult,
  fit: (resolver, argument, parameter, expr) => platformFit(resolver, JVM, argument, parameter, expr),
  functionOf: singleMethodOf,
  overrides: (_, __, inherited) => (inherited.has(TYPE_PRIVATE) ? false : undefined),
};
