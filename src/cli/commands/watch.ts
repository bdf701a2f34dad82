import type { Command } from 'commander';
import { changesOf } from '../../render/reports.js';
import { printable, some } from '../../render/text.js';
import type { SyncReport } from '../../sync/project-index.js';
import { print, warn } from '../output.js';
import { withProgress } from '../progress.js';
import { openProject, using } from '../project.js';

function onSync(report: SyncReport): void {
  const paths = [...report.added, ...report.changed, ...report.removed];
  if (paths.length > 0) print(printable(`Synced: ${changesOf(report)}: ${some(paths, 120, (path) => path)}`));
}

function untilInterrupted(): Promise<void> {
  return new Promise((resolve) => {
    // A process that only follows another's watcher may hold nothing else open.
    const keepAlive = setInterval(() => {}, 2 ** 30);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      process.once(signal, () => {
        clearInterval(keepAlive);
        resolve();
      });
    }
  });
}

export function define(command: Command): void {
  command
    .description('keep the index up to the disk until interrupted')
    .argument('[path]', 'a folder of the project')
    .action((path: string | undefined) =>
      using(openProject(path), async (index) => {
        onSync(await withProgress((work) => index.sync(work)));
        index.watch({ onSync, onWarning: warn });
        const interrupted = untilInterrupted();
        warn(`Watching ${index.root}. Press Ctrl-C to stop.`);
        await interrupted;
      }),
    );
}
