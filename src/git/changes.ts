import { UserError } from '../errors.js';
import { blobIdOf } from './hash.js';
import { Mode } from './index-file.js';
import type { TreeEntry } from './objects.js';
import { openRepository, type Repository } from './repository.js';
import { WorkingFiles } from './working-files.js';

export interface Change {
  path: string;
  /** A renamed file is one deleted and one added. */
  status: 'added' | 'modified' | 'deleted';
  /** The file at the base, for `readBlob`. Absent if it is added, or lies in a repository that is no submodule. */
  baseBlob?: string;
}

export interface Changes {
  /** The commit that was compared with. */
  base: string;
  /** Sorted by path. */
  files: Change[];
}

export interface HashedFile {
  path: string;
  /** The blob id of its bytes on disk. */
  hash: string;
}

/**
 * What differs between the work tree, as it is on disk, and the commit where HEAD's history left `revision`'s.
 * A range, `A...B` or `A..B`, is what B adds to A, and an empty side is HEAD.
 */
export function changesSince(root: string, revision: string): Changes {
  const repository = openRepository(root);
  if (!repository) {
    throw new UserError(
      'no-git',
      `${root} is not in a git repository, so there is no revision to compare with.`,
      'Name the files or the symbol instead.',
    );
  }
  return repository.objects.reading(() => {
    const range = /^(.*?)\.{2,3}(.*)$/.exec(revision);
    const [from, to] = range ? [range[1] || 'HEAD', range[2] || 'HEAD'] : [revision, 'HEAD'];
    const [start, end, head] = [repository.resolve(from), repository.resolve(to), repository.resolve('HEAD')];
    if (end !== head && repository.mergeBase(end, head) !== end) {
      throw new UserError(
        'not-checked-out',
        `The range ends at ${JSON.stringify(to)}, whose changes are not in the files on disk.`,
        'Check it out first, or end the range at HEAD.',
      );
    }
    const base = repository.mergeBase(start, end);
    if (!base) {
      throw new UserError(
        'no-merge-base',
        `${to === 'HEAD' ? to : JSON.stringify(to)} and ${JSON.stringify(from)} have no commit in common.`,
        repository.objects.isShallow
          ? 'This clone is shallow: run `git fetch --unshallow`.'
          : 'Give a revision that this branch grew from.',
      );
    }
    const changes = compare(repository, base);
    const files = end === head ? changes : changes.filter(touchedBetween(repository, base, end));
    return { base, files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) };
  });
}

/** For a range that ends before HEAD, as where a pull request is checked out as a merge: later work is not part of it. */
function touchedBetween(repository: Repository, base: string, end: string): (change: Change) => boolean {
  const [before, after] = [repository.entriesAt(base), repository.entriesAt(end)];
  return ({ path }) => {
    const entry = submoduleAround(path, after) ?? submoduleAround(path, before) ?? path;
    return before.get(entry)?.id !== after.get(entry)?.id;
  };
}

function inside(folder: string, changes: Change[]): Change[] {
  return changes.map((change) => ({ ...change, path: `${folder}/${change.path}` }));
}

/** Without a commit, every file is added. */
function compare(repository: Repository, commit: string | undefined): Change[] {
  const base: ReadonlyMap<string, TreeEntry> = commit ? repository.entriesAt(commit) : new Map();
  const disk = new WorkingFiles(repository);
  const untracked = disk.untracked();
  const groups: Change[][] = [];
  for (const path of new Set([...base.keys(), ...disk.index.keys(), ...untracked.files])) {
    const before = base.get(path);
    const staged = disk.index.get(path);
    const wasSubmodule = before?.kind === Mode.submodule;
    if (wasSubmodule || staged?.kind === Mode.submodule) {
      groups.push(compareSubmodule(repository, disk, path, wasSubmodule ? before.id : undefined));
    }
    const change = compareFile(disk, path, wasSubmodule ? undefined : before?.id);
    if (change) groups.push([change]);
  }
  // The outer history says nothing about a repository that merely lies inside, so only its uncommitted work counts.
  for (const path of untracked.repositories.filter((each) => base.get(each)?.kind !== Mode.submodule)) {
    const nested = repository.nestedAt(path);
    const changes = (nested && !nested.problem && unlessUnreadable(() => compare(nested, nested.head().commit))) || [];
    groups.push(inside(path, changes).map((change) => ({ path: change.path, status: change.status })));
  }
  return [...new Map(groups.flat().map((change) => [change.path, change])).values()];
}

function compareFile(disk: WorkingFiles, path: string, baseBlob: string | undefined): Change | undefined {
  const stats = disk.statOf(path);
  // A name that is not UTF-8 cannot be looked up, which does not show that the file is gone.
  if (!stats && path.includes('\uFFFD')) return undefined;
  const staged = disk.index.get(path);
  const onDisk = stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
  const sparseId = !onDisk && staged?.skipped && staged.kind !== Mode.submodule ? staged.id : undefined;
  if (!onDisk && !sparseId) return baseBlob ? { path, status: 'deleted', baseBlob } : undefined;
  if (!baseBlob) return { path, status: 'added' };
  const same = onDisk ? disk.holds(path, onDisk, baseBlob) : sparseId === baseBlob;
  return same ? undefined : { path, status: 'modified', baseBlob };
}

/** File by file where the submodule is checked out and has the base; else the submodule as a whole. */
function compareSubmodule(repository: Repository, disk: WorkingFiles, path: string, base?: string): Change[] {
  const submodule = disk.statOf(path)?.isDirectory() ? repository.nestedAt(path) : undefined;
  const changes = submodule && unlessUnreadable(() => compare(submodule, base));
  if (changes) return inside(path, changes);
  const now = submodule?.head().commit ?? disk.index.get(path)?.id;
  if (now === base) return [];
  return [{ path, status: base ? (now ? 'modified' : 'deleted') : 'added' }];
}

function unlessUnreadable<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/**
 * Whether any of `files` is not what `commit` holds, or a file of their kind has been deleted since.
 * Also true where the commit cannot be read: anchors must not claim what was not checked.
 */
export function differsFromCommit(repository: Repository, commit: string, files: Iterable<HashedFile>): boolean {
  return unlessUnreadable(() => differs(repository, commit, files)) ?? true;
}

function extensionOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('.'), path.lastIndexOf('/') + 1));
}

function submoduleAround(path: string, entries: ReadonlyMap<string, TreeEntry>): string | undefined {
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
    if (entries.get(path.slice(0, end))?.kind === Mode.submodule) return path.slice(0, end);
  }
  return undefined;
}

/** Whether a file whose bytes are not the blob `id` is its checked-out form: other line ends, or a filter's output. */
function isCheckoutOf(disk: WorkingFiles, { path, hash }: HashedFile, id: string): boolean {
  const stats = disk.statOf(path);
  if (!stats || !disk.holds(path, stats, id)) return false;
  // Where git converts line ends every file comes this way, and reading them all would be too slow.
  if (hash === '' || disk.convertsLineEnds(path)) return true;
  const bytes = disk.bytesOf(path, stats);
  return bytes !== undefined && blobIdOf(bytes) === hash;
}

function differs(repository: Repository, commit: string, files: Iterable<HashedFile>): boolean {
  const entries = repository.entriesAt(commit);
  const disk = new WorkingFiles(repository);
  const seen = new Set<string>();
  const bySubmodule = new Map<string, HashedFile[]>();
  for (const file of files) {
    const path = entries.has(file.path) ? file.path : disk.spelling(file.path);
    const id = entries.get(path)?.id;
    seen.add(path);
    if (id === file.hash || (id && isCheckoutOf(disk, { path, hash: file.hash }, id))) continue;
    const folder = submoduleAround(path, entries);
    if (!folder) return true;
    const inner = bySubmodule.get(folder) ?? [];
    inner.push({ path: path.slice(folder.length + 1), hash: file.hash });
    bySubmodule.set(folder, inner);
  }
  for (const [folder, inner] of bySubmodule) {
    const submodule = repository.nestedAt(folder);
    if (!submodule || differs(submodule, entries.get(folder)?.id ?? '', inner)) return true;
  }
  const extensions = new Set(Array.from(seen, extensionOf));
  for (const [path, { id, kind }] of entries) {
    if (kind !== Mode.file || seen.has(path) || !extensions.has(extensionOf(path))) continue;
    if (!disk.statOf(path) && compareFile(disk, path, id)) return true;
  }
  return false;
}
