import { distinctLines } from '../query/account.js';
import { type CallersResult, callers } from '../query/callers.js';
import { type OutsideUse, type OutsideUses, outsideUses } from '../query/outside-uses.js';
import { type Ambiguity, candidatesFor } from '../query/select.js';
import { groupBy } from '../query/symbols.js';
import type { Use } from '../query/uses.js';
import { claimOf, lookUpNotes, mentionsNote, possibleNotes, possibleRow, stringRows } from '../render/account.js';
import { callersChart } from '../render/mermaid.js';
import { codeOf, mannerOfUse, placesOf, relativesNote, subject, sureness, userName } from '../render/rows.js';
import { chunks, count, join, type Optional, some } from '../render/text.js';
import { CODE_BUDGET, type View } from '../render/view.js';
import { choice, flag, SYMBOL } from './arguments.js';
import { aboutSymbol, question } from './question.js';
import { answerEach, renderEach, type Several } from './several.js';

/** More calls of an overridden method than this say little about one override, and are only counted. */
const MOST_LISTED_THROUGH = 15;
/** About as many rows as a page holds. Possible uses fill what the known ones leave, and always get a few. */
const PAGE_ROWS = 16;
const FEWEST_POSSIBLE = 3;
const IMPORTS_A_ROW = 8;

type Answer = CallersResult | OutsideUses | Several<CallersResult>;

interface Row {
  /** Imports share one line. */
  isImport: boolean;
  file: string;
  line: number;
  isTest: boolean;
  show(): string;
}

/** The known uses, and then what is in doubt, as any subject has them. */
function listUses(
  view: View,
  head: string,
  name: string,
  uses: readonly Row[],
  result: CallersResult | OutsideUses,
  notes: Optional[],
): string {
  const product = uses.filter(({ isTest }) => !isTest);
  const tests = uses.filter(({ isTest }) => isTest);
  const listsTests = view.includes('tests') || product.length === 0;
  const shownUses = listsTests ? [...product, ...tests] : product;
  const imports = chunks(
    shownUses.filter(({ isImport }) => isImport),
    IMPORTS_A_ROW,
  );
  const listed = [
    ...shownUses.filter(({ isImport }) => !isImport).map(({ show }) => show),
    ...imports.map((row) => () => `Imported at ${row.map((use) => view.at(use)).join(', ')}`),
  ];
  const listsPossible = view.includes('guesses') || view.includes('unresolved');
  const unbound = listsPossible
    ? [
        ...distinctLines(result.possible).map((use) => possibleRow(view, use, name)),
        ...stringRows(view, result.mentions, name),
      ]
    : [];
  const shown = Math.max(FEWEST_POSSIBLE, PAGE_ROWS - listed.length);
  return view.list({
    head,
    rows: [...listed, ...unbound.map((row) => () => row)],
    show: (row) => row(),
    noun: 'row',
    takesLimit: true,
    notes: [
      !listsTests &&
        tests.length > 0 &&
        `Tests: ${count(tests.length, 'use')} in ${placesOf(view, distinctLines(tests), 300)}${view.hint('tests')}`,
      ...(listsPossible ? [] : possibleNotes(view, result.possible, name, shown)),
      ...lookUpNotes(view, result, name),
      ...notes,
      mentionsNote(view, result.mentions),
    ],
  });
}

function useRow(view: View, use: Use, { symbols }: CallersResult, isThrough: boolean): Row {
  const { file, line, from, to, kind } = use;
  const show = (): string => {
    const how = [
      mannerOfUse(use),
      isThrough && `through ${to.qualifiedName}`,
      symbols.length > 1 && symbols.includes(to) && `the overload at ${to.line}`,
      use.confidence !== 'exact' && sureness(use),
    ];
    return join([view.at(use), userName(from), codeOf(use, to.name), join(how, ', ')], '  ');
  };
  return { file, line, isTest: from.isTest, isImport: kind === 'imports', show };
}

function namesakesNote(view: View, { sameName, namesakes }: CallersResult): Optional {
  const symbols = some(sameName, view.room(200), ({ symbol, uses }) => `${view.named(symbol)} (${count(uses, 'use')})`);
  const others = [
    ...groupBy(
      namesakes.filter(({ of }) => !of.includes('#')),
      ({ of }) => of,
    ),
  ].sort((a, b) => b[1].length - a[1].length);
  const listed = join([symbols, some(others, 100, ([of, sites]) => `${of} (${sites.length})`)], '; ');
  return listed && `Same name, not this one: ${listed}`;
}

function renderCallers(result: CallersResult, view: View, access: string | undefined): string {
  const { symbols, uses, through, relatives } = result;
  const isAbove = ({ to }: Use): boolean =>
    relatives.some(({ relation, symbol }) => symbol === to && relation !== 'overridden by');
  const above = through.filter(isAbove);
  const counted = above.filter((use) => !use.from.isTest).length > MOST_LISTED_THROUGH ? above : [];
  const rows = [
    ...uses.map((use) => useRow(view, use, result, false)),
    ...through.filter((use) => counted.length === 0 || !isAbove(use)).map((use) => useRow(view, use, result, true)),
  ];
  const parts = [
    [uses.filter(({ kind }) => kind === 'imports').length, 'import', 'imports'],
    [uses.filter(({ confidence }) => confidence === 'inferred').length, 'inferred', 'inferred'],
    [through.length, 'through dispatch', 'through dispatch'],
  ] as const;
  const kinds = join(
    parts.map(([n, one, many]) => n > 0 && count(n, one, many)),
    ', ',
  );
  const total = uses.length + through.length;
  const known = total > 0 && `${count(total, access ?? 'use')}${kinds && ` (${kinds})`}`;
  const claim = claimOf(view, known, result);
  const head = `callers ${subject(view, symbols)}: ${access ? claim.replace(/\buse(s?)\b/, `${access}$1`) : claim}`;
  return listUses(view, head, symbols[0].name, rows, result, [
    ...[...groupBy(counted, (use) => use.to)]
      .slice(0, 3)
      .map(
        ([to, calls]) =>
          `May arrive through ${to.qualifiedName}: ${count(calls.length, 'call')}${view.callHint('callers', `${to.file}:${to.line}`)}`,
      ),
    relativesNote(view, 'Rename together', relatives),
    !access && namesakesNote(view, result),
  ]);
}

function renderOutside(result: OutsideUses, view: View): string {
  const { name, of, uses } = result;
  const word = name.split(/\W+/).at(-1) ?? name;
  const origins = [...groupBy(uses, ({ origin }) => origin)].sort((a, b) => b[1].length - a[1].length);
  const show = (use: OutsideUse): string =>
    join([view.at(use), use.from && userName(use.from), codeOf(use, word), use.kind === 'set' && 'set'], '  ');
  const rows = uses.map((use) => ({ ...use, isImport: use.kind === 'import', show: () => show(use) }));
  const claim = claimOf(view, uses.length > 0 && count(uses.length, 'use'), result);
  return listUses(
    view,
    `callers ${name} (${of === 'library' ? 'outside the repository' : 'environment variable'}): ${claim}`,
    word,
    rows,
    result,
    [
      origins.length > 1 &&
        `Used: ${some(origins, view.room(300), ([origin, sites]) => `${origin} (${sites.length})`)}`,
    ],
  );
}

export default question({
  about: 'every use of a symbol, a library function or an environment variable, with its line of code',
  tool: {
    description:
      'Every use of a symbol, library function (lodash.get) or env variable, in any file, as for a rename. ' +
      'Line 1 says if the list is complete.',
    listed: ['symbol', 'access', 'limit'],
  },
  arguments: {
    symbol: SYMBOL,
    access: choice('--access <kind>', 'only the reads, or the writes, of a field, variable or table', [
      'read',
      'write',
    ] as const),
    includeUnresolved: flag('--include-unresolved', 'the same as --include unresolved'),
  },
  answer(graph, { symbol, access }): Answer | Ambiguity {
    const candidates = candidatesFor(graph, symbol);
    const outside = candidates.length === 0 ? outsideUses(graph, symbol) : undefined;
    if (outside)
      return {
        ...outside,
        uses: outside.uses.filter(({ kind }) => !access || (kind === 'set') === (access === 'write')),
      };
    // A line that declares several names is an anchor too, and means them all.
    const isOneLine = candidates.every(({ file, line }) => file === candidates[0]?.file && line === candidates[0].line);
    if (isOneLine && new Set(candidates.map(({ name }) => name)).size > 1)
      return answerEach(candidates, (one) => callers(graph, { symbols: [one], passedOver: [] }, access));
    return aboutSymbol(graph, symbol, (selection) => callers(graph, selection, access));
  },
  render(result: Answer, view, { access }) {
    const renderOne = (one: CallersResult, part: View): string => renderCallers(one, part, access);
    if ('answers' in result) return renderEach(result, view, { title: 'callers', budget: CODE_BUDGET }, renderOne);
    return 'of' in result ? renderOutside(result, view) : renderOne(result, view);
  },
  chart(result, view) {
    if (!('answers' in result)) return callersChart(result, view);
    const charts = result.answers.flatMap((one) => ('uses' in one ? [callersChart(one, view)] : []));
    const title = charts.map((chart) => chart.title).join(', ');
    return {
      title,
      boxes: charts.flatMap(({ boxes }) => boxes),
      arrows: charts.flatMap(({ arrows }) => arrows),
      notes: [],
    };
  },
  lists: ['uses', 'through', 'possible', 'namesakes', 'mentions'],
});
