import type { Command } from 'commander';
import { changesOf } from '../../render/reports.js';
import { workersOption } from '../options.js';
import { print } from '../output.js';
import { withProgress } from '../progress.js';
import { openProject, using } from '../project.js';

export function define(command: Command): void {
  command
    .description('bring the index up to the disk')
    .argument('[path]', 'a folder of the project')
    .option('-q, --quiet', 'print nothing, as for a git hook')
    .addOption(workersOption())
    .action((path: string | undefined, { quiet, workers }: { quiet?: boolean; workers?: number }) =>
      using(openProject(path), async (index) => {
        if (quiet) await index.sync({ workers });
        else print(`Synced: ${changesOf(await withProgress((work) => index.sync({ ...work, workers })))}`);
      }),
    );
}
