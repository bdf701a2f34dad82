// A file's edges as flat numbers. Between threads, cloning them as objects would cost as much as storing them.
import {
  ACCESSES,
  EDGE_KINDS,
  type EdgeKind,
  type EdgeRecord,
  UNRESOLVED_REASONS,
  type UnresolvedReason,
  type UnresolvedRecord,
} from '../facts/graph.js';
import type { ResolvedFile } from '../resolve/workspace.js';

export interface PackedResolution extends Omit<ResolvedFile, 'edges' | 'unresolved' | 'flow'> {
  /** As JSON. */
  flow: string | undefined;
  texts: string[];
  edges: Int32Array;
  unresolved: Int32Array;
}

const EDGE_FIELDS = 10;
const SITE_FIELDS = 6;

export function packResolution(resolved: ResolvedFile): PackedResolution {
  const texts = new Map<string, number>();
  const text = (value: string): number => texts.get(value) ?? texts.set(value, texts.size).size - 1;
  const edges = new Int32Array(resolved.edges.length * EDGE_FIELDS);
  const unresolved = new Int32Array(resolved.unresolved.length * SITE_FIELDS);
  resolved.edges.forEach(({ kind, from, to, line, column, confidence, rule, access = 'read' }, i) => {
    edges.set(
      [
        EDGE_KINDS.indexOf(kind),
        text(from.path),
        from.symbol,
        text(to.path),
        to.symbol,
        line,
        column,
        Number(confidence === 'exact'),
        text(rule),
        ACCESSES.indexOf(access),
      ],
      i * EDGE_FIELDS,
    );
  });
  resolved.unresolved.forEach(({ kind, from, name, line, column, reason }, i) => {
    unresolved.set(
      [EDGE_KINDS.indexOf(kind), from, text(name), line, column, UNRESOLVED_REASONS.indexOf(reason)],
      i * SITE_FIELDS,
    );
  });
  return { ...resolved, flow: JSON.stringify(resolved.flow), texts: [...texts.keys()], edges, unresolved };
}

function records<T>(numbers: Int32Array, read: (next: () => number) => T): T[] {
  const list: T[] = [];
  let at = 0;
  const next = (): number => numbers[at++] as number;
  while (at < numbers.length) list.push(read(next));
  return list;
}

export function unpackResolution({ texts, edges, unresolved, flow, ...rest }: PackedResolution): ResolvedFile {
  return {
    ...rest,
    flow: flow && JSON.parse(flow),
    edges: records(
      edges,
      (next): EdgeRecord => ({
        kind: EDGE_KINDS[next()] as EdgeKind,
        from: { path: texts[next()] as string, symbol: next() },
        to: { path: texts[next()] as string, symbol: next() },
        line: next(),
        column: next(),
        confidence: next() ? 'exact' : 'inferred',
        rule: texts[next()] as string,
        access: ACCESSES[next()],
      }),
    ),
    unresolved: records(
      unresolved,
      (next): UnresolvedRecord => ({
        kind: EDGE_KINDS[next()] as EdgeKind,
        from: next(),
        name: texts[next()] as string,
        line: next(),
        column: next(),
        reason: UNRESOLVED_REASONS[next()] as UnresolvedReason,
      }),
    ),
  };
}
