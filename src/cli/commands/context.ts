import { type Command, Option } from 'commander';
import { contextQuestion } from '../../render/context.js';
import { integer } from '../options.js';
import { ask, asking, type QuestionFlags } from '../question.js';

interface ContextFlags extends QuestionFlags {
  maxNodes?: number;
  code: boolean;
  format?: 'markdown' | 'json';
}

export function define(command: Command): void {
  command
    .description('the code to read for a task in plain words')
    .argument('<task...>', 'what you want to change or fix')
    .option('-n, --max-nodes <n>', 'the most places to give', integer(1, 100))
    .option('--no-code', 'give the places without their source')
    .addOption(new Option('-f, --format <format>', '(default: markdown)').choices(['markdown', 'json']));
  asking(command).action((words: string[], { maxNodes, code, format, ...flags }: ContextFlags) =>
    ask(
      { ...flags, json: flags.json || format === 'json' },
      contextQuestion(words.join(' '), { maxNodes, includeCode: code, page: flags.page }),
    ),
  );
}
