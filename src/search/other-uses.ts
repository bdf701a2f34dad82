// What else uses the functions that a question names: their triggers and registrations, which no flow downwards shows.
import type { Graph } from '../query/ask.js';
import { completenessOf, knownCallers } from '../query/callers.js';
import type { GraphSymbol, Site } from '../store/rows.js';

export interface OtherUses {
  symbol: GraphSymbol;
  /** In product code outside the steps: uses, and strings by which it may be looked up. */
  uses: (Site & { from?: GraphSymbol; text: string })[];
  /** Occurrences in product code that are not bound. */
  possible: number;
  /** No product code is known to use it, the steps included. */
  isUnused: boolean;
}

export function otherUsesOf(graph: Graph, symbol: GraphSymbol, steps: ReadonlySet<GraphSymbol>): OtherUses {
  const { uses, through } = knownCallers(graph, [symbol]);
  const { possible, mentions, calledBy } = completenessOf(graph, [symbol]);
  const known = [...uses, ...through].filter(({ kind, from }) => kind !== 'imports' && !from.isTest);
  const strings = mentions.filter(({ isTest }) => !isTest);
  const others = [...known.filter(({ from }) => !steps.has(from)), ...strings.slice(0, 2)].map((site) => {
    const { file, line, column } = site;
    return { file, line, column, from: 'from' in site ? site.from : undefined, text: graph.sources.line(file, line) };
  });
  return {
    symbol,
    uses: [...new Map(others.map((site) => [`${site.file}:${site.line}`, site])).values()],
    possible: possible.filter(({ isTest }) => !isTest).length,
    isUnused: known.length + strings.length + calledBy.length === 0,
  };
}
