import type { Fragment } from '../facts/fragments.js';
import {
  ACCESSES,
  CONFIDENCES,
  EDGE_KINDS,
  type EdgeRecord,
  type SymbolAddress,
  UNRESOLVED_REASONS,
  type UnresolvedRecord,
} from '../facts/graph.js';
import { Batch } from './batch.js';
import type { FactStore } from './fact-store.js';
import type { IndexFile } from './index-file.js';
import { RouteWriter } from './route-writer.js';
import { FIRST_FLOW_SLOT, ROWS_PER_FILE } from './schema.js';

export interface Resolution {
  edges: readonly EdgeRecord[];
  unresolved: readonly UnresolvedRecord[];
  merged: readonly { symbol: number; into: SymbolAddress }[];
  outside?: Uint8Array;
  dependencies: Int32Array;
  fragments: readonly Fragment[];
}

/** Stores what resolving gives, for the length of one transaction. Each path is written at most once. */
export class EdgeWriter {
  readonly routes: RouteWriter;
  private readonly edges: Batch;
  private readonly unresolved: Batch;
  private readonly rules = new Map<string, number>();

  constructor(
    private readonly index: IndexFile,
    private readonly facts: FactStore,
  ) {
    this.routes = new RouteWriter(index, facts, (name) => this.ruleId(name));
    this.edges = new Batch(index, 'edges', 10);
    this.unresolved = new Batch(index, 'unresolved_refs', 7);
  }

  /** Takes back what an earlier resolution stored for a file that has not itself changed. */
  clear(path: string): void {
    const { index } = this;
    const id = this.facts.fileId(path);
    const range = [id * ROWS_PER_FILE, (id + 1) * ROWS_PER_FILE - 1];
    index.statement('DELETE FROM edges WHERE id BETWEEN ? AND ?').run(...range);
    index.statement('DELETE FROM unresolved_refs WHERE id BETWEEN ? AND ?').run(...range);
    index.statement('DELETE FROM outside_sites WHERE id = ?').run(id);
    index
      .statement('UPDATE symbols SET merged_into = NULL WHERE id BETWEEN ? AND ? AND +merged_into IS NOT NULL')
      .run(...range);
    index
      .statement(
        `UPDATE files SET state = iif(problem IS NULL, 'indexed', 'partial'), reason = problem
         FROM facts WHERE files.id = ? AND facts.id = files.id AND reason IS NOT problem`,
      )
      .run(id);
  }

  put(path: string, { edges, unresolved, merged, outside, dependencies, fragments }: Resolution): void {
    if (Math.max(edges.length, unresolved.length) > FIRST_FLOW_SLOT) {
      this.fail(path, `more than ${FIRST_FLOW_SLOT} references, which is the limit`);
      return;
    }
    const { facts } = this;
    const id = facts.fileId(path);
    const first = id * ROWS_PER_FILE;
    edges.forEach((edge, slot) => {
      this.edges.add(
        first + slot,
        EDGE_KINDS.indexOf(edge.kind),
        facts.symbolId(edge.from),
        facts.symbolId(edge.to),
        edge.line,
        edge.column,
        CONFIDENCES.indexOf(edge.confidence),
        this.ruleId(edge.rule),
        ACCESSES.indexOf(edge.access ?? 'read'),
        null,
      );
    });
    unresolved.forEach((site, slot) => {
      this.unresolved.add(
        first + slot,
        EDGE_KINDS.indexOf(site.kind),
        facts.symbolId({ path, symbol: site.from }),
        site.name,
        site.line,
        site.column,
        UNRESOLVED_REASONS.indexOf(site.reason),
      );
    });
    for (const { symbol, into } of merged) {
      this.index
        .statement('UPDATE symbols SET merged_into = ? WHERE id = ?')
        .run(facts.symbolId(into), facts.symbolId({ path, symbol }));
    }
    if (outside) this.index.statement('INSERT INTO outside_sites VALUES (?, ?)').run(id, outside);
    facts.setDependencies(id, dependencies);
    this.routes.put(path, fragments);
  }

  /** Leaves a file with its symbols and no edges, and says why. */
  fail(path: string, reason: string): void {
    const id = this.facts.fileId(path);
    this.index.statement("UPDATE files SET state = 'partial', reason = ? WHERE id = ?").run(reason, id);
    this.facts.setDependencies(id, null);
    this.routes.put(path, []);
  }

  flush(): void {
    this.edges.flush();
    this.unresolved.flush();
  }

  ruleId(name: string): number {
    let id = this.rules.get(name);
    if (id === undefined) {
      this.index.statement('INSERT OR IGNORE INTO rules (name) VALUES (?)').run(name);
      id = (this.index.statement('SELECT id FROM rules WHERE name = ?').get(name) as { id: number }).id;
      this.rules.set(name, id);
    }
    return id;
  }
}
