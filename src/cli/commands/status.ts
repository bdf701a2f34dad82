import type { Command } from 'commander';
import { statusQuestion } from '../../render/status.js';
import { ask, asking, type QuestionFlags } from '../question.js';

export function define(command: Command): void {
  asking(command)
    .description('what the index holds, and what it had to leave out')
    .argument('[path]', 'a folder of the project')
    .action((path: string | undefined, flags: QuestionFlags) => ask({ path, ...flags }, statusQuestion));
}
