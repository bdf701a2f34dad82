import { type GrepResult, grep, type MatchGroup, MOST_LINES } from '../query/grep.js';
import { groupBy, isData, isType } from '../query/symbols.js';
import { placesOf } from '../render/rows.js';
import { numberedLines } from '../render/source.js';
import { chunks, clip, count, join, some } from '../render/text.js';
import type { View } from '../render/view.js';
import type { GraphEdge } from '../store/rows.js';
import { flag, integer, list, required, text } from './arguments.js';
import { question } from './question.js';

const LINES_A_ROW = 10;
/** In a file with no functions to tell them apart, such as a translation, further lines are more of the same. */
const LINES_OF_TEXT = 4;
const BUDGET = 6000;
const MOST_CONTEXT = 200;

function verbOf({ to, access, kind }: GraphEdge): string {
  if (isData(to) && kind === 'references') return access ? 'writes' : 'reads';
  return kind === 'dispatches' ? 'implemented by' : '->';
}

/** `(<- Worker.tick; reads Config.maxRetry; -> Queue.requeue)` */
function linksOf({ symbol }: MatchGroup, edges: readonly GraphEdge[]): string {
  const runs = (edge: GraphEdge): boolean => edge.kind !== 'references' || !isType(edge.to);
  const into = edges.filter((edge) => edge.to === symbol && runs(edge) && !isData(edge.to) && !edge.from.isTest);
  const out = groupBy(
    edges.filter((edge) => edge.from === symbol && runs(edge)),
    verbOf,
  );
  const parts = [
    into.length > 0 && `<- ${some(into, 60, ({ from }) => from.qualifiedName)}`,
    ...[...out].map(([verb, group]) => `${verb} ${some(group, 60, ({ to }) => to.qualifiedName)}`),
  ];
  const links = join(parts, '; ');
  return links && `(${links})`;
}

function rowsOf(view: View, group: MatchGroup, edges: readonly GraphEdge[], isCrowded: boolean): string[][] {
  const { file, symbol, around } = group;
  const lines = isCrowded && !symbol && !around ? group.lines.slice(0, LINES_OF_TEXT) : group.lines;
  const hidden = group.lines.slice(lines.length);
  const place = symbol ? view.at({ file, line: symbol.line }, symbol.endLine) : file;
  const heading = join([place, symbol?.qualifiedName, linksOf(group, edges)], '  ');
  const all = [
    ...(around
      ? numberedLines(
          around.map(({ line }) => line),
          around.map(({ text: code }) => code),
        ).flatMap((row) => (row ? `  ${row}` : []))
      : lines.map(({ line, text: code }) => `  ${line} ${code}`)),
    ...(hidden.length > 0 ? [`  and ${some(hidden, 60, ({ line }) => String(line), ',')}`] : []),
  ];
  return chunks(all, around ? 4 * LINES_A_ROW : LINES_A_ROW).map((row) => [heading, ...row]);
}

function renderGrep({ pattern, groups, edges, isCut }: GrepResult, view: View): string {
  const linesOf = (some: readonly MatchGroup[]): { file: string; line: number }[] =>
    some.flatMap(({ file, lines }) => lines.map(({ line }) => ({ file, line })));
  const product = groups.filter(({ isTest }) => !isTest);
  const listed = view.includes('tests') || product.length === 0 ? groups : product;
  const tests = linesOf(groups.slice(listed.length));
  const all = linesOf(groups);
  const files = [...groupBy(linesOf(listed), ({ file }) => file)];
  const size = listed.reduce(
    (sum, { file, lines }) => lines.reduce((more, { text: code }) => more + code.length + 8, sum + file.length + 40),
    0,
  );
  const isCrowded = size > view.budget(BUDGET) && files.length > 1;
  const total = `${isCut ? 'over ' : ''}${count(all.length, 'line')} in ${count(new Set(all.map(({ file }) => file)).size, 'file')}`;
  return view.list({
    head: `grep "${clip(pattern, 80)}": ${all.length > 0 ? total : 'no line of any text file matches'}`,
    rows: listed.slice(0, 2000 * view.page).flatMap((group) => rowsOf(view, group, edges, isCrowded)),
    show: (row) => row,
    noun: 'place',
    budget: BUDGET,
    notes: [
      isCut && `The search stopped at its limit of ${MOST_LINES} lines.`,
      isCrowded &&
        `By file: ${some(
          files.sort((a, b) => b[1].length - a[1].length),
          view.room(500),
          ([file, lines]) => `${file} (${lines.length})`,
        )}; narrow with ${view.voice.option('filter', '<path>')}`,
      tests.length > 0 && `Tests: ${count(tests.length, 'line')} in ${placesOf(view, tests, 240)}${view.hint('tests')}`,
    ],
  });
}

export default question({
  about: 'search every text file, with each line under its function and the edges among those functions',
  tool: {
    description: 'Regex search of every text file. Lines come under their function, with the calls among those.',
    listed: ['pattern', 'ignoreCase', 'fixed', 'filter', 'context'],
  },
  arguments: {
    pattern: required(text('<pattern>', 'a regular expression')),
    paths: list('[paths...]', 'files or folders to search, from the root'),
    context: integer('-C, --context <n>', 'lines to show around each match', 0, MOST_CONTEXT),
    after: integer('-A, --after <n>', 'lines to show after each match', 0, MOST_CONTEXT),
    before: integer('-B, --before <n>', 'lines to show before each match', 0, MOST_CONTEXT),
    ignoreCase: flag('-i, --ignore-case', 'match in any letter case'),
    fixed: flag('-F, --fixed', 'the pattern is plain text'),
    filter: text('--filter <glob>', 'a glob, or a part of the path'),
  },
  answer: (graph, { pattern, ...options }) => grep(graph, pattern, options),
  render: renderGrep,
  lists: ['groups'],
});
