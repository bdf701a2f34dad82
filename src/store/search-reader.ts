import type { GraphReader } from './graph-reader.js';
import type { GraphFile } from './rows.js';
import { type StoredTerms, unpackTerms } from './search-index.js';

/** Up to this many bytes of terms stay in memory between questions. */
const BYTES_KEPT = 64 * 2 ** 20;

export interface FileTerms extends StoredTerms {
  file: GraphFile;
}

/** The terms of every file, in no particular order. */
export function* allTerms(reader: GraphReader): Iterable<FileTerms> {
  const kept = reader.memo<{ all?: FileTerms[] }>('terms', () => ({}));
  if (kept.all) return yield* kept.all;
  reader.files();
  const all: FileTerms[] = [];
  let bytes = 0;
  for (const row of reader.statement('SELECT id, data FROM file_terms').iterate()) {
    const { id, data } = row as { id: number; data: Uint8Array };
    const terms = { file: reader.file(id), ...unpackTerms(data) };
    bytes += data.length;
    if (bytes <= BYTES_KEPT) all.push(terms);
    yield terms;
  }
  if (bytes <= BYTES_KEPT) kept.all = all;
}

/** The files that hold a whole word, in any letter case. */
export function filesWithWord(reader: GraphReader, word: string): GraphFile[] {
  if (!/^[\p{L}\p{M}\p{N}_$]+$/u.test(word)) return [];
  const sql = 'SELECT json_group_array(rowid) v FROM file_words WHERE file_words MATCH ?';
  return [...reader.memo(`word ${word}`, () => reader.filesIn(reader.list<number>(sql, `"${word}"`)))];
}

/** Every distinct name in lower case (ASCII, as the index of names compares), each between line breaks. */
export function allNames(reader: GraphReader): string {
  const sql = `SELECT group_concat(lower(name), char(10)) v
    FROM (SELECT DISTINCT name COLLATE NOCASE AS name FROM symbols ORDER BY 1)`;
  return reader.memo('names', () => `\n${reader.value<string | null>(sql) ?? ''}\n`);
}

/** The distinct names that hold `part`, in lower case. */
export function namesContaining(reader: GraphReader, part: string): string[] {
  const wanted = part.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  if (wanted === '' || wanted.includes('\n')) return [];
  const names = allNames(reader);
  const found: string[] = [];
  for (let at = names.indexOf(wanted); at >= 0; at = names.indexOf(wanted, at)) {
    const start = names.lastIndexOf('\n', at) + 1;
    at = names.indexOf('\n', at);
    found.push(names.slice(start, at));
  }
  return found;
}
