// How likely each function is to be a step of the answer. Words give a first belief; then each round reads the links
// of the likeliest functions and judges all again, by their words and by the belief in their neighbours.
import { SymbolFlag } from '../facts/graph.js';
import type { Graph } from '../query/ask.js';
import { isFake } from '../query/flow.js';
import { isCallable, isType } from '../query/symbols.js';
import type { GraphFile, GraphSymbol } from '../store/rows.js';
import { callPath } from './call-path.js';
import type { FlowQuestion } from './flow-question.js';
import { shares } from './model.js';
import type { QueryTerm } from './question-terms.js';
import { isAuxiliary, isProductCode, Ranking } from './rank.js';
import { isData, type Link, Subgraph, type Vertex } from './subgraph.js';
import { type Trail, valueTrail } from './value-trail.js';
import { ANY_WAY, DOWN, UP, walk } from './walk.js';
import { STEP } from './weights.js';

const CANDIDATES = 250;
const ROUNDS = 3;
/** How many functions, and how many fields, have their links read in each round. */
const BREADTH = 40;
const DATA_BREADTH = 25;
/** About as many steps as an answer has. */
const STEPS = 6;
/** The exponent that turns a score of words into the first belief. */
const SHARPNESS = 5;
/** The share of a belief that outlasts a round, so that the rounds settle. */
const INERTIA = 0.3;
/** In a question about a flow the common words name its subject, so rarity counts for less. */
const FLATTEN = 0.7;
/** How many links are followed from each belief, and from each name. */
const WALK = { belief: 4, name: 6 };
const MOST_WALKED_NAMES = 4;
/** On a path between names, a function whose name has none of the question's words counts as this much longer. */
const STRAY_TOLL = 2;
/** Below this, a walk's visits count in proportion, and above it by their logarithm. */
const FEW_VISITS = 0.003;
/** In lines: beyond this, a function is no likelier for being longer. */
const LONG_FUNCTION = 100;

const isField = (symbol: GraphSymbol): boolean => isData(symbol) && symbol.kind !== 'table';

export type StepSignals = typeof STEP;

/** What a symbol's own words say. */
interface Wording {
  text: number;
  file: number;
  name: number;
  spelled: number;
  terms: QueryTerm[];
}

export class Relevance {
  readonly ranking: Ranking;
  readonly subgraph: Subgraph;
  /** For each name in the question, the symbol that fits the rest best. */
  waypoints: Vertex[] = [];
  /** The functions on chains of calls from one name to the next. */
  readonly onPath: ReadonlySet<Vertex>;
  readonly trail: Trail;
  /** The likeliest first. */
  ranked: Vertex[] = [];
  /** What the last round judged by. */
  readonly signals = new Map<Vertex, StepSignals>();
  private readonly wordings: Wording[] = [];
  private readonly top: number;

  constructor(
    graph: Graph,
    readonly question: FlowQuestion,
    weights: StepSignals = STEP,
  ) {
    this.ranking = new Ranking(graph.reader, question.terms, FLATTEN);
    this.subgraph = new Subgraph(graph);
    const passages = this.ranking.best(CANDIDATES, isProductCode);
    this.top = Math.max(1e-9, ...passages.map(({ score, fileScore }) => score + fileScore));
    for (const { symbol, score, fileScore } of passages.filter(({ symbol }) => !symbol.isTest)) {
      const vertex = this.subgraph.vertexOf(symbol);
      vertex.belief = Math.max(vertex.belief, ((score + fileScore) / this.top) ** SHARPNESS);
    }
    const total = this.subgraph.vertices.reduce((sum, { belief }) => sum + belief, 0);
    for (const vertex of this.subgraph.vertices) vertex.belief = 1 - Math.exp((-STEPS * vertex.belief) / total);
    const names = question.names.map((meanings) => meanings.map((symbol) => this.subgraph.vertexOf(symbol)));
    this.fix(names);
    this.onPath = this.pathsAmong(graph, question.names);
    this.trail = valueTrail(
      graph,
      this.subgraph,
      names.flat().filter(({ symbol }) => isField(symbol)),
    );
    for (let round = 0; round < ROUNDS; round++) {
      this.fix(names);
      this.expand();
      const candidates = this.subgraph.vertices.filter((vertex) => vertex.runs);
      const signals = this.signalsOf(candidates);
      const beliefs = shares(weights, signals);
      const kept = round === 0 ? 0 : INERTIA;
      for (const [i, vertex] of candidates.entries()) {
        vertex.belief = kept * vertex.belief + (1 - kept) * (1 - Math.exp(-STEPS * (beliefs[i] ?? 0)));
        this.signals.set(vertex, signals[i] as StepSignals);
      }
    }
    this.fix(names);
    this.ranked = this.subgraph.vertices.filter((vertex) => vertex.runs).sort((a, b) => b.belief - a.belief);
  }

  /** From 0 to 1: how much a symbol's name has to do with the question. */
  nameMatch(vertex: Vertex): number {
    if (this.trail.fields.includes(vertex)) return 1;
    const { name, spelled } = this.wordingOf(vertex);
    return Math.min(1, name * 4) * (0.5 + spelled / 2);
  }

  termsOf(vertex: Vertex): QueryTerm[] {
    return this.wordingOf(vertex).terms;
  }

  /** A name is a place that the answer must pass through. */
  private fix(names: readonly Vertex[][]): void {
    const chosen = names.map((meanings) => meanings.reduce((a, b) => (b.belief > a.belief ? b : a)));
    this.waypoints = [...new Set(chosen)];
    for (const [i, vertex] of chosen.entries())
      vertex.belief = Math.max(vertex.belief, 1 / Math.sqrt(names[i]?.length ?? 1));
  }

  /** Each name is joined to the next, in whichever direction calls run, by way of functions that match if it can be. */
  private pathsAmong(graph: Graph, names: FlowQuestion['names']): Set<Vertex> {
    const { matcher } = this.ranking;
    const tollOf = ({ name }: GraphSymbol): number => (matcher.termsIn(name).length > 0 ? 0 : STRAY_TOLL);
    const functions = names
      .filter((meanings) => !meanings.every((symbol) => isField(symbol) || isType(symbol)))
      .slice(0, MOST_WALKED_NAMES);
    const edges = functions.slice(1).flatMap((to, i) => {
      const from = functions[i] ?? [];
      const forward = callPath(graph, from, to, tollOf);
      return forward.length > 0 ? forward : callPath(graph, to, from, tollOf);
    });
    for (const edge of edges) this.subgraph.add(edge);
    return new Set(edges.flatMap(({ from, to }) => [from, to]).map((symbol) => this.subgraph.vertexOf(symbol)));
  }

  private expand(): void {
    const { subgraph } = this;
    const bestOf = (count: number, worthOf: (vertex: Vertex) => number): Vertex[] =>
      subgraph.vertices
        .filter(({ isExpanded }) => !isExpanded)
        .map((vertex) => ({ vertex, worth: worthOf(vertex) }))
        .filter(({ worth }) => worth > 0)
        .sort((a, b) => b.worth - a.worth)
        .slice(0, count)
        .map(({ vertex }) => vertex);
    const sum = (links: readonly Link[], end: 'from' | 'to'): number =>
      links.reduce((all, link) => all + link[end].belief, 0);
    subgraph.expand(bestOf(BREADTH, ({ belief }) => belief));
    // What has no code of its own only joins others: a field, or a method of an interface.
    subgraph.expand(
      bestOf(DATA_BREADTH, (vertex) =>
        vertex.runs && !(vertex.symbol.flags & SymbolFlag.Abstract)
          ? 0
          : ((sum(vertex.users, 'from') + sum(vertex.callers, 'from') + sum(vertex.callees, 'to')) *
              (0.2 + this.nameMatch(vertex))) /
            Math.sqrt(3 + vertex.uses),
      ),
    );
  }

  private wordingOf({ symbol, position }: Vertex): Wording {
    let wording = this.wordings[position];
    if (!wording) {
      const { ranking, top } = this;
      const { matcher } = ranking;
      const [passage] = ranking.of(symbol);
      const name = symbol.kind === 'file' ? '' : symbol.name;
      const nameTerms = matcher.termsIn(name);
      wording = {
        text: (passage?.score ?? 0) / top,
        file: ranking.fileScore(symbol.home) / top,
        name: matcher.coverage(nameTerms),
        spelled: nameTerms.length > 0 ? matcher.spelledShare(name) : 0,
        terms: passage?.terms ?? nameTerms,
      };
      this.wordings[position] = wording;
    }
    return wording;
  }

  private signalsOf(candidates: readonly Vertex[]): StepSignals[] {
    const { vertices } = this.subgraph;
    const beliefs = vertices.map(({ belief }) => belief);
    const [down, up, around] = [DOWN, UP, ANY_WAY].map((ways) => walk(vertices, beliefs, ways, WALK.belief));
    const fromNames = this.waypoints.slice(0, MOST_WALKED_NAMES).map((one) =>
      walk(
        vertices,
        vertices.map((vertex) => Number(vertex === one)),
        ANY_WAY,
        WALK.name,
      ),
    );
    const inFile = new Map<GraphFile, number>();
    for (const { symbol, belief } of candidates) inFile.set(symbol.home, (inFile.get(symbol.home) ?? 0) + belief);
    const ofUsers = vertices.map(({ users }) => users.reduce((sum, { from }) => sum + from.belief, 0));
    const isNamed = (vertex: Vertex): number => Number(this.waypoints.includes(vertex));
    const isBackward = Number(this.question.isBackward);
    return candidates.map((vertex) => {
      const { symbol, position, belief, callees, data } = vertex;
      const { text, file, name } = this.wordingOf(vertex);
      const visits = (walked: Float64Array | undefined, floor = FEW_VISITS): number =>
        Math.log1p((walked?.[position] ?? 0) / floor);
      const [near = 0, nearBoth = 0] = fromNames.map((walked) => visits(walked, FEW_VISITS / 10)).sort((a, b) => b - a);
      let [callee, field] = [0, 0];
      for (const { to, strength } of callees)
        callee = Math.max(callee, (to.belief * strength) / Math.sqrt(1 + to.uses / 8));
      for (const { to, strength } of data) {
        const others = Math.max(0, (ofUsers[to.position] ?? 0) - belief + Number(this.trail.fields.includes(to)));
        if (others > 0) field = Math.max(field, (strength * others * this.nameMatch(to)) / Math.sqrt(2 + to.uses));
      }
      return {
        text,
        file,
        name,
        size: Math.log(Math.min(symbol.endLine - symbol.startLine + 1, LONG_FUNCTION)),
        abstract: Number(Boolean(symbol.flags & SymbolFlag.Abstract)),
        notFunction: Number(!isCallable(symbol)),
        template: Number(symbol.kind === 'template' && !this.question.wantsViews),
        local: Number(symbol.isLocal),
        auxiliary: Number(isAuxiliary(symbol.home) || isFake(symbol)),
        down: visits(down),
        up: visits(up),
        around: visits(around),
        callee: Math.sqrt(callee),
        field: Math.sqrt(field),
        fileMates: Math.log1p(10 * Math.max(0, (inFile.get(symbol.home) ?? 0) - belief)),
        named: isNamed(vertex),
        near,
        nearBoth,
        backwardUp: isBackward * visits(up),
        backwardDown: isBackward * visits(down),
      };
    });
  }
}
