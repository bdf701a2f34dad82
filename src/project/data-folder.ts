import { chmodSync, mkdirSync, rmSync, type Stats, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../errors.js';
import { namesIn, statOf } from '../files/read.js';
import { digestOfPath } from './paths.js';

export const DATA_FOLDER_NAME = '.codegraph';
const DATABASE_NAME = 'codegraph.db';

/** The folder that keeps every project's index, if the user has chosen one. */
export function sharedDataFolder(): string | undefined {
  const chosen = process.env.CODEGRAPH_DATA_DIR;
  return chosen ? resolve(chosen) : undefined;
}

export function dataFolderOf(root: string): string {
  const shared = sharedDataFolder();
  if (!shared) return join(root, DATA_FOLDER_NAME);
  const label = basename(root)
    .replace(/[^\w-]/g, '')
    .slice(0, 40);
  return join(shared, `${label || 'project'}-${digestOfPath(root)}`);
}

export function databasePathOf(root: string): string {
  return join(dataFolderOf(root), DATABASE_NAME);
}

function refuse(path: string, stats: Stats, expected: string): UserError {
  return new UserError(
    'unsafe-data-folder',
    `${path} is ${stats.isSymbolicLink() ? 'a symbolic link' : `not ${expected}`}, so it is not used.`,
    'Remove it, or run `codegraph uninit`; then run `codegraph init`.',
  );
}

/** Refuses a data folder through which reading or writing could reach elsewhere, as one that came with a clone might. */
export function checkDataFolder(root: string): void {
  const folder = dataFolderOf(root);
  const folderStats = statOf(folder);
  if (!folderStats) return;
  if (!folderStats.isDirectory()) throw refuse(folder, folderStats, 'a folder');
  for (const name of namesIn(folder)) {
    const stats = statOf(join(folder, name));
    if (!stats || stats.isFile()) continue;
    const opened = name.toLowerCase().startsWith(DATABASE_NAME) || name === '.gitignore';
    if (opened || !stats.isDirectory()) throw refuse(join(folder, name), stats, 'a regular file');
  }
}

function makePrivate(path: string): void {
  const stats = statOf(path);
  if (!stats || stats.isSymbolicLink() || (stats.mode & 0o077) === 0) return;
  try {
    chmodSync(path, stats.isDirectory() ? 0o700 : 0o600);
  } catch {
    // Some file systems keep no modes, and another process may just have removed the file.
  }
}

function cannotWrite(folder: string, error: unknown, remedy: string): UserError {
  const { code } = error as NodeJS.ErrnoException;
  const cause = code === 'ENOSPC' ? 'the disk is full' : code;
  return new UserError('cannot-write', `${folder} cannot be written (${cause}).`, remedy);
}

/** Creates the data folder, private to the user and ignored by git, or mends one that is not. Returns its path. */
export function prepareDataFolder(root: string): string {
  checkDataFolder(root);
  const folder = dataFolderOf(root);
  const ignoreFile = join(folder, '.gitignore');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!statOf(ignoreFile)?.size) writeFileSync(ignoreFile, '*\n', { mode: 0o600 });
  } catch (error) {
    throw cannotWrite(folder, error, 'Make it writable, or set CODEGRAPH_DATA_DIR to keep the index elsewhere.');
  }
  makePrivate(folder);
  for (const name of namesIn(folder)) makePrivate(join(folder, name));
  return folder;
}

/** Returns whether there was anything to remove. Of a link, only the link goes. */
export function removeDataFolder(root: string): boolean {
  const folder = dataFolderOf(root);
  const stats = statOf(folder);
  if (!stats) return false;
  try {
    if (stats.isDirectory()) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    else unlinkSync(folder);
  } catch (error) {
    throw cannotWrite(dirname(folder), error, `Stop whatever is using ${folder}, or remove it by hand.`);
  }
  return true;
}
