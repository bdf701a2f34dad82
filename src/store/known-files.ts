import type { IndexFile } from './index-file.js';

/** What the index remembers of a file, to tell whether it has changed. */
export interface KnownFile {
  path: string;
  language: string;
  /** Set for a skipped file only. */
  reason: string | null;
  size: number;
  stamp: string;
  hash: string;
}

// As one JSON text: the driver builds thousands of rows several times more slowly than JSON.parse does.
const SELECT = `SELECT json_group_array(json_object('path', path, 'language', language, 'size', size, 'stamp', stamp,
  'hash', hash, 'reason', iif(state = 'skipped', reason, NULL))) AS json FROM files`;

/** The rows of `paths`, or all rows. */
export function knownFiles(index: IndexFile, paths?: readonly string[]): Map<string, KnownFile> {
  const found = paths
    ? paths.map((path) => index.statement(`${SELECT} WHERE path = ?`).get(path))
    : [index.statement(SELECT).get()];
  const rows = found.flatMap((row) => JSON.parse((row as { json: string }).json) as KnownFile[]);
  return new Map(rows.map((row) => [row.path, row]));
}

export function setStamp(index: IndexFile, path: string, stamp: string): void {
  index.statement('UPDATE files SET stamp = ? WHERE path = ?').run(stamp, path);
}

/** Makes the next update compare every file by its content. */
export function forgetStamps(index: IndexFile): void {
  index.database.exec(`UPDATE files SET stamp = ''`);
}

/** Those of `paths`, or of all files, whose bytes were read. */
export function hashedFiles(index: IndexFile, paths?: readonly string[]): KnownFile[] {
  return [...knownFiles(index, paths).values()].filter((file) => file.hash !== '');
}
