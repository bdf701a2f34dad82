// The chain of calls from one named function to another, searched from both ends at once.
import type { Graph } from '../query/ask.js';
import { costOf, flowsFrom, flowsInto } from '../query/flow.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';

/** How many functions have their calls read. */
const MOST_READ = 160;
/** The search goes on this long after the ends have met, in case a better way is near. */
const READ_AFTER_MEETING = 30;

interface Reached {
  cost: number;
  by?: GraphEdge;
}

/** `tollOf` is what passing through a function costs, against 2 for a call. */
export function callPath(
  graph: Graph,
  starts: readonly GraphSymbol[],
  goals: readonly GraphSymbol[],
  tollOf: (symbol: GraphSymbol) => number,
): GraphEdge[] {
  const sideOf = (symbols: readonly GraphSymbol[]) => ({
    reached: new Map<GraphSymbol, Reached>(symbols.map((symbol) => [symbol, { cost: 0 }])),
    open: new Map(symbols.map((symbol) => [symbol, 0])),
  });
  const [forward, backward] = [sideOf(starts), sideOf(goals)];
  let meeting: { symbol: GraphSymbol; cost: number } | undefined;
  for (let left = MOST_READ; left > 0 && forward.open.size > 0 && backward.open.size > 0; left--) {
    // Either end may branch widely, and then the other does the work.
    const isForward = forward.open.size <= backward.open.size === (left % 4 !== 0);
    const [side, other] = isForward ? [forward, backward] : [backward, forward];
    const [symbol, sofar] = [...side.open].reduce((a, b) => (b[1] < a[1] ? b : a));
    side.open.delete(symbol);
    for (const by of isForward ? flowsFrom(graph, symbol) : flowsInto(graph, symbol)) {
      const next = isForward ? by.to : by.from;
      if (next.isTest) continue;
      const cost = sofar + costOf(by) + tollOf(next);
      if (cost >= (side.reached.get(next)?.cost ?? Infinity)) continue;
      side.reached.set(next, { cost, by });
      side.open.set(next, cost);
      const whole = cost - tollOf(next) + (other.reached.get(next)?.cost ?? Infinity);
      if (whole >= (meeting?.cost ?? Infinity)) continue;
      meeting = { symbol: next, cost: whole };
      left = Math.min(left, READ_AFTER_MEETING);
    }
  }
  const edges: GraphEdge[] = [];
  for (let by = meeting && forward.reached.get(meeting.symbol)?.by; by; by = forward.reached.get(by.from)?.by)
    edges.unshift(by);
  for (let by = meeting && backward.reached.get(meeting.symbol)?.by; by; by = backward.reached.get(by.to)?.by)
    edges.push(by);
  return edges;
}
