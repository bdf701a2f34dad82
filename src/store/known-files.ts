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

const SELECT = "SELECT path, language, iif(state = 'skipped', reason, NULL) AS reason, size, stamp, hash FROM files";

/** The rows of `paths`, or all rows. */
export function knownFiles(index: IndexFile, paths?: readonly string[]): Map<string, KnownFile> {
  const rows = paths
    ? paths.flatMap((path) => index.statement(`${SELECT} WHERE path = ?`).all(path))
    : index.statement(SELECT).all();
  return new Map((rows as KnownFile[]).map((row) => [row.path, row]));
}

export function setStamp(index: IndexFile, path: string, stamp: string): void {
  index.statement('UPDATE files SET stamp = ? WHERE path = ?').run(stamp, path);
}

/** Those of `paths`, or of all files, whose bytes were read. */
export function hashedFiles(index: IndexFile, paths?: readonly string[]): KnownFile[] {
  return [...knownFiles(index, paths).values()].filter((file) => file.hash !== '');
}
