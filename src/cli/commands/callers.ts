import type { Command } from 'commander';
import { callersQuestion } from '../../render/callers.js';
import { type DiagramFlags, formatOption, inFormat } from '../diagram.js';
import { limitOption } from '../options.js';
import { ask, asking, SYMBOL } from '../question.js';

export function define(command: Command): void {
  command
    .description('every use of a symbol, with its line of code')
    .argument('<symbol>', SYMBOL)
    .addOption(limitOption())
    .option('--include-unresolved', 'the same as --include unresolved')
    .addOption(formatOption());
  asking(command).action((symbol: string, flags: DiagramFlags) =>
    ask(flags, () => inFormat(flags, callersQuestion(symbol), (charts) => charts.callersChart)),
  );
}
