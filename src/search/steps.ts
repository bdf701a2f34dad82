// Chooses the connected part of the graph that answers a question.
import { isFake } from '../query/flow.js';
import { isType } from '../query/symbols.js';
import { compareSites } from '../store/rows.js';
import { bestChain, verticesOf } from './chains.js';
import type { Relevance } from './relevance.js';
import { canBeStep, isData, isWrite, type Link, type Vertex } from './subgraph.js';

export const MOST_STEPS = 16;
/** A function with less than this share of the best one's belief is a step only to join others. */
const LEAST_SHARE = 0.08;
/** How many chains of calls are told, and the share of the first that another must be worth: more if it only leads into that. */
const CHAINS = { most: 2, share: 0.5, wayIn: 0.8 };
/** The dearest path that may join a function, and a named one, to the steps. See `costOf`. */
const REACH = { likely: 3.5, named: 14 };

/** How many flows are followed back to a route, how far, and by how many callers at once. */
const LEAD_IN = { flows: 2, links: 3, breadth: 4 };

export interface Part {
  vertices: Set<Vertex>;
  /** The best chain of calls among them. */
  main: Vertex[];
}

/** One way by which a function leads to another: a link, then any dispatches. */
export type Handover = [Link, ...Link[]];

export function targetOf(handover: Handover): Vertex {
  return (handover.at(-1) as Link).to;
}

const isDispatch = (link: Link): boolean => link.edges[0].kind === 'dispatches';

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
  if (!vertex.runs || (isData(vertex.symbol) && vertex.callees.length === 0))
    return crowd + 4 * (1 - relevance.nameMatch(vertex));
  return canBeStep(vertex) ? crowd - Math.log(vertex.belief + 0.005) / 3 : 0;
}

/** The vertices on the cheapest path from `start` to any of `goals`. To turn, as at a shared caller, costs extra. */
function pathTo(relevance: Relevance, start: Vertex, goals: ReadonlySet<Vertex>, reach: number): Vertex[] | undefined {
  type State = { vertex: Vertex; way: number; cost: number; before?: State; by?: Link };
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
          // Much that has nothing in common uses one table.
          if (next.symbol.kind === 'table' && !goals.has(next)) continue;
          // Two callers of one helper have less in common than two callees of one caller.
          const turn = way * state.way < 0 ? (way > 0 ? 1.5 : 4) : 0;
          // Two readers of a field hand nothing to each other.
          const isIdle = links === vertex.users && !link.edges.some(isWrite) && !state.by?.edges.some(isWrite);
          if (isIdle && state.by) continue;
          const cost = state.cost + turn + (1.3 - link.strength) + (goals.has(next) ? 0 : costOf(relevance, next));
          if (cost > reach) continue;
          const at = Math.ceil(cost * 4);
          buckets[at] ??= [];
          buckets[at].push({ vertex: next, way, cost, before: state, by: link });
        }
      }
    }
  }
  return undefined;
}

/** The likeliest of the shortest ways from a route to a function. */
function wayFromRoute({ subgraph }: Relevance, start: Vertex, links: number): Vertex[] {
  const beliefIn = (way: readonly Vertex[]): number => way.reduce((sum, { belief }) => sum + belief, 0);
  let ways = [[start]];
  for (let length = 0; length < links && ways.length > 0; length++) {
    const heads = ways.map(([head]) => head as Vertex);
    subgraph.expand(heads);
    const longer = ways.flatMap((way, i) =>
      (heads[i]?.callers ?? [])
        .filter(({ edges: [{ confidence, rule }] }) => confidence !== 'guess' && rule !== 'middleware')
        .map(({ from }) => [from, ...way]),
    );
    longer.sort((a, b) => beliefIn(b) - beliefIn(a));
    const found = longer.find(([head]) => head?.symbol.kind === 'route');
    if (found) return found;
    ways = longer.slice(0, LEAD_IN.breadth);
  }
  return [];
}

/** A flow does not end where it sends a job or a request, or shows a template. A route leads on to its handler. */
function wayOut({ subgraph }: Relevance, last: Vertex, chosen: ReadonlySet<Vertex>): Vertex[] {
  subgraph.expand([last]);
  const leadsOut = ({ to, edges: [{ kind }] }: Link): boolean =>
    kind === 'bridges' || kind === 'handles' || (to.symbol.kind === 'template' && last.symbol.kind !== 'template');
  const targets = last.callees.filter(leadsOut).map(({ to }) => to);
  if (targets.some((one) => chosen.has(one))) return [];
  const [next] = targets.sort((a, b) => b.belief - a.belief);
  if (!next) return [];
  subgraph.expand([next]);
  const handlers = next.callees.filter(({ edges }) => edges[0].kind === 'handles').map(({ to }) => to);
  subgraph.expand(handlers);
  return [next, ...handlers];
}

/** A flow begins at its route: a handler's always, and the likeliest flows' if one is near. */
function addRoutes(relevance: Relevance, chosen: Set<Vertex>): void {
  const starts = [...chosen].filter(
    (vertex) => canBeStep(vertex) && !vertex.callers.some(({ from }) => chosen.has(from)),
  );
  for (const [i, start] of starts.sort((a, b) => b.belief - a.belief).entries())
    for (const one of wayFromRoute(relevance, start, i < LEAD_IN.flows ? LEAD_IN.links : 1)) chosen.add(one);
}

/** What does a function's work: the only callee of one that is a single statement, or a namesake in the next layer. */
export function delegatesOf(vertex: Vertex): Vertex[] {
  const { symbol, callees } = vertex;
  const sure = callees.filter(({ edges }) => edges[0].confidence !== 'guess').map(({ to }) => to);
  const targets = sure.filter(canBeStep);
  if (symbol.endLine - symbol.line <= 2 && targets.length === 1) return targets;
  const namesakes = sure
    .filter((one) => one.symbol.name === symbol.name)
    .flatMap((one) => [one, ...one.callees.filter(isDispatch).map(({ to }) => to)])
    .filter((one) => one !== vertex && canBeStep(one) && !isFake(one.symbol));
  return namesakes.length === 1 ? namesakes : [];
}

/** For a reader who knows the way: the named symbols, what joins them, and their ways in and out. */
export function namedPart(relevance: Relevance): Part {
  const { ranked, waypoints, onPath, trail, subgraph } = relevance;
  const chosen = new Set([...onPath, ...trail.fields, ...trail.copies.keys()]);
  for (const vertex of waypoints)
    if (!chosen.has(vertex))
      for (const one of pathTo(relevance, vertex, chosen, REACH.likely) ?? [vertex]) chosen.add(one);
  // A named class, such as a job, stands for its likeliest method.
  for (const { symbol } of waypoints) {
    const method = isType(symbol) && ranked.find((one) => one.symbol.parentRow === symbol.row && canBeStep(one));
    if (method) chosen.add(method);
  }
  const chain = bestChain(relevance, chosen);
  const main = chain ? verticesOf(chain) : [];
  const first = main.findIndex((vertex) => chosen.has(vertex));
  const isStart = main[first]?.callers.every(({ from }) => !chosen.has(from));
  for (const vertex of isStart ? main.slice(Math.max(0, first - LEAD_IN.links), first) : []) chosen.add(vertex);
  subgraph.expand(waypoints);
  for (const vertex of waypoints)
    for (const one of [...delegatesOf(vertex), ...wayOut(relevance, vertex, chosen)]) chosen.add(one);
  addRoutes(relevance, chosen);
  return { vertices: chosen, main: [] };
}

/** The named functions, the best chains, and the likely functions that are near them. Shared fields are among them. */
export function connectedPart(relevance: Relevance, most = MOST_STEPS): Part {
  const { ranked, waypoints, onPath, trail } = relevance;
  const chosen = new Set([...onPath, ...trail.fields, ...trail.copies.keys()]);
  const size = (): number => [...chosen].filter(canBeStep).length;
  // One more caller of a step that has a likelier one is another way in, and no part of this flow.
  const isAnotherWayIn = (last: Vertex): boolean => {
    const called = handoversOf(last, chosen).map(targetOf);
    const isCalled = (vertex: Vertex): boolean =>
      [...chosen].some(
        (other) => other.belief > last.belief && handoversOf(other, chosen).some((one) => targetOf(one) === vertex),
      );
    return called.length > 0 && called.every(isCalled) && !last.callers.some(({ from }) => chosen.has(from));
  };
  const join = (vertex: Vertex, reach: number, isCertain: boolean): void => {
    if (chosen.has(vertex)) return;
    const path = pathTo(relevance, vertex, chosen, reach);
    if (!isCertain && path?.[0] && isAnotherWayIn(path[0])) return;
    for (const one of path ?? (isCertain ? [vertex] : [])) chosen.add(one);
  };
  for (const vertex of waypoints) join(vertex, REACH.named, true);
  const main: Vertex[] = [];
  for (let [left, first] = [CHAINS.most, 0]; left > 0; left--) {
    const chain = bestChain(relevance, chosen);
    if (!chain?.before) break;
    const vertices = verticesOf(chain);
    const fresh = vertices.filter((vertex) => !chosen.has(vertex));
    const isWayIn = vertices[0] === fresh[0] && fresh.length < vertices.length;
    if (chain.worth < first * (isWayIn ? CHAINS.wayIn : CHAINS.share)) break;
    if (size() + fresh.filter(canBeStep).length > most) break;
    for (const vertex of fresh) chosen.add(vertex);
    if (first === 0) main.push(...vertices);
    first ||= chain.worth;
  }
  const least = LEAST_SHARE * (ranked.find((vertex) => !waypoints.includes(vertex))?.belief ?? 0);
  const likely = ranked.filter((vertex) => canBeStep(vertex) && vertex.belief >= least).slice(0, most);
  const isWhole = onPath.size > 2 || trail.copies.size > 0;
  // What could not be joined at first may be once there is more to join it to.
  for (let pass = 0; pass < 2; pass++)
    for (const [i, vertex] of likely.entries()) if (size() < most) join(vertex, REACH.likely, i === 0 && !isWhole);
  addRoutes(relevance, chosen);
  for (const one of main.length > 0 ? wayOut(relevance, main.at(-1) as Vertex, chosen) : []) chosen.add(one);
  return { vertices: chosen, main };
}
