import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { builtFile } from '../assets.js';
import type { Outcome, Project, Task } from './extract-task.js';

/** Up to this many bytes are parsed by the calling thread, in about the time that a worker takes to start. */
const INLINE_BYTES = 200_000;
/** A further worker pays for its start, and for warming up its own compiler, from about this many bytes. */
const BYTES_PER_WORKER = 400_000;
/** One thread stores all results, and more workers than this would only wait for it. */
const MAX_WORKERS = 8;
/** Tasks that a worker holds, so that it never waits for the next. This also bounds the results in flight. */
const QUEUE_LENGTH = 16;
const SECONDS_PER_FILE = 30;
const HEAP_MB = 512;
/** Syntax trees are walked by recursion. */
export const STACK_MB = 16;

export interface PoolOptions {
  workers?: number;
  signal?: AbortSignal;
  /** The worker's module, and how long one file may take. */
  script?: string;
  secondsPerFile?: number;
}

type SizedTask = Task & { size: number };

let inlineParserIsPoisoned = false;

/** Hands each task's outcome to `accept`, in any order. A file that ends or stalls its worker is skipped. */
export async function extractAll<T extends SizedTask>(
  project: Project,
  tasks: readonly T[],
  accept: (task: T, outcome: Outcome) => void,
  options: PoolOptions = {},
): Promise<void> {
  const bytes = tasks.reduce((sum, task) => sum + task.size, 0);
  let done = 0;
  if (options.workers === undefined && bytes <= INLINE_BYTES) {
    for (const task of tasks) {
      const outcome = await tryInline(project, task);
      options.signal?.throwIfAborted();
      if (!outcome) break;
      accept(task, outcome);
      done++;
    }
  }
  if (done === tasks.length) return;
  const wanted = options.workers ?? Math.min(availableParallelism(), MAX_WORKERS, Math.ceil(bytes / BYTES_PER_WORKER));
  const count = Math.max(1, Math.min(wanted, tasks.length - done));
  const waiting = tasks.slice(done).reverse();
  const failure = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, failure.signal]) : failure.signal;
  const queueLength = Math.min(QUEUE_LENGTH, Math.ceil(waiting.length / count));
  async function lane(): Promise<void> {
    while (waiting.length > 0 && !signal.aborted) {
      await runWorker(project, waiting, queueLength, accept, { ...options, signal });
    }
  }
  await Promise.all(Array.from({ length: count }, () => lane().catch((error) => failure.abort(error))));
  signal.throwIfAborted();
}

/** Undefined leaves the verdict to a worker, which has the deeper stack: the graph must not depend on the thread. */
async function tryInline(project: Project, task: Task): Promise<Outcome | undefined> {
  if (inlineParserIsPoisoned) return undefined;
  const { runTask } = await import('./extract-task.js');
  try {
    return await runTask(project, task);
  } catch {
    inlineParserIsPoisoned = true;
    return undefined;
  }
}

/** Takes tasks from the end of `waiting` until none is left or the worker dies. Settles when its thread has ended. */
function runWorker<T extends SizedTask>(
  project: Project,
  waiting: T[],
  queueLength: number,
  accept: (task: T, outcome: Outcome) => void,
  { signal, script, secondsPerFile = SECONDS_PER_FILE }: PoolOptions & { signal: AbortSignal },
): Promise<void> {
  const worker = new Worker(script ?? builtFile('extract-worker.js'), {
    workerData: project,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: 16, stackSizeMb: STACK_MB },
  });
  const held: T[] = [];
  let isReady = false;
  let cause = 'the parser stopped';
  let failure: unknown;
  // Counted in ticks, because the clock also runs while the machine sleeps or this thread is busy.
  let silentSeconds = 0;
  const stop = (): void => void worker.terminate();
  const watchdog = setInterval(() => {
    if (++silentSeconds <= secondsPerFile) return;
    cause = `parsing took longer than the limit of ${secondsPerFile} s`;
    stop();
  }, 1000);
  signal.addEventListener('abort', stop);

  function feed(): void {
    while (held.length < queueLength && waiting.length > 0) {
      const task = waiting.pop() as T;
      held.push(task);
      worker.postMessage({ path: task.path, language: task.language } satisfies Task);
    }
    if (held.length === 0) stop();
  }

  async function blameFirstTask(): Promise<void> {
    const task = held.shift();
    if (!task) return;
    if (!isReady) throw new Error(`A parsing thread could not start: ${cause}`);
    waiting.push(...held.reverse());
    accept(task, (await import('./extract-task.js')).unparsed(project, task.path, cause));
  }

  worker.on('message', (message: Outcome | 'ready') => {
    silentSeconds = 0;
    if (message === 'ready') isReady = true;
    else if (!signal.aborted && failure === undefined) {
      try {
        accept(held.shift() as T, message);
        feed();
      } catch (error) {
        failure = error;
        stop();
      }
    }
  });
  worker.on('error', (error: NodeJS.ErrnoException) => {
    cause =
      error?.code === 'ERR_WORKER_OUT_OF_MEMORY'
        ? `parsing needed more than the limit of ${HEAP_MB} MB`
        : `the parser failed: ${String(error?.message ?? error).split('\n')[0]}`;
  });
  feed();
  // Messages that a worker sent before it died arrive ahead of its exit, so the first task still held is the culprit.
  return new Promise((resolve) => worker.once('exit', resolve)).then(async () => {
    clearInterval(watchdog);
    signal.removeEventListener('abort', stop);
    if (failure !== undefined) throw failure;
    if (!signal.aborted) await blameFirstTask();
  });
}
