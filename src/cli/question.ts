// Makes a command of a question.
import { text as readAll } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { type Argument, checkArguments } from '../questions/arguments.js';
import { type AnyQuestion, argumentsOf } from '../questions/question.js';
import { type Request, respond } from '../questions/respond.js';
import { shellWord } from '../render/text.js';
import type { Voice } from '../render/view.js';
import type { ProjectIndex } from '../sync/project-index.js';
import { integer, listOf } from './options.js';
import { print, warn } from './output.js';
import { withProgress } from './progress.js';
import { openProject, type ReadingFlags, reading, using } from './project.js';

export const COMMAND_LINE: Voice = {
  option(name, value) {
    const flag = name === 'project' ? 'path' : name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return `--${flag} ${value}`;
  },
  call: (question, ...words) =>
    words.length > 0 ? [question, ...words.map(shellWord)].join(' ') : `codegraph ${question}`,
};

/** Prints the answer. A command has nothing else to do, so it finishes any update first. */
export async function printAnswer(
  index: ProjectIndex,
  question: AnyQuestion,
  request: Request,
  { path, sync }: ReadingFlags,
): Promise<void> {
  const asker = { voice: COMMAND_LINE, sync, mayBlock: true, folder: path ?? '.', mayMistakeTree: path === undefined };
  const { text, warnings } = await withProgress((work) => respond(index, question, request, { ...asker, ...work }));
  for (const warning of warnings) warn(warning);
  if (text) print(text);
}

function optionFor(usage: string, argument: Argument): Option {
  const option = new Option(usage, argument.about);
  if (argument.type === 'integer') return option.argParser(integer(argument.least, argument.most));
  if (argument.type === 'flag' || !argument.choices) return option;
  return argument.type === 'list' ? option.argParser(listOf(argument.choices)) : option.choices(argument.choices);
}

/** Adds an argument to the command. Gives the way to its value, once the command line has been parsed. */
function add(command: Command, argument: Argument): () => unknown {
  if (argument.usage.startsWith('-')) {
    const options = argument.usage.split('|').map((usage) => optionFor(usage, argument));
    for (const option of options) command.addOption(option);
    return () => command.getOptionValue(options[0]?.attributeName() ?? '');
  }
  const position = command.argument(argument.usage, argument.about).registeredArguments.length - 1;
  return () => {
    const value: string | string[] | undefined = command.processedArgs[position];
    if (!Array.isArray(value)) return value;
    return argument.type === 'text' ? value.join(' ') : value.length > 0 ? value : undefined;
  };
}

export function defineQuestion(command: Command, question: AnyQuestion): void {
  const accepted = argumentsOf(question);
  const readers = Object.entries(accepted).map(([name, argument]) => [name, add(command, argument)] as const);
  const [piped, { fromInput } = {}] = Object.entries(accepted).find(([, argument]) => argument.fromInput) ?? [];
  if (fromInput) command.option('--stdin', `read the ${piped} from standard input`);
  reading(command.description(question.about)).action(async () => {
    const flags = command.opts<ReadingFlags & { stdin?: boolean }>();
    const given = Object.fromEntries(readers.map(([name, read]) => [name, read()]));
    if (piped && fromInput && flags.stdin)
      given[piped] = [given[piped] ?? [], fromInput(await readAll(process.stdin))].flat();
    const request = checkArguments(accepted, given, (name) => `The ${name}`);
    const path = (request.path as string | undefined) ?? flags.path;
    await using(openProject(path), (index) => printAnswer(index, question, request, { ...flags, path }));
  });
}
