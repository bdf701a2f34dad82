import { type ExploreResult, explore, type Shown, type Step } from '../query/explore.js';
import { groupBy } from '../query/symbols.js';
import { renderNoMatch, titleOf, unmatchedNote, WEAK_BUDGET } from './context.js';
import { quote } from './excerpts.js';
import type { Question } from './respond.js';
import { unknownCallsNote } from './rows.js';
import { count, join, some } from './text.js';
import { hopSureness } from './trace.js';
import { CODE_BUDGET, sizeOf, type View } from './view.js';

/** Kept for the line that says what was cut. */
const CUT_NOTE = 220;

function stepRow(view: View, { symbol, hop }: Step, number: number): string {
  const verb =
    hop?.kind === 'references'
      ? 'passed at'
      : hop?.kind === 'renders'
        ? 'rendered at'
        : hop?.kind === 'handles'
          ? 'bound at'
          : 'called at';
  const site = hop && (hop.kind === 'dispatches' ? hopSureness(hop) : `${verb} ${view.at(hop)}, ${hopSureness(hop)}`);
  return `${number} ${view.named(symbol)}  ${site ?? (symbol.kind === 'route' ? 'entry: a route' : 'start')}`;
}

function renderExplore(result: ExploreResult, view: View): string {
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
    ...(i > 0 ? ['Another flow, with no known call from the one above:'] : []),
    ...flow.map((step) => stepRow(view, step, steps.indexOf(step) + 1)),
  ]);
  const next =
    anotherReading && `Another reading: ${view.named(anotherReading)} (${view.voice.option('page', view.page + 1)}).`;
  const notes = [unknownCallsNote(view, result.unresolved, 260), join([unmatchedNote(result), next], ' ')].filter(
    (note): note is string => Boolean(note),
  );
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

export function exploreQuestion(query: string, page: number | undefined): Question<ExploreResult> {
  return { answer: (graph) => explore(graph, query, page), render: renderExplore };
}
