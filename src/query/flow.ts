// How control passes from one symbol to the next: by call, dispatch, route, bridge or callback.

import { SymbolFlag } from '../facts/graph.js';
import { MODEL_RULE } from '../facts/tables.js';
import { ROUTE_LINK } from '../facts/templates.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import type { Condition } from './sources.js';
import { isCall, isCallable, isHolding, isType } from './symbols.js';
import type { Use } from './uses.js';

export interface Hop extends Use {
  /** The nearest condition around the site, as written. */
  guard: Condition | undefined;
  /** For a dispatch: the other places to which it may go. */
  alternatives: GraphSymbol[];
  /** A dispatch from a method that does work of its own, and may well be the one that runs. */
  isOverride?: boolean;
}

/** A function, or a constant or a field that holds or wraps one. */
export function runs(graph: Graph, symbol: GraphSymbol): boolean {
  if (isCallable(symbol) || symbol.kind === 'route') return true;
  if (isType(symbol) || symbol.kind === 'module' || symbol.kind === 'file') return false;
  return graph.reader.outgoing(symbol).some((edge) => edge.kind === 'dispatches');
}

function passesControl(graph: Graph, edge: GraphEdge): boolean {
  if (edge.rule === ROUTE_LINK) return false;
  if (edge.kind === 'references') return edge.to.kind === 'table' ? edge.rule !== MODEL_RULE : runs(graph, edge.to);
  return isCall(edge) || edge.kind === 'dispatches' || edge.kind === 'handles' || edge.kind === 'bridges';
}

/** A function that nothing names, such as a method of an object literal, is handed on by the code around it. */
function definition(graph: Graph, from: GraphSymbol, to: GraphSymbol): GraphEdge[] {
  if (!to.isLocal || !isCallable(to) || isType(from) || graph.reader.useCount(to) > 0) return [];
  const { file, line, column } = to;
  return [{ kind: 'references', from, to, file, line, column, confidence: 'inferred', rule: 'defined-here' }];
}

/** A function that is only passed may never be called, and a dispatch may go elsewhere: neither is certain. */
function asFlow(edge: GraphEdge): GraphEdge {
  if (edge.kind === 'references' && edge.confidence === 'exact') {
    return { ...edge, confidence: 'inferred', rule: 'passed-as-a-value' };
  }
  return edge.kind === 'dispatches' ? { ...edge, confidence: 'inferred' } : edge;
}

/** A getter or a setter. */
export function isAccessor(graph: Graph, symbol: GraphSymbol): boolean {
  const isShort = symbol.endLine - symbol.line <= 3 && !(symbol.flags & SymbolFlag.Abstract);
  return isShort && /^([gs]et|is|[GS]et)[A-Z_]/.test(symbol.name) && flowsFrom(graph, symbol).length === 0;
}

/** An implementation that stands in for the real one, and lies outside the tests. */
export function isFake({ qualifiedName, file }: GraphSymbol): boolean {
  return (
    /(^|\.)([Ff]ake|[Mm]ock|[Ss]tub|[Dd]ummy|[Nn]o[Oo]?p|Unimplemented)[A-Z]|[a-z](Fake|Mock)\./.test(qualifiedName) ||
    /(^|\/)(fakes?|mocks?|testing|testdoubles?)\/|[._-](fake|mock)s?\.\w+$/.test(file)
  );
}

export function isOverride(graph: Graph, { kind, from }: GraphEdge): boolean {
  return kind === 'dispatches' && isCallable(from) && flowsFrom(graph, from).filter(isCall).length > 2;
}

/** How much a hop lengthens a path. */
export function costOf(edge: GraphEdge): number {
  if (edge.kind === 'dispatches' && isFake(edge.to)) return 12;
  return edge.kind === 'references' ? 5 : edge.confidence === 'exact' || edge.kind === 'dispatches' ? 2 : 3;
}

function cheapestBy(edges: readonly GraphEdge[], end: 'from' | 'to'): GraphEdge[] {
  const best = new Map<GraphSymbol, GraphEdge>();
  for (const edge of edges) {
    const known = best.get(edge[end]);
    if (edge.from !== edge.to && (!known || costOf(edge) < costOf(known))) best.set(edge[end], edge);
  }
  return [...best.values()];
}

/** One edge for each symbol that may run next, in the order of the source. */
export function flowsFrom(graph: Graph, symbol: GraphSymbol): GraphEdge[] {
  return graph.reader.memo(`flows from ${symbol.row}`, () => {
    const edges = graph.reader.outgoing(symbol).filter((edge) => passesControl(graph, edge));
    const inner = symbol.endLine - symbol.startLine > 1 && symbol.kind !== 'file' ? graph.reader.localsOf(symbol) : [];
    return cheapestBy([...edges.map(asFlow), ...inner.flatMap((to) => definition(graph, symbol, to))], 'to');
  });
}

/** Where a template's links and forms lead. Showing it runs none of them, so only a path that starts there takes one. */
export function linksFrom(graph: Graph, symbol: GraphSymbol): GraphEdge[] {
  if (symbol.kind !== 'template') return [];
  const links = (): GraphEdge[] => graph.reader.outgoing(symbol).filter(({ rule }) => rule === ROUTE_LINK);
  return graph.reader.memo(`links from ${symbol.row}`, () => cheapestBy(links(), 'to'));
}

/** One edge for each symbol that may run just before. */
export function flowsInto(graph: Graph, symbol: GraphSymbol): GraphEdge[] {
  return graph.reader.memo(`flows into ${symbol.row}`, () => {
    const edges = graph.reader.incoming(symbol).filter((edge) => passesControl(graph, edge));
    const around = graph.reader.parentOf(symbol);
    return cheapestBy([...edges.map(asFlow), ...(around ? definition(graph, around, symbol) : [])], 'from');
  });
}

/** An edge with its line of code, its condition and its alternatives. */
export function hopOf(graph: Graph, edge: GraphEdge): Hop {
  const { sources, reader } = graph;
  const { from, to, kind } = edge;
  const isDispatch = kind === 'dispatches';
  const siblings = isDispatch ? reader.outgoing(from).filter((other) => other.kind === kind && other.to !== to) : [];
  const hasGuard = edge.file === from.file && (!isDispatch || isHolding(edge));
  return {
    ...edge,
    alternatives: [...new Set(siblings.map((other) => other.to))].filter((other) => to.isTest || !other.isTest),
    isOverride: isOverride(graph, edge) || undefined,
    text: sources.line(edge.file, edge.line),
    guard: hasGuard ? sources.conditionAt(edge.file, edge.line, from.line) : undefined,
  };
}
