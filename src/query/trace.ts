import type { Confidence } from '../facts/graph.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { costOf, flowsFrom, flowsInto, type Hop, hopOf } from './flow.js';
import { partsOf } from './impact.js';
import { type Ambiguity, isAmbiguous, type Selection } from './select.js';
import { standing } from './symbols.js';
import { couldMean, quoted, type UnknownCall, type UnknownUse, unknownCallsIn, weaker } from './uses.js';

/** A search stops after visiting this many symbols, and says so. */
const MOST_VISITED = 20_000;
const MOST_PATHS = 4;
/** Another path is of interest only if it is at most this much longer, about three calls. */
const DETOUR = 6;
const FLOW_DEPTH = 5;
const FLOW_STEPS = 24;

export interface Path {
  hops: Hop[];
  weakest: Confidence;
}

export interface TraceResult {
  from: Selection['symbols'];
  to: Selection['symbols'];
  passedOver: GraphSymbol[];
  /** The shortest first. */
  paths: Path[];
  /** With no path: how far each end got. */
  broken?: {
    reached: number;
    reaching: number;
    isCut: boolean;
    /** Unresolved calls that would join the two ends if their names mean what they seem to. */
    gaps: { site: UnknownUse; guess: GraphSymbol; path: GraphSymbol[] }[];
    /** Calls of values and computed callees, nearest to the start first. */
    stops: UnknownCall[];
    /** Where the ways into the target begin. */
    entries: GraphSymbol[];
    hasReversePath: boolean;
  };
}

interface Search {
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
}

/** Dijkstra's search. Costs are small integers, so the queue is a list for each. */
function searchFrom(
  graph: Graph,
  starts: readonly GraphSymbol[],
  goals: ReadonlySet<GraphSymbol>,
  bounds: Bounds,
): Search {
  const reached: Search['reached'] = new Map();
  const queue: [GraphSymbol, GraphEdge | undefined][][] = [starts.map((symbol) => [symbol, undefined])];
  for (let cost = 0; cost < queue.length && cost <= (bounds.limit ?? Infinity); cost++) {
    for (const [symbol, by] of queue[cost] ?? []) {
      if (by && goals.has(symbol) && !reached.has(symbol))
        return { reached: reached.set(symbol, by), found: symbol, cost };
      if (reached.has(symbol) || reached.size >= MOST_VISITED) continue;
      reached.set(symbol, by);
      for (const edge of bounds.backward ? flowsInto(graph, symbol) : flowsFrom(graph, symbol)) {
        const next = bounds.backward ? edge.from : edge.to;
        if (edge === bounds.without || reached.has(next) || (next.isTest && !bounds.tests)) continue;
        const at = cost + costOf(edge);
        queue[at] ??= [];
        queue[at].push([next, edge]);
      }
    }
  }
  return { reached, cost: Infinity };
}

function edgesTo({ reached }: Search, symbol: GraphSymbol | undefined): GraphEdge[] {
  const edges: GraphEdge[] = [];
  for (let edge = symbol && reached.get(symbol); edge; edge = reached.get(edge.from)) edges.unshift(edge);
  return edges;
}

/** The edges from a symbol to the nearest of `goals`, if that is within about six calls. */
export function shortestPath(graph: Graph, from: GraphSymbol, goals: readonly GraphSymbol[]): GraphEdge[] {
  const search = searchFrom(graph, [from], new Set(goals), { tests: from.isTest, limit: 2 * DETOUR + 2 });
  return edgesTo(search, search.found);
}

function pathOf(graph: Graph, edges: readonly GraphEdge[]): Path {
  const weakest = edges.reduce<Confidence>((sofar, edge) => weaker(sofar, edge.confidence), 'exact');
  return { hops: edges.map((edge) => hopOf(graph, edge)), weakest };
}

function whereItBroke(
  graph: Graph,
  forward: Search,
  starts: GraphSymbol[],
  ends: GraphSymbol[],
  tests: boolean,
): TraceResult['broken'] {
  const backward = searchFrom(graph, ends, new Set(), { backward: true, tests });
  const reaching = [...backward.reached.keys()];
  const gaps = reaching.slice(0, 200).flatMap((guess) =>
    graph.reader
      .unresolvedNamed(guess.name)
      .filter((site) => forward.reached.has(site.from) && couldMean(site, guess))
      .map((site) => ({
        site: quoted(graph, site),
        guess,
        path: [...edgesTo(forward, site.from).map((edge) => edge.from), site.from],
      })),
  );
  const stops = [...forward.reached.keys()]
    .slice(0, 200)
    .flatMap((symbol) => unknownCallsIn(graph, [symbol]))
    .filter(({ reason }) => reason === 'computed' || reason === 'function-value');
  return {
    reached: forward.reached.size - starts.length,
    reaching: reaching.length - ends.length,
    isCut: forward.reached.size >= MOST_VISITED,
    gaps: gaps.slice(0, 20),
    stops: stops.slice(0, 20),
    entries: reaching
      .filter((symbol) => !flowsInto(graph, symbol).some((edge) => tests || !edge.from.isTest))
      .slice(0, 20),
    hasReversePath: searchFrom(graph, ends, new Set(starts), { tests, limit: 16 }).found !== undefined,
  };
}

function trace(graph: Graph, from: Selection, to: Selection): TraceResult {
  const spread = ({ symbols }: Selection): GraphSymbol[] => [
    ...new Set(symbols.flatMap((symbol) => partsOf(graph, symbol))),
  ];
  const ends = spread(to);
  const goals = new Set(ends);
  const others = spread(from).filter((symbol) => !goals.has(symbol));
  const starts = others.length > 0 ? others : spread(from);
  const tests = [...from.symbols, ...to.symbols].some((symbol) => symbol.isTest);
  const named = { from: from.symbols, to: to.symbols, passedOver: [...from.passedOver, ...to.passedOver] };
  const best = searchFrom(graph, starts, goals, { tests });
  if (!best.found) return { ...named, paths: [], broken: whereItBroke(graph, best, starts, ends, tests) };
  const shortest = edgesTo(best, best.found);
  const detours = shortest
    .map((without) => searchFrom(graph, starts, goals, { tests, without, limit: best.cost + DETOUR }))
    .filter((search) => search.found)
    .sort((a, b) => a.cost - b.cost)
    .map((search) => edgesTo(search, search.found));
  const keyOf = (edges: GraphEdge[]): string => edges.map((edge) => `${edge.from.row} ${edge.to.row}`).join();
  const distinct = new Map([shortest, ...detours].map((edges) => [keyOf(edges), edges]));
  return { ...named, paths: [...distinct.values()].slice(0, MOST_PATHS).map((edges) => pathOf(graph, edges)) };
}

/** Of the symbols that an ambiguous end fits, the graph chooses those that are joined. The others are named. */
export function traceBetween(
  graph: Graph,
  from: Selection | Ambiguity,
  to: Selection | Ambiguity,
): TraceResult | Ambiguity {
  const widened = (end: Selection | Ambiguity): Selection => {
    if (!isAmbiguous(end)) return end;
    const all = end.matches.map(({ symbol }) => symbol);
    const best = all.filter((symbol) => standing(symbol) === standing(all[0] as GraphSymbol));
    return { symbols: best as Selection['symbols'], passedOver: all.slice(best.length) };
  };
  const result = trace(graph, widened(from), widened(to));
  const open = [from, to].find((end) => isAmbiguous(end));
  const hops = result.paths[0]?.hops;
  if (!open) return result;
  if (!hops) return open;
  const joined = (symbols: Selection['symbols'], end: GraphSymbol | undefined): Selection['symbols'] => [
    symbols.find((symbol) => partsOf(graph, symbol).some((part) => part === end)) ?? symbols[0],
  ];
  const ends = { from: joined(result.from, hops[0]?.from), to: joined(result.to, hops.at(-1)?.to) };
  const others = [...result.from, ...result.to].filter((symbol) => symbol !== ends.from[0] && symbol !== ends.to[0]);
  return { ...result, ...ends, passedOver: [...others, ...result.passedOver] };
}

export interface FlowStep {
  hop: Hop;
  depth: number;
  /** Its callees that are not shown. */
  more: number;
}

export interface FlowsResult {
  from: Selection['symbols'];
  passedOver: GraphSymbol[];
  /** A tree, in the order of the source. */
  steps: FlowStep[];
  /** Direct callees that are not shown. */
  more: number;
  unresolved: UnknownCall[];
}

/** High for a callee that does much of the work, low for a helper that everybody calls. */
function substanceOf(graph: Graph, symbol: GraphSymbol): number {
  const onward = flowsFrom(graph, symbol);
  const further = onward.slice(0, 12).reduce((sum, edge) => sum + flowsFrom(graph, edge.to).length, 0);
  const size = Math.log2(2 + symbol.endLine - symbol.startLine) / 2 + Math.log2(1 + onward.length + further);
  return size / Math.sqrt(1 + Math.max(0, graph.reader.useCount(symbol) - 3) / 4);
}

/** The main flows from a symbol: the tree of its most substantial callees. */
export function mainFlows(graph: Graph, { symbols, passedOver }: Selection): FlowsResult {
  const starts = [...new Set(symbols.flatMap((symbol) => partsOf(graph, symbol)))];
  const onward = (symbol: GraphSymbol): GraphEdge[] =>
    flowsFrom(graph, symbol).filter(({ to }) => symbols[0].isTest || !to.isTest);
  const seen = new Set(starts);
  const chosen = new Set<GraphEdge>();
  const open: { edge: GraphEdge; depth: number; share: number; worth: number }[] = [];
  const enqueue = (symbol: GraphSymbol, depth: number, above = 1): void => {
    const edges = onward(symbol);
    for (const edge of edges.slice(0, 60)) {
      const spread = edge.kind === 'dispatches' ? Math.sqrt(edges.length) : edge.kind === 'references' ? 1.3 : 1;
      // A route is about its handler: middleware is shown, but what it calls counts for much less.
      const share = edge.rule === 'middleware' ? above / 3 : above;
      open.push({
        edge,
        depth,
        share,
        worth: (substanceOf(graph, edge.to) * (edge.kind === 'handles' ? 100 : above)) / spread / 1.5 ** depth,
      });
    }
  };
  for (const symbol of starts) enqueue(symbol, 0);
  while (chosen.size < FLOW_STEPS) {
    const next = open.sort((a, b) => b.worth - a.worth).shift();
    if (!next) break;
    if (seen.has(next.edge.to)) continue;
    seen.add(next.edge.to);
    chosen.add(next.edge);
    if (next.depth + 1 < FLOW_DEPTH) enqueue(next.edge.to, next.depth + 1, next.share);
  }
  const unseen = (symbol: GraphSymbol): number => onward(symbol).filter((edge) => !seen.has(edge.to)).length;
  const below = (symbol: GraphSymbol, depth: number): FlowStep[] =>
    onward(symbol)
      .filter((edge) => chosen.has(edge))
      .sort((a, b) => Number(b.kind === 'handles') - Number(a.kind === 'handles'))
      .flatMap((edge) => [{ hop: hopOf(graph, edge), depth, more: unseen(edge.to) }, ...below(edge.to, depth + 1)]);
  return {
    from: symbols,
    passedOver,
    steps: starts.flatMap((symbol) => below(symbol, 0)),
    more: starts.reduce((sum, symbol) => sum + unseen(symbol), 0),
    unresolved: [...seen].flatMap((symbol) => unknownCallsIn(graph, [symbol])),
  };
}
