import type { Command } from 'commander';
import { filesQuestion } from '../../render/files.js';
import { integer } from '../options.js';
import { ask, asking, type QuestionFlags } from '../question.js';

export function define(command: Command): void {
  command
    .description('the tree of indexed files')
    .option('--filter <pattern>', 'a part of the path, or a glob')
    .option('--max-depth <n>', 'sum up the folders at this depth (default: as deep as fits)', integer(1, 100));
  asking(command).action((flags: QuestionFlags & { filter?: string; maxDepth?: number }) =>
    ask(flags, filesQuestion(flags.filter, flags.maxDepth)),
  );
}
