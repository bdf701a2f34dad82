import { UserError } from '../errors.js';
import { type Dependent, GREATEST_DEPTH, type ImpactOptions, type ImpactResult, impact } from '../query/impact.js';
import type { Ambiguity } from '../query/select.js';
import { aboutSymbol, type Question } from './respond.js';
import { passedOverNote, subject, symbolsNote, userName } from './rows.js';
import { count, join, some } from './text.js';
import type { View } from './view.js';

/** `Checkout.pay <- postOrder src/routes.ts:20 exact` */
function dependentRow(view: View, dependent: Dependent, named: ImpactResult['symbols']): string {
  const { symbol, depth, uses, confidence, through } = dependent;
  const used = named.includes(uses) ? '' : `${uses.qualifiedName} <- `;
  return `${depth} ${used}${userName(symbol)} ${view.at(dependent)} ${confidence}${through ? ` through ${through.qualifiedName}` : ''}`;
}

function renderImpact(result: ImpactResult, view: View): string {
  const { symbols, dependents, routes, tests, depth, isCut, guessesNotFollowed, untouched } = result;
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
    head: `impact ${subject(view, symbols)}: ${join(totals, ', ')}`,
    rows: [
      ...dependents.map((dependent) => () => dependentRow(view, dependent, symbols)),
      ...(listsTests ? tests : []).map((test) => () => `${test.depth} test ${test.file}`),
    ],
    show: (row) => row(),
    noun: listsTests ? 'row' : 'dependent',
    notes: [
      untouched !== undefined &&
        `Only files changed since ${result.since}; ${count(untouched, 'dependent')} in other files left out`,
      routes.length > 0 && `Routes: ${some(routes, view.room(400), ({ symbol }) => view.named(symbol))}`,
      ...(listsTests ? [] : [...testNotes, isTestListCut && `All of them: ${view.voice.option('include', 'tests')}`]),
      tests.length === 0 && `No test reaches it within depth ${depth}; tests may still load its file${allTests}`,
      symbolsNote(view, 'Overridden by', result.overrides),
      join(
        [
          result.isPublic && 'Public API, so callers outside the repository are unknown.',
          guessesNotFollowed > 0 &&
            `Not followed: ${count(guessesNotFollowed, 'guess', 'guesses')}${view.hint('guesses')}.`,
          result.goesDeeper && depth < GREATEST_DEPTH && `More lie deeper (${view.voice.option('depth', depth + 1)}).`,
        ],
        ' ',
      ),
      passedOverNote(view, result.passedOver),
    ],
  });
}

function impactQuestion(symbol: string, options: ImpactOptions): Question<ImpactResult | Ambiguity> {
  return aboutSymbol(symbol, (graph, selection) => impact(graph, selection, options), renderImpact, ['dependents']);
}

export interface ImpactRequest {
  symbol?: string;
  since?: string;
  depth?: number;
  include?: readonly string[];
}

/** The impact of a symbol, of a branch, or of a symbol within a branch. Git is loaded only for the last two. */
export async function prepareImpact(
  root: string,
  { symbol, since, depth, include }: ImpactRequest,
): Promise<Question<object>> {
  const options = { depth, guesses: include?.includes('guesses') };
  if (since === undefined) {
    if (symbol !== undefined) return impactQuestion(symbol, options);
    throw new UserError(
      'bad-usage',
      'Impact needs something to start from.',
      'Give a symbol, or `since` with a git revision.',
      2,
    );
  }
  const { changedPaths, readBranchBase } = await import('../query/branch-base.js');
  if (symbol !== undefined)
    return impactQuestion(symbol, { ...options, within: { since, files: new Set(changedPaths(root, since)) } });
  const { branchQuestion } = await import('./branch.js');
  return branchQuestion(await readBranchBase(root, since), depth);
}
