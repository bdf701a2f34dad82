import { FileFlag } from '../facts/graph.js';
import type { GraphFile, Site } from '../store/rows.js';
import { filesWithWord } from '../store/search-reader.js';
import type { Graph } from './ask.js';

/** A common word stands in thousands of files. Beyond this many they are counted, not read. */
const MOST_FILES_READ = 60;

export interface Mentions {
  /** Lines that hold the word although the graph has nothing of that name there: strings, comments, locals. */
  lines: Omit<Site, 'column'>[];
  /** Files that hold the word but were not read. */
  filesNotRead: number;
}

/** The lines of `text` on which `word` stands whole. */
export function linesWithWord(text: string, word: string): number[] {
  const lines: number[] = [];
  const isWordAt = (at: number): boolean => /[\p{L}\p{N}_$]/u.test(text[at] ?? '');
  let line = 1;
  let lineEnd = text.indexOf('\n');
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (isWordAt(at - 1) || isWordAt(at + word.length)) continue;
    // A file or a folder of that name, as in `from './total'`, is another thing.
    if (text[at - 1] === '/' && /[\w.]/.test(text[at - 2] ?? '')) continue;
    for (; lineEnd >= 0 && lineEnd < at; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    if (lines.at(-1) !== line) lines.push(line);
  }
  return lines;
}

/** Where a name stands in the text, apart from the `known` places. */
export function mentionsOf(graph: Graph, name: string, known: Iterable<Omit<Site, 'column'>>): Mentions {
  const word = name.match(/[\p{L}\p{M}\p{N}_$]+/u)?.[0];
  if (!word) return { lines: [], filesNotRead: 0 };
  const accounted = new Set<string>();
  for (const { file, line } of known) accounted.add(`${file}:${line}`);
  const isTest = (file: GraphFile): number => file.flags & FileFlag.Test;
  const files = filesWithWord(graph.reader, word).sort((a, b) => isTest(a) - isTest(b));
  const lines = files.slice(0, MOST_FILES_READ).flatMap(({ path }) =>
    linesWithWord(graph.sources.raw(path), word)
      .filter((line) => !accounted.has(`${path}:${line}`))
      .map((line) => ({ file: path, line })),
  );
  return { lines, filesNotRead: Math.max(0, files.length - MOST_FILES_READ) };
}

export interface BlindSpot {
  file: string;
  reason: string;
}

/** Files whose uses of the name may be missing: those skipped, and those partly parsed that hold the word. */
export function blindSpotsFor({ reader }: Graph, name: string, isRelated: (file: GraphFile) => boolean): BlindSpot[] {
  const troubled = reader.troubledFiles().filter((file) => !(file.flags & FileFlag.Manifest) && isRelated(file));
  const holding = troubled.some((file) => file.state === 'partial') ? new Set(filesWithWord(reader, name)) : undefined;
  return troubled
    .filter((file) => file.state === 'skipped' || holding?.has(file))
    .map((file) => ({ file: file.path, reason: file.reason ?? file.state }));
}
