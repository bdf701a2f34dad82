import { statSync } from 'node:fs';
import { statOf } from '../files/read.js';
import { dataFolderOf } from '../project/data-folder.js';
import { changesRules } from '../project/scan.js';
import type { ThreadJob } from './index-thread.js';
import { type ProjectScan, type Survey, scan, surveyOf, surveySome } from './plan.js';
import type { SyncReport, WatchOptions, WorkOptions } from './project-index.js';
import type { Updater } from './updater.js';
import { Watcher } from './watcher.js';

/** An update starts once events have paused for this long, or have gone on for the longer time. */
const QUIET_MS = 60;
const LONGEST_WAIT_MS = 1000;
/** How often the disk is compared where events cannot be had, and a failed update is tried again. */
const POLL_MS = 3000;

/** Keeps an index fresh from a watcher's hints. */
export class Keeper {
  private readonly watcher: Watcher;
  /** The latest whole scan, while its rules and folders can be relied on. */
  private rules: { scan: ProjectScan; stamps: string } | undefined;
  private ruleFiles: string[] = [];
  private timer: NodeJS.Timeout | undefined;
  private waitingSince: number | undefined;
  private lastFailure = '';
  private isClosed = false;

  constructor(
    private readonly root: string,
    private readonly updater: Updater,
    private readonly options: Required<WatchOptions>,
  ) {
    this.watcher = new Watcher(root, dataFolderOf(root), {
      onEvent: () => this.debounce(),
      onWarning: options.onWarning,
    });
    void this.runInBackground();
  }

  async run(kind: ThreadJob['kind'], options: WorkOptions): Promise<SyncReport> {
    await this.watcher.barrier();
    // A job may look twice, and must not forget the second time what the first look spent.
    let scope: Set<string> | undefined = kind === 'catchUp' ? new Set() : undefined;
    const survey = (whole: boolean): Survey => {
      const hints = this.watcher.take();
      const { rules } = this;
      if (!whole && scope && hints && rules && this.stillHolds(rules.stamps, hints)) {
        for (const path of hints) scope.add(path);
        return surveySome(rules.scan, [...scope]);
      }
      scope = undefined;
      return this.surveyAll();
    };
    const report = await this.updater.run({ ...options, rebuild: kind === 'rebuild', survey });
    if (report.added.length + report.changed.length + report.removed.length > 0) this.options.onSync(report);
    return report;
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
    this.watcher.close();
  }

  /** Whether these hints are all about single files, under the same rules as before. */
  private stillHolds(stamps: string, hints: ReadonlySet<string>): boolean {
    for (const path of hints)
      if (changesRules(path) || this.rules?.scan.consulted.has(path) || statOf(`${this.root}/${path}`)?.isDirectory())
        return false;
    return stampsOf(this.ruleFiles) === stamps;
  }

  private surveyAll(): Survey {
    // Stamps and watches vouch only for a scan that came after them. Where either is new, another scan must follow.
    const stamps = stampsOf(this.ruleFiles);
    const found = scan(this.root);
    const hasNewFolders = this.watcher.follow(found.folders);
    const isSettled = !hasNewFolders && found.ruleFiles.join('\0') === this.ruleFiles.join('\0');
    this.ruleFiles = found.ruleFiles;
    this.rules = isSettled ? { scan: found, stamps } : undefined;
    if (!isSettled) this.debounce();
    return surveyOf(found);
  }

  private debounce(): void {
    const now = performance.now();
    this.waitingSince ??= now;
    if (now - this.waitingSince < LONGEST_WAIT_MS) this.schedule(QUIET_MS);
  }

  private schedule(milliseconds: number): void {
    clearTimeout(this.timer);
    if (!this.isClosed) this.timer = setTimeout(() => this.runInBackground(), milliseconds);
  }

  private async runInBackground(): Promise<void> {
    this.waitingSince = undefined;
    let failure = '';
    try {
      await this.run('catchUp', {});
    } catch (error) {
      failure = error instanceof Error ? error.message : String(error);
      if (failure !== this.lastFailure && !this.isClosed) this.options.onWarning(failure);
    }
    this.lastFailure = failure;
    if (this.waitingSince === undefined && (failure || this.watcher.isBlind)) this.schedule(POLL_MS);
  }
}

function stampsOf(paths: readonly string[]): string {
  return paths.map(stampOf).join();
}

/** Follows links, as git does for its own settings. */
function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : '';
  } catch {
    return '';
  }
}
