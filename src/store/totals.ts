import { CONFIDENCES, EDGE_KINDS, SYMBOL_KINDS, UNRESOLVED_REASONS } from '../facts/graph.js';
import type { GraphReader } from './graph-reader.js';
import { ROWS_PER_FILE } from './schema.js';

export type Tally = Record<string, number>;

export interface Totals {
  symbolsByKind: Tally;
  edgesByKind: Tally;
  edgesByConfidence: Tally;
  unresolvedByReason: Tally;
}

function tally(reader: GraphReader, column: string, rows: string, names: readonly string[]): Tally {
  const sql = `SELECT json_group_array(json_array(k, n)) v FROM (SELECT ${column} k, count(*) n FROM ${rows} GROUP BY 1)`;
  const counts = reader.list<[number, number]>(sql).sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  return Object.fromEntries(counts.map(([position, count]) => [names[position], count]));
}

const REAL_SYMBOLS = `symbols WHERE merged_into IS NULL AND id % ${ROWS_PER_FILE} != 0`;

export function readTotals(reader: GraphReader): Totals {
  return reader.memo('totals', () => ({
    symbolsByKind: tally(reader, 'kind', REAL_SYMBOLS, SYMBOL_KINDS),
    edgesByKind: tally(reader, 'kind', 'edges', EDGE_KINDS),
    edgesByConfidence: tally(reader, 'confidence', 'edges', CONFIDENCES),
    unresolvedByReason: tally(reader, 'reason', 'unresolved_refs', UNRESOLVED_REASONS),
  }));
}

/** Much quicker than the tallies, which sort every row. */
export function readSize(reader: GraphReader): { symbols: number; edges: number } {
  const sql = `SELECT json_array((SELECT count(*) FROM ${REAL_SYMBOLS}), (SELECT count(*) FROM edges)) v`;
  const [symbols = 0, edges = 0] = reader.memo('size', () => reader.list<number>(sql));
  return { symbols, edges };
}

/** How many symbols each file has, by the file's row. */
export function symbolCounts(reader: GraphReader): Map<number, number> {
  const counts = `SELECT id / ${ROWS_PER_FILE} k, count(*) n FROM ${REAL_SYMBOLS} GROUP BY 1`;
  const sql = `SELECT json_group_array(json_array(k, n)) v FROM (${counts})`;
  return reader.memo('counts', () => new Map(reader.list<[number, number]>(sql)));
}

export function sumOf(counts: Tally): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}
