// What to read for a task: the likeliest places with their source, and what leads to them.

import type { Guard } from '../facts/layout.js';
import type { Graph } from '../query/ask.js';
import { type Excerpt, excerptOf } from '../query/node.js';
import { selectorOf } from '../query/select.js';
import { groupBy, isCall, isType } from '../query/symbols.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import { proseIn } from './line-kinds.js';
import { rounded, shares } from './model.js';
import { placesFor } from './places.js';
import type { Matcher } from './question-terms.js';
import type { Passage } from './rank.js';
import { type Reading, readingOf } from './reading.js';
import { PLACE } from './weights.js';

const CANDIDATES = 150;
const PLACES_A_PAGE = 20;
const WEAK_PLACES = 3;
/** A place with lower odds than this is not worth naming. */
const LEAST_ODDS = 0.005;
const MOST_PASSAGES = 4;
/** In lines. Longer documentation is a manual, of which the beginning is enough. */
const LONGEST_DOC = 8;
/** What a named function calls is worth naming, whatever its odds, while there are fewer places than this. */
const FEW_PLACES = 6;
/** So many of the best places may be shown whole, up to these lengths. A type's methods are places of their own. */
const WHOLE = { places: 5, lines: 400, typeLines: 30 };

export interface Source extends Excerpt {
  /** For each line, how strongly it matches the question. */
  matches: number[];
  /** The lines that are only a comment or a string. */
  prose: number[];
  /** The conditions that begin in it. */
  guards: Guard[];
}

export interface Whole extends Excerpt {
  /** The lines of its documentation after the first few, where that stands inside it. */
  manual: number[];
}

export interface Place {
  symbol: GraphSymbol;
  selector: string;
  /** Its odds of being the place that is wanted, against 1 for the best. */
  score: number;
  matched: string[];
  /** The task names it, or one of its stack frames lies here. */
  why?: 'named' | 'frame';
  /** A use of it by a better place, or of a better place by it. */
  link?: GraphEdge;
  /** The passages that matched, each with a score like the place's. */
  passages: { score: number; source: Source }[];
  /** All its lines, if it is one of the best and not too long to be shown whole. */
  whole?: Whole;
  /** The line that declares it, for a passage that begins further down. */
  opening: string;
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

const numbersOf = ({ startLine, lines }: Excerpt): number[] => lines.map((_, i) => startLine + i);

function sourceOf(graph: Graph, matcher: Matcher, { symbol: { file }, startLine, endLine }: Passage): Source {
  const excerpt = excerptOf(graph, file, startLine, endLine);
  return {
    ...excerpt,
    matches: excerpt.lines.map((line) => Math.round(matcher.weigh(line) * 10) / 10),
    prose: numbersOf(excerpt).filter(proseIn(graph, file)),
    guards: graph.sources.layout(file).guards.filter(({ head }) => head[0] >= startLine && head[1] <= endLine),
  };
}

function wholeOf(graph: Graph, symbol: GraphSymbol): Whole {
  const excerpt = excerptOf(graph, symbol.file, symbol.startLine, symbol.endLine);
  const isProse = proseIn(graph, symbol.file);
  const numbers = numbersOf(excerpt);
  const start = graph.reader.docOf(symbol) ? numbers.findIndex((line) => line > symbol.line && isProse(line)) : -1;
  const end = numbers.findIndex((line, i) => i > start && !isProse(line) && excerpt.lines[i]?.trim());
  return { ...excerpt, manual: start >= 0 && end - start > LONGEST_DOC ? numbers.slice(start + 2, end) : [] };
}

export function context(
  graph: Graph,
  task: string,
  { maxNodes = PLACES_A_PAGE, includeCode = true, page = 1 }: ContextOptions = {},
): ContextResult {
  const { reader } = graph;
  const { ranking, candidates, edges } = placesFor(graph, task, Math.max(CANDIDATES, maxNodes * 3));
  const beliefs = shares(
    PLACE,
    candidates.map(({ signals }) => signals),
  );
  const passages = candidates
    .map((one, i) => ({ ...one, belief: beliefs[i] ?? 0 }))
    .sort((a, b) => b.belief - a.belief);
  const ranked = [...groupBy(passages, ({ symbol }) => symbol)]
    .map(([symbol, own]) => ({ symbol, own, belief: own.reduce((sum, { belief }, i) => sum + belief / (i + 1), 0) }))
    .sort((a, b) => b.belief - a.belief);
  const top = ranked[0]?.belief ?? 1;
  const found = ranked
    .slice(0, 3)
    .flatMap(({ symbol, own }) => [...own.flatMap(({ terms }) => terms), ...ranking.matcher.termsIn(symbol.file)]);
  const reading = readingOf(graph, ranking.terms, found);
  const isWeak = reading.isWeak && !task.trim().includes('\n') && !ranked[0]?.own[0]?.why;
  const size = isWeak ? Math.min(WEAK_PLACES, maxNodes) : maxNodes;
  const worthy = ranked.filter(
    ({ belief, own }, i) => belief >= LEAST_ODDS * top || (i < FEW_PLACES && own[0]?.signals.calledByNamed),
  );
  const shown = worthy.slice((page - 1) * size, page * size);

  const places = shown.map(({ symbol, own, belief }, i): Place => {
    const { file, startLine, endLine } = symbol;
    const better = new Set(shown.slice(0, i).map((other) => other.symbol));
    const links = edges.filter(
      ({ from, to }) => (from === symbol && better.has(to)) || (to === symbol && better.has(from)),
    );
    const terms = own.flatMap((passage) => passage.terms).filter(({ isCompound }) => !isCompound);
    const mayBeWhole =
      includeCode &&
      i < WHOLE.places &&
      symbol.kind !== 'file' &&
      symbol.kind !== 'module' &&
      endLine - startLine < (isType(symbol) ? WHOLE.typeLines : WHOLE.lines);
    return {
      symbol,
      selector: selectorOf(graph, symbol),
      score: rounded(belief / top),
      matched: [...new Set(terms.sort((a, b) => b.weight - a.weight).map(({ word }) => word))],
      why: own[0]?.why,
      link: links.find(isCall) ?? links[0],
      passages: (includeCode ? own.slice(0, MOST_PASSAGES) : []).map((passage) => ({
        score: rounded(passage.belief / top),
        source: sourceOf(graph, ranking.matcher, passage),
      })),
      whole: mayBeWhole ? wholeOf(graph, symbol) : undefined,
      opening: symbol.kind === 'file' ? '' : graph.sources.line(file, symbol.line),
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
