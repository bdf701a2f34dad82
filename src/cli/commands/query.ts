import { type Command, Option } from 'commander';
import { SYMBOL_KINDS, type SymbolKind } from '../../facts/graph.js';
import { searchQuestion } from '../../render/search.js';
import { limitOption } from '../options.js';
import { ask, asking, type QuestionFlags } from '../question.js';

export function define(command: Command): void {
  command
    .description('find symbols by name')
    .argument('<text>', 'a name, or part of one')
    .addOption(new Option('-k, --kind <kind>', 'only symbols of this kind').choices(SYMBOL_KINDS))
    .addOption(limitOption());
  asking(command).action((text: string, flags: QuestionFlags & { kind?: SymbolKind }) =>
    ask(flags, searchQuestion(text, { kind: flags.kind })),
  );
}
