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
}

/** What `callers`, `callees` and `impact` say of each symbol. The lists are positions in `PageData.lists`. */
export interface AnswerTable {
  /** Lists of edges. */
  callers: number[];
  through: number[];
  callees: number[];
  guessedCallers: number[];
  guessedCallees: number[];
  /** Lists of symbols. */
  references: number[];
  overrides: number[];
  heldBy: number[];
  dispatches: number[];
  routes: number[];
  /** Counts: its calls whose target is unknown, and the unresolved uses that could mean it. */
  unknownCalls: number[];
  unknownUses: number[];
}

export interface EdgeTable {
  from: number[];
  to: number[];
  kind: number[];
  confidence: number[];
  /** Positions in `PageData.words`: the rule that made it, and what it is when it is no plain call. */
  rule: number[];
  manner: number[];
  isDependence: number[];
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
  /** The signature that it had. */
  before?: string;
  /** Uses that the branch should have edited and did not. */
  leftBehind: (Place & { symbol?: number })[];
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
  files: { file: string; status: string }[];
  /** The riskiest first. */
  changes: PageChange[];
  generated: { file: string; changes: number }[];
  /** What depends on a change or on a use that it broke, routes included; nearest first. */
  reached: PageDependent[];
  /** The walk stopped at its limit. */
  isCut: boolean;
  tests: { file: string; isEdited: boolean }[];
  /** Tests that only load a changed file. */
  otherTests: string[];
  brokenImports: (Place & { deleted: string })[];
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
  answers: AnswerTable;
  /** Each number is the difference from the one before it, which packs smaller. */
  lists: number[][];
  words: string[];
  /** How far routes and dependents were looked for. */
  depth: number;
  /** The symbol on which the page opens. */
  start?: number;
  branch?: PageBranch;
}
