// The tables at which a flow ends: those that its steps use, themselves or through a repository, a mapper or a driver.
import { MODEL_RULE } from '../facts/tables.js';
import type { Graph } from '../query/ask.js';
import { flowsFrom, isFake } from '../query/flow.js';
import { groupBy, isCall } from '../query/symbols.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import type { Relevance } from './relevance.js';
import { isWrite, type Vertex } from './subgraph.js';

const MOST_TABLES = 4;
const MOST_USES = 4;
/** How many calls may lie between a step and a table, and how many functions are read below one call. */
const BELOW = { calls: 3, functions: 12 };
/** What a read is worth against a write, a table that the question has no word of, and what is left after each call. */
const WORTH = { read: 0.25, stray: 0.2, call: 0.6 };
/** A table with less than this share of the best one's worth is left out. */
const LEAST_SHARE = 0.25;

export interface TableUse {
  step: Vertex;
  /** From the step's own line to the table. */
  way: [GraphEdge, ...GraphEdge[]];
}

export const lastOf = ({ way }: TableUse): GraphEdge => way.at(-1) as GraphEdge;

function usesIn({ reader }: Graph, symbol: GraphSymbol): GraphEdge[] {
  return reader.outgoing(symbol).filter(({ to, rule }) => to.kind === 'table' && rule !== MODEL_RULE);
}

/** The nearest uses of tables below a call. What lies in or below another step is that step's to tell. */
function waysBelow(graph: Graph, call: GraphEdge, steps: ReadonlySet<GraphSymbol>): TableUse['way'][] {
  const ways = new Map<GraphSymbol, TableUse['way']>([[call.to, [call]]]);
  const found: TableUse['way'][] = [];
  for (const [symbol, way] of ways) {
    if (steps.has(symbol)) return [];
    const own = usesIn(graph, symbol);
    found.push(...own.map((use): TableUse['way'] => [...way, use]));
    if (own.length > 0) continue;
    const isDeep = way.filter(isCall).length >= BELOW.calls;
    for (const edge of flowsFrom(graph, symbol)) {
      const leads = edge.kind === 'dispatches' ? !isFake(edge.to) : edge.kind === 'calls' && !isDeep;
      if (leads && !edge.to.isTest && !ways.has(edge.to) && ways.size < BELOW.functions)
        ways.set(edge.to, [...way, edge]);
    }
  }
  return found;
}

/** The named tables and the likeliest others, each with its likeliest uses. */
export function tablesOf(graph: Graph, relevance: Relevance, steps: readonly Vertex[]): Map<GraphSymbol, TableUse[]> {
  if (graph.reader.tables().length === 0) return new Map();
  const symbols = new Set(steps.map(({ symbol }) => symbol));
  const { matcher } = relevance.ranking;
  const worthOf = (use: TableUse): number => {
    const { to } = lastOf(use);
    const [{ file, line }] = use.way;
    const words = matcher.weigh(graph.sources.line(file, line)) / matcher.total;
    return (
      use.step.belief *
      (isWrite(lastOf(use)) ? 1 : WORTH.read) *
      (WORTH.stray + matcher.spelledShare(to.name) + words) *
      WORTH.call ** Math.max(0, use.way.filter(isCall).length - 1)
    );
  };
  const uses = steps
    .flatMap((step) => {
      const own = usesIn(graph, step.symbol).map((use): TableUse['way'] => [use]);
      // A generic repository's call names its table by its type. Below it lie only the other tables' overrides.
      const isTold = ({ line, column }: GraphEdge): boolean =>
        own.some(([use]) => use.line === line && use.column === column);
      const calls = flowsFrom(graph, step.symbol).filter((edge) => edge.kind === 'calls' && !isTold(edge));
      return [...own, ...calls.flatMap((call) => waysBelow(graph, call, symbols))].map((way) => ({ step, way }));
    })
    .map((use) => ({ ...use, worth: worthOf(use) }))
    .sort((a, b) => b.worth - a.worth);
  const named = relevance.waypoints.flatMap(({ symbol }) => (symbol.kind === 'table' ? [symbol] : []));
  const least = LEAST_SHARE * (uses[0]?.worth ?? 0);
  // Whatever a step itself writes is told. A table that the question has no word of is told only as a flow's effect.
  const isTelling = (use: TableUse & { worth: number }): boolean => {
    const isEffect = isWrite(lastOf(use)) && relevance.trail.fields.length === 0;
    if (isEffect && use.way.length === 1) return true;
    return use.worth >= least && (isEffect || matcher.spelledShare(lastOf(use).to.name) > 0);
  };
  const byTable = groupBy(
    uses.filter((use) => named.includes(lastOf(use).to) || isTelling(use)),
    (use) => lastOf(use).to,
  );
  // What writes a table mostly reads it too, which is no news.
  const toldOf = (all: TableUse[]): TableUse[] => {
    const writes = all.filter((use) => isWrite(lastOf(use)));
    const byStep = groupBy(writes.length > 0 ? writes : all, ({ step }) => step);
    return [...byStep.values()].flatMap((own) => own.slice(0, 1)).slice(0, MOST_USES);
  };
  const tables = new Set([...named, ...[...byTable.keys()].slice(0, MOST_TABLES)]);
  return new Map([...tables].map((table) => [table, toldOf(byTable.get(table) ?? [])]));
}
