// What `install`, `uninstall` and `graphpilot init` have in common.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UserError } from '../errors.js';
import { CLIENT_NAMES, type ClientName, clientNamed } from '../install/client-names.js';
import { CLIENTS, detectedClients } from '../install/clients.js';
import type { Outcome } from '../install/installer.js';
import { type Launch, ownLaunch, PORTABLE } from '../install/launch.js';
import { shown } from '../install/machine.js';
import { placesOf, snippetOf } from '../install/places.js';
import { findRoot } from '../project/root.js';
import { printable } from '../render/text.js';
import { print, warn, write } from './output.js';

export interface SetupFlags {
  yes?: boolean;
  target?: ClientName[];
  location?: 'global' | 'local';
  dryRun?: boolean;
  printConfig?: ClientName;
  portable?: boolean;
}

function client(text: string): ClientName {
  const name = clientNamed(text);
  if (!name) throw new InvalidArgumentError(`Choose among ${CLIENT_NAMES.join(', ')}.`);
  return name;
}

export function clientList(text: string, before: ClientName[] = []): ClientName[] {
  const named = (word: string): readonly ClientName[] =>
    word === 'all' ? CLIENT_NAMES : word === 'auto' ? detectedClients() : [client(word)];
  return [...new Set([...before, ...text.split(',').flatMap(named)])];
}

export function settingUp(command: Command, defaults: { target: string; location: string }): Command {
  return command
    .option('-y, --yes', 'ask nothing')
    .option(
      '-t, --target <clients>',
      `all, auto, or some of ${CLIENT_NAMES.join(', ')} (default: ${defaults.target})`,
      clientList,
    )
    .addOption(
      new Option(
        '-l, --location <where>',
        `your own settings, or this project's (default: ${defaults.location})`,
      ).choices(['global', 'local']),
    )
    .option('--dry-run', 'say what would change, and change nothing')
    .option('--print-config <client>', "print a client's entry, and change nothing", client);
}

export const launchFor = ({ portable }: SetupFlags): Launch => (portable ? PORTABLE : ownLaunch());

/** Whether to ask. Without a terminal, a script must say what it wants. */
export function isInteractive({ yes, target, dryRun }: SetupFlags): boolean {
  if (yes || target || dryRun) return false;
  if (process.stdin.isTTY && process.stdout.isTTY) return true;
  throw new UserError('no-terminal', 'There is no terminal to ask on.', 'Add --yes, or name clients with --target.', 2);
}

/** The entry goes to standard output, and its file's name to standard error. */
export function printConfig(name: ClientName, flags: SetupFlags): void {
  const places = [...(flags.location === 'local' ? placesOf(name, findRoot('.')) : []), ...placesOf(name)];
  const place = places.find(({ part }) => part === 'server');
  if (!place) return;
  warn(`${CLIENTS[name].title} reads this from ${shown(place.file)}`);
  write(snippetOf(place, launchFor(flags)));
}

const WORDING: Record<Exclude<Outcome['change'], 'refused'>, (what: string, isDryRun: boolean) => string> = {
  added: (what, dry) => `${dry ? 'would add' : 'added'} ${what} to`,
  updated: (what, dry) => `${dry ? 'would update' : 'updated'} ${what} in`,
  replaced: (_, dry) => `${dry ? 'would replace' : 'replaced'} an earlier codegraph entry, until uninstall, in`,
  unchanged: (what) => `already has ${what} in`,
  removed: (what, dry) => `${dry ? 'would remove' : 'removed'} ${what} from`,
  restored: (_, dry) => `${dry ? 'would put' : 'put'} back the earlier codegraph entry in`,
  shared: (what) => `another client still reads ${what} in`,
  foreign: () => 'left a codegraph entry that this installer did not add in',
  absent: (what) => `does not have ${what} in`,
};

/** One line a file. A refusal fails the command, and says what to paste if there is a `launch`. */
export function report(outcomes: readonly Outcome[], isDryRun: boolean, launch?: Launch): void {
  for (const outcome of outcomes) {
    const { client: name, file, part } = outcome.place;
    const { title } = CLIENTS[name];
    if (outcome.change !== 'refused') {
      const what = part === 'server' ? 'the server' : 'instructions';
      print(printable(`${title}: ${WORDING[outcome.change](what, isDryRun)} ${shown(file)}`));
      continue;
    }
    process.exitCode = 1;
    const remedy = launch ? 'add this to it yourself:' : 'take out the codegraph entry yourself.';
    warn(`${title}: ${shown(file)} was left as it is: ${outcome.reason}. Mend it and run this again, or ${remedy}`);
    if (launch) write(snippetOf(outcome.place, launch));
  }
}

export function noClients(flag: string): UserError {
  return new UserError(
    'no-clients',
    'No agent client was found.',
    `Name one with ${flag}: ${CLIENT_NAMES.join(', ')}.`,
  );
}

/** Undefined if the user cancels. */
export async function askForClients(
  message: string,
  offered: readonly ClientName[],
  chosen: ClientName[],
): Promise<ClientName[] | undefined> {
  const { multiselect } = await import('@clack/prompts');
  const options = offered.map((value) => ({ value, label: CLIENTS[value].title }));
  const answer = await multiselect<ClientName>({ message, options, initialValues: chosen });
  return Array.isArray(answer) ? answer : undefined;
}
