// Walks backwards from an effect to everything that can lead to it.
import { SymbolFlag } from '../facts/graph.js';
import { partsOf } from '../facts/word-parts.js';
import { isCallable } from '../query/symbols.js';
import type { Relevance } from './relevance.js';
import { MOST_STEPS } from './steps.js';
import { isData, type Link, type Vertex } from './subgraph.js';

const MOST_CAUSES = 400;
/** The effect is looked for among so many of the likeliest functions. */
const EFFECTS_WEIGHED = 40;
const OTHER_EFFECTS = 3;
/** What is left of a caller's belief when it arrives at its callee, and how many calls it travels. */
const ARRIVING = { share: 0.7, calls: 4 };
/** A function that only looks something up is seldom an effect, however many call it. */
const LOOKS_UP = { verbs: ['get', 'is', 'has', 'can', 'should', 'find', 'list', 'resolve'], worth: 0.25 };
/** A guess is followed only if the name fits one or two symbols. */
const LEAST_STRENGTH = 0.5;

export interface Causes {
  /** The effect, then its callers, each followed by its own. */
  steps: Vertex[];
  /** Where each way to the effect begins, with the links from there to the effect. */
  entries: Link[][];
  /** The next likeliest effects, if none was named. */
  otherEffects: Vertex[];
  /** The walk stopped at its limit. */
  isCut: boolean;
}

/** The links by which control arrives. A list that names a route's handler says no more than the route does. */
function linksInto({ callers }: Vertex): Link[] {
  const isHandler = callers.some(({ edges }) => edges[0].kind === 'handles');
  const isListing = ({ from, edges }: Link): boolean =>
    isHandler && edges[0].kind === 'references' && (isData(from.symbol) || from.symbol.kind === 'file');
  return callers.filter((link) => link.strength >= LEAST_STRENGTH && !isListing(link));
}

/** The likeliest effect first: a function at which much belief arrives, and whose name is about the effect. */
function likelyEffects(relevance: Relevance): Vertex[] {
  const { matcher } = relevance.ranking;
  const worthOf = (vertex: Vertex): number => {
    const above = new Map([[vertex, 0]]);
    for (const [one, calls] of above)
      for (const { from } of calls < ARRIVING.calls ? linksInto(one) : [])
        if (!above.has(from)) above.set(from, calls + 1);
    const arriving = [...above].reduce((sum, [one, calls]) => sum + one.belief * ARRIVING.share ** calls, 0);
    const { name } = vertex.symbol;
    const about = matcher.coverage(matcher.termsIn(name).filter(({ emphasis }) => emphasis === 1));
    const [verb = ''] = partsOf(name);
    const looksUp = LOOKS_UP.verbs.includes(verb) && matcher.termsIn(verb).length === 0;
    return Math.cbrt(vertex.belief) * arriving * (0.1 + about) * (looksUp ? LOOKS_UP.worth : 1);
  };
  const candidates = relevance.ranked.slice(0, EFFECTS_WEIGHED).map((vertex) => ({ vertex, worth: worthOf(vertex) }));
  return candidates.sort((a, b) => b.worth - a.worth).map(({ vertex }) => vertex);
}

/** Everything that can lead to the effect that the question names or describes. */
export function causesOf(relevance: Relevance): Causes {
  const { subgraph, waypoints } = relevance;
  const named = waypoints.filter((vertex) => vertex.runs || vertex.users.length + vertex.callers.length > 0);
  const likely = named.length > 0 ? [] : likelyEffects(relevance);
  const effects = [...named, ...likely.slice(0, 1)];
  /** For each cause, its link towards the effect. */
  const towards = new Map<Vertex, Link | undefined>(effects.map((effect) => [effect, undefined]));
  const before = (vertex: Vertex): Link[] => {
    const onward = towards.get(vertex);
    if (!onward) return [...linksInto(vertex), ...vertex.users];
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
  // Near callers are steps whatever their words, and far ones if they are likely.
  const likeliest = [...towards.keys()]
    .filter(({ symbol }) => symbol.kind !== 'route')
    .map((vertex) => ({ vertex, worth: (vertex.belief + 0.05) / (1 + wayFrom(vertex).length) }))
    .sort((a, b) => b.worth - a.worth);
  const chosen = new Set(effects);
  for (const { vertex } of likeliest)
    if (chosen.size < MOST_STEPS) for (const { from } of wayFrom(vertex)) chosen.add(from);
  const treeOf = (vertex: Vertex): Vertex[] => [
    vertex,
    ...[...chosen].filter((other) => towards.get(other)?.to === vertex).flatMap(treeOf),
  ];
  return {
    steps: effects
      .flatMap(treeOf)
      .filter((vertex) => effects.includes(vertex) || !(vertex.symbol.flags & SymbolFlag.Abstract)),
    entries: [...towards.keys()].filter((vertex) => !effects.includes(vertex) && isEntry(vertex)).map(wayFrom),
    otherEffects: likely
      .filter((vertex) => !towards.has(vertex) && isCallable(vertex.symbol) && relevance.nameMatch(vertex) > 0)
      .slice(0, OTHER_EFFECTS),
    isCut: level.length > 0,
  };
}
