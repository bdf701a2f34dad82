import type { Command } from 'commander';
import { nodeQuestion } from '../../render/node.js';
import { ask, asking, type QuestionFlags } from '../question.js';

export function define(command: Command): void {
  command
    .description('one symbol with its source and neighbours, or the outline of a class or a file')
    .argument('<symbol>', 'a symbol or a file')
    .option('--code', 'give the source of a class or a file too')
    .option('--no-code', 'leave the source out');
  asking(command).action((symbol: string, flags: QuestionFlags & { code?: boolean }) =>
    ask(flags, nodeQuestion(symbol, flags.code)),
  );
}
