import { SymbolFlag, type SymbolKind, type SymbolRecord } from '../../facts/graph.js';
import { type FileWords, FREQUENCIES, IN_NAME, PASSAGE_FIELDS } from '../../facts/passages.js';
import { isLetter, withQuotedNames, wordsIn } from '../../facts/word-parts.js';
import { Lexicon } from './lexicon.js';

/** What twelve bits can number. The last passage takes the rest of the file. */
const MOST_PASSAGES = 4096;
/** A longer function is cut up, so that its one relevant part is not drowned by the rest. */
const LONGEST_PASSAGE = 60;
/** A shorter field or local function belongs to the passage around it. */
const SHORTEST_OWN_PASSAGE = 8;
/** A longer comment above a declaration is a manual, with examples, and a passage of its own. */
const LONGEST_SHARED_COMMENT = 10;
const WORDS_KEPT = 200_000;
const HASH_PRIME = 0x01000193;
const CHECK_PRIME = 0x2c1b3c6d;
const DATA_KINDS: ReadonlySet<SymbolKind> = new Set(['property', 'enum_member', 'route']);

let lexicon = new Lexicon();
/** For each UTF-16 unit: 1 in a word, 2 between words, 0 not yet known. */
const unitClass = new Uint8Array(65536);
let scratch = new Uint16Array(2 ** 16);

function classify(code: number): number {
  unitClass[code] = isLetter(String.fromCharCode(code)) ? 1 : 2;
  return unitClass[code];
}

/** The text with a zero after it. A typed array is read much faster than a string of unknown shape. */
function unitsOf(text: string): Uint16Array {
  if (scratch.length <= text.length) scratch = new Uint16Array(text.length * 2);
  Buffer.from(scratch.buffer).write(text, 'utf16le');
  scratch[text.length] = 0;
  return scratch;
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
export function wordsOf(text: string, symbols: readonly SymbolRecord[]): FileWords {
  if (lexicon.lastFile.length > WORDS_KEPT) lexicon = new Lexicon();
  const list = new WordList(ownersOf(text, symbols), symbols);
  list.read(text);
  return list.finish();
}

/** The distinct words of a file whose passages are not ranked. */
export function vocabularyOf(text: string): string {
  // Unicode's classes are slow to match, so they see each distinct run only once.
  const runs = [...new Set(text.match(/[\w$\u0080-\uffff]+/g))].join(' ');
  return withQuotedNames(/[\u0080-\uffff]/.test(runs) ? [...new Set(wordsIn(runs))].join(' ') : runs);
}

class WordList {
  private readonly file = ++lexicon.files;
  private readonly passages: number[] = [];
  private readonly vocabulary: string[] = [];
  /** For each term of each passage: its hash, its posting without the frequency, and its count. */
  private readonly entries: number[] = [];
  /** The open passage. */
  private first = 0;
  private last = 0;
  private length = 0;

  constructor(
    private readonly owners: Int32Array,
    private readonly symbols: readonly SymbolRecord[],
  ) {}

  read(text: string): void {
    const units = unitsOf(text);
    const classes = unitClass;
    let line = 1;
    let start = 0;
    let hash = 0;
    let check = 0;
    for (let at = 0, { length } = text; at <= length; at++) {
      const code = units[at] as number;
      if ((classes[code] || classify(code)) === 1) {
        hash = Math.imul(hash ^ code, HASH_PRIME);
        check = (Math.imul(check, CHECK_PRIME) + code) | 0;
        continue;
      }
      if (start < at) {
        if (line > this.last) this.open(line);
        this.add(lexicon.wordNumber(hash, check, text, start, at), text, start, at);
        hash = 0;
        check = 0;
      }
      start = at + 1;
      if (code === 10) line++;
    }
  }

  finish(): FileWords {
    this.close();
    const { terms, postings } = packed(this.entries);
    return {
      passages: new Uint32Array(this.passages),
      terms,
      postings,
      vocabulary: withQuotedNames(this.vocabulary.join(' ')),
    };
  }

  private add(word: number, text: string, start: number, end: number): void {
    const { lastFile, termStarts, wordTerms } = lexicon;
    if ((lastFile[word] as number) < this.file) {
      lastFile[word] = this.file;
      this.vocabulary.push(text.slice(start, end));
    }
    const from = termStarts[word] as number;
    const to = termStarts[word + 1] as number;
    for (let at = from; at < to; at++) (this.entries[this.placeOf(wordTerms[at] as number) + 2] as number)++;
    this.length += to - from;
  }

  private placeOf(term: number): number {
    const { lastPassage, places, passages } = lexicon;
    if (lastPassage[term] !== passages) {
      lastPassage[term] = passages;
      places[term] = this.entries.length;
      this.entries.push(lexicon.hashes[term] as number, (this.passages.length / PASSAGE_FIELDS) << 4, 0);
    }
    return places[term] as number;
  }

  private open(line: number): void {
    this.close();
    const isLast = this.passages.length === (MOST_PASSAGES - 1) * PASSAGE_FIELDS;
    lexicon.passages++;
    this.first = line;
    this.last = isLast ? this.owners.length - 1 : passageEnd(this.owners, line);
    this.length = 0;
  }

  private close(): void {
    if (this.length === 0) return;
    const owner = Math.abs(this.owners[this.first] ?? 0);
    this.markName(this.symbols[owner]?.name ?? '');
    this.passages.push(owner, this.first, this.last, this.length);
  }

  private markName(name: string): void {
    const { termStarts, wordTerms } = lexicon;
    let start = 0;
    let hash = 0;
    let check = 0;
    for (let at = 0; at <= name.length; at++) {
      const code = at < name.length ? name.charCodeAt(at) : 0;
      if ((unitClass[code] || classify(code)) === 1) {
        hash = Math.imul(hash ^ code, HASH_PRIME);
        check = (Math.imul(check, CHECK_PRIME) + code) | 0;
        continue;
      }
      if (start < at) {
        const word = lexicon.wordNumber(hash, check, name, start, at);
        for (let term = termStarts[word] as number; term < (termStarts[word + 1] as number); term++)
          (this.entries[this.placeOf(wordTerms[term] as number) + 1] as number) |= IN_NAME;
      }
      start = at + 1;
      hash = check = 0;
    }
  }
}

const FREQUENCY_STEP = Uint8Array.from({ length: 19 }, (_, count) =>
  FREQUENCIES.findLastIndex((frequency) => frequency <= count),
);

/** Sorted as 64-bit numbers with the hash in the upper half, which needs no comparison in JavaScript. */
function packed(entries: readonly number[]): Pick<FileWords, 'terms' | 'postings'> {
  const count = entries.length / 3;
  const halves = new Uint32Array(2 * count);
  for (let i = 0; i < count; i++) {
    const frequency = Math.min(entries[3 * i + 2] as number, FREQUENCY_STEP.length - 1);
    halves[2 * i] = (entries[3 * i + 1] as number) + (FREQUENCY_STEP[frequency] as number);
    halves[2 * i + 1] = entries[3 * i] as number;
  }
  new BigUint64Array(halves.buffer).sort();
  const terms = new Uint32Array(count);
  const postings = new Uint16Array(count);
  for (let i = 0; i < count; i++) {
    postings[i] = halves[2 * i] as number;
    terms[i] = halves[2 * i + 1] as number;
  }
  return { terms, postings };
}
