// A random walk over the part of the graph that has been read.
import type { Vertex } from './subgraph.js';

type Way = 'callers' | 'callees' | 'users' | 'data';

export const DOWN: readonly Way[] = ['callees'];
export const UP: readonly Way[] = ['callers'];
export const ANY_WAY: readonly Way[] = ['callers', 'callees', 'users', 'data'];

/** At each vertex the walk may end, as if by this many further links. */
const ENDING = 0.5;
const NEGLIGIBLE = 1e-5;
const LINES_A_CALL = 4;

/** The links that were not read count too, or a walk would pour through the few that were. */
function degreeOf(vertex: Vertex, way: Way): number {
  const { length } = vertex[way];
  const { isExpanded, runs, uses, symbol } = vertex;
  if (isExpanded && (length > 0 || way === 'callees')) return length;
  if (way === 'callees') return Math.max(length, (symbol.endLine - symbol.startLine) / LINES_A_CALL);
  return way === (runs ? 'callers' : 'users') ? Math.max(length, uses / 2) : length;
}

/** How often each vertex is visited after the start, by position. */
export function walk(
  vertices: readonly Vertex[],
  start: readonly number[],
  ways: readonly Way[],
  length: number,
): Float64Array {
  const visits = new Float64Array(vertices.length);
  let mass = Float64Array.from(start);
  for (let step = 0; step < length; step++) {
    const moved = new Float64Array(vertices.length);
    for (const vertex of vertices) {
      const here = mass[vertex.position] as number;
      if (here < NEGLIGIBLE) continue;
      let degree = ENDING;
      for (const way of ways) degree += degreeOf(vertex, way);
      for (const way of ways) {
        for (const { from, to, strength } of vertex[way])
          (moved[(from === vertex ? to : from).position] as number) += (here * strength) / degree;
      }
    }
    for (let i = 0; i < moved.length; i++) (visits[i] as number) += moved[i] as number;
    mass = moved;
  }
  return visits;
}
