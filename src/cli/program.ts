import { Command, CommanderError } from 'commander';
import { buildInfo } from '../assets.js';
import { UserError } from '../errors.js';
import { loadQuestion, type QuestionName } from '../questions/registry.js';
import { describeFailure } from '../render/failure.js';
import { printable } from '../render/text.js';
import { ClosedOutput, warn, write } from './output.js';

/** A command's module: it gives the command its description, arguments and action. */
export type CommandLoader = () => Promise<{ define(command: Command): void }>;

export function asking(name: QuestionName): CommandLoader {
  return async () => {
    const [{ defineQuestion }, question] = await Promise.all([import('./question.js'), loadQuestion(name)]);
    return { define: (command) => defineQuestion(command, question) };
  };
}

export interface Program {
  name: string;
  description: string;
  /** The command that no arguments mean on a terminal. Elsewhere they mean the help. */
  onTerminal?: string;
  /** Keys are names, with any aliases after `|`. Only the command that is run is loaded. */
  commands: Record<string, CommandLoader>;
}

function report(name: string, error: unknown): number {
  if (error instanceof ClosedOutput) return 0;
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  warn(`${name}: ${describeFailure(error)}`);
  return error instanceof UserError ? error.exitCode : 1;
}

async function parse({ name, description, commands }: Program, args: readonly string[]): Promise<void> {
  const program = new Command(name)
    .description(description)
    .version(buildInfo().version, '-v, --version')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: write,
      outputError(message: string): void {
        const reason = printable(
          message
            .replace(/^error: /, '')
            .trim()
            .replaceAll('\n', ' '),
        ).slice(0, 400);
        warn(
          `${name}: ${reason.replace(/\.$/, '')}. See \`${[name, ...(named ? args.slice(0, 1) : [])].join(' ')} --help\`.`,
        );
      },
    });
  const entries = Object.entries(commands).map(([key, load]) => ({ names: key.split('|'), load }));
  const named = entries.find(({ names }) => names.includes(args[0] ?? ''));
  const wantsVersion = args[0] === '-v' || args[0] === '--version';
  for (const { names, load } of named ? [named] : wantsVersion ? [] : entries) {
    (await load()).define(program.command(names[0] ?? '').aliases(names.slice(1)));
  }
  if (args.length === 0) return program.outputHelp();
  // A sentence that opens with a dash, as in "--force is ignored", is text and not an option.
  await program.parseAsync(
    args.map((arg) => (/^-[^\s=]*\s/.test(arg) ? ` ${arg}` : arg)),
    { from: 'user' },
  );
}

/** Runs a command line. Exit code 0: answered; 1: failed; 2: bad usage. Never a stack trace. */
export async function run(program: Program, args: readonly string[]): Promise<void> {
  process.on('uncaughtException', (error) => process.exit(report(program.name, error)));
  try {
    const isBareOnTerminal = args.length === 0 && process.stdin.isTTY && process.stdout.isTTY;
    await parse(program, isBareOnTerminal && program.onTerminal ? [program.onTerminal] : args);
  } catch (error) {
    process.exitCode = report(program.name, error);
  }
}
