import type { Confidence } from '../facts/graph.js';
import { ROUTE_LINK } from '../facts/templates.js';
import { compareText, type GraphEdge, type GraphSymbol, type Site } from '../store/rows.js';
import type { Graph } from './ask.js';
import { type Completeness, completenessOf, relativesOf } from './callers.js';
import type { Selection } from './select.js';
import { allMembersOf, dispatchesInto, isCall, isCallable, isPublic, isType } from './symbols.js';
import { holdsTests } from './test-files.js';
import { weaker } from './uses.js';

export const DEFAULT_DEPTH = 3;
export const GREATEST_DEPTH = 5;
/** Past this many, one more dependent tells the reader nothing, and the walk stops. */
const MOST_DEPENDENTS = 3000;

export interface Dependent extends Site {
  symbol: GraphSymbol;
  depth: number;
  /** What it uses, at the site. */
  uses: GraphSymbol;
  /** That of the weakest hop between it and the changed symbol. */
  confidence: Confidence;
  /** The overridden method, or the holder, that the site really names. */
  through?: GraphSymbol;
}

export interface ReachedTest {
  file: string;
  depth: number;
}

export interface Reach {
  /** Product code, nearest first. */
  dependents: Dependent[];
  routes: Dependent[];
  tests: ReachedTest[];
  /** The walk stopped at its limit: there are more. */
  isCut: boolean;
  /** Something at the greatest depth has dependents of its own. */
  goesDeeper: boolean;
}

export interface ImpactOptions {
  depth?: number;
  /** Follow the possible uses of the symbol. */
  guesses?: boolean;
  /** Report only dependents in these files. */
  within?: { since: string; files: ReadonlySet<string> };
}

export interface ImpactResult extends Reach {
  symbols: Selection['symbols'];
  passedOver: GraphSymbol[];
  depth: number;
  isPublic: boolean;
  /** Overrides and subtypes must follow a changed contract. */
  overrides: GraphSymbol[];
  completeness: Completeness;
  guessesNotFollowed: number;
  since?: string;
  /** Dependents in files that the branch did not touch. */
  untouched?: number;
}

interface Step {
  edge: GraphEdge;
  through?: GraphSymbol;
}

function stepsInto(graph: Graph, symbol: GraphSymbol): Step[] {
  const { reader } = graph;
  // A link to a handler neither runs it nor rests on what it does.
  const incoming = reader.incoming(symbol).filter(({ rule }) => rule !== ROUTE_LINK);
  const steps: Step[] = incoming
    .filter((edge) => edge.kind !== 'dispatches' && (edge.kind !== 'imports' || symbol.kind === 'file'))
    .map((edge) => ({ edge }));
  if (!incoming.some((edge) => edge.kind === 'dispatches')) return steps;
  for (const { from: through } of dispatchesInto(graph, [symbol])) {
    for (const edge of reader.incoming(through))
      if (isCall(edge) || edge.kind === 'handles') steps.push({ edge, through });
  }
  return steps;
}

/**
 * `api.load()` names the object `{ load, save }` only to take one member from it, and has an edge of its own to that
 * member. It does not depend on whatever else the object holds.
 */
function onlyPicksMember({ reader, sources }: Graph, { kind, from, to, file, line, column }: GraphEdge): boolean {
  if (kind !== 'references' || (to.kind !== 'constant' && to.kind !== 'variable')) return false;
  const next = reader
    .outgoing(from)
    .find((edge) => edge.file === file && (edge.line - line || edge.column - column) > 0);
  if (!next || next.line > line + 1) return false;
  const isHeld = (edge: GraphEdge): boolean => edge.kind === 'references' && edge.to === next.to;
  if (!reader.outgoing(to).some(isHeld) && !(next.to.parentRow === to.row && isCallable(next.to))) return false;
  const [first = '', second = ''] = sources.rawLines(file).slice(line - 1, line + 1);
  const between =
    next.line === line ? first.slice(column, next.column) : first.slice(column) + second.slice(0, next.column);
  return /^[\p{L}\p{N}_$]+\s*\??\.$/u.test(between);
}

/** Everything that uses `start`, and what uses that, to a depth. A route costs no depth: it only names its handler. */
export function reachOf(
  graph: Graph,
  start: readonly GraphSymbol[],
  depth: number,
  guessed: readonly Step[] = [],
): Reach {
  const seen = new Set(start);
  const reach: Reach = { dependents: [], routes: [], tests: [], isCut: false, goesDeeper: false };
  const tests = new Map<string, number>();
  let level = start.map((symbol) => ({ symbol, confidence: 'exact' as Confidence }));
  for (let at = 1; at <= depth + 1 && level.length > 0 && !reach.isCut; at++) {
    const found = new Map<GraphSymbol, Dependent>();
    // The list grows as routes and enclosing functions join it.
    for (const { symbol, confidence: sofar } of level) {
      reach.isCut = at > 1 && at <= depth && seen.size + found.size > MOST_DEPENDENTS;
      if (reach.isCut) break;
      // Top-level code runs when its file is loaded, which says little of those who import the file.
      if (symbol.kind === 'file' && at > 1) continue;
      const steps =
        at > depth
          ? graph.reader.incomingOfKind(symbol, 'handles').map((edge): Step => ({ edge }))
          : stepsInto(graph, symbol);
      if (at > depth) reach.goesDeeper ||= graph.reader.useCount(symbol) > steps.length;
      if (at === 1 && symbol === start[0]) steps.push(...guessed);
      const around = symbol.isLocal && steps.length === 0 && at <= depth ? graph.reader.parentOf(symbol) : undefined;
      if (around && !seen.has(around)) {
        seen.add(around);
        level.push({ symbol: around, confidence: weaker(sofar, 'inferred') });
      }
      for (const { edge, through } of steps) {
        if (at > 1 && onlyPicksMember(graph, edge)) continue;
        const { from, file, line, column } = edge;
        const confidence = weaker(weaker(sofar, edge.confidence), through ? 'inferred' : 'exact');
        const known = found.get(from);
        if (seen.has(from) || (known && weaker(known.confidence, confidence) === confidence)) continue;
        const dependent = { symbol: from, depth: at, uses: symbol, file, line, column, confidence, through };
        if (from.kind === 'route' && edge.kind === 'handles') {
          seen.add(from);
          if (!from.isTest) reach.routes.push(dependent);
          level.push(dependent);
        } else found.set(from, dependent);
      }
    }
    for (const dependent of found.values()) {
      const { symbol } = dependent;
      seen.add(symbol);
      if (!symbol.isTest) (symbol.kind === 'route' ? reach.routes : reach.dependents).push(dependent);
      else if (!tests.has(symbol.file) && holdsTests(graph, symbol.home)) tests.set(symbol.file, at);
    }
    level = [...found.values()];
  }
  reach.tests = [...tests]
    .map(([file, at]) => ({ file, depth: at }))
    .sort((a, b) => a.depth - b.depth || compareText(a.file, b.file));
  return reach;
}

/** What changes when the symbol does: for a type its members, for a file everything in it. */
export function partsOf(graph: Graph, symbol: GraphSymbol): GraphSymbol[] {
  if (symbol.kind === 'file') return graph.reader.symbolsIn(symbol.home).filter((inner) => !inner.isLocal);
  if (isType(symbol) || symbol.kind === 'module') return [symbol, ...allMembersOf(graph, symbol)];
  return [symbol];
}

/** A superset of what any route leads to. */
function belowRoutes({ reader }: Graph): Set<number> {
  const rows = new Set(reader.routes().flatMap(({ row, isTest }) => (isTest ? [] : [row])));
  for (const row of rows) {
    const symbol = reader.symbol(row);
    for (const { to } of reader.outgoing(symbol)) rows.add(to.row);
    for (const inner of reader.symbolsIn(symbol.home))
      if (inner.isLocal && inner.parentRow === row) rows.add(inner.row);
  }
  return rows;
}

/** The routes of `impact`, for a reader that asks about every symbol: it walks only from those that can have one. */
export function routeFinder(graph: Graph, depth: number): (symbol: GraphSymbol) => GraphSymbol[] {
  const below = belowRoutes(graph);
  return (symbol) => {
    const parts = below.size > 0 ? partsOf(graph, symbol) : [];
    if (!parts.some(({ row }) => below.has(row))) return [];
    return reachOf(graph, [...new Set(parts)], depth).routes.map((route) => route.symbol);
  };
}

export function impact(graph: Graph, { symbols, passedOver }: Selection, options: ImpactOptions = {}): ImpactResult {
  const { depth = DEFAULT_DEPTH, within } = options;
  const [symbol] = symbols;
  const completeness = completenessOf(graph, symbols);
  const guessed = (options.guesses ? completeness.possible : []).flatMap(({ from, file, line, column }): Step[] => {
    const site = { file, line, column, rule: 'same-name' };
    return from ? [{ edge: { kind: 'references', from, to: symbol, confidence: 'guess', ...site } }] : [];
  });
  const reach = reachOf(graph, [...new Set(symbols.flatMap((one) => partsOf(graph, one)))], depth, guessed);
  const dependents = reach.dependents.filter(({ file }) => !within || within.files.has(file));
  return {
    symbols,
    passedOver,
    depth,
    isPublic: isPublic(graph, symbol),
    ...reach,
    dependents,
    overrides: relativesOf(graph, symbols).flatMap((other) =>
      other.relation === 'overridden by' ? [other.symbol] : [],
    ),
    completeness,
    guessesNotFollowed: completeness.possible.length - guessed.length,
    since: within?.since,
    untouched: within && reach.dependents.length - dependents.length,
  };
}
