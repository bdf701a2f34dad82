// Chooses the connected part of the graph that answers a question, and the order in which to tell it.
import { SymbolFlag } from '../facts/graph.js';
import { compareSites } from '../store/rows.js';
import type { Relevance } from './relevance.js';
import type { Link, Vertex } from './subgraph.js';

const MOST_STEPS = 16;
/** A function with less than this share of the best one's belief is a step only to join others. */
const LEAST_SHARE = 0.08;
/** So many of the likeliest functions are steps even if nothing joins them to the rest. */
const UNCONDITIONAL = 3;
/** The dearest path that may join a function, and a named one, to the steps. See `costOf`. */
const REACH = { likely: 3.5, named: 14 };
/** How far a walk backwards goes. */
const MOST_CAUSES = 400;

/** One way by which a function leads to another: a link, then any dispatches. */
export type Handover = [Link, ...Link[]];

export function targetOf(handover: Handover): Vertex {
  return (handover.at(-1) as Link).to;
}

const isDispatch = (link: Link): boolean => link.edges[0].kind === 'dispatches';

/** A method without a body, or a field, only joins steps. */
function canBeStep({ runs, symbol }: Vertex): boolean {
  return runs && !(symbol.flags & SymbolFlag.Abstract);
}

/** How a step leads to the other steps, in the order of its source. */
export function handoversOf(vertex: Vertex, steps: ReadonlySet<Vertex>): Handover[] {
  const seen = new Set([vertex]);
  const found: Handover[] = [];
  const queue = vertex.callees.map((link): Handover => [link]);
  for (const handover of queue) {
    const target = targetOf(handover);
    if (seen.has(target)) continue;
    seen.add(target);
    if (steps.has(target)) found.push(handover);
    else queue.push(...target.callees.filter(isDispatch).map((link): Handover => [...handover, link]));
  }
  return found.sort(
    ([a], [b]) => Number(isDispatch(a)) - Number(isDispatch(b)) || compareSites(a.edges[0], b.edges[0]),
  );
}

/** What it costs to pass through a vertex: little for a likely step, much for a utility or a field of no relevance. */
function costOf(relevance: Relevance, vertex: Vertex): number {
  const crowd = Math.log(1 + vertex.uses / 10);
  if (!vertex.runs) return crowd + 4 * (1 - relevance.nameMatch(vertex));
  return canBeStep(vertex) ? crowd - Math.log(vertex.belief + 0.005) / 3 : 0;
}

/** The vertices on the cheapest path from `start` to any of `goals`. To turn, as at a shared caller, costs extra. */
function pathTo(relevance: Relevance, start: Vertex, goals: ReadonlySet<Vertex>, reach: number): Vertex[] | undefined {
  type State = { vertex: Vertex; way: number; cost: number; before?: State };
  const buckets: State[][] = [[{ vertex: start, way: 0, cost: 0 }]];
  const seen = new Set<number>();
  for (const bucket of buckets) {
    for (const state of bucket ?? []) {
      const { vertex } = state;
      if (seen.has(vertex.position * 3 + state.way + 1)) continue;
      seen.add(vertex.position * 3 + state.way + 1);
      if (goals.has(vertex)) {
        const path: Vertex[] = [];
        for (let at = state.before; at; at = at.before) path.push(at.vertex);
        return path;
      }
      const ways = [
        [vertex.callees, 1],
        [vertex.callers, -1],
        [vertex.data, 0],
        [vertex.users, 0],
      ] as const;
      for (const [links, way] of ways) {
        for (const link of links) {
          const next = link.from === vertex ? link.to : link.from;
          // Two callers of one helper have less in common than two callees of one caller.
          const turn = way * state.way < 0 ? (way > 0 ? 1.5 : 4) : 0;
          const cost = state.cost + turn + (1.3 - link.strength) + (goals.has(next) ? 0 : costOf(relevance, next));
          if (cost > reach) continue;
          const at = Math.ceil(cost * 4);
          buckets[at] ??= [];
          buckets[at].push({ vertex: next, way, cost, before: state });
        }
      }
    }
  }
  return undefined;
}

/** The named functions and the likeliest ones, with those that join them. Shared fields are among them. */
export function connectedPart(relevance: Relevance, most = MOST_STEPS): Set<Vertex> {
  const { ranked, waypoints } = relevance;
  const chosen = new Set<Vertex>();
  const size = (): number => [...chosen].filter(canBeStep).length;
  const join = (vertex: Vertex, reach: number, isCertain: boolean): void => {
    if (chosen.has(vertex)) return;
    const path = pathTo(relevance, vertex, chosen, reach);
    for (const one of path ?? (isCertain ? [vertex] : [])) chosen.add(one);
  };
  for (const vertex of waypoints) join(vertex, REACH.named, true);
  const least = LEAST_SHARE * (ranked.find((vertex) => !waypoints.includes(vertex))?.belief ?? 0);
  const likely = ranked.filter((vertex) => canBeStep(vertex) && vertex.belief >= least).slice(0, most);
  // What could not be joined at first may be once there is more to join it to.
  for (let pass = 0; pass < 2; pass++)
    for (const [i, vertex] of likely.entries()) if (size() < most) join(vertex, REACH.likely, i < UNCONDITIONAL);
  // A flow begins at its route.
  for (const vertex of [...chosen]) {
    const route = vertex.callers.find(({ edges }) => edges[0].kind === 'handles' && edges[0].rule !== 'middleware');
    if (route) chosen.add(route.from);
  }
  return chosen;
}

/** Callers before what they call, depth first and by line. Separate flows follow the order of the question's words. */
export function inRunningOrder(relevance: Relevance, part: ReadonlySet<Vertex>): Vertex[] {
  const steps = new Set(
    [...part].filter((vertex) => canBeStep(vertex) || (vertex.runs && relevance.waypoints.includes(vertex))),
  );
  const next = new Map([...steps].map((vertex) => [vertex, handoversOf(vertex, steps).map(targetOf)]));
  const below = (root: Vertex): Set<Vertex> => {
    const reached = new Set([root]);
    for (const vertex of reached) for (const other of next.get(vertex) ?? []) reached.add(other);
    return reached;
  };
  const reach = new Map([...steps].map((vertex) => [vertex, below(vertex)]));
  // In a cycle, each member is as good a start as any other.
  const isStart = (vertex: Vertex): boolean =>
    [...steps].every((other) => !reach.get(other)?.has(vertex) || reach.get(vertex)?.has(other));
  const words = [...relevance.ranking.matcher.words.keys()];
  const placeOf = (root: Vertex): number => {
    if (relevance.waypoints.length > 1 && reach.get(root)?.has(relevance.waypoints[0] as Vertex)) return -1;
    const places = [...(reach.get(root) ?? [])]
      .flatMap(({ symbol }) => relevance.ranking.matcher.termsIn(symbol.name))
      .flatMap(({ word, isCompound }) => (isCompound ? [] : [words.indexOf(word)]));
    return places.length > 0 ? places.reduce((a, b) => a + b) / places.length : words.length;
  };
  const starts = [...steps].filter(isStart).sort((a, b) => placeOf(a) - placeOf(b));
  const told = new Set<Vertex>();
  const tell = (vertex: Vertex): void => {
    if (told.has(vertex)) return;
    // Where several ways meet, the story goes on after the last of them.
    const isAwaited = (other: Vertex): boolean =>
      !told.has(other) && Boolean(next.get(other)?.includes(vertex)) && !reach.get(vertex)?.has(other);
    if ([...steps].some(isAwaited)) return;
    told.add(vertex);
    for (const other of next.get(vertex) ?? []) tell(other);
  };
  // Flows that meet are told together.
  const meets = (a: Vertex, b: Vertex): boolean => [...(reach.get(a) ?? [])].some((one) => reach.get(b)?.has(one));
  for (const start of starts) for (const other of starts) if (meets(start, other)) tell(other);
  return [...new Set([...told, ...steps])];
}

export interface Causes {
  /** The effect, then its callers, each followed by its own. */
  steps: Vertex[];
  /** Where each way to the effect begins, with the functions on it up to the effect. */
  entries: Vertex[][];
  /** The walk stopped at its limit. */
  isCut: boolean;
}

function callersOf(vertex: Vertex): Vertex[] {
  return vertex.callers.filter(({ strength }) => strength > 0.4).map(({ from }) => from);
}

/** The function at which the most belief arrives, among those that are themselves about the effect. */
function effectOf(relevance: Relevance): Vertex | undefined {
  const worthOf = (vertex: Vertex): number => {
    const above = new Map([[vertex, 1]]);
    for (const [one, share] of above)
      for (const caller of share > 0.3 ? callersOf(one) : []) if (!above.has(caller)) above.set(caller, share * 0.7);
    const arriving = [...above].reduce((sum, [one, share]) => sum + one.belief * share, 0);
    return vertex.belief ** 0.3 * arriving * (0.1 + relevance.nameMatch(vertex));
  };
  const candidates = relevance.ranked.slice(0, 40).map((vertex) => ({ vertex, worth: worthOf(vertex) }));
  return candidates.sort((a, b) => b.worth - a.worth)[0]?.vertex;
}

/** Everything that can lead to the effect that the question names or describes. */
export function causesOf(relevance: Relevance): Causes {
  const { subgraph, waypoints } = relevance;
  const named = waypoints.filter((vertex) => vertex.runs || vertex.users.length + vertex.callers.length > 0);
  const effects = named.length > 0 ? named : [effectOf(relevance) ?? []].flat();
  const towards = new Map<Vertex, Vertex | undefined>(effects.map((effect) => [effect, undefined]));
  const before = (vertex: Vertex): Vertex[] => [...callersOf(vertex), ...vertex.users.map(({ from }) => from)];
  let level = effects;
  while (level.length > 0 && towards.size < MOST_CAUSES) {
    subgraph.expandCallers(level);
    const callers: Vertex[] = [];
    for (const vertex of level) {
      // A field that merely holds a route's handler is read by much that never calls it.
      for (const caller of effects.includes(vertex) ? before(vertex) : callersOf(vertex)) {
        if (towards.has(caller)) continue;
        towards.set(caller, vertex);
        callers.push(caller);
      }
    }
    level = callers;
  }
  const wayFrom = (vertex: Vertex | undefined): Vertex[] => (vertex ? [vertex, ...wayFrom(towards.get(vertex))] : []);
  const isEntry = (vertex: Vertex): boolean =>
    !effects.includes(vertex) &&
    !level.includes(vertex) &&
    (vertex.symbol.kind === 'route' || callersOf(vertex).length === 0);
  // Near callers are steps whatever their words, and far ones if they are likely.
  const worthOf = (vertex: Vertex): number => (vertex.belief + 0.05) / wayFrom(vertex).length;
  const chosen = new Set(effects);
  for (const vertex of [...towards.keys()]
    .filter(({ symbol }) => symbol.kind !== 'route')
    .sort((a, b) => worthOf(b) - worthOf(a)))
    if (chosen.size < MOST_STEPS) for (const one of wayFrom(vertex)) chosen.add(one);
  const treeOf = (vertex: Vertex): Vertex[] => [
    vertex,
    ...[...chosen].filter((other) => towards.get(other) === vertex).flatMap(treeOf),
  ];
  return {
    steps: effects
      .flatMap(treeOf)
      .filter((vertex) => effects.includes(vertex) || !(vertex.symbol.flags & SymbolFlag.Abstract)),
    entries: [...towards.keys()].filter(isEntry).map(wayFrom),
    isCut: level.length > 0,
  };
}
