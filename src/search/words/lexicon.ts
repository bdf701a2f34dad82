// Splitting and stemming are slow and words repeat, so each thread numbers the words and terms that it meets.
// All is kept in lists of small integers, which cost the garbage collector nothing.
import { hashText } from '../../facts/keys.js';
import { LONGEST_WORD, termsOf } from './terms.js';

const SLOT_FIELDS = 3;

export function termHash(term: string): number {
  return hashText(term) >>> 0;
}

/** Numbers pairs of hashes from 0, in the order in which they are met. */
class Numbering {
  private size = 0;
  /** Both hashes and the number plus one, or zeros. */
  private slots = new Int32Array(SLOT_FIELDS * 2 ** 12);
  private mask = 2 ** 12 - 1;

  numberOf(hash: number, check: number): number {
    const { slots, mask } = this;
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const at = slot * SLOT_FIELDS;
      if (slots[at + 2] === 0) return this.add(at, hash, check);
      if (slots[at] === hash && slots[at + 1] === check) return (slots[at + 2] as number) - 1;
    }
  }

  private add(at: number, hash: number, check: number): number {
    const { slots } = this;
    slots[at] = hash;
    slots[at + 1] = check;
    slots[at + 2] = ++this.size;
    if (this.size * 2 > this.mask) this.grow();
    return this.size - 1;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 4);
    const mask = this.mask * 4 + 3;
    for (let from = 0; from < old.length; from += SLOT_FIELDS) {
      if (old[from + 2] === 0) continue;
      const hash = old[from] as number;
      let slot = (hash ^ (hash >>> 15)) & mask;
      while (slots[slot * SLOT_FIELDS + 2] !== 0) slot = (slot + 1) & mask;
      for (let field = 0; field < SLOT_FIELDS; field++) slots[slot * SLOT_FIELDS + field] = old[from + field] as number;
    }
    this.slots = slots;
    this.mask = mask;
  }
}

export class Lexicon {
  /** The terms of word `w` stand in `wordTerms` from `termStarts[w]` up to `termStarts[w + 1]`. */
  readonly termStarts = [0];
  readonly wordTerms: number[] = [];
  /** By word: the last file that held it. Infinitely late for data, which is in no file's vocabulary. */
  readonly lastFile: number[] = [];
  /** By term: its hash, the last passage that held it, and its place in that file's list. */
  readonly hashes: number[] = [];
  readonly lastPassage: number[] = [];
  readonly places: number[] = [];
  files = 0;
  passages = 0;
  private readonly words = new Numbering();
  private readonly terms = new Numbering();

  /** The word in `text` from `start` to `end` is known by two hashes, so that it is cut out only when it is new. */
  wordNumber(hash: number, check: number, text: string, start: number, end: number): number {
    const number = this.words.numberOf(hash, check);
    if (number === this.lastFile.length) this.learn(text.slice(start, end));
    return number;
  }

  private learn(word: string): void {
    const isData = word.length > LONGEST_WORD && /^[\w$]*$/.test(word);
    if (!isData) for (const term of termsOf(word)) this.wordTerms.push(this.termNumber(term));
    this.termStarts.push(this.wordTerms.length);
    this.lastFile.push(isData ? 2 ** 30 : 0);
  }

  private termNumber(term: string): number {
    const hash = termHash(term) | 0;
    const number = this.terms.numberOf(hash, 0);
    if (number === this.hashes.length) {
      this.hashes.push(hash);
      this.lastPassage.push(0);
      this.places.push(0);
    }
    return number;
  }
}
