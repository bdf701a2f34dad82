import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { UserError } from '../errors.js';
import { statOf } from '../files/read.js';
import { findLayout, layoutAt, prefixOf } from '../git/layout.js';
import { otherWorkTrees } from '../git/linked-trees.js';
import { workTreeOf } from '../git/work-tree.js';
import { databasePathOf } from './data-folder.js';
import { isFileSystemRoot, isSamePath } from './paths.js';

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const fault = code === 'ENOENT' || code === 'ENOTDIR' ? 'does not exist' : `cannot be opened (${code})`;
    throw new UserError('no-folder', `${resolve(path)} ${fault}.`, "Give the path of a project's folder.");
  }
}

/** The folder to index for `start`: its work tree's top, or `start` itself with `worktree: false` or without git. */
export function findRoot(start: string, options: { worktree?: boolean } = {}): string {
  const folder = realPathOf(start);
  if (!statSync(folder).isDirectory()) {
    throw new UserError('no-folder', `${folder} is not a folder.`, "Give the path of a project's folder.");
  }
  return options.worktree === false ? folder : (workTreeOf(folder)?.tree.layout.top ?? folder);
}

/** The nearest folder at or above `start` that has an index. A linked work tree is never answered for by its parent. */
export function findIndexedRoot(start: string): string | undefined {
  for (let folder = realPathOf(start); ; folder = dirname(folder)) {
    if (statOf(databasePathOf(folder))) return folder;
    if (dirname(folder) === folder || layoutAt(folder)?.linked) return undefined;
  }
}

/** The same folder in each other work tree of its repository. */
export function otherTreesOf(folder: string): string[] {
  const layout = findLayout(folder);
  return layout ? otherWorkTrees(layout).map((top) => resolve(top, prefixOf(layout, resolve(folder)))) : [];
}

/** In a linked work tree, the nearest folder at or above `start` that has an index in another tree. */
export function findRootLikeOtherTrees(start: string): string | undefined {
  const first = realPathOf(start);
  const layout = findLayout(first);
  if (!layout?.linked) return undefined;
  for (let folder = first; folder.length >= layout.top.length; folder = dirname(folder)) {
    if (otherTreesOf(folder).some((other) => statOf(databasePathOf(other)))) return folder;
    if (folder === layout.top) break;
  }
  return undefined;
}

function isHome(folder: string): boolean {
  const home = homedir();
  try {
    return isSamePath(folder, home) || isSamePath(folder, realpathSync.native(home));
  } catch {
    return false;
  }
}

export function refuseBroadRoot(root: string, force: boolean): void {
  if (force || !(isFileSystemRoot(root) || isHome(root))) return;
  const what = isFileSystemRoot(root) ? 'the top of the file system' : 'your home folder';
  const hint = layoutAt(root) ? ' with --no-worktree' : '';
  throw new UserError(
    'broad-root',
    `${root} is ${what}, not a project.`,
    `Run this in a project's folder${hint}, or add --force to index all of it.`,
  );
}
