import type { Confidence } from '../facts/graph.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { flowsFrom, flowsInto, type Hop, hopOf, isAccessor } from './flow.js';
import { partsOf } from './impact.js';
import { edgesTo, MOST_VISITED, type Search, searchFrom } from './paths.js';
import { type Ambiguity, isAmbiguous, type Selection } from './select.js';
import { standing } from './symbols.js';
import { couldMean, quoted, type UnknownCall, type UnknownUse, unknownCallsIn, weaker } from './uses.js';

const MOST_PATHS = 4;
/** Another path is of interest only if it is at most this much longer, about three calls. */
const DETOUR = 6;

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
    /** Calls whose target is unknown: those of values first, and then the nearest to the start. */
    stops: UnknownCall[];
    /** What the start reaches last, and calls nothing more in the repository. */
    deadEnds: GraphSymbol[];
    /** Where the ways into the target begin. */
    entries: GraphSymbol[];
    hasReversePath: boolean;
  };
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
  const reached = [...forward.reached.keys()];
  const unknown = reached.slice(0, 200).flatMap((symbol) => unknownCallsIn(graph, [symbol]));
  const isOfValue = ({ reason }: UnknownCall): boolean => reason === 'computed' || reason === 'function-value';
  const stops = [
    ...unknown.filter(isOfValue),
    ...unknown.filter((call) => !isOfValue(call) && call.guesses.length > 0),
  ];
  return {
    reached: forward.reached.size - starts.length,
    reaching: reaching.length - ends.length,
    isCut: forward.reached.size >= MOST_VISITED,
    gaps: gaps.slice(0, 20),
    stops: stops.slice(0, 20),
    deadEnds: reached
      .filter((symbol) => flowsFrom(graph, symbol).length === 0 && !isAccessor(graph, symbol))
      .slice(-20)
      .reverse(),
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
