// The thread behind `IndexThread`.
import { parentPort, workerData } from 'node:worker_threads';
import { UserError } from '../errors.js';
import type { Failure, FromThread, ThreadData, ToThread } from '../sync/index-thread.js';
import { Keeper } from '../sync/keeper.js';
import { surveyAll } from '../sync/plan.js';
import type { Progress, SyncReport } from '../sync/project-index.js';
import { Updater } from '../sync/updater.js';

const PROGRESS_INTERVAL_MS = 40;
const PULSE_MS = 1000;

const port = parentPort;
if (!port) throw new Error('This module runs only as a worker thread.');
const { root, watch, closed, replies, pulse } = workerData as ThreadData;
const post = (message: FromThread): void => port.postMessage(message);
const running = new Map<number, AbortController>();
const updater = new Updater(root);
const keeper = watch
  ? new Keeper(root, updater, {
      onSync: (report) => post({ type: 'synced', report }),
      onWarning: (message) => post({ type: 'warning', message }),
    })
  : undefined;

/** Passes on the first and last step of each phase, and some between. */
function progressReporter(id: number): (progress: Progress) => void {
  let last = { phase: '', time: 0 };
  return (progress) => {
    const time = performance.now();
    const isDue = progress.phase !== last.phase || time - last.time > PROGRESS_INTERVAL_MS;
    if (!isDue && progress.current < progress.total) return;
    last = { phase: progress.phase, time };
    post({ type: 'progress', id, progress });
  };
}

function start(
  { id, job, workers, wantsProgress }: ToThread & { type: 'run' },
  signal: AbortSignal,
): Promise<SyncReport> {
  const options = { signal, workers, onProgress: wantsProgress ? progressReporter(id) : undefined };
  if (keeper) return keeper.run(job.kind, options);
  const surveys = job.survey ? [job.survey] : [];
  return updater.run({ ...options, rebuild: job.kind === 'rebuild', survey: () => surveys.pop() ?? surveyAll(root) });
}

function failureOf(error: unknown): Failure {
  if (error instanceof UserError) return { code: error.code, reason: error.reason, remedy: error.remedy };
  return { bug: error instanceof DOMException ? new Error(error.message) : error };
}

function beat(): void {
  Atomics.add(pulse, 0, 1);
  Atomics.notify(pulse, 0);
}

async function catchUpNow(): Promise<void> {
  const beating = setInterval(beat, PULSE_MS);
  replies.postMessage(await keeper?.run('catchUp', {}).then(() => undefined, failureOf));
  clearInterval(beating);
  beat();
}

port.on('message', async (message: ToThread) => {
  if (message.type === 'cancel') running.get(message.id)?.abort();
  else if (message.type === 'catchUpNow') await catchUpNow();
  else if (message.type === 'close') {
    keeper?.close();
    const idle = updater.close();
    Atomics.store(closed, 0, 1);
    Atomics.notify(closed, 0);
    await idle;
    port.close();
  } else {
    const { id } = message;
    const controller = new AbortController();
    running.set(id, controller);
    try {
      post({ type: 'done', id, report: await start(message, controller.signal) });
    } catch (error) {
      post({ type: 'failed', id, failure: failureOf(error) });
    } finally {
      running.delete(id);
    }
  }
});
