// Putting type arguments in, and working them out from values.
import { type Decl, isClassLike, isNamespace, type Unit } from '../facts/vocabulary.js';
import { resultOfNamed, signatureOf } from './calls.js';
import { paramTypeOf } from './declarations.js';
import { hierarchyOf, upcast } from './hierarchy.js';
import type { Resolver } from './resolver.js';
import {
  type Bindings,
  deferred,
  type Instance,
  instance,
  intersection,
  merged,
  type Named,
  optionsOf,
  type Type,
  typeArgumentsOf,
  UNKNOWN,
  union,
} from './types.js';

/** Types that grow with every step of a chain are cut here. No member is looked up that deep. */
const DEEPEST_TYPE = 8;

/** Whether the type parameters of what is around `decl` can occur in it. */
function captures(decl: Decl): boolean {
  return decl.kind === 'lambda' || decl.kind === 'object' || (decl.parent !== undefined && !isNamespace(decl.parent));
}

export function substituteAll(inner: Bindings, bindings: Bindings, receiver?: Type, depth = 0): Bindings {
  let changed: Map<Decl, Type> | undefined;
  for (const [parameter, type] of inner) {
    const now = substitute(type, bindings, receiver, depth + 1);
    if (now !== type) changed = (changed ?? new Map(inner)).set(parameter, now);
  }
  return changed ?? inner;
}

function receiverAsInstance(receiver: Type, own: Instance): Type {
  if (receiver.tag !== 'named') return receiver;
  const decl = receiver.decls.find(isClassLike);
  return !decl || decl === own.decl
    ? { ...own, isSelf: receiver.isSelf }
    : { ...instance(decl), isSelf: receiver.isSelf };
}

function receiverAsClass(receiver: Type, own: Named): Type {
  if (receiver.tag === 'instance') return { ...own, decls: [receiver.decl], isSelf: receiver.isSelf };
  return receiver.tag === 'named' ? { ...receiver, isMeta: own.isMeta } : own;
}

/** `type` with type parameters replaced, and with `receiver` in place of the self type. */
export function substitute(type: Type, bindings: Bindings, receiver?: Type, depth = 0): Type {
  if (bindings.size === 0 && !receiver) return type;
  if (depth > DEEPEST_TYPE) return UNKNOWN;
  const each = (types: readonly Type[]): readonly Type[] => {
    const now = types.map((part) => substitute(part, bindings, receiver, depth + 1));
    return now.every((part, i) => part === types[i]) ? types : now;
  };
  switch (type.tag) {
    case 'variable':
      return bindings.get(type.decl) ?? type;
    case 'instance': {
      const own = substituteAll(type.bindings, bindings, receiver, depth);
      const all = captures(type.decl) ? merged(bindings, own) : own;
      const now = all === type.bindings ? type : { ...type, bindings: all };
      return type.isSelf && receiver ? receiverAsInstance(receiver, now) : now;
    }
    case 'named':
      if (type.isSelf && receiver) return receiverAsClass(receiver, type);
      if (!type.decls.some(captures) && !type.typeArguments) return type;
      return {
        ...type,
        bindings: merged(bindings, substituteAll(type.bindings, bindings, receiver, depth)),
        receiver: type.receiver ? substitute(type.receiver, bindings, receiver, depth + 1) : receiver,
        typeArguments: type.typeArguments && each(type.typeArguments),
      };
    case 'external':
      return type.typeArguments ? { ...type, typeArguments: each(type.typeArguments) } : type;
    case 'tuple':
      return { tag: 'tuple', items: each(type.items), whole: substitute(type.whole, bindings, receiver, depth) };
    case 'union':
    case 'intersection':
    case 'deferred': {
      const types = each(type.types);
      if (types === type.types) return type;
      return type.tag === 'deferred'
        ? deferred(types, type.settle)
        : type.tag === 'union'
          ? union(types)
          : intersection(types);
    }
    default:
      return type;
  }
}

/** Whether a type parameter may occur in `type`. */
export function isOpen(type: Type, depth = 0): boolean {
  const some = (types: readonly Type[]): boolean =>
    depth < DEEPEST_TYPE && types.some((part) => isOpen(part, depth + 1));
  switch (type.tag) {
    case 'variable':
    case 'deferred':
      return true;
    case 'instance':
      return type.decl.kind === 'object' || some([...type.bindings.values()]);
    case 'named':
      return type.decls[0]?.kind === 'lambda' || some(type.typeArguments ?? []);
    case 'external':
      return some(type.typeArguments ?? []);
    case 'tuple':
      return some(type.items);
    case 'union':
    case 'intersection':
      return some(type.types);
    default:
      return false;
  }
}

type Found = Map<Decl, Type>;

function inferFromFunction(resolver: Resolver, pattern: Named, actual: Type, found: Found, depth: number): void {
  const given = signatureOf(resolver, actual, (pattern.decls[0] as Decl).unit);
  const [wanted, decl] = [pattern.decls[0], given?.decls[0]];
  if (!given || !wanted || !decl) return;
  const result = resultOfNamed(resolver, pattern);
  if (isOpen(result) && !(result.tag === 'variable' && found.has(result.decl)))
    infer(resolver, result, resultOfNamed(resolver, given), found, depth);
  for (const [i, param] of decl.params.entries()) {
    if (!param.type || !wanted.params[i]) continue;
    const declared = substitute(paramTypeOf(resolver, decl, i), given.bindings);
    infer(resolver, substitute(paramTypeOf(resolver, wanted, i), pattern.bindings), declared, found, depth);
  }
}

function inferFromInstance(
  resolver: Resolver,
  pattern: Instance,
  actual: Type,
  found: Found,
  depth: number,
  from: Unit,
): void {
  if (pattern.bindings.size === 0) return;
  const asFunction = actual.tag === 'named' && signatureOf(resolver, pattern, from);
  if (asFunction) {
    inferFromFunction(resolver, asFunction, actual, found, depth);
    return;
  }
  const match = upcast(resolver, actual, pattern.decl);
  if (match) {
    for (const [parameter, wanted] of pattern.bindings)
      infer(resolver, wanted, match.bindings.get(parameter) ?? UNKNOWN, found, depth);
    return;
  }
  // Where the expected type is the narrower one, as with `List<T> list = new ArrayList<>()`.
  const layer =
    actual.tag === 'instance' &&
    hierarchyOf(resolver, pattern.decl).layers.find(({ type }) => type.decl === actual.decl);
  if (layer) infer(resolver, substitute(layer.type, pattern.bindings), actual, found, depth);
}

/** Adds to `found` what the type parameters in `pattern` must be for `actual` to match it. The first answer stays. */
export function infer(resolver: Resolver, pattern: Type, actual: Type, found: Found, depth = 0): void {
  if (depth > DEEPEST_TYPE || actual.tag === 'unknown' || actual.tag === 'nothing') return;
  const pairs = (patterns: readonly Type[], actuals: readonly Type[]): void => {
    for (const [i, part] of patterns.entries()) infer(resolver, part, actuals[i] ?? UNKNOWN, found, depth + 1);
  };
  if (pattern.tag === 'variable') {
    if (!found.has(pattern.decl)) found.set(pattern.decl, actual);
  } else if (pattern.tag === 'union' || pattern.tag === 'intersection') {
    // In `T | Promise<T>`, the shape has the first claim.
    const ordered = [...pattern.types].sort((a, b) => Number(a.tag === 'variable') - Number(b.tag === 'variable'));
    for (const part of ordered) infer(resolver, part, actual, found, depth + 1);
  } else if (actual.tag === 'union') {
    for (const option of optionsOf(actual)) infer(resolver, pattern, option, found, depth + 1);
  } else if (pattern.tag === 'instance') {
    const from = actual.tag === 'named' ? actual.decls[0]?.unit : undefined;
    inferFromInstance(resolver, pattern, actual, found, depth + 1, from ?? pattern.decl.unit);
  } else if (pattern.tag === 'named' && pattern.decls[0]?.kind === 'lambda')
    inferFromFunction(resolver, pattern, actual, found, depth + 1);
  else if (pattern.tag === 'tuple' && actual.tag === 'tuple') pairs(pattern.items, actual.items);
  else if (pattern.tag === 'external' && actual.tag === 'external')
    pairs(typeArgumentsOf(pattern), typeArgumentsOf(actual));
}
