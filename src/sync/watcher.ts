import { randomUUID } from 'node:crypto';
import { type FSWatcher, mkdirSync, readFileSync, statfsSync, statSync, unlinkSync, watch } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { touch } from '../store/index-file.js';

/** The kernel drops events past its queue without a word. So many at once are taken as a sign that it may have. */
const BURST = 1000;
/** A cookie's event takes microseconds. One that takes this long was lost. */
const COOKIE_PATIENCE_MS = 250;
/** NFS, SMB, CIFS, SMB2, FUSE (and so virtiofs), 9P, VirtualBox, Ceph and AFS report nothing that others write. */
const SHARED_FILE_SYSTEMS = new Set([
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x01021997, 0x786f4256, 0x00c36400, 0x5346414f,
]);

export interface WatcherEvents {
  onEvent(): void;
  /** Called at most once for each cause. */
  onWarning(message: string): void;
}

/**
 * Gathers the operating system's events as hints of where to look. Only inotify keeps the events of all folders in
 * one order, so only there can a cookie prove the hints complete. Elsewhere they merely say when to look everywhere.
 */
export class Watcher {
  /** Whether some changes raise no event, so that the disk must be compared from time to time. */
  isBlind = false;
  private readonly isOrdered = process.platform === 'linux';
  private readonly queueLength = this.isOrdered ? kernelQueueLength() : Number.POSITIVE_INFINITY;
  /** By folder on Linux; elsewhere one, for the whole tree. */
  private readonly watchers = new Map<string, FSWatcher>();
  private folders = new Set<string>();
  private cookieWatcher: FSWatcher | undefined;
  private readonly cookies = new Map<string, (hasArrived: boolean) => void>();
  private readonly cookieFolder: string;
  private readonly warned = new Set<string>();
  private hints = new Set<string>();
  private areHintsComplete = false;
  private events = 0;
  /** Which folder stood at the root's path when the watches were set. */
  private identity: string | undefined;

  constructor(
    private readonly root: string,
    dataFolder: string,
    private readonly listener: WatcherEvents,
  ) {
    this.cookieFolder = join(dataFolder, 'cookies');
    this.identity = identityOf(root);
  }

  /** Watches exactly these folders. True if one is new: what happened in it since it was read raised no event. */
  follow(folders: readonly string[]): boolean {
    this.folders = new Set(folders);
    if (this.isBlind) return false;
    for (const folder of this.watchers.keys()) if (!this.folders.has(folder)) this.drop(folder);
    const unwatched = (this.isOrdered ? folders : ['']).filter((folder) => !this.watchers.has(folder));
    for (const folder of unwatched) if (!this.isBlind) this.add(folder);
    return unwatched.length > 0 && !this.isBlind;
  }

  /** Settles when every change made before the call has become a hint, or the hints are known to be incomplete. */
  async barrier(): Promise<void> {
    // Moving a folder above the root raises no event at all.
    if (identityOf(this.root) !== this.identity) this.startOver();
    const canProve = this.isOrdered && !this.isBlind;
    if (!canProve || !(await this.passCookie())) this.areHintsComplete = false;
  }

  /** The paths at which something happened since the last call. Undefined if it may have happened anywhere. */
  take(): Set<string> | undefined {
    if (this.events >= this.queueLength) {
      this.warn('overflow', 'The system dropped file events in a burst, so the disk is being compared instead.');
    }
    // Among the lost events may be that of a folder's replacement, which leaves its watch on the old one.
    const isBurst = this.isBurst();
    if (isBurst && this.isOrdered) this.dropAll();
    const hints = this.areHintsComplete && !isBurst ? this.hints : undefined;
    this.hints = new Set();
    this.events = 0;
    this.areHintsComplete = this.isOrdered && !this.isBlind;
    return hints;
  }

  close(): void {
    this.isBlind = true;
    this.dropAll();
    this.giveUpCookies();
  }

  /** Watches follow a folder and not its path, so none of them holds once the root is another folder. */
  private startOver(): void {
    this.identity = identityOf(this.root);
    this.areHintsComplete = false;
    this.dropAll();
    this.giveUpCookies();
  }

  private isBurst(): boolean {
    return this.events >= Math.min(BURST, this.queueLength / 2);
  }

  private add(folder: string): void {
    const path = join(this.root, folder);
    try {
      if (this.isOrdered && SHARED_FILE_SYSTEMS.has(statfsSync(path).type)) {
        this.goBlind('this file system does not report what other machines write');
        return;
      }
      const watcher = watch(path, { recursive: !this.isOrdered }, (type, name) => this.note(folder, type, name));
      watcher.on('error', (error) => this.goBlind(error.message));
      this.watchers.set(folder, watcher);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === 'ENOSPC') this.goBlind('the limit fs.inotify.max_user_watches is reached');
      else if (code === 'EMFILE') this.goBlind('the limit on open files, or fs.inotify.max_user_instances, is reached');
      else if (code !== 'ENOENT' && code !== 'ENOTDIR') this.goBlind(message);
    }
  }

  private note(folder: string, type: string, name: string | null): void {
    // The root's own move or deletion is reported under its name. A new root may well get the same inode.
    if (folder === '' && type === 'rename' && name === basename(this.root)) {
      this.startOver();
      this.listener.onEvent();
      return;
    }
    const path = (folder ? `${folder}/${name}` : `${name}`).replaceAll(sep, '/');
    // A watch on the whole tree also hears ignored folders, the index's own among them.
    if (!this.isOrdered && !this.folders.has(path.slice(0, Math.max(0, path.lastIndexOf('/'))))) return;
    this.events++;
    if (!this.isBurst()) this.hints.add(path);
    // The cookie may be among the dropped. The wait lets the rest of the burst be counted first.
    else if (this.cookies.size > 0) setImmediate(() => this.giveUpCookies());
    if (name === null || this.folders.has(path)) this.areHintsComplete = false;
    if (type === 'rename' && this.watchers.has(path)) {
      for (const inner of this.watchers.keys()) if (inner === path || inner.startsWith(`${path}/`)) this.drop(inner);
    }
    this.listener.onEvent();
  }

  /** Makes a file and waits for its event, which stands behind all earlier ones in the kernel's queue. */
  private passCookie(): Promise<boolean> {
    const name = randomUUID();
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.giveUpCookies(), COOKIE_PATIENCE_MS);
      this.cookies.set(name, (hasArrived) => {
        clearTimeout(timer);
        this.cookies.delete(name);
        resolve(hasArrived);
      });
      try {
        this.cookieWatcher ??= this.watchCookies();
        touch(join(this.cookieFolder, name));
        unlinkSync(join(this.cookieFolder, name));
      } catch {
        this.giveUpCookies();
      }
    });
  }

  private watchCookies(): FSWatcher {
    try {
      mkdirSync(this.cookieFolder, { mode: 0o700 });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
    const watcher = watch(this.cookieFolder, (_type, name) => this.cookies.get(name ?? '')?.(true));
    return watcher.on('error', () => this.giveUpCookies());
  }

  /** The folder is watched anew for the next cookie, in case it was replaced. */
  private giveUpCookies(): void {
    this.cookieWatcher?.close();
    this.cookieWatcher = undefined;
    for (const settle of this.cookies.values()) settle(false);
  }

  private goBlind(cause: string): void {
    this.close();
    this.areHintsComplete = false;
    this.warn('blind', `Files cannot be watched: ${cause}. The disk is compared before each answer instead.`);
    this.listener.onEvent();
  }

  private warn(cause: string, message: string): void {
    if (!this.warned.has(cause)) this.listener.onWarning(message);
    this.warned.add(cause);
  }

  private drop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }

  private dropAll(): void {
    for (const folder of this.watchers.keys()) this.drop(folder);
  }
}

function identityOf(folder: string): string | undefined {
  try {
    const { dev, ino } = statSync(folder, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

function kernelQueueLength(): number {
  const usual = 16_384;
  try {
    return Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8')) || usual;
  } catch {
    return usual;
  }
}
