import { type EdgeKind, SymbolFlag } from '../facts/graph.js';
import { groupBy, isCallable } from '../query/symbols.js';
import type { Entry, ExploreResult, Onward, Step } from '../search/explore.js';
import type { OtherUse } from '../search/other-uses.js';
import { covers, LONGEST_QUOTE, type Quote } from '../search/quotes.js';
import type { GraphSymbol } from '../store/rows.js';
import { renderNoMatch, titleOf, unmatchedNote, WEAK_BUDGET } from './context.js';
import { constantsNote, LINE_LENGTH, ruleInWords, userName } from './rows.js';
import { clip, count, join, type Optional, some } from './text.js';
import { CODE_BUDGET, sizeOf, type View } from './view.js';

const RELATED = 'Related, by file:';
/** What a function's name is worth to the reader, against 1 for the line that it is wanted for. */
const NAME_WORTH = 0.4;
const LONGEST_GUARD = 70;
/** The share of the budget that the list of entries may take. */
const ENTRIES_SHARE = 0.4;
/** Of the entries that are no routes, the nearest are listed. */
const OTHER_ENTRIES = 12;
/** The share of the budget that named functions may take, whole. In a directed answer they may take all. */
const WHOLE_SHARE = 0.2;
const UNKNOWN_LINES = 6;
const OTHER_USES = { known: 4, possible: 3 };
/** Kept for the line that says what was cut. */
const CUT_NOTE = 70;

const MANNERS: Partial<Record<EdgeKind, string>> = {
  references: 'passed as a value',
  dispatches: 'may run instead',
};

/** `Cart.total`, without the namespaces around it. */
function shortName(symbol: GraphSymbol): string {
  if (['route', 'file', 'table', 'template'].includes(symbol.kind)) return userName(symbol);
  const owner = symbol.qualifiedName.slice(0, -symbol.name.length).match(/[^.:\\]+(\.|::|:|\\)$/)?.[0] ?? '';
  return owner + symbol.name;
}

/** Beside its path, a template needs no name. */
function labelOf(symbol: GraphSymbol): string {
  return symbol.kind === 'template' ? 'template' : shortName(symbol);
}

function remarkOn(view: View, { kind, confidence, rule, through, table }: Onward): string {
  if (table) {
    const { isWritten, by } = table;
    return join([isWritten ? 'writes' : 'reads', by && `in ${shortName(by.from)} ${view.at(by)}`], ' ');
  }
  const sureness = confidence === 'guess' ? 'guess' : `inferred: ${ruleInWords(rule)}`;
  const choice =
    through && (through.implementations > 1 ? `of ${through.implementations} implementations` : 'its implementation');
  return join(
    [
      MANNERS[kind],
      kind !== 'dispatches' && rule !== 'passed-as-a-value' && confidence !== 'exact' && sureness,
      choice,
    ],
    '; ',
  );
}

/** `-> 4, 5 (of 3 implementations)`. An exact call needs no remark. */
function arrows(view: View, onward: readonly Onward[]): string[] {
  return [...groupBy(onward, (one) => remarkOn(view, one))].map(
    ([remark, alike]) => `-> ${alike.map(({ step }) => step).join(', ')}${remark && ` (${remark})`}`,
  );
}

function quoteRow({ line, endLine, text, depth }: Quote): string {
  const longest = endLine > line || depth !== undefined ? LONGEST_QUOTE : LINE_LENGTH;
  return `  ${line}${endLine > line ? `-${endLine}` : ''} ${' '.repeat(depth ?? 0)}${clip(text, longest)}`;
}

/** What of the answer is shown. */
type Shown = Set<Entry | Quote>;

function stepRows(view: View, steps: readonly Step[], at: number, shown: Shown): string[] {
  const { symbol, onward, shared, whole, quotes: likely } = steps[at] as Step;
  const isWhole = whole?.some((quote) => shown.has(quote));
  const quotes = whole && isWhole ? whole : likely;
  const isSameFile = steps[at - 1]?.symbol.file === symbol.file && !view.options.anchors;
  const isQuoted = (line: number | undefined): boolean => quotes.some((one) => covers(one, line) && shown.has(one));
  const where = symbol.kind === 'file' ? symbol.file : isSameFile ? `:${symbol.line}` : view.at(symbol);
  const heading = join(
    [
      `${at + 1} ${labelOf(symbol)} ${where}${isWhole ? ' (whole)' : ''}`,
      ...arrows(
        view,
        onward.filter(({ line }) => !isQuoted(line)),
      ),
    ],
    '  ',
  );
  let lastGuard: string | undefined;
  const rows = quotes
    .filter((quote) => shown.has(quote))
    .map((quote) => {
      const here = onward.filter(({ line }) => covers(quote, line));
      const guard = here[0]?.guard;
      const isSaid =
        isWhole || !guard || guard === lastGuard || quotes.some((one) => shown.has(one) && one.text.includes(guard));
      lastGuard = guard;
      const fields = shared.filter(({ line }) => covers(quote, line));
      return join(
        [
          quoteRow(quote),
          !isSaid && `[${clip(guard, LONGEST_GUARD)}]`,
          ...arrows(view, here),
          ...fields.map(
            ({ name, isWritten, isGuess, steps: others }) =>
              `(${isWritten ? 'sets' : 'uses'} ${name}${isGuess ? ', a guess' : ''}; see ${others.join(', ')})`,
          ),
        ],
        '  ',
      );
    });
  return [heading, ...rows];
}

/** A line of a related function, with the steps that it surely leads to. */
function relatedQuoteRow({ onward }: Entry, quote: Quote): string {
  const steps = onward.filter(({ line, confidence }) => covers(quote, line) && confidence !== 'guess');
  return join([quoteRow(quote), steps.length > 0 && `-> ${steps.map(({ step }) => step).join(', ')}`], '  ');
}

function relatedRows(view: View, related: readonly Entry[], shown: Shown): string[] {
  const label = ({ symbol }: Entry): string =>
    view.options.anchors ? `${labelOf(symbol)} ${view.at(symbol)}` : `${labelOf(symbol)}:${symbol.line}`;
  const quotesOf = (entry: Entry): string[] =>
    entry.quotes.filter((quote) => shown.has(quote)).map((quote) => relatedQuoteRow(entry, quote));
  const files = groupBy(
    related.filter((entry) => shown.has(entry)),
    ({ symbol }) => symbol.file,
  );
  return [...files].flatMap(([file, entries]) => [
    join([file, entries.flatMap((entry) => (quotesOf(entry).length === 0 ? [label(entry)] : [])).join(', ')], '  '),
    ...entries.flatMap((entry) => (quotesOf(entry).length > 0 ? [` ${label(entry)}`, ...quotesOf(entry)] : [])),
  ]);
}

/** Every way in, routes first, each with the step at which it joins the rest. */
function entryRows({ entries, steps, isCut }: ExploreResult, view: View, room: number): string[] {
  const numberOf = (symbol: GraphSymbol): number => steps.findIndex((step) => step.symbol === symbol) + 1;
  const rows = entries
    .toSorted((a, b) => Number(b.symbol.kind === 'route') - Number(a.symbol.kind === 'route'))
    .map(({ symbol, way, isGuess }) => {
      const remark = isGuess ? ' (by a guess)' : '';
      if (numberOf(symbol) > 0) return ` ${shortName(symbol)}: step ${numberOf(symbol)}${remark}`;
      const joins = way.findIndex((one) => numberOf(one) > 0);
      const between = way
        .slice(0, Math.max(0, joins))
        .filter(({ flags }) => !(flags & SymbolFlag.Abstract))
        .map(shortName);
      const shortened = between.length > 2 ? [between[0], '..', between.at(-1)] : between;
      return ` ${join([`${shortName(symbol)} ${view.at(symbol)}`, ...shortened, way[joins] && String(numberOf(way[joins]))], ' -> ')}${remark}`;
    });
  const routes = entries.filter(({ symbol }) => symbol.kind === 'route').length;
  const most = view.options.maxTokens === undefined ? routes + OTHER_ENTRIES : rows.length;
  const fitting = rows.filter((_, i) => i < most && sizeOf(rows.slice(0, i + 1)) <= room);
  const rest = rows.length - fitting.length;
  const cut = rest > 0 ? [` ${rest} more: ${view.moreTokens(CODE_BUDGET)}`] : [];
  const guessed = entries.filter(({ isGuess }) => isGuess).length;
  const total = join(
    [`${isCut ? 'at least ' : ''}${rows.length - guessed}`, guessed > 0 && `${guessed} guessed`],
    ' and ',
  );
  return rows.length > 0 ? [`Ways in (routes, and code that nothing here calls): ${total}`, ...fitting, ...cut] : [];
}

/** Adds names and lines, those worth most for their length first, while they fit. */
function fill(
  view: View,
  { steps, related }: Pick<ExploreResult, 'steps' | 'related'>,
  shown: Shown,
  room: number,
): void {
  const files = new Set<string>();
  const nameCost = ({ symbol }: Entry): number =>
    sizeOf([`${labelOf(symbol)}:${symbol.line}, `, ...(view.options.anchors ? [view.at(symbol)] : [])]) -
    1 +
    (files.has(symbol.file) ? 0 : sizeOf([symbol.file]));
  const open = steps.filter(({ whole }) => !whole?.some((quote) => shown.has(quote)));
  const offers = [...open, ...related].flatMap((entry) => [entry, ...entry.quotes].map((item) => ({ entry, item })));
  for (let left = room; ; ) {
    let best: { entry: Entry; item: Entry | Quote; cost: number; worth: number } | undefined;
    for (const { entry, item } of offers) {
      if (shown.has(item)) continue;
      const isNew = !shown.has(entry);
      const cost = (isNew ? nameCost(entry) : 0) + ('text' in item ? sizeOf([relatedQuoteRow(entry, item)]) : 0);
      const worth = ((isNew ? NAME_WORTH * entry.score : 0) + ('text' in item ? item.score : 0)) / cost;
      if (cost <= left && (!best || worth > best.worth)) best = { entry, item, cost, worth };
    }
    if (!best) return;
    if (!shown.has(best.entry)) files.add(best.entry.symbol.file);
    shown.add(best.entry).add(best.item);
    left -= best.cost;
  }
}

/** Each named symbol's other uses, so that the reader need not ask for its callers. */
function otherUseRows({ otherUses, steps }: ExploreResult, view: View, quoted: Shown): string[] {
  const told = groupBy(
    steps.flatMap(({ symbol: { file }, quotes, whole = [] }) =>
      [...quotes, ...whole].filter((quote) => quoted.has(quote)).map((quote) => ({ file, quote })),
    ),
    ({ file }) => file,
  );
  const isNew = ({ file, line }: OtherUse): boolean => !told.get(file)?.some(({ quote }) => covers(quote, line));
  const few = <T>(all: T[], most: number): T[] => all.slice(0, all.length > most ? most - 1 : most);
  const rows = otherUses.flatMap(({ symbol, unlikely, notSearched, isUnused, ...all }) => {
    const [uses, possible] = [all.uses.filter(isNew), all.possible.filter(isNew)];
    const possibleCount = possible.length + unlikely;
    const shown = few(uses, OTHER_USES.known);
    const doubts = few(possible, OTHER_USES.possible);
    const place = (use: OtherUse): string => join([use.from && shortName(use.from), view.at(use)], ' ');
    const summary = join(
      [
        isUnused && 'no known use at all',
        ...shown.filter(({ text }) => text === undefined).map(place),
        uses.length > shown.length && `${uses.length - shown.length} more`,
        possibleCount > doubts.length && `${possibleCount - doubts.length}${doubts.length > 0 ? ' more' : ''} possible`,
        notSearched > 0 && `${count(notSearched, 'file')} not searched`,
      ],
      ', ',
    );
    const lines = [...shown, ...doubts].flatMap((use) =>
      use.text === undefined
        ? []
        : `  ${place(use)}  ${clip(use.text, LONGEST_GUARD)}${doubts.includes(use) ? '  (possible)' : ''}`,
    );
    return summary || lines.length > 0 ? [` ${shortName(symbol)}:${summary && ` ${summary}`}`, ...lines] : [];
  });
  if (otherUses.length === 0) return [];
  return rows.length > 0
    ? ['All other uses of the names, tests aside:', ...rows]
    : ['Tests aside, the names have no other uses.'];
}

function unknownNameRows({ unknownNames }: ExploreResult, view: View): string[] {
  const absent = unknownNames.filter(({ lines }) => lines.length === 0);
  return [
    ...unknownNames.flatMap(({ name, lines }) => [
      ...(lines.length === 0
        ? []
        : [
            `${name} is no symbol${lines.length > UNKNOWN_LINES ? `; all its lines: ${view.voice.call('grep', name)}` : ''}`,
          ]),
      ...lines.slice(0, UNKNOWN_LINES).map((site) => `  ${view.at(site)}  ${clip(site.text, LONGEST_GUARD)}`),
    ]),
    ...(absent.length > 0 ? [`No symbol is named ${some(absent, 120, ({ name }) => name)}.`] : []),
  ];
}

function notesOf(result: ExploreResult, view: View, shown: Shown): string[] {
  const { steps, apart, unresolved, otherEffects } = result;
  const isOpen = ({ symbol, whole, isNamed }: Step): boolean =>
    !whole?.some((quote) => shown.has(quote)) &&
    (result.isDirected ? isNamed && isCallable(symbol) && !result.isBackward : symbol.kind !== 'route');
  const best = steps.filter(isOpen).sort((a, b) => b.score - a.score)[0];
  const whole = best && view.voice.call('node', best.selector);
  const notes: Optional[] = [
    constantsNote(view, result.constants),
    apart.length > 0 && `No call or field was found that joins ${some(apart, 120, shortName)} to the rest.`,
    unresolved.length > 0 && `Calls of a value, target unknown: ${some(unresolved, 110, (site) => view.at(site))}`,
    join(
      [
        !result.isDirected && unmatchedNote(result),
        otherEffects.length > 0 &&
          `If the effect is not step 1, ask again with its name: ${some(otherEffects, 120, shortName)}?`,
        whole && `Whole source: ${whole}`,
      ],
      ' ',
    ),
  ];
  return notes.filter((note): note is string => Boolean(note));
}

export function renderExplore(result: ExploreResult, view: View): string {
  const { query, steps, related, isWeak, effects, hasMore } = result;
  const title = `explore ${titleOf(query)}`;
  if (steps.length + related.length === 0)
    return view.page > 1 ? view.text(title, [`No page ${view.page}.`]) : renderNoMatch(title, result, view);
  const budget = view.budget(isWeak ? WEAK_BUDGET : CODE_BUDGET);
  const shown: Shown = new Set(steps);
  const head = (): string => {
    const others = related.filter((entry) => shown.has(entry)).length;
    const told =
      steps.length > 0 &&
      `${count(steps.length, 'step')}${effects.length > 0 ? ` back from ${some(effects, 60, shortName)}` : ''}`;
    return `${title}: ${join([isWeak && 'only weak matches', told, others > 0 && `${others} related`], ', ')}`;
  };
  const entries = entryRows(result, view, budget * ENTRIES_SHARE);
  const notes = (): string[] => (budget < WEAK_BUDGET ? [] : notesOf(result, view, shown));
  const unknown = unknownNameRows(result, view);
  const beside = (): string[] => (budget < WEAK_BUDGET ? [] : [...otherUseRows(result, view, shown), ...unknown]);
  const told = (): string[] => [...steps.flatMap((_, at) => stepRows(view, steps, at, shown)), ...entries, ...beside()];
  const left = (): number => budget - CUT_NOTE - sizeOf([...view.heading(head()), ...told(), RELATED, ...notes()]);

  // The lines that join the steps come before all else, and then a line for each step that has none.
  const joining = steps.flatMap(({ quotes, onward, shared }) =>
    quotes.filter((quote) => [...onward, ...shared].some(({ line }) => covers(quote, line))),
  );
  const likeliest = steps.flatMap(({ quotes }) =>
    quotes.some((quote) => joining.includes(quote)) ? [] : quotes.toSorted((a, b) => b.score - a.score).slice(0, 1),
  );
  for (const quote of [...joining, ...likeliest]) {
    shown.add(quote);
    if (left() < 0) shown.delete(quote);
  }
  const least = result.isDirected ? 0 : Math.max(0, left() - budget * WHOLE_SHARE);
  for (const { whole = [] } of steps.toSorted((a, b) => (a.whole?.length ?? 0) - (b.whole?.length ?? 0))) {
    for (const quote of whole) shown.add(quote);
    if (left() < least) for (const quote of whole) shown.delete(quote);
  }
  const isBrief = result.isDirected && view.options.maxTokens === undefined && view.page === 1;
  const named = result.isBackward ? [] : steps.filter(({ isNamed }) => isNamed);
  fill(view, isBrief ? { steps: named, related: [] } : result, shown, left());

  const others = relatedRows(view, related, shown);
  const rows = [...told(), ...(others.length > 0 ? [RELATED, ...others] : [])];
  const room = budget - CUT_NOTE / 2 - sizeOf([...view.heading(head()), ...notes()]);
  const whole = rows.length;
  while (rows.length > 1 && sizeOf(rows) > room) rows.pop();
  const cut = related.filter((entry) => !shown.has(entry)).length;
  const more =
    rows.length < whole
      ? `Cut: ${view.moreTokens(CODE_BUDGET)}`
      : cut > 0
        ? `${others.length > 0 ? `${cut} more related` : `Related code (${cut})`}: ${view.moreTokens(CODE_BUDGET)}`
        : hasMore && `More related: ${view.voice.option('page', view.page + 1)}`;
  return view.text(head(), [...rows, ...(more ? [more] : []), ...notes()]);
}
