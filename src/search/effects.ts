// Which functions have the effect that a question about causes describes.
import { partsOf } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import { isCallable } from '../query/symbols.js';
import { namesakeCount } from '../store/search-graph.js';
import { proseIn } from './line-kinds.js';
import { occurrencesOf } from './names.js';
import type { Relevance } from './relevance.js';
import { isData, type Link, type Vertex } from './subgraph.js';

/** The effect is looked for among so many of the likeliest functions. */
const EFFECTS_WEIGHED = 40;
/** What is left of a caller's belief when it arrives at its callee, and how many calls it travels. */
const ARRIVING = { share: 0.7, calls: 4 };
/** A function that only looks something up is seldom an effect, however many call it. */
const LOOKS_UP = { verbs: ['get', 'is', 'has', 'can', 'should', 'find', 'list', 'resolve'], worth: 0.25 };
/** A guess is followed only if the name fits one or two symbols. */
const LEAST_STRENGTH = 0.5;
const MOST_EFFECTS = 16;
/** A name that is called: after a dot, or before a parenthesis. */
const CALLED = /(?<=\.)\w+|\b\w+(?=\()/g;

/** The links by which control arrives. A list that names a route's handler says no more than the route does. */
export function linksInto({ callers }: Vertex): Link[] {
  const isHandler = callers.some(({ edges }) => edges[0].kind === 'handles');
  const isListing = ({ from, edges }: Link): boolean =>
    isHandler && edges[0].kind === 'references' && (isData(from.symbol) || from.symbol.kind === 'file');
  return callers.filter((link) => link.strength >= LEAST_STRENGTH && !isListing(link));
}

/** The likeliest effect first: a function at which much belief arrives, and whose name is about the effect. */
export function likelyEffects(relevance: Relevance): Vertex[] {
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
  const candidates = relevance.ranked
    .filter(({ symbol }) => symbol.kind !== 'template' || relevance.question.wantsViews)
    .slice(0, EFFECTS_WEIGHED)
    .map((vertex) => ({ vertex, worth: worthOf(vertex) }));
  return candidates.sort((a, b) => b.worth - a.worth).map(({ vertex }) => vertex);
}

/** The names in a function that the project does not declare, and that begin with the effect's verb. */
function libraryCalls(graph: Graph, { ranking: { matcher } }: Relevance, { symbol }: Vertex): string[] {
  const verb = matcher.terms.find(({ emphasis }) => emphasis === 1)?.word;
  const isProse = proseIn(graph, symbol.file);
  return graph.sources
    .rawLines(symbol.file)
    .slice(symbol.line - 1, symbol.endLine)
    .flatMap((text, i) => (isProse(symbol.line + i) ? [] : (text.match(CALLED) ?? [])))
    .filter((name) => {
      const [first = '', ...rest] = partsOf(name);
      const isVerb = rest.length > 0 && matcher.termsIn(first).some(({ word }) => word === verb);
      return isVerb && namesakeCount(graph.reader, name) === 0;
    });
}

/** The likeliest effect. If it leaves the work to a library, as by `send_mail`, then also every function that does the same. */
export function alikeEffects(graph: Graph, relevance: Relevance, likely: readonly Vertex[]): Vertex[] {
  const [best] = likely;
  if (!best) return [];
  const { matcher } = relevance.ranking;
  const senseOf = (name: string): string =>
    matcher
      .termsIn(name)
      .map(({ term }) => term)
      .join(' ');
  const senses = new Set(libraryCalls(graph, relevance, best).map(senseOf));
  const names = senses.size > 0 ? likely.flatMap((vertex) => libraryCalls(graph, relevance, vertex)) : [];
  const sites = [...new Set(names)]
    .filter((name) => senses.has(senseOf(name)))
    .flatMap((name) => occurrencesOf(graph, name));
  const others = sites.filter(({ from }) => isCallable(from)).map(({ from }) => relevance.subgraph.vertexOf(from));
  const effects = [...new Set([best, ...others])].slice(0, MOST_EFFECTS);
  relevance.subgraph.expand(effects);
  return effects;
}
