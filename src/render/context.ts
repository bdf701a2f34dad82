import { isCall } from '../query/symbols.js';
import type { ContextResult, Place } from '../search/context.js';
import type { Reading } from '../search/reading.js';
import { quote } from './excerpts.js';
import { symbolsNote, userName } from './rows.js';
import { clip, count, join, type Optional, some } from './text.js';
import { CODE_BUDGET, sizeOf, type View } from './view.js';

/** A weak match gets a short answer. */
export const WEAK_BUDGET = 2000;
/** The first places say which words they matched; for later ones the code shows it. */
const EXPLAINED = 3;
/** These say how they are linked to a better place. */
const LINKED = 4;
/** The share of the budget that names the places whose code did not fit. */
const LEFT_OUT_SHARE = 0.03;

const WHY = { named: 'named', frame: 'in the stack trace' };

export function titleOf(question: string): string {
  return `"${clip(question.trim().replace(/\s+/g, ' '), 100)}"`;
}

export function unmatchedNote({ unmatched }: Reading): Optional {
  return unmatched.length > 0 && `Matched nothing: ${some(unmatched, 100, (word) => `"${clip(word, 30)}"`)}.`;
}

export function renderNoMatch(head: string, reading: Reading, view: View): string {
  const modules = some(reading.modules, 500, ({ folder, files }) => `${folder} (${files})`);
  return view.list({
    head: `${head}: nothing matches`,
    notes: [
      modules && `Main modules, with their files: ${modules}`,
      'Ask again with words that the code would use, most likely English ones.',
    ],
  });
}

function headingOf(view: View, place: Place, position: number): string {
  const { symbol, link, matched } = place;
  const verb =
    link &&
    (isCall(link)
      ? ['calls', 'called by']
      : link.kind === 'dispatches'
        ? ['dispatches to', 'implements']
        : ['uses', 'used by']);
  const linked =
    link &&
    verb &&
    (link.from === symbol
      ? `${verb[0]} ${link.to.name} at ${link.line}`
      : `${verb[1]} ${link.from.name} at ${link.line}`);
  const why = place.why
    ? WHY[place.why]
    : position < EXPLAINED && matched.length > 0 && `matched ${some(matched, 60, (word) => word)}`;
  const notes = join([why, linked && position < LINKED && `${linked}, ${link.confidence}`], '; ');
  const first = place.passages[0]?.source.startLine ?? 1;
  const where =
    symbol.kind === 'file'
      ? view.at({ file: symbol.file, line: first })
      : view.at({ file: symbol.file, line: symbol.startLine }, symbol.endLine);
  return `${where} ${userName(symbol)}${notes && ` (${notes})`}`;
}

export function renderContext(result: ContextResult, view: View): string {
  const { task, places, weaker, entries, tests, isWeak } = result;
  const title = `context ${titleOf(task)}`;
  if (places.length === 0)
    return view.page > 1 ? view.text(title, [`No page ${view.page}.`]) : renderNoMatch(title, result, view);
  const head = `${title}: ${isWeak ? 'only weak matches, ' : ''}${count(places.length, 'place')}`;
  const whole = view.voice.call('node', places[0]?.selector ?? '');
  const notes = [
    entries.length > 0 &&
      `Reached from: ${some(entries, 200, (edge) => `${userName(edge.from)} ${view.at(edge)} -> ${edge.to.name}`)}`,
    symbolsNote(view, 'Types', result.related, 100),
    tests.length > 0 && `Tests: ${some(tests, 120, (edge) => view.at(edge))}`,
    join(
      [
        unmatchedNote(result),
        weaker > 0 &&
          `${count(weaker, 'weaker match', 'weaker matches')}: ${view.voice.option('page', view.page + 1)}.`,
      ],
      ' ',
    ),
  ].filter((note): note is string => Boolean(note));
  const cutNote = `Indentation is shortened and .. marks a cut${whole ? `; for a whole symbol: ${whole}` : ''}`;
  const budget = view.budget(isWeak ? WEAK_BUDGET : CODE_BUDGET);
  if (budget < WEAK_BUDGET) notes.splice(0, notes.length - 1);
  const headings = places.map((place, i) => headingOf(view, place, i));
  const room = budget - sizeOf([...view.heading(head), ...notes]);
  if (places.every(({ passages }) => passages.length === 0)) {
    const fitting = headings.filter((_, i) => i === 0 || sizeOf(headings.slice(0, i + 1)) < room - 40);
    const cut =
      fitting.length < places.length
        ? [`${count(places.length - fitting.length, 'place')} cut: ${view.moreTokens(CODE_BUDGET)}`]
        : [];
    return view.text(head, [...fitting, ...cut, ...notes]);
  }
  const leftOutNote = (rest: readonly Place[]): string =>
    `No room for: ${some(rest, budget * LEFT_OUT_SHARE, ({ symbol }) => view.named(symbol))} (${view.moreTokens(CODE_BUDGET)})`;
  const quotables = places.map((place, i) => ({ ...place, overhead: sizeOf([headings[i] ?? '']) }));
  const layOut = (space: number): string[] => {
    const code = quote(quotables, space);
    const rest = places.filter((_, i) => code[i]?.length === 0);
    const body = headings.flatMap((heading, i) => (code[i]?.length ? [heading, ...code[i]] : []));
    return [...body, cutNote, ...(rest.length > 0 ? [leftOutNote(rest)] : [])];
  };
  // What is left out must be named, and naming it takes room too.
  let space = room - sizeOf([cutNote]) - budget * LEFT_OUT_SHARE;
  let lines = layOut(space);
  while (sizeOf(lines) > room && space > 0) {
    space -= sizeOf(lines) - room + 20;
    lines = layOut(space);
  }
  return view.text(head, [...lines, ...notes]);
}
