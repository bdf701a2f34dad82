import type { SymbolRecord } from './graph.js';

/** All that is taken from one file, source or manifest: a function of its path, its text and its family's notes. */
export interface ExtractedFile {
  /** A language's name; for a manifest, that of the language which reads it. */
  language: string;
  /** `FileFlag` bits. */
  flags: number;
  lines: number;
  /** Empty for a manifest. */
  symbols: SymbolRecord[];
  /** Encoded facts that other files can observe. */
  summary: Uint8Array;
  /** Encoded facts that only this file's own resolution reads. Empty for a manifest. */
  body: Uint8Array;
  /** An encoded `Layout`. A manifest has none. */
  layout: Uint8Array | undefined;
  /** Pairs of a name's hash and the hash of what the summary says under that name. See `contributionKey`. */
  contributions: Int32Array;
  /** The distinct `wideHash`es under which others find this file: its path, its package's names, and so on. */
  provides: Float64Array;
  /** Why the file was only partly understood, such as `syntax error at line 12`. */
  problem: string | undefined;
}

export type FileSummary = Pick<ExtractedFile, 'summary' | 'provides'> & { path: string };
