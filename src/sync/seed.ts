// Work trees of one repository hold mostly the same files, so a new one's index starts as a copy of another's.
import { linkSync, rmSync } from 'node:fs';
import { UserError } from '../errors.js';
import { statOf } from '../files/read.js';
import { checkDataFolder, databasePathOf } from '../project/data-folder.js';
import { otherTreesOf } from '../project/root.js';
import { IndexFile, touch } from '../store/index-file.js';
import { forgetStamps } from '../store/known-files.js';
import { troubleOf } from '../store/sqlite.js';

/** False for a sibling whose index is missing, unfinished, foreign or another build's. Throws for a damaged one. */
function copyFrom(sibling: string, root: string, path: string): boolean {
  const source = new IndexFile(sibling, databasePathOf(sibling));
  const copy = new IndexFile(root, `${path}.${process.pid}.new`);
  try {
    checkDataFolder(sibling);
    if (source.connect() !== 'ready') return false;
    touch(copy.path);
    // This reads one snapshot, whoever is writing, and reads all of it.
    source.statement('VACUUM INTO ?').run(copy.path);
    copy.connect();
    forgetStamps(copy);
    copy.adopt();
    copy.close();
    // Unlike a rename, it fails if another process has put an index there meanwhile.
    linkSync(copy.path, path);
    return true;
  } finally {
    source.close();
    copy.close();
    rmSync(copy.path, { force: true });
  }
}

/** Does nothing if `root` has a database or no sibling's will serve. The next update compares every file's content. */
export function seedFromOtherTree(root: string): void {
  const path = databasePathOf(root);
  for (const sibling of otherTreesOf(root)) {
    if (statOf(path) || statOf(`${path}-wal`)) return;
    try {
      if (copyFrom(sibling, root, path)) return;
    } catch (error) {
      const isOfFile = error instanceof UserError || troubleOf(error) || (error as NodeJS.ErrnoException).syscall;
      if (!isOfFile) throw error;
    }
  }
}
