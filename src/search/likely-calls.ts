// Calls that the graph does not hold but that a reader would assume. They let `explore` cross a gap, always as guesses.
import { partsOf, wordsIn } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import { isCall, isType, membersOf } from '../query/symbols.js';
import { guessesFor } from '../query/uses.js';
import type { GraphEdge, GraphSymbol, UnresolvedSite } from '../store/rows.js';

const MOST_SITES = 40;
/** A class with more methods than this is not made for the sake of one of them. */
const MOST_METHODS = 3;

/** The one symbol that an unresolved call most likely means: a method whose receiver is named after its owner, or a function of a distinctive name. */
function likelyTarget(graph: Graph, site: UnresolvedSite): GraphSymbol | undefined {
  const all = guessesFor(graph, site).filter((symbol) => !symbol.isTest);
  if (all.length > 12) return undefined;
  const roots = all.filter(
    (symbol) => !graph.reader.incomingOfKind(symbol, 'dispatches').some((edge) => all.includes(edge.from)),
  );
  const before = graph.sources.rawLines(site.file)[site.line - 1]?.slice(0, site.column) ?? '';
  const receiver = wordsIn(before.slice(-60).replace(/.*[=,]\s/, '')).flatMap(partsOf);
  const fitting = roots.filter((symbol) => {
    const owner = partsOf(symbol.qualifiedName.slice(0, -symbol.name.length)).at(-1);
    return owner ? receiver.includes(owner) : partsOf(symbol.name).length > 1;
  });
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** Where a class is constructed: by its name, or by a call of a field to which some line assigns it. */
function constructionsOf({ reader }: Graph, type: GraphSymbol): GraphEdge[] {
  const uses = reader
    .incoming(type)
    .filter((edge) => !edge.from.isTest)
    .slice(0, MOST_SITES);
  const fields = uses
    .filter((use) => use.kind === 'references')
    .flatMap((use) =>
      reader
        .outgoing(use.from)
        .filter((edge) => edge.line === use.line && edge.column < use.column && edge.to.kind === 'property'),
    );
  const constructors = reader
    .symbolsIn(type.home)
    .filter((member) => member.parentRow === type.row && member.kind === 'constructor');
  return [
    ...uses,
    ...[...new Set(fields.map(({ to }) => to)), ...constructors].flatMap((called) => reader.incoming(called)),
  ].filter(isCall);
}

/** A method that nothing calls is called by the language or a library, on behalf of whoever makes its small class. */
function implicitCallsOf(graph: Graph, method: GraphSymbol): GraphEdge[] {
  const type = graph.reader.parentOf(method);
  if (method.kind !== 'method' || !type || !isType(type) || graph.reader.incoming(method).length > 0) return [];
  if (membersOf(graph, type).filter(({ kind }) => kind === 'method').length > MOST_METHODS) return [];
  return constructionsOf(graph, type).map((edge) => ({
    ...edge,
    kind: 'calls',
    to: method,
    confidence: 'guess',
    rule: 'its-class-is-made-here',
  }));
}

/** The likely calls of any of these symbols. */
export function likelyCallsOf(graph: Graph, symbols: readonly GraphSymbol[]): GraphEdge[] {
  const byName = [...new Set(symbols.map(({ name }) => name))]
    .flatMap((name) =>
      graph.reader
        .unresolvedNamed(name)
        .filter((site) => isCall(site) && !site.from.isTest)
        .slice(0, MOST_SITES),
    )
    .flatMap((site): GraphEdge[] => {
      const { kind, from, file, line, column } = site;
      const to = likelyTarget(graph, site);
      return to && to !== from ? [{ kind, from, to, file, line, column, confidence: 'guess', rule: 'same-name' }] : [];
    });
  return [...byName, ...symbols.flatMap((symbol) => implicitCallsOf(graph, symbol))];
}
