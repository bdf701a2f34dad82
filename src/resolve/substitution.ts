// Putting type arguments in.
import { type Decl, isClassLike, isNamespace } from '../facts/vocabulary.js';
import {
  type Bindings,
  deferred,
  type Instance,
  instance,
  intersection,
  type Layer,
  merged,
  type Named,
  type Type,
  UNKNOWN,
  union,
} from './types.js';

/** Types that grow with every step of a chain are cut here. No member is looked up that deep. */
export const DEEPEST_TYPE = 8;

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

/** A layer's type for this particular instance. */
export function layerType(layer: Layer, of: Instance): Instance {
  if (layer.type.decl === of.decl) return of;
  return of.bindings.size === 0
    ? layer.type
    : instance(layer.type.decl, merged(of.bindings, substituteAll(layer.type.bindings, of.bindings)));
}
