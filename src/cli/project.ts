import { findIndexedRoot, findRoot } from '../project/root.js';
import { noIndex } from '../store/index-errors.js';
import { openIndex } from '../sync/open.js';
import type { ProjectIndex } from '../sync/project-index.js';

/** The index that answers for a folder: its own, or that of the nearest folder above. */
export function openProject(path = '.'): ProjectIndex {
  const root = findIndexedRoot(path);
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
