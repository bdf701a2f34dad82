import { closeSync, constants, fstatSync, lstatSync, openSync, readdirSync, readSync, type Stats } from 'node:fs';

/** Above any real ref, configuration or ignore file. */
const MAX_TEXT_SIZE = 16 * 1024 * 1024;

/** What is at `path`, without following a link. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Whether the folder `path` lies below `root`, with no link, `.` or `..` on the way. */
export function isRealFolder(root: string, path: string): boolean {
  let folder = root;
  for (const name of path.split('/')) {
    folder += `/${name}`;
    if (/^\.{0,2}$/.test(name) || !statOf(folder)?.isDirectory()) return false;
  }
  return true;
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Opens without waiting for a pipe's writer. Windows has neither flag, and ignores them. */
export function openForReading(path: string, followLink: boolean): number {
  return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | (followLink ? 0 : constants.O_NOFOLLOW));
}

/** Up to `length` bytes: fewer if the file ends first. */
export function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const count = readSync(descriptor, bytes, filled, length - filled, position + filled);
    if (count === 0) return bytes.subarray(0, filled);
    filled += count;
  }
  return bytes;
}

/** The bytes of a regular file; undefined if it is absent, unreadable, too large, or a pipe or a device. */
export function readBytes(path: string, { followLink = true, maxSize = 2 ** 31 - 1 } = {}): Buffer | undefined {
  // Most files that are asked for are absent, and an exception costs more than a look.
  const found = statOf(path);
  if (!found || !(found.isFile() || (followLink && found.isSymbolicLink()))) return undefined;
  let descriptor: number | undefined;
  try {
    descriptor = openForReading(path, followLink);
    const stats = fstatSync(descriptor);
    return stats.isFile() && stats.size <= maxSize ? readAt(descriptor, 0, stats.size) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function readText(path: string, followLink = true): string | undefined {
  const text = readBytes(path, { followLink, maxSize: MAX_TEXT_SIZE })?.toString('utf8');
  return text?.startsWith('\uFEFF') ? text.slice(1) : text;
}
