import { FileFlag } from '../facts/graph.js';
import { extensionOf } from '../project/text-files.js';
import type { Graph } from '../query/ask.js';
import { pathFilter } from '../query/path-filter.js';
import { tallyOf, textOf } from '../query/status.js';
import { groupBy } from '../query/symbols.js';
import { tallyLine } from '../render/reports.js';
import { chunks, count } from '../render/text.js';
import { LIST_BUDGET, type View } from '../render/view.js';
import { compareText } from '../store/rows.js';
import { symbolCounts, type Tally } from '../store/totals.js';
import { integer, text } from './arguments.js';
import overview from './overview.js';
import { question } from './question.js';

interface FileEntry {
  path: string;
  language: string;
  lines: number;
  symbols: number;
  isTest: boolean;
  /** Why it was skipped or only partly parsed. */
  problem?: string;
}

interface FilesResult {
  filter?: string;
  files: FileEntry[];
  textByExtension: Tally;
}

function listFiles(graph: Graph, filter?: string): FilesResult {
  const { reader } = graph;
  const counts = symbolCounts(reader);
  const fits = pathFilter(filter);
  const files = [...reader.files(), ...reader.troubledFiles().filter((file) => file.flags & FileFlag.Text)]
    .sort((a, b) => compareText(a.path, b.path))
    .filter((file) => !(file.flags & FileFlag.Manifest) && fits(file.path))
    .map(({ row, path, language, lines, flags, state, reason }) => ({
      path,
      language,
      lines,
      symbols: counts.get(row) ?? 0,
      isTest: Boolean(flags & FileFlag.Test),
      problem: state === 'indexed' ? undefined : `${state}: ${reason}`,
    }));
  const text = textOf(graph).filter(({ path }) => fits(path));
  return { filter, files, textByExtension: tallyOf(text, ({ path }) => extensionOf(path)) };
}

const FILES_A_ROW = 12;
const FEWEST_ROWS = 8;

/** One row for each folder, with its files; below `depth`, one row for all that a folder holds. */
function treeRows(files: readonly FileEntry[], depth: number): string[] {
  const placeOf = ({ path }: FileEntry): string => {
    const folders = path.split('/').slice(0, -1);
    return `${folders.slice(0, depth).join('/') || '.'}/${folders.length >= depth ? '**' : ''}`;
  };
  return [...groupBy(files, placeOf)].flatMap(([place, group]) => {
    if (place.endsWith('**')) {
      const symbols = group.reduce((sum, file) => sum + file.symbols, 0);
      return `${place.slice(0, -2)}  ${count(group.length, 'file')}, ${count(symbols, 'symbol')}`;
    }
    const names = group.map(
      ({ path, symbols, problem }) => `${path.slice(path.lastIndexOf('/') + 1)} (${problem ?? symbols})`,
    );
    return chunks(names, FILES_A_ROW).map((row) => `${place}  ${row.join(', ')}`);
  });
}

function renderFiles(
  { filter, files, textByExtension }: FilesResult,
  view: View,
  maxDepth: number | undefined,
): string {
  const depths = files.map(({ path }) => path.split('/').length);
  const deepest = depths.reduce((a, b) => Math.max(a, b), 1);
  const first = files[0]?.path.split('/') ?? [];
  const shared = first
    .slice(0, -1)
    .findLastIndex((_, i) => files.every(({ path }) => path.startsWith(`${first.slice(0, i + 1).join('/')}/`)));
  let depth = maxDepth ?? deepest;
  const fits = (): boolean => treeRows(files, depth).join('\n').length < view.budget(LIST_BUDGET) - 300;
  while (maxDepth === undefined && depth > shared + 2 && !fits()) depth--;
  // A handful of sums tells nothing: one level more, on several pages, is the better answer.
  if (maxDepth === undefined && depth < deepest && treeRows(files, depth).length < FEWEST_ROWS) depth++;
  const more = `${view.voice.option('filter', '<folder>')} or ${view.voice.option('maxDepth', depth + 1)}`;
  return view.list({
    head: `files${filter ? ` ${filter}` : ''}: ${count(files.length, 'file')}, symbol counts in brackets`,
    rows: treeRows(files, depth),
    show: (row) => row,
    notes: [
      depth < deepest && `Folders at depth ${depth} are summed; open them with ${more}`,
      tallyLine('Searched, not parsed', textByExtension),
    ],
  });
}

export default question({
  about: 'the tree of indexed files',
  tool: {
    description: "With no arguments, the repository's parts, entry points, routes and tests. Else its tree of files.",
    listed: ['filter', 'maxDepth'],
    withoutArguments: overview,
  },
  arguments: {
    filter: text('--filter <pattern>', 'a part of the path, or a glob'),
    maxDepth: integer('--max-depth <n>', 'sum up the folders at this depth (default: as deep as fits)', 1, 100),
  },
  answer: (graph, { filter }) => listFiles(graph, filter),
  render: (result, view, { maxDepth }) => renderFiles(result, view, maxDepth),
  lists: ['files'],
});
