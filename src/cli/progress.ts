import type { Progress, WorkOptions } from '../sync/project-index.js';

const WIDTH = 24;
/** Quick work shows no bar, and a bar is redrawn no more often than this. */
const PAUSE_MS = 100;

/** Runs `work` with a progress bar on standard error, if that is a terminal. */
export async function withProgress<T>(work: (options: WorkOptions) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return work({});
  let drawnAt = performance.now();
  let isDrawn = false;
  const onProgress = ({ phase, current, total }: Progress): void => {
    if (performance.now() - drawnAt < PAUSE_MS) return;
    drawnAt = performance.now();
    isDrawn = true;
    const filled = total > 0 ? Math.round(WIDTH * Math.min(1, current / total)) : 0;
    process.stderr.write(`\r\x1b[K${phase.padEnd(9)} [${'#'.repeat(filled).padEnd(WIDTH, '-')}] ${current}/${total}`);
  };
  try {
    return await work({ onProgress });
  } finally {
    if (isDrawn) process.stderr.write('\r\x1b[K');
  }
}
