import { setTimeout as sleep } from 'node:timers/promises';
import { databasePathOf } from '../project/data-folder.js';
import { explained } from '../store/index-errors.js';
import { IndexFile } from '../store/index-file.js';
import { setStamp } from '../store/known-files.js';
import { troubleOf } from '../store/sqlite.js';
import type { Pipeline } from './pipeline.js';
import {
  changesFiles,
  changesOf,
  outweighsRebuild,
  type Plan,
  planAnew,
  planUpdate,
  type Survey,
  surveyAll,
} from './plan.js';
import type { SyncReport, WorkOptions } from './project-index.js';
import { Revision } from './revision.js';

const LOCK_POLL_MS = 15;
/** Past this many files, an update has left a log and caches that are worth giving back. */
const LARGE_UPDATE = 200;
/** How often a damaged file is replaced within one job, before the damage is reported. */
const REPLACEMENTS = 2;

export interface Job extends WorkOptions {
  rebuild?: boolean;
  /** Looks at the disk. Unless `whole` is asked for, it may look only where something can have changed. */
  survey?: (whole: boolean) => Survey;
  /** May take the work elsewhere, by giving a promise of its report. */
  delegate?: (plan: Plan) => Promise<SyncReport> | undefined;
}

/** The updaters of this thread that hold their index's lock. */
const writing = new Set<Updater>();

export function isWritingHere(root: string): boolean {
  return [...writing].some((updater) => updater.root === root);
}

/** Brings the index up to the disk: one job at a time, and one transaction a job, under SQLite's own lock. */
export class Updater {
  private readonly index: IndexFile;
  private readonly revision: Revision;
  private readonly closing = new AbortController();
  private queue: Promise<unknown> = Promise.resolve();
  private pipeline: Pipeline | undefined;
  /** The edition in which the index was last found equal to the disk. */
  private verified: string | undefined;

  constructor(readonly root: string) {
    this.index = new IndexFile(root, databasePathOf(root));
    this.revision = new Revision(root, this.index);
  }

  run(job: Job): Promise<SyncReport> {
    const report = this.queue.then(() => this.runNow(job));
    this.queue = report.catch(() => {});
    return report;
  }

  /** Rolls back the job at hand. The promise tells when its threads have ended. */
  close(): Promise<unknown> {
    this.closing.abort(new Error('The index was closed.'));
    this.index.close();
    return this.queue;
  }

  private async runNow(job: Job): Promise<SyncReport> {
    const began = performance.now();
    // Not AbortSignal.any: in Node 20 a long-lived signal keeps every signal that was ever derived from it.
    const cancel = new AbortController();
    const sources = job.signal ? [job.signal, this.closing.signal] : [this.closing.signal];
    const abort = (): void => cancel.abort(sources.find((source) => source.aborted)?.reason);
    for (const source of sources) source.throwIfAborted();
    for (const source of sources) source.addEventListener('abort', abort);
    try {
      for (let attempt = 1; ; attempt++) {
        try {
          const report = await this.attempt(job, cancel.signal);
          if (report) return { ...report, milliseconds: performance.now() - began };
        } catch (error) {
          this.index.rollBack();
          this.verified = undefined;
          if (troubleOf(error) === 'full' || cancel.signal.aborted) this.index.shrink();
          cancel.signal.throwIfAborted();
          if (troubleOf(error) !== 'damaged' || attempt > REPLACEMENTS) throw error;
          this.index.discard();
        }
      }
    } catch (error) {
      throw explained(error, this.index.path);
    } finally {
      writing.delete(this);
      for (const source of sources) source.removeEventListener('abort', abort);
    }
  }

  /** Undefined if the file was replaced meanwhile, so that the work went into one that nobody will read. */
  private async attempt(job: Job, signal: AbortSignal): Promise<Omit<SyncReport, 'milliseconds'> | undefined> {
    const { index } = this;
    const state = index.connect();
    if (state === 'damaged' || state === 'unusable') {
      index.discard();
      index.connect();
    }
    // Planning takes no lock, so that an index with nothing to change is never written to.
    let plan = index.snapshot(() => this.plan(job));
    const planned = this.verified;
    const nothing = { added: [], changed: [], removed: [], resolved: [] };
    if (!changesFiles(plan) && this.revision.isStored()) {
      if (plan.touched.length > 0) this.restamp(plan);
      return nothing;
    }
    const elsewhere = job.delegate?.(plan);
    if (elsewhere) return elsewhere;

    let hasWaited = false;
    for (; !index.tryLock(); hasWaited = true) {
      await sleep(LOCK_POLL_MS);
      signal.throwIfAborted();
    }
    writing.add(this);
    // A plan that starts from nothing does not depend on what the index holds.
    if (hasWaited || (!plan.isWhole && index.edition() !== planned)) plan = this.plan(job);
    else if (plan.isWhole) this.verified = index.edition();
    // A write that is denied should fail before the work, not after it.
    if (!plan.isWhole) index.setMeta({ refreshed: new Date().toISOString() });
    const report = changesFiles(plan) ? await this.apply(plan, { ...job, signal }) : nothing;
    signal.throwIfAborted();
    for (const { path, stamp } of plan.touched) setStamp(index, path, stamp);
    this.revision.store(plan.survey.scope && [...report.removed, ...report.added, ...report.changed]);
    index.setMeta({ refreshed: new Date().toISOString() });
    index.commit();
    if (plan.isWhole || report.resolved.length > LARGE_UPDATE) index.shrink();
    job.onProgress?.({ phase: 'storing', current: 1, total: 1 });
    return index.wasReplaced() ? undefined : report;
  }

  private plan(job: Job): Plan {
    const { index } = this;
    const edition = index.edition();
    const isWhole = job.rebuild || index.state() !== 'ready';
    // Another process may have stored a file as it was before a change whose event we have already spent.
    const isCold = isWhole || edition !== this.verified;
    if (isCold) this.pipeline = undefined;
    this.verified = edition;
    job.onProgress?.({ phase: 'scanning', current: 0, total: 0 });
    const survey = job.survey?.(isCold) ?? surveyAll(this.root);
    if (!survey.scope) this.revision.reopen();
    return isWhole ? planAnew(this.root, survey) : planUpdate(this.root, index, survey);
  }

  private async apply(plan: Plan, options: WorkOptions): Promise<Omit<SyncReport, 'milliseconds'>> {
    if (outweighsRebuild(plan)) {
      this.pipeline = undefined;
      return { ...(await this.apply(planAnew(this.root, plan.survey), options)), ...changesOf(plan) };
    }
    this.pipeline ??= new (await import('./pipeline.js')).Pipeline(this.root, this.index);
    options.signal?.throwIfAborted();
    return this.pipeline.apply(plan, options);
  }

  /** New stamps only save reading these files again, so they wait for no lock and mind no refusal. */
  private restamp({ touched }: Plan): void {
    const { index } = this;
    try {
      if (!index.tryLock() || index.edition() !== this.verified) return;
      for (const { path, stamp } of touched) setStamp(index, path, stamp);
      index.commit();
    } catch (error) {
      if (troubleOf(error) !== 'denied' && troubleOf(error) !== 'full') throw error;
    } finally {
      index.rollBack();
    }
  }
}
