import { existsSync, realpathSync } from 'node:fs';
import { UserError } from '../errors.js';
import { checkDataFolder, databasePathOf, dataFolderOf, prepareDataFolder } from '../project/data-folder.js';
import { findIndexedRoot, findRootLikeOtherTrees } from '../project/root.js';
import { explained, noIndex } from '../store/index-errors.js';
import { IndexFile, moveAside, touch } from '../store/index-file.js';
import { LiveIndex } from './live-index.js';
import type { ProjectIndex } from './project-index.js';
import { seedFromOtherTree } from './seed.js';

/**
 * Prepares a project's data folder; the first `sync` then builds the index. An index that is there already is kept.
 * `force` moves aside a database that is another program's or a newer version's.
 */
export function createIndex(root: string, options: { force?: boolean; isForRebuild?: boolean } = {}): ProjectIndex {
  const realRoot = realFolder(root);
  const path = databasePathOf(realRoot);
  prepareDataFolder(realRoot);
  if (!options.isForRebuild) seedFromOtherTree(realRoot);
  const file = new IndexFile(realRoot, path);
  try {
    touch(path);
    file.connect();
  } catch (error) {
    if (!options.force || !(error instanceof UserError)) throw explained(error, path);
    moveAside(path);
    touch(path);
  } finally {
    file.close();
  }
  return openIndex(realRoot);
}

/** The root of the index that answers for a folder. A linked work tree of an indexed repository gets one here. */
export function rootToAsk(folder: string): string | undefined {
  const indexed = findIndexedRoot(folder);
  const inherited = indexed ? undefined : findRootLikeOtherTrees(folder);
  if (inherited) createIndex(inherited).close();
  return indexed ?? inherited;
}

export function openIndex(root: string): ProjectIndex {
  const realRoot = realFolder(root);
  checkDataFolder(realRoot);
  if (!existsSync(databasePathOf(realRoot))) throw noIndex(realRoot);
  return new LiveIndex(realRoot, dataFolderOf(realRoot));
}

function realFolder(root: string): string {
  try {
    return realpathSync.native(root);
  } catch {
    throw new UserError('no-folder', `${root} does not exist, or cannot be entered.`, "Check the project's path.");
  }
}
