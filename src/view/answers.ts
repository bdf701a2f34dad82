// The page cannot ask a question, so each symbol's answers are worked out here, by the queries that every door uses.
import type { Graph } from '../query/ask.js';
import { knownCallees } from '../query/callees.js';
import { knownCallers, type Relative } from '../query/callers.js';
import { routeFinder } from '../query/impact.js';
import { groupBy } from '../query/symbols.js';
import { couldMean } from '../query/uses.js';
import { allSymbols } from '../query/whole-graph.js';
import type { GraphEdge, GraphSymbol, Site } from '../store/rows.js';
import type { AnswerTable } from './page-data.js';
import type { Tables } from './tables.js';

const placeOf = ({ file, line, column }: Site): string => `${file}:${line}:${column}`;

export function answersOf(graph: Graph, tables: Tables, guesses: readonly GraphEdge[], depth: number): AnswerTable {
  const { reader } = graph;
  const answers: AnswerTable = {
    callers: [],
    through: [],
    callees: [],
    guessedCallers: [],
    guessedCallees: [],
    references: [],
    overrides: [],
    heldBy: [],
    dispatches: [],
    routes: [],
    unknownCalls: [],
    unknownUses: [],
  };
  const edges = (list: readonly GraphEdge[] = []): number => tables.list(list.map((edge) => tables.edge(edge)));
  const symbols = (list: readonly GraphSymbol[]): number => tables.list(list.map((symbol) => tables.symbol(symbol)));
  const [guessesOf, guessesAt] = [groupBy(guesses, ({ to }) => to.row), groupBy(guesses, placeOf)];
  const routesOf = routeFinder(graph, depth);
  for (const symbol of allSymbols(graph)) {
    const { uses, through, relatives } = knownCallers(graph, [symbol]);
    const { calls, references, dispatches, unresolved } = knownCallees(graph, [symbol]);
    const related = (wanted: Relative['relation']): number =>
      symbols(relatives.flatMap((other) => (other.relation === wanted ? [other.symbol] : [])));
    const unbound = reader.memo(`unresolved named ${symbol.name}`, () => reader.unresolvedNamed(symbol.name));
    const answer: Record<keyof AnswerTable, number> = {
      callers: edges(uses),
      through: edges(through),
      callees: edges(calls),
      guessedCallers: edges(guessesOf.get(symbol.row)),
      guessedCallees: edges(unresolved.flatMap((site) => guessesAt.get(placeOf(site)) ?? [])),
      references: symbols(references),
      overrides: related('overrides'),
      heldBy: related('held by'),
      dispatches: symbols(dispatches),
      routes: symbols(routesOf(symbol)),
      unknownCalls: unresolved.length,
      unknownUses: unbound.filter((site) => couldMean(site, symbol)).length,
    };
    const row = tables.symbol(symbol);
    for (const name of Object.keys(answer) as (keyof AnswerTable)[]) answers[name][row] = answer[name];
  }
  return answers;
}
