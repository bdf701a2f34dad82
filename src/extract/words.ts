import { SymbolFlag, type SymbolKind, type SymbolRecord } from '../facts/graph.js';
import { hashText } from '../facts/keys.js';
import { LONGEST_WORD, termsOf, wordsIn } from './terms.js';

/** A file's words, by passage: a run of lines, about the size of a function, that one symbol owns. */
export interface FileWords {
  /** `PASSAGE_FIELDS` numbers a passage: its symbol's position, its first and last line, and how many terms it has. */
  passages: Uint32Array;
  /** The hash of each term, once for each passage that holds it, ascending. */
  terms: Uint32Array;
  /** For each of `terms`: `passage << 4`, the bit `IN_NAME`, and a position in `FREQUENCIES`. */
  postings: Uint16Array;
  /** The distinct whole words, between spaces. */
  vocabulary: string;
}

export const PASSAGE_FIELDS = 4;
/** The term is part of the name of the passage's symbol. */
export const IN_NAME = 8;
export const FREQUENCIES = [0, 1, 2, 3, 4, 6, 10, 18] as const;

/** What twelve bits can number. The last passage takes the rest of the file. */
const MOST_PASSAGES = 4096;
/** A longer function is cut up, so that its one relevant part is not drowned by the rest. */
const LONGEST_PASSAGE = 60;
/** A shorter field or local function belongs to the passage around it. */
const SHORTEST_OWN_PASSAGE = 8;
/** A longer comment above a declaration is a manual, with examples, and a passage of its own. */
const LONGEST_SHARED_COMMENT = 10;
const WORDS_KEPT = 100_000;
const DATA_KINDS: ReadonlySet<SymbolKind> = new Set(['property', 'enum_member', 'route']);

interface Term {
  hash: number;
  /** The passage that last held it, counted over all files, and its place in that file's list. */
  seenIn: number;
  at: number;
}

interface Word {
  text: string;
  /** A second hash: with the first, it stands for the text. */
  check: number;
  terms: Term[];
  seenIn: number;
}

// Splitting and stemming are the slow part and words repeat, so both are remembered between files.
const knownWords = new Map<number, Word>();
const knownTerms = new Map<number, Term>();
let filesSeen = 0;
let passagesSeen = 0;

const LETTER = /[\p{L}\p{M}\p{N}_$]/u;
/** For each UTF-16 unit: 1 in a word, 2 between words, 0 not yet known. */
const unitClass = new Uint8Array(65536);

function classify(code: number): number {
  unitClass[code] = LETTER.test(String.fromCharCode(code)) ? 1 : 2;
  return unitClass[code];
}

export function termHash(term: string): number {
  return hashText(term) >>> 0;
}

function termNamed(text: string): Term {
  const hash = termHash(text);
  let term = knownTerms.get(hash | 0);
  if (!term) {
    term = { hash, seenIn: -1, at: 0 };
    knownTerms.set(hash | 0, term);
  }
  return term;
}

function wordAt(units: Uint16Array, start: number, end: number, hash: number, check: number): Word {
  const known = knownWords.get(hash);
  if (known?.check === check) return known;
  const text = Buffer.from(units.buffer, start * 2, (end - start) * 2).toString('utf16le');
  const isData = text.length > LONGEST_WORD && /^[\w$]*$/.test(text);
  const word = { text: isData ? '' : text, check, terms: isData ? [] : termsOf(text).map(termNamed), seenIn: -1 };
  knownWords.set(hash, word);
  return word;
}

let scratch = new Uint16Array(2 ** 16);

/** Calls `visit` with each word and its line. A typed array is read much faster than a string of unknown shape. */
function scan(text: string, visit: (word: Word, line: number) => void): void {
  const { length } = text;
  if (scratch.length <= length) scratch = new Uint16Array(length * 2);
  const units = scratch;
  const classes = unitClass;
  Buffer.from(units.buffer).write(text, 'utf16le');
  units[length] = 0;
  let line = 1;
  let start = 0;
  let hash = 0;
  let check = 0;
  for (let at = 0; at <= length; at++) {
    const code = units[at] as number;
    if ((classes[code] || classify(code)) === 1) {
      hash = Math.imul(hash ^ code, 0x01000193);
      check = (Math.imul(check, 0x2c1b3c6d) + code) | 0;
      continue;
    }
    if (start < at) {
      visit(wordAt(units, start, at, hash, check), line);
      hash = 0;
      check = 0;
    }
    start = at + 1;
    if (code === 10) line++;
  }
}

/** The position of the symbol that owns each line; negated for a long comment above it. */
function ownersOf(text: string, symbols: readonly SymbolRecord[]): Int32Array {
  const blank = [true];
  for (let at = 0; at <= text.length; ) {
    const found = text.indexOf('\n', at);
    const end = found < 0 ? text.length : found;
    blank.push(end - at < 2);
    at = end + 1;
  }
  const owners = new Int32Array(blank.length);
  const owning = [...symbols.entries()]
    .filter(([position, { kind, flags, startLine, endLine }]) => {
      const isMinor = flags & SymbolFlag.Local || DATA_KINDS.has(kind);
      return position > 0 && (!isMinor || endLine - startLine + 1 >= SHORTEST_OWN_PASSAGE);
    })
    .sort(([, a], [, b]) => a.startLine - b.startLine || b.endLine - a.endLine);
  for (const [position, { startLine, endLine, doc }] of owning) {
    // The comment above a declaration speaks of it.
    const around = owners[startLine] ?? 0;
    const floor = around > 0 ? (symbols[around]?.line ?? 0) : 0;
    let first = startLine;
    if (doc) while (first - 1 > floor && !blank[first - 1] && owners[first - 1] === around) first--;
    owners.fill(position, first, endLine + 1);
    if (startLine - first > LONGEST_SHARED_COMMENT) owners.fill(-position, first, startLine);
  }
  return owners;
}

/** The last line of the passage that starts at `first`. A long run is cut into equal parts. */
function passageEnd(owners: Int32Array, first: number): number {
  let last = first;
  while (last - first < 4 * LONGEST_PASSAGE && owners[last + 1] === owners[first]) last++;
  const lines = last - first + 1;
  return first + Math.ceil(lines / Math.ceil(lines / LONGEST_PASSAGE)) - 1;
}

/** The words of a file whose secrets are already redacted. Those of its path are matched when a question is asked. */
export function wordsOf(_path: string, text: string, symbols: readonly SymbolRecord[]): FileWords {
  if (knownWords.size > WORDS_KEPT) {
    knownWords.clear();
    knownTerms.clear();
  }
  const list = new WordList(ownersOf(text, symbols), symbols);
  scan(text, (word, line) => list.add(word, line));
  return list.finish();
}

class WordList {
  readonly file = ++filesSeen;
  readonly passages: number[] = [];
  readonly vocabulary: string[] = [];
  readonly keys: number[] = [];
  readonly counts: number[] = [];
  /** The open passage. */
  stamp = 0;
  first = 0;
  last = 0;
  length = 0;

  constructor(
    readonly owners: Int32Array,
    readonly symbols: readonly SymbolRecord[],
  ) {}

  add(word: Word, line: number): void {
    if (line > this.last) this.open(line);
    if (word.seenIn !== this.file) {
      word.seenIn = this.file;
      this.vocabulary.push(word.text);
    }
    const { terms } = word;
    for (let i = 0; i < terms.length; i++) (this.counts[this.placeOf(terms[i] as Term)] as number)++;
    this.length += terms.length;
  }

  finish(): FileWords {
    this.close();
    const vocabulary = this.vocabulary.join(' ');
    return { passages: Uint32Array.from(this.passages), ...packed(this.keys, this.counts), vocabulary };
  }

  private placeOf(term: Term): number {
    if (term.seenIn !== this.stamp) {
      term.seenIn = this.stamp;
      term.at = this.keys.push(term.hash * 65536 + (this.passages.length / PASSAGE_FIELDS) * 16) - 1;
      this.counts.push(0);
    }
    return term.at;
  }

  private open(line: number): void {
    this.close();
    const isLast = this.passages.length === (MOST_PASSAGES - 1) * PASSAGE_FIELDS;
    this.stamp = ++passagesSeen;
    this.first = line;
    this.last = isLast ? this.owners.length - 1 : passageEnd(this.owners, line);
    this.length = 0;
  }

  private close(): void {
    if (this.length === 0) return;
    const owner = Math.abs(this.owners[this.first] ?? 0);
    for (const term of new Set(termsOfName(this.symbols[owner]?.name ?? ''))) {
      (this.keys[this.placeOf(term)] as number) += IN_NAME;
    }
    this.passages.push(owner, this.first, this.last, this.length);
  }
}

function termsOfName(name: string): Term[] {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  const known = knownWords.get(hash);
  return known?.text === name ? known.terms : wordsIn(name).flatMap(termsOf).map(termNamed);
}

const FREQUENCY_STEP = Uint8Array.from({ length: 19 }, (_, count) =>
  FREQUENCIES.findLastIndex((frequency) => frequency <= count),
);

function packed(keys: readonly number[], counts: readonly number[]): Pick<FileWords, 'terms' | 'postings'> {
  const sorted = new Float64Array(keys.length);
  for (let i = 0; i < keys.length; i++) sorted[i] = (keys[i] as number) + (FREQUENCY_STEP[counts[i] as number] ?? 7);
  sorted.sort();
  const terms = new Uint32Array(sorted.length);
  const postings = new Uint16Array(sorted.length);
  for (let i = 0; i < sorted.length; i++) {
    const key = sorted[i] as number;
    const hash = Math.floor(key / 65536);
    terms[i] = hash;
    postings[i] = key - hash * 65536;
  }
  return { terms, postings };
}
