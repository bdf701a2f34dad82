// Finds the chains of calls that best answer a question: text says what each symbol is worth, and the graph says
// which of them run one after another.
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { costOf, flowsFrom, flowsInto, runs } from './flow.js';
import { type Concept, conceptsOf, matcherOf, type Ranking } from './rank.js';
import { isCall, standing } from './symbols.js';
import { T } from './tune.js';
import { couldMean, guessesFor } from './uses.js';

const SEEDS = 10;
const BEAM = 4;
const STEPS_EACH_WAY = 5;
/** How many neighbours of one symbol are weighed. */
const BREADTH = 80;
/** A name that more symbols bear than this is no ground for even a guess. */
const MOST_GUESSES = 6;
/** How many callers are added before a flow's first relevant step, to reach an entry point. */
const LEAD_IN = 3;

export interface Chain {
  symbols: GraphSymbol[];
  /** `edges[i]` leads from `symbols[i]` to `symbols[i + 1]`. */
  edges: GraphEdge[];
  score: number;
}

interface Appraisal {
  /** From 0 to about 1. */
  relevance: number;
  /** For each concept, from 0 to 1: how plainly the symbol is about it. */
  about: number[];
}

export class FlowSearch {
  readonly concepts: Concept[];
  /** What each concept is still worth. One that an earlier flow has covered is worth little. */
  private readonly wanted: number[];
  private readonly matched = new Map<GraphSymbol, { score: number; bits: number }>();
  private readonly appraised = new Map<GraphSymbol, Appraisal>();
  private readonly merits = new Map<GraphSymbol, number>();
  private readonly taken = new Set<GraphSymbol>();
  private readonly bitsIn: (text: string) => number;

  constructor(
    private readonly graph: Graph,
    { terms, passages }: Ranking,
    private readonly named: readonly GraphSymbol[],
  ) {
    this.concepts = conceptsOf(terms);
    this.bitsIn = matcherOf(terms);
    const total = this.concepts.reduce((sum, { weight }) => sum + weight, 0) || 1;
    this.wanted = this.concepts.map(({ weight }) => weight / total);
    const running = passages.filter(({ symbol }) => !symbol.isTest && runs(graph, symbol));
    const top = running[0]?.score ?? 1;
    for (const { symbol, score, inText } of running) {
      const known = this.matched.get(symbol);
      this.matched.set(symbol, { score: known?.score ?? score / top, bits: (known?.bits ?? 0) | inText });
    }
    for (const symbol of named) this.matched.set(symbol, { score: 1.5, bits: this.matched.get(symbol)?.bits ?? 0 });
  }

  appraise(symbol: GraphSymbol): Appraisal {
    let appraisal = this.appraised.get(symbol);
    if (!appraisal) {
      const { score = 0, bits = 0 } = this.matched.get(symbol) ?? {};
      const [name, around] = [this.bitsIn(symbol.name), this.bitsIn(`${symbol.qualifiedName} ${symbol.file}`)];
      const about = this.concepts.map((concept): number =>
        concept.bits & name ? 1 : concept.bits & around ? 0.6 : concept.bits & bits ? 0.35 : 0,
      );
      const byName = about.reduce((sum, share, i) => sum + share * (this.wanted[i] ?? 0), 0);
      appraisal = { relevance: Math.max(score, byName * 0.7), about };
      this.appraised.set(symbol, appraisal);
    }
    return appraisal;
  }

  /** The best chain that shares no step with those found before. */
  next(): Chain | undefined {
    const seeds = [...this.matched.keys()]
      .filter((symbol) => !this.taken.has(symbol))
      .slice(0, SEEDS * 8)
      .concat(this.named.filter((symbol) => !this.taken.has(symbol)))
      .map((symbol) => this.scored([symbol], []))
      .sort((a, b) => b.score - a.score)
      .slice(0, SEEDS);
    const [best] = seeds
      .map((seed) => this.extended(this.extended(seed, 'to'), 'from'))
      .sort((a, b) => b.score - a.score);
    if (!best) return undefined;
    const chain = this.withLeadIn(best);
    for (const symbol of chain.symbols) this.taken.add(symbol);
    for (const i of this.wanted.keys()) {
      if (chain.symbols.some((symbol) => this.appraise(symbol).about[i] === 1)) (this.wanted[i] as number) *= 0.4;
    }
    return chain;
  }

  /** What a step adds to a flow: its relevance and its substance, less a toll. Helpers that everything calls pay more. */
  private merit(symbol: GraphSymbol): number {
    let merit = this.merits.get(symbol);
    if (merit === undefined) {
      const lines = symbol.endLine - symbol.startLine + 1;
      const uses = this.graph.reader.useCount(symbol);
      const hub = lines < 15 ? Math.log2(1 + Math.max(0, uses - 8) / 8) : 0;
      const flesh = Math.log2(Math.min(lines, 64) / 8);
      merit =
        this.appraise(symbol).relevance ** 1.5 -
        T.toll -
        T.hub * hub +
        T.flesh * flesh -
        (standing(symbol) > 1 ? 0.2 : 0);
      this.merits.set(symbol, merit);
    }
    return merit;
  }

  private scored(symbols: GraphSymbol[], edges: GraphEdge[]): Chain {
    const merits = symbols.map((symbol) => this.merit(symbol)).sort((a, b) => b - a);
    // Each further good step adds less, so that a long chain of namesakes does not beat one that covers the question.
    const steps = merits.reduce((sum, merit, i) => sum + (merit > 0 ? merit * 0.8 ** i : merit), 0);
    const covered = this.wanted.reduce(
      (sum, worth, i) => sum + worth * Math.max(...symbols.map((symbol) => this.appraise(symbol).about[i] ?? 0)),
      0,
    );
    const doubt = edges.reduce(
      (sum, edge) => sum + (edge.confidence === 'guess' ? T.guess : (costOf(edge) - 2) * 0.02),
      0,
    );
    return { symbols, edges, score: steps + T.cover * covered - doubt };
  }

  /** Calls that could not be resolved are followed to the few symbols of their name, and marked as guesses. */
  private guesses(symbol: GraphSymbol, end: 'from' | 'to'): GraphEdge[] {
    const { graph } = this;
    if (!this.matched.has(symbol)) return [];
    const sites =
      end === 'to'
        ? graph.reader.unresolvedIn(symbol.home).filter((site) => site.from === symbol)
        : graph.reader.unresolvedNamed(symbol.name).filter((site) => couldMean(site, symbol));
    return sites
      .filter((site) => isCall(site) && site.name.length > 3)
      .slice(0, BREADTH)
      .flatMap((site) => {
        const { kind, from, file, line, column } = site;
        const candidates = guessesFor(graph, site);
        const targets =
          candidates.length > MOST_GUESSES
            ? []
            : candidates.filter((to) => (end === 'to' ? this.matched.has(to) : to === symbol));
        return targets.map(
          (to): GraphEdge => ({ kind, from, to, file, line, column, confidence: 'guess', rule: 'same-name' }),
        );
      });
  }

  private neighbours({ symbols, edges }: Chain, end: 'from' | 'to'): GraphEdge[] {
    const symbol = (end === 'to' ? symbols.at(-1) : symbols[0]) as GraphSymbol;
    const known = end === 'to' ? flowsFrom(this.graph, symbol) : flowsInto(this.graph, symbol);
    const mayGuess = !edges.some((edge) => edge.confidence === 'guess');
    return [...known, ...(mayGuess ? this.guesses(symbol, end) : [])]
      .filter(
        ({ [end]: next }) => !next.isTest && next.kind !== 'file' && !this.taken.has(next) && !symbols.includes(next),
      )
      .slice(0, BREADTH * 4)
      .sort((a, b) => this.appraise(b[end]).relevance - this.appraise(a[end]).relevance)
      .slice(0, BEAM * 3);
  }

  private longer({ symbols, edges }: Chain, edge: GraphEdge, end: 'from' | 'to'): Chain {
    return end === 'to'
      ? this.scored([...symbols, edge.to], [...edges, edge])
      : this.scored([edge.from, ...symbols], [edge, ...edges]);
  }

  private extended(chain: Chain, end: 'from' | 'to'): Chain {
    let best = chain;
    let beam = [chain];
    for (let step = 0; step < STEPS_EACH_WAY && beam.length > 0; step++) {
      beam = beam
        .flatMap((one) => this.neighbours(one, end).map((edge) => this.longer(one, edge, end)))
        .filter(({ score }) => score > best.score - 2.5 * T.toll)
        .sort((a, b) => b.score - a.score)
        .slice(0, BEAM);
      if (beam[0] && beam[0].score > best.score) best = beam[0];
    }
    return best;
  }

  /** Goes back towards an entry point while one caller stands out. */
  private withLeadIn(chain: Chain): Chain {
    let led = chain;
    for (let step = 0; step < LEAD_IN && led.symbols[0]?.kind !== 'route'; step++) {
      const callers = this.neighbours(led, 'from').filter((edge) => edge.confidence !== 'guess');
      const [best] = callers.map((edge) => this.longer(led, edge, 'from')).sort((a, b) => b.score - a.score);
      const first = best?.symbols[0];
      if (!best || !first || (callers.length > 3 && this.appraise(first).relevance < 0.3 && first.kind !== 'route'))
        break;
      led = best;
    }
    return { ...led, score: chain.score };
  }
}
