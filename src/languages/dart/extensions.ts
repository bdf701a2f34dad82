// Members that extensions give to a type that lacks them.
import { type Decl, type Expr, Space } from '../../facts/vocabulary.js';
import { named, type Resolver, type Type } from '../../resolve/api.js';
import { extensionMemberKey } from './keys.js';
import { libraryOf } from './modules.js';

const FAR = 1000;

/** The class in an origin such as `dart:ui.Size.square()`, if the origin goes no more than one call past it. */
const classIn = (origin: string): string | undefined =>
  /^(?:[^A-Z]*\.)?([A-Z]\w*)(\(\))?(\.\w+\(\))?$/.exec(origin)?.[1];

/** How far `owner` is from the receiver's own type; undefined if the extension does not apply. */
function distance(resolver: Resolver, receiver: Type, owner: Type): number | undefined {
  if (receiver.tag === 'unknown' || receiver.tag === 'named') return undefined;
  if (owner.tag === 'variable') {
    const [bound] = resolver.boundsOf(owner.decl);
    return bound ? distance(resolver, receiver, bound) : FAR;
  }
  if (owner.tag === 'instance') {
    const layers = receiver.tag === 'instance' ? resolver.hierarchyOf(receiver.decl).layers : [];
    const layer = layers.find(({ type }) => type.decl === owner.decl);
    return layer?.distance ?? (resolver.upcast(receiver, owner.decl) && 0);
  }
  if (owner.tag !== 'external') return undefined;
  if (owner.origin === 'Object') return FAR;
  if (receiver.tag === 'external') return classIn(receiver.origin) === classIn(owner.origin) ? 0 : undefined;
  const parents =
    receiver.tag === 'instance'
      ? resolver.hierarchyOf(receiver.decl).rest
      : receiver.tag === 'variable'
        ? resolver.boundsOf(receiver.decl)
        : [];
  return parents.some((parent) => distance(resolver, parent, owner) !== undefined) ? 1 : undefined;
}

function isInSight(resolver: Resolver, extension: Decl, at: Expr): boolean {
  const library = libraryOf(resolver, at.unit.file);
  if (libraryOf(resolver, extension.unit.file) === library) return true;
  const prefixed = resolver.project.allMembers(library).flatMap(({ kind, value }) => (kind === 'alias' && value) || []);
  return [...library.opens.map(({ target }) => target), ...prefixed].some((target) => {
    const imported = resolver.evaluate(target);
    const file = imported.tag === 'named' ? imported.decls[0] : undefined;
    const found = file && resolver.moduleMember(file, extension.name, Space.Type);
    return found?.tag === 'named' && found.decls.includes(extension);
  });
}

export function extensionMember(resolver: Resolver, receiver: Type, name: string, at: Expr): Type | undefined {
  let best: { member: Decl; owner: Type; steps: number } | undefined;
  for (const member of resolver.publishedUnder(at.unit, extensionMemberKey(name))) {
    const extension = member.parent as Decl;
    const owner = resolver.ownerOf(extension);
    const steps = distance(resolver, receiver, owner);
    if (steps !== undefined && steps < (best?.steps ?? Number.POSITIVE_INFINITY) && isInSight(resolver, extension, at))
      best = { member, owner, steps };
  }
  if (!best) return undefined;
  // What a library's class gives is taken to be of that class.
  if (receiver.tag === 'external' && receiver.origin.includes('.')) resolver.markInferred('library-value');
  const bindings = new Map<Decl, Type>();
  resolver.infer(best.owner, receiver, bindings);
  return named([best.member], bindings, receiver);
}
