import { join } from 'node:path';
import type { UserError } from '../errors.js';
import { isRealFolder } from '../files/read.js';
import { unsupported } from './errors.js';
import { Mode } from './index-file.js';
import { type Layout, layoutAt } from './layout.js';
import { findMergeBase } from './merge-base.js';
import { missingObject, ObjectStore, type TreeEntry } from './objects.js';
import { followRef, replacements } from './refs.js';
import { resolveRevision } from './revisions.js';
import { WorkTree, workTreeOf } from './work-tree.js';

export interface Head {
  /** Undefined before the first commit, and where `problem` is set. */
  commit: string | undefined;
  /** Undefined when HEAD is detached. */
  branch: string | undefined;
}

/**
 * A git repository as seen from a project's root, which may lie below the work tree's top: paths are relative to
 * that root. It holds no open file and may be kept while git works. What cannot be read is a `UserError`.
 */
export class Repository {
  readonly layout: Layout;
  readonly objects: ObjectStore;
  /** Why neither HEAD nor any revision can be read, if that is so. */
  readonly problem: UserError | undefined;
  private lastListed: { tree: string; entries: Map<string, TreeEntry> } | undefined;

  constructor(
    readonly root: string,
    private readonly tree: WorkTree,
    /** What git's own paths start with inside the root. */
    readonly prefix: string,
  ) {
    this.layout = tree.layout;
    const setting = 'core.usereplacerefs';
    const replaces =
      !process.env.GIT_NO_REPLACE_OBJECTS && (tree.settings.get(setting) === undefined || tree.settings.isOn(setting));
    this.objects = new ObjectStore(
      tree.layout.commonFolder,
      tree.idSize,
      replaces ? () => replacements(tree.layout) : undefined,
    );
    if ((tree.settings.get('extensions.refstorage') ?? 'files') !== 'files') {
      this.problem = unsupported('the reftable format', 'Run `git refs migrate --ref-format=files`.');
    }
  }

  /** Reads no object, and never throws. */
  head(): Head {
    const ref = this.problem ? undefined : followRef(this.layout, 'HEAD');
    return { commit: ref?.id, branch: ref?.name.match(/^refs\/heads\/(.+)/)?.[1] };
  }

  /** The commit that a branch, a tag, an id or the like names, with any `~` and `^` after it. */
  resolve(revision: string): string {
    if (this.problem) throw this.problem;
    return this.objects.reading(() => resolveRevision(this.tree, this.objects, revision));
  }

  mergeBase(a: string, b: string): string | undefined {
    return this.objects.reading(() => findMergeBase(this.objects, a, b));
  }

  /** The blob id of each file and link in a commit. Submodules are left out. */
  filesAt(commit: string): Map<string, string> {
    const files = new Map<string, string>();
    for (const [path, { id, kind }] of this.entriesAt(commit)) if (kind !== Mode.submodule) files.set(path, id);
    return files;
  }

  /** Like `filesAt`, with submodules and each entry's kind. */
  entriesAt(commit: string): ReadonlyMap<string, TreeEntry> {
    const { tree } = this.objects.commit(commit);
    if (this.lastListed?.tree === tree) return this.lastListed.entries;
    const entries = this.objects.entriesOf(tree, this.prefix, this.workTree().readableIndex());
    this.lastListed = { tree, entries };
    return entries;
  }

  /** Looks in checked-out submodules too, since `changesSince` reports their files. */
  readBlob(id: string): Uint8Array {
    const bytes = this.findBlob(id);
    if (!bytes) throw missingObject(id);
    // The original may be a cached base of other objects.
    return Buffer.from(bytes);
  }

  /** The files and links in git's index now, in git's order. */
  trackedFiles(): string[] {
    const entries = [...this.workTree().index().entriesUnder(this.prefix)];
    const files = entries.filter(({ kind }) => kind === Mode.file || kind === Mode.link);
    return [...new Set(files.map(({ path }) => path.slice(this.prefix.length)))];
  }

  /** Git's index and settings as they are now. */
  workTree(): WorkTree {
    return new WorkTree(this.layout);
  }

  /** The submodule or other repository whose top is the folder `path`. */
  nestedAt(path: string): Repository | undefined {
    const layout = layoutAt(join(this.root, path));
    return layout && !layout.linked ? new Repository(layout.top, new WorkTree(layout), '') : undefined;
  }

  private findBlob(id: string): Buffer | undefined {
    const object = this.objects.find(id);
    if (object) return object.type === 'blob' ? object.bytes : undefined;
    for (const { path, kind } of this.workTree().readableIndex()?.entriesUnder(this.prefix) ?? []) {
      if (kind !== Mode.submodule || !isRealFolder(this.root, path.slice(this.prefix.length))) continue;
      const bytes = this.nestedAt(path.slice(this.prefix.length))?.findBlob(id);
      if (bytes) return bytes;
    }
    return undefined;
  }
}

/** The repository that `root` belongs to. Reads only its configuration. */
export function openRepository(root: string): Repository | undefined {
  const found = workTreeOf(root);
  return found && new Repository(root, found.tree, found.prefix);
}
