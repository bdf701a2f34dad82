// Members that the shared search does not find: those that extensions give to outside types, and to every optional.
import { extensionKey } from '../../facts/published.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  IN_HEADING,
  isClassLike,
  isFunction,
  isType,
  Space,
  type Unit,
} from '../../facts/vocabulary.js';
import { type External, type Instance, named, type Resolver, type Type, UNKNOWN } from '../../resolve/api.js';
import { isInSight, targetOf } from './modules.js';

/** Conformances can lead back to themselves. */
const DEEPEST_CONFORMANCE = 4;

export type Query = Pick<Expr, 'text' | 'slot' | 'unit'>;

function outsideParents(resolver: Resolver, type: Type): readonly External[] {
  if (type.tag === 'external') return type.isOpaque ? [] : [type];
  if (type.tag === 'tuple') return outsideParents(resolver, type.whole);
  const decl = type.tag === 'instance' ? type.decl : type.tag === 'named' ? type.decls.find(isClassLike) : undefined;
  if (decl) return resolver.hierarchyOf(decl).rest.filter((parent) => parent.tag === 'external');
  const parts = type.tag === 'variable' ? resolver.boundsOf(type.decl) : type.tag === 'intersection' ? type.types : [];
  return parts.flatMap((part) => outsideParents(resolver, part));
}

export function extensionsOf(resolver: Resolver, { origin }: External, from: Unit): Decl[] {
  return resolver.publishedUnder(from, extensionKey(origin.split('.').at(-1) ?? '')).filter((extension) => {
    const owner = resolver.ownerOf(extension);
    return owner.tag === 'external' && owner.origin === origin && isInSight(resolver, extension, from);
  });
}

/** A member from the project's extensions of a type that is declared outside it. */
export function extensionMember(
  resolver: Resolver,
  receiver: Type,
  query: Query,
  type = receiver,
  depth = 0,
): Type | undefined {
  if (depth > DEEPEST_CONFORMANCE) return undefined;
  for (const parent of outsideParents(resolver, type)) {
    const extensions = extensionsOf(resolver, parent, query.unit);
    const decls = extensions.flatMap((one) => resolver.project.members(one, query.text));
    const own = resolver.meaningOf(decls, query.slot, undefined, receiver);
    if (own) return own;
    if (query.slot === Space.Type) continue;
    for (const written of extensions.flatMap(({ supers }) => supers)) {
      const protocol = resolver.typeFrom(written);
      const found =
        resolver.findMember(protocol, query.text, query.slot, query.unit) ??
        extensionMember(resolver, receiver, query, protocol, depth + 1);
      if (found) return found.tag === 'named' ? { ...found, receiver } : found;
    }
  }
  return undefined;
}

/** Whether `owner` is known to meet the `where` clause of the extension that holds `member`. */
function meetsConditions(resolver: Resolver, { parent }: Decl, owner: Instance): boolean {
  const conditions = parent?.kind === 'extension' ? resolver.project.touch(parent).params : [];
  return conditions.every(({ name, type }) => {
    const parameter = owner.decl.typeParameters.find((one) => one.name === name);
    const [given, wanted] = [parameter && owner.bindings.get(parameter), type && resolver.typeFrom(type)];
    if (!given || !wanted || given.tag === 'variable') return true;
    if (wanted.tag === 'instance') return resolver.upcast(given, wanted.decl) !== undefined;
    return wanted.tag !== 'external' || outsideParents(resolver, given).some(({ origin }) => origin === wanted.origin);
  });
}

/** A module's own members hide those that it imports, and on a concrete type a default stands for its requirement. */
export function preferMembers(resolver: Resolver, all: readonly Decl[], owner: Instance, from: Unit): readonly Decl[] {
  let decls = all.filter((decl) => decl.parent?.kind !== 'extension' || isInSight(resolver, decl, from));
  if (decls.length < 2) return decls;
  const keep = (test: (decl: Decl) => boolean): void => {
    const kept = decls.filter(test);
    // Functions are rivals only of those with the same labels.
    const labelsOf = (decl: Decl): string => (isFunction(decl) ? `(${decl.params.map(({ name }) => name)})` : '');
    const taken = new Set(kept.map(labelsOf));
    decls = decls.filter((decl) => kept.includes(decl) || !taken.has(labelsOf(decl)));
  };
  const home = targetOf(resolver, from)?.folder;
  keep((decl) => meetsConditions(resolver, decl, owner));
  const isOwn = (decl: Decl): boolean => targetOf(resolver, decl.unit)?.folder === home;
  keep((decl) => !isFunction(decl) && isOwn(decl));
  keep((decl) => !isFunction(decl) && decl.has(DeclFlag.Abstract) === (owner.decl.kind === 'interface'));
  return decls.toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
}

/** A property and a method may share a name. Each use looks for the likelier first, and then for the other. */
export function otherSpace(space: number): number | undefined {
  return space === Space.Callable ? Space.Variable : space === Space.Variable ? Space.Callable : undefined;
}

export function anyMember(resolver: Resolver, receiver: Type, { text, slot, unit }: Query): Type | undefined {
  const inSpace = (space: number | undefined): Type | undefined =>
    space === undefined
      ? undefined
      : (resolver.findMember(receiver, text, space, unit) ??
        extensionMember(resolver, receiver, { text, slot: space, unit }));
  return inSpace(slot) ?? inSpace(otherSpace(slot));
}

export function missingMember(resolver: Resolver, receiver: Type, expr: Expr): Type | undefined {
  if (receiver.tag === 'unknown') return undefined;
  const found = anyMember(resolver, receiver, expr);
  if (found || !/^(map|flatMap)$/.test(expr.text) || (receiver.tag === 'external' && !receiver.isType)) return found;
  resolver.markInferred('optional-value');
  return resolver.findMember(resolver.builtin(expr.unit, 'Optional', receiver), expr.text, expr.slot, expr.unit);
}

/** The type itself, as the receiver of static members. */
export function classOf(resolver: Resolver, type: Type): Type {
  if (type.tag === 'intersection') return classOf(resolver, type.types[0] ?? type);
  if (type.tag === 'variable') return classOf(resolver, resolver.boundsOf(type.decl)[0] ?? UNKNOWN);
  if (type.tag === 'tuple') return classOf(resolver, type.whole);
  return type.tag === 'instance' ? { ...named([type.decl], type.bindings), isSelf: type.isSelf } : type;
}

/** A bare name inside a type or an extension can mean a member of it, or one of its generic parameters. */
export function scopeMember(resolver: Resolver, scope: Decl, expr: Expr): Type | undefined {
  if (!isClassLike(scope) && scope.kind !== 'extension') return undefined;
  const query = { text: expr.text, slot: expr.slot & ~IN_HEADING, unit: expr.unit };
  const own = query.slot === Space.Type ? resolver.project.members(scope, query.text).filter(isType) : [];
  if (own.length > 0) return named(own);
  const self = resolver.selfOf(scope);
  const parameter = self.tag === 'instance' && self.decl.typeParameters.find(({ name }) => name === query.text);
  if (parameter) return named([resolver.project.touch(parameter)]);
  let member = expr.decl;
  while (member && member.parent !== scope) member = member.parent;
  const isStatic =
    member !== undefined && (member.has(DeclFlag.Static) || (!isFunction(member) && member.kind !== 'property'));
  const receiver = isStatic ? classOf(resolver, self) : self;
  const bound = query.slot !== Space.Type && scope.type ? resolver.asType(resolver.typeFrom(scope.type)) : undefined;
  return (
    anyMember(resolver, receiver, query) ??
    (bound && anyMember(resolver, isStatic ? classOf(resolver, bound) : bound, query))
  );
}
