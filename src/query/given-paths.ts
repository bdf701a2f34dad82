// What the paths that a person or git wrote mean in the project.
import { isAbsolute, join, posix, resolve } from 'node:path';
import { UserError } from '../errors.js';
import { statOf } from '../files/read.js';
import { openRepository, type Repository } from '../git/repository.js';
import { projectPath } from './select.js';

export interface GivenPaths {
  /** Relative to the root, and sorted. One that lies outside it begins with `../`. */
  paths: string[];
  /** Those of them that are neither on disk nor in git. */
  unseen: string[];
}

/** The files of HEAD and those that are staged. A repository that cannot be read has none. */
function filesInGit(repository: Repository | undefined): Set<string> {
  try {
    const commit = repository?.head().commit;
    const committed = (commit && repository?.filesAt(commit).keys()) || [];
    return new Set([...committed, ...(repository?.trackedFiles() ?? [])]);
  } catch (error) {
    if (error instanceof UserError) return new Set();
    throw error;
  }
}

/**
 * A relative path may start at the root, at the asker's folder or, as git prints it, at the top of the work tree.
 * Where several of these exist all count, since a missed test is worse than an extra one.
 */
export function locatePaths(root: string, folder: string, given: readonly string[]): GivenPaths {
  const repository = openRepository(root);
  const prefix = repository?.prefix ?? '';
  const top = resolve(root, prefix.replace(/[^/]+/g, '..'));
  const isInside = (path: string): boolean => !/^\.\.(\/|$)/.test(path);
  const here = isInside(projectPath(root, resolve(folder))) ? folder : root;
  let inGit: Set<string> | undefined;
  const exists = (path: string): boolean => {
    if (statOf(join(root, path))) return true;
    inGit ??= filesInGit(repository);
    return inGit.has(path);
  };
  const [paths, unseen] = [new Set<string>(), new Set<string>()];
  for (const written of given) {
    const path = posix.normalize(written.replaceAll('\\', '/'));
    const from = (start: string): string => projectPath(root, resolve(start, isAbsolute(written) ? written : path));
    const [typed, rooted, printed] = [from(here), from(root), from(top)];
    const isExplicit = /^\.\.?([/\\]|$)/.test(written) && exists(typed);
    const found = (isExplicit ? [typed] : [rooted, typed, printed]).filter(exists);
    const meant = found.some(isInside) ? found.filter(isInside) : found;
    for (const one of meant) paths.add(one);
    if (meant.length > 0) continue;
    const likeliest = prefix && path.startsWith(prefix) ? printed : isInside(rooted) ? rooted : typed;
    paths.add(likeliest);
    unseen.add(likeliest);
  }
  return { paths: [...paths].sort(), unseen: [...unseen].sort() };
}
