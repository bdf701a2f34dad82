// Who uses what, summed over the whole graph.
import { EDGE_KINDS, FileFlag } from '../facts/graph.js';
import type { GraphReader } from './graph-reader.js';
import type { GraphFile } from './rows.js';
import { ROWS_PER_FILE } from './schema.js';

const SITE_FILE = `edges.id / ${ROWS_PER_FILE}`;
const TARGET_FILE = `target / ${ROWS_PER_FILE}`;
const BETWEEN_FILES = `FROM edges JOIN files ON files.id = ${SITE_FILE}
  WHERE ${SITE_FILE} != ${TARGET_FILE} AND NOT flags & ${FileFlag.Test | FileFlag.Generated}
  AND kind NOT IN (${EDGE_KINDS.indexOf('imports')}, ${EDGE_KINDS.indexOf('dispatches')})`;

/** The rows of a product file and of a file that it uses, and how often it does. */
export function usesBetweenFiles(reader: GraphReader): [from: number, to: number, uses: number][] {
  const pairs = `SELECT ${SITE_FILE} a, ${TARGET_FILE} b, count(*) n ${BETWEEN_FILES} GROUP BY 1, 2`;
  return reader.memo('file uses', () => reader.list(`SELECT json_group_array(json_array(a, b, n)) v FROM (${pairs})`));
}

/** The row of each symbol that other product files use, and how many of them do. */
export function usersBySymbol(reader: GraphReader): [symbol: number, files: number][] {
  const counts = `SELECT target, count(DISTINCT ${SITE_FILE}) n ${BETWEEN_FILES} GROUP BY 1`;
  return reader.memo('users', () => reader.list(`SELECT json_group_array(json_array(target, n)) v FROM (${counts})`));
}

export type CountedUse = [target: number, source: number, kind: number, rule: string, sites: number, line: number];

/** The uses of everything in a file: one entry for each user and kind of edge, with its first line. In no order. */
export function countedUsesOf(reader: GraphReader, file: GraphFile): CountedUse[] {
  const uses = `SELECT target, source, kind, rule, count(*) n, min(line) line FROM edges
    WHERE target BETWEEN ? AND ? AND source != target GROUP BY 1, 2, 3, 4`;
  const sql = `SELECT json_group_array(json_array(target, source, kind, name, n, line)) v
    FROM (${uses}) JOIN rules ON rules.id = rule`;
  return reader.list(sql, file.row * ROWS_PER_FILE, (file.row + 1) * ROWS_PER_FILE - 1);
}
