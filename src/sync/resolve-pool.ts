// For a first index or an update of some size, other threads resolve while the calling one stores their edges.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { builtFile } from '../assets.js';
import type { Solution } from '../facts/constraints.js';
import type { ResolvedFile } from '../resolve/workspace.js';
import { STACK_MB } from './extract-pool.js';
import { type PackedResolution, unpackResolution } from './packed-resolution.js';
import type { PackedWorkspace } from './packed-workspace.js';

/** Each thread decodes most summaries for itself, so a further one costs much memory. */
const MOST_THREADS = 3;
/** A further thread also warms up its own compiler, which pays from about this many files. */
const FILES_PER_THREAD = 1500;
/** Twice what a resolver may keep, and room for all files' constraints. */
const HEAP_MB = { resolver: 1536, solverPerFile: 0.02 };
const FILES_PER_MESSAGE = 16;
const MESSAGES_IN_FLIGHT = 8;

export type ResolveTask = { path: string; body: Uint8Array }[];
/** One file's constraints. After the last of them, `'solve'` is answered with a `Solution`. */
export type ConstraintsTask = { path: string; json: string };
export type ResolveReply = { path: string; result: PackedResolution | string }[];

export interface ResolveJob {
  workspace: PackedWorkspace;
  paths: readonly string[];
  body(path: string): Uint8Array;
  accept(path: string, result: ResolvedFile | string): void;
  /** Asked for when every file has been accepted. */
  constraints(): Iterable<ConstraintsTask>;
  /** Work of the calling thread, for when it would only wait. */
  whileStarting(): void;
  whileSolving(): void;
  signal: AbortSignal | undefined;
}

/** One of the threads then solves value flow too, since its resolver is warm. */
export async function resolveOnThreads(job: ResolveJob): Promise<Solution> {
  const { workspace, paths, body, accept, signal } = job;
  // One core is left for storing, and for the engine's compiling and collecting.
  const count = Math.min(
    Math.max(1, availableParallelism() - 1),
    MOST_THREADS,
    Math.ceil(paths.length / FILES_PER_THREAD),
  );
  // With a higher limit than is needed, the engine lets far more garbage pile up.
  const maxOldGenerationSizeMb = Math.ceil(HEAP_MB.resolver + HEAP_MB.solverPerFile * workspace.paths.length);
  const resourceLimits = { maxOldGenerationSizeMb, maxYoungGenerationSizeMb: 48, stackSizeMb: STACK_MB };
  const workers = Array.from(
    { length: count },
    () => new Worker(builtFile('resolve-worker.js'), { workerData: workspace, execArgv: [], resourceLimits }),
  );
  // Neighbouring files ask for the same things, so each thread has a stretch of its own, and then helps the slowest.
  const stretches = workers.map((_, i) =>
    paths.slice(Math.floor((i * paths.length) / count), Math.floor(((i + 1) * paths.length) / count)),
  );
  let done = 0;
  function feed(worker: Worker): void {
    const own = stretches[workers.indexOf(worker)] ?? [];
    const longest = stretches.reduce((a, b) => (b.length > a.length ? b : a));
    const batch = own.length > 0 ? own.splice(0, FILES_PER_MESSAGE) : longest.splice(-FILES_PER_MESSAGE);
    if (batch.length > 0) worker.postMessage(batch.map((path) => ({ path, body: body(path) })) satisfies ResolveTask);
  }
  try {
    await new Promise<void>((resolve, reject) => {
      for (const worker of workers) {
        worker.on('error', reject);
        worker.on('message', (reply: ResolveReply) => {
          try {
            signal?.throwIfAborted();
            feed(worker);
            for (const { path, result } of reply)
              accept(path, typeof result === 'string' ? result : unpackResolution(result));
            done += reply.length;
            if (done === paths.length) resolve();
          } catch (error) {
            reject(error);
          }
        });
        for (let i = 0; i < MESSAGES_IN_FLIGHT; i++) feed(worker);
      }
      job.whileStarting();
    });
    const solver = (workers[0] as Worker).removeAllListeners('message');
    for (const file of job.constraints()) solver.postMessage(file);
    solver.postMessage('solve');
    job.whileSolving();
    return (await once(solver, 'message', { signal }))[0];
  } finally {
    // After a failure, a reply that is still on its way must not reach a transaction that has ended.
    await Promise.all(workers.map((worker) => worker.removeAllListeners('message').terminate()));
  }
}
