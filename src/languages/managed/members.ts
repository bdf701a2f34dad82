// Members and calls in a world of classes, some of whose ancestors lie outside the project.
import { bare, operand } from '../../facts/expressions.js';
import { type Decl, DeclFlag, type Expr, isClassLike, isFunction, isPrelude, Space } from '../../facts/vocabulary.js';
import {
  type Choice,
  external,
  type Instance,
  instance,
  layerType,
  type Named,
  named,
  type Resolver,
  substitute,
  type Type,
  UNKNOWN,
} from '../../resolve/api.js';
import { type Platform, preludePath } from './conversions.js';
import { COMPANION, OWN_CONSTRUCTOR, TYPE_PRIVATE } from './flags.js';

const ROOT_METHODS = new Set(['equals', 'hashCode', 'toString']);

/** The one abstract method of an interface, for which a lambda can stand. */
export function singleMethodOf(resolver: Resolver, type: Instance): Type | undefined {
  if (type.decl.kind !== 'interface' && type.decl.kind !== 'trait') return undefined;
  const { layers } = resolver.hierarchyOf(type.decl);
  const method = resolver.remember(type.decl, 'single method', undefined, () => {
    const nearest = new Map<string, Decl>();
    for (const holder of layers.flatMap(({ holders }) => holders).filter((decl) => decl.kind !== 'class')) {
      for (const decl of resolver.project.allMembers(holder)) {
        const key = `${decl.name} ${decl.params.length}`;
        if (decl.kind === 'method' && !ROOT_METHODS.has(decl.name) && !nearest.has(key)) nearest.set(key, decl);
      }
    }
    const open = [...nearest.values()].filter((decl) => decl.has(DeclFlag.Abstract));
    return open.length === 1 ? open[0] : undefined;
  });
  const home = method?.parent;
  const layer = home && layers.find(({ holders }) => holders.includes(home));
  return layer && named([method], resolver.bindingsIn(home, layerType(layer, type)), type);
}

/** The companion objects of the classes that `type` names. */
export function companionsOf(resolver: Resolver, type: Type): Type[] {
  const aliases = type.tag === 'named' ? type.decls.flatMap((decl) => resolver.project.members(decl, COMPANION)) : [];
  return aliases.flatMap(({ value }) => (value ? resolver.valueFrom(value) : []));
}

export function rootSupers(resolver: Resolver, platform: Platform, decl: Decl): Type[] {
  return isClassLike(decl) && preludePath(instance(decl)) !== platform.root
    ? [resolver.builtin(decl.unit, platform.root)]
    : [];
}

/** The name of an ancestor whose members are not all known: one of a library, or one that the prelude only sketches. */
export function outsideAncestor(
  resolver: Resolver,
  platform: Platform,
  receiver: Type | undefined,
): string | undefined {
  const decl = receiver?.tag === 'instance' ? receiver.decl : receiver?.tag === 'named' ? receiver.decls[0] : undefined;
  if (!decl || !isClassLike(decl)) return undefined;
  const { layers, rest } = resolver.hierarchyOf(decl);
  for (const type of rest) if (type.tag === 'external') return type.origin;
  return layers.map(({ type }) => preludePath(type)).find((path) => path && path !== platform.root);
}

export function outsideMember(resolver: Resolver, platform: Platform, receiver: Type, name: string): Type | undefined {
  const ancestor = outsideAncestor(resolver, platform, receiver);
  return ancestor === undefined ? undefined : external(`${ancestor}.${name}`);
}

export const asFunctions = (type: Type | undefined): Named | undefined =>
  type?.tag === 'named' && type.decls.every(isFunction) ? type : undefined;

/** Leaves out what is private to a type of another file. */
export function accessible(found: Named, from: Expr): Named {
  const isHidden = (decl: Decl): boolean =>
    decl.has(TYPE_PRIVATE) && decl.unit !== from.unit && !isPrelude(decl.unit) && !decl.parent?.has(DeclFlag.Partial);
  return found.decls.some(isHidden) ? { ...found, decls: found.decls.filter((decl) => !isHidden(decl)) } : found;
}

export function applies(resolver: Resolver, found: Named, call: Expr): boolean {
  return resolver.applicableOverloads(found, found.decls, call).length > 0;
}

/** `found`, unless none of its methods suits the call and the receiver may inherit one that does from outside. */
export function orInherited(resolver: Resolver, platform: Platform, found: Type, call: Expr): Type {
  if (found.tag !== 'named' || !asFunctions(found) || found.decls.every((decl) => isPrelude(decl.unit))) return found;
  const visible = accessible(found, call);
  const outside = outsideMember(resolver, platform, found.receiver ?? found, found.decls[0]?.name ?? '');
  if (outside && !applies(resolver, visible, call)) return outside;
  return visible.decls.length > 0 ? visible : found;
}

/** The class whose constructor `this(…)` calls. */
export function delegatedConstructor(resolver: Resolver, call: Expr): Type | undefined {
  const { kind, text, decl } = operand(call);
  const own = kind === 'self' && text === OWN_CONSTRUCTOR && decl ? resolver.selfOf(decl) : undefined;
  return own?.tag === 'instance' ? named([own.decl], own.bindings) : undefined;
}

/** What `new` makes of an outside class is of that class. Without `new`, a capital is taken to mean the same. */
export function outsideInstance(call: Expr, { callee }: Choice, needsNew = true): Type | undefined {
  if (callee.tag !== 'external' || callee.isOpaque) return undefined;
  const isMade = call.kind === 'construct' || (!needsNew && /(^|\.)[A-Z]\w*[a-z]\w*$/.test(callee.origin));
  return isMade ? { ...external(`${callee.origin}()`), isType: true, typeArguments: callee.typeArguments } : undefined;
}

/** `found` with the type arguments that the call writes out. */
export function withTypeArguments(found: Type, typeArguments: readonly Type[] | undefined): Type {
  return typeArguments && (found.tag === 'named' || found.tag === 'external') ? { ...found, typeArguments } : found;
}

/** The name or member that a call calls, if it is one. */
export function calledName(call: Expr): Expr | undefined {
  const written = bare(operand(call));
  return (written.kind === 'name' || written.kind === 'member') && written.slot !== Space.Type ? written : undefined;
}

/** The type of a part of a record or a tuple, by its position in the first constructor. */
export function partOf(resolver: Resolver, whole: Type, position: number): Type {
  if (whole.tag === 'tuple') return whole.items[position] ?? UNKNOWN;
  const constructors = whole.tag === 'instance' ? resolver.constructorsOf(whole) : undefined;
  const first = constructors?.decls[0];
  return first ? substitute(resolver.paramTypeOf(first, position), constructors.bindings) : UNKNOWN;
}
