// What readers get from the index. Row numbers depend on history, so they never leave the process or decide an order.
import {
  type Access,
  type Confidence,
  type EdgeKind,
  FileFlag,
  SYMBOL_KINDS,
  SymbolFlag,
  type SymbolKind,
  type UnresolvedReason,
} from '../facts/graph.js';
import { ROWS_PER_FILE } from './schema.js';

export interface GraphFile {
  row: number;
  path: string;
  language: string;
  flags: number;
  /** `ignored`: of no language, and binary or minified. */
  state: 'indexed' | 'partial' | 'skipped' | 'ignored';
  reason: string | null;
  lines: number;
  hash: string;
}

/** A symbol, as `--json` and the library give it. */
export interface CodeNode {
  /** Opaque, and the same after edits elsewhere in the file. */
  id: string;
  kind: SymbolKind;
  name: string;
  qualifiedName: string;
  /** Relative to the root, with forward slashes. */
  file: string;
  /** The line of its name. */
  line: number;
  startLine: number;
  endLine: number;
  signature: string;
  isTest: boolean;
}

export interface SymbolRow {
  id: number;
  kind: number;
  name: string;
  qualified_name: string | null;
  key: string | null;
  parent: number | null;
  line: number;
  col: number;
  start_line: number;
  end_line: number;
  signature: string;
  flags: number;
}

export const SYMBOL_COLUMNS =
  'id, kind, name, qualified_name, key, parent, line, col, start_line, end_line, signature, flags';

export function fileRowOf(row: number): number {
  return Math.floor(row / ROWS_PER_FILE);
}

export class GraphSymbol implements CodeNode {
  readonly row: number;
  readonly parentRow: number | undefined;
  readonly id: string;
  readonly kind: SymbolKind;
  readonly name: string;
  readonly qualifiedName: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly startLine: number;
  readonly endLine: number;
  readonly signature: string;
  readonly flags: number;
  readonly isTest: boolean;

  constructor(
    row: SymbolRow,
    readonly home: GraphFile,
  ) {
    this.row = row.id;
    this.parentRow = row.parent === null ? undefined : home.row * ROWS_PER_FILE + row.parent;
    this.kind = SYMBOL_KINDS[row.kind] ?? 'variable';
    this.name = row.name;
    this.qualifiedName = this.kind === 'file' ? home.path : (row.qualified_name ?? row.name);
    this.id = this.kind === 'file' ? home.path : `${home.path}#${row.key ?? this.qualifiedName}`;
    this.file = home.path;
    this.line = row.line;
    this.column = row.col;
    this.startLine = row.start_line;
    this.endLine = row.end_line;
    this.signature = row.signature;
    this.flags = row.flags;
    this.isTest = Boolean(home.flags & FileFlag.Test || row.flags & SymbolFlag.Test);
  }

  get isLocal(): boolean {
    return Boolean(this.flags & SymbolFlag.Local);
  }

  toJSON(): CodeNode {
    const { id, kind, name, qualifiedName, file, line, startLine, endLine, signature, isTest } = this;
    return { id, kind, name, qualifiedName, file, line, startLine, endLine, signature, isTest };
  }
}

/** Where a use stands. */
export interface Site {
  file: string;
  line: number;
  column: number;
}

export interface GraphEdge extends Site {
  kind: EdgeKind;
  from: GraphSymbol;
  to: GraphSymbol;
  confidence: Confidence;
  rule: string;
  /** Of an edge by value flow: where the value came from, such as `passed a Cart at src/store.ts:9`. */
  origin?: string;
  /** Set where it writes to its target. */
  access?: Exclude<Access, 'read'>;
}

export interface UnresolvedSite extends Site {
  kind: EdgeKind;
  from: GraphSymbol;
  name: string;
  reason: UnresolvedReason;
}

/** By code unit, so that no order depends on a locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function compareSites(a: Site, b: Site): number {
  return compareText(a.file, b.file) || a.line - b.line || a.column - b.column;
}

export function compareSymbols(a: GraphSymbol, b: GraphSymbol): number {
  return compareSites(a, b) || compareText(a.id, b.id);
}

export function compareEdges(a: GraphEdge, b: GraphEdge): number {
  return (
    compareSites(a, b) ||
    compareText(a.kind, b.kind) ||
    compareText(a.from.id, b.from.id) ||
    compareText(a.to.id, b.to.id) ||
    compareText(a.confidence, b.confidence) ||
    compareText(a.rule, b.rule)
  );
}

export function compareUnresolved(a: UnresolvedSite, b: UnresolvedSite): number {
  return compareSites(a, b) || compareText(a.name, b.name) || compareText(a.kind, b.kind);
}
