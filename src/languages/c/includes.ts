// Which file an include names, without a compiler's search path, and which files a file can therefore see.
import { baseNameOf, folderOf, joinPath, sharedFolders } from '../../facts/published.js';
import type { Decl, Expr, Unit } from '../../facts/vocabulary.js';
import { external, named, type Resolver, type Type, UNKNOWN } from '../../resolve/api.js';
import { ANGLED, STANDARD_HEADER } from './flags.js';

/** Nearer includes come first. In a large tree the whole closure is thousands of files, each a dependency to record. */
const MOST_INCLUDES = 120;
const INCLUDE_ROOT = /(^|\/)(include|inc|public|Headers)\/$|^(src\/|lib\/)?$/;

function bestCandidate(paths: readonly string[], written: string, from: string): string | undefined {
  const rank = (path: string): number => {
    const root = path.slice(0, path.length - written.length);
    const home = root.replace(INCLUDE_ROOT, '$1');
    // A root whose parent holds the includer is on its search path; any other may be.
    return (from.startsWith(home) ? 1000 : 0) + (INCLUDE_ROOT.test(root) ? 1 : 0) + 2 * sharedFolders(path, from);
  };
  return paths.reduce<string | undefined>(
    (best, path) => (best === undefined || rank(path) > rank(best) ? path : best),
    undefined,
  );
}

export function includedFile(resolver: Resolver, { unit, text, slot }: Expr): Type {
  const { project } = resolver;
  const namesakes = project.filesNamed(baseNameOf(text));
  const beside = slot === ANGLED ? undefined : joinPath(folderOf(unit.path), text);
  const tail = text.replace(/^(\.\.?\/)+/, '');
  let candidates = namesakes.filter((path) => path !== unit.path && `/${path}`.endsWith(`/${tail}`));
  // `<Kit/Widget.h>` names a framework, whose folders are flattened.
  if (candidates.length === 0 && namesakes.length === 1 && /^[A-Z]\w*\/\w[\w+]*\.h$/.test(text))
    candidates = [...namesakes];
  if (slot === ANGLED && STANDARD_HEADER.test(text))
    candidates = candidates.filter((path) => path === `include/${text}`);
  const path = beside !== undefined && namesakes.includes(beside) ? beside : bestCandidate(candidates, tail, unit.path);
  const file = path === undefined ? undefined : project.file(path);
  if (file) return named([file]);
  return slot === ANGLED ? external(text) : UNKNOWN;
}

export interface Sight {
  files: ReadonlySet<Unit>;
  /** Whether every include was followed. */
  isComplete: boolean;
}

export function sightOf(resolver: Resolver, from: Unit): Sight {
  return resolver.remember(from.file, 'sight', { files: new Set([from]), isComplete: false }, () => {
    const files = new Set([from]);
    for (const unit of files) {
      for (const { target } of unit.file.opens) {
        if (files.size >= MOST_INCLUDES) return { files, isComplete: false };
        const found = resolver.evaluate(target);
        if (found.tag === 'named') files.add((found.decls[0] as Decl).unit);
      }
    }
    return { files, isComplete: true };
  });
}
