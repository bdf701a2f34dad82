// Finding units and included files, and what an included file shares with the one that includes it.
import { folderOf, joinPath, nearest } from '../../facts/published.js';
import { type Decl, type Expr, IN_HEADING } from '../../facts/vocabulary.js';
import { external, named, type Resolver, type Type } from '../../resolve/api.js';
import { bodyKey, FRAGMENT, fragmentKey, HEADING_ONLY, INCLUDED, includerKey, signatureKey, unitKey } from './keys.js';

function fileFor(resolver: Resolver, { text, slot, unit, operands }: Expr): Decl | undefined {
  const files = resolver.publishedUnder(unit, slot === INCLUDED ? fragmentKey(text) : unitKey(text.toLowerCase()));
  const written = slot === INCLUDED ? text : operands[0]?.text;
  const path = written && joinPath(folderOf(unit.path), written)?.toLowerCase();
  const exact = files.find((file) => file.unit.path.toLowerCase() === path);
  const near = exact
    ? [exact]
    : nearest(
        files.filter((file) => file.unit !== unit),
        unit,
      );
  const beside = near.find((file) => folderOf(file.unit.path) === folderOf(unit.path));
  if (near.length > 1 && !beside) resolver.markInferred('search-path');
  return beside ?? near[0];
}

export function usedModule(resolver: Resolver, expr: Expr): Type {
  const file = fileFor(resolver, expr);
  return file ? named([file]) : external(expr.text);
}

function includersOf(resolver: Resolver, file: Decl): readonly Decl[] {
  const includes = (includer: Decl): boolean =>
    includer.opens.some(({ target }) => target.slot === INCLUDED && fileFor(resolver, target) === file);
  return resolver.remember(file, 'includers', [], () =>
    file.has(FRAGMENT)
      ? nearest(resolver.publishedUnder(file.unit, includerKey(file.unit.path)).filter(includes), file.unit)
      : [],
  );
}

/** What a name in an included file means in the file that includes it. */
export function inIncluder(resolver: Resolver, file: Decl, name: string, space: number): Type | undefined {
  const [includer, other] = includersOf(resolver, file);
  if (!includer) return undefined;
  return resolver.rememberIn(file, `includer ${space}`, name, undefined, () => {
    const found = resolver.nameIn(includer, name, space & ~IN_HEADING);
    if (found && other) resolver.markInferred('one-of-several');
    return found ?? inIncluder(resolver, includer, name, space);
  });
}

function outermost(resolver: Resolver, file: Decl): Decl {
  return resolver.remember(file, 'outermost', file, () => {
    const [includer] = includersOf(resolver, file);
    return includer ? outermost(resolver, includer) : file;
  });
}

/** The body of a routine whose heading stands in another file of the same unit. */
export function bodyOf(resolver: Resolver, heading: Decl): Decl | undefined {
  if (!heading.has(HEADING_ONLY)) return undefined;
  return resolver.remember(heading, 'body', undefined, () => {
    const bodies = resolver
      .publishedUnder(heading.unit, bodyKey(heading))
      .filter((body) => outermost(resolver, body.unit.file) === outermost(resolver, heading.unit.file));
    return (
      bodies.find((body) => signatureKey(body) === signatureKey(heading)) ??
      (bodies.length === 1 && bodies[0]?.params.length === 0 ? bodies[0] : undefined)
    );
  });
}
