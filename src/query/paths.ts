// The cheapest ways along the flow of control.
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { costOf, flowsFrom, flowsInto, linksFrom } from './flow.js';

/** A search stops after visiting this many symbols, and says so. */
export const MOST_VISITED = 20_000;

export interface Search {
  /** The edge by which each symbol was reached, cheapest first; none for a start. */
  reached: Map<GraphSymbol, GraphEdge | undefined>;
  found?: GraphSymbol;
  cost: number;
}

interface Bounds {
  backward?: boolean;
  tests: boolean;
  limit?: number;
  without?: GraphEdge;
  costOf?: (edge: GraphEdge) => number;
}

/** Dijkstra's search. Costs are small integers, so the queue is a list for each. */
export function searchFrom(
  graph: Graph,
  starts: readonly GraphSymbol[],
  goals: ReadonlySet<GraphSymbol>,
  bounds: Bounds,
): Search {
  const reached: Search['reached'] = new Map();
  const queue: [GraphSymbol, GraphEdge | undefined][][] = [starts.map((symbol) => [symbol, undefined])];
  for (let cost = 0; cost < queue.length; cost++) {
    for (const [symbol, by] of queue[cost] ?? []) {
      if (by && goals.has(symbol) && !reached.has(symbol))
        return { reached: reached.set(symbol, by), found: symbol, cost };
      if (reached.has(symbol) || reached.size >= MOST_VISITED) continue;
      reached.set(symbol, by);
      const links = by || bounds.backward ? [] : linksFrom(graph, symbol);
      for (const edge of [...(bounds.backward ? flowsInto(graph, symbol) : flowsFrom(graph, symbol)), ...links]) {
        const next = bounds.backward ? edge.from : edge.to;
        if (edge === bounds.without || reached.has(next) || (next.isTest && !bounds.tests)) continue;
        const at = cost + (bounds.costOf ?? costOf)(edge);
        if (at > (bounds.limit ?? Infinity)) continue;
        queue[at] ??= [];
        queue[at].push([next, edge]);
      }
    }
  }
  return { reached, cost: Infinity };
}

export function edgesTo({ reached }: Search, symbol: GraphSymbol | undefined): GraphEdge[] {
  const edges: GraphEdge[] = [];
  for (let edge = symbol && reached.get(symbol); edge; edge = reached.get(edge.from)) edges.unshift(edge);
  return edges;
}
