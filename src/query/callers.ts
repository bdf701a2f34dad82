import { compareEdges, type GraphEdge, type GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { type BlindSpot, blindSpotsFor, type Mentions, mentionsOf } from './mentions.js';
import { type Counted, counted, type Selection } from './select.js';
import {
  constructorsOf,
  dispatchesFrom,
  dispatchesInto,
  familyOf,
  isCall,
  isHolding,
  productFirst,
} from './symbols.js';
import { couldMean, quoted, type UnknownUse, type Use } from './uses.js';

/** Beyond this many namesakes, finding the other occurrences of a name would cost more than it tells. */
const MOST_NAMESAKES = 40;

export interface Relative {
  relation: 'overrides' | 'overridden by' | 'held by' | 'declared at';
  symbol: GraphSymbol;
}

export interface CallersResult {
  symbols: Selection['symbols'];
  /** Calls first, then other uses, then imports. Tests are among them. */
  uses: Use[];
  /** Calls of what it overrides or is held by, which may arrive here. */
  through: Use[];
  /** Unresolved uses of its name that could mean it. */
  guesses: UnknownUse[];
  /** Other unresolved uses of its name, such as calls of a parameter named so. */
  unresolved: UnknownUse[];
  relatives: Relative[];
  sameName: Counted[];
  /** Absent when the name is too common to account for. */
  mentions?: Mentions;
  blindSpots: BlindSpot[];
}

function rank(edge: GraphEdge): number {
  return edge.kind === 'handles' ? 0 : isCall(edge) ? 1 : edge.kind === 'imports' ? 3 : 2;
}

/** The edges that use these symbols. A type is used by whatever calls its constructors. */
export function usesOf(graph: Graph, symbols: readonly GraphSymbol[]): GraphEdge[] {
  const targets = new Set(symbols.flatMap((symbol) => [symbol, ...constructorsOf(graph, symbol)]));
  const edges = [...targets]
    .flatMap((symbol) => graph.reader.incoming(symbol))
    .filter((edge) => edge.kind !== 'dispatches')
    .sort((a, b) => rank(a) - rank(b) || compareEdges(a, b));
  // `new A()` may link to the class and to its constructor, and a handler is also passed as a value: each is one use.
  const bound = new Set(edges.filter(({ kind }) => kind === 'handles').map(({ file, line }) => `${file}:${line}`));
  const seen = new Set<string>();
  return edges.filter(({ kind, file, line, column, from }) => {
    const place = `${file}:${line}:${column}:${from.row}`;
    return !(kind === 'references' && bound.has(`${file}:${line}`)) && !seen.has(place) && seen.add(place);
  });
}

/** Unresolved sites that bear the symbol's name, in its language family. */
export function unresolvedUsesOf(graph: Graph, symbol: GraphSymbol): Pick<CallersResult, 'guesses' | 'unresolved'> {
  const sites = graph.reader
    .unresolvedNamed(symbol.name)
    .filter((site) => familyOf(site.from.home) === familyOf(symbol.home))
    .sort((a, b) => Number(a.from.isTest) - Number(b.from.isTest))
    .map((site) => quoted(graph, site));
  return {
    guesses: sites.filter((site) => couldMean(site, symbol)),
    unresolved: sites.filter((site) => !couldMean(site, symbol)),
  };
}

export function relativesOf(graph: Graph, symbols: readonly GraphSymbol[]): Relative[] {
  const declarations = symbols.flatMap((symbol) => graph.reader.declarationsOf(symbol));
  return [
    ...declarations.map((symbol): Relative => ({ relation: 'declared at', symbol })),
    ...dispatchesInto(graph, symbols).map(
      (edge): Relative => ({ relation: isHolding(edge) ? 'held by' : 'overrides', symbol: edge.from }),
    ),
    ...dispatchesFrom(graph, symbols)
      .filter((edge) => !isHolding(edge))
      .map((edge) => edge.to)
      .sort(productFirst)
      .map((symbol): Relative => ({ relation: 'overridden by', symbol })),
  ];
}

export function callers(graph: Graph, { symbols }: Selection): CallersResult {
  const { reader } = graph;
  const [symbol] = symbols;
  const uses = usesOf(graph, symbols);
  const relatives = relativesOf(graph, symbols);
  const through = relatives
    .filter(({ relation }) => relation === 'overrides' || relation === 'held by')
    .flatMap((relative) => reader.incoming(relative.symbol).filter((edge) => isCall(edge) || edge.kind === 'handles'));
  const { guesses, unresolved } = unresolvedUsesOf(graph, symbol);

  const hasName = symbol.kind !== 'file' && symbol.kind !== 'route';
  const named = hasName ? reader.symbolsNamed(symbol.name).filter((other) => other.name === symbol.name) : [];
  const related = new Set([...symbols, ...relatives.map((relative) => relative.symbol)]);
  const isOwnConstructor = (other: GraphSymbol): boolean =>
    other.kind === 'constructor' && other.parentRow === symbol.row;
  const namesakes = named.filter((other) => !related.has(other) && !isOwnConstructor(other)).sort(productFirst);
  const known = (): { file: string; line: number }[] => [
    ...named,
    ...related,
    ...uses,
    ...guesses,
    ...unresolved,
    ...named.flatMap((other) => (symbols.includes(other) ? [] : usesOf(graph, [other]))),
  ];
  const isAccountable = hasName && symbol.kind !== 'constructor' && named.length <= MOST_NAMESAKES;
  return {
    symbols,
    uses: uses.map((edge) => quoted(graph, edge)),
    through: through.map((edge) => quoted(graph, edge)),
    guesses,
    unresolved,
    relatives,
    sameName: symbol.kind === 'constructor' ? [] : namesakes.map((other) => counted(graph, other)),
    mentions: isAccountable ? mentionsOf(graph, symbol.name, known()) : undefined,
    blindSpots: blindSpotsFor(graph, symbol.name, (file) => familyOf(file) === familyOf(symbol.home)),
  };
}
