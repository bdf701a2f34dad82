// What a function does to the world outside the program: tables, jobs, mail and outgoing requests.
import type { OutsideSite } from '../facts/outside.js';
import { MODEL_RULE } from '../facts/tables.js';
import { effectOfOrigin } from '../frameworks/effects.js';
import { outsideSitesIn } from '../store/file-blobs.js';
import type { GraphEdge, GraphSymbol, Site } from '../store/rows.js';
import type { Graph } from './ask.js';
import { symbolAround } from './symbols.js';

export const EFFECT_KINDS = ['write', 'job', 'mail', 'request', 'read'] as const;

export interface Effect extends Site {
  kind: (typeof EFFECT_KINDS)[number];
  /** The table, the job or the mailer's action; for a library's function, its origin. */
  name: string;
  from: GraphSymbol;
  /** None for a library's function. */
  edge?: GraphEdge;
}

function kindOf({ kind, to, access, rule }: GraphEdge): Effect['kind'] | undefined {
  if (to.kind === 'table') return rule === MODEL_RULE ? undefined : access ? 'write' : 'read';
  return kind === 'bridges' ? (['job', 'mail'] as const).find((last) => rule.endsWith(`-${last}`)) : undefined;
}

function leavingCalls(graph: Graph, { home }: GraphSymbol): OutsideSite[] {
  return graph.reader.memo(`leaving calls in ${home.row}`, () =>
    outsideSitesIn(graph.reader, home).filter(({ role, origin }) => role === 'call' && effectOfOrigin(origin)),
  );
}

/** The effects that stand in the symbol's own lines. */
export function effectsOf(graph: Graph, from: GraphSymbol): Effect[] {
  const edges = graph.reader.outgoing(from);
  const inside = edges.flatMap((edge): Effect[] => {
    const { file, line, column, to } = edge;
    const kind = kindOf(edge);
    return kind
      ? [{ kind, name: to.kind === 'table' ? `table:${to.name}` : to.qualifiedName, from, file, line, column, edge }]
      : [];
  });
  // A request that leads to a route of the project does not leave it.
  const isAnswered = (line: number): boolean => edges.some((edge) => edge.to.kind === 'route' && edge.line === line);
  const outside = leavingCalls(graph, from).flatMap(({ origin, line, column }): Effect[] => {
    const kind = effectOfOrigin(origin);
    const isHere = line >= from.startLine && line <= from.endLine && symbolAround(graph, from.home, line) === from;
    return kind && isHere && !isAnswered(line) ? [{ kind, name: origin, from, file: from.file, line, column }] : [];
  });
  return [...inside, ...outside];
}
