// What every question has in common at the command line.
import type { Command } from 'commander';
import { type Question, type RespondOptions, respond } from '../render/respond.js';
import { FEWEST_TOKENS, INCLUDES, type Voice } from '../render/view.js';
import type { ProjectIndex } from '../sync/project-index.js';
import { integer, listOf } from './options.js';
import { print } from './output.js';
import { withProgress } from './progress.js';
import { openProject, using } from './project.js';

export interface QuestionFlags extends Omit<RespondOptions, 'voice'> {
  path?: string;
  includeUnresolved?: boolean;
}

export const SYMBOL = 'save, Repo.save, src/repo.ts:Repo.save, src/repo.ts:42 or "POST /login"';

function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./:@+-]*$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export const COMMAND_LINE: Voice = {
  option: (name, value) => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${value}`,
  call: (question, argument) => (argument ? `${question} ${shellWord(argument)}` : `codegraph ${question}`),
};

/** Adds the flags of anything that reads the index. */
export function reading(command: Command): Command {
  return command
    .option('-j, --json', 'print JSON')
    .option('-p, --path <folder>', 'a folder of the project (default: the current one)')
    .option('--no-sync', 'answer from the index as it stands');
}

/** Adds the flags that every question takes. */
export function asking(command: Command): Command {
  return reading(command)
    .option('--max-tokens <n>', 'the most that the answer may take', integer(FEWEST_TOKENS, 10_000_000))
    .option('--page <n>', 'a further page of a long answer', integer(1, 100_000))
    .option('--anchors', 'write the commit after every file:line')
    .option('--include <what>', `list what is only counted by default: ${INCLUDES.join(', ')}`, listOf(INCLUDES));
}

export function answerTo<T extends object>(
  index: ProjectIndex,
  question: Question<T>,
  flags: QuestionFlags,
): Promise<string> {
  const include = [...(flags.include ?? []), ...(flags.includeUnresolved ? (['unresolved'] as const) : [])];
  return withProgress((work) => respond(index, question, { ...flags, ...work, include, voice: COMMAND_LINE }));
}

/** Prints the answer to a question, or to one that must first be prepared for the project. */
export function ask<T extends object>(
  flags: QuestionFlags,
  question: Question<T> | ((root: string) => Promise<Question<T>>),
): Promise<void> {
  return using(openProject(flags.path), async (index) => {
    print(await answerTo(index, typeof question === 'function' ? await question(index.root) : question, flags));
  });
}
