import type { ComposedSymbol, Composition, Fragment } from '../facts/fragments.js';
import { ACCESSES, CONFIDENCES, EDGE_KINDS, SYMBOL_KINDS, type SymbolAddress, SymbolFlag } from '../facts/graph.js';
import { Batch } from './batch.js';
import type { FactStore } from './fact-store.js';
import type { IndexFile } from './index-file.js';
import { FIRST_COMPOSED_SLOT, ROWS_PER_FILE } from './schema.js';

/** What composition makes in one file. Each `line` is a position in that file's list of lines. */
interface Composed {
  symbols: (Omit<ComposedSymbol, 'file'> & { id: number; key: string })[];
  edges: [kind: number, source: number, target: number, line: number, column: number, rule: string, access: number][];
}

const ROOM = ROWS_PER_FILE - FIRST_COMPOSED_SLOT - 1;
const slotAt = (position: number): number => FIRST_COMPOSED_SLOT + 1 + position;

const isAddress = (value: unknown): value is SymbolAddress =>
  typeof value === 'object' && value !== null && 'symbol' in value && 'path' in value;

/** Sorts a composition by file, and gives its symbols their ids. `files` are the ids of those that were composed. */
function byFile({ symbols, edges }: Composition, files: readonly number[]): Composed[] {
  const parts = files.map((): Composed => ({ symbols: [], edges: [] }));
  const counts = new Map<string, number>();
  const ids = new Map<ComposedSymbol, number>();
  for (const symbol of symbols) {
    const { file, kind, name, qualifiedName, line, column, endLine } = symbol;
    const own = (parts[file] as Composed).symbols;
    if (own.length === ROOM) continue;
    // A function's key must differ from that of a method with its name.
    const base = kind === 'function' ? `${qualifiedName}()` : kind === 'route' ? name : qualifiedName;
    const count = (counts.get(`${file} ${base}`) ?? 0) + 1;
    counts.set(`${file} ${base}`, count);
    const id = (files[file] as number) * ROWS_PER_FILE + slotAt(own.length);
    ids.set(symbol, id);
    own.push({ id, key: count > 1 ? `${base}~${count}` : base, kind, name, qualifiedName, line, column, endLine });
  }
  for (const { file, kind, from, to, line, column, rule, access = 'read' } of edges) {
    const [source, target] = [from, to].map((end) => (typeof end === 'number' ? end : ids.get(end)));
    const own = (parts[file] as Composed).edges;
    if (own.length < ROOM && source !== undefined && target !== undefined)
      own.push([EDGE_KINDS.indexOf(kind), source, target, line, column, rule, ACCESSES.indexOf(access)]);
  }
  return parts;
}

/**
 * Stores fragments, and the routes and bridges that are composed from them, for the length of one transaction.
 * Fragments name symbols by their ids, and lines by their positions in a list that is kept apart. Both outlast most
 * edits, and while all fragments stay the same nothing is composed again.
 */
export class RouteWriter {
  /** The files whose rows are to be written anew. */
  private readonly outdated = new Set<number>();
  private isStale = false;

  constructor(
    private readonly index: IndexFile,
    private readonly facts: FactStore,
    private readonly ruleId: (name: string) => number,
  ) {}

  /** To be called for every file that was resolved. */
  put(path: string, fragments: readonly Fragment[]): void {
    const { index, facts } = this;
    const id = facts.fileId(path);
    const old = index.statement('SELECT json FROM fragments WHERE id = ?').get(id) as { json: string } | undefined;
    if (fragments.length === 0 && !old) return;
    this.outdated.add(id);
    const lines = new Map<number, number>();
    const json = JSON.stringify(fragments, (key, value) => {
      if (key !== 'line' || typeof value !== 'number') return isAddress(value) ? facts.symbolId(value) : value;
      return lines.get(value) ?? lines.set(value, lines.size).size - 1;
    });
    this.isStale ||= json !== old?.json;
    if (fragments.length === 0) index.statement('DELETE FROM fragments WHERE id = ?').run(id);
    else
      index
        .statement(
          `INSERT INTO fragments VALUES (?, ?, ?, '')
           ON CONFLICT (id) DO UPDATE SET lines = excluded.lines, json = excluded.json`,
        )
        .run(id, JSON.stringify([...lines.keys()]), json);
  }

  /** `compose` is given all fragments, in order of path. */
  finish(compose: (files: Fragment<number>[][]) => Composition): void {
    const { index } = this;
    const gone = index.statement(
      'DELETE FROM fragments WHERE NOT EXISTS (SELECT 1 FROM facts WHERE id = fragments.id)',
    );
    if (gone.run().changes > 0 || this.isStale) {
      const sql = 'SELECT id, json, composed FROM fragments JOIN files USING (id) ORDER BY path';
      const rows = index.statement(sql).all() as { id: number; json: string; composed: string }[];
      const composition = compose(rows.map(({ json }) => JSON.parse(json)));
      const ids = rows.map(({ id }) => id);
      const parts = byFile(composition, ids);
      for (const [file, { id, composed }] of rows.entries()) {
        const fresh = JSON.stringify(parts[file]);
        if (fresh === composed) continue;
        index.statement('UPDATE fragments SET composed = ? WHERE id = ?').run(fresh, id);
        this.outdated.add(id);
      }
    }
    const batches = [new Batch(index, 'symbols', 14), new Batch(index, 'edges', 10)] as const;
    for (const id of this.outdated) this.writeRows(id, ...batches);
    for (const batch of batches) batch.flush();
  }

  private writeRows(file: number, symbolRows: Batch, edgeRows: Batch): void {
    const { index } = this;
    const first = file * ROWS_PER_FILE;
    for (const table of ['symbols', 'edges'])
      index
        .statement(`DELETE FROM ${table} WHERE id BETWEEN ? AND ?`)
        .run(first + FIRST_COMPOSED_SLOT, first + ROWS_PER_FILE - 1);
    const row = index.statement('SELECT lines, composed FROM fragments WHERE id = ?').get(file) as
      | { lines: string; composed: string }
      | undefined;
    if (!row) return;
    const lines: number[] = JSON.parse(row.lines);
    const { symbols, edges }: Composed = JSON.parse(row.composed);
    for (const { id, key, kind, name, qualifiedName, line, column, endLine = line } of symbols) {
      const start = lines[line] as number;
      symbolRows.add(
        id,
        SYMBOL_KINDS.indexOf(kind),
        name,
        qualifiedName === name ? null : qualifiedName,
        key === qualifiedName ? null : key,
        0,
        start,
        column,
        start,
        start + endLine - line,
        name,
        '',
        SymbolFlag.Public,
        null,
      );
    }
    for (const [position, [kind, source, target, line, column, rule, access]] of edges.entries())
      edgeRows.add(
        first + slotAt(position),
        kind,
        source,
        target,
        lines[line] as number,
        column,
        CONFIDENCES.indexOf('inferred'),
        this.ruleId(rule),
        access,
        null,
      );
  }
}
