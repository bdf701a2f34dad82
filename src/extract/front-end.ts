import type { FactsBuilder } from '../facts/builder.js';

export interface Manifest {
  /** Plain JSON, holding only what the language's rules read: a change to it re-resolves the files that did. */
  data: unknown;
  /** Keys under which rules find it, such as a package's name. It can always be found by its path. */
  keys?: string[];
  /** What is wrong with it, and on which line. */
  problem?: string;
}

/** By path, what each file of a family tells the parsing of others: in C, its macros and its includes. */
export type Notes = ReadonlyMap<string, string>;

/** The notes of a project, as a front end consults them. */
export interface Surroundings {
  /** All that parsing this file takes from others. Where it stays the same, so do the file's facts. */
  digest(path: string, text: string): string;
}

export interface NoteTaker {
  /** From the text alone, without a parse. */
  notesOf(path: string, text: string): string;
  surroundings(notes: Notes): Surroundings;
  /** The files whose digests a change of notes may have changed: by their paths, or by words that they hold. */
  suspects(
    before: Notes,
    after: Notes,
    changed: readonly string[],
  ): { paths: ReadonlySet<string>; words?: { test(text: string): boolean } };
  /** Whether a file of another language, or of none, can be a part of one of this family. */
  mayDrawIn(path: string, isText: boolean): boolean;
  /** Tells which of such `paths` a file draws in. */
  drawnFrom(paths: readonly string[]): (path: string, notes: string) => string[];
}

/** Turns one language's text into facts. It sees one file at a time. */
export interface FrontEnd {
  lower(facts: FactsBuilder, surroundings?: Surroundings): Promise<void>;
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
  /** Likewise, source files. */
  readonly looseSources?: { paths: RegExp; text: RegExp };
  /** Matches the paths of tests and of their helpers. */
  readonly testPaths: RegExp;
  /** Matches the paths of files that are generated or only declare, and so rank last. */
  readonly generatedPaths?: RegExp;
  frontEnd(): Promise<FrontEnd>;
  /** For a family whose files cannot be parsed alone. */
  noteTaker?(): Promise<NoteTaker>;
}
