// Finds the chains of calls that best answer a question: text says what each symbol is worth, and the graph says
// which of them run one after another.
import { SymbolFlag } from '../facts/graph.js';
import type { Graph } from '../query/ask.js';
import { costOf, flowsFrom, flowsInto } from '../query/flow.js';
import { isCall, isType, standing } from '../query/symbols.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Relevance } from './relevance.js';

const ANCHORS_WEIGHED = 120;
const BEAM = 3;
const STEPS_BACK = 4;
const STEPS_FORWARD = 6;
/** How many of the most promising matches get a chain built around them. */
const ANCHORS = 4;
const MOST_BRANCHES = 3;
/** A function with this many callers is an entry point itself. */
const MANY_CALLERS = 15;
/** What every step costs. A step is worth about 1 at best. */
const TOLL = 0.12;
/** What a chain gains by covering every word of the question. */
const COVERAGE = 1.5;
/** What raises a step's worth, and the factor for each word of its name that the question lacks. */
const MERIT = { popularity: 0.55, size: 0.25, stray: 0.9 };
/** What a hop costs; passing work on under the same name is a gain. */
const HOP_COST = { guess: 0.08, indirect: 0.03, choice: 0.04, sameName: 0.08 };
/** What is left to a step about the same words, to a word already told, and to a flow that no earlier one leads to. */
const REPEATED = { step: 0.65, word: 0.3, flow: 0.7 };
/** The relevance that a main step, a caller worth naming and a branch must have. */
const ENOUGH = { main: 0.75, caller: 0.35, branch: 0.2 };
/** How many neighbours of one symbol are weighed. */
const BREADTH = 300;
/** How many callers are added before a flow's first relevant step, to reach an entry point. */
const LEAD_IN = 3;
const MOST_GUESSES = 2;
const FOLLOWED_DEPTH = 6;
const FOLLOWED_BREADTH = 40;
/** The call of a shorter helper tells all that there is to know of it. */
const SHORTEST_BRANCH = 6;

type End = 'from' | 'to';

export interface Chain {
  symbols: GraphSymbol[];
  /** `edges[i]` leads from `symbols[i]` to `symbols[i + 1]`. */
  edges: GraphEdge[];
  score: number;
}

export interface Flow extends Chain {
  /** Further calls that the chain's steps make, and that matter to the question. */
  branches: GraphEdge[];
  /** Calls of its first step, and other relevant calls of the step around which it was built. */
  otherWaysIn: GraphEdge[];
}

export class FlowSearch {
  /** What each concept is still worth. One that an earlier flow has covered is worth less. */
  private readonly wanted: number[];
  private readonly merits = new Map<GraphSymbol, number>();
  private readonly following = new Set<GraphSymbol>();
  private readonly taken = new Set<GraphSymbol>();

  constructor(
    private readonly graph: Graph,
    private readonly relevance: Relevance,
  ) {
    this.wanted = [...relevance.shares];
  }

  /** The best flow through the best match that is still untold. It shares no step with those found before. */
  next(): Flow | undefined {
    const anchors = this.relevance
      .matches()
      .filter((symbol) => !this.taken.has(symbol))
      .slice(0, ANCHORS_WEIGHED)
      .map((symbol) => ({ symbol, promise: (this.merit(symbol) + TOLL) * this.novelty(symbol) }))
      .sort((a, b) => b.promise - a.promise)
      .slice(0, ANCHORS);
    const [best] = anchors
      .map(({ symbol, promise }) => {
        const chain = this.extended(this.extended(this.scored([symbol], []), 'to'), 'from');
        return { symbol, chain, worth: chain.score * promise };
      })
      .sort((a, b) => b.worth - a.worth);
    if (!best) return undefined;
    const chain = this.withLeadIn(this.withBusiestEntry(best.chain, best.symbol));
    for (const symbol of chain.symbols) this.taken.add(symbol);
    const branches = this.branchesOf(chain);
    this.noteFollowing(chain.symbols.toReversed());
    const main = chain.symbols
      .map((symbol) => this.relevance.of(symbol))
      .filter(({ relevance }) => relevance >= ENOUGH.main);
    for (const [i, share] of this.relevance.of(best.symbol).about.entries()) {
      (this.wanted[i] as number) *= 1 - (1 - REPEATED.word) * (main.some(({ about }) => about[i] === 1) ? 1 : share);
    }
    const callersOf = (symbol: GraphSymbol): GraphEdge[] =>
      this.neighbours(this.scored([symbol], []), 'from').slice(0, 2);
    const start = chain.symbols[0] ?? best.symbol;
    const otherWaysIn = [
      ...(start === best.symbol || this.isEntry(start) ? [] : callersOf(start)),
      ...callersOf(best.symbol).filter(({ from }) => this.relevance.of(from).relevance > ENOUGH.caller),
    ];
    return { ...chain, branches, otherWaysIn, score: anchors[0]?.promise ?? 0 };
  }

  /** From 0 to 1: how little has been told of the least told concept in the symbol's name. */
  private novelty(symbol: GraphSymbol): number {
    const { about } = this.relevance.of(symbol);
    const untold = this.wanted.map((worth, i) => worth / (this.relevance.shares[i] || 1));
    if (this.taken.size === 0) return 1;
    return (
      Math.max(REPEATED.word, ...untold.filter((_, i) => about[i] === 1)) *
      (this.following.has(symbol) ? 1 : REPEATED.flow)
    );
  }

  /** Notes what the steps of a flow lead to. A further flow that begins there continues the story. */
  private noteFollowing(steps: readonly GraphSymbol[]): void {
    let level = steps;
    for (let depth = 0; depth < FOLLOWED_DEPTH; depth++) {
      const next = level
        .slice(0, FOLLOWED_BREADTH)
        .flatMap((symbol) => flowsFrom(this.graph, symbol).map(({ to }) => to));
      level = [...new Set(next)].filter((symbol) => !this.following.has(symbol));
      for (const symbol of level) this.following.add(symbol);
    }
  }

  /** What a step adds to a flow: its relevance, its size and how much it is used, less a toll. */
  private merit(symbol: GraphSymbol): number {
    let merit = this.merits.get(symbol);
    if (merit === undefined) {
      const lines = symbol.endLine - symbol.startLine + 1;
      const { relevance } = this.relevance.of(symbol);
      const popularity = Math.log2(1 + Math.min(30, this.graph.reader.useCount(symbol))) / 5;
      const size = Math.log2(Math.min(lines, 48) / 12);
      // A name with words of its own, such as `bulk_update` in a question about queries, is a special case.
      const { stray } = this.relevance.of(symbol);
      merit =
        relevance ** 2 * MERIT.stray ** stray * (1 + MERIT.popularity * popularity + MERIT.size * size) -
        TOLL -
        (standing(symbol) > 1 ? TOLL : 0);
      this.merits.set(symbol, merit);
    }
    return merit;
  }

  /** A hop that is unsure, or is one choice among many, makes a flow less likely to be the one that runs. */
  private hopCost(edge: GraphEdge): number {
    if (edge.confidence === 'guess') return HOP_COST.guess;
    // A method with a body of its own usually runs as it is.
    const hasBody = (): boolean =>
      !(edge.from.flags & SymbolFlag.Abstract) && flowsFrom(this.graph, edge.from).filter(isCall).length > 2;
    if (edge.kind === 'dispatches' && hasBody()) return 3 * TOLL;
    // Passing the work on under the same name is how a flow goes down through the layers.
    if (edge.kind === 'calls' && edge.from.parentRow !== edge.to.parentRow && this.sharesConcept(edge))
      return -HOP_COST.sameName;
    const isChoice = edge.kind === 'dispatches' || edge.kind === 'references';
    const choices = isChoice ? flowsFrom(this.graph, edge.from).filter(({ kind }) => kind === edge.kind).length : 1;
    return (costOf(edge) - 2) * HOP_COST.indirect + HOP_COST.choice * Math.log2(Math.max(1, choices));
  }

  private sharesConcept({ from, to }: GraphEdge): boolean {
    const { about } = this.relevance.of(to);
    return this.relevance.of(from).about.some((share, i) => share === 1 && about[i] === 1);
  }

  private scored(symbols: GraphSymbol[], edges: GraphEdge[]): Chain {
    // Each further step about the same words adds less, so that a chain of namesakes does not beat one that covers the question.
    const repeats = new Map<string, number>();
    let steps = 0;
    for (const symbol of symbols.toSorted((a, b) => this.merit(b) - this.merit(a))) {
      const topic = this.relevance
        .of(symbol)
        .about.map((share) => Number(share > 0.5))
        .join('');
      const before = repeats.get(topic) ?? 0;
      repeats.set(topic, before + 1);
      const gain = (this.merit(symbol) + TOLL) * REPEATED.step ** before - TOLL;
      steps += before > 0 && topic.includes('1') ? Math.max(gain, 0) : gain;
    }
    const about = symbols
      .map((symbol) => this.relevance.of(symbol))
      .map((one) => one.about.map((share) => share * Math.min(1, one.relevance)));
    const covered = this.wanted.reduce(
      (sum, worth, i) => sum + worth * Math.max(...about.map((shares) => shares[i] ?? 0)),
      0,
    );
    return {
      symbols,
      edges,
      score: steps + COVERAGE * covered - edges.reduce((sum, edge) => sum + this.hopCost(edge), 0),
    };
  }

  private edgesAt(symbol: GraphSymbol, end: End, mayGuess: boolean): GraphEdge[] {
    const known = end === 'to' ? flowsFrom(this.graph, symbol) : flowsInto(this.graph, symbol);
    const guessed = mayGuess
      ? this.relevance.guesses.filter((edge) => edge[end === 'to' ? 'from' : 'to'] === symbol)
      : [];
    return [...known, ...guessed]
      .filter(({ [end]: next }) => !next.isTest && next.kind !== 'file' && !isType(next) && !this.taken.has(next))
      .slice(0, BREADTH);
  }

  private neighbours({ symbols, edges }: Chain, end: End): GraphEdge[] {
    const symbol = (end === 'to' ? symbols.at(-1) : symbols[0]) as GraphSymbol;
    const wrapper = end === 'from' ? this.wrapperOf(symbol) : undefined;
    // A call of an overridden method from its override does not dispatch again.
    const turnsBack = (edge: GraphEdge): boolean => {
      const [first, second] = end === 'to' ? [edges.at(-1), edge] : [edge, edges[0]];
      return second?.kind === 'dispatches' && first?.kind === 'calls' && first.from.name === first.to.name;
    };
    return this.edgesAt(symbol, end, edges.filter((edge) => edge.confidence === 'guess').length < MOST_GUESSES)
      .filter((edge) => !symbols.includes(edge[end]) && !turnsBack(edge))
      .filter((edge) => !wrapper || edge.from === wrapper)
      .sort((a, b) => this.relevance.of(b[end]).relevance - this.relevance.of(a[end]).relevance)
      .slice(0, BEAM * 3);
  }

  private longer({ symbols, edges }: Chain, edge: GraphEdge, end: End): Chain {
    return end === 'to'
      ? this.scored([...symbols, edge.to], [...edges, edge])
      : this.scored([edge.from, ...symbols], [edge, ...edges]);
  }

  /** A namesake that wraps a much used function, and is used even more. It is the usual way in. */
  private wrapperOf(symbol: GraphSymbol): GraphSymbol | undefined {
    const callers = flowsInto(this.graph, symbol);
    const isBusier = ({ from }: GraphEdge): boolean =>
      from.name === symbol.name && flowsInto(this.graph, from).length > callers.length;
    return callers.length >= MANY_CALLERS ? callers.find(isBusier)?.from : undefined;
  }

  /** A route, or a function with so many callers that none of them is the way in. */
  private isEntry(symbol: GraphSymbol | undefined): boolean {
    if (!symbol || symbol.kind === 'route') return true;
    return flowsInto(this.graph, symbol).length >= MANY_CALLERS && !this.wrapperOf(symbol);
  }

  private extended(chain: Chain, end: End): Chain {
    let best = chain;
    let beam = [chain];
    for (let step = 0; step < (end === 'to' ? STEPS_FORWARD : STEPS_BACK) && beam.length > 0; step++) {
      beam = beam
        .filter((one) => end === 'to' || !this.isEntry(one.symbols[0]))
        .flatMap((one) => this.neighbours(one, end).map((edge) => this.longer(one, edge, end)))
        .filter(({ score }) => score > chain.score - 3 * TOLL)
        .sort((a, b) => b.score - a.score)
        .slice(0, BEAM);
      if (beam[0] && beam[0].score > best.score) best = beam[0];
    }
    return best;
  }

  /** Of several relevant callers that could begin a flow, the entry is the one through which most code arrives. */
  private withBusiestEntry(chain: Chain, anchor: GraphSymbol): Chain {
    const { reader } = this.graph;
    const [first] = chain.symbols;
    if (!first || first === anchor) return chain;
    const rest = { ...chain, symbols: chain.symbols.slice(1), edges: chain.edges.slice(1) };
    const worthOf = ({ from }: GraphEdge): number => {
      const arriving = flowsInto(this.graph, from)
        .slice(0, 20)
        .reduce((sum, edge) => sum + 1 + reader.useCount(edge.from), 0);
      return (0.4 + this.relevance.of(from).relevance) * Math.log2(2 + arriving);
    };
    const isRival = ({ from, confidence }: GraphEdge): boolean =>
      (confidence !== 'guess' || chain.edges[0]?.confidence === 'guess') &&
      (from.parentRow === first.parentRow ||
        this.relevance.of(from).relevance >= 0.75 * this.relevance.of(first).relevance);
    const [best] = this.neighbours(rest, 'from')
      .filter(isRival)
      .map((edge) => ({ edge, worth: worthOf(edge) }))
      .sort((a, b) => b.worth - a.worth);
    return best ? this.longer(rest, best.edge, 'from') : chain;
  }

  /** Goes back towards an entry point while a caller is relevant, or is the only one and close by. */
  private withLeadIn(chain: Chain): Chain {
    let led = chain;
    for (let step = 0; step < LEAD_IN && !this.isEntry(led.symbols[0]); step++) {
      const callers = this.neighbours(led, 'from').filter((edge) => edge.confidence !== 'guess');
      const [best] = callers.map((edge) => this.longer(led, edge, 'from')).sort((a, b) => b.score - a.score);
      const [first, second] = best?.symbols ?? [];
      if (!best || !first || !second) break;
      // A twin that only passes the call on, such as an asynchronous one, is no entry.
      if (
        first.endLine - first.startLine < 4 &&
        first.parentRow === second.parentRow &&
        first.name.endsWith(second.name)
      )
        break;
      const isSole = callers.length === 1 && (step === 0 || first.home === second.home);
      if (first.kind !== 'route' && !isSole && this.relevance.of(first).relevance < ENOUGH.caller) break;
      led = best;
    }
    return { ...led, score: chain.score };
  }

  private branchesOf({ symbols }: Chain): GraphEdge[] {
    const strongest = Math.max(...symbols.map((symbol) => Math.min(1, this.relevance.of(symbol).relevance)));
    const worth = ({ from, to }: GraphEdge): number =>
      ((this.merit(to) + TOLL) * Math.min(1, this.relevance.of(from).relevance)) / strongest ** 3;
    const candidates = symbols
      .flatMap((symbol) => this.edgesAt(symbol, 'to', false))
      .filter(
        (edge) => isCall(edge) && edge.to.endLine - edge.to.startLine >= SHORTEST_BRANCH && worth(edge) > ENOUGH.branch,
      )
      .sort((a, b) => worth(b) - worth(a));
    const branches: GraphEdge[] = [];
    for (const edge of candidates) {
      if (branches.length >= MOST_BRANCHES || this.taken.has(edge.to)) continue;
      this.taken.add(edge.to);
      branches.push(edge);
    }
    return branches;
  }
}
