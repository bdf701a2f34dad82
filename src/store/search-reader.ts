import type { GraphReader } from './graph-reader.js';
import type { GraphFile } from './rows.js';
import { type StoredTerms, unpackTerms } from './search-index.js';

/** Up to this many bytes of terms stay in memory between questions. */
const BYTES_KEPT = 64 * 2 ** 20;
/** Asking for more words than this at once is slower than reading every file. */
const MOST_WORDS = 2000;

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

/** The files that hold a word with this piece in it, which is ASCII. Undefined if too many words have it. */
export function filesWithWordPart(reader: GraphReader, piece: string): Set<GraphFile> | undefined {
  const all = reader.memo('words', () =>
    reader.value<string | null>('SELECT group_concat(term, char(10)) v FROM all_words'),
  );
  const words = linesContaining(`\n${all ?? ''}\n`, piece.toLowerCase());
  if (words.length > MOST_WORDS) return undefined;
  const sql = 'SELECT json_group_array(rowid) v FROM file_words WHERE file_words MATCH ?';
  const query = words.map((word) => `"${word}"`).join(' OR ');
  return new Set(query ? reader.filesIn(reader.list<number>(sql, query)) : []);
}

/** `lines` begins and ends with a line break. */
function linesContaining(lines: string, part: string): string[] {
  const found: string[] = [];
  for (let at = lines.indexOf(part); at >= 0; at = lines.indexOf(part, at)) {
    const start = lines.lastIndexOf('\n', at) + 1;
    at = lines.indexOf('\n', at);
    found.push(lines.slice(start, at));
  }
  return found;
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
  return wanted === '' || wanted.includes('\n') ? [] : linesContaining(allNames(reader), wanted);
}
