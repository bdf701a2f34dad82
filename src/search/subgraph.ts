// The part of the graph that one question has looked at: functions, the data that they share, and the links among them.

import { SymbolFlag } from '../facts/graph.js';
import { MODEL_RULE } from '../facts/tables.js';
import { ROUTE_LINK } from '../facts/templates.js';
import type { Graph } from '../query/ask.js';
import { isCall, isCallable, isMember, isType } from '../query/symbols.js';
import { guessesFor } from '../query/uses.js';
import type { GraphEdge, GraphSymbol, UnresolvedSite } from '../store/rows.js';
import { inDegrees, namesakeCount, unresolvedCount } from '../store/search-graph.js';

/** A symbol with more uses than this is a utility, and its users have nothing in common. */
const MOST_USES = 150;
/** An unresolved call is followed, as a guess, when at most this many symbols bear its name. */
const MOST_NAMESAKES = 6;
/** Every library has methods of these names, so that one in the project is seldom the one meant. */
const COMMON = {
  names: new Set(
    'get set add put push append new create build find save update delete remove open close read write load send call split join merge filter replace copy'.split(
      ' ',
    ),
  ),
  strength: 0.3,
};

const LOGS = /^(debug|info|warn(ing)?|error|exception|log)f?$/i;

export interface Link {
  from: Vertex;
  to: Vertex;
  /** Its sites, the surest first. */
  edges: [GraphEdge, ...GraphEdge[]];
  /** From 0 to 1: how likely it is that `from` leads to `to`. */
  strength: number;
  /** False for a use of data. */
  passesControl: boolean;
}

export class Vertex {
  /** Links by which control passes. */
  readonly callers: Link[] = [];
  readonly callees: Link[] = [];
  /** Links from code to the fields, constants and tables that it uses. */
  readonly users: Link[] = [];
  readonly data: Link[] = [];
  readonly linked = new Map<Vertex, Link>();
  /** How many edges lead to it in the whole graph. */
  uses = 0;
  isExpanded = false;
  /** From 0 to 1: how likely it is to be a step of the answer. */
  belief = 0;

  constructor(
    readonly symbol: GraphSymbol,
    /** It has code that runs, and so can be a step. */
    readonly runs: boolean,
    readonly position: number,
  ) {}
}

export function isWrite({ access }: GraphEdge): boolean {
  return access !== undefined;
}

/** A field, a variable, a constant or a table. */
export function isData(symbol: GraphSymbol): boolean {
  return !isCallable(symbol) && !isType(symbol) && !['route', 'file', 'module'].includes(symbol.kind);
}

/** A function, a route, a file's top level, or a constant or a field that is long enough to hold code. */
function runs(symbol: GraphSymbol): boolean {
  if (isCallable(symbol) || symbol.kind === 'route' || symbol.kind === 'file') return true;
  return isData(symbol) && symbol.kind !== 'table' && symbol.endLine - symbol.startLine > 2;
}

/** A method without a body, or a field, only joins steps. */
export function canBeStep({ runs, symbol, callees }: Vertex): boolean {
  return runs && !(symbol.flags & SymbolFlag.Abstract) && (!isData(symbol) || callees.length > 0);
}

export class Subgraph {
  readonly vertices: Vertex[] = [];
  private readonly bySymbol = new Map<GraphSymbol, Vertex>();
  private counted = 0;

  private readonly guessed = new Set<GraphSymbol>();

  constructor(private readonly graph: Graph) {}

  vertexOf(symbol: GraphSymbol): Vertex {
    let vertex = this.bySymbol.get(symbol);
    if (!vertex) {
      vertex = new Vertex(symbol, runs(symbol), this.vertices.length);
      this.bySymbol.set(symbol, vertex);
      this.vertices.push(vertex);
    }
    return vertex;
  }

  /** Reads the links of these vertices, in both directions. */
  expand(vertices: readonly Vertex[]): void {
    this.countUses();
    const { reader } = this.graph;
    for (const vertex of vertices) {
      if (vertex.isExpanded) continue;
      vertex.isExpanded = true;
      const { symbol } = vertex;
      for (const edge of reader.outgoing(symbol)) this.add(edge);
      if (vertex.uses <= MOST_USES) for (const edge of reader.incoming(symbol)) this.add(edge);
      if (vertex.runs) for (const one of [symbol, ...this.localsOf(symbol)]) this.addDefinition(one);
      if (symbol.kind === 'property') this.addFirstWrite(symbol);
      this.addGuesses(symbol);
    }
    this.countUses();
  }

  /** Reads every use of these vertices, however many there are. */
  expandCallers(vertices: readonly Vertex[]): void {
    for (const { symbol } of vertices) {
      for (const edge of this.graph.reader.incoming(symbol)) this.add(edge);
      this.addDefinition(symbol);
      this.addGuesses(symbol);
    }
    this.countUses();
  }

  private countUses(): void {
    const fresh = this.vertices.slice(this.counted);
    const degrees = inDegrees(
      this.graph.reader,
      fresh.map(({ symbol }) => symbol),
    );
    for (const [i, vertex] of fresh.entries()) vertex.uses = degrees[i] ?? 0;
    this.counted = this.vertices.length;
  }

  add(edge: GraphEdge, strength = 1): void {
    const { kind, from: source } = edge;
    if (kind === 'imports' || kind === 'extends' || kind === 'implements' || edge.rule === MODEL_RULE) return;
    if (source === edge.to || source.isTest || edge.to.isTest || edge.to.kind === 'module') return;
    if (isType(edge.to) && kind === 'references') return;
    const [from, to] = [this.vertexOf(source), this.vertexOf(edge.to)];
    const passesControl = kind !== 'references' || (isCallable(edge.to) && edge.rule !== ROUTE_LINK);
    const known = from.linked.get(to);
    if (known) {
      const isSurer = isCall(edge) && strength >= known.strength && !isCall(known.edges[0]);
      if (!known.edges.some(({ line }) => line === edge.line)) known.edges[isSurer ? 'unshift' : 'push'](edge);
      return;
    }
    const link: Link = { from, to, edges: [edge], strength, passesControl };
    from.linked.set(to, link);
    (passesControl ? from.callees : from.data).push(link);
    (passesControl ? to.callers : to.users).push(link);
  }

  /** A function inside another is handed on by the code around it, even when nothing names it. */
  private addDefinition(to: GraphSymbol): void {
    const from = to.isLocal && runs(to) ? this.graph.reader.parentOf(to) : undefined;
    const { file, line, column } = to;
    if (from) this.add({ kind: 'calls', from, to, file, line, column, confidence: 'inferred', rule: 'defined-here' });
  }

  /** A field that a method declares by assigning it has no edge from that method. */
  private addFirstWrite(to: GraphSymbol): void {
    const { file, line, column } = to;
    const around = this.graph.reader.memo(`around ${to.row}`, () => this.graph.reader.symbolsAround(to.home, line));
    const from = around.findLast((symbol) => isCallable(symbol) && symbol.line !== line);
    if (from && !to.isLocal)
      this.add({
        kind: 'references',
        access: 'write',
        from,
        to,
        file,
        line,
        column,
        confidence: 'exact',
        rule: 'declared-here',
      });
  }

  private localsOf(symbol: GraphSymbol): GraphSymbol[] {
    const { reader } = this.graph;
    const hasRoom = symbol.kind !== 'file' && symbol.endLine - symbol.startLine > 4;
    return hasRoom ? reader.memo(`locals ${symbol.row}`, () => reader.localsOf(symbol)) : [];
  }

  private addGuesses(symbol: GraphSymbol): void {
    const { reader } = this.graph;
    if (this.guessed.has(symbol)) return;
    this.guessed.add(symbol);
    const isRare = (name: string): boolean =>
      reader.memo(`namesakes ${name}`, () => namesakeCount(reader, name)) <= MOST_NAMESAKES;
    const sitesOf = (name: string): UnresolvedSite[] =>
      reader.memo(`sites ${name}`, () =>
        unresolvedCount(reader, name) > MOST_USES ? [] : reader.unresolvedNamed(name),
      );
    const sites = [
      ...reader.unresolvedIn(symbol.home).filter((site) => site.from === symbol && isRare(site.name)),
      ...(isRare(symbol.name) ? sitesOf(symbol.name) : []),
    ];
    for (const site of sites.filter((one) => !one.from.isTest && !LOGS.test(one.name))) {
      // A field that is read from an unknown object is hardly a free function of that name.
      const targets = guessesFor(this.graph, site).filter(
        (to) => !(to.flags & SymbolFlag.Abstract) && (isCall(site) || isMember(to) || !isCallable(to)),
      );
      const { kind, from, file, line, column } = site;
      const strength =
        (COMMON.names.has(site.name.toLowerCase().replace('!', '')) ? COMMON.strength : 1) / targets.length;
      for (const to of targets)
        this.add({ kind, from, to, file, line, column, confidence: 'guess', rule: 'same-name' }, strength);
    }
  }
}
