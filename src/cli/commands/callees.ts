import type { Command } from 'commander';
import { calleesQuestion } from '../../render/callees.js';
import { type DiagramFlags, formatOption, inFormat } from '../diagram.js';
import { limitOption } from '../options.js';
import { ask, asking, SYMBOL } from '../question.js';

export function define(command: Command): void {
  command
    .description('what a symbol calls')
    .argument('<symbol>', SYMBOL)
    .addOption(limitOption())
    .option('--include-unresolved', 'the same as --include unresolved')
    .addOption(formatOption());
  asking(command).action((symbol: string, flags: DiagramFlags) =>
    ask(flags, () => inFormat(flags, calleesQuestion(symbol), (charts) => charts.calleesChart)),
  );
}
