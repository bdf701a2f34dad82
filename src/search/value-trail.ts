// A setting's way through the fields that are assigned from it.
import { partsOf } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import type { GraphEdge, Site } from '../store/rows.js';
import { namesakeCount } from '../store/search-graph.js';
import { occurrencesOf } from './names.js';
import { isData, isWrite, type Link, type Subgraph, type Vertex } from './subgraph.js';

const MOST_FIELDS = 8;
const MOST_USERS = 30;
/** In lines. A longer statement builds something of which the value is only a part. */
const LONGEST_ASSIGNMENT = 4;

/** The fields that take the value in a statement where `use` reads it. */
function receiversOf({ reader, sources }: Graph, subgraph: Subgraph, { from, to, edges }: Link): Vertex[] {
  if (isData(from.symbol)) return from.runs ? [] : [from];
  return edges
    .filter((read) => !isWrite(read))
    .flatMap(({ file, line }) => {
      const [first, last] = sources.statementAt(file, line);
      // In some languages a field is declared by its first assignment.
      const declared = reader.symbolsAround(from.symbol.home, first).filter((one) => one.line === first && isData(one));
      subgraph.expand(declared.map((symbol) => subgraph.vertexOf(symbol)));
      const takes = (site: GraphEdge): boolean =>
        isWrite(site) && (site.line === line || (site.line === first && last - first < LONGEST_ASSIGNMENT));
      return from.data.filter((other) => other.to !== to && other.edges.some(takes)).map((other) => other.to);
    });
}

/** Settings are often read through a library's object, which leaves no edge. A distinctive name is taken for a use. */
function addNamesakeUses(graph: Graph, subgraph: Subgraph, { symbol: to }: Vertex): void {
  if (partsOf(to.name).length < 2 || namesakeCount(graph.reader, to.name) > 2) return;
  const imports = graph.reader.incomingOfKind(to, 'imports');
  const isImport = ({ file, line }: Site): boolean => imports.some((edge) => edge.file === file && edge.line === line);
  for (const site of occurrencesOf(graph, to.name).filter((one) => !isImport(one)))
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
      const receivers = receiversOf(graph, subgraph, use).filter(
        (one) => !fields.has(one) && fields.size < MOST_FIELDS,
      );
      for (const receiver of receivers) fields.add(receiver);
      if (receivers.length > 0 && use.from.runs) copies.set(use.from, [...(copies.get(use.from) ?? []), ...receivers]);
    }
  }
  return { fields: [...fields], copies };
}
