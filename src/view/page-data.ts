// What the page is given. Tables are columns, which pack smaller and parse faster than rows.
// A file, a symbol or an edge is its position in its table; kinds and confidences are positions in `facts/graph.ts`.

export interface FileTable {
  path: string[];
  lines: number[];
  /** The file's own symbol. */
  symbol: number[];
}

export interface SymbolTable {
  /** Qualified. */
  name: string[];
  kind: number[];
  file: number[];
  /** -1 for a file. A parent stands before its children. */
  parent: number[];
  line: number[];
  lines: number[];
  signature: string[];
  isTest: number[];
  isLocal: number[];
  /** Its calls whose target is unknown. */
  unknownCalls: number[];
  /** Unresolved uses of its name, anywhere. */
  unknownUses: number[];
}

export interface EdgeTable {
  from: number[];
  to: number[];
  kind: number[];
  confidence: number[];
  rule: number[];
  /** Where the site stands. */
  file: number[];
  line: number[];
}

export interface Place {
  file: string;
  line: number;
}

export interface PageChange extends Place {
  change: 'signature' | 'body' | 'added' | 'removed';
  name: string;
  /** Absent for a removal. */
  symbol?: number;
  /** Uses that the branch should have edited and did not. */
  leftBehind: Place[];
}

export interface PageDependent extends Place {
  symbol: number;
  uses: number;
  depth: number;
  confidence: number;
}

export interface PageBranch {
  since: string;
  base: string;
  files: string[];
  changes: PageChange[];
  /** Routes among them; nearest first. */
  reached: PageDependent[];
  /** The walk stopped at its limit. */
  isCut: boolean;
  tests: { file: string; isEdited: boolean }[];
  /** Tests that only load a changed file. */
  otherTests: string[];
  brokenImports: Place[];
  notAnalysed: string[];
}

export interface PageData {
  project: string;
  /** `3f9c2ab+dirty`, or nothing without a commit. */
  commit: string;
  /** Files that differ from the index. */
  pending: string[];
  /** Files that were skipped or only partly parsed. */
  troubled: { file: string; reason: string }[];
  files: FileTable;
  symbols: SymbolTable;
  edges: EdgeTable;
  rules: string[];
  /** The symbol on which the page opens. */
  start?: number;
  branch?: PageBranch;
}
