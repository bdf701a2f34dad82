import { FileFlag } from '../facts/graph.js';
import { partsOf, wordsIn } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import { type Excerpt, excerptOf } from '../query/node.js';
import { candidatesFor, selectorOf } from '../query/select.js';
import { groupBy, isCall, isType, standing } from '../query/symbols.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import { conceptsOf, coverage, matcherOf, type QueryTerm, weighLines, wordsMatched } from './question-terms.js';
import { type Passage, type Ranking, rank } from './rank.js';
import { termsOf } from './words/terms.js';

const CANDIDATES = 100;
/** Below this share of the question's words, the best match is called weak. */
const WEAK = 0.3;
const MOST_NAMESAKES = 6;
const PLACES_A_PAGE = 20;
/** What a match in a name adds to one in a body. */
const NAME_WEIGHT = 0.3;
/** A place with lower odds than this is not worth naming. */
const LEAST_ODDS = 0.015;
/** What each sign adds to a passage's log-odds. Rounded from a fit to the lines that commits changed, given their subjects. */
const SIGN = {
  text: 4.2,
  file: 2,
  coverage: 2.2,
  name: 0.7,
  wholeName: 0.3,
  wholeFileName: 0.6,
  size: 0.3,
  caller: 1.1,
  callee: 0.3,
  named: 1,
  test: -2.5,
};

export interface Source extends Excerpt {
  /** For each line, how strongly it matches the question. */
  matches: number[];
}

export interface Place {
  symbol: GraphSymbol;
  selector: string;
  /** Its odds of being the place that is wanted, against 1 for the best. */
  score: number;
  matched: string[];
  /** The question names it. */
  isNamed: boolean;
  /** A use of it by a better place, or of a better place by it. */
  link?: GraphEdge;
  /** The passages that matched, each with a score like the place's. */
  passages: { score: number; source: Source }[];
  /** The line that declares it, for a passage that begins further down. */
  opening: string;
}

/** What is said of the question's words, whatever was found. */
export interface Reading {
  /** Words that are nowhere in the code. */
  unmatched: string[];
  isWeak: boolean;
  /** When nothing matched: the largest folders. */
  modules: { folder: string; files: number }[];
}

export interface ContextResult extends Reading {
  task: string;
  places: Place[];
  /** Further places, on later pages. */
  weaker: number;
  /** Routes and outside callers by which the best places are reached. */
  entries: GraphEdge[];
  related: GraphSymbol[];
  /** Uses of the best places in tests. */
  tests: GraphEdge[];
}

export interface ContextOptions {
  maxNodes?: number;
  includeCode?: boolean;
  page?: number;
}

/** The symbols that a question names in so many words: `Cart.total`, `applyCoupon`, `src/cart.ts`, `POST /orders`. */
export function namedIn(graph: Graph, question: string): GraphSymbol[] {
  const tokens =
    question.match(/\b[A-Z]{3,7} \/\S*|`[^`]+`|[\p{L}\p{N}_$][\p{L}\p{N}_$.:#/-]*[\p{L}\p{N}_$](?:\(\))?/gu) ?? [];
  const isCode = (token: string): boolean => tokens.length === 1 || /[\p{Ll}\d]\p{Lu}|[_.:#/`(]/u.test(token);
  return [...new Set(tokens.filter(isCode).slice(0, 20))].flatMap((token) => {
    const found = candidatesFor(graph, token.replaceAll('`', ''));
    const best = Math.min(...found.slice(0, 1000).map(standing));
    const meant = found.filter((symbol) => standing(symbol) === best);
    return meant.length > MOST_NAMESAKES ? [] : meant;
  });
}

export function readingOf({ reader }: Graph, terms: readonly QueryTerm[], bits: number, isEmpty: boolean): Reading {
  const sources = isEmpty ? reader.files().filter((file) => !(file.flags & (FileFlag.Test | FileFlag.Manifest))) : [];
  const folders = groupBy(sources, ({ path }) => path.split('/').slice(0, -1).slice(0, 2).join('/') || '.');
  return {
    unmatched: conceptsOf(terms).flatMap(({ word, weight }) => (weight === 0 ? [word] : [])),
    isWeak: coverage(terms, bits) < WEAK,
    modules: [...folders]
      .map(([folder, files]) => ({ folder, files: files.length }))
      .sort((a, b) => b.files - a.files)
      .slice(0, 12),
  };
}

export function sourceOf(
  graph: Graph,
  terms: readonly QueryTerm[],
  file: string,
  startLine: number,
  endLine: number,
): Source {
  const excerpt = excerptOf(graph, file, startLine, endLine);
  return { ...excerpt, matches: weighLines(terms, excerpt.lines).map((weight) => Math.round(weight * 10) / 10) };
}

function rounded(score: number): number {
  return Math.round(score * 1000) / 1000;
}

interface Candidate {
  symbol: GraphSymbol;
  /** The likeliest first, each with its odds against the likeliest of all for a score. */
  passages: Passage[];
  score: number;
  isNamed: boolean;
}

/** Text finds the passages, and a named symbol is among them whatever its words. */
function withNamed(passages: readonly Passage[], named: readonly GraphSymbol[]): Passage[] {
  const { score = 1, fileScore = 0 } = passages[0] ?? {};
  const missing = named.filter((symbol) => !passages.some((passage) => passage.symbol === symbol));
  return passages.concat(
    missing.map((symbol) => {
      const { startLine } = symbol;
      const endLine = Math.min(symbol.endLine, startLine + 60);
      return { symbol, startLine, endLine, score, fileScore, length: 50, inText: 0, inName: 0, inPath: 0 };
    }),
  );
}

/** Weighs what the text and the graph say of each passage. A callee of a good match is often where the change belongs. */
function candidatesOf(
  { terms, passages }: Ranking,
  edges: readonly GraphEdge[],
  named: readonly GraphSymbol[],
): Candidate[] {
  const top = passages[0]?.score ?? 1;
  const matches = new Map(passages.toReversed().map(({ symbol, score }) => [symbol, score / top]));
  const [byCaller, byCallee] = [new Map<GraphSymbol, number>(), new Map<GraphSymbol, number>()];
  for (const { from, to } of edges.filter((edge) => !isType(edge.to))) {
    byCaller.set(to, Math.max(byCaller.get(to) ?? 0, matches.get(from) ?? 0));
    byCallee.set(from, Math.max(byCallee.get(from) ?? 0, matches.get(to) ?? 0));
  }
  const wantsTests = terms.some(({ term }) => term === 'test');
  const bitsIn = matcherOf(terms);
  // Every word of a name is in the question.
  const isSpelledOut = (name: string): number => {
    const parts = wordsIn(name)
      .flatMap(partsOf)
      .filter((part) => termsOf(part).length > 0);
    return Number(parts.length > 0 && parts.every((part) => bitsIn(part) !== 0));
  };
  const logOdds = passages.map(
    ({ symbol, score, fileScore, length, inText, inName, inPath }) =>
      (SIGN.text * score + SIGN.file * fileScore) / top +
      SIGN.coverage * coverage(terms, inText | inPath) +
      SIGN.name * coverage(terms, inName) +
      SIGN.wholeName * isSpelledOut(symbol.kind === 'file' ? '' : symbol.name) +
      SIGN.wholeFileName * isSpelledOut(symbol.file.replace(/.*\/|\.\w+$/g, '')) +
      SIGN.size * Math.log(length) +
      SIGN.caller * (byCaller.get(symbol) ?? 0) +
      SIGN.callee * (byCallee.get(symbol) ?? 0) +
      (named.includes(symbol) ? SIGN.named : 0) +
      (symbol.isTest && !wantsTests ? SIGN.test : 0),
  );
  const best = Math.max(...logOdds);
  const weighed = passages
    .map((passage, i) => ({ ...passage, score: Math.exp((logOdds[i] ?? 0) - best) }))
    .sort((a, b) => b.score - a.score);
  return [...groupBy(weighed, ({ symbol }) => symbol)].map(([symbol, own]) => ({
    symbol,
    passages: own,
    score: own[0]?.score ?? 0,
    isNamed: named.includes(symbol),
  }));
}

export function context(
  graph: Graph,
  task: string,
  { maxNodes = PLACES_A_PAGE, includeCode = true, page = 1 }: ContextOptions = {},
): ContextResult {
  const { reader } = graph;
  const { terms, passages: found } = rank(graph, task, {
    count: Math.max(CANDIDATES, maxNodes * 3),
    nameWeight: NAME_WEIGHT,
  });
  const named = namedIn(graph, task);
  const passages = withNamed(found, named);
  const edges = reader.edgesAmong(passages.map(({ symbol }) => symbol));
  const ranked = candidatesOf({ terms, passages }, edges, named);
  const bitsOf = ({ passages: own }: Candidate): number => own.reduce((bits, one) => bits | one.inText | one.inPath, 0);
  const reading = readingOf(
    graph,
    terms,
    ranked.slice(0, 3).reduce((bits, one) => bits | bitsOf(one), 0),
    ranked.length === 0,
  );
  const isWeak = reading.isWeak && !ranked[0]?.isNamed;
  const size = isWeak ? Math.min(3, maxNodes) : maxNodes;
  const worthy = ranked.filter(({ score }) => score >= LEAST_ODDS);
  const shown = worthy.slice((page - 1) * size, page * size);

  const places = shown.map((candidate, i): Place => {
    const { symbol, score, isNamed, passages: own } = candidate;
    const better = new Set(shown.slice(0, i).map((other) => other.symbol));
    const links = edges.filter(
      ({ from, to }) => (from === symbol && better.has(to)) || (to === symbol && better.has(from)),
    );
    return {
      symbol,
      selector: selectorOf(graph, symbol),
      score: rounded(score),
      matched: wordsMatched(terms, bitsOf(candidate)),
      isNamed,
      link: links.find(isCall) ?? links[0],
      passages: (includeCode ? own.slice(0, 4) : []).map((passage) => ({
        score: rounded(passage.score),
        source: sourceOf(graph, terms, symbol.file, passage.startLine, passage.endLine),
      })),
      opening: symbol.kind === 'file' ? '' : graph.sources.line(symbol.file, symbol.line),
    };
  });
  const symbols = new Set(places.map(({ symbol }) => symbol));
  const leading = [...symbols].filter((symbol) => symbol.kind !== 'file').slice(0, 3);
  const incoming = leading
    .flatMap((symbol) => reader.incoming(symbol))
    .filter((edge) => edge.kind !== 'imports' && !symbols.has(edge.from));
  const firstBy = (uses: GraphEdge[], keyOf: (edge: GraphEdge) => unknown): GraphEdge[] =>
    [...groupBy(uses, keyOf).values()].flatMap((group) => group.slice(0, 1)).slice(0, 10);
  const entries = incoming.filter(
    (edge) => !edge.from.isTest && (isCall(edge) || edge.kind === 'handles' || edge.kind === 'bridges'),
  );
  const types = leading.flatMap((symbol) => reader.outgoing(symbol)).filter(({ to }) => isType(to) && !symbols.has(to));
  return {
    task,
    places,
    weaker: Math.max(0, worthy.length - page * size),
    entries: firstBy(
      entries.sort((a, b) => Number(isCall(a)) - Number(isCall(b))),
      (edge) => edge.from,
    ),
    related: firstBy(types, (edge) => edge.to).map((edge) => edge.to),
    tests: firstBy(
      incoming.filter((edge) => edge.from.isTest),
      (edge) => edge.file,
    ),
    ...reading,
    isWeak,
  };
}
