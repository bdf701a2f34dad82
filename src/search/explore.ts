import { partsOf } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import { type Hop, hopOf, runs } from '../query/flow.js';
import { candidatesFor, selectorOf } from '../query/select.js';
import { productFirst, standing } from '../query/symbols.js';
import { shortestPath } from '../query/trace.js';
import { type UnknownCall, unknownCallsIn } from '../query/uses.js';
import { compareSites, type GraphEdge, type GraphSymbol } from '../store/rows.js';
import { namedIn, type Reading, readingOf, type Source, sourceOf } from './context.js';
import { type Flow, FlowSearch } from './flow-search.js';
import type { QueryTerm } from './question-terms.js';
import { rank } from './rank.js';
import { Relevance } from './relevance.js';

const CANDIDATES = 400;
const FLOWS_A_PAGE = 3;
/** A third flow is told only within this many steps. A second always is: a question often has two halves. */
const STEPS_A_PAGE = 20;
/** A further flow must promise this share of what the first did. */
const FURTHER_FLOW = 0.14;
/** What a match in a name adds to one in a body. */
const NAME_WEIGHT = 0.7;
const MOST_NAMED = 12;
/** Of a longer function, only the lines around its call of the next step are read. */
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
  /** How an earlier step leads here. */
  hop?: Hop;
}

export interface ExploreResult extends Reading {
  query: string;
  flows: Step[][];
  /** Named in the question, or its best matches, and on no flow. */
  others: Shown[];
  /** Other relevant calls of the flows' central steps. */
  otherWaysIn: GraphEdge[];
  unresolved: UnknownCall[];
  /** Where the next best flow is most relevant. */
  anotherReading?: GraphSymbol;
}

function shown(
  graph: Graph,
  terms: readonly QueryTerm[],
  symbol: GraphSymbol,
  score: number,
  calls: readonly GraphEdge[],
): Shown {
  const { file, startLine, endLine } = symbol;
  const sites = calls
    .filter((call) => call.file === file && call.line >= startLine && call.line <= endLine)
    .map(({ line }) => line);
  const first = Math.max(startLine, Math.min((sites[0] ?? 0) - LONGEST_STEP / 3, endLine - LONGEST_STEP));
  const source = sourceOf(graph, terms, file, first, Math.min(endLine, first + LONGEST_STEP));
  const strength = NEXT_CALL * Math.max(1, ...source.matches);
  for (const line of sites) if (line - first < source.matches.length) source.matches[line - first] = strength;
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
function chainsBetween(graph: Graph, named: readonly GraphSymbol[]): Flow[] {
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
    branches: [],
    otherWaysIn: [],
  }));
}

/** A flow's steps in the order in which they run: each step's calls by their lines, depth first. */
function inOrder({ symbols, edges, branches }: Flow): { symbol: GraphSymbol; by?: GraphEdge; calls: GraphEdge[] }[] {
  const from = (position: number): ReturnType<typeof inOrder> => {
    const [symbol, trunk] = [symbols[position], edges[position]];
    if (!symbol) return [];
    const calls = [...branches.filter((edge) => edge.from === symbol), ...(trunk ? [trunk] : [])].sort(compareSites);
    return [
      { symbol, by: edges[position - 1], calls },
      ...calls.flatMap((edge) => (edge === trunk ? from(position + 1) : [{ symbol: edge.to, by: edge, calls: [] }])),
    ];
  };
  return from(0);
}

/** The flows of one page, and the first of the next. A page ends where its steps run out or the flows get much worse. */
function flowsOn(search: FlowSearch, page: number, most: number): { flows: Flow[]; next: Flow | undefined } {
  let flows: Flow[] = [];
  let next = search.next();
  for (let at = 1; at <= page && (next || flows.length > 0); at++) {
    flows = [];
    for (let steps = 0; next && flows.length < most; next = search.next()) {
      steps += next.symbols.length + next.branches.length;
      if (
        flows[0] &&
        ((flows.length > 1 && steps > STEPS_A_PAGE) || next.score < FURTHER_FLOW * flows.length ** 0.7 * flows[0].score)
      )
        break;
      if (flows.length === 0 || next.symbols.length > 1) flows.push(next);
    }
  }
  return { flows, next };
}

/** A call of a value may go anywhere. A name of one plain word, or one that nothing here bears, is most likely a library's. */
function mayContinueTheFlow(call: UnknownCall): boolean {
  if (call.reason === 'computed' || call.reason === 'function-value') return true;
  return partsOf(call.name).length > 1 && call.guesses.length > 0;
}

export function explore(graph: Graph, query: string, page = 1): ExploreResult {
  const named = namesIn(graph, query);
  const ranking = rank(graph, query, { count: CANDIDATES, nameWeight: NAME_WEIGHT, isLoose: true });
  const { terms, passages } = ranking;
  const relevance = new Relevance(
    graph,
    ranking,
    named.filter((symbol) => runs(graph, symbol)),
  );
  const matched = passages.slice(0, 5).reduce((bits, one) => bits | one.inText | one.inPath, 0);
  const reading = readingOf(graph, terms, matched, passages.length + named.length === 0);
  const isWeak = reading.isWeak && named.length === 0;
  const isList = named.length > 1;
  const { flows, next } = isList
    ? { flows: page === 1 ? chainsBetween(graph, named) : [], next: undefined }
    : flowsOn(new FlowSearch(graph, relevance), page, isWeak ? 1 : FLOWS_A_PAGE);

  // "How is a task spawned and polled" is told in that order.
  const place = ({ symbols }: Flow): number => {
    const positions = symbols.flatMap((symbol) =>
      relevance.of(symbol).about.flatMap((share, i) => (share === 1 ? [i] : [])),
    );
    return positions.reduce((a, b) => a + b, 0) / Math.max(1, positions.length);
  };
  const worthOf = (symbol: GraphSymbol): number =>
    named.includes(symbol) ? 1 : 0.2 + 0.6 * Math.min(1, relevance.of(symbol).relevance) ** 2;
  const stepsOf = (flow: Flow): Step[] =>
    inOrder(flow).map(({ symbol, by, calls }) => ({
      ...shown(graph, terms, symbol, worthOf(symbol), calls),
      hop: by && hopOf(graph, by),
    }));
  const told = (isList || !/\b(and|then)\b/.test(query) ? flows : flows.toSorted((a, b) => place(a) - place(b))).map(
    stepsOf,
  );
  const steps = new Set(told.flat().map(({ symbol }) => symbol));
  const fallback = steps.size === 0 && named.length === 0 ? passages.slice(0, 3).map(({ symbol }) => symbol) : [];
  const others = page === 1 ? [...new Set([...named, ...fallback])].filter((symbol) => !steps.has(symbol)) : [];
  return {
    query,
    flows: told,
    others: others.map((symbol) => shown(graph, terms, symbol, worthOf(symbol), [])),
    otherWaysIn: flows.flatMap((flow) => flow.otherWaysIn.filter(({ from }) => !steps.has(from)).slice(0, 3)),
    unresolved: [...steps].flatMap((symbol) => unknownCallsIn(graph, [symbol])).filter(mayContinueTheFlow),
    anotherReading: next?.symbols.toSorted((a, b) => worthOf(b) - worthOf(a))[0],
    ...reading,
    isWeak,
  };
}
