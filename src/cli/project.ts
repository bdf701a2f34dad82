import type { Command } from 'commander';
import { findRoot } from '../project/root.js';
import { noIndex } from '../store/index-errors.js';
import { openIndex, rootToAsk } from '../sync/open.js';
import type { ProjectIndex } from '../sync/project-index.js';

export interface ReadingFlags {
  path?: string;
  sync?: boolean;
}

/** Adds the flags of anything that reads the index. */
export function reading(command: Command): Command {
  return command
    .option('-p, --path <folder>', 'a folder of the project (default: the current one)')
    .option('--no-sync', 'answer from the index as it stands');
}

export function openProject(path = '.'): ProjectIndex {
  const root = rootToAsk(path);
  if (!root) throw noIndex(findRoot(path));
  return openIndex(root);
}

export async function using<T>(index: ProjectIndex, work: (index: ProjectIndex) => Promise<T>): Promise<T> {
  try {
    return await work(index);
  } finally {
    index.close();
  }
}
