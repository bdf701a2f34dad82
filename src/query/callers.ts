import type { Access } from '../facts/graph.js';
import { MODEL_RULE } from '../facts/tables.js';
import { compareEdges, type GraphEdge, type GraphSymbol } from '../store/rows.js';
import { type Account, accountOf, isComplete, NO_ACCOUNT, subjectOf } from './account.js';
import type { Graph } from './ask.js';
import { type OutsideCaller, outsideCallersOf } from './outside-callers.js';
import { type Counted, counted, type Selection } from './select.js';
import { constructorsOf, dispatchesFrom, dispatchesInto, isCall, isHolding, productFirst } from './symbols.js';
import { accountOfTable } from './tables.js';
import { accountOfTemplate } from './templates.js';
import { quoted, type Use } from './uses.js';

export interface Relative {
  relation: 'overrides' | 'overridden by' | 'held by' | 'declared at';
  symbol: GraphSymbol;
}

/** What may use a symbol besides its known uses. Every answer that says "all" or "none" says it from this. */
export interface Completeness extends Pick<Account, 'possible' | 'mentions' | 'notSearched' | 'isTooCommon'> {
  calledBy: OutsideCaller[];
  /** Absent for a file, a route or a template, which no one word names. */
  isComplete?: boolean;
}

export interface CallersResult extends Completeness, Pick<Account, 'namesakes'> {
  symbols: Selection['symbols'];
  /** Calls first, then other uses, then imports. Tests are among them. */
  uses: Use[];
  /** Uses of what it overrides or is held by, which may arrive here, and of its overrides. */
  through: Use[];
  relatives: Relative[];
  sameName: Counted[];
}

function rank(edge: GraphEdge): number {
  return edge.kind === 'handles' ? 0 : isCall(edge) ? 1 : edge.kind === 'imports' ? 3 : 2;
}

/** The edges that use these symbols. A type is used by whatever calls its constructors. */
export function usesOf(graph: Graph, symbols: readonly GraphSymbol[]): GraphEdge[] {
  const targets = new Set(symbols.flatMap((symbol) => [symbol, ...constructorsOf(graph, symbol)]));
  const edges = [...targets]
    .flatMap((symbol) => graph.reader.incoming(symbol))
    .filter((edge) => edge.kind !== 'dispatches')
    .sort((a, b) => rank(a) - rank(b) || compareEdges(a, b));
  // `new A()` may link to the class and to its constructor, and a handler or a job is also named as a value: each is one use.
  const bound = new Set(
    edges.filter(({ kind }) => kind === 'handles' || kind === 'bridges').map(({ file, line }) => `${file}:${line}`),
  );
  const seen = new Set<string>();
  return edges.filter(({ kind, file, line, column, from }) => {
    const place = `${file}:${line}:${column}:${from.row}`;
    return !(kind === 'references' && bound.has(`${file}:${line}`)) && !seen.has(place) && seen.add(place);
  });
}

export function relativesOf(graph: Graph, symbols: readonly GraphSymbol[]): Relative[] {
  const declarations = symbols.flatMap((symbol) => graph.reader.declarationsOf(symbol));
  return [
    ...declarations.map((symbol): Relative => ({ relation: 'declared at', symbol })),
    ...dispatchesInto(graph, symbols).map(
      (edge): Relative => ({ relation: isHolding(edge) ? 'held by' : 'overrides', symbol: edge.from }),
    ),
    ...dispatchesFrom(graph, symbols)
      .filter((edge) => !isHolding(edge))
      .map((edge) => edge.to)
      .sort(productFirst)
      .map((symbol): Relative => ({ relation: 'overridden by', symbol })),
  ];
}

const hasWord = ({ kind }: GraphSymbol): boolean => kind !== 'file' && kind !== 'route';

function accountFor(graph: Graph, symbols: Selection['symbols'], access?: Access): Account {
  const [symbol] = symbols;
  if (!hasWord(symbol)) return NO_ACCOUNT;
  if (symbol.kind === 'table') return accountOfTable(graph, symbol, access);
  if (symbol.kind === 'template') return accountOfTemplate(graph, symbol);
  const relatives = relativesOf(graph, symbols).filter(({ relation }) => relation !== 'held by');
  const own = [...symbols, ...relatives.map((relative) => relative.symbol), ...constructorsOf(graph, symbol)];
  // A constructor is called by the name of its class.
  const named = (symbol.kind === 'constructor' && graph.reader.parentOf(symbol)) || symbol;
  return accountOf(graph, subjectOf(graph, named, new Set(own)));
}

function completenessFrom(graph: Graph, [symbol]: Selection['symbols'], account: Account): Completeness {
  const { possible, mentions, notSearched, isTooCommon } = account;
  const calledBy = hasWord(symbol) ? outsideCallersOf(graph, symbol) : [];
  // A framework may render a template by convention, or by a name that is worked out.
  const canTell = hasWord(symbol) && (symbol.kind !== 'template' || possible.length > 0);
  return {
    possible,
    mentions,
    notSearched,
    isTooCommon,
    calledBy,
    isComplete: canTell ? isComplete(account) : undefined,
  };
}

/** For an answer that lists no plain mentions. */
export function completenessOf(graph: Graph, symbols: Selection['symbols']): Completeness {
  const account = accountFor(graph, symbols);
  return completenessFrom(graph, symbols, {
    ...account,
    mentions: account.mentions.filter(({ text }) => text !== undefined),
  });
}

/** The uses that name a relative, and so either may arrive here or must be renamed along. */
export function usesThrough(graph: Graph, relatives: readonly Relative[]): GraphEdge[] {
  return relatives.flatMap(({ relation, symbol }) => {
    const uses = relation === 'declared at' ? [] : usesOf(graph, [symbol]);
    return relation === 'held by' ? uses.filter((edge) => isCall(edge) || edge.kind === 'handles') : uses;
  });
}

function hasAccess({ kind, access, rule }: GraphEdge, wanted: Access | undefined): boolean {
  if (wanted === undefined) return true;
  return wanted === 'read' ? kind !== 'imports' && rule !== MODEL_RULE && access !== 'write' : access !== undefined;
}

/** The part of `callers` that reads no source. */
export function knownCallers(
  graph: Graph,
  symbols: readonly GraphSymbol[],
): { uses: GraphEdge[]; through: GraphEdge[]; relatives: Relative[] } {
  const relatives = relativesOf(graph, symbols);
  const uses = usesOf(graph, symbols);
  const placeOf = ({ file, line, column }: GraphEdge): string => `${file}:${line}:${column}`;
  const places = new Set(uses.map(placeOf));
  const through = usesThrough(graph, relatives).filter(
    (edge) => !places.has(placeOf(edge)) && places.add(placeOf(edge)),
  );
  return { uses, through, relatives };
}

export function callers(graph: Graph, { symbols }: Selection, access?: Access): CallersResult {
  const [symbol] = symbols;
  const { uses, through, relatives } = knownCallers(graph, symbols);
  const account = accountFor(graph, symbols, access);
  const related = new Set([
    ...symbols,
    ...relatives.map((relative) => relative.symbol),
    ...constructorsOf(graph, symbol),
  ]);
  const named = hasWord(symbol) && symbol.kind !== 'constructor' ? graph.reader.symbolsNamed(symbol.name) : [];
  const listed = (edges: readonly GraphEdge[]): Use[] =>
    edges.filter((edge) => hasAccess(edge, access)).map((edge) => quoted(graph, edge));
  return {
    symbols,
    uses: listed(uses),
    through: listed(through),
    relatives,
    ...completenessFrom(graph, symbols, account),
    namesakes: account.namesakes,
    sameName: counted(
      graph,
      named.filter((other) => other.name === symbol.name && !related.has(other)).sort(productFirst),
    ),
  };
}
