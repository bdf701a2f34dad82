import type { Engine } from './engine.js';
import { upcast } from './hierarchy.js';
import { intersection, mapOptions, optionsOf, type Type, union } from './types.js';

/** What a value of `type` is once it is known to be a `tested`: its own alternatives that are, or else both at once. */
export function narrowed(resolver: Engine, type: Type, tested: Type): Type {
  return mapOptions(tested, (wanted) => {
    if (wanted.tag === 'unknown') return wanted;
    const kept =
      wanted.tag === 'instance' ? optionsOf(type).filter((option) => upcast(resolver, option, wanted.decl)) : [];
    if (kept.length > 0) return union(kept);
    return type.tag === 'instance' || type.tag === 'variable' || type.tag === 'intersection'
      ? intersection([wanted, type])
      : wanted;
  });
}

/** What a value of `type` is once it is known not to be a `tested`. */
export function excluded(resolver: Engine, type: Type, tested: Type): Type {
  const isTested = (option: Type): boolean =>
    optionsOf(tested).some((wanted) => wanted.tag === 'instance' && upcast(resolver, option, wanted.decl));
  const kept = optionsOf(type).filter((option) => !isTested(option));
  return kept.length > 0 ? union(kept) : type;
}
