import { FileFlag } from '../facts/graph.js';
import { extensionOf } from '../project/text-files.js';
import type { GraphFile } from '../store/rows.js';
import { readSize, readTotals, sumOf, type Tally, type Totals } from '../store/totals.js';
import type { Graph } from './ask.js';
import { groupBy } from './symbols.js';
import { type UnreadFramework, unreadFrameworks } from './unread-frameworks.js';

interface TroubledFile {
  file: string;
  reason: string;
}

export interface Extent {
  root: string;
  files: number;
  symbols: number;
  edges: number;
  skipped: TroubledFile[];
  partlyParsed: TroubledFile[];
}

export interface StatusResult extends Extent, Totals {
  branch: string | null;
  /** When the index last changed, in ISO 8601. */
  refreshed: string | null;
  unresolved: number;
  filesByLanguage: Tally;
  /** The files that are searched and not parsed. */
  textByExtension: Tally;
  unreadFrameworks: UnreadFramework[];
}

function sourcesOf({ reader }: Graph): GraphFile[] {
  return reader.files().filter((file) => !(file.flags & FileFlag.Manifest) && file.state !== 'skipped');
}

/** Manifests are among them. */
export function textOf({ reader }: Graph): GraphFile[] {
  return [...reader.textFiles(), ...reader.files().filter((file) => file.flags & FileFlag.Manifest)];
}

export function extentOf(graph: Graph): Extent {
  const { root, reader } = graph;
  const troubled = (state: string): TroubledFile[] =>
    reader
      .troubledFiles()
      .flatMap((file) => (file.state === state ? [{ file: file.path, reason: file.reason ?? '' }] : []));
  return {
    root,
    files: sourcesOf(graph).length,
    ...readSize(reader),
    skipped: troubled('skipped'),
    partlyParsed: troubled('partial'),
  };
}

/** The most frequent first. */
export function tallyOf<T>(items: readonly T[], keyOf: (item: T) => string): Tally {
  const groups = [...groupBy(items, keyOf)].sort((a, b) => b[1].length - a[1].length);
  return Object.fromEntries(groups.map(([key, group]) => [key, group.length]));
}

export function status(graph: Graph): StatusResult {
  const totals = readTotals(graph.reader);
  const { branch, refreshed } = graph.reader.meta();
  return {
    ...extentOf(graph),
    branch: branch || null,
    refreshed: refreshed ? new Date(Number(refreshed) || refreshed).toISOString() : null,
    unresolved: sumOf(totals.unresolvedByReason),
    filesByLanguage: tallyOf(sourcesOf(graph), (file) => file.language),
    textByExtension: tallyOf(textOf(graph), (file) => extensionOf(file.path)),
    unreadFrameworks: unreadFrameworks(graph),
    ...totals,
  };
}
