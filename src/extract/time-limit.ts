// A grammar's scanner, or a user's pattern, can loop forever. Only the engine can stop that in the thread that runs it.
import { type Context, createContext, Script } from 'node:vm';

let milliseconds: number | undefined = 10_000;
let watched: { context: Context; script: Script } | undefined;

/** For this thread. Undefined lifts the limit. */
export function setTimeLimit(limit: number | undefined): void {
  milliseconds = limit;
}

/** Throws if `work` has to be stopped. */
export function withinTime<T>(timeout: number, work: () => T): T {
  watched ??= { context: createContext(), script: new Script('work()') };
  watched.context.work = work;
  try {
    return watched.script.runInContext(watched.context, { timeout }) as T;
  } finally {
    watched.context.work = undefined;
  }
}

/** Within this thread's limit for parsing. */
export function withinTimeLimit<T>(work: () => T): T {
  return milliseconds === undefined ? work() : withinTime(milliseconds, work);
}
