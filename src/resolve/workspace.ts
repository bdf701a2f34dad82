import type { FileFlow } from '../facts/constraints.js';
import type { Fragment } from '../facts/fragments.js';
import type { EdgeRecord, SymbolAddress, UnresolvedRecord } from '../facts/graph.js';

/** What the resolver may ask about the project. Paths are relative to the root, with forward slashes. */
export interface Workspace {
  /** The names of the languages of its files. */
  languages(): string[];
  /** The files whose `provides` hold this hash, in any order. */
  providers(provided: number): string[];
  /** The stored summary of a source file or a manifest. */
  summary(path: string): Uint8Array | undefined;
}

/** What one file's facts come to, given the rest of the project. */
export interface ResolvedFile {
  edges: EdgeRecord[];
  unresolved: UnresolvedRecord[];
  /** Symbols of this file that only declare another one (a prototype, a further part of a class). No edge touches them. */
  merged: { symbol: number; into: SymbolAddress }[];
  /** Encoded `OutsideSite`s, if there are any. */
  outside?: Uint8Array;
  fragments: Fragment[];
  flow?: FileFlow;
  /** Every key that was asked for, sorted and distinct. See `facts/keys.ts`. */
  dependencies: Int32Array;
}
