// The texts under which a file can be found by others. Their hashes go into the table of providers.
import type { Decl, Unit } from './vocabulary.js';

export const fileKey = (path: string): string => `file ${path}`;
export const baseNameKey = (name: string): string => `base ${name}`;
/** Provided by the files directly in a folder. */
export const folderKey = (folder: string): string => `folder ${folder}`;
/** Provided by every file at or below a folder. Only its presence should be asked for. */
export const treeKey = (folder: string): string => `tree ${folder}`;

/** Keys of declarations and manifests are within a family of languages. */
export const familyKey = (family: string, key: string): string => `${family}: ${key}`;
export const memberKey = (packageName: string, name: string): string => `member ${packageName} ${name}`;
export const packageKey = (packageName: string): string => `package ${packageName}`;
export const extensionKey = (ownerName: string): string => `extension ${ownerName}`;
/** Declarations whose `opens` hold in every file of the family. */
export const GLOBAL_OPENS_KEY = 'global opens';

/** The contributions that change with a container's list of members, and of constructors. */
export const MEMBER_LIST = '{members}';
export const CONSTRUCTOR_LIST = '{constructors}';
/** The contribution that changes with a manifest's data. */
export const MANIFEST_DATA = '{data}';

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function baseNameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** `folder` and those above it, up to the root, which is ''. */
export function foldersUp(folder: string): string[] {
  const folders = [folder];
  for (let at = folder; at; ) {
    at = folderOf(at);
    folders.push(at);
  }
  return folders;
}

/** `relative` seen from `folder`; undefined if it leaves the root. */
export function joinPath(folder: string, relative: string): string | undefined {
  const parts = folder ? folder.split('/') : [];
  for (const part of relative.split('/')) {
    if (part === '..') {
      if (parts.pop() === undefined) return undefined;
    } else if (part && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

export function pathKeys(path: string): string[] {
  const folder = folderOf(path);
  return [
    fileKey(path),
    baseNameKey(baseNameOf(path)),
    folderKey(folder),
    ...foldersUp(folder).filter(Boolean).map(treeKey),
  ];
}

export function sharedFolders(a: string, b: string): number {
  let [at, shared] = [0, 0];
  for (; at < a.length && a[at] === b[at]; at++) if (a[at] === '/') shared++;
  return a === b ? shared + 1 : shared;
}

/** Those of `decls` whose files share most folders with `from`. */
export function nearest(decls: readonly Decl[], from: Unit): readonly Decl[] {
  const shares = decls.map((decl) => sharedFolders(decl.unit.path, from.path));
  const most = shares.reduce((a, b) => Math.max(a, b), 0);
  return decls.filter((_, i) => shares[i] === most);
}
