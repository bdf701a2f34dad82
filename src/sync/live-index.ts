import { existsSync } from 'node:fs';
import { UserError } from '../errors.js';
import { databasePathOf } from '../project/data-folder.js';
import { socketPathFor } from '../project/paths.js';
import { damagedIndex, explained, unbuiltIndex } from '../store/index-errors.js';
import { IndexFile, type IndexState } from '../store/index-file.js';
import type { Database } from '../store/sqlite.js';
import { IndexThread, type ThreadJob } from './index-thread.js';
import { type Plan, pendingPaths, planAnew, planUpdate, surveyAll } from './plan.js';
import type {
  CatchUpOptions,
  Freshness,
  JobOptions,
  ProjectIndex,
  SyncReport,
  WatchOptions,
  WorkOptions,
} from './project-index.js';
import { Host, Sharing } from './sharing.js';
import { isWritingHere, Updater } from './updater.js';

/** A job with more to parse than this leaves the calling thread. */
const BIG_JOB_BYTES = 500_000;

/** The errors after which the index still answers, each as the reason in a stale notice. */
const STALE_REASONS: Readonly<Record<string, string>> = {
  'read-only-index': 'the index cannot be written here',
  'disk-full': 'the disk is full',
};

/** Reads on the calling thread, and sends each update to where it is cheapest: here, a thread, or another process. */
export class LiveIndex implements ProjectIndex {
  private readonly reader: IndexFile;
  /** For small jobs, unless this process hosts the watcher. */
  private readonly updater: Updater;
  private readonly bigJobs = new Set<IndexThread>();
  private watching: { sharing: Sharing; options: WatchOptions; thread?: IndexThread } | undefined;
  /** Serves `catchUpNow` where this process hosts no watcher. Its own watcher spares each call a scan. */
  private standby: IndexThread | undefined;
  private isReading = false;
  private isClosed = false;

  constructor(
    readonly root: string,
    readonly dataFolder: string,
  ) {
    this.reader = new IndexFile(root, databasePathOf(root));
    this.updater = new Updater(root);
  }

  read<T>(question: (database: Database) => T): T {
    const { reader } = this;
    if (this.isReading) return question(reader.database);
    const state = this.state();
    if (state === 'damaged') throw damagedIndex(reader.path);
    if (state === 'empty' || state === 'unusable') throw unbuiltIndex(reader.path);
    this.isReading = true;
    try {
      return reader.snapshot(() => question(reader.database));
    } catch (error) {
      throw explained(error, reader.path);
    } finally {
      this.isReading = false;
    }
  }

  rebuild(options: JobOptions = {}): Promise<SyncReport> {
    return this.update('rebuild', options);
  }

  sync(options: JobOptions = {}): Promise<SyncReport> {
    return this.update('sync', options);
  }

  async catchUp({ patience, ...options }: CatchUpOptions = {}): Promise<Freshness> {
    const state = this.state();
    let isLate = false;
    let timer: NodeJS.Timeout | undefined;
    // The update goes on after the caller has stopped waiting, but no longer reports to it.
    const onProgress: WorkOptions['onProgress'] = (progress) => isLate || options.onProgress?.(progress);
    const update = this.catchUpAnywhere({ ...options, onProgress: options.onProgress && onProgress });
    const deadline = new Promise<void>((resolve) => {
      if (state !== 'ready' || patience === undefined) return;
      timer = setTimeout(() => {
        isLate = true;
        resolve();
      }, patience);
    });
    try {
      await Promise.race([update, deadline]);
      return isLate ? this.staleness('the update is still running') : { pending: [] };
    } catch (error) {
      const reason = error instanceof UserError ? STALE_REASONS[error.code] : undefined;
      if (!reason || (state !== 'ready' && state !== 'outdated')) throw error;
      return this.staleness(reason);
    } finally {
      clearTimeout(timer);
    }
  }

  catchUpNow(): void {
    this.assertOpen();
    // Inside this thread's own update, as from `onProgress`, waiting for the lock would never end.
    if (isWritingHere(this.root)) return;
    if (this.standby?.hasEnded) this.standby = undefined;
    const thread = this.watcherThread() ?? this.standby ?? new IndexThread(this.root, {}).unref();
    if (thread !== this.watching?.thread) this.standby = thread;
    thread.catchUpNow();
  }

  watch(options: WatchOptions = {}): void {
    this.assertOpen();
    if (this.watching) {
      this.watching.options = options;
      return;
    }
    const sharing = new Sharing(this.socketPath(), {
      // Deferred, as without a socket this is called before `watching` is set.
      startWatching: () => queueMicrotask(() => this.watcherThread()),
      catchUp: () => this.update('catchUp', {}),
      onSync: (report) => this.watching?.options.onSync?.(report),
    });
    this.watching = { sharing, options };
  }

  unwatch(): void {
    const { watching } = this;
    this.watching = undefined;
    watching?.sharing.close();
    watching?.thread?.close();
  }

  close(): void {
    this.isClosed = true;
    this.unwatch();
    this.standby?.close();
    for (const thread of this.bigJobs) thread.close();
    void this.updater.close();
    this.reader.close();
  }

  private assertOpen(): void {
    if (this.isClosed) throw new UserError('closed', 'This index has been closed.', 'Open it again.');
  }

  private state(): IndexState {
    this.assertOpen();
    try {
      return this.reader.connect();
    } catch (error) {
      throw explained(error, this.reader.path);
    }
  }

  /** The thread of the watcher, if this process hosts it. One that has died is replaced. */
  private watcherThread(): IndexThread | undefined {
    const { watching } = this;
    if (!watching?.sharing.isHosting) return undefined;
    if (!watching.thread || watching.thread.hasEnded) {
      this.standby?.close();
      this.standby = undefined;
      watching.thread = new IndexThread(this.root, {
        onSync: (report) => {
          watching.sharing.announce(report);
          watching.options.onSync?.(report);
        },
        onWarning: (message) => watching.options.onWarning?.(message),
      });
    }
    return watching.thread;
  }

  private async catchUpAnywhere(options: JobOptions): Promise<void> {
    await this.watching?.sharing.settled;
    const isFresh = this.watching ? await this.watching.sharing.host?.catchUp() : await this.askHostOnce();
    if (!isFresh) await this.update('catchUp', options);
  }

  private async askHostOnce(): Promise<boolean> {
    const path = this.socketPath();
    const host = path && existsSync(path) ? await Host.reach(path) : undefined;
    try {
      return (await host?.catchUp()) ?? false;
    } finally {
      host?.close();
    }
  }

  private async update(kind: ThreadJob['kind'], options: JobOptions): Promise<SyncReport> {
    await this.watching?.sharing.settled;
    this.assertOpen();
    const thread = this.watcherThread();
    try {
      if (thread) return await thread.run({ kind }, options);
    } catch (error) {
      // `unwatch` ends the thread, but not the jobs that callers wait for.
      if (!thread?.isClosing) throw error;
      this.assertOpen();
    }
    const delegate = (plan: Plan): Promise<SyncReport> | undefined => {
      const isBig = plan.toParse.reduce((bytes, file) => bytes + file.size, 0) > BIG_JOB_BYTES;
      if ((!isBig || options.mayBlock) && !this.watching) return undefined;
      return this.runBigJob({ kind, survey: plan.isWhole ? plan.survey : undefined }, options);
    };
    return this.updater.run({ ...options, rebuild: kind === 'rebuild', delegate });
  }

  private async runBigJob(job: ThreadJob, options: WorkOptions): Promise<SyncReport> {
    const thread = new IndexThread(this.root);
    this.bigJobs.add(thread);
    try {
      return await thread.run(job, options);
    } finally {
      this.bigJobs.delete(thread);
      thread.close();
    }
  }

  /** Compares the disk with what an answer given now would read. */
  staleness(reason?: string): Freshness {
    const survey = surveyAll(this.root);
    const plan =
      this.state() === 'ready'
        ? this.read(() => planUpdate(this.root, this.reader, survey))
        : planAnew(this.root, survey);
    const pending = pendingPaths(plan);
    return pending.length > 0 ? { pending, reason } : { pending };
  }

  /** Undefined where there is no private folder for it. Each process then looks after itself. */
  private socketPath(): string | undefined {
    try {
      return socketPathFor(this.dataFolder);
    } catch {
      return undefined;
    }
  }
}
