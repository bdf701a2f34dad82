import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { builtFile } from '../assets.js';
import { UserError } from '../errors.js';
import { STACK_MB } from './extract-pool.js';
import type { Survey } from './plan.js';
import type { Progress, SyncReport, WatchOptions, WorkOptions } from './project-index.js';

/** How long `close` waits for the thread to let go of the database. It does so by itself in any case. */
const CLOSING_MS = 1000;
/** `process.exit` terminates threads, and one that is inside SQLite's binding then aborts the process. */
const EXITING_MS = 10_000;

/** A blocked caller hears of no crash. It gives up on a thread whose pulse has stopped for this long. */
const SILENCE_MS = 180_000;

export interface ThreadJob {
  /** `catchUp` may rely on the watcher; `sync` compares every file. */
  kind: 'catchUp' | 'sync' | 'rebuild';
  /** A look at the whole disk that was just taken, to save another. */
  survey?: Survey;
}

export interface ThreadData {
  root: string;
  watch: boolean;
  /** Set to 1 by the thread when it has closed the database. */
  closed: Int32Array;
  /** For a caller that blocks: the thread posts to `replies`, and raises `pulse` then and while it lives. */
  replies: MessagePort;
  pulse: Int32Array;
}

export type ToThread =
  | { type: 'run'; id: number; job: ThreadJob; workers: number | undefined; wantsProgress: boolean }
  | { type: 'catchUpNow' }
  | { type: 'cancel'; id: number }
  | { type: 'close' };

/** A `UserError` loses its class between threads, so its fields travel instead. */
export type Failure = Pick<UserError, 'code' | 'reason' | 'remedy'> | { bug: unknown };

export type FromThread =
  | { type: 'progress'; id: number; progress: Progress }
  | { type: 'done'; id: number; report: SyncReport }
  | { type: 'failed'; id: number; failure: Failure }
  | { type: 'synced'; report: SyncReport }
  | { type: 'warning'; message: string };

interface Waiter extends WorkOptions {
  resolve(report: SyncReport): void;
  reject(error: unknown): void;
}

const running = new Set<IndexThread>();

function closeAll(): void {
  for (const thread of running) thread.close(EXITING_MS);
}

/** An updater, and a watcher if `watch` is given, on a thread of their own. */
export class IndexThread {
  isClosing = false;
  hasEnded = false;
  private readonly worker: Worker;
  private readonly waiting = new Map<number, Waiter>();
  private readonly closed = new Int32Array(new SharedArrayBuffer(4));
  private readonly pulse = new Int32Array(new SharedArrayBuffer(4));
  private readonly channel = new MessageChannel();
  private lastId = 0;

  constructor(
    root: string,
    private readonly watch?: WatchOptions,
  ) {
    const { closed, pulse, channel } = this;
    this.worker = new Worker(builtFile('index-worker.js'), {
      workerData: { root, watch: watch !== undefined, closed, pulse, replies: channel.port2 } satisfies ThreadData,
      transferList: [channel.port2],
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: 4096, maxYoungGenerationSizeMb: 32, stackSizeMb: STACK_MB },
    });
    let cause: unknown = new Error('The index was closed.');
    this.worker.on('message', (message: FromThread) => this.receive(message));
    this.worker.on('error', (error: NodeJS.ErrnoException) => {
      cause = error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory() : error;
      if (!this.isClosing) watch?.onWarning?.(`Watching stopped until the next question: ${(cause as Error).message}`);
    });
    if (running.size === 0) process.once('exit', closeAll);
    running.add(this);
    this.worker.on('exit', () => {
      running.delete(this);
      if (running.size === 0) process.off('exit', closeAll);
      this.hasEnded = true;
      for (const waiter of this.waiting.values()) waiter.reject(cause);
    });
  }

  async run(job: ThreadJob, options: WorkOptions): Promise<SyncReport> {
    const { signal, workers, onProgress } = options;
    signal?.throwIfAborted();
    const id = ++this.lastId;
    const cancel = (): void => this.post({ type: 'cancel', id });
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.waiting.set(id, { onProgress, resolve, reject });
        this.post({ type: 'run', id, job, workers, wantsProgress: onProgress !== undefined });
      });
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      this.waiting.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Lets the process end while the thread runs. */
  unref(): this {
    this.worker.unref();
    return this;
  }

  /** Blocks until the index holds every edit made before the call. */
  catchUpNow(): void {
    this.post({ type: 'catchUpNow' });
    for (;;) {
      const beat = Atomics.load(this.pulse, 0);
      const reply = receiveMessageOnPort(this.channel.port1) as { message: Failure | undefined } | undefined;
      if (reply?.message) throw errorOf(reply.message);
      if (reply) return;
      if (Atomics.wait(this.pulse, 0, beat, SILENCE_MS) === 'timed-out') throw outOfMemory();
    }
  }

  /** The thread is asked to end, not terminated: that could stop it inside SQLite. */
  close(patience = CLOSING_MS): void {
    if (this.hasEnded) return;
    if (!this.isClosing) this.post({ type: 'close' });
    this.isClosing = true;
    Atomics.wait(this.closed, 0, 0, patience);
  }

  private post(message: ToThread): void {
    this.worker.postMessage(message);
  }

  private receive(message: FromThread): void {
    switch (message.type) {
      case 'progress':
        this.waiting.get(message.id)?.onProgress?.(message.progress);
        break;
      case 'done':
        this.waiting.get(message.id)?.resolve(message.report);
        break;
      case 'failed':
        this.waiting.get(message.id)?.reject(errorOf(message.failure));
        break;
      case 'synced':
        if (!this.isClosing) this.watch?.onSync?.(message.report);
        break;
      case 'warning':
        if (!this.isClosing) this.watch?.onWarning?.(message.message);
        break;
    }
  }
}

function errorOf(failure: Failure): unknown {
  return 'bug' in failure ? failure.bug : new UserError(failure.code, failure.reason, failure.remedy);
}

function outOfMemory(): UserError {
  return new UserError(
    'out-of-memory',
    'Indexing ran out of memory.',
    'Leave some folders out with `exclude` in codegraph.json, or raise --max-old-space-size in NODE_OPTIONS.',
  );
}
