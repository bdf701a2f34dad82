import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';

/** With more cores than this, the engine's background work finds an idle one. */
const FEW_CORES = 4;

/**
 * For a process that builds one index and ends. Each thread optimises the same code for itself, and with every core
 * busy, inlining costs more to compile than it saves. Servers and the library keep the engine's defaults.
 */
export function tuneEngineForOneIndex(): void {
  if (availableParallelism() > FEW_CORES) return;
  setFlagsFromString('--no-turbo-inlining');
  setFlagsFromString('--no-parallel-scavenge');
}
