import type { Database } from '../store/sqlite.js';

export interface Progress {
  phase: 'scanning' | 'parsing' | 'resolving' | 'storing';
  current: number;
  total: number;
}

export interface WorkOptions {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
  /** How many threads parse. By default it follows the cores and the amount of work. */
  workers?: number;
}

export interface JobOptions extends WorkOptions {
  /** The calling thread has nothing else to do, so a big job needs no thread of its own. */
  mayBlock?: boolean;
}

export interface CatchUpOptions extends JobOptions {
  /** For a process that lives on to finish the update: the milliseconds after which it answers without it. */
  patience?: number;
}

export interface SyncReport {
  added: string[];
  changed: string[];
  removed: string[];
  /** The files whose edges were worked out again: those above, and those that asked for something that changed. */
  resolved: string[];
  milliseconds: number;
}

/** Whether an answer given now sees every edit. */
export interface Freshness {
  /** Files that differ from the index. Empty when it is fresh. */
  pending: string[];
  /** Why they are pending, as a clause: `the index cannot be written here`. */
  reason?: string;
}

export interface WatchOptions {
  onSync?: (report: SyncReport) => void;
  onWarning?: (message: string) => void;
}

/** One project's index, as the doors see it. */
export interface ProjectIndex {
  /** Absolute, with links resolved. */
  readonly root: string;
  /** The folder that holds the database. */
  readonly dataFolder: string;
  /** Runs `question` on one consistent snapshot. Damage that it meets becomes a `UserError` with a remedy. */
  read<T>(question: (database: Database) => T): T;
  /** Indexes everything anew. */
  rebuild(options?: JobOptions): Promise<SyncReport>;
  /** Brings the index up to the disk, however long that takes. */
  sync(options?: JobOptions): Promise<SyncReport>;
  /** To be awaited before every answer: like `sync`, but says what is pending where it may not write. */
  catchUp(options?: CatchUpOptions): Promise<Freshness>;
  /** The same for a caller that cannot wait: it blocks, and throws where it may not write. */
  catchUpNow(): void;
  /** Compares the index with the disk, and changes nothing. */
  staleness(): Freshness;
  /** Keeps the index fresh in the background, sharing one watcher with other processes. */
  watch(options?: WatchOptions): void;
  unwatch(): void;
  close(): void;
}
