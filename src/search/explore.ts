// How something works: the steps in order, each with the lines that hand on, and then what is related.
import type { Confidence, EdgeKind } from '../facts/graph.js';
import { SymbolFlag } from '../facts/graph.js';
import type { Graph } from '../query/ask.js';
import { hopOf } from '../query/flow.js';
import { SHORT_TYPE } from '../query/node.js';
import { selectorOf } from '../query/select.js';
import { constantsUsedBy, isCall, isCallable, isType } from '../query/symbols.js';
import type { GraphSymbol, Site } from '../store/rows.js';
import { causesOf } from './causes.js';
import { readFlowQuestion } from './flow-question.js';
import { keyLines } from './key-lines.js';
import { rounded } from './model.js';
import { occurrencesOf } from './names.js';
import { inRunningOrder } from './order.js';
import { type OtherUses, otherUsesOf } from './other-uses.js';
import { covers, type Quote, quotesOf, wholeQuotesOf } from './quotes.js';
import { type Reading, readingOf } from './reading.js';
import { Relevance } from './relevance.js';
import { connectedPart, delegatesOf, type Handover, handoversOf, namedPart, targetOf } from './steps.js';
import { isWrite, type Link, type Vertex } from './subgraph.js';
import { lastOf, type TableUse, tablesOf } from './tables.js';

const RELATED_A_PAGE = 45;
/** A function or a line that is less likely than this to be wanted is not worth its characters. */
const LEAST_BELIEF = 0.004;
const MOST_LINES = { step: 5, related: 3 };
const WEAK_STEPS = 4;
/** A reader who lists this many names knows the way, and wants their code more than our guesses. */
const NAMES_OF_A_WAY = 3;
const LONGEST_WHOLE = { named: 120, delegate: 40 };

/** How one step leads to another. */
export interface Onward {
  /** The other step's number, from 1. */
  step: number;
  /** Absent if no line of this step does it, as when it is overridden. */
  line?: number;
  kind: EdgeKind;
  confidence: Confidence;
  rule: string;
  /** The condition under which the line runs. */
  guard?: string;
  /** The method that the line calls, when the other step is one of its implementations. */
  through?: { name: string; implementations: number };
  /** When the other step is a table: what is done to it, and the statement that does it if that is in another function. */
  table?: { isWritten: boolean; by?: Site & { from: GraphSymbol } };
}

export interface Entry {
  symbol: GraphSymbol;
  /** From 0 to 1: how likely it is to be a part of the answer. */
  score: number;
  quotes: Quote[];
  onward: Onward[];
}

export interface Step extends Entry {
  selector: string;
  isNamed: boolean;
  /** All its code, if the question names it. */
  whole?: Quote[];
  /** Fields, constants and tables that it shares with other steps, and the lines that use them. */
  shared: { name: string; line: number; isWritten: boolean; isGuess: boolean; steps: number[] }[];
}

export interface ExploreResult extends Reading {
  query: string;
  /** The question asks what can lead to an effect: the first step is that effect, and the rest lead to it. */
  isBackward: boolean;
  /** The question names much of the way, or the effect that it asks about. */
  isDirected: boolean;
  steps: Step[];
  /** For each symbol that the question lists, or names as its effect. */
  otherUses: OtherUses[];
  /** Listed names that no symbol bears, each with the lines of code that hold it. */
  unknownNames: { name: string; lines: (Site & { text: string })[] }[];
  /** The plain constants that the named functions use. */
  constants: GraphSymbol[];
  /** For a backward question: the effect. One that a library has is each function that calls the library for it. */
  effects: GraphSymbol[];
  /** For a backward question: every route or uncalled function that leads to the effect, with the way from there. */
  entries: { symbol: GraphSymbol; way: GraphSymbol[]; isGuess: boolean }[];
  /** For a backward question that names no effect: what else it may mean. */
  otherEffects: GraphSymbol[];
  /** There are more entries than were looked for. */
  isCut: boolean;
  related: Entry[];
  hasMore: boolean;
  /** Names in the question to which no chain of calls or shared fields leads from the others. */
  apart: GraphSymbol[];
  /** Calls, in the steps, of a value whose target is not known. */
  unresolved: (Site & { text: string })[];
}

function onwardOf(graph: Graph, handover: Handover, steps: readonly Vertex[]): Onward {
  const [{ edges, from, to }, dispatch] = handover;
  const [edge] = edges;
  const { kind, confidence, rule } = edge;
  const isHere = kind !== 'dispatches' && edge.file === from.symbol.file;
  const implementations = (): number =>
    graph.reader.outgoing(to.symbol).filter((other) => other.kind === 'dispatches' && !other.to.isTest).length;
  return {
    step: steps.indexOf(targetOf(handover)) + 1,
    line: isHere ? edge.line : undefined,
    kind,
    confidence,
    rule,
    guard: isHere ? hopOf(graph, edge).guard?.text : undefined,
    through: dispatch && { name: to.symbol.qualifiedName, implementations: implementations() },
  };
}

function onwardToTable(graph: Graph, use: TableUse, step: number): Onward {
  const [edge] = use.way;
  const last = lastOf(use);
  const { kind, confidence, rule, from, file, line, column } = last;
  return {
    step,
    line: edge.line,
    kind,
    confidence,
    rule,
    guard: hopOf(graph, edge).guard?.text,
    table: { isWritten: isWrite(last), by: edge === last ? undefined : { from, file, line, column } },
  };
}

/** Quotes the `wanted` lines, and the likeliest others. */
function quoted(graph: Graph, relevance: Relevance, vertex: Vertex, most: number, wanted: readonly number[]): Quote[] {
  const { symbol, belief } = vertex;
  const hasBody = vertex.runs && symbol.kind !== 'route' && !(symbol.flags & SymbolFlag.Abstract);
  const lines = hasBody ? keyLines(graph, relevance, vertex) : [];
  const likely = lines.filter(
    ({ line, share }, i) =>
      wanted.includes(line) || (i < most && (share * belief >= LEAST_BELIEF || (i === 0 && wanted.length > 0))),
  );
  const scores = new Map([
    ...wanted.filter(Boolean).map((line): [number, number] => [line, 0]),
    ...likely.map(({ line, share }): [number, number] => [line, share * belief]),
  ]);
  return quotesOf(graph, symbol.file, scores).map((quote) => ({ ...quote, score: rounded(quote.score) }));
}

function relatedOf(graph: Graph, relevance: Relevance, vertex: Vertex, steps: readonly Vertex[]): Entry {
  const { symbol, belief } = vertex;
  const onward = handoversOf(vertex, new Set(steps)).map((handover) => onwardOf(graph, handover, steps));
  return { symbol, score: rounded(belief), quotes: quoted(graph, relevance, vertex, MOST_LINES.related, []), onward };
}

const lastName = ({ name }: { name: string }): string => name.slice(name.lastIndexOf('.') + 1);

function stepOf(
  graph: Graph,
  relevance: Relevance,
  vertex: Vertex,
  steps: readonly Vertex[],
  data: ReadonlySet<Vertex>,
  uses: readonly TableUse[],
): Step {
  const { symbol } = vertex;
  const handovers = handoversOf(vertex, new Set(steps));
  const guesses = handovers.filter(([{ edges }]) => edges[0].confidence === 'guess');
  const isOneGuessOfSeveral = (one: Handover): boolean =>
    guesses.includes(one) && guesses.filter(([{ edges }]) => edges[0].line === one[0].edges[0].line).length > 2;
  const numberOf = (use: TableUse): number => steps.findIndex((step) => step.symbol === lastOf(use).to) + 1;
  const onward = [
    ...handovers.filter((one) => !isOneGuessOfSeveral(one)).map((handover) => onwardOf(graph, handover, steps)),
    ...uses.filter(({ step }) => step === vertex).map((use) => onwardToTable(graph, use, numberOf(use))),
  ];
  const shared = vertex.data
    .filter(({ to, edges }) => data.has(to) && edges[0].file === symbol.file)
    .map(({ to, edges }) => ({
      name: to.symbol.qualifiedName,
      line: (edges.find(isWrite) ?? edges[0]).line,
      isGuess: edges[0].confidence === 'guess',
      isWritten: edges.some(isWrite),
      steps: steps.flatMap((other, i) => (other !== vertex && (other === to || other.linked.has(to)) ? [i + 1] : [])),
    }))
    .filter(({ steps: others }) => others.length > 0)
    // A write to a union's member is a write to that of each of its types.
    .filter(
      (field, i, all) =>
        all.findIndex((other) => other.line === field.line && lastName(other) === lastName(field)) === i,
    );
  const sites = symbol.kind === 'route' ? [] : [...onward, ...shared].flatMap(({ line }) => line ?? []);
  // What has no body is shown by its declaration.
  const wanted = [...sites, vertex.runs || symbol.kind === 'table' ? 0 : symbol.line];
  // A function inside it that is a step tells its own lines.
  const inner = steps.filter((other) => other.symbol.isLocal && other.symbol.parentRow === symbol.row);
  const isNamed = relevance.waypoints.includes(vertex);
  const quotes = quoted(graph, relevance, vertex, MOST_LINES.step, wanted).filter(
    (quote) =>
      wanted.some((line) => covers(quote, line)) ||
      !inner.some((other) => other.symbol.line <= quote.line && quote.line <= other.symbol.endLine),
  );
  const isShortType =
    isType(symbol) &&
    symbol.endLine - symbol.line < SHORT_TYPE &&
    !steps.some((other) => other.symbol.parentRow === symbol.row);
  const isDelegate = relevance.waypoints.some(
    (named) => delegatesOf(named).includes(vertex) || (isType(named.symbol) && named.symbol.row === symbol.parentRow),
  );
  const longest = isNamed ? LONGEST_WHOLE.named : isDelegate ? LONGEST_WHOLE.delegate : 0;
  const isWanted = (isCallable(symbol) || isShortType) && !relevance.question.isBackward;
  const whole = isWanted && symbol.endLine - symbol.line < longest ? wholeQuotesOf(graph, symbol) : undefined;
  return {
    symbol,
    score: rounded(vertex.belief),
    quotes,
    whole,
    isNamed,
    selector: selectorOf(graph, symbol),
    onward,
    shared,
  };
}

export function explore(graph: Graph, query: string, page = 1): ExploreResult {
  const question = readFlowQuestion(graph, query);
  const relevance = new Relevance(graph, question);
  const { ranked, waypoints, subgraph } = relevance;
  const found = [...waypoints, ...ranked.slice(0, 10)].flatMap((vertex) => relevance.termsOf(vertex));
  const reading = readingOf(graph, question.terms, found);
  const isWeak = reading.isWeak && waypoints.length === 0;
  subgraph.expand(ranked.slice(0, RELATED_A_PAGE));

  const causes = question.isBackward ? causesOf(graph, relevance) : undefined;
  const isEffectNamed = causes?.effects.some((effect) => waypoints.includes(effect)) ?? false;
  const isDirected = causes ? isEffectNamed : question.listed >= NAMES_OF_A_WAY && waypoints.length > 1;
  const chosen = causes
    ? { vertices: new Set(causes.steps), main: [] }
    : isDirected
      ? namedPart(relevance)
      : connectedPart(relevance, isWeak ? WEAK_STEPS : undefined);
  const part = chosen.vertices;
  // A named field or constant is where a value's way begins. A named type is only shown.
  const declared = (isUsed: boolean): Vertex[] =>
    waypoints.filter(({ runs, users, symbol }) => !runs && symbol.kind !== 'table' && users.length > 0 === isUsed);
  const flow = causes?.steps ?? [...declared(true), ...inRunningOrder(relevance, chosen)];
  const uses = causes ? causes.uses : tablesOf(graph, relevance, flow);
  const tables = [...uses.keys()].map((table) => subgraph.vertexOf(table));
  const order = causes ? flow : [...flow, ...tables, ...declared(false)];
  // Steps that only read the same field hand nothing to each other.
  const mayPass = (field: Vertex): boolean =>
    relevance.trail.fields.includes(field) ||
    field.users.some(({ from, edges }) => part.has(from) && edges.some(isWrite));
  const data = new Set([...part].filter((vertex) => !tables.includes(vertex) && mayPass(vertex)));
  const steps =
    page === 1 ? order.map((vertex) => stepOf(graph, relevance, vertex, order, data, [...uses.values()].flat())) : [];
  const told = new Set([...order, ...(causes?.entries.map(([first]) => first?.from) ?? [])]);
  const rest = ranked.filter(
    (vertex) => !told.has(vertex) && vertex.symbol.kind !== 'route' && vertex.belief >= LEAST_BELIEF / page,
  );
  const related = rest
    .slice((page - 1) * RELATED_A_PAGE, page * RELATED_A_PAGE)
    .map((vertex) => relatedOf(graph, relevance, vertex, page === 1 ? order : []));
  // A line of an inner function is a line of the outer one too, and is quoted once.
  for (const [i, entry] of related.entries()) {
    const earlier = [...steps, ...related.slice(0, i)].filter(({ symbol }) => symbol.file === entry.symbol.file);
    entry.quotes = entry.quotes.filter(
      ({ line }) => !earlier.some(({ quotes }) => quotes.some((one) => covers(one, line))),
    );
  }
  const isJoined = (step: Step, i: number): boolean =>
    step.onward.length + step.shared.length > 0 ||
    steps.some(({ symbol }) => symbol.parentRow === step.symbol.row) ||
    steps.some(
      ({ onward, shared }) =>
        onward.some((one) => one.step === i + 1) || shared.some((one) => one.steps.includes(i + 1)),
    );
  const symbols = order.map(({ symbol }) => symbol);
  const accounted =
    page === 1 && (isDirected || question.listed > 0)
      ? waypoints.filter(({ symbol }) => symbol.kind !== 'table' && symbol.kind !== 'route')
      : [];
  const isOfValue = ({ reason }: { reason: string }): boolean => reason === 'computed' || reason === 'function-value';
  return {
    query,
    isBackward: question.isBackward,
    isDirected,
    otherUses: accounted.map(({ symbol }) => otherUsesOf(graph, symbol, symbols)),
    unknownNames: question.unknownNames.map((name) => ({
      name,
      lines: occurrencesOf(graph, name).map(({ file, line, column }) => ({
        file,
        line,
        column,
        text: graph.sources.line(file, line),
      })),
    })),
    steps,
    constants: constantsUsedBy(
      graph,
      steps.flatMap(({ symbol, whole }) => (whole ? symbol : [])),
    ).filter((constant) => !symbols.includes(constant)),
    entries: (page === 1 && causes ? causes.entries : []).map((links) => ({
      symbol: (links[0] as Link).from.symbol,
      way: links.map(({ to }) => to.symbol),
      isGuess: links.some(({ edges }) => edges[0].confidence === 'guess'),
    })),
    effects: causes?.effects.map(({ symbol }) => symbol) ?? [],
    otherEffects: causes?.otherEffects.map(({ symbol }) => symbol) ?? [],
    isCut: causes?.isCut ?? false,
    related: related.filter(({ symbol, quotes }) => symbol.kind !== 'file' || quotes.length > 0),
    hasMore: rest.length > page * RELATED_A_PAGE,
    apart: steps
      .filter((step, i) => waypoints.length > 1 && waypoints.includes(order[i] as Vertex) && !isJoined(step, i))
      .map(({ symbol }) => symbol),
    unresolved: steps.flatMap(({ symbol }) =>
      graph.reader
        .unresolvedIn(symbol.home)
        .filter((site) => site.from === symbol && isCall(site) && isOfValue(site))
        .map(({ file, line, column }) => ({ file, line, column, text: graph.sources.line(file, line) })),
    ),
    ...reading,
    isWeak,
  };
}
