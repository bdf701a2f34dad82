// The package that a file belongs to, as far as manifests and lock files tell.
import { join, posix } from 'node:path';
import { namesIn } from '../files/read.js';
import type { Language } from '../languages/language.js';
import { LANGUAGES } from '../languages/registry.js';
import type { GraphFile } from '../store/rows.js';
import type { Graph } from './ask.js';
import { familyOf } from './symbols.js';

export function isUnder(folder: string, path: string): boolean {
  return folder === '.' || path.startsWith(`${folder}/`);
}

/** The folders around a path, nearest first. The last is the root, `.`. */
export function foldersAround(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' || folder === '/' || folder.startsWith('../') || folder === '..'
    ? ['.']
    : [folder, ...foldersAround(folder)];
}

function declaresPackage({ manifests, lockFiles }: Language, path: string): boolean {
  return Boolean(manifests?.test(path) || lockFiles?.test(path));
}

function configuredBy(path: string): Language[] {
  return LANGUAGES.filter((language) => declaresPackage(language, path) || language.configuration?.test(path));
}

/** Whether a change to the file may alter how all of a package behaves, though nothing imports it. */
export function isConfiguration(path: string): boolean {
  return configuredBy(path).length > 0;
}

/** Like `isConfiguration`, but a file that handles routes only shares such a name, as the views of a settings page do. */
export function configures({ reader }: Graph, path: string): boolean {
  if (!isConfiguration(path)) return false;
  const file = reader.fileAt(path);
  return !file || reader.symbolsIn(file).every((symbol) => reader.incomingOfKind(symbol, 'handles').length === 0);
}

/** The languages whose manifests or lock files stand in the folder. */
function declaredIn({ root, reader }: Graph, folder: string): Language[] {
  return reader.memo(`package ${folder}`, () =>
    namesIn(join(root, folder)).flatMap((name) => LANGUAGES.filter((language) => declaresPackage(language, name))),
  );
}

export function manifestFolderOf(graph: Graph, path: string): string {
  return foldersAround(path).find((folder) => declaredIn(graph, folder).length > 0) ?? '.';
}

/** The source files of the nearest package around `path` that has tests, or whose code others may test. */
export function packageAround(graph: Graph, path: string, tests: readonly GraphFile[]): GraphFile[] {
  const { reader } = graph;
  // A schema belongs to the package around it, whatever language that is in.
  const own = configuredBy(path).filter(({ manifests, lockFiles }) => manifests ?? lockFiles);
  for (const folder of foldersAround(path)) {
    const declared = declaredIn(graph, folder);
    const families = new Set((own.length > 0 ? own : declared).map(({ family }) => family));
    const isPackage = declared.some(({ family }) => families.has(family));
    if (folder !== '.' && !isPackage) continue;
    const isInside = (file: GraphFile): boolean => isUnder(folder, file.path) && families.has(familyOf(file));
    const files = reader.files().filter(isInside);
    const isUsedOutside = (file: GraphFile): boolean => !reader.filesUsing(file).every(isInside);
    if (tests.some(isInside) || files.some(isUsedOutside)) return files;
  }
  return own.length > 0 ? [] : [...tests];
}
