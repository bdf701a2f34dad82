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
  terms: Term[];
  seenIn: number;
}

// Splitting and stemming are the slow part and words repeat, so both are remembered between files.
const knownWords = new Map<number, Word>();
const knownTerms = new Map<number, Term>();
let filesSeen = 0;
let passagesSeen = 0;

const ASCII_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w$]/.test(String.fromCharCode(code))));
const LETTER = /[\p{L}\p{M}\p{N}]/u;

function isWordCode(code: number): boolean {
  return code < 128 ? ASCII_WORD[code] === 1 : LETTER.test(String.fromCharCode(code));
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

function wordAt(text: string, start: number, end: number, hash: number): Word {
  const known = knownWords.get(hash);
  if (known?.text.length === end - start && text.startsWith(known.text, start)) return known;
  // A copy, since a slice would keep the whole source alive.
  const copy = Buffer.from(text.slice(start, end)).toString();
  const word = { text: copy, terms: termsOf(copy).map(termNamed), seenIn: -1 };
  knownWords.set(hash, word);
  return word;
}

/** The position of the symbol that owns each line. */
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
  const file = ++filesSeen;
  const owners = ownersOf(text, symbols);
  const passages: number[] = [];
  const vocabulary: string[] = [];
  const keys: number[] = [];
  const counts: number[] = [];
  let at = 0;
  for (let first = 1; first < owners.length; ) {
    const passage = passages.length / PASSAGE_FIELDS;
    const last = passage === MOST_PASSAGES - 1 ? owners.length - 1 : passageEnd(owners, first);
    const stamp = ++passagesSeen;
    const note = (term: Term): number => {
      if (term.seenIn !== stamp) {
        term.seenIn = stamp;
        term.at = keys.push(term.hash * 65536 + passage * 16) - 1;
        counts.push(0);
      }
      return term.at;
    };
    let length = 0;
    for (let line = first; line <= last && at < text.length; ) {
      let code = text.charCodeAt(at);
      if (!isWordCode(code)) {
        if (code === 10) line++;
        at++;
        continue;
      }
      const start = at;
      let hash = 0;
      do {
        hash = (Math.imul(hash, 131) + code) | 0;
        code = ++at < text.length ? text.charCodeAt(at) : 0;
      } while (isWordCode(code));
      if (at - start > LONGEST_WORD && text.charCodeAt(start) < 128 && text.charCodeAt(at - 1) < 128) continue;
      const word = wordAt(text, start, at, hash);
      if (word.seenIn !== file) {
        word.seenIn = file;
        vocabulary.push(word.text);
      }
      for (const term of word.terms) (counts[note(term)] as number)++;
      length += word.terms.length;
    }
    if (length > 0) {
      const owner = owners[first] ?? 0;
      const named = new Set(wordsIn(symbols[owner]?.name ?? '').flatMap(nameTerms));
      for (const term of named) (keys[note(term)] as number) += IN_NAME;
      passages.push(owner, first, last, length);
    }
    first = last + 1;
  }
  return { passages: Uint32Array.from(passages), ...packed(keys, counts), vocabulary: vocabulary.join(' ') };
}

function nameTerms(name: string): Term[] {
  let hash = 0;
  for (let i = 0; i < name.length; i++) hash = (Math.imul(hash, 131) + name.charCodeAt(i)) | 0;
  return wordAt(name, 0, name.length, hash).terms;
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
