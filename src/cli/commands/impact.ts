import type { Command } from 'commander';
import { DEFAULT_DEPTH, GREATEST_DEPTH } from '../../query/impact.js';
import { type ImpactRequest, prepareImpact } from '../../render/impact.js';
import { integer, limitOption } from '../options.js';
import { ask, asking, type QuestionFlags, SYMBOL } from '../question.js';

export function define(command: Command): void {
  command
    .description('what can break if a symbol changes, or what a branch has changed, and which tests to run')
    .argument('[symbol]', SYMBOL)
    .option('-d, --depth <n>', 'how many hops to follow', integer(1, GREATEST_DEPTH), DEFAULT_DEPTH)
    .option('--since <ref>', 'compare the work tree with its merge base with this revision')
    .addOption(limitOption());
  asking(command).action((symbol: string | undefined, flags: QuestionFlags & ImpactRequest) =>
    ask(flags, (root) => prepareImpact(root, { ...flags, symbol })),
  );
}
