import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import type { WorkOptions } from '../sync/project-index.js';

/** With more cores than this, the engine's background work finds an idle one. */
const FEW_CORES = 4;
/** How much a function must run before it is optimised. Parsing keeps every core busy; resolving leaves one free. */
const BUDGETS = { parsing: 300_000, resolving: 50_000 };

/** Node 20 has no cheap optimiser, so the costly one is made to do less. Later engines lack some of these flags. */
function setForNode20(...flags: string[]): void {
  if (process.versions.v8.startsWith('11.')) for (const flag of flags) setFlagsFromString(flag);
}

/**
 * For a process that builds one index and ends, where the engine's helpers only take turns with the work. Gives the
 * options to build it with. Servers and the library keep the engine's defaults.
 */
export function tunedForOneIndex(work: WorkOptions): WorkOptions {
  if (availableParallelism() > FEW_CORES) return work;
  setFlagsFromString('--no-parallel-scavenge');
  // Threads otherwise start with a young generation in which a file's syntax tree does not fit.
  setFlagsFromString('--min-semi-space-size=8');
  // Inlining all but the smallest functions doubles the optimiser's work, in each thread, for code that runs only seconds.
  setFlagsFromString('--max-inlined-bytecode-size=30');
  setForNode20('--no-turbo-escape', '--no-turbo-loop-peeling', '--no-turbo-load-elimination');
  setForNode20(`--interrupt-budget=${BUDGETS.parsing}`);
  return {
    ...work,
    onProgress(progress) {
      if (progress.phase === 'parsing' && progress.current === progress.total)
        setForNode20(`--interrupt-budget=${BUDGETS.resolving}`);
      work.onProgress?.(progress);
    },
  };
}
