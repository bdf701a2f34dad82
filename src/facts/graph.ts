// The words of the finished graph. The index stores positions in these lists: append, never reorder.

export const SYMBOL_KINDS = [
  'file',
  'module',
  'class',
  'struct',
  'interface',
  'trait',
  'enum',
  'type',
  'function',
  'method',
  'constructor',
  'property',
  'variable',
  'constant',
  'enum_member',
  'macro',
  'component',
  'route',
  'table',
  'template',
] as const;
export type SymbolKind = (typeof SYMBOL_KINDS)[number];

export const EDGE_KINDS = [
  'calls',
  'instantiates',
  'renders',
  'references',
  'imports',
  'extends',
  'implements',
  'dispatches',
  'handles',
  'bridges',
] as const;
export type EdgeKind = (typeof EDGE_KINDS)[number];

/** Guesses are never stored: a question derives them from the unresolved sites that bear a symbol's name. */
export const CONFIDENCES = ['exact', 'inferred', 'guess'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

/** What a use does to a variable, a field or a table. An update both reads and writes. */
export const ACCESSES = ['read', 'write', 'update'] as const;
export type Access = (typeof ACCESSES)[number];

export const SymbolFlag = {
  /** Reachable from outside its file or package, by the language's rules. */
  Public: 1,
  /** Test code inside a file that is not itself a test. */
  Test: 2,
  /** Declared inside a function. */
  Local: 4,
  Static: 8,
  /** Declared without a body. */
  Abstract: 16,
} as const;

/** A `Text` file is searched and not parsed. */
export const FileFlag = { Test: 1, Generated: 2, Manifest: 4, Text: 8 } as const;

/** A symbol of one file. Entry 0 of a file's list is the file itself. Lines are 1-based, columns 0-based UTF-16 units. */
export interface SymbolRecord {
  /** Unique in the file, and the same after edits elsewhere: the id is `<path>#<key>`, and the file's key is empty. */
  key: string;
  kind: SymbolKind;
  /** Empty for the file, whose name only the store knows. */
  name: string;
  qualifiedName: string;
  /** Position of the enclosing symbol in the file's list; -1 for the file. */
  parent: number;
  /** Where the name stands. */
  line: number;
  column: number;
  startLine: number;
  endLine: number;
  /** One line, as written, from the name on: `total(tax: Rate): Money`. Secrets are redacted, as in `doc`. */
  signature: string;
  doc: string;
  flags: number;
}

/** A symbol anywhere: its file, and its position in that file's list. */
export interface SymbolAddress {
  path: string;
  symbol: number;
}

/** An edge, owned by the file in which its site stands. Either end may be in another file. */
export interface EdgeRecord {
  kind: EdgeKind;
  from: SymbolAddress;
  to: SymbolAddress;
  line: number;
  column: number;
  confidence: Exclude<Confidence, 'guess'>;
  rule: string;
  /** By default, `read`. */
  access?: Access;
}

/** A use of a name whose target could not be decided. `name` is empty for a computed callee, as in `table[kind]()`. */
export interface UnresolvedRecord {
  kind: EdgeKind;
  /** Position of the enclosing symbol in the file's list. */
  from: number;
  name: string;
  line: number;
  column: number;
  reason: UnresolvedReason;
}

export const UNRESOLVED_REASONS = [
  'unknown-receiver',
  'unknown-name',
  'ambiguous',
  'function-value',
  'computed',
] as const;
export type UnresolvedReason = (typeof UNRESOLVED_REASONS)[number];
