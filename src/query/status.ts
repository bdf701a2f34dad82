import { FileFlag } from '../facts/graph.js';
import { readTotals, sumOf, type Tally, type Totals } from '../store/totals.js';
import type { Graph } from './ask.js';
import type { BlindSpot } from './mentions.js';
import { groupBy } from './symbols.js';

export interface StatusResult extends Totals {
  root: string;
  branch: string | null;
  /** When the index last changed, in ISO 8601. */
  refreshed: string | null;
  files: number;
  symbols: number;
  edges: number;
  unresolved: number;
  filesByLanguage: Tally;
  skipped: BlindSpot[];
  partlyParsed: BlindSpot[];
}

export function status({ root, reader }: Graph): StatusResult {
  const totals = readTotals(reader);
  const { branch, refreshed } = reader.meta();
  const sources = reader.files().filter((file) => !(file.flags & FileFlag.Manifest) && file.state !== 'skipped');
  const languages = [...groupBy(sources, (file) => file.language)].sort((a, b) => b[1].length - a[1].length);
  const troubled = (state: string): BlindSpot[] =>
    reader
      .troubledFiles()
      .flatMap((file) => (file.state === state ? [{ file: file.path, reason: file.reason ?? '' }] : []));
  return {
    root,
    branch: branch || null,
    refreshed: refreshed ? new Date(Number(refreshed) || refreshed).toISOString() : null,
    files: sources.length,
    symbols: sumOf(totals.symbolsByKind),
    edges: sumOf(totals.edgesByKind),
    unresolved: sumOf(totals.unresolvedByReason),
    filesByLanguage: Object.fromEntries(languages.map(([language, files]) => [language, files.length])),
    ...totals,
    skipped: troubled('skipped'),
    partlyParsed: troubled('partial'),
  };
}
