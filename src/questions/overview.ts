import { type OverviewResult, overview, type Part } from '../query/overview.js';
import { count, join, type Optional, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { sumOf, type Tally } from '../store/totals.js';
import { text } from './arguments.js';
import { question } from './question.js';

const BUDGET = 6000;
const USES_SHOWN = 3;
/** Shared among the parts. */
const HOLDS_ROOM = 1200;

function renderOverview(result: OverviewResult, view: View): string {
  const { folder, parts, entryPoints, routes, tables, mostUsed, testFiles } = result;
  const tableNames = Object.keys(tables);
  const tally = (counts: Tally, room: number): string =>
    some(Object.entries(counts), view.room(room), ([name, n]) => `${name} (${n})`);
  const note = (label: string, listed: string, hint = ''): Optional => listed && `${label}: ${listed}${hint}`;
  const numberOf = (other: string): number => parts.findIndex((part) => part.folder === other) + 1;
  const partRow = ({ folder: own, files, holds, uses, symbols }: Part): string =>
    join(
      [
        `${numberOf(own)} ${own}/ ${count(files, 'file')}: ${some(holds, HOLDS_ROOM / parts.length, (name) => name, ' ').replace(/\+\d+$/, '...')}`,
        uses.length > 0 && `uses ${uses.slice(0, USES_SHOWN).map(numberOf).join(', ')}`,
        some(symbols, 60, ({ qualifiedName }) => qualifiedName),
      ],
      '; ',
    );
  return view.list({
    head: `overview${folder === '.' ? '' : ` ${folder}`}: ${count(result.files, 'file')} and ${count(result.lines, 'line')}, tests aside, in ${tally(result.languages, 100) || 'no known language'}`,
    lead: [
      parts.length > 0 && 'Parts, with their largest contents, the parts that they use, and their most used symbols:',
    ],
    rows: parts,
    show: partRow,
    noun: 'part',
    budget: BUDGET,
    notes: [
      note(
        'Entry points',
        some(entryPoints, view.room(400), (symbol) => view.named(symbol)),
      ),
      note(count(sumOf(routes), 'route'), tally(routes, 450), view.callHint('routes', '')),
      note(
        `${count(tableNames.length, 'table')}, by files`,
        tally(tables, 350),
        view.callHint('callers', `table:${tableNames[0]}`),
      ),
      note(
        'Most used, by files',
        some(mostUsed, view.room(700), ({ symbol, files }) => `${view.named(symbol)} (${files})`),
      ),
      note('Libraries, by files', tally(result.libraries, 300)),
      note('Vendored, and left out above', tally(result.vendored, 160)),
      note(count(testFiles, 'test file'), tally(result.testFolders, 200)),
      note('Test runners', tally(result.testRunners, 120)),
    ],
  });
}

export default question({
  about: 'the repository at a glance: its parts, entry points, routes, tables, most used symbols and tests',
  arguments: { folder: text('[folder]', 'only this folder, from the root') },
  answer: (graph, { folder }) => overview(graph, folder),
  render: renderOverview,
});
