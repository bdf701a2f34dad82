import type { EdgeKind } from '../facts/graph.js';
import { groupBy } from '../query/symbols.js';
import type { ExploreResult, Shown, Step } from '../search/explore.js';
import { renderNoMatch, titleOf, unmatchedNote, WEAK_BUDGET } from './context.js';
import { quote } from './excerpts.js';
import { hopSureness, unknownCallsNote } from './rows.js';
import { count, join, some } from './text.js';
import { CODE_BUDGET, sizeOf, type View } from './view.js';

/** Kept for the line that says what was cut. */
const CUT_NOTE = 220;
/** The budget is a ceiling: a long step of little relevance gives only the lines that bear on the question. */
const LEAST_WORTH = 0.085;

const VERBS: Partial<Record<EdgeKind, string>> = {
  references: 'passed',
  renders: 'rendered',
  handles: 'bound',
  bridges: 'triggered',
  dispatches: 'stands in',
};

/** `3 queueShipment src/ship.ts:11  called by 2 at src/checkout.ts:110, exact` */
function stepRow(view: View, step: Step, steps: readonly Step[]): string {
  const { symbol, hop } = step;
  const number = steps.indexOf(step) + 1;
  if (!hop) return `${number} ${view.named(symbol)}  ${symbol.kind === 'route' ? 'entry: a route' : 'start'}`;
  const caller = steps.findLastIndex((other, i) => i < number && other.symbol === hop.from) + 1;
  const how = hop.kind === 'dispatches' ? `for ${caller}` : `by ${caller} at ${view.at(hop)}`;
  return `${number} ${view.named(symbol)}  ${VERBS[hop.kind] ?? 'called'} ${how}, ${hopSureness(hop)}`;
}

export function renderExplore(result: ExploreResult, view: View): string {
  const { query, flows, others, anotherReading, isWeak } = result;
  const title = `explore ${titleOf(query)}`;
  const steps = flows.flat();
  if (steps.length + others.length === 0)
    return view.page > 1 ? view.text(title, [`No page ${view.page}.`]) : renderNoMatch(title, result, view);
  const found = [
    flows.length > 0 ? `${count(flows.length, 'flow')}, ${count(steps.length, 'step')}` : 'no flow found',
    others.length > 0 && `${count(others.length, 'symbol')} apart`,
  ];
  const head = `${title}: ${isWeak ? 'only weak matches, ' : ''}${join(found, ', ')}`;
  const budget = view.budget(isWeak ? WEAK_BUDGET : CODE_BUDGET);
  const rows = flows.flatMap((flow, i) => [
    ...(i > 0 ? ['Another flow:'] : []),
    ...flow.map((step) => stepRow(view, step, steps)),
  ]);
  const next =
    anotherReading && `Another reading: ${view.named(anotherReading)} (${view.voice.option('page', view.page + 1)}).`;
  const waysIn = some(
    result.otherWaysIn,
    300,
    (edge) =>
      `${edge.from.qualifiedName} ${view.at(edge)} -> ${edge.to.name}${edge.confidence === 'guess' ? ' (guess)' : ''}`,
  );
  const notes = [
    waysIn && `Other ways in: ${waysIn}`,
    unknownCallsNote(view, result.unresolved, 260),
    join([unmatchedNote(result), next], ' '),
  ].filter((note): note is string => Boolean(note));
  let room = budget - CUT_NOTE - sizeOf([...view.heading(head), ...rows, ...notes]);
  while (room < 0 && notes.length + rows.length > 1) room += sizeOf([notes.pop() ?? rows.pop() ?? '']);

  // The source of each file stands together, in the order of the steps.
  const distinct = [...groupBy([...steps, ...others], ({ symbol }) => symbol).values()].flatMap((same) =>
    same.slice(0, 1),
  );
  const sources = [...groupBy(distinct, ({ symbol }) => symbol.file).values()]
    .flat()
    .filter(({ symbol }) => symbol.kind !== 'route');
  const headingOf = ({ symbol }: Shown): string =>
    `${view.at({ file: symbol.file, line: symbol.startLine }, symbol.endLine)} ${symbol.qualifiedName}`;
  const code = quote(
    sources.map((one) => ({ ...one, overhead: sizeOf([headingOf(one)]) })),
    room,
    LEAST_WORTH,
  );
  const missing = sources.filter((_, i) => code[i]?.length === 0);
  const whole = view.voice.call('node', (missing[0] ?? sources[0])?.selector ?? '');
  const cutNote = [
    missing.length > 0 && `No room for the source of ${some(missing, 70, ({ symbol }) => symbol.qualifiedName)}`,
    `Indentation is shortened and .. marks a cut${whole ? `; for a whole symbol: ${whole}` : ''}`,
  ];
  const body = sources.flatMap((one, i) => (code[i]?.length ? [headingOf(one), ...code[i]] : []));
  return view.text(head, [...rows, ...body, join(cutNote, '. '), ...notes]);
}
