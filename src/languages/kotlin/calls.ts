// Which of the functions, constructors and callable values of one name a call means.
import { operand } from '../../facts/expressions.js';
import {
  type Decl,
  DeclFlag,
  Expr,
  isClassLike,
  isFunction,
  isPrelude,
  isType,
  isVariable,
  Space,
} from '../../facts/vocabulary.js';
import {
  external,
  Fit,
  instance,
  mapOptions,
  type Named,
  type Resolver,
  type Type,
  UNKNOWN,
} from '../../resolve/api.js';
import { JVM } from '../managed/conversions.js';
import { chooseExtensions } from '../managed/extensions.js';
import {
  accessible,
  applies,
  asFunctions,
  calledName,
  companionsOf,
  delegatedConstructor,
  outsideMember,
  withTypeArguments,
} from '../managed/members.js';
import { extensionsAround, only, receiversAround, topLevel } from './scopes.js';

export const INVOKE = 'invoke';

const isPlain = (decl: Decl): boolean => !decl.owner;

function isCallable(resolver: Resolver, value: Type, call: Expr): boolean {
  if (value.tag === 'named') return value.decls.some(isFunction);
  return resolver.findMember(value, INVOKE, Space.Callable, call.unit) !== undefined;
}

function constructorFor(resolver: Resolver, type: Named, call: Expr): Type | undefined {
  const made = resolver.asType(type);
  if (made.tag !== 'instance' || made.decl.kind === 'interface') return type;
  const constructors = resolver.constructorsOf(instance(made.decl));
  const isObject = made.decl.has(DeclFlag.Singleton);
  if (!isObject && (!constructors || applies(resolver, accessible(constructors, call), call))) return type;
  const [holder] = isObject ? [made] : companionsOf(resolver, type);
  return holder && resolver.findMember(holder, INVOKE, Space.Callable, call.unit);
}

/** Those of the declarations in `found`, extensions aside, that can take the call. */
function suitable(resolver: Resolver, found: Type | undefined, call: Expr): Type | undefined {
  if (found?.tag !== 'named') return found?.tag === 'package' ? undefined : found;
  const visible = accessible(found, call);
  const plain = (test: (decl: Decl) => boolean): Named | undefined =>
    only(visible, (decl) => test(decl) && isPlain(decl)) as Named | undefined;
  const functions = plain(isFunction);
  if (functions?.decls[0] && applies(resolver, functions, call)) return functions;
  const types = plain(isType);
  const variables = plain(isVariable);
  const made = types?.decls[0] && constructorFor(resolver, types, call);
  return (
    made ||
    (variables?.decls[0] &&
    (isCallable(resolver, resolver.asValue(variables), call) || invokeOf(resolver, variables, call))
      ? variables
      : undefined)
  );
}

/** A member of `receiver` that suits the call, or else an extension of it. */
function onReceiver(
  resolver: Resolver,
  receiver: Type,
  at: Expr,
  call: Expr,
  local: Type | undefined,
  mustBeSure: boolean,
): Type | undefined {
  const member = resolver.findMember(receiver, at.text, Space.Any, at.unit);
  const found = suitable(resolver, member, call);
  const isSure = (type: Type | undefined): boolean =>
    type?.tag === 'named' && resolver.applicableOverloads(type, type.decls, call, Fit.Generic - 1).length > 0;
  if (receiver.tag === 'named' || receiver.tag === 'package' || (found && (!asFunctions(found) || isSure(found))))
    return found;
  const use = { platform: JVM, receiver, at, call };
  const extension = (): Type | undefined =>
    chooseExtensions(
      resolver,
      use,
      extensionsAround(resolver, at, isFunction, local),
      mustBeSure || member !== undefined,
    );
  if (!found) return extension();
  // A member that may suit the arguments gives way to an extension that surely does.
  const rival = resolver.speculate(extension);
  if (!rival || !isSure(rival)) return found;
  resolver.markInferred('likely-overload');
  return rival;
}

function qualified(resolver: Resolver, at: Expr, call: Expr): Type {
  const local = at.operands[1] && resolver.valueFrom(at.operands[1]);
  return mapOptions(resolver.valueFrom(operand(at)), (written) => {
    const receivers = [written, ...companionsOf(resolver, written)];
    for (const receiver of receivers) {
      const found = onReceiver(resolver, receiver, at, call, local, false);
      if (found) return found;
    }
    const outside = outsideMember(resolver, JVM, written, at.text);
    const unsuited = receivers
      .map((receiver) => only(resolver.findMember(receiver, at.text, Space.Any, at.unit), isPlain))
      .find(Boolean);
    const isSketch =
      unsuited?.tag === 'named' && unsuited.decls.every((decl) => isPrelude(decl.unit) && isFunction(decl));
    if (unsuited && (!outside || isSketch)) return unsuited;
    return outside ?? (written.tag === 'nothing' ? UNKNOWN : resolver.undeclaredMember(written, at.text));
  });
}

function unqualified(resolver: Resolver, at: Expr, call: Expr): Type {
  const local = at.operands[0] && resolver.evaluate(at.operands[0]);
  const value = local && resolver.asValue(local);
  if (value?.tag === 'named' && value.decls.some((decl) => decl.kind === 'lambda' || isClassLike(decl))) return value;
  const own =
    value?.tag === 'named' ? suitable(resolver, value, call) : value && isCallable(resolver, value, call) && value;
  if (own) return own;
  let unsuited: Type | undefined;
  let outside: Type | undefined;
  const receivers: Type[] = [];
  for (const receiver of receiversAround(resolver, at)) {
    const found = onReceiver(resolver, receiver, at, call, value, true);
    if (found) return found;
    receivers.push(receiver);
    unsuited ??= only(
      resolver.findMember(receiver, at.text, Space.Any, at.unit),
      (decl) => isPlain(decl) && !isVariable(decl),
    );
    outside ??= outsideMember(resolver, JVM, receiver, at.text);
    if (receiver.tag !== 'unknown' && receiver.tag !== 'external') continue;
    outside ??= resolver.undeclaredMember(receiver, at.text);
    if (/^[a-z]/.test(at.text)) resolver.markInferred('unknown-receiver-around');
  }
  for (const level of topLevel(resolver, at)) {
    const found = suitable(resolver, level, call);
    if (found) return found;
    const other = only(level, (decl) => isPlain(decl) && !isVariable(decl));
    if (other?.tag === 'named' && other.decls.every(isType)) return other;
    unsuited ??= other;
  }
  for (const receiver of receivers) {
    const found = onReceiver(resolver, receiver, at, call, value, false);
    if (found) return found;
  }
  if (value) return value.tag === 'named' ? value : UNKNOWN;
  if (unsuited && !outside) resolver.markInferred('argument-count');
  return (/^[A-Z]/.test(at.text) ? undefined : outside) ?? unsuited ?? external(at.text);
}

/** What the name of a call means, before any `invoke`. */
function meant(resolver: Resolver, at: Expr, call: Expr): Type {
  return at.kind === 'member' ? qualified(resolver, at, call) : unqualified(resolver, at, call);
}

/** The project's own `invoke` of a property's type, as a member or as an extension. */
function invokeOf(resolver: Resolver, property: Type, call: Expr): Type | undefined {
  if (property.tag !== 'named' || !property.decls.every(isVariable)) return undefined;
  const value = resolver.asValue(property);
  const at = Object.assign(new Expr('name', INVOKE, [], call.decl, Space.Any), { unit: call.unit });
  if (value.tag !== 'instance') return undefined;
  const extensions = extensionsAround(resolver, at, isFunction);
  const found =
    only(resolver.findMember(value, INVOKE, Space.Callable, call.unit), isPlain) ??
    chooseExtensions(resolver, { platform: JVM, receiver: value, at, call }, extensions, true);
  return found?.tag === 'named' && !found.decls.some(({ unit }) => isPrelude(unit)) ? found : undefined;
}

/** The property that a call reads, where the call's own edge leads past it to an `invoke`. */
export function invokedProperty(resolver: Resolver, call: Expr): Type | undefined {
  const [at, called] = [calledName(call), resolver.calleeOf(call)];
  if (!at || at.text === INVOKE || called.tag !== 'named' || called.decls[0]?.name !== INVOKE) return undefined;
  return only(meant(resolver, at, call), isVariable);
}

export function callee(resolver: Resolver, call: Expr): Type | undefined {
  const [written, at] = [operand(call), calledName(call)];
  if (!at || operand(at).kind === 'super') return delegatedConstructor(resolver, call);
  const found = meant(resolver, at, call);
  const typeArguments =
    written.kind === 'apply' ? written.operands.slice(1).map((type) => resolver.typeFrom(type)) : undefined;
  return withTypeArguments(invokeOf(resolver, found, call) ?? found, typeArguments);
}
