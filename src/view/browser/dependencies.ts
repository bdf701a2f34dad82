// The dependencies between the parts of a map: their cycles, their layers, and the few that tell the story.
import { graphlib } from '@dagrejs/dagre';
import { groupBy, type Item, type Use, within } from './model.js';
import type { Part } from './parts.js';

/** A dependency with this share of its user's uses is a main one. */
const MAIN_SHARE = 0.15;
/** A part's heaviest user is a main one from this share of that user's uses. */
const FAIR_SHARE = 0.02;
/** Up to this many arrows a box, all are drawn. */
const SPARSE = 1.5;

export interface Link {
  from: Part;
  to: Part;
  uses: Use[];
  /** The dependency the other way round, if there is one. */
  reverse?: Link;
}

export interface Dependencies {
  links: Link[];
  /** Uses that cross the edge of the map. */
  leaving: Use[];
  entering: Use[];
  /** Parts that can each reach the others. */
  cycles: Part[][];
}

export function dependenciesOf(parts: readonly Part[], around: Item, tests: boolean): Dependencies {
  const owners = new Map<Item, Part>();
  for (const part of parts) for (const item of part.contents) owners.set(item, part);
  const counts = (use: Use): boolean => use.isDependence && (tests || !(use.from.isTest || use.to.isTest));
  const targets = new Map(parts.map((part) => [part, new Map<Part, Link>()]));
  // A class that is shown as its members is in no part, and neither is the file around it.
  const inside = new Set(around.kind === 'folder' ? owners.keys() : within(around));
  const [leaving, entering]: [Use[], Use[]] = [[], []];
  for (const item of inside) {
    const from = owners.get(item);
    const known = from && targets.get(from);
    for (const use of item.outgoing) {
      // Most uses stay in their file, and a file is in one part unless the map is of its symbols.
      if ((around.kind === 'folder' && use.to.path === item.path) || !counts(use)) continue;
      const to = owners.get(use.to);
      if (!inside.has(use.to)) leaving.push(use);
      if (!from || !to || to === from) continue;
      if (known?.has(to)) known.get(to)?.uses.push(use);
      else known?.set(to, { from, to, uses: [use] });
    }
    if (!around.parent) continue;
    for (const use of item.incoming) if (!inside.has(use.from) && counts(use)) entering.push(use);
  }
  const links = [...targets.values()].flatMap((known) => [...known.values()]).sort(heaviestFirst);
  const graph = new graphlib.Graph();
  const ids = new Map(parts.map((part, at) => [part, String(at)]));
  for (const link of links) {
    link.reverse = targets.get(link.to)?.get(link.from);
    graph.setEdge(ids.get(link.from) ?? '', ids.get(link.to) ?? '');
  }
  const cycles = graphlib.alg.findCycles(graph).map((cycle) => cycle.flatMap((id) => parts[Number(id)] ?? []));
  return { links, leaving, entering, cycles };
}

function heaviestFirst(a: Link, b: Link): number {
  return b.uses.length - a.uses.length;
}

export function weightOf(links: readonly Link[] = []): number {
  return links.reduce((sum, { uses }) => sum + uses.length, 0);
}

function reaches(outgoing: ReadonlyMap<Part, readonly Link[]>, from: Part, to: Part, without?: Link): boolean {
  const seen = new Set([from]);
  for (const part of seen) {
    for (const link of outgoing.get(part) ?? []) if (link !== without) seen.add(link.to);
    if (seen.has(to)) return true;
  }
  return false;
}

export interface Layered {
  /** Without a cycle among them. */
  forward: Link[];
  /** Each closes a cycle of three parts or more. Of two parts that use each other, the lighter way is a `reverse`. */
  backward: Link[];
  main: Set<Link>;
}

/** `links` are sorted, so the heavy ones set the direction and the light ones are those that run against it. */
export function directed(links: readonly Link[]): Omit<Layered, 'main'> {
  const [forward, backward]: [Link[], Link[]] = [[], []];
  const outgoing = new Map(links.map(({ from }) => [from, [] as Link[]]));
  const met = new Set<Link | undefined>();
  for (const link of links) {
    if (met.has(link.reverse)) continue;
    met.add(link);
    if (reaches(outgoing, link.to, link.from)) backward.push(link);
    else for (const list of [forward, outgoing.get(link.from)]) list?.push(link);
  }
  return { forward, backward };
}

export function layered(links: readonly Link[]): Layered {
  const { forward, backward } = directed(links);
  const [outgoing, incoming] = [groupBy(forward, ({ from }) => from), groupBy(forward, ({ to }) => to)];
  const boxes = new Set([...outgoing.keys(), ...incoming.keys()]).size;
  if (forward.length <= boxes * SPARSE) return { forward, backward, main: new Set([...forward, ...backward]) };

  const isHeaviestOut = (link: Link): boolean => outgoing.get(link.from)?.[0] === link;
  const shareOf = (link: Link): number => link.uses.length / weightOf(outgoing.get(link.from) ?? [link]);
  const isHeaviestIn = (link: Link): boolean =>
    incoming.get(link.to)?.[0] === link && (shareOf(link) >= FAIR_SHARE || !outgoing.has(link.to));
  const strong = forward.filter((link) => isHeaviestOut(link) || isHeaviestIn(link) || shareOf(link) >= MAIN_SHARE);
  // An arrow that a longer way implies adds ink and no order.
  const ways = groupBy(strong, ({ from }) => from);
  const isImplied = (link: Link): boolean => reaches(ways, link.from, link.to, link);
  const main = strong.filter((link) => isHeaviestOut(link) || !isImplied(link));
  const telling = backward.filter((link) => link.uses.length >= weightOf(forward) * FAIR_SHARE);
  return { forward, backward, main: new Set([...main, ...telling]) };
}
