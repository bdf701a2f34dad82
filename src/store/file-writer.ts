import type { ExtractedFile } from '../facts/extracted.js';
import { SYMBOL_KINDS, type SymbolRecord } from '../facts/graph.js';
import { Batch } from './batch.js';
import { bytesOf, float64sOf, int32sOf } from './blobs.js';
import type { IndexFile } from './index-file.js';
import { FIRST_COMPOSED_SLOT, ROWS_PER_FILE } from './schema.js';
import { SearchWriter } from './search-index.js';

type FileWords = Parameters<SearchWriter['add']>[1];

/** What other files can learn of one file. */
export type FileKeys = Pick<ExtractedFile, 'contributions' | 'provides'>;

export interface FileRow {
  path: string;
  language: string;
  size: number;
  stamp: string;
  hash: string;
}

export const NO_KEYS: FileKeys = { contributions: new Int32Array(0), provides: new Float64Array(0) };

export interface Unparsed {
  state: 'indexed' | 'skipped' | 'ignored';
  reason?: string;
  flags?: number;
  lines?: number;
  /** Its distinct words, if it can be searched. */
  vocabulary?: string;
}

const KIND_NUMBERS = new Map(SYMBOL_KINDS.map((kind, number) => [kind, number]));

/** Stores what is taken from single files, for the length of one transaction. Each path is written at most once. */
export class FileWriter {
  /** Ids of the files that hold an edge to, or a declaration of, a symbol that has gone. */
  readonly dangling = new Set<number>();
  private readonly symbols: Batch;
  private readonly providers: Batch;
  private readonly search: SearchWriter;
  private lastId: number;

  constructor(private readonly index: IndexFile) {
    this.symbols = new Batch(index, 'symbols', 14);
    this.providers = new Batch(index, 'providers', 2);
    this.search = new SearchWriter(index.database);
    // Counted from here, so that no new file takes the id of one that this transaction removes.
    this.lastId = (index.statement('SELECT coalesce(max(id), 0) AS id FROM files').get() as { id: number }).id;
  }

  /** Stores a parsed file. Like `putUnparsed` and `remove`, returns its former keys. */
  put(row: FileRow, file: ExtractedFile, words: FileWords | string): FileKeys {
    const oldId = this.idOf(row.path);
    const id = oldId ?? ++this.lastId;
    const { keys, slots } = oldId === undefined ? { keys: NO_KEYS, slots: undefined } : this.clear(id, file);
    this.writeRow(id, row, file.flags, file.problem ? 'partial' : 'indexed', file.problem ?? null, file.lines);
    this.index
      .statement('INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?)')
      .run(
        id,
        file.problem ?? null,
        slots?.some((slot, position) => slot !== position) ? bytesOf(slots) : null,
        bytesOf(file.provides),
        bytesOf(file.contributions),
        file.summary,
        file.body,
      );
    const provided = new Set(keys.provides);
    for (const hash of file.provides) if (!provided.has(hash)) this.providers.add(hash, id);
    const allSlots = slots ?? Int32Array.from(file.symbols.keys());
    this.writeSymbols(id, row.path, file.symbols, allSlots);
    if (file.layout) this.index.statement('INSERT INTO layouts VALUES (?, ?)').run(id, file.layout);
    if (typeof words === 'string') this.search.addVocabulary(id, words);
    else this.search.add(id, words, allSlots);
    return keys;
  }

  /** Stores a file that has no facts. */
  putUnparsed(row: FileRow, { flags = 0, state, reason, lines = 0, vocabulary }: Unparsed): FileKeys {
    const id = this.idOf(row.path);
    const keys = id === undefined ? NO_KEYS : this.clear(id).keys;
    const rowId = id ?? ++this.lastId;
    this.writeRow(rowId, row, flags, state, reason ?? null, lines);
    if (vocabulary) this.search.addVocabulary(rowId, vocabulary);
    return keys;
  }

  remove(path: string): FileKeys {
    const id = this.idOf(path);
    if (id === undefined) return NO_KEYS;
    this.index.statement('DELETE FROM files WHERE id = ?').run(id);
    return this.clear(id).keys;
  }

  flush(): void {
    this.symbols.flush();
    this.providers.flush();
  }

  /** Resolving does not wait for these. */
  flushWords(): void {
    this.search.flush();
  }

  private idOf(path: string): number | undefined {
    return (this.index.statement('SELECT id FROM files WHERE path = ?').get(path) as { id: number } | undefined)?.id;
  }

  private writeRow(id: number, row: FileRow, flags: number, state: string, reason: string | null, lines: number): void {
    this.index
      .statement(
        `INSERT OR REPLACE INTO files (id, path, language, flags, state, reason, size, lines, stamp, hash)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      )
      .run(id, row.path, row.language, flags, state, reason, row.size, lines, row.stamp, row.hash);
  }

  private writeSymbols(id: number, path: string, symbols: readonly SymbolRecord[], slots: Int32Array): void {
    symbols.forEach((symbol, position) => {
      const isFile = position === 0;
      this.symbols.add(
        id * ROWS_PER_FILE + (slots[position] as number),
        KIND_NUMBERS.get(symbol.kind) as number,
        isFile ? path.slice(path.lastIndexOf('/') + 1) : symbol.name,
        isFile || symbol.qualifiedName === symbol.name ? null : symbol.qualifiedName,
        isFile || symbol.key === symbol.qualifiedName ? null : symbol.key,
        slots[symbol.parent] ?? null,
        symbol.line,
        symbol.column,
        symbol.startLine,
        symbol.endLine,
        symbol.signature,
        symbol.doc,
        symbol.flags,
        null,
      );
    });
  }

  /** Deletes all that a file owns, but for the providers that its `next` edition keeps. Gives that edition's slots. */
  private clear(id: number, next?: ExtractedFile): { keys: FileKeys; slots: Int32Array | undefined } {
    const { index } = this;
    const old = index.statement('SELECT provides, contributions FROM facts WHERE id = ?').get(id) as
      | { provides: Uint8Array; contributions: Uint8Array }
      | undefined;
    this.search.remove(id);
    if (!old) return { keys: NO_KEYS, slots: undefined };
    const keys = { provides: float64sOf(old.provides), contributions: int32sOf(old.contributions) };
    const kept = new Set(next?.provides);
    for (const hash of keys.provides) {
      if (!kept.has(hash)) index.statement('DELETE FROM providers WHERE hash = ? AND file = ?').run(hash, id);
    }
    const first = id * ROWS_PER_FILE;
    const last = first + ROWS_PER_FILE - 1;
    const rows = index
      .statement('SELECT id, coalesce(key, qualified_name, name) AS key FROM symbols WHERE id BETWEEN ? AND ?')
      .all(first, first + FIRST_COMPOSED_SLOT - 1) as { id: number; key: string }[];
    const oldSlots = new Map(rows.map((row) => [row.id === first ? '' : row.key, row.id - first]));
    const slots = assignSlots(next?.symbols ?? [], oldSlots);
    for (const symbol of next?.symbols ?? []) oldSlots.delete(symbol.key);

    for (const table of ['symbols', 'edges', 'unresolved_refs']) {
      index.statement(`DELETE FROM ${table} WHERE id BETWEEN ? AND ?`).run(first, last);
    }
    for (const table of ['facts', 'dependencies', 'layouts', 'outside_sites'])
      index.statement(`DELETE FROM ${table} WHERE id = ?`).run(id);
    for (const slot of oldSlots.values()) this.noteLoss(first + slot);
    return { keys, slots };
  }

  private noteLoss(symbol: number): void {
    const holders = this.index
      .statement(
        `SELECT id / ${ROWS_PER_FILE} AS file FROM edges WHERE target = ?
         UNION SELECT id / ${ROWS_PER_FILE} FROM edges WHERE source = ?
         UNION SELECT id / ${ROWS_PER_FILE} FROM symbols WHERE merged_into = ?`,
      )
      .all(symbol, symbol, symbol) as { file: number }[];
    for (const { file } of holders) this.dangling.add(file);
  }
}

/** A symbol keeps the slot that its key had, and a new one takes the lowest that is free. */
function assignSlots(symbols: readonly SymbolRecord[], oldSlots: ReadonlyMap<string, number>): Int32Array {
  const taken = new Set<number>();
  const slots = Int32Array.from(symbols, ({ key }, position) => {
    const slot = position === 0 ? 0 : oldSlots.get(key);
    if (slot === undefined || taken.has(slot)) return -1;
    taken.add(slot);
    return slot;
  });
  let free = 0;
  return slots.map((slot) => {
    if (slot >= 0) return slot;
    while (taken.has(free)) free++;
    return free++;
  });
}
