import type { Command } from 'commander';
import { findIndexedRoot, findRoot, refuseBroadRoot } from '../../project/root.js';
import { indexed } from '../../questions/indexed.js';
import { createIndex } from '../../sync/open.js';
import { tunedForOneIndex } from '../engine.js';
import { workersOption } from '../options.js';
import { withProgress } from '../progress.js';
import { using } from '../project.js';
import { printAnswer } from '../question.js';
import type { InitFlags } from './init.js';

function rebuild(path = '.', { force = false, worktree, workers }: InitFlags): Promise<void> {
  const known = worktree ? findIndexedRoot(path) : undefined;
  const root = known ?? findRoot(path, { worktree });
  if (!known) refuseBroadRoot(root, force);
  return using(createIndex(root, { force, isForRebuild: true }), async (index) => {
    const report = await withProgress((work) => index.rebuild({ ...tunedForOneIndex(work), workers, mayBlock: true }));
    await printAnswer(index, indexed(report), {}, { path: root, sync: false });
  });
}

export function define(command: Command): void {
  command
    .description('build the index anew, creating it if there is none')
    .argument('[path]', 'a folder of the project')
    .option('-f, --force', "allow the home folder or /, and move another program's database aside")
    .option('--no-worktree', "index this folder, not the top of git's work tree")
    .addOption(workersOption())
    .action(rebuild);
}
