import type { ComposedSymbol, Composition, Fragment } from '../facts/fragments.js';
import { ACCESSES, CONFIDENCES, EDGE_KINDS, SYMBOL_KINDS, type SymbolAddress, SymbolFlag } from '../facts/graph.js';
import { Batch } from './batch.js';
import type { FactStore } from './fact-store.js';
import type { IndexFile } from './index-file.js';
import { FIRST_COMPOSED_SLOT, ROWS_PER_FILE } from './schema.js';

const isAddress = (value: unknown): value is SymbolAddress =>
  typeof value === 'object' && value !== null && 'symbol' in value && 'path' in value;

/** Stores fragments, and the routes and bridges that are composed from them, for the length of one transaction. */
export class RouteWriter {
  /** Files that have fragments, or had them when the transaction began. */
  private readonly holders: Set<number>;
  private isTouched = false;
  private files: number[] = [];

  constructor(
    private readonly index: IndexFile,
    private readonly facts: FactStore,
    private readonly ruleId: (name: string) => number,
  ) {
    this.holders = new Set((index.statement('SELECT id FROM fragments').all() as { id: number }[]).map(({ id }) => id));
  }

  /** To be called for every file that was resolved. Symbols are stored by their ids, which outlast edits. */
  put(path: string, fragments: readonly Fragment[]): void {
    const id = this.facts.fileId(path);
    if (fragments.length === 0 && !this.holders.has(id)) return;
    this.isTouched = true;
    this.holders.add(id);
    const json = JSON.stringify(fragments, (_, value) => (isAddress(value) ? this.facts.symbolId(value) : value));
    if (fragments.length === 0) this.index.statement('DELETE FROM fragments WHERE id = ?').run(id);
    else this.index.statement('INSERT OR REPLACE INTO fragments VALUES (?, ?)').run(id, json);
  }

  /** Every file's fragments in order of path; undefined if what was composed from them still stands. */
  load(): Fragment<number>[][] | undefined {
    const { index } = this;
    const gone =
      this.holders.size > 0 &&
      index
        .statement('DELETE FROM fragments WHERE NOT EXISTS (SELECT 1 FROM facts WHERE facts.id = fragments.id)')
        .run().changes > 0;
    if (!gone && !this.isTouched) return undefined;
    const rows = index.statement('SELECT id, json FROM fragments JOIN files USING (id) ORDER BY path').all() as {
      id: number;
      json: string;
    }[];
    this.files = rows.map(({ id }) => id);
    return rows.map(({ json }) => JSON.parse(json));
  }

  replace({ symbols: made, edges }: Composition): void {
    const { index } = this;
    for (const id of this.holders) {
      for (const table of ['symbols', 'edges'])
        index
          .statement(`DELETE FROM ${table} WHERE id BETWEEN ? AND ?`)
          .run(id * ROWS_PER_FILE + FIRST_COMPOSED_SLOT, (id + 1) * ROWS_PER_FILE - 1);
    }
    const counts = new Map<string, number>();
    const next = (key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) as number;
    const newId = (table: string, file: number): number | undefined => {
      const slot = FIRST_COMPOSED_SLOT + next(`${table} ${file}`);
      return slot < ROWS_PER_FILE ? (this.files[file] as number) * ROWS_PER_FILE + slot : undefined;
    };
    const ids = new Map<ComposedSymbol, number>();
    const symbols = new Batch(index, 'symbols', 14);
    for (const symbol of made) {
      const { file, kind, name, qualifiedName, line, column, endLine = line } = symbol;
      const id = newId('symbols', file);
      if (id === undefined) continue;
      // A function's key must differ from that of a method with its name.
      const base = kind === 'function' ? `${qualifiedName}()` : kind === 'route' ? name : qualifiedName;
      const count = next(`${file} ${base}`);
      const key = count > 1 ? `${base}~${count}` : base;
      ids.set(symbol, id);
      symbols.add(
        id,
        SYMBOL_KINDS.indexOf(kind),
        name,
        qualifiedName === name ? null : qualifiedName,
        key === qualifiedName ? null : key,
        0,
        line,
        column,
        line,
        endLine,
        name,
        '',
        SymbolFlag.Public,
        null,
      );
    }
    symbols.flush();
    const rows = new Batch(index, 'edges', 10);
    for (const { file, kind, from, to, line, column, rule, access = 'read' } of edges) {
      const [id, source, target] = [
        newId('edges', file),
        ...[from, to].map((end) => (typeof end === 'number' ? end : ids.get(end))),
      ];
      if (id !== undefined && source !== undefined && target !== undefined)
        rows.add(
          id,
          EDGE_KINDS.indexOf(kind),
          source,
          target,
          line,
          column,
          CONFIDENCES.indexOf('inferred'),
          this.ruleId(rule),
          ACCESSES.indexOf(access),
          null,
        );
    }
    rows.flush();
  }
}
