import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { UserError } from '../errors.js';
import { findIndexedRoot, findRoot, otherTreesOf, refuseBroadRoot } from '../project/root.js';
import { describeFailure } from '../render/failure.js';
import { printable } from '../render/text.js';
import { createIndex, openIndex, rootToAsk } from '../sync/open.js';
import type { ProjectIndex } from '../sync/project-index.js';

/** Each open project holds a watcher and a thread. Past this many, the one least lately asked about is closed. */
const MOST_OPEN = 8;

/** What a call says of its project. */
export interface Whereabouts {
  argument: string | undefined;
  /** The client's folders. Asked for only when nothing else decides. */
  roots(): Promise<string[]>;
}

export function log(message: string): void {
  console.error(printable(`codegraph: ${message}`));
}

/** A client that does not know a variable passes it on as it was written. */
function isUsable(folder: string | undefined): folder is string {
  return Boolean(folder) && !folder?.includes('${');
}

/** No shell stands between a client and us. */
function expanded(folder: string): string {
  return folder.replace(/^~(?=$|[\\/])/, () => homedir());
}

/** The projects that a server has been asked about, open and watched. Any number of connections may share them. */
export class Projects {
  readonly #open = new Map<string, ProjectIndex>();
  readonly #given: string | undefined;

  constructor(path?: string) {
    this.#given = [path, process.env.CLAUDE_PROJECT_DIR].filter(isUsable).map(expanded)[0];
  }

  /** The folder that a call means: by its argument, `--path`, the environment, the client's roots, the working folder. */
  async folderOf({ argument, roots }: Whereabouts): Promise<string> {
    const named = isUsable(argument) ? expanded(argument) : '';
    if (isAbsolute(named)) return named;
    const offered = this.#given ? [this.#given] : (await roots()).map(expanded);
    const base = offered.length > 1 ? (offered.find(hasIndex) ?? offered[0]) : offered[0];
    return resolve(base ?? '.', named);
  }

  /** The project that was named at launch, if its repository has other work trees. */
  oneOfSeveralTrees(): string | undefined {
    return this.#given && otherTreesOf(this.#given).length > 0 ? resolve(this.#given) : undefined;
  }

  /** Undefined if the folder has no index. */
  indexFor(folder: string): ProjectIndex | undefined {
    const root = rootToAsk(folder);
    return root === undefined ? undefined : this.keep(root, () => openIndex(root));
  }

  create(folder: string): ProjectIndex {
    const root = findRoot(folder);
    try {
      refuseBroadRoot(root, false);
    } catch (error) {
      throw new UserError('broad-root', (error as UserError).reason, "Give the project's folder as an argument.");
    }
    // An index that was open here has since been removed.
    this.#open.get(root)?.close();
    this.#open.delete(root);
    return this.keep(root, () => createIndex(root));
  }

  /** Starts catching up with the project that was named at launch, so that the first question finds it fresh. */
  warmUp(): void {
    try {
      if (this.#given) this.indexFor(this.#given);
    } catch (error) {
      log(describeFailure(error));
    }
  }

  close(): void {
    for (const index of this.#open.values()) index.close();
    this.#open.clear();
  }

  private keep(root: string, open: () => ProjectIndex): ProjectIndex {
    const known = this.#open.get(root);
    const index = known ?? open();
    if (!known) index.watch({ onWarning: log });
    this.#open.delete(root);
    this.#open.set(root, index);
    for (const [oldest, unused] of [...this.#open].slice(0, -MOST_OPEN)) {
      unused.close();
      this.#open.delete(oldest);
    }
    return index;
  }
}

function hasIndex(folder: string): boolean {
  try {
    return findIndexedRoot(folder) !== undefined;
  } catch {
    return false;
  }
}
