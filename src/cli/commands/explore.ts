import type { Command } from 'commander';
import { exploreQuestion } from '../../render/explore.js';
import { ask, asking, type QuestionFlags } from '../question.js';

export function define(command: Command): void {
  command
    .description('how something works: the flow in order, then its source')
    .argument('<question...>', 'a question in plain words, or the names of symbols');
  asking(command).action((words: string[], flags: QuestionFlags) =>
    ask(flags, exploreQuestion(words.join(' '), flags.page)),
  );
}
