import { closeSync, fstatSync, type Stats } from 'node:fs';
import { isRealFolder, openForReading, readAt, statOf } from '../files/read.js';
import { blobIdOf, startBlobId } from '../git/hash.js';
import { DEFAULT_MAX_FILE_SIZE } from './config.js';
import { isPlainProjectPath } from './paths.js';
import { decodeText, isBinary, isMinified } from './text.js';

export { decodeText, withoutConflictMarkers } from './text.js';

/** `hash` is git's blob id of the bytes on disk, or empty if they could not be read; `size` counts those bytes. */
export type Source = { text: string; hash: string; size: number } | { reason: string; hash: string; size: number };

const CHUNK_SIZE = 1024 * 1024;

function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  const [unit, name] = bytes < 1024 * 1024 ? [1024, 'KB'] : [1024 * 1024, 'MB'];
  return `${Math.ceil((bytes / unit) * 10) / 10} ${name}`;
}

/** Why what `stats` describes is not read, if it is not. */
export function reasonToSkip(stats: Stats, maxFileSize: number): string | undefined {
  if (!stats.isFile()) {
    return stats.isSymbolicLink() ? 'symbolic link, not followed' : 'not a regular file (a pipe, socket or device)';
  }
  if (stats.size <= maxFileSize) return undefined;
  return `too large: ${formatSize(stats.size)}, over the limit of ${formatSize(maxFileSize)} (maxFileSize)`;
}

export function unreadable(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  return `failed to read: ${code === 'EACCES' || code === 'EPERM' ? 'permission denied' : code}`;
}

export function isGone(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** Whether `path` stays inside the root: it is plain, and every folder on it is a real one. */
export function staysInside(root: string, path: string): boolean {
  const end = path.lastIndexOf('/');
  return isPlainProjectPath(path) && (end < 0 || isRealFolder(root, path.slice(0, end)));
}

function hashInChunks(descriptor: number, size: number): string {
  const hash = startBlobId(size);
  for (let at = 0; at < size; at += CHUNK_SIZE) hash.update(readAt(descriptor, at, Math.min(CHUNK_SIZE, size - at)));
  return hash.digest('hex');
}

function readOpened(descriptor: number, maxFileSize: number): Source {
  const stats = fstatSync(descriptor);
  const reason = reasonToSkip(stats, maxFileSize);
  if (reason) return { reason, hash: stats.isFile() ? hashInChunks(descriptor, stats.size) : '', size: stats.size };
  const bytes = readAt(descriptor, 0, stats.size);
  const hash = blobIdOf(bytes);
  const size = bytes.length;
  if (isBinary(bytes)) return { reason: 'binary content', hash, size };
  const text = decodeText(bytes);
  return isMinified(text) ? { reason: 'minified code', hash, size } : { text, hash, size };
}

/** One file of the project, or why it is not source. Undefined if the project has no such file. */
export function readSource(root: string, path: string, maxFileSize = DEFAULT_MAX_FILE_SIZE): Source | undefined {
  const file = `${root}/${path}`;
  const stats = staysInside(root, path) ? statOf(file) : undefined;
  if (!stats || stats.isDirectory()) return undefined;
  const irregular = reasonToSkip(stats, Number.POSITIVE_INFINITY);
  if (irregular) return { reason: irregular, hash: '', size: 0 };
  let descriptor: number | undefined;
  try {
    descriptor = openForReading(file, false);
    return readOpened(descriptor, maxFileSize);
  } catch (error) {
    return isGone(error) ? undefined : { reason: unreadable(error), hash: '', size: stats.size };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function saysTooLarge(reason: string | null): boolean {
  return reason?.startsWith('too large') ?? false;
}
