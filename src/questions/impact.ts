import { UserError } from '../errors.js';
import { type BranchResult, branchImpact } from '../query/branch.js';
import type { BranchBase } from '../query/branch-base.js';
import { DEFAULT_DEPTH, type Dependent, GREATEST_DEPTH, type ImpactResult, impact } from '../query/impact.js';
import type { Ambiguity } from '../query/select.js';
import { groupBy } from '../query/symbols.js';
import { lookUpNotes, possibleNotes, reservationOf } from '../render/account.js';
import { renderBranch } from '../render/branch.js';
import { impactChart } from '../render/mermaid.js';
import { passedOverNote, subject, symbolsNote, userName } from '../render/rows.js';
import { chunks, count, join, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { integer, SYMBOL_FORMS, text } from './arguments.js';
import { aboutSymbol, question } from './question.js';

const POSSIBLE_SHOWN = 3;
const ROUTES_A_ROW = 8;

/** `Checkout.pay <- postOrder src/routes.ts:20 exact` */
function dependentRow(view: View, dependent: Dependent, named: ImpactResult['symbols']): string {
  const { symbol, depth, uses, confidence, through } = dependent;
  const used = named.includes(uses) ? '' : `${uses.qualifiedName} <- `;
  return `${depth} ${used}${userName(symbol)} ${view.at(dependent)} ${confidence}${through ? ` through ${through.qualifiedName}` : ''}`;
}

/** Every route, since they are what a user meets. Those of one file share a row. */
function routeRows(view: View, routes: readonly Dependent[]): string[] {
  return [...groupBy(routes, ({ symbol }) => symbol.file)].flatMap(([file, own]) => {
    const names = own.map(({ symbol }) =>
      view.options.anchors ? view.named(symbol) : `${symbol.name} (${symbol.line})`,
    );
    return chunks(names, ROUTES_A_ROW).map((row) => `Routes in ${file}: ${row.join(', ')}`);
  });
}

function renderImpact(result: ImpactResult, view: View): string {
  const { symbols, dependents, routes, tests, depth, isCut, completeness, untouched } = result;
  const sure = dependents.filter(({ confidence }) => confidence !== 'guess');
  const direct = sure.filter((dependent) => dependent.depth === 1).length;
  const totals = [
    `${direct} direct, ${isCut ? 'over ' : ''}${count(sure.length - direct, 'indirect dependent')} to depth ${depth}`,
    routes.length > 0 && count(routes.length, 'route'),
    count(tests.length, 'test file'),
    sure.length < dependents.length && `${dependents.length - sure.length} guessed apart`,
  ];
  const listsTests = view.includes('tests');
  const testFiles = (label: string, files: typeof tests, room: number): string =>
    files.length > 0 ? `${label}: ${some(files, view.room(room), ({ file }) => file)}` : '';
  const testNotes = [
    testFiles(
      'Tests that use it',
      tests.filter((test) => test.depth === 1),
      450,
    ),
    testFiles(
      'Tests that use a dependent',
      tests.filter((test) => test.depth > 1),
      350,
    ),
  ];
  const isTestListCut = testNotes.some((note) => /\+\d+$/.test(note));
  const allTests = view.callHint('affected', symbols[0].file);
  return view.list({
    head: `impact ${subject(view, symbols)}: ${join(totals, ', ')}${reservationOf(view, completeness)}`,
    rows: [
      ...routeRows(view, routes).map((row) => () => row),
      ...dependents.map((dependent) => () => dependentRow(view, dependent, symbols)),
      ...(listsTests ? tests : []).map((test) => () => `${test.depth} test ${test.file}`),
    ],
    show: (row) => row(),
    noun: listsTests ? 'row' : 'dependent',
    notes: [
      untouched !== undefined &&
        `Only files changed since ${result.since}; ${count(untouched, 'dependent')} in other files left out`,
      ...(view.includes('guesses') ? [] : possibleNotes(view, completeness.possible, symbols[0].name, POSSIBLE_SHOWN)),
      ...lookUpNotes(view, completeness, symbols[0].name),
      ...(listsTests ? [] : [...testNotes, isTestListCut && `All of them: ${view.voice.option('include', 'tests')}`]),
      tests.length === 0 && `No test reaches it within depth ${depth}; tests may still load its file${allTests}`,
      symbolsNote(view, 'Overridden by', result.overrides),
      join(
        [
          result.isPublic && 'Public API, so callers outside the repository are unknown.',
          result.goesDeeper && depth < GREATEST_DEPTH && `More lie deeper (${view.voice.option('depth', depth + 1)}).`,
          result.goesDeeper &&
            depth === GREATEST_DEPTH &&
            `More lie deeper${view.callHint('explore', `which routes can reach ${symbols[0].qualifiedName}()`)}.`,
        ],
        ' ',
      ),
      passedOverNote(view, result.passedOver),
    ],
  });
}

/** What a branch changed: its paths, for the impact of a symbol within it, or else its files as they were. */
type Branch = { paths: string[] } | BranchBase;

export default question({
  about: 'what can break if a symbol changes, or what a branch has changed, and which tests to run',
  tool: {
    description: 'What can break and which tests to run, for a symbol or for all changes since a git ref.',
    listed: ['symbol', 'depth', 'since'],
  },
  arguments: {
    symbol: text('[symbol]', SYMBOL_FORMS),
    depth: integer('-d, --depth <n>', `how many hops to follow (default: ${DEFAULT_DEPTH})`, 1, GREATEST_DEPTH),
    since: text('--since <ref>', 'compare the work tree with its merge base with this revision', 250),
  },
  async prepare({ symbol, since }, { root }): Promise<Branch | undefined> {
    if (since === undefined) {
      if (symbol !== undefined) return undefined;
      const remedy = 'Give a symbol, or `since` with a git revision.';
      throw new UserError('bad-usage', 'Impact needs something to start from.', remedy, 2);
    }
    const { changedPaths, readBranchBase } = await import('../query/branch-base.js');
    return symbol === undefined ? readBranchBase(root, since) : { paths: changedPaths(root, since) };
  },
  answer(graph, { symbol = '', since = '', depth, include }, branch): ImpactResult | BranchResult | Ambiguity {
    if (branch && 'base' in branch) return branchImpact(graph, branch, depth);
    const within = branch && { since, files: new Set(branch.paths) };
    const guesses = include?.includes('guesses');
    return aboutSymbol(graph, symbol, (selection) => impact(graph, selection, { depth, guesses, within }));
  },
  render: (result: ImpactResult | BranchResult, view) =>
    'changes' in result ? renderBranch(result, view) : renderImpact(result, view),
  chart: impactChart,
  lists: ['dependents', 'changes'],
});
