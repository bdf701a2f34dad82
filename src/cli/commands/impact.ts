import type { Command } from 'commander';
import type { BranchResult } from '../../query/branch.js';
import { DEFAULT_DEPTH, GREATEST_DEPTH, type ImpactResult } from '../../query/impact.js';
import type { Ambiguity } from '../../query/select.js';
import { type ImpactRequest, prepareImpact } from '../../render/impact.js';
import type { Question } from '../../render/respond.js';
import { type DiagramFlags, formatOption, inFormat } from '../diagram.js';
import { integer, limitOption } from '../options.js';
import { ask, asking, SYMBOL } from '../question.js';

type Impact = ImpactResult | BranchResult;

export function define(command: Command): void {
  command
    .description('what can break if a symbol changes, or what a branch has changed, and which tests to run')
    .argument('[symbol]', SYMBOL)
    .option('-d, --depth <n>', 'how many hops to follow', integer(1, GREATEST_DEPTH), DEFAULT_DEPTH)
    .option('--since <ref>', 'compare the work tree with its merge base with this revision')
    .addOption(limitOption())
    .addOption(formatOption());
  asking(command).action((symbol: string | undefined, flags: DiagramFlags & ImpactRequest) =>
    ask(flags, async (root) => {
      const question = (await prepareImpact(root, { ...flags, symbol })) as Question<Impact | Ambiguity>;
      return inFormat<Impact>(flags, question, (charts) => charts.impactChart);
    }),
  );
}
