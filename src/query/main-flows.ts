// What a symbol or a route sets off: the ways to its effects, and then its most substantial callees.
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { type Effect, effectsOf } from './effects.js';
import { costOf, flowsFrom, type Hop, hopOf, isAccessor, isFake, isOverride } from './flow.js';
import { partsOf } from './impact.js';
import { edgesTo, type Search, searchFrom } from './paths.js';
import type { Selection } from './select.js';
import { type UnknownCall, unknownCallsIn } from './uses.js';

const DEPTH = 5;
/** Callees that lead to no effect fill the tree up to this size. */
const STEPS = 24;
const STEPS_BESIDE_EFFECTS = 12;
const STEPS_TO_EFFECTS = 44;
/** About fifteen calls: from a click through a client, a route and a service to a repository, and on through a job. */
const FARTHEST = 36;
/** Beside changes, a read is worth no more steps of its own. */
const LONGEST_WAY_TO_READ = 2;
/** An effect this much further than the nearest write is only named. */
const FURTHER = 16;

export interface FlowStep {
  hop: Hop;
  depth: number;
  /** Its callees that are not shown. */
  more: number;
}

export interface FlowsResult {
  from: Selection['symbols'];
  passedOver: GraphSymbol[];
  /** A tree, in the order of the source. */
  steps: FlowStep[];
  /** Those to which the steps lead, each at its nearest site. */
  effects: Effect[];
  /** Those that lie further off, or for which there was no room. */
  furtherEffects: Effect[];
  /** Direct callees that are not shown. */
  more: number;
  unresolved: UnknownCall[];
}

/** High for a callee that does much of the work, low for a helper that everybody calls. */
function substanceOf(graph: Graph, symbol: GraphSymbol): number {
  const onward = flowsFrom(graph, symbol);
  const further = onward.slice(0, 12).reduce((sum, edge) => sum + flowsFrom(graph, edge.to).length, 0);
  const size = Math.log2(2 + symbol.endLine - symbol.startLine) / 2 + Math.log2(1 + onward.length + further);
  return size / Math.sqrt(1 + Math.max(0, graph.reader.useCount(symbol) - 3) / 4);
}

/** Middleware runs for every route. One of many implementations, or an override of working code, is likely another feature's. */
function detourOf(graph: Graph, edge: GraphEdge): number {
  if (edge.rule === 'middleware') return 8;
  if (edge.kind !== 'dispatches') return 0;
  if (isOverride(graph, edge)) return FURTHER;
  const choices = flowsFrom(graph, edge.from).filter(({ kind, to }) => kind === 'dispatches' && !to.isTest).length;
  return choices > 4 ? FURTHER : -1;
}

class Tree {
  readonly symbols: Set<GraphSymbol>;
  readonly edges = new Set<GraphEdge>();

  constructor(
    private readonly graph: Graph,
    readonly starts: GraphSymbol[],
    private readonly tests: boolean,
  ) {
    this.symbols = new Set(starts);
  }

  add(edge: GraphEdge): void {
    this.edges.add(edge);
    this.symbols.add(edge.to);
  }

  onward(symbol: GraphSymbol): GraphEdge[] {
    const { graph } = this;
    const edges = flowsFrom(graph, symbol).filter(({ to }) => to.kind !== 'table' && (this.tests || !to.isTest));
    const isStandIn = ({ kind, to }: GraphEdge): boolean => kind === 'dispatches' && isFake(to);
    const hasReal = edges.some((edge) => edge.kind === 'dispatches' && !isStandIn(edge));
    return edges.filter(
      (edge) => this.edges.has(edge) || !(isAccessor(graph, edge.to) || (hasReal && isStandIn(edge))),
    );
  }

  unseen(symbol: GraphSymbol): number {
    return this.onward(symbol).filter((edge) => !this.symbols.has(edge.to)).length;
  }

  below(symbol: GraphSymbol, depth: number): FlowStep[] {
    return this.onward(symbol)
      .filter((edge) => this.edges.has(edge))
      .sort((a, b) => Number(b.kind === 'handles') - Number(a.kind === 'handles'))
      .flatMap((edge) => [
        { hop: hopOf(this.graph, edge), depth, more: this.unseen(edge.to) },
        ...this.below(edge.to, depth + 1),
      ]);
  }
}

/** Each effect at its nearest site, the nearest first. */
function effectsReached(graph: Graph, search: Search): Effect[] {
  const nearest = new Map<string, Effect>();
  for (const symbol of search.reached.keys())
    for (const effect of effectsOf(graph, symbol)) {
      const key = `${effect.kind} ${effect.name} ${effect.edge ? '' : symbol.row}`;
      if (!nearest.has(key)) nearest.set(key, effect);
    }
  return [...nearest.values()];
}

function growToEffects(graph: Graph, tree: Tree, tests: boolean): Pick<FlowsResult, 'effects' | 'furtherEffects'> {
  const costs = (edge: GraphEdge): number => costOf(edge) + detourOf(graph, edge);
  const search = searchFrom(graph, tree.starts, new Set(), { tests, limit: FARTHEST, costOf: costs });
  const all = effectsReached(graph, search);
  const distanceOf = ({ from }: Effect): number => edgesTo(search, from).reduce((sum, edge) => sum + costs(edge), 0);
  const changes = all.filter(({ kind }) => kind !== 'read');
  const [first] = [...changes, ...all];
  const isNear = (effect: Effect): boolean => distanceOf(effect) <= distanceOf(first ?? effect) + FURTHER;
  const rankOf = (effect: Effect): number => distanceOf(effect) + (effect.kind === 'read' ? 2 * FARTHEST : 0);
  const shown = new Set<Effect>();
  for (const effect of all.filter(isNear).sort((a, b) => rankOf(a) - rankOf(b))) {
    const isHandedOn = effect.edge?.kind === 'bridges';
    const way = edgesTo(search, isHandedOn ? effect.edge?.to : effect.from).filter((edge) => !tree.edges.has(edge));
    if (effect.kind === 'read' && changes.some(isNear) && way.length > LONGEST_WAY_TO_READ) continue;
    if (shown.size > 0 && way.length > 0 && tree.edges.size + way.length > STEPS_TO_EFFECTS) continue;
    for (const edge of way) tree.add(edge);
    shown.add(effect);
  }
  return { effects: all.filter((one) => shown.has(one)), furtherEffects: all.filter((one) => !shown.has(one)) };
}

function growBySubstance(graph: Graph, tree: Tree, size: number): void {
  const open: { edge: GraphEdge; depth: number; share: number; worth: number }[] = [];
  const enqueue = (symbol: GraphSymbol, depth: number, above = 1): void => {
    const edges = tree.onward(symbol);
    for (const edge of edges.slice(0, 60)) {
      const spread = edge.kind === 'dispatches' ? Math.sqrt(edges.length) : edge.kind === 'references' ? 1.3 : 1;
      // A route is about its handler: middleware is shown, but what it calls counts for much less.
      const share = edge.rule === 'middleware' ? above / 3 : above;
      const worth = (substanceOf(graph, edge.to) * (edge.kind === 'handles' ? 100 : above)) / spread / 1.5 ** depth;
      open.push({ edge, depth, share, worth });
    }
  };
  for (const symbol of tree.starts) enqueue(symbol, 0);
  while (tree.edges.size < size) {
    const next = open.sort((a, b) => b.worth - a.worth).shift();
    if (!next) break;
    if (tree.symbols.has(next.edge.to) && !tree.edges.has(next.edge)) continue;
    tree.add(next.edge);
    if (next.depth + 1 < DEPTH) enqueue(next.edge.to, next.depth + 1, next.share);
  }
}

/** A name that many symbols bear, or none, is as a rule a library's. */
function mayLeadOn({ reason, guesses }: UnknownCall): boolean {
  return reason === 'computed' || reason === 'function-value' || (guesses.length > 0 && guesses.length <= 3);
}

export function mainFlows(graph: Graph, { symbols, passedOver }: Selection): FlowsResult {
  const tests = symbols[0].isTest;
  const tree = new Tree(graph, [...new Set(symbols.flatMap((symbol) => partsOf(graph, symbol)))], tests);
  const found = growToEffects(graph, tree, tests);
  growBySubstance(graph, tree, found.effects.length > 0 ? STEPS_BESIDE_EFFECTS : STEPS);
  return {
    from: symbols,
    passedOver,
    steps: tree.starts.flatMap((symbol) => tree.below(symbol, 0)),
    ...found,
    more: tree.starts.reduce((sum, symbol) => sum + tree.unseen(symbol), 0),
    unresolved: [...tree.symbols].flatMap((symbol) => unknownCallsIn(graph, [symbol])).filter(mayLeadOn),
  };
}
