// The installer's record of what it added, which lets it take out exactly that.
import { rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../errors.js';
import { namesIn } from '../files/read.js';
import type { ClientName } from './client-names.js';
import { missingFolders, NEW_FILE, readTextFile, realPathOf, writeTextFile } from './disk.js';
import type { Undo } from './edit.js';
import type { Keys } from './formats/format.js';
import { copiesFolder } from './launch.js';
import { stateFolder } from './machine.js';
import type { Place } from './places.js';

export interface Addition {
  /** The real path. Several clients may read one file. */
  file: string;
  keys: Keys;
  places: Place[];
  /** The server's command line, as written. */
  words: string[];
  isNewFile: boolean;
  undo: Undo;
}

export class Ledger {
  /** Oldest first. */
  additions: Addition[] = [];
  #folders: string[] = [];
  readonly #file = realPathOf(join(stateFolder(), 'installed.json'));

  constructor() {
    try {
      const saved = readTextFile(this.#file);
      if (!saved) return;
      const { additions, folders } = JSON.parse(saved.text) as { additions: Addition[]; folders: string[] };
      [this.additions, this.#folders] = [[...additions], [...folders]];
    } catch {
      throw new UserError(
        'damaged-record',
        `${this.#file}, the record of what was installed, cannot be read.`,
        'Restore it, or delete it: entries are then still removed, but one that they replaced does not come back.',
      );
    }
  }

  find(file: string, { part }: Place): Addition | undefined {
    return this.additions.find((addition) => addition.file === file && addition.places[0]?.part === part);
  }

  /** Newest first, the order in which they come out cleanly. */
  placesOf(clients: readonly ClientName[]): Place[] {
    const places = this.additions.flatMap((addition) => addition.places).reverse();
    return places.filter(({ client }) => clients.includes(client));
  }

  replace(old: Addition | undefined, addition?: Addition): void {
    this.additions = [...this.additions.filter((each) => each !== old), ...(addition ? [addition] : [])];
  }

  /** To be called before `file` is written, so that the folders made for it are known. */
  save(file?: string): void {
    this.#folders = [...new Set([...this.#folders, ...missingFolders(this.#file), ...missingFolders(file ?? '.')])];
    const text = `${JSON.stringify({ additions: this.additions, folders: this.#folders }, null, 2)}\n`;
    try {
      // A replaced entry may hold a secret.
      writeTextFile(this.#file, { ...NEW_FILE, text }, 0o600);
    } catch (error) {
      const reason = `${this.#file}, the record of what is installed, cannot be written (${(error as NodeJS.ErrnoException).code}).`;
      throw new UserError('no-record', reason, 'Make its folder writable, or use --print-config and paste the entry.');
    }
  }

  /** Removes what only the installer needed and nothing uses now: folders, copies of the package, the record itself. */
  tidy(): void {
    const words = this.additions.flatMap((addition) => addition.words);
    for (const copy of namesIn(copiesFolder()).map((name) => join(copiesFolder(), name))) {
      if (!words.some((word) => word.startsWith(copy))) rmSync(copy, { recursive: true, force: true });
    }
    removeIfEmpty(copiesFolder());
    if (this.additions.length === 0) rmSync(this.#file, { force: true });
    const deepestFirst = this.#folders.toSorted((a, b) => b.length - a.length);
    this.#folders = deepestFirst.filter((folder) => !removeIfEmpty(folder));
    if (this.additions.length > 0) this.save();
  }
}

function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT';
  }
}
