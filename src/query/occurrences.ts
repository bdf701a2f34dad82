// Where a word stands in the project's text, and in what surroundings.
import { FileFlag } from '../facts/graph.js';
import { type Layout, spanAt } from '../facts/layout.js';
import { isLetter, isUnspaced } from '../facts/word-parts.js';
import { languageNamed } from '../languages/registry.js';
import { isData, isProse } from '../project/text-files.js';
import { compareText, type GraphFile, type Site } from '../store/rows.js';
import { filesWithWord } from '../store/search-reader.js';
import type { Graph } from './ask.js';

/** `unparsed` is a file of no known language, or a region with a syntax error: either may be code. */
export type Region = 'code' | 'unparsed' | 'string' | 'comment' | 'prose';

export interface Occurrence extends Site {
  home: GraphFile;
  offset: number;
  region: Region;
  /** Its line, on either side of it. Secrets are still in them: quote `textAround`. */
  before: string;
  after: string;
}

/** Context beyond this many characters tells nothing, and a line of data may have millions. */
const CONTEXT = 200;
/** Past `whole`, reading every file would take seconds. An answer that cannot be whole had better be quick. */
const LINES_READ = { whole: 1_000_000, nearest: 50_000 };

function regionAt(file: GraphFile, layout: Layout, offset: number): Region {
  if (file.flags & (FileFlag.Text | FileFlag.Manifest))
    return isProse(file.path) ? 'prose' : isData(file.path) ? 'string' : 'unparsed';
  if (spanAt(layout.comments, offset)) return 'comment';
  // After a stray quote, what looks like a string is code.
  if (spanAt(layout.errors, offset)) return 'unparsed';
  return spanAt(layout.strings, offset) ? 'string' : 'code';
}

function occurrencesIn({ sources }: Graph, home: GraphFile, word: string): Occurrence[] {
  const folded = (text: string): string =>
    languageNamed(home.language)?.ignoresCase ? text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : text;
  const wanted = folded(word);
  const text = sources.raw(home.path);
  const searched = folded(text);
  const found: Occurrence[] = [];
  let [line, lineStart, lineEnd] = [1, 0, text.indexOf('\n')];
  for (let offset = searched.indexOf(wanted); offset >= 0; offset = searched.indexOf(wanted, offset + 1)) {
    const end = offset + wanted.length;
    // `$` may be a sigil, or begin an interpolation.
    const start = text[offset - 1] === '$' ? offset - 1 : offset;
    const touching = [text[start - 1] ?? ' ', text[end] ?? ' '].filter(isLetter);
    if (!touching.every((other) => isUnspaced(other) && /^\w+$/.test(word))) continue;
    const region = regionAt(home, sources.layout(home.path), offset);
    // Prose without spaces runs into a name, but in code that makes a longer name.
    if (touching.length > 0 && region === 'code') continue;
    for (; lineEnd >= 0 && lineEnd < offset; lineEnd = text.indexOf('\n', lineStart))
      [line, lineStart] = [line + 1, lineEnd + 1];
    found.push({
      file: home.path,
      line,
      column: offset - lineStart,
      home,
      offset,
      region,
      before: text.slice(Math.max(lineStart, offset - CONTEXT), offset),
      after: text.slice(end, Math.min(lineEnd < 0 ? text.length : lineEnd, end + CONTEXT)),
    });
  }
  return found;
}

/** The word by which a name is written where it is used: `valid` for `valid?`, `runTo` for `runTo:speed:`. */
export function wordOf(name: string): string | undefined {
  return name.match(/[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}_$]*/u)?.[0];
}

export function filesHolding({ reader }: Graph, word: string): GraphFile[] {
  return [...new Set([word, `$${word}`].flatMap((spelling) => filesWithWord(reader, spelling)))];
}

/** Of files that are too many to read for one answer, all but those that are nearest to `path`. Otherwise none. */
export function beyondReading(files: readonly GraphFile[], path: string): Set<GraphFile> {
  const beyond = new Set<GraphFile>();
  if (files.reduce((sum, { lines }) => sum + lines, 0) <= LINES_READ.whole) return beyond;
  const nearness = (other: string): number => {
    let at = 0;
    while (at < path.length && other[at] === path[at]) at++;
    return at;
  };
  const nearestFirst = files
    .map((file) => ({ file, near: nearness(file.path) }))
    .sort((a, b) => b.near - a.near || compareText(a.file.path, b.file.path));
  let lines = 0;
  for (const { file } of nearestFirst) {
    if (lines >= LINES_READ.nearest) beyond.add(file);
    lines += file.lines;
  }
  return beyond;
}

/** Every whole-word occurrence in every file that is searched, a list for each file, in order of path. */
export function occurrencesOf(
  graph: Graph,
  word: string,
  isSearched = (_: GraphFile): boolean => true,
): Occurrence[][] {
  return filesHolding(graph, word)
    .filter(isSearched)
    .sort((a, b) => compareText(a.path, b.path))
    .map((file) => occurrencesIn(graph, file, word))
    .filter((found) => found.length > 0);
}

/** `./total`, `docs/total.md` and `total-price` name other things. */
export function isInLongerName({ before, after }: Occurrence): boolean {
  return /[\w.]\/$|[A-Za-z]-$/.test(before) || /^[-/][A-Za-z]/.test(after);
}

/** A string that is the name, ends with it as a qualified name does, or holds it as code does: code may look it up. */
export function mayBeLookedUp(occurrence: Occurrence): boolean {
  const { region, before, after } = occurrence;
  if (region !== 'string' || isInLongerName(occurrence)) return false;
  const isName = /["'`][\w.:#@\\-]*$/.test(before) && /^[?!=]?["'`]/.test(after);
  return isName || after.startsWith('(') || /(\{\{|[#$]\{)[^}]*$/.test(before);
}

/** The line, or of a very long one the part around the occurrence. */
export function textAround({ sources }: Graph, { file, offset, before, after }: Occurrence, word: string): string {
  return sources
    .text(file)
    .slice(offset - before.length, offset + word.length + after.length)
    .trim();
}
