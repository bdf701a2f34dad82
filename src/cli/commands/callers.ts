import type { Command } from 'commander';
import { callersQuestion } from '../../render/callers.js';
import { limitOption } from '../options.js';
import { ask, asking, type QuestionFlags, SYMBOL } from '../question.js';

export function define(command: Command): void {
  command
    .description('every use of a symbol, with its line of code')
    .argument('<symbol>', SYMBOL)
    .addOption(limitOption())
    .option('--include-unresolved', 'the same as --include unresolved');
  asking(command).action((symbol: string, flags: QuestionFlags) => ask(flags, callersQuestion(symbol)));
}
