import { FileFlag } from '../facts/graph.js';
import { symbolCounts } from '../store/totals.js';
import type { Graph } from './ask.js';
import { pathFilter } from './path-filter.js';

export interface FileEntry {
  path: string;
  language: string;
  lines: number;
  symbols: number;
  isTest: boolean;
  /** Why it was skipped or only partly parsed. */
  problem?: string;
}

export interface FilesResult {
  filter?: string;
  files: FileEntry[];
}

export function listFiles({ reader }: Graph, filter?: string): FilesResult {
  const counts = symbolCounts(reader);
  const fits = pathFilter(filter);
  const files = reader
    .files()
    .filter((file) => !(file.flags & FileFlag.Manifest) && fits(file.path))
    .map(({ row, path, language, lines, flags, state, reason }) => ({
      path,
      language,
      lines,
      symbols: counts.get(row) ?? 0,
      isTest: Boolean(flags & FileFlag.Test),
      problem: state === 'indexed' ? undefined : `${state}: ${reason}`,
    }));
  return { filter, files };
}
