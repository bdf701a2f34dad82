// Functions and properties that are declared apart from the type of their receiver.
import type { Decl, Expr } from '../../facts/vocabulary.js';
import { isPrelude } from '../../facts/vocabulary.js';
import { Fit, type Named, named, type Resolver, substitute, type Type } from '../../resolve/api.js';
import { type Platform, preludePath, widthOf } from './conversions.js';

/** What an extension is wanted for. */
export interface Use {
  platform: Platform;
  receiver: Type;
  /** The name, where it is written. */
  at: Expr;
  call?: Expr;
}

/** How well the receiver suits `decl`. Adds to `found` what that makes of its type parameters. */
function receiverFit(resolver: Resolver, { platform, receiver, at }: Use, decl: Decl, found: Map<Decl, Type>): number {
  const owner = resolver.ownerOf(decl);
  const takesAnything =
    preludePath(owner) === platform.root || (owner.tag === 'variable' && owner.decl.supers.length === 0);
  if (receiver.tag === 'nothing' && !takesAnything) return Fit.No;
  const own = new Map<Decl, Type>();
  resolver.infer(owner, receiver, own);
  const isWidened = widthOf(platform, owner) >= 0 && widthOf(platform, receiver) >= 0;
  const fit = takesAnything ? Fit.Generic : resolver.fitOf(receiver, owner, at);
  if (fit === Fit.No || (isWidened && fit !== Fit.Same)) return Fit.No;
  let least = fit;
  for (const [parameter, type] of own) {
    found.set(parameter, type);
    for (const bound of resolver.boundsOf(parameter)) {
      const kept = resolver.fitOf(type, substitute(bound, own), at);
      if (kept === Fit.No || (kept === Fit.Unknown && owner.tag === 'variable')) least = Math.min(least, kept);
    }
  }
  return least;
}

/** Whether `decl` may well be meant, though too little is known of the receiver: nothing says that it is the project's. */
function isLikely(resolver: Resolver, { receiver }: Use, decl: Decl): boolean {
  const owner = resolver.ownerOf(decl);
  if (isPrelude(decl.unit) || owner.tag === 'unknown') return false;
  if (owner.tag !== 'instance') return owner.tag === 'external' || receiver.tag !== 'unknown';
  return isPrelude(owner.decl.unit);
}

/** The extensions of the nearest of `levels` that has any for this use. With `mustBeSure` false, perhaps only inferred. */
export function chooseExtensions(
  resolver: Resolver,
  use: Use,
  levels: Iterable<readonly Decl[]>,
  mustBeSure = false,
): Named | undefined {
  const { receiver, call } = use;
  const unsure: Named[] = [];
  for (const level of levels) {
    if (level.length === 0) continue;
    const bindings = new Map<Decl, Type>();
    const fits = new Map(level.map((decl) => [decl, receiverFit(resolver, use, decl, bindings)]));
    const possible = level.filter((decl) => fits.get(decl) !== Fit.No);
    const decls = call ? resolver.applicableOverloads(named(possible, bindings, receiver), possible, call) : possible;
    if (decls.length === 0) continue;
    const found = named(decls, bindings, receiver);
    if (decls.every((decl) => fits.get(decl) === Fit.Unknown)) unsure.push(found);
    else {
      if (receiver.tag === 'unknown' || unsure.length > 0) resolver.markInferred('extension-in-sight');
      return found;
    }
  }
  const isPlausible = unsure.every(({ decls }) => decls.every((decl) => isLikely(resolver, use, decl)));
  if (mustBeSure || !unsure[0] || !isPlausible) return undefined;
  resolver.markInferred('extension-in-sight');
  return unsure[0];
}
