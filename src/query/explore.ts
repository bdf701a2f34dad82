import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { namedIn, type Reading, readingOf, type Source, sourceOf } from './context.js';
import { type Hop, hopOf, runs } from './flow.js';
import { type Chain, FlowSearch } from './flow-search.js';
import { type QueryTerm, rank } from './rank.js';
import { candidatesFor, selectorOf } from './select.js';
import { productFirst, standing } from './symbols.js';
import { shortestPath } from './trace.js';
import { T } from './tune.js';
import { type UnknownCall, unknownCallsIn } from './uses.js';

const CANDIDATES = 400;
const FLOWS_A_PAGE = 2;
const MOST_NAMED = 12;
/** Of a longer function, only the lines around its call of the next step and its best passage are read. */
const LONGEST_STEP = 150;
/** The call of the next step counts as a match this many times stronger than any word. */
const NEXT_CALL = 1.5;

export interface Shown {
  symbol: GraphSymbol;
  selector: string;
  opening: string;
  passages: { score: number; source: Source }[];
}

export interface Step extends Shown {
  /** How the step before leads here. */
  hop?: Hop;
}

export interface ExploreResult extends Reading {
  query: string;
  flows: Step[][];
  /** Named in the question, or its best matches, and on no flow. */
  others: Shown[];
  unresolved: UnknownCall[];
  /** Where the next best flow is most relevant. */
  anotherReading?: GraphSymbol;
}

function shown(graph: Graph, terms: readonly QueryTerm[], symbol: GraphSymbol, score: number, next?: GraphEdge): Shown {
  const site =
    next?.file === symbol.file && next.line >= symbol.startLine && next.line <= symbol.endLine ? next.line : undefined;
  const isLong = symbol.endLine - symbol.startLine > LONGEST_STEP;
  const first = isLong && site ? Math.max(symbol.startLine, site - LONGEST_STEP / 2) : symbol.startLine;
  const source = sourceOf(graph, terms, symbol.file, first, Math.min(symbol.endLine, first + LONGEST_STEP));
  if (site && site - first < source.matches.length)
    source.matches[site - first] = NEXT_CALL * Math.max(1, ...source.matches);
  const opening = symbol.kind === 'file' ? '' : graph.sources.line(symbol.file, symbol.line);
  return {
    symbol,
    selector: selectorOf(graph, symbol),
    opening,
    passages: [{ score: Math.round(score * 100) / 100, source }],
  };
}

/** A list of names, however plain, means those symbols. A sentence means only those that look like code. */
function namesIn(graph: Graph, query: string): GraphSymbol[] {
  const words = query.split(/[\s,]+/).filter(Boolean);
  const found = words.length <= MOST_NAMED ? words.map((word) => candidatesFor(graph, word).sort(productFirst)) : [[]];
  if (found.some((symbols) => symbols.length === 0 || symbols.every((symbol) => symbol.isLocal)))
    return namedIn(graph, query).slice(0, MOST_NAMED);
  const meant = found.flatMap((symbols) =>
    symbols.filter((symbol) => standing(symbol) === standing(symbols[0] ?? symbol)).slice(0, 3),
  );
  return [...new Set(meant)].slice(0, MOST_NAMED);
}

/** The paths that join named symbols, each to the nearest of the others, strung together where they meet. */
function chainsBetween(graph: Graph, named: readonly GraphSymbol[]): Chain[] {
  const paths = named
    .map((from) =>
      shortestPath(
        graph,
        from,
        named.filter((other) => other !== from),
      ),
    )
    .filter((edges) => edges.length > 0);
  const chains: GraphEdge[][] = [];
  const isContinuation = (edges: GraphEdge[]): number =>
    Number(paths.some((other) => other.at(-1)?.to === edges[0]?.from));
  const waiting = [...paths].sort((a, b) => isContinuation(a) - isContinuation(b));
  for (let chain = waiting.shift(); chain; chain = waiting.shift()) {
    const edges = [...chain];
    for (let at = 0; at >= 0; ) {
      at = waiting.findIndex((other) => other[0]?.from === edges.at(-1)?.to);
      if (at >= 0) edges.push(...waiting.splice(at, 1).flat());
    }
    chains.push(edges);
  }
  return chains.map((edges) => ({
    symbols: [...edges.slice(0, 1).map((edge) => edge.from), ...edges.map((edge) => edge.to)],
    edges,
    score: 1,
  }));
}

export function explore(graph: Graph, query: string, page = 1): ExploreResult {
  const named = namesIn(graph, query);
  const ranking = rank(graph, query, { count: CANDIDATES, nameWeight: T.eName, isLoose: true });
  const { terms, passages } = ranking;
  const search = new FlowSearch(
    graph,
    ranking,
    named.filter((symbol) => runs(graph, symbol)),
  );
  const reading = readingOf(
    graph,
    terms,
    passages.slice(0, 5).reduce((bits, one) => bits | one.inText | one.inPath, 0),
    passages.length + named.length === 0,
  );
  const isWeak = reading.isWeak && named.length === 0;

  let chains: Chain[] = [];
  let next: Chain | undefined;
  if (named.length > 1) chains = page === 1 ? chainsBetween(graph, named) : [];
  else next = search.next();
  for (let at = 1; at <= page && named.length <= 1; at++) {
    chains = [];
    while (
      next &&
      chains.length < (isWeak ? 1 : FLOWS_A_PAGE) &&
      next.score >= T.second * (chains[0]?.score ?? -Infinity)
    ) {
      chains.push(next);
      next = search.next();
    }
  }
  // "How is a task spawned and polled" is told in that order.
  const place = ({ symbols }: Chain): number => {
    const shares = search.concepts.map(
      (_, i) => symbols.filter((symbol) => search.appraise(symbol).about[i] === 1).length,
    );
    return (
      shares.reduce((sum, share, i) => sum + share * i, 0) /
      Math.max(
        1,
        shares.reduce((a, b) => a + b, 0),
      )
    );
  };
  const worthOf = (symbol: GraphSymbol, chain?: Chain): number =>
    named.includes(symbol)
      ? 1
      : (0.55 + 0.4 * Math.min(1, search.appraise(symbol).relevance)) * (chain === chains[0] ? 1 : 0.9);
  const flows = (named.length > 1 ? chains : [...chains].sort((a, b) => place(a) - place(b))).map((chain) =>
    chain.symbols.map((symbol, i): Step => {
      const before = chain.edges[i - 1];
      return {
        ...shown(graph, terms, symbol, worthOf(symbol, chain), chain.edges[i]),
        hop: before && hopOf(graph, before),
      };
    }),
  );
  const steps = new Set(chains.flatMap((chain) => chain.symbols));
  const fallback = steps.size === 0 && named.length === 0 ? passages.slice(0, 3).map(({ symbol }) => symbol) : [];
  const others = page === 1 ? [...new Set([...named, ...fallback])].filter((symbol) => !steps.has(symbol)) : [];
  const relevance = (symbol: GraphSymbol): number => search.appraise(symbol).relevance;
  return {
    query,
    flows,
    others: others.map((symbol) => shown(graph, terms, symbol, worthOf(symbol))),
    unresolved: [...steps].flatMap((symbol) => unknownCallsIn(graph, [symbol])),
    anotherReading: next && [...next.symbols].sort((a, b) => relevance(b) - relevance(a))[0],
    ...reading,
    isWeak,
  };
}
