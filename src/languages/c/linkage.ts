// Global names are found by linkage and ranked by what a file includes. A prototype and its body are one symbol.
import { extensionKey, memberKey, nearest } from '../../facts/published.js';
import {
  type Decl,
  DeclFlag,
  isClassLike,
  isFunction,
  isPrelude,
  isVariable,
  ParamFlag,
  type Unit,
} from '../../facts/vocabulary.js';
import { isAlike, type Links, type Resolver } from '../../resolve/api.js';
import { CONST, isHeader, PROTOTYPE, RENAMES, TEXTUAL } from './flags.js';
import { sightOf } from './includes.js';

const hasDefaults = (decl: Decl): boolean => decl.params.some(({ flags }) => flags & ParamFlag.Optional);

/** `#define strdup _strdup`, for one compiler. To all others the name is still the library's. */
function renamesLibraryFunction(resolver: Resolver, decl: Decl): boolean {
  return decl.has(RENAMES) && resolver.publishedUnder(decl.unit, memberKey('', decl.value?.text ?? '')).length === 0;
}

export function visibleAmong(resolver: Resolver, all: readonly Decl[], from: Unit): readonly Decl[] {
  const decls = all.filter((decl) => !renamesLibraryFunction(resolver, decl));
  if (decls.every((decl) => isPrelude(decl.unit))) return decls;
  const { files, isComplete } = sightOf(resolver, from);
  let seen: readonly Decl[] = decls.filter((decl) => files.has(decl.unit));
  // A header may rely on what its includer has included.
  if (seen.length === 0 && (!isComplete || isHeader(from.path))) {
    seen = nearest(
      decls.filter((decl) => isHeader(decl.unit.path)),
      from,
    );
    if (new Set(seen.map(({ unit }) => unit)).size > 1) {
      resolver.markInferred('nearest-header');
      seen = seen.filter(({ unit }) => unit === seen[0]?.unit);
    }
  }
  // A macro that stands beside a function is its variant on another platform.
  const code = seen.filter(
    (decl) => decl.kind !== 'macro' && !(decl.kind === 'constant' && decl.has(TEXTUAL) && !decl.type),
  );
  const rank = (decl: Decl): number => (hasDefaults(decl) ? 0 : decl.has(PROTOTYPE) ? 2 : 1);
  const [first] = code.sort((a, b) => rank(a) - rank(b));
  if (!first || from.language === 'cpp' || !isFunction(first)) return first ? code : seen;
  // Without overloading, whatever else bears the name is the same function.
  return code.filter((decl) => decl === first || !isFunction(decl));
}

function definesSame(resolver: Resolver, body: Decl, prototype: Decl): boolean {
  if (body.has(PROTOTYPE) || body.kind === 'macro' || body.has(TEXTUAL) !== prototype.has(TEXTUAL)) return false;
  if (!isFunction(prototype)) return isVariable(body);
  if (!isFunction(body) || body.unit.language === 'c') return isFunction(body);
  const agrees = (i: number): boolean => {
    if (((body.params[i]?.flags ?? 0) ^ (prototype.params[i]?.flags ?? 0)) & ParamFlag.Rest) return false;
    const [a, b] = [resolver.paramTypeOf(body, i), resolver.paramTypeOf(prototype, i)];
    return a.tag === 'unknown' || b.tag === 'unknown' || isAlike(a, b);
  };
  return (
    body.has(CONST) === prototype.has(CONST) &&
    body.params.length === prototype.params.length &&
    body.params.every((_, i) => agrees(i))
  );
}

function namesakesOf(resolver: Resolver, decl: Decl, container: Decl): readonly Decl[] {
  const inAll = (holders: readonly Decl[]): Decl[] =>
    holders.flatMap((holder) => resolver.project.members(holder, decl.name));
  if (isClassLike(container))
    return inAll(
      resolver
        .hierarchyOf(container)
        .layers.slice(0, 1)
        .flatMap((own) => resolver.holdersWith(own, decl.name)),
    );
  const own = inAll([container]);
  if (decl.has(DeclFlag.Hidden | TEXTUAL) || own.some((other) => !other.has(PROTOTYPE) && other.has(DeclFlag.Hidden)))
    return own;
  const word = container.name.split('.').at(-1);
  const qualified = word ? inAll(resolver.publishedUnder(decl.unit, extensionKey(word))) : [];
  return [...resolver.publishedUnder(decl.unit, memberKey(container.name, decl.name)), ...qualified];
}

/** The bodies of a prototype: one, or one for each platform or program. */
function bodiesOf(resolver: Resolver, decl: Decl): readonly Decl[] {
  const { parent } = decl;
  if (!decl.has(PROTOTYPE) || !parent) return [];
  return resolver.remember(decl, 'bodies', [], () => {
    const bodies = resolver.speculate(() =>
      namesakesOf(resolver, decl, parent).filter((body) => definesSame(resolver, body, decl)),
    );
    const own = bodies.filter((body) => body.unit === decl.unit);
    return own.length > 0 ? own : bodies;
  });
}

export function soleBody(resolver: Resolver, decl: Decl): Decl | undefined {
  const [body, other] = bodiesOf(resolver, decl);
  return other ? undefined : body;
}

/** More bodies than this are unrelated programs that share a name, such as `main`. */
const MOST_VARIANTS = 40;

/** A prototype with several bodies stays a symbol, and leads on to each. */
export function linkVariants(resolver: Resolver, decl: Decl, links: Links): void {
  const bodies = bodiesOf(resolver, decl);
  if (bodies.length > 1 && bodies.length <= MOST_VARIANTS)
    for (const body of bodies) links.add('dispatches', body, 'platform-variant', decl, true);
}
