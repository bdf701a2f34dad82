import { deflateRawSync, inflateRawSync } from 'node:zlib';
import {
  type Constraints,
  type FileFlow,
  type FlowPlace,
  parseConstraints,
  type Solution,
  type StoredConstraints,
} from '../facts/constraints.js';
import { CONFIDENCES, EDGE_KINDS } from '../facts/graph.js';
import { Batch } from './batch.js';
import { bytesOf, int32sOf } from './blobs.js';
import { type FactStore, intersect } from './fact-store.js';
import type { IndexFile } from './index-file.js';
import { FIRST_COMPOSED_SLOT, FIRST_FLOW_SLOT, ROWS_PER_FILE } from './schema.js';

// Constraints repeat their paths, and shrink to a fifth even at the quickest level.
const deflated = (text: string): Uint8Array => deflateRawSync(text, { level: 1 });
const inflated = (bytes: Uint8Array): string => inflateRawSync(bytes).toString();

type Stored = Constraints<number>;

/** A link, in the row of the file where it stands. Places are given by their keys. */
type LinkRow = [
  kind: number,
  place: number,
  from: number | null,
  to: number,
  cause: string,
  originPath?: string,
  originPlace?: number,
];

/**
 * Stores constraints, the links that were solved from them, and those links as edges. Links have no lines, so they
 * outlast the edits that leave constraints alone. Like `FactStore`, it stays warm from one update to the next.
 */
export class FlowStore {
  /** By path. Filled when the solver needs them. */
  private readonly parsed = new Map<string, Stored>();
  private asked: Int32Array | undefined;

  constructor(
    private readonly index: IndexFile,
    private readonly facts: FactStore,
  ) {}

  /** For when the tables have been made anew. */
  forget(): void {
    this.parsed.clear();
    this.asked = undefined;
  }

  /** Replaces a file's constraints. If they differ, gives the two editions as JSON. */
  put(path: string, flow: FileFlow | undefined): [before: string | undefined, after: string | undefined] | undefined {
    const { index, facts } = this;
    const old = this.textOf(path);
    const json = flow && JSON.stringify(this.withIds(flow.constraints));
    if (flow) {
      const places = flow.places.flatMap(({ key, line, column, from }) => [key, line, column, facts.symbolId(from)]);
      index
        .statement('INSERT OR REPLACE INTO flow_constraints VALUES (?, ?, ?)')
        .run(path, deflated(JSON.stringify(places)), deflated(json as string));
    } else if (old) index.statement('DELETE FROM flow_constraints WHERE path = ?').run(path);
    if (old === json) return undefined;
    this.parsed.delete(path);
    return [old, json];
  }

  /** Every file's constraints, in order of path. */
  load(): StoredConstraints[] {
    const { index, parsed } = this;
    const rows = index.statement('SELECT path FROM flow_constraints ORDER BY path').all() as { path: string }[];
    const names = new Map<string, string>();
    return rows.map(({ path }) => {
      if (!parsed.has(path)) parsed.set(path, parseConstraints(this.textOf(path) as string, names));
      return { path, constraints: parsed.get(path) as Stored };
    });
  }

  /** The same as JSON, for another thread. */
  *texts(): Iterable<{ path: string; json: string }> {
    const rows = this.index.statement('SELECT path, deflated FROM flow_constraints ORDER BY path').iterate();
    for (const row of rows as Iterable<{ path: string; deflated: Uint8Array }>)
      yield { path: row.path, json: inflated(row.deflated) };
  }

  /** Whether the links rest on any of these sorted keys. */
  dependsOn(keys: Int32Array): boolean {
    if (keys.length === 0) return false;
    if (!this.asked) {
      const row = this.index.statement('SELECT keys FROM flow_dependencies').get() as { keys: Uint8Array } | undefined;
      this.asked = row && int32sOf(row.keys);
    }
    return !this.asked || intersect(keys, this.asked);
  }

  /** Gives the files whose links have changed. Without `keys`, any change is taken to concern them. */
  replaceLinks({ links, keys }: Solution): string[] {
    const { index } = this;
    this.asked = keys;
    index.statement('DELETE FROM flow_dependencies').run();
    if (keys) index.statement('INSERT INTO flow_dependencies VALUES (?)').run(bytesOf(keys));
    const byFile = new Map<string, LinkRow[]>();
    for (const { kind, place, from = null, to: target, except, cause, origin } of links) {
      const to = typeof target === 'number' ? target : this.facts.symbolId(target);
      if (except.includes(to)) continue;
      const rows = byFile.get(place.path) ?? [];
      const row: LinkRow = [EDGE_KINDS.indexOf(kind), place.key, from, to, cause];
      if (origin) row.push(origin.path, origin.key);
      rows.push(row);
      byFile.set(place.path, rows);
    }
    const stored = index.statement('SELECT path, json FROM flow_links').all() as { path: string; json: string }[];
    const old = new Map(stored.map(({ path, json }) => [path, json]));
    const paths = [...new Set([...old.keys(), ...byFile.keys()])];
    const changed = paths.filter((path) => old.get(path) !== JSON.stringify(byFile.get(path)));
    for (const path of changed) this.putLinks(path, byFile.get(path));
    return changed;
  }

  /** Makes edges anew for the files whose links have `changed`, and for all links that quote a file that was `resolved`. */
  writeEdges(changed: readonly string[], resolved: readonly string[], ruleId: (name: string) => number): void {
    const { index, facts } = this;
    const quoting = index
      .statement('SELECT DISTINCT path FROM flow_quotes WHERE quoted IN (SELECT value FROM json_each(?))')
      .all(JSON.stringify(resolved)) as { path: string }[];
    const places = new Map<string, Map<number, FlowPlace<number>>>();
    const placeOf = (path: string, key: number): FlowPlace<number> => {
      if (!places.has(path)) places.set(path, this.placesOf(path));
      return places.get(path)?.get(key) as FlowPlace<number>;
    };
    const edges = new Batch(index, 'edges', 10);
    for (const path of new Set([...changed, ...quoting.map((row) => row.path)])) {
      if (!index.statement('SELECT 1 FROM files JOIN facts USING (id) WHERE path = ?').get(path)) continue;
      const first = facts.fileId(path) * ROWS_PER_FILE + FIRST_FLOW_SLOT;
      const room = FIRST_COMPOSED_SLOT - FIRST_FLOW_SLOT;
      index.statement('DELETE FROM edges WHERE id BETWEEN ? AND ?').run(first, first + room - 1);
      for (const [slot, link] of this.linksOf(path).slice(0, room).entries()) {
        const [kind, key, holder, to, cause, originPath, originKey = 0] = link;
        const { line, column, from } = placeOf(path, key);
        const origin = originPath ? `${cause} at ${originPath}:${placeOf(originPath, originKey).line}` : cause;
        const rule = ruleId(holder === null ? 'value-flow' : 'holds-value');
        edges.add(
          first + slot,
          kind,
          holder ?? from,
          to,
          line,
          column,
          CONFIDENCES.indexOf('inferred'),
          rule,
          0,
          origin,
        );
      }
    }
    edges.flush();
  }

  private textOf(path: string): string | undefined {
    const row = this.index.statement('SELECT deflated FROM flow_constraints WHERE path = ?').get(path);
    return row ? inflated((row as { deflated: Uint8Array }).deflated) : undefined;
  }

  /** Ids outlast edits, where positions do not. */
  private withIds({ sites, locals, ...rest }: Constraints): Stored {
    const { facts } = this;
    const described = Object.entries(locals).map(([id, { symbol, ...local }]) => [
      id,
      { ...local, symbol: symbol && facts.symbolId(symbol) },
    ]);
    return {
      ...rest,
      sites: sites.map((site) => ({ ...site, linked: site.linked.map((address) => facts.symbolId(address)) })),
      locals: Object.fromEntries(described),
    };
  }

  private putLinks(path: string, rows: LinkRow[] | undefined): void {
    const { index } = this;
    for (const table of ['flow_links', 'flow_quotes']) index.statement(`DELETE FROM ${table} WHERE path = ?`).run(path);
    if (!rows) return;
    index.statement('INSERT INTO flow_links VALUES (?, ?)').run(path, JSON.stringify(rows));
    for (const quoted of new Set([path, ...rows.map((row) => row[5] ?? path)]))
      index.statement('INSERT INTO flow_quotes VALUES (?, ?)').run(path, quoted);
  }

  private linksOf(path: string): LinkRow[] {
    const row = this.index.statement('SELECT json FROM flow_links WHERE path = ?').get(path);
    return row ? JSON.parse((row as { json: string }).json) : [];
  }

  private placesOf(path: string): Map<number, FlowPlace<number>> {
    const row = this.index.statement('SELECT places FROM flow_constraints WHERE path = ?').get(path);
    const numbers: number[] = JSON.parse(inflated((row as { places: Uint8Array }).places));
    const places = new Map<number, FlowPlace<number>>();
    for (let at = 0; at < numbers.length; at += 4) {
      const [key = 0, line = 0, column = 0, from = 0] = numbers.slice(at, at + 4);
      places.set(key, { key, line, column, from });
    }
    return places;
  }
}
