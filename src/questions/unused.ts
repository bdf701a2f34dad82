import { groupBy } from '../query/symbols.js';
import { type UnusedResult, unused } from '../query/unused.js';
import { count, join } from '../render/text.js';
import { CODE_BUDGET, type View } from '../render/view.js';
import type { GraphSymbol } from '../store/rows.js';
import { text } from './arguments.js';
import { question } from './question.js';

const MOST_IN_FILE = 30;

function renderUnused(
  { filter, unused: symbols, usedByDeadCode, usedByTests, files }: UnusedResult,
  view: View,
): string {
  const row = (symbol: GraphSymbol): string =>
    `${view.at({ file: symbol.file, line: symbol.startLine }, symbol.endLine)}  ${symbol.kind} ${symbol.qualifiedName}`;
  // A generator's output, as a rule, which would bury the rest.
  const byFile = [...groupBy(symbols, ({ file }) => file)];
  const isHeap = ([, group]: [string, GraphSymbol[]]): boolean => byFile.length > 1 && group.length > MOST_IN_FILE;
  const heaps = byFile.filter(isHeap).map(([file, group]) => `${file}  ${count(group.length, 'symbol')}`);
  const section = (label: string, rows: readonly string[]): string[][] =>
    rows.map((one, i) => (i === 0 ? [label, one] : [one]));
  const totals = [
    count(symbols.length, 'symbol'),
    files.length > 0 && count(files.length, 'whole file'),
    usedByDeadCode.length > 0 && `${usedByDeadCode.length} more that only dead code uses`,
    usedByTests.length > 0 && `${usedByTests.length} that only tests use`,
  ];
  return view.list({
    head: `unused${filter ? ` ${filter}` : ''}: ${join(totals, ', ')}`,
    rows: [
      ...byFile.flatMap((entry) => (isHeap(entry) ? [] : entry[1].map((symbol) => [row(symbol)]))),
      ...section('Whole files:', files),
      ...section('Used only by dead code:', usedByDeadCode.map(row)),
      ...section('Used only by tests:', usedByTests.map(row)),
      ...section(`Files with many, listed by ${view.voice.option('filter', '<file>')}:`, heaps),
    ],
    show: (lines) => lines,
    budget: CODE_BUDGET,
    takesLimit: true,
  });
}

export default question({
  about: 'the symbols and files that nothing uses',
  tool: { description: 'Dead code: what nothing uses, names or may call.', listed: ['filter'] },
  arguments: { filter: text('--filter <glob>', 'a glob, or a part of the path') },
  answer: (graph, { filter }) => unused(graph, filter),
  render: renderUnused,
  lists: ['unused', 'usedByDeadCode', 'usedByTests'],
});
