// What is in sight of a file: its namespaces, its `using` directives, and those of its project.
import { operand } from '../../facts/expressions.js';
import { folderOf, foldersUp } from '../../facts/published.js';
import {
  type Decl,
  type Expr,
  enclosing,
  IN_HEADING,
  isClassLike,
  isPrelude,
  Space,
  type Unit,
} from '../../facts/vocabulary.js';
import { external, type Resolver, type Type } from '../../resolve/api.js';
import { extensionMemberKey, GLOBAL_USINGS_KEY, PROJECTS_KEY, type ProjectFile } from './flags.js';

/** What the SDK has every file use. */
const IMPLICIT_USINGS = ['', '.Collections.Generic', '.IO', '.Linq', '.Threading', '.Threading.Tasks'].map(
  (rest): Type => ({ tag: 'package', name: `System${rest}` }),
);

interface GlobalUsings {
  holders: readonly Decl[];
  opened: readonly Type[];
}

function globalUsingsOf(resolver: Resolver, unit: Unit): GlobalUsings {
  if (isPrelude(unit)) return { holders: [], opened: IMPLICIT_USINGS };
  const folder = folderOf(unit.path);
  return resolver.remember(undefined, `csharp usings ${folder}`, { holders: [], opened: [] }, () => {
    const projects = new Map(resolver.project.publishers(unit, PROJECTS_KEY).map((path) => [folderOf(path), path]));
    const projectOf = (path: string): string | undefined =>
      foldersUp(folderOf(path))
        .map((above) => projects.get(above))
        .find(Boolean);
    const own = projectOf(unit.path);
    const holders = resolver.publishedUnder(unit, GLOBAL_USINGS_KEY).filter((holder) => {
      const theirs = projectOf(holder.unit.path);
      return !theirs || theirs === own;
    });
    const shared = foldersUp(folder).map((above) => `${above && `${above}/`}Directory.Build.props`);
    const listed = [...(own ? [own] : []), ...shared]
      .flatMap((path) => resolver.project.manifest<ProjectFile>(path)?.usings ?? [])
      .map((name): Type => ({ tag: 'package', name }));
    const written = holders.flatMap(({ opens }) => opens.map(({ target }) => resolver.evaluate(target)));
    return { holders, opened: [...written, ...listed, ...IMPLICIT_USINGS] };
  });
}

/** A name that the whole project's `using` directives bring. */
export function globallyUsed(resolver: Resolver, { text, slot, unit }: Expr): Type | undefined {
  const space = slot & ~IN_HEADING;
  return resolver.rememberIn(unit.file, `used ${space}`, text, undefined, () => {
    const { holders, opened } = globalUsingsOf(resolver, unit);
    const aliases = holders.flatMap((holder) => resolver.project.members(holder, text));
    let found = resolver.meaningOf(aliases.slice(0, 1), space);
    for (const target of opened) {
      const inside = found ?? resolver.findMember(target, text, space, unit);
      if (inside?.tag !== 'package' || found) found = inside;
    }
    return found;
  });
}

/** The namespaces and classes whose members are in sight of `scope`, nearest first; those of one level are equals. */
function levelsAround(resolver: Resolver, scope: Decl): (readonly Type[])[] {
  const levels: (readonly Type[])[] = [];
  for (let at: Decl | undefined = scope; at; at = at.parent) {
    if (at.kind !== 'package') continue;
    const opened = resolver.project.touch(at).opens.map(({ target }) => resolver.evaluate(target));
    levels.push([{ tag: 'package', name: at.name }]);
    levels.push(at.name ? opened : [...opened, ...globalUsingsOf(resolver, scope.unit).opened]);
  }
  return levels;
}

/** A generic type, which no namesake with another number of type parameters hides. */
export function genericType(resolver: Resolver, scope: Decl, name: Expr): Type | undefined {
  const arity = Number(operand(name).text);
  return resolver.rememberIn(scope, `arity ${arity}`, name.text, undefined, () => {
    for (const target of levelsAround(resolver, scope).flat()) {
      const found = resolver.findMember(target, name.text, Space.Type, scope.unit);
      if (found?.tag === 'named' && found.decls.some((decl) => decl.typeParameters.length === arity)) return found;
    }
    return undefined;
  });
}

/** The first word of a `using` directive: a member of one of the namespaces around it. */
export function outerName(resolver: Resolver, expr: Expr): Type {
  const name = operand(expr).text;
  for (let scope = expr.decl; scope; scope = scope.parent) {
    const found = scope.kind === 'package' && resolver.packageMember(scope.name, name, Space.Type, expr.unit);
    if (found) return found;
  }
  return external(name);
}

/** The extensions that bear a member's name and are in sight of it, from the nearest namespace outwards. */
export function extensionsInSight(resolver: Resolver, { text, unit, decl }: Expr): Decl[][] {
  const all = resolver.publishedUnder(unit, extensionMemberKey(text));
  if (all.length === 0 || !decl) return [];
  const isIn = (extension: Decl, target: Type): boolean =>
    target.tag === 'package'
      ? enclosing(extension, (outer) => outer.kind === 'package')?.name === target.name
      : target.tag === 'named' && target.decls.some((type) => type === enclosing(extension, isClassLike));
  return levelsAround(resolver, decl)
    .map((targets) => all.filter((extension) => targets.some((target) => isIn(extension, target))))
    .filter((level) => level.length > 0);
}
