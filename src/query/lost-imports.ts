// The imports that a file's deletion or renaming left without a target.
import { posix } from 'node:path';
import { SymbolFlag } from '../facts/graph.js';
import { languageOf } from '../languages/registry.js';
import { filesWithOrigin, outsideSitesIn } from '../store/file-blobs.js';
import { compareSites, type GraphFile, type Site } from '../store/rows.js';
import type { Graph } from './ask.js';
import { isUnder } from './packages.js';
import { familyOf } from './symbols.js';

export function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/])\.[^./]+$/, '');
}

/** Whether a specifier that could not be resolved might have meant `path`, or the folder that `path` stands for. */
function mightImport(importer: string, specifier: string, path: string): boolean {
  const places = [path, withoutExtension(path), posix.dirname(path)];
  if (/^\.\.?(\/|$)/.test(specifier)) {
    const target = posix.join(posix.dirname(importer), specifier.replace(/\?.*/, '')).replace(/\/$/, '');
    return places.includes(target) || places.includes(withoutExtension(target));
  }
  const segments = specifier.split(/[^\p{L}\p{N}_-]+/u);
  return (
    segments.includes(posix.basename(withoutExtension(path))) || segments.at(-1) === posix.basename(posix.dirname(path))
  );
}

/** The path as an import would spell it: `a/b/index.ts` gives `a` and `b`. */
function moduleOf(path: string): string[] {
  const segments = withoutExtension(path).split('/');
  return segments.length > 1 && isFolderModule(path) ? segments.slice(0, -1) : segments;
}

/** Whether the file stands for its folder. */
export function isFolderModule(path: string): boolean {
  return /^(index|mod|_*init_*)$/.test(posix.basename(withoutExtension(path)));
}

/** Whether an import that now seems to be of a library, such as `shop.dates.parse`, spells the end of `path`. */
function spells(importer: string, origin: string, path: string): boolean {
  const module = moduleOf(path);
  const name = module.at(-1) ?? '';
  const all = origin.split(/[^\p{L}\p{N}_-]+/u).filter(Boolean);
  const written = all.slice(0, all.indexOf(name) + 1);
  if (written.length === 0) return false;
  if (written.length > 1 && written.at(-2)?.toLowerCase() === module.at(-2)?.toLowerCase()) return true;
  // One segment says little, unless the file lay where a search for modules begins.
  const isAtTop = module.length <= 2 || isUnder(module.slice(0, -1).join('/'), importer);
  return isAtTop && (written.length === 1 || /^\p{Lu}/u.test(name));
}

/** The imports that might have meant a file which is not there. One for each line. */
export function importsOf({ reader }: Graph, path: string): Site[] {
  const family = languageOf(path)?.family;
  const fits = (file: GraphFile): boolean => family === undefined || familyOf(file) === family;
  const unresolved = reader
    .unresolvedImports()
    .filter((site) => fits(site.from.home) && mightImport(site.file, site.name, path));
  const outside = (family ? filesWithOrigin(reader, moduleOf(path).at(-1) ?? '') : []).filter(fits).flatMap((file) =>
    outsideSitesIn(reader, file)
      .filter(({ role, origin }) => role === 'import' && spells(file.path, origin, path))
      .map(({ line, column }) => ({ file: file.path, line, column })),
  );
  const sites = [...unresolved, ...outside].map(({ file, line, column }) => ({ file, line, column }));
  return [...new Map(sites.map((site) => [`${site.file}:${site.line}`, site])).values()].sort(compareSites);
}

/** Git names only the new path of a renamed file. Its users still import, from nowhere, a name that it declares. */
export function leftBehindBy({ reader }: Graph, file: GraphFile): GraphFile[] {
  const names = new Set(
    reader
      .symbolsIn(file)
      .filter((symbol) => symbol.flags & SymbolFlag.Public && reader.parentOf(symbol)?.kind === 'file')
      .map(({ name }) => name),
  );
  return reader
    .unresolvedImports()
    .filter((site) => names.has(site.name) && familyOf(site.from.home) === familyOf(file))
    .map((site) => site.from.home);
}
