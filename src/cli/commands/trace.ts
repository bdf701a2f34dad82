import type { Command } from 'commander';
import { traceQuestion } from '../../render/trace.js';
import { ask, asking, type QuestionFlags, SYMBOL } from '../question.js';

export function define(command: Command): void {
  command
    .description('how one symbol or route reaches another, or its main flows')
    .argument('<from>', SYMBOL)
    .argument('[to]', 'a symbol');
  asking(command).action((from: string, to: string | undefined, flags: QuestionFlags) =>
    ask(flags, traceQuestion(from, to)),
  );
}
