import { setTimeout as sleep } from 'node:timers/promises';
import { buildInfo } from '../assets.js';
import type { SyncReport } from './project-index.js';
import { clearName, dial, type Line, type Listener, listen } from './socket.js';

/** A host that has not answered by then is busy or stopped, and the asker looks at the disk itself. */
const HOST_PATIENCE_MS = 750;
/** Followers wait a random part of this before taking over, so that they seldom try at the same moment. */
const TAKEOVER_SPREAD_MS = 40;
const ELECTION_ROUNDS = 3;

interface Request {
  id: number;
  recipe: string;
}
type Notice = { id: number; isFresh: boolean } | { report: SyncReport };

/** A connection to the process that hosts the project's watcher. */
export class Host {
  private readonly waiting = new Map<number, (isFresh: boolean) => void>();
  private line: Line<Request> | undefined;
  private lastId = 0;

  /** Undefined if no process hosts. */
  static async reach(
    path: string,
    events: { onSync?: (report: SyncReport) => void; onLoss?: () => void } = {},
  ): Promise<Host | undefined> {
    const host = new Host();
    host.line = await dial<Request, Notice>(
      path,
      (notice) => ('report' in notice ? events.onSync?.(notice.report) : host.waiting.get(notice.id)?.(notice.isFresh)),
      () => {
        for (const settle of host.waiting.values()) settle(false);
        events.onLoss?.();
      },
    );
    return host.line && host;
  }

  /** Whether the host vouches that the index holds every edit made before this call. */
  catchUp(): Promise<boolean> {
    const id = ++this.lastId;
    return new Promise((resolve) => {
      const settle = (isFresh: boolean): void => {
        clearTimeout(timer);
        this.waiting.delete(id);
        resolve(isFresh);
      };
      const timer = setTimeout(settle, HOST_PATIENCE_MS, false);
      this.waiting.set(id, settle);
      this.line?.send({ id, recipe: buildInfo().recipe });
    });
  }

  close(): void {
    this.line?.close();
  }
}

export interface Duties {
  /** This process is the host from now on. */
  startWatching(): void;
  catchUp(): Promise<unknown>;
  /** The host, another process, has updated the index. */
  onSync(report: SyncReport): void;
}

/**
 * A long-running process's place among those of one project: the first hosts, and the others follow it until it is
 * gone. Two hosts at once, after a close race, waste work and harm nothing: SQLite's lock is what orders writers.
 */
export class Sharing {
  /** Set while this process follows another. */
  host: Host | undefined;
  isHosting = false;
  /** Settles when this process hosts or follows. */
  settled: Promise<void>;
  private listener: Listener<Notice> | undefined;
  private isClosed = false;

  /** Without a `path`, this process watches alone. */
  constructor(
    private readonly path: string | undefined,
    private readonly duties: Duties,
  ) {
    this.settled = this.join();
  }

  announce(report: SyncReport): void {
    this.listener?.broadcast({ report });
  }

  close(): void {
    this.isClosed = true;
    this.host?.close();
    this.listener?.close();
  }

  private async join(): Promise<void> {
    const { path } = this;
    for (let round = 0; path && round < ELECTION_ROUNDS && !this.isClosed; round++) {
      const listener = await listen<Notice, Request>(path, (request, line) => void this.serve(request, line));
      if (listener === 'unavailable') break;
      if (listener !== 'taken') {
        this.listener = listener;
        break;
      }
      this.host = await Host.reach(path, { onSync: this.duties.onSync, onLoss: () => this.takeOver() });
      if (this.host) break;
      clearName(path);
    }
    this.isHosting = !this.host && !this.isClosed;
    if (this.isClosed) this.close();
    if (this.isHosting) this.duties.startWatching();
  }

  private takeOver(): void {
    this.host = undefined;
    if (!this.isClosed) this.settled = sleep(Math.random() * TAKEOVER_SPREAD_MS).then(() => this.join());
  }

  /** After any failure the asker does the work itself, and so meets the error in its own terms. */
  private async serve({ id, recipe }: Request, line: Line<Notice>): Promise<void> {
    let isFresh = recipe === buildInfo().recipe;
    try {
      if (isFresh) await this.duties.catchUp();
    } catch {
      isFresh = false;
    }
    line.send({ id, isFresh });
  }
}
