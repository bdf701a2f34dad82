import type { Command } from 'commander';
import { DEFAULT_DEPTH, GREATEST_DEPTH } from '../../query/impact.js';
import { impactQuestion } from '../../render/impact.js';
import { integer, limitOption } from '../options.js';
import { ask, asking, type QuestionFlags, SYMBOL } from '../question.js';

export function define(command: Command): void {
  command
    .description('what can break if a symbol changes, and which tests to run')
    .argument('<symbol>', SYMBOL)
    .option('-d, --depth <n>', 'how many hops to follow', integer(1, GREATEST_DEPTH), DEFAULT_DEPTH)
    .addOption(limitOption());
  asking(command).action((symbol: string, flags: QuestionFlags & { depth: number }) =>
    ask(flags, impactQuestion(symbol, { depth: flags.depth, guesses: flags.include?.includes('guesses') })),
  );
}
