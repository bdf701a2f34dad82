import type { Command } from 'commander';
import { traceQuestion } from '../../render/trace.js';
import { type DiagramFlags, formatOption, inFormat } from '../diagram.js';
import { ask, asking, SYMBOL } from '../question.js';

export function define(command: Command): void {
  command
    .description('how one symbol or route reaches another, or its main flows')
    .argument('<from>', SYMBOL)
    .argument('[to]', 'a symbol')
    .addOption(formatOption());
  asking(command).action((from: string, to: string | undefined, flags: DiagramFlags) =>
    ask(flags, () => inFormat(flags, traceQuestion(from, to), (charts) => charts.traceChart)),
  );
}
