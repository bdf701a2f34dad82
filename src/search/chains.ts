// The chain of calls that tells the most: it passes through likely steps, and at best leads from a route to a table.
import type { Relevance } from './relevance.js';
import { canBeStep, isWrite, type Link, type Vertex } from './subgraph.js';

const LONGEST = 12;
/** What each adds to a chain's worth, against 1 for a function that is certain to be a step. */
const WORTH = { function: -0.04, route: 0.1, bridge: 0.15, table: 0.3, guess: -0.3 };

export interface Chain {
  last: Vertex;
  before?: Chain;
  worth: number;
}

export function verticesOf({ last, before }: Chain): Vertex[] {
  return before ? [...verticesOf(before), last] : [last];
}

function passes(chain: Chain | undefined, vertex: Vertex): boolean {
  return chain !== undefined && (chain.last === vertex || passes(chain.before, vertex));
}

function worthOfStep(relevance: Relevance, vertex: Vertex): number {
  if (!canBeStep(vertex)) return 0;
  if (vertex.symbol.kind === 'route') return WORTH.route;
  const written = vertex.data.filter(({ to, edges }) => to.symbol.kind === 'table' && edges.some(isWrite));
  const table = Math.max(0, ...written.map(({ to }) => relevance.nameMatch(to)));
  return vertex.belief + WORTH.function + WORTH.table * table * Math.sqrt(vertex.belief);
}

function worthOfLink({ from, to, strength, edges: [{ kind, confidence, rule }] }: Link): number {
  if (rule === 'middleware' || !to.runs) return -Infinity;
  if (confidence === 'guess') return WORTH.guess * (1.3 - strength);
  return kind === 'bridges' ? WORTH.bridge * Math.min(1, 10 * (from.belief + to.belief)) : 0;
}

/** What is `told` already adds nothing to a chain's worth, and costs nothing. */
export function bestChain(relevance: Relevance, told: ReadonlySet<Vertex>): Chain | undefined {
  const { vertices } = relevance.subgraph;
  const worths = vertices.map((vertex) => (told.has(vertex) ? 0 : worthOfStep(relevance, vertex)));
  /** By position: the best chain that ends there. */
  const best = vertices.map((last): Chain => ({ last, worth: worths[last.position] as number }));
  let grown = best.filter(({ last, worth }) => last.runs && worth > 0);
  for (let length = 1; length < LONGEST; length++) {
    const longer = new Map<Vertex, Chain>();
    for (const before of grown) {
      for (const link of before.last.callees) {
        const { from, to } = link;
        const isOld = told.has(from) && told.has(to);
        const worth = before.worth + (isOld ? 0 : worthOfLink(link)) + (worths[to.position] as number);
        if (worth <= (best[to.position] as Chain).worth || passes(before, to)) continue;
        const chain = { last: to, before, worth };
        best[to.position] = chain;
        longer.set(to, chain);
      }
    }
    grown = [...longer.values()];
  }
  return best.reduce<Chain | undefined>((a, b) => (b.worth > (a?.worth ?? 0) ? b : a), undefined);
}
