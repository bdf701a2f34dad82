import type { Hop } from '../query/flow.js';
import { type FlowsResult, mainFlows } from '../query/main-flows.js';
import { type Ambiguity, select } from '../query/select.js';
import { isHolding } from '../query/symbols.js';
import { type Path, type TraceResult, traceBetween } from '../query/trace.js';
import { renderFlows } from '../render/main-flows.js';
import { traceChart } from '../render/mermaid.js';
import { codeOf, hopSureness, passedOverNote, subject, symbolsNote } from '../render/rows.js';
import { clip, count, join, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { required, SYMBOL_FORMS, text } from './arguments.js';
import { aboutSymbol, question } from './question.js';

function hopRow(view: View, hop: Hop): string {
  const code = (hop.kind !== 'dispatches' || isHolding(hop)) && codeOf(hop, hop.to.name);
  const { guard } = hop;
  return ` ${join([view.at(hop), code, `-> ${hop.to.qualifiedName}`, hopSureness(hop), guard && `[${clip(guard.text, 100)}]`], '  ')}`;
}

function renderPath({ paths, passedOver }: TraceResult, path: Path, title: string, view: View): string {
  const { hops } = path;
  const [first, last] = [hops[0]?.from, hops.at(-1)?.to];
  const later = paths.length - view.page;
  const sure = path.weakest === 'exact' ? 'all exact' : `weakest ${path.weakest}`;
  return view.list({
    head: `${title}: ${count(hops.length, 'hop')}, ${sure}${paths.length > 1 ? `; path ${view.page} of ${paths.length}` : ''}`,
    lead: [first && view.named(first)],
    rows: hops,
    show: (hop) => hopRow(view, hop),
    noun: 'hop',
    isUnpaged: true,
    notes: [
      last && `Ends at ${view.named(last)}`,
      later > 0 && `${count(later, 'other path')}, no shorter (${view.voice.option('page', view.page + 1)})`,
      ...hops.map((hop) => symbolsNote(view, `Instead of ${hop.to.qualifiedName}`, hop.alternatives, 160)),
      passedOverNote(view, passedOver),
    ],
  });
}

function renderTrace(result: TraceResult, view: View): string {
  const { from, to, paths, broken } = result;
  const title = `trace ${from[0].qualifiedName} -> ${to[0].qualifiedName}`;
  const path = paths[view.page - 1];
  if (path) return renderPath(result, path, title, view);
  if (!broken)
    return view.text(`${title}: ${count(paths.length, 'path')}`, [
      `No page ${view.page}: the last is ${paths.length}.`,
    ]);
  const { reached, reaching, gaps, stops, isCut } = broken;
  return view.list({
    head: `${title}: no path found${isCut ? ', but the search stopped at its limit' : ''}`,
    lead: [
      `${subject(view, from)} reaches ${count(reached, 'symbol')}; ${subject(view, to)} is reached from ${reaching}.`,
    ],
    notes: [
      broken.hasReversePath && 'There is a path the other way round.',
      ...gaps.slice(0, 3).map(({ site, guess, path: steps }) => {
        const way = some(steps, 200, (symbol) => symbol.qualifiedName, ' -> ');
        return `Guess: ${way} stops at ${view.at(site)} ${codeOf(site, site.name)}; if that is ${view.named(guess)}, it leads there`;
      }),
      ...stops
        .slice(0, gaps.length > 0 ? 2 : 5)
        .map((site) => `Stops at ${view.at(site)} ${codeOf(site, site.name)}, target unknown`),
      stops.length + gaps.length === 0 &&
        symbolsNote(view, 'Stops at what calls nothing more in this repository', broken.deadEnds),
      symbolsNote(view, 'The ways to the target begin at', broken.entries),
      passedOverNote(view, result.passedOver),
    ],
  });
}

export default question({
  about: 'how one symbol or route reaches another, or its effects',
  tool: {
    description:
      'The call path from a symbol or route to another, or to table:NAME. Without `to`: its way to tables, jobs, mail and requests.',
    listed: ['from', 'to'],
  },
  arguments: { from: required(text('<from>', SYMBOL_FORMS)), to: text('[to]', 'a symbol') },
  answer: (graph, { from, to }): TraceResult | FlowsResult | Ambiguity =>
    to === undefined
      ? aboutSymbol(graph, from, (start) => mainFlows(graph, start))
      : traceBetween(graph, select(graph, from), select(graph, to)),
  render: (result: TraceResult | FlowsResult, view) =>
    'paths' in result ? renderTrace(result, view) : renderFlows(result, view),
  chart: traceChart,
});
