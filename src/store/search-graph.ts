// What a search asks of the graph about many symbols at once.
import type { GraphReader } from './graph-reader.js';
import type { GraphSymbol } from './rows.js';

/** How many edges lead to each symbol. Counted in the index alone, so a hub's edges are never read. */
export function inDegrees(reader: GraphReader, symbols: readonly GraphSymbol[]): number[] {
  const known = reader.memo('in-degrees', () => new Map<number, number>());
  const missing = symbols.map(({ row }) => row).filter((row) => !known.has(row));
  const sql = `SELECT json_group_array(json_array(value, (SELECT count(*) FROM edges WHERE target = value))) v
    FROM json_each(?)`;
  if (missing.length > 0)
    for (const [row, count] of reader.list<[number, number]>(sql, JSON.stringify(missing))) known.set(row, count);
  return symbols.map(({ row }) => known.get(row) ?? 0);
}

/** How many symbols bear a name, in any letter case. */
export function namesakeCount(reader: GraphReader, name: string): number {
  return reader.value('SELECT count(*) v FROM symbols WHERE name = ? COLLATE NOCASE', name);
}

/** How many unresolved sites bear a name. */
export function unresolvedCount(reader: GraphReader, name: string): number {
  return reader.value('SELECT count(*) v FROM unresolved_refs WHERE name = ?', name);
}
