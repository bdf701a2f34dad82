// The order in which the steps are told.
import type { Relevance } from './relevance.js';
import { handoversOf, type Part, targetOf } from './steps.js';
import { canBeStep, isWrite, type Vertex } from './subgraph.js';

/** Callers before what they call, depth first and by line. The main flow is first, unless names give an order. */
export function inRunningOrder(relevance: Relevance, { vertices: part, main }: Part): Vertex[] {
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
    const flow = [...(reach.get(root) ?? [])];
    if (relevance.waypoints.length > 1 && flow.includes(relevance.waypoints[0] as Vertex)) return -1;
    const field = relevance.trail.fields.findIndex((one) => flow.some(({ linked }) => linked.has(one)));
    if (field >= 0) return -1 / (2 + field);
    if (flow.includes(main[0] as Vertex)) return -0.01;
    // What nothing joins to the rest comes last.
    if (flow.length === 1 && !root.data.some(({ to }) => part.has(to))) return words.length + 1;
    const places = flow
      .flatMap(({ symbol }) => relevance.ranking.matcher.termsIn(symbol.name))
      .flatMap(({ word, isCompound }) => (isCompound ? [] : [words.indexOf(word)]));
    return places.length > 0 ? places.reduce((a, b) => a + b) / places.length : words.length;
  };
  const starts = [...steps].filter(isStart).sort((a, b) => placeOf(a) - placeOf(b));
  const flowOf = (start: Vertex): Vertex[] => [...(reach.get(start) ?? [])];
  const written = (vertex: Vertex): Vertex[] =>
    vertex.data.filter(({ to, edges }) => part.has(to) && edges.some(isWrite)).map(({ to }) => to);
  const feeds = (a: Vertex, b: Vertex): boolean =>
    flowOf(a)
      .flatMap(written)
      .some((field) => flowOf(b).some((reader) => reader.linked.has(field) && !written(reader).includes(field)));
  const meets = (a: Vertex, b: Vertex): boolean => flowOf(a).some((one) => reach.get(b)?.has(one));
  const bestApart = (a: Vertex, b: Vertex): number =>
    Math.max(0, ...flowOf(a).map((one) => (reach.get(b)?.has(one) ? 0 : one.belief)));
  const told = new Set<Vertex>();
  const tell = (vertex: Vertex, flow: readonly Vertex[]): void => {
    // Where two branches of a flow meet, the story goes on after the second.
    const isAwaited = (other: Vertex): boolean =>
      !told.has(other) && Boolean(next.get(other)?.includes(vertex)) && !reach.get(vertex)?.has(other);
    if (told.has(vertex) || flow.some(isAwaited)) return;
    told.add(vertex);
    for (const other of next.get(vertex) ?? []) tell(other, flow);
  };
  const begun = new Set<Vertex>();
  const begin = (start: Vertex): void => {
    if (begun.has(start)) return;
    begun.add(start);
    // Of flows that meet, the one with the likeliest step of its own is the main one.
    for (const other of starts)
      if (meets(start, other) && bestApart(other, start) > bestApart(start, other) && placeOf(start) >= 0) begin(other);
    // What writes a field is told before what reads it.
    for (const other of starts) if (feeds(other, start) && !feeds(start, other)) begin(other);
    tell(start, flowOf(start));
  };
  for (const start of starts) begin(start);
  return [...new Set([...told, ...steps])];
}
