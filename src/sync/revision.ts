import { UserError } from '../errors.js';
import { readBytes } from '../files/read.js';
import { differsFromCommit, type HashedFile } from '../git/changes.js';
import { openRepository, type Repository } from '../git/repository.js';
import type { IndexFile } from '../store/index-file.js';
import { hashedFiles } from '../store/known-files.js';

/** Keeps the commit, the branch, and whether the indexed files differ from that commit, in the index's `meta`. */
export class Revision {
  private repository: Repository | undefined;

  constructor(
    private readonly root: string,
    private readonly index: IndexFile,
  ) {}

  /** To be called with each whole scan: the project may have become a repository, or another one. */
  reopen(): void {
    this.repository = openRepository(this.root);
  }

  isStored(): boolean {
    const head = this.repository?.head();
    return head?.commit === this.index.meta('commit') && head?.branch === this.index.meta('branch');
  }

  /** `edited` is a file that was written since git last touched its index, if one is known. */
  store(edited: string | undefined): void {
    const { repository, index } = this;
    const head = repository?.head();
    const isDirty = repository && (!head?.commit || this.differs(repository, head.commit, edited));
    index.setMeta({ commit: head?.commit, branch: head?.branch, dirty: isDirty ? '1' : '0' });
  }

  private differs(repository: Repository, commit: string, edited: string | undefined): boolean {
    const [file] = edited === undefined ? [] : hashedFiles(this.index, [edited]);
    if (file && this.plainlyDiffers(repository, commit, file)) return true;
    return differsFromCommit(repository, commit, hashedFiles(this.index));
  }

  /** Settles most edits by the edited file alone, so that their cost does not follow the size of the project. */
  private plainlyDiffers(repository: Repository, commit: string, file: HashedFile): boolean {
    try {
      const id = repository.entriesAt(commit).get(file.path)?.id;
      if (id === undefined) return differsFromCommit(repository, commit, [file]);
      // Git may convert line ends, and may hash in another way.
      const isComparable =
        id.length === file.hash.length &&
        !readBytes(`${this.root}/${file.path}`, { followLink: false })?.includes('\r');
      return isComparable && id !== file.hash;
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  }
}
