import type { FactsBuilder } from '../facts/builder.js';

export interface Manifest {
  /** Plain JSON, holding only what the language's rules read: a change to it re-resolves the files that did. */
  data: unknown;
  /** Keys under which rules find it, such as a package's name. It can always be found by its path. */
  keys?: string[];
  /** What is wrong with it, and on which line. */
  problem?: string;
}

/** Turns one language's text into facts. It sees one file at a time. */
export interface FrontEnd {
  lower(facts: FactsBuilder): Promise<void>;
  readManifest?(path: string, text: string): Manifest | Promise<Manifest>;
}

/** What extraction needs to know of a language. */
export interface SourceLanguage {
  readonly name: string;
  /** Languages of one family can call each other, and share one space of global names. */
  readonly family: string;
  /** Matches the paths of files that say how modules are found, such as `package.json`. */
  readonly manifests?: RegExp;
  /** Manifests that may bear any name, and are told from other text files by what they hold. */
  readonly looseManifests?: { paths: RegExp; text: RegExp };
  /** Matches the paths of tests and of their helpers. */
  readonly testPaths: RegExp;
  /** Matches the paths of files that are generated or only declare, and so rank last. */
  readonly generatedPaths?: RegExp;
  frontEnd(): Promise<FrontEnd>;
}
