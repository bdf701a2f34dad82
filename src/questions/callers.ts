import { type CallersResult, callers } from '../query/callers.js';
import { groupBy } from '../query/symbols.js';
import type { Use } from '../query/uses.js';
import { callersChart } from '../render/mermaid.js';
import {
  blindSpotsNote,
  codeOf,
  filesWithCounts,
  manner,
  mentionsNote,
  relativesNote,
  subject,
  sureness,
  unknownRow,
  userName,
} from '../render/rows.js';
import { count, join, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { flag, SYMBOL } from './arguments.js';
import { aboutSymbol, question } from './question.js';

/** More calls of an overridden method than this say little about one override, and are only counted. */
const MOST_LISTED_THROUGH = 15;
const GUESSES_SHOWN = 3;

function useRow(view: View, use: Use, through: boolean): string {
  if (use.kind === 'imports' && use.from.kind === 'file') return `${view.at(use)}  import`;
  const how = through ? `through ${use.to.qualifiedName}` : manner(use);
  const code = codeOf(use, use.to.name);
  return join([view.at(use), userName(use.from), code, how, use.confidence !== 'exact' && sureness(use)], '  ');
}

function headOf({ symbols, uses, through, guesses, blindSpots }: CallersResult, view: View): string {
  const inferred = uses.filter((use) => use.confidence === 'inferred').length;
  const imports = uses.filter((use) => use.kind === 'imports').length;
  const sure = inferred > 0 ? `${uses.length - inferred} exact, ${inferred} inferred` : 'all exact';
  const isCertain = through.length + guesses.length + blindSpots.length === 0;
  const none = isCertain ? 'no uses in the indexed code' : 'no direct use found';
  const totals = [
    uses.length > 0
      ? `${count(uses.length, 'use')}${imports > 0 ? ` (${count(imports, 'import')})` : ''}, ${sure}`
      : none,
    through.length > 0 && `${through.length} through dispatch`,
    guesses.length > 0 && `${count(guesses.length, 'guess', 'guesses')} apart`,
  ];
  return `callers ${subject(view, symbols)}: ${join(totals, '; ')}`;
}

function renderCallers(result: CallersResult, view: View): string {
  const { uses, through, guesses, unresolved, sameName, mentions } = result;
  const isTest = (use: Use): boolean => use.from.isTest;
  const listsThrough = through.filter((use) => !isTest(use)).length <= MOST_LISTED_THROUGH;
  const all = listsThrough ? [...uses, ...through] : uses;
  const tests = all.filter(isTest);
  const listsTests = view.includes('tests') || tests.length === all.length;
  const listsUnresolved = view.includes('unresolved');
  const listsGuesses = view.includes('guesses') || listsUnresolved;
  const indirect = new Set(through);
  const rows = [
    ...[...all.filter((use) => !isTest(use)), ...(listsTests ? tests : [])].map(
      (use) => () => useRow(view, use, indirect.has(use)),
    ),
    ...(listsGuesses ? guesses : []).map((site) => () => unknownRow(view, 'Guess: ', site)),
    ...(listsUnresolved ? unresolved : []).map((site) => () => unknownRow(view, 'Unresolved: ', site)),
  ];
  const unlistedThrough = listsThrough ? [] : [...groupBy(through, (use) => use.to)];
  const moreGuesses = listsGuesses ? 0 : guesses.length - GUESSES_SHOWN;
  const namesakes = some(
    sameName,
    view.room(240),
    ({ symbol, uses: n }) => `${view.named(symbol)} (${count(n, 'use')})`,
  );
  return view.list({
    head: headOf(result, view),
    rows,
    show: (row) => row(),
    noun: 'use',
    takesLimit: true,
    notes: [
      !listsTests &&
        tests.length > 0 &&
        `Tests: ${count(tests.length, 'use')} in ${filesWithCounts(view, tests, 200)}${view.hint('tests')}`,
      ...unlistedThrough
        .slice(0, 3)
        .map(
          ([to, calls]) =>
            `May arrive through ${to.qualifiedName}: ${count(calls.length, 'call')}${view.callHint('callers', `${to.file}:${to.line}`)}`,
        ),
      ...(listsGuesses ? [] : guesses.slice(0, GUESSES_SHOWN)).map((site) => unknownRow(view, 'Guess: ', site)),
      moreGuesses > 0 && `${count(moreGuesses, 'more guess', 'more guesses')}${view.hint('guesses')}`,
      !listsUnresolved &&
        unresolved.length > 0 &&
        `Unresolved, unlikely to be this: ${count(unresolved.length, 'use')} of the name${view.hint('unresolved')}`,
      relativesNote(view, 'Rename together', result.relatives),
      blindSpotsNote(view, result.blindSpots),
      namesakes && `Same name, not this one: ${namesakes}`,
      mentionsNote(view, 'In strings, comments or other text', mentions),
    ],
  });
}

export default question({
  about: 'every use of a symbol, with its line of code',
  tool: { description: 'Every use of a symbol, as for a rename.', listed: ['symbol', 'limit'] },
  arguments: { symbol: SYMBOL, includeUnresolved: flag('--include-unresolved', 'the same as --include unresolved') },
  answer: (graph, { symbol }) => aboutSymbol(graph, symbol, (selection) => callers(graph, selection)),
  render: renderCallers,
  chart: callersChart,
  lists: ['uses', 'through', 'guesses', 'unresolved'],
});
