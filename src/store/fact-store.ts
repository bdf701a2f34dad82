import type { FileSummary } from '../facts/extracted.js';
import type { SymbolAddress } from '../facts/graph.js';
import { bytesOf, float64sOf, int32sOf } from './blobs.js';
import type { IndexFile } from './index-file.js';
import { ROWS_PER_FILE } from './schema.js';

const PROVIDER_LISTS_KEPT = 200_000;

interface Placement {
  id: number;
  slots: Int32Array | undefined;
}

/**
 * Reads stored facts back: the resolver's workspace, and who depends on what. What it remembers holds from one
 * update to the next, as long as it is told of each changed file and no other connection writes.
 */
export class FactStore {
  private readonly placements = new Map<string, Placement>();
  private readonly providerLists = new Map<number, string[]>();
  /** Loaded by the first update that changes a key. */
  private dependencies: Map<number, Int32Array | null> | undefined;

  constructor(private readonly index: IndexFile) {}

  languages(): string[] {
    const rows = this.index.statement('SELECT DISTINCT language FROM files').all() as { language: string }[];
    return rows.map((row) => row.language);
  }

  providers(provided: number): string[] {
    let paths = this.providerLists.get(provided);
    if (!paths) {
      const rows = this.index
        .statement('SELECT path FROM providers JOIN files ON files.id = file WHERE providers.hash = ?')
        .all(provided) as { path: string }[];
      // Sorted once here, they cost the resolver little to sort after each update.
      paths = rows.map((row) => row.path).sort();
      if (this.providerLists.size >= PROVIDER_LISTS_KEPT) this.providerLists.clear();
      this.providerLists.set(provided, paths);
    }
    return paths;
  }

  /** How many files provide a hash, counting no further than `limit`. */
  countProviders(provided: number, limit: number): number {
    const sql = 'SELECT count(*) AS count FROM (SELECT 1 FROM providers WHERE hash = ? LIMIT ?)';
    return (this.index.statement(sql).get(provided, limit) as { count: number }).count;
  }

  summary(path: string): Uint8Array | undefined {
    return this.facts('summary', path);
  }

  summaries(): FileSummary[] {
    const rows = this.index.statement('SELECT path, summary, provides FROM facts JOIN files USING (id)').all() as {
      path: string;
      summary: Uint8Array;
      provides: Uint8Array;
    }[];
    return rows.map(({ path, summary, provides }) => ({ path, summary, provides: float64sOf(provides) }));
  }

  /** The size of these files, or of all that are resolved. */
  sourceBytes(paths?: readonly string[]): number {
    const sql = 'SELECT total(size) AS bytes FROM files WHERE';
    const row = paths
      ? this.index.statement(`${sql} path IN (SELECT value FROM json_each(?))`).get(JSON.stringify(paths))
      : this.index.statement(`${sql} id IN (SELECT id FROM facts)`).get();
    return (row as { bytes: number }).bytes;
  }

  body(path: string): Uint8Array {
    return this.facts('body', path) as Uint8Array;
  }

  fileId(path: string): number {
    return this.placementOf(path).id;
  }

  symbolId({ path, symbol }: SymbolAddress): number {
    const { id, slots } = this.placementOf(path);
    return id * ROWS_PER_FILE + (slots?.[symbol] ?? symbol);
  }

  /** The paths of those of these files that still have facts. */
  pathsOf(ids: Iterable<number>): string[] {
    const statement = this.index.statement('SELECT path FROM files JOIN facts USING (id) WHERE id = ?');
    return [...ids].flatMap((id) => (statement.all(id) as { path: string }[]).map((row) => row.path));
  }

  /** To be told of the files that changed, and of the hashes whose providers did. */
  forget(paths: Iterable<string>, provided: Iterable<number>): void {
    for (const hash of provided) this.providerLists.delete(hash);
    for (const path of paths) this.placements.delete(path);
  }

  /** Ids of the files that asked for any of `keys`, which are sorted. It may name files that have gone since. */
  dependants(keys: Int32Array): number[] {
    if (keys.length === 0) return [];
    this.dependencies ??= this.loadDependencies();
    const ids: number[] = [];
    for (const [id, asked] of this.dependencies) if (!asked || intersect(keys, asked)) ids.push(id);
    return ids;
  }

  /** `keys` is null for a file that could not be resolved. */
  setDependencies(id: number, keys: Int32Array | null): void {
    this.index.statement('INSERT OR REPLACE INTO dependencies VALUES (?, ?)').run(id, keys && bytesOf(keys));
    this.dependencies?.set(id, keys?.slice() ?? null);
  }

  private loadDependencies(): Map<number, Int32Array | null> {
    const dependencies = new Map<number, Int32Array | null>();
    for (const row of this.index.statement('SELECT id, keys FROM dependencies').iterate()) {
      const { id, keys } = row as { id: number; keys: Uint8Array | null };
      dependencies.set(id, keys && int32sOf(keys));
    }
    return dependencies;
  }

  private facts(column: 'summary' | 'body', path: string): Uint8Array | undefined {
    const row = this.index
      .statement(`SELECT ${column} AS bytes FROM files JOIN facts USING (id) WHERE path = ?`)
      .get(path);
    return (row as { bytes: Uint8Array } | undefined)?.bytes;
  }

  private placementOf(path: string): Placement {
    let placement = this.placements.get(path);
    if (!placement) {
      const row = this.index.statement('SELECT id, slots FROM files JOIN facts USING (id) WHERE path = ?').get(path) as
        | { id: number; slots: Uint8Array | null }
        | undefined;
      if (!row) throw new Error(`an edge leads to ${path}, which is not in the index`);
      placement = { id: row.id, slots: row.slots ? int32sOf(row.slots) : undefined };
      this.placements.set(path, placement);
    }
    return placement;
  }
}

/** Whether two sorted lists share a number. Looks each of the shorter one up in the longer. */
export function intersect(left: Int32Array, right: Int32Array): boolean {
  if (left.length > right.length) return intersect(right, left);
  let low = 0;
  for (const key of left) {
    let high = right.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((right[middle] as number) < key) low = middle + 1;
      else high = middle;
    }
    if (right[low] === key) return true;
  }
  return false;
}
