// Passages are ranked from one packed row a file, and no total is kept anywhere: a ranking is a function of the
// files as they are now, whatever their history. FTS5 only tells which files hold a whole word, and never ranks.
import { type FileWords, PASSAGE_FIELDS } from '../facts/passages.js';
import type { Database, Statement } from './sqlite.js';

export const SEARCH_TABLES = `
CREATE TABLE file_terms (
  id INTEGER PRIMARY KEY, -- the file's
  data BLOB NOT NULL      -- see packTerms
);

CREATE VIRTUAL TABLE file_words USING fts5(
  words, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '_$'"
);
CREATE VIRTUAL TABLE all_words USING fts5vocab(file_words, row);
`;

export type StoredTerms = Omit<FileWords, 'vocabulary'>;

/** The count of passages' numbers, those numbers (with slots for positions), the terms, then the postings. */
function packTerms({ passages, terms, postings }: FileWords, slots: ArrayLike<number>): Uint8Array {
  const numbers = 1 + passages.length + terms.length;
  const data = new Uint8Array(numbers * 4 + postings.byteLength);
  const head = new Uint32Array(data.buffer, 0, numbers);
  head[0] = passages.length;
  head.set(passages, 1);
  for (let at = 0; at < passages.length; at += PASSAGE_FIELDS) head[1 + at] = slots[passages[at] ?? 0] ?? 0;
  head.set(terms, 1 + passages.length);
  new Uint16Array(data.buffer, numbers * 4).set(postings);
  return data;
}

export function unpackTerms(stored: Uint8Array): StoredTerms {
  const { buffer, byteOffset, byteLength } = stored.byteOffset % 4 === 0 ? stored : new Uint8Array(stored);
  const numbers = new Uint32Array(buffer, byteOffset, 1)[0] ?? 0;
  const termsAt = byteOffset + 4 + numbers * 4;
  const count = (byteLength - 4 - numbers * 4) / 6;
  return {
    passages: new Uint32Array(buffer, byteOffset + 4, numbers),
    terms: new Uint32Array(buffer, termsAt, count),
    postings: new Uint16Array(buffer, termsAt + count * 4, count),
  };
}

/** Keeps the search tables in step with the files, inside the caller's transaction. */
export class SearchWriter {
  readonly #addTerms: Statement;
  readonly #addWords: Statement;
  readonly #removeTerms: Statement;
  readonly #removeWords: Statement;
  readonly #waiting = new Map<number, string>();
  #waitingLength = 0;

  constructor(database: Database) {
    this.#addTerms = database.prepare('INSERT INTO file_terms (id, data) VALUES (?, ?)');
    this.#addWords = database.prepare('INSERT INTO file_words (rowid, words) VALUES (CAST(? AS INTEGER), ?)');
    this.#removeTerms = database.prepare('DELETE FROM file_terms WHERE id = ?');
    this.#removeWords = database.prepare('DELETE FROM file_words WHERE rowid = CAST(? AS INTEGER)');
  }

  /** For a file that is new, or was removed. `slots` maps a symbol's position to its slot. */
  add(fileId: number, words: FileWords, slots: ArrayLike<number>): void {
    this.#addTerms.run(fileId, packTerms(words, slots));
    this.addVocabulary(fileId, words.vocabulary);
  }

  /** Makes a file searchable without ranking its passages. */
  addVocabulary(fileId: number, vocabulary: string): void {
    this.#waiting.set(fileId, vocabulary);
    this.#waitingLength += vocabulary.length;
    if (this.#waitingLength > 2 ** 24) this.flush();
  }

  remove(fileId: number): void {
    this.#removeTerms.run(fileId);
    this.#removeWords.run(fileId);
  }

  /** Call before committing. FTS5 starts a new segment whenever ids arrive out of order, so they go in sorted batches. */
  flush(): void {
    for (const [fileId, words] of [...this.#waiting].sort(([a], [b]) => a - b)) this.#addWords.run(fileId, words);
    this.#waiting.clear();
    this.#waitingLength = 0;
  }
}
