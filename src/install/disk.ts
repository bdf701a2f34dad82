import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export interface TextFile {
  /** Without any byte-order mark. */
  text: string;
  mark: '' | '\ufeff';
  encoding: 'utf8' | 'utf16le';
}

export const NEW_FILE: TextFile = { text: '', mark: '', encoding: 'utf8' };

/** Where a write to `path` belongs, even if the file or a link's target does not exist yet. */
export function realPathOf(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || dirname(path) === path) return path;
    const folder = realPathOf(dirname(path));
    const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realPathOf(resolve(folder, fs.readlinkSync(path))) : join(folder, basename(path));
  }
}

export function readTextFile(path: string): TextFile | undefined {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error('it is not a file');
  const bytes = fs.readFileSync(path);
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8';
  const text = bytes.toString(encoding);
  if (!Buffer.from(text, encoding).equals(bytes)) throw new Error('it is not UTF-8 text');
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  return { text: text.slice(mark.length), mark, encoding };
}

/** The folders that a file at `path` still lacks. */
export function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return folder === path || fs.existsSync(folder) ? [] : [...missingFolders(folder), folder];
}

/** Replaces the file at a real path in one step, keeping its mode and owner. */
export function writeTextFile(path: string, { text, mark, encoding }: TextFile, newMode = 0o666): void {
  const bytes = Buffer.from(mark + text, encoding);
  const before = fs.statSync(path, { throwIfNoEntry: false });
  if (before) fs.accessSync(path, fs.constants.W_OK);
  // A rename would part the file from its other hard links.
  if (before && before.nlink > 1) {
    fs.writeFileSync(path, bytes);
    return;
  }
  fs.mkdirSync(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `.${basename(path)}.${randomBytes(6).toString('hex')}.tmp`);
  const descriptor = fs.openSync(temporary, 'wx', before ? 0o600 : newMode);
  try {
    try {
      fs.writeFileSync(descriptor, bytes);
      if (before && process.getuid?.() === 0) fs.fchownSync(descriptor, before.uid, before.gid);
      if (before) fs.fchmodSync(descriptor, before.mode & 0o7777);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
