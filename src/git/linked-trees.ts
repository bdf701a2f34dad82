import { basename, dirname, join, resolve } from 'node:path';
import { namesIn, readText } from '../files/read.js';
import { type Layout, layoutAt } from './layout.js';

/** The tops of the repository's other work trees that still exist, the main one first. */
export function otherWorkTrees({ gitFolder, commonFolder, linked }: Layout): string[] {
  const records = join(commonFolder, 'worktrees');
  const tops = namesIn(records)
    .sort()
    .map((name) => join(records, name))
    .filter((record) => record !== gitFolder)
    .flatMap((record) => {
      const dotGit = readText(join(record, 'gitdir'))?.trim();
      return dotGit ? dirname(resolve(record, dotGit)) : [];
    });
  if (linked && basename(commonFolder) === '.git') tops.unshift(dirname(commonFolder));
  return tops.filter((top) => layoutAt(top));
}
