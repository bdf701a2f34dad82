import { compareEdges, type GraphEdge, type GraphSymbol, type UnresolvedSite } from '../store/rows.js';
import type { Graph } from './ask.js';
import type { Selection } from './select.js';
import { allMembersOf, dispatchesFrom, groupBy, isCall, isCallable, isType, withInner } from './symbols.js';
import { quoted, type UnknownCall, type Use, unresolvedCallsIn, withGuesses } from './uses.js';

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

interface KnownCallees extends Pick<CalleesResult, 'references' | 'dispatches'> {
  calls: GraphEdge[];
  unresolved: UnresolvedSite[];
}

/** The part of `callees` that reads no source. */
export function knownCallees(graph: Graph, symbols: readonly GraphSymbol[]): KnownCallees {
  const parts = symbols.flatMap((symbol) => [symbol, ...(isType(symbol) ? allMembersOf(graph, symbol) : [])]);
  const inside = new Set(parts.flatMap((symbol) => withInner(graph, symbol)));
  const edges = [...inside]
    .flatMap((symbol) => graph.reader.outgoing(symbol))
    .filter((edge) => edge.kind !== 'dispatches' && (edge.kind !== 'imports' || edge.from.kind !== 'file'))
    .sort(compareEdges);
  const runs = (edge: (typeof edges)[number]): boolean =>
    isCall(edge) || edge.kind === 'handles' || edge.kind === 'bridges' || isCallable(edge.to);
  return {
    calls: edges.filter(runs),
    references: [...new Set(edges.filter((edge) => !runs(edge) && !inside.has(edge.to)).map((edge) => edge.to))],
    dispatches: dispatchesFrom(graph, symbols).map((edge) => edge.to),
    unresolved: [...groupBy(inside, (symbol) => symbol.home).values()].flatMap((group) =>
      unresolvedCallsIn(graph, group),
    ),
  };
}

/** What a symbol uses, the functions and members inside it included. */
export function callees(graph: Graph, { symbols, passedOver }: Selection): CalleesResult {
  const { calls, references, dispatches, unresolved } = knownCallees(graph, symbols);
  return {
    symbols,
    passedOver,
    calls: calls.map((edge) => quoted(graph, edge)),
    references,
    dispatches,
    unresolved: unresolved.map((site) => withGuesses(graph, site)),
  };
}
