import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { dataFolderOf, removeDataFolder } from '../../project/data-folder.js';
import { findIndexedRoot, findRoot } from '../../project/root.js';
import { printable } from '../../render/text.js';
import { print } from '../output.js';

function uninit(path = '.'): void {
  const [here, top] = [findRoot(path, { worktree: false }), findRoot(path)];
  const nearest = findIndexedRoot(path);
  // An index above this work tree is another project's.
  const isOurs = nearest !== undefined && (nearest.length >= top.length || !existsSync(join(top, '.git')));
  const root = existsSync(dataFolderOf(here)) ? here : isOurs ? nearest : top;
  print(printable(removeDataFolder(root) ? `Removed ${dataFolderOf(root)}` : `${root} has no index.`));
}

export function define(command: Command): void {
  command
    .description("remove a project's index")
    .argument('[path]', 'a folder of the project')
    .option('-y, --yes', 'ask nothing (it never does)')
    .option('-f, --force', 'the same as --yes')
    .action(uninit);
}
