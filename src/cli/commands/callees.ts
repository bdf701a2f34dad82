import type { Command } from 'commander';
import { calleesQuestion } from '../../render/callees.js';
import { limitOption } from '../options.js';
import { ask, asking, type QuestionFlags, SYMBOL } from '../question.js';

export function define(command: Command): void {
  command
    .description('what a symbol calls')
    .argument('<symbol>', SYMBOL)
    .addOption(limitOption())
    .option('--include-unresolved', 'the same as --include unresolved');
  asking(command).action((symbol: string, flags: QuestionFlags) => ask(flags, calleesQuestion(symbol)));
}
