// Who uses what, summed over the whole graph.
import { EDGE_KINDS, FileFlag } from '../facts/graph.js';
import type { GraphReader } from './graph-reader.js';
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
