#!/usr/bin/env node
// Times each phase of a first index: seconds on the clock, and CPU seconds of all threads, the engine's own included.
// Usage, after a build: phases.mjs [--runs N] CHECKOUT...
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { median, nameOf, printRow } from './lib/data.mjs';
import { loadInternals } from './lib/internals.mjs';
import { removeIndex } from './lib/tools.mjs';

const { values, positionals: checkouts } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' }, once: { type: 'boolean' } },
});
const PHASES = ['Scan', 'Parse, lower, store', 'Resolve', 'Flow, routes', 'Indexes, commit'];

/** The phase that a report of progress belongs to, or starts. */
function phaseFrom({ phase, current, total }) {
  if (phase === 'scanning') return 0;
  if (phase === 'parsing') return current < total ? 1 : 2;
  if (phase === 'resolving') return current < total ? 2 : 3;
  return 4;
}

async function measure(root) {
  const { createIndex, tunedForOneIndex } = await loadInternals('sync/open', 'cli/engine');
  const now = () => {
    const { user, system } = process.cpuUsage();
    return [performance.now() / 1000, (user + system) / 1e6, process.resourceUsage().maxRSS / 1024];
  };
  removeIndex(root);
  const starts = [now()];
  const index = createIndex(root);
  const onProgress = (progress) => {
    while (starts.length <= phaseFrom(progress)) starts.push(now());
  };
  await index.sync({ ...tunedForOneIndex({ onProgress }), mayBlock: true });
  index.close();
  starts.push(now());
  return PHASES.map((_, phase) =>
    starts[phase + 1].map((end, clock) => (clock < 2 ? end - starts[phase][clock] : end)),
  );
}

if (values.once) console.log(JSON.stringify(await measure(resolve(checkouts[0]))));
else {
  printRow('Seconds / CPU seconds / peak MB so far', ...PHASES);
  for (const checkout of checkouts) {
    // A process for each run, so that each starts with a cold engine.
    const runs = Array.from({ length: Number(values.runs) }, () =>
      JSON.parse(execFileSync(process.execPath, [process.argv[1], '--once', checkout])),
    );
    const cell = (phase) =>
      [0, 1, 2].map((clock) => median(runs.map((run) => run[phase][clock])).toFixed(clock < 2 ? 2 : 0)).join(' / ');
    printRow(nameOf(checkout), ...PHASES.map((_, phase) => cell(phase)));
  }
}
