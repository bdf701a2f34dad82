// How much each symbol has to do with a question about a flow.
import { partsOf } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import { runs } from '../query/flow.js';
import { groupBy } from '../query/symbols.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import { likelyCallsOf } from './likely-calls.js';
import { type Concept, conceptsOf, matcherOf } from './question-terms.js';
import type { Ranking } from './rank.js';

const ROUNDS = 4;
/** The unresolved calls of only this many of the best matches are looked at. */
const GUESSED_FOR = 50;
/** How plainly a symbol is about a word that is not in its name, but in these. */
const ABOUT = { owner: 0.7, body: 0.35 };
/** The most that a name and a path alone can earn. */
const BY_NAME = 0.6;
/** What survives each call, what flows up against 1 for what flows down, and what it all adds to a score. */
const TRAFFIC = { kept: 0.8, upward: 0.7, weight: 0.15 };

export interface Appraisal {
  /** From 0 to 1; more for a symbol that the question names. */
  relevance: number;
  /** For each concept, from 0 to 1: how plainly the symbol is about it. */
  about: number[];
  /** How many words of its name the question does not have. */
  stray: number;
}

/** What arrives at each symbol when every match passes its score along the calls, in one direction. */
function arriving(
  own: ReadonlyMap<GraphSymbol, number>,
  edges: readonly GraphEdge[],
  from: 'from' | 'to',
): Map<GraphSymbol, number> {
  const to = from === 'from' ? 'to' : 'from';
  const onward = [...groupBy(edges, (edge) => edge[from])].map(([symbol, group]) => ({
    symbol,
    next: new Set(group.map((edge) => edge[to])),
  }));
  let mass = new Map<GraphSymbol, number>();
  for (let round = 0; round < ROUNDS; round++) {
    const moved = new Map<GraphSymbol, number>();
    for (const { symbol, next } of onward) {
      const share = (TRAFFIC.kept * ((own.get(symbol) ?? 0) + (mass.get(symbol) ?? 0))) / next.size;
      for (const other of next) moved.set(other, (moved.get(other) ?? 0) + share);
    }
    mass = moved;
  }
  return mass;
}

export class Relevance {
  readonly concepts: Concept[];
  /** Each concept's share of the question. */
  readonly shares: number[];
  /** Unresolved calls that most likely mean one of the best matches. */
  readonly guesses: GraphEdge[];
  private readonly matched = new Map<GraphSymbol, { score: number; bits: number }>();
  private readonly appraised = new Map<GraphSymbol, Appraisal>();
  private readonly bitsIn: (text: string) => number;

  constructor(
    private readonly graph: Graph,
    { terms, passages }: Ranking,
    named: readonly GraphSymbol[],
  ) {
    this.concepts = conceptsOf(terms);
    this.bitsIn = matcherOf(terms);
    const total = this.concepts.reduce((sum, { weight }) => sum + weight, 0) || 1;
    this.shares = this.concepts.map(({ weight }) => weight / total);
    for (const { symbol, score, inText } of passages.filter(({ symbol }) => !symbol.isTest && runs(graph, symbol))) {
      const known = this.matched.get(symbol);
      this.matched.set(symbol, {
        score: known?.score ?? score,
        bits: (known?.bits ?? 0) | inText,
      });
    }
    this.guesses = likelyCallsOf(graph, [...this.matched.keys()].slice(0, GUESSED_FOR));
    this.weighTraffic();
    for (const symbol of named) this.matched.set(symbol, { score: 1.5, bits: this.matched.get(symbol)?.bits ?? 0 });
  }

  /** The most relevant first. */
  matches(): GraphSymbol[] {
    return [...this.matched].sort((a, b) => b[1].score - a[1].score).map(([symbol]) => symbol);
  }

  of(symbol: GraphSymbol): Appraisal {
    let appraisal = this.appraised.get(symbol);
    if (!appraisal) {
      const { score = 0, bits = 0 } = this.matched.get(symbol) ?? {};
      const [name, owner, path] = [
        this.bitsIn(symbol.name),
        this.bitsIn(symbol.qualifiedName),
        this.bitsIn(symbol.file),
      ];
      const about = this.concepts.map((one): number =>
        one.bits & name ? 1 : one.bits & owner ? ABOUT.owner : one.bits & path ? 0.5 : one.bits & bits ? ABOUT.body : 0,
      );
      const byName = about.reduce((sum, share, i) => sum + share * (this.shares[i] ?? 0), 0);
      appraisal = {
        relevance: Math.max(score, byName * BY_NAME),
        about,
        stray: partsOf(symbol.name).filter((part) => part.length > 2 && !this.bitsIn(part)).length,
      };
      this.appraised.set(symbol, appraisal);
    }
    return appraisal;
  }

  /** A main step is one that many matches lead to, or that leads to many. That raises it above its namesakes. */
  private weighTraffic(): void {
    const { matched, graph } = this;
    const greatest = (): number => Math.max(...[...matched.values()].map(({ score }) => score));
    const top = greatest();
    const own = new Map([...matched].map(([symbol, { score }]) => [symbol, (score / top) ** 2]));
    const edges = [
      ...graph.reader.edgesAmong(matched.keys()),
      ...this.guesses.filter(({ from, to }) => matched.has(from) && matched.has(to)),
    ];
    const calls = edges.filter((edge) => edge.kind !== 'dispatches');
    const [above, below] = [arriving(own, calls, 'from'), arriving(own, calls, 'to')];
    for (const [symbol, match] of matched) {
      // What only receives is a helper; a step also does something.
      const substance = Math.min(1, (symbol.endLine - symbol.startLine) / 20);
      const traffic = Math.log2(1 + (above.get(symbol) ?? 0) * substance + (below.get(symbol) ?? 0) * TRAFFIC.upward);
      match.score *= 1 + TRAFFIC.weight * traffic;
    }
    const best = greatest();
    for (const match of matched.values()) match.score /= best;
  }
}
