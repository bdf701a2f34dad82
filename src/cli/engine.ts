import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';

/** With more cores than this, the engine's background work finds an idle one. */
const FEW_CORES = 4;

/**
 * For a process that builds one index and ends, with every core busy: the engine's helpers then only take turns with
 * the work. Servers and the library keep the engine's defaults.
 */
export function tuneEngineForOneIndex(): void {
  if (availableParallelism() > FEW_CORES) return;
  setFlagsFromString('--no-parallel-scavenge');
  // Inlining all but the smallest functions doubles the optimiser's work, in each thread, for code that runs only seconds.
  setFlagsFromString('--max-inlined-bytecode-size=30');
  // Node 20 has no cheap optimiser, so only hotter code is worth the costly one. Later engines lack this flag.
  if (process.versions.v8.startsWith('11.')) setFlagsFromString('--interrupt-budget=300000');
}
