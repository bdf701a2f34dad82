import { compareEdges, type GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import type { Selection } from './select.js';
import { allMembersOf, dispatchesFrom, groupBy, isCall, isCallable, isType, withInner } from './symbols.js';
import { quoted, type UnknownCall, type Use, unknownCallsIn } from './uses.js';

export interface CalleesResult {
  symbols: Selection['symbols'];
  passedOver: GraphSymbol[];
  /** Calls, handlers, bridges and functions passed as values, in the order of the source. */
  calls: Use[];
  /** Types and data that it uses. */
  references: GraphSymbol[];
  /** Where a call of the symbol itself may go instead: its overrides, or the functions that it holds. */
  dispatches: GraphSymbol[];
  unresolved: UnknownCall[];
}

/** What a symbol uses, the functions and members inside it included. */
export function callees(graph: Graph, { symbols, passedOver }: Selection): CalleesResult {
  const parts = symbols.flatMap((symbol) => [symbol, ...(isType(symbol) ? allMembersOf(graph, symbol) : [])]);
  const inside = new Set(parts.flatMap((symbol) => withInner(graph, symbol)));
  const edges = [...inside]
    .flatMap((symbol) => graph.reader.outgoing(symbol))
    .filter((edge) => edge.kind !== 'dispatches' && (edge.kind !== 'imports' || edge.from.kind !== 'file'))
    .sort(compareEdges);
  const runs = (edge: (typeof edges)[number]): boolean =>
    isCall(edge) || edge.kind === 'handles' || edge.kind === 'bridges' || isCallable(edge.to);
  return {
    symbols,
    passedOver,
    calls: edges.filter(runs).map((edge) => quoted(graph, edge)),
    references: [...new Set(edges.filter((edge) => !runs(edge) && !inside.has(edge.to)).map((edge) => edge.to))],
    dispatches: dispatchesFrom(graph, symbols).map((edge) => edge.to),
    unresolved: [...groupBy(inside, (symbol) => symbol.home).values()].flatMap((group) => unknownCallsIn(graph, group)),
  };
}
