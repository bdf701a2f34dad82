// Places where something is used, known or not.
import type { Confidence, EdgeKind, UnresolvedReason } from '../facts/graph.js';
import type { GraphEdge, GraphSymbol, Site, UnresolvedSite } from '../store/rows.js';
import type { Graph } from './ask.js';
import { familyOf, isCall, isCallable, isMember, isType, productFirst } from './symbols.js';

export interface Use extends GraphEdge {
  text: string;
}

export interface UnknownUse extends Site {
  kind: EdgeKind;
  from: GraphSymbol;
  name: string;
  reason: UnresolvedReason;
  text: string;
}

export interface UnknownCall extends UnknownUse {
  /** What it might call, by name alone. */
  guesses: GraphSymbol[];
}

export function quoted<T extends Site>({ sources }: Graph, site: T): T & { text: string } {
  return { ...site, text: sources.line(site.file, site.line) };
}

export function weaker(a: Confidence, b: Confidence): Confidence {
  return a === 'guess' || b === 'guess' ? 'guess' : a === 'exact' ? b : a;
}

/** Whether, by its name alone, an unresolved site could mean the symbol. */
export function couldMean(site: UnresolvedSite, symbol: GraphSymbol): boolean {
  if (site.name !== symbol.name || site.reason === 'function-value' || site.reason === 'computed') return false;
  if (
    symbol.kind === 'file' ||
    symbol.kind === 'route' ||
    symbol.kind === 'table' ||
    familyOf(site.from.home) !== familyOf(symbol.home)
  )
    return false;
  if (symbol.isTest && !site.from.isTest) return false;
  return isMember(symbol) || !symbol.isLocal || site.file === symbol.file;
}

/** The symbols that an unresolved call could mean, by its name alone. */
export function guessesFor({ reader }: Graph, site: UnresolvedSite): GraphSymbol[] {
  if (!site.name) return [];
  return reader
    .symbolsNamed(site.name)
    .filter((symbol) => couldMean(site, symbol) && (!isCall(site) || isCallable(symbol) || isType(symbol)))
    .sort(productFirst);
}

/** What value flow has linked the site to. It stays unresolved for all else, since other values may reach it too. */
export function reachedByFlow({ reader }: Graph, { from, file, line, column }: UnresolvedSite): GraphSymbol[] {
  return reader
    .outgoing(from)
    .filter((edge) => edge.origin && edge.line === line && edge.column === column && edge.file === file)
    .map((edge) => edge.to);
}

/** The calls made by these symbols, all of one file, whose targets are not known. */
export function unresolvedCallsIn(graph: Graph, symbols: readonly GraphSymbol[]): UnresolvedSite[] {
  const [first] = symbols;
  if (!first) return [];
  const inside = new Set(symbols);
  return graph.reader
    .unresolvedIn(first.home)
    .filter((site) => isCall(site) && inside.has(site.from) && reachedByFlow(graph, site).length === 0);
}

export function withGuesses(graph: Graph, site: UnresolvedSite): UnknownCall {
  return { ...quoted(graph, site), guesses: guessesFor(graph, site) };
}

export function unknownCallsIn(graph: Graph, symbols: readonly GraphSymbol[]): UnknownCall[] {
  return unresolvedCallsIn(graph, symbols).map((site) => withGuesses(graph, site));
}
