// Everything that differs between the paths of Linux, macOS and Windows. Functions take the
// system as their last argument, so that each system's rules are tested on all of them.
import { chmodSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { type PlatformPath, posix, win32 } from 'node:path';
import { UserError } from '../errors.js';
import { statOf } from '../files/read.js';
import { startHash } from '../git/hash.js';

type Platform = NodeJS.Platform;

/** macOS allows 104 bytes with the final NUL, Linux 108. Node cuts a longer path in silence. */
const MAX_SOCKET_PATH_BYTES = 103;

function rulesOf(platform: Platform): PlatformPath {
  return platform === 'win32' ? win32 : posix;
}

/** Whether the system's usual file systems take `A.ts` and `a.ts` for one file. */
export function foldsCase(platform: Platform = process.platform): boolean {
  return platform === 'win32' || platform === 'darwin';
}

/** A backslash is a separator on Windows only; elsewhere it can be part of a name. */
export function withForwardSlashes(path: string, platform: Platform = process.platform): string {
  if (platform !== 'win32') return path;
  return path
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/UNC\//i, '//')
    .replace(/^\/\/\?\//, '');
}

/** Equal for two spellings of one path. For comparing, never for opening or showing. */
export function pathKey(path: string, platform: Platform = process.platform): string {
  const slashed = withForwardSlashes(path, platform);
  const composed = platform === 'darwin' ? slashed.normalize('NFC') : slashed;
  const folded = foldsCase(platform) ? composed.toLowerCase() : composed;
  return folded.length > 1 && folded.endsWith('/') ? folded.slice(0, -1) : folded;
}

export function isSamePath(a: string, b: string, platform: Platform = process.platform): boolean {
  return pathKey(a, platform) === pathKey(b, platform);
}

/** A path that a user gave, absolute or from the root, as the index spells paths. Undefined if it leaves the root. */
export function toProjectPath(root: string, path: string, platform: Platform = process.platform): string | undefined {
  const partsOf = (...paths: string[]): string[] => {
    const absolute = rulesOf(platform).resolve(...paths.map((each) => withForwardSlashes(each, platform)));
    return withForwardSlashes(absolute, platform).split('/').filter(Boolean);
  };
  const rootParts = partsOf(root);
  const parts = partsOf(root, path);
  const inside = rootParts.every((part, depth) => isSamePath(part, parts[depth] ?? '', platform));
  return inside ? parts.slice(rootParts.length).join('/') : undefined;
}

/** Whether a stored path can only mean a file below the root and outside `.git`, provided no folder on it is a link. */
export function isPlainProjectPath(path: string, platform: Platform = process.platform): boolean {
  if (/(^|\/)(\.{0,2}|\.git)(\/|$)|\0/i.test(path)) return false;
  // Windows reads drives and streams into a colon, drops final dots and spaces, and has a short name for `.git`.
  return platform !== 'win32' || !/[\\:]|[. ](\/|$)|(^|\/)git~\d(\/|$)/i.test(path);
}

export function isFileSystemRoot(path: string, platform: Platform = process.platform): boolean {
  const plain = withForwardSlashes(path, platform);
  return isSamePath(rulesOf(platform).parse(plain).root, plain, platform);
}

/** A short name that stands for one path, however it is spelled. */
export function digestOfPath(path: string, platform: Platform = process.platform): string {
  return startHash('sha256').update(pathKey(path, platform)).digest('hex').slice(0, 20);
}

/** The socket's name for one data folder and one user, in the temporary folder `parent`. */
export function socketName(dataFolder: string, user: number, parent: string, platform: Platform): string {
  const digest = digestOfPath(dataFolder, platform);
  if (platform === 'win32') return `\\\\.\\pipe\\codegraph-${digest}`;
  const nameIn = (folder: string): string => posix.join(folder, `codegraph-${user}`, `${digest}.sock`);
  return Buffer.byteLength(nameIn(parent)) <= MAX_SOCKET_PATH_BYTES ? nameIn(parent) : nameIn('/tmp');
}

/** Where the processes that share an index meet. Creates the socket's folder, and checks that only this user has it. */
export function socketPathFor(dataFolder: string): string {
  const user = process.getuid?.() ?? 0;
  if (process.platform === 'win32') return socketName(dataFolder, user, '', 'win32');
  // /tmp comes first because agent clients start servers without TMPDIR, and a terminal must find those.
  for (const parent of ['/tmp', tmpdir()]) {
    const path = socketName(dataFolder, user, parent, process.platform);
    if (claimPrivateFolder(posix.dirname(path), user)) return path;
  }
  throw new UserError(
    'no-socket-folder',
    `There is no private folder codegraph-${user} in /tmp or ${tmpdir()}, and none can be made.`,
    'Set TMPDIR to a short path that you own.',
  );
}

/** Makes `folder` with mode 0700. False if it cannot be made, is a link, or is another user's. */
export function claimPrivateFolder(folder: string, user: number): boolean {
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch {
    // Whatever is there is judged below.
  }
  const stats = statOf(folder);
  if (!stats?.isDirectory() || stats.uid !== user) return false;
  if ((stats.mode & 0o777) !== 0o700) chmodSync(folder, 0o700);
  return true;
}
