import type { Command } from 'commander';
import { findRoot, refuseBroadRoot } from '../../project/root.js';
import { indexed } from '../../questions/indexed.js';
import { createIndex } from '../../sync/open.js';
import { tunedForOneIndex } from '../engine.js';
import { workersOption } from '../options.js';
import { withProgress } from '../progress.js';
import { using } from '../project.js';
import { printAnswer } from '../question.js';

export interface InitFlags {
  force?: boolean;
  worktree?: boolean;
  workers?: number;
}

export function init(path: string | undefined, { force = false, worktree, workers }: InitFlags): Promise<void> {
  const root = findRoot(path ?? '.', { worktree });
  refuseBroadRoot(root, force);
  return using(createIndex(root, { force }), async (index) => {
    const report = await withProgress((work) => index.sync({ ...tunedForOneIndex(work), workers, mayBlock: true }));
    await printAnswer(index, indexed(report), {}, { path: root, sync: false });
  });
}

export function define(command: Command): void {
  command
    .description('create the index of a project; safe to repeat')
    .argument('[path]', 'a folder of the project')
    .option('-i, --index', 'build the index (it always does)')
    .option('-y, --yes', 'ask nothing (it never does)')
    .option('-f, --force', "allow the home folder or /, and move another program's database aside")
    .option('--no-worktree', "index this folder, not the top of git's work tree")
    .addOption(workersOption())
    .action(init);
}
