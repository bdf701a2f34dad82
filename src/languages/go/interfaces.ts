// A type satisfies every interface whose methods it has, without saying so.
import { type Decl, Space } from '../../facts/vocabulary.js';
import { isAlike, type Links, ownInstance, type Resolver, type Type } from '../../resolve/api.js';
import { interfaceKey } from './keys.js';

function methodsOf(resolver: Resolver, type: Decl): Decl[] {
  return resolver.remember(type, 'methods', [], () =>
    resolver
      .hierarchyOf(type)
      .layers.flatMap(({ holders }) =>
        holders.flatMap((holder) => resolver.project.allMembers(holder).filter(({ kind }) => kind === 'method')),
      ),
  );
}

function hasSignatureOf(resolver: Resolver, given: Decl, wanted: Decl): boolean {
  const isOpen = (type: Type): boolean => type.tag === 'variable' || type.tag === 'unknown';
  const agrees = (i: number): boolean => {
    const [own, theirs] = [resolver.paramTypeOf(given, i), resolver.paramTypeOf(wanted, i)];
    return isOpen(own) || isOpen(theirs) || isAlike(own, theirs);
  };
  return (
    given.params.length === wanted.params.length &&
    !given.type === !wanted.type &&
    given.params.every((_, i) => agrees(i))
  );
}

/** For each method of `contract`, the methods of `type` that fulfil it (one for each build variant). */
function fulfilment(resolver: Resolver, type: Type, contract: Decl): Map<Decl, Decl[]> | undefined {
  const pairs = new Map<Decl, Decl[]>();
  for (const wanted of methodsOf(resolver, contract)) {
    const found = resolver.findMember(type, wanted.name, Space.Callable, contract.unit);
    const given =
      found?.tag === 'named' ? found.decls.filter((method) => hasSignatureOf(resolver, method, wanted)) : [];
    if (given.length === 0) return undefined;
    pairs.set(wanted, given);
  }
  return pairs;
}

export function linkSatisfied(resolver: Resolver, decl: Decl, links: Links): void {
  if (decl.kind !== 'struct') return;
  const names = new Set(methodsOf(resolver, decl).map(({ name }) => name));
  for (const contract of [...names].flatMap((name) => resolver.publishedUnder(decl.unit, interfaceKey(name)))) {
    const pairs = fulfilment(resolver, ownInstance(decl), contract);
    if (pairs) links.add('implements', contract, 'method-set');
    for (const [wanted, methods] of pairs ?? []) {
      for (const method of wanted.parent === contract ? methods : []) {
        // A promoted method is linked by the embedded type itself, if that satisfies the interface too.
        const home = method.parent?.kind === 'extension' ? resolver.ownerOf(method.parent) : undefined;
        const isOwn = home?.tag === 'instance' && home.decl === decl;
        if (home && (isOwn || !fulfilment(resolver, home, contract)))
          links.add('dispatches', method, 'method-set', wanted);
      }
    }
  }
}
