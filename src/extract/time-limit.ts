// A grammar's scanner is foreign code that can loop forever. Only the engine can stop that in the thread that runs it.
import { type Context, createContext, Script } from 'node:vm';

let milliseconds: number | undefined = 10_000;
let watched: { context: Context; script: Script } | undefined;

/** For this thread. Undefined lifts the limit. */
export function setTimeLimit(limit: number | undefined): void {
  milliseconds = limit;
}

/** Throws if `work` has to be stopped. */
export function withinTimeLimit<T>(work: () => T): T {
  if (milliseconds === undefined) return work();
  watched ??= { context: createContext(), script: new Script('work()') };
  watched.context.work = work;
  try {
    return watched.script.runInContext(watched.context, { timeout: milliseconds }) as T;
  } finally {
    watched.context.work = undefined;
  }
}
