// A setting's way through the fields that are assigned from it.
import { partsOf } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import { isCallable } from '../query/symbols.js';
import type { GraphEdge } from '../store/rows.js';
import { namesakeCount } from '../store/search-graph.js';
import { occurrencesOf } from './names.js';
import type { Link, Subgraph, Vertex } from './subgraph.js';

const MOST_FIELDS = 8;
const MOST_USERS = 30;

/** Whether the use stores a value, where the index says so. */
export function isWrite(edge: GraphEdge): boolean {
  return 'access' in edge && edge.access === 'write';
}

export function isRead(edge: GraphEdge): boolean {
  return 'access' in edge && edge.access === 'read';
}

/** The fields that take the value on a line where `use` reads it: written there, or standing first and named alike. */
function receiversOf({ from, to, edges }: Link): Vertex[] {
  if (!isCallable(from.symbol) && from.symbol.kind !== 'file') return from.runs ? [] : [from];
  const words = partsOf(to.symbol.name).filter((part) => part.length > 2);
  return from.data
    .filter((other) => {
      const isAlike = partsOf(other.to.symbol.name).some((part) => words.includes(part));
      const takes = (site: GraphEdge): boolean =>
        edges.some(
          (read) =>
            read.line === site.line && !isWrite(read) && site.column < read.column && (isWrite(site) || isAlike),
        );
      return other.to !== to && other.edges.some(takes);
    })
    .map((other) => other.to);
}

/** Settings are often read through a library's object, which leaves no edge. A distinctive name is taken for a use. */
function addNamesakeUses(graph: Graph, subgraph: Subgraph, { symbol: to }: Vertex): void {
  if (partsOf(to.name).length < 2 || namesakeCount(graph.reader, to.name) > 2) return;
  for (const site of occurrencesOf(graph, to.name))
    subgraph.add({ ...site, kind: 'references', to, confidence: 'guess', rule: 'same-name' });
}

export interface Trail {
  /** The named fields, then those that take their values. */
  fields: Vertex[];
  /** The functions that pass a value from one of them to the next, with that next. */
  copies: Map<Vertex, Vertex[]>;
}

export function valueTrail(graph: Graph, subgraph: Subgraph, named: readonly Vertex[]): Trail {
  const fields = new Set(named);
  const copies: Trail['copies'] = new Map();
  for (const field of fields) {
    subgraph.expand([field]);
    if (named.includes(field)) addNamesakeUses(graph, subgraph, field);
    const uses = field.users.slice(0, MOST_USERS);
    subgraph.expand(uses.map(({ from }) => from));
    for (const use of uses) {
      const receivers = receiversOf(use).filter((one) => !fields.has(one) && fields.size < MOST_FIELDS);
      for (const receiver of receivers) fields.add(receiver);
      if (receivers.length > 0 && use.from.runs) copies.set(use.from, [...(copies.get(use.from) ?? []), ...receivers]);
    }
  }
  return { fields: [...fields], copies };
}
