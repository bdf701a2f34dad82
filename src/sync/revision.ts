import { UserError } from '../errors.js';
import { readBytes } from '../files/read.js';
import { differsFromCommit, type HashedFile } from '../git/changes.js';
import { openRepository, type Repository } from '../git/repository.js';
import type { IndexFile } from '../store/index-file.js';
import { hashedFiles } from '../store/known-files.js';

/** Keeps the commit, the branch, and whether the indexed files differ from that commit, in the index's `meta`. */
export class Revision {
  private repository: Repository | undefined;
  /** The commit that the index was last found equal to, and the files that may have come to differ from it since. */
  private equalTo: string | undefined;
  private readonly edited = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly index: IndexFile,
  ) {}

  /** To be called with each whole scan: the project may have become a repository, or another one. */
  reopen(): void {
    this.repository = openRepository(this.root);
    this.equalTo = undefined;
    this.edited.clear();
  }

  isStored(): boolean {
    const head = this.repository?.head();
    return head?.commit === this.index.meta('commit') && head?.branch === this.index.meta('branch');
  }

  /** `edited` are the files that the update changed, if none other can have, and git has not touched its index since. */
  store(edited: readonly string[] | undefined): void {
    const { repository, index } = this;
    const head = repository?.head();
    const isDirty = repository && (!head?.commit || this.differs(repository, head.commit, edited));
    index.setMeta({ commit: head?.commit, branch: head?.branch, dirty: isDirty ? '1' : '0' });
  }

  /** Most updates are settled by the edited files alone, so that their cost does not follow the size of the project. */
  private differs(repository: Repository, commit: string, edited: readonly string[] | undefined): boolean {
    for (const path of edited ?? []) this.edited.add(path);
    if (commit !== this.equalTo) this.equalTo = undefined;
    for (const path of [...this.edited].reverse()) {
      const [file] = hashedFiles(this.index, [path]);
      const differs = file && this.plainlyDiffers(repository, commit, file);
      if (differs) return true;
      if (differs === false) this.edited.delete(path);
    }
    if (edited && this.equalTo && this.edited.size === 0) return false;
    if (differsFromCommit(repository, commit, hashedFiles(this.index))) {
      this.equalTo = undefined;
      return true;
    }
    this.equalTo = commit;
    this.edited.clear();
    return false;
  }

  /** Undefined if the file's hash does not tell. */
  private plainlyDiffers(repository: Repository, commit: string, file: HashedFile): boolean | undefined {
    try {
      const id = repository.entriesAt(commit).get(file.path)?.id;
      if (id === file.hash) return false;
      if (id === undefined) return differsFromCommit(repository, commit, [file]) || undefined;
      // Git may convert line ends, and may hash in another way.
      const isComparable =
        id.length === file.hash.length &&
        !readBytes(`${this.root}/${file.path}`, { followLink: false })?.includes('\r');
      return isComparable || undefined;
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }
}
