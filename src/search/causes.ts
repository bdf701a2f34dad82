// Walks backwards from an effect to everything that can lead to it.
import { SymbolFlag } from '../facts/graph.js';
import type { Graph } from '../query/ask.js';
import { isCallable } from '../query/symbols.js';
import type { GraphSymbol } from '../store/rows.js';
import { alikeEffects, likelyEffects, linksInto } from './effects.js';
import type { Relevance } from './relevance.js';
import { MOST_STEPS } from './steps.js';
import { isWrite, type Link, type Vertex } from './subgraph.js';
import type { TableUse } from './tables.js';

const MOST_CAUSES = 400;
const OTHER_EFFECTS = 3;

export interface Causes {
  effects: Vertex[];
  /** Each effect, then its callers, each followed by its own. */
  steps: Vertex[];
  /** Where each way to the effect begins, with the links from there to the effect. */
  entries: Link[][];
  /** If the effect is on tables: the steps that use each. */
  uses: Map<GraphSymbol, TableUse[]>;
  /** The next likeliest effects, if none was named. */
  otherEffects: Vertex[];
  /** The walk stopped at its limit. */
  isCut: boolean;
}

const isAbstract = ({ symbol }: Vertex): boolean => Boolean(symbol.flags & SymbolFlag.Abstract);

/** Everything that can lead to the effect that the question names or describes. */
export function causesOf(graph: Graph, relevance: Relevance): Causes {
  const { subgraph, waypoints, question } = relevance;
  const named = waypoints.filter((vertex) => vertex.runs || vertex.users.length + vertex.callers.length > 0);
  const likely = named.length > 0 ? [] : likelyEffects(relevance);
  const effects = named.length > 0 ? named : alikeEffects(graph, relevance, likely);
  /** For each cause, its link towards the effect. */
  const towards = new Map<Vertex, Link | undefined>(effects.map((effect) => [effect, undefined]));
  const before = (vertex: Vertex): Link[] => {
    const onward = towards.get(vertex);
    const writes = vertex.users.filter(({ edges }) => edges.some(isWrite));
    if (!onward) return [...linksInto(vertex), ...(question.wantsWrites && writes.length > 0 ? writes : vertex.users)];
    // An override's call of the method that it overrides does not dispatch again.
    const isOverride = ({ from }: Link): boolean => vertex.linked.get(from)?.edges[0].kind === 'dispatches';
    return linksInto(vertex).filter((link) => onward.edges[0].kind !== 'dispatches' || !isOverride(link));
  };
  // What only a guess leads to is reached last, so that a way is called a guess only if there is no surer one.
  const guesses: Link[] = [];
  let level = effects;
  while (level.length > 0 && towards.size < MOST_CAUSES) {
    subgraph.expandCallers(level);
    const links = level.flatMap(before).filter(({ from }) => !towards.has(from));
    const sure = links.filter(({ edges }) => edges[0].confidence !== 'guess');
    guesses.push(...links.filter((link) => !sure.includes(link)));
    level = [];
    for (const link of sure.length > 0 ? sure : guesses.splice(0)) {
      if (towards.has(link.from)) continue;
      towards.set(link.from, link);
      level.push(link.from);
    }
  }
  const wayFrom = (vertex: Vertex): Link[] => {
    const link = towards.get(vertex);
    return link ? [link, ...wayFrom(link.to)] : [];
  };
  const isEntry = (vertex: Vertex): boolean =>
    vertex.symbol.kind === 'route' || (!level.includes(vertex) && linksInto(vertex).length === 0);
  // Near callers are steps whatever their words, and far ones if they are likely. Of a named effect, the words say no more.
  const likelihoodOf = ({ belief }: Vertex): number => (named.length > 0 ? 0 : belief);
  const likeliest = [...towards.keys()]
    .filter(({ symbol }) => symbol.kind !== 'route')
    .map((vertex) => ({ vertex, worth: (likelihoodOf(vertex) + 0.05) / (1 + wayFrom(vertex).length) }))
    .sort((a, b) => b.worth - a.worth);
  const chosen = new Set(effects);
  for (const { vertex } of likeliest)
    if (chosen.size < MOST_STEPS) for (const { from } of wayFrom(vertex)) chosen.add(from);
  const treeOf = (vertex: Vertex): Vertex[] => [
    vertex,
    ...[...chosen].filter((other) => towards.get(other)?.to === vertex).flatMap(treeOf),
  ];
  const usesOf = (table: Vertex): TableUse[] =>
    before(table).map(({ from, edges }) => ({ step: from, way: [edges.find(isWrite) ?? edges[0]] }));
  return {
    effects,
    uses: new Map(effects.filter(({ symbol }) => symbol.kind === 'table').map((one) => [one.symbol, usesOf(one)])),
    steps: effects.flatMap(treeOf).filter((vertex) => effects.includes(vertex) || !isAbstract(vertex)),
    entries: [...towards.keys()]
      .filter((vertex) => !effects.includes(vertex) && !isAbstract(vertex) && isEntry(vertex))
      .map(wayFrom),
    otherEffects: likely
      .filter((vertex) => !towards.has(vertex) && isCallable(vertex.symbol) && relevance.nameMatch(vertex) > 0)
      .slice(0, OTHER_EFFECTS),
    isCut: level.length > 0,
  };
}
