import type { Command } from 'commander';
import { CLIENT_NAMES, type ClientName } from '../../install/client-names.js';
import { CLIENTS, detectedClients } from '../../install/clients.js';
import { Installer } from '../../install/installer.js';
import { leaveRunnerCache } from '../../install/launch.js';
import { shown } from '../../install/machine.js';
import { placesOf } from '../../install/places.js';
import { findIndexedRoot, findRoot } from '../../project/root.js';
import { print } from '../output.js';
import {
  askForClients,
  isInteractive,
  launchFor,
  noClients,
  printConfig,
  report,
  type SetupFlags,
  settingUp,
} from '../setup.js';

async function askForLocation(): Promise<SetupFlags['location']> {
  const { select } = await import('@clack/prompts');
  const answer = await select<'global' | 'local'>({
    message: 'For which projects?',
    options: [
      { value: 'global', label: 'All of them', hint: 'your own settings' },
      { value: 'local', label: 'Only this one', hint: shown(findRoot('.')) },
    ],
  });
  return typeof answer === 'string' ? answer : undefined;
}

/** What a client cannot be given in the chosen location. */
function gapsOf(name: ClientName, root: string | undefined): string[] {
  const { title, global, local } = CLIENTS[name];
  const command = (location: string): string => `\`codegraph install --target ${name} --location ${location}\``;
  if (root !== undefined) {
    return local(root).servers.length > 0 ? [] : [`${title}: has no servers by project. Run ${command('global')}.`];
  }
  if (global().rules.length > 0 || local('.').rules.length === 0) return [];
  return [`${title}: reads instructions only in a project. To add them, run ${command('local')} there.`];
}

function install(clients: readonly ClientName[], flags: SetupFlags): void {
  const { dryRun = false, portable } = flags;
  const root = flags.location === 'local' ? findRoot('.') : undefined;
  const launch = launchFor(flags);
  const installer = new Installer(dryRun);
  // The record comes first, so that it knows which folders the copy made.
  if (!dryRun) installer.ledger.save();
  const places = clients.flatMap((name) => placesOf(name, root));
  const hasServer = places.some(({ part }) => part === 'server');
  const copy = dryRun || portable || !hasServer ? undefined : leaveRunnerCache();
  const outcomes = places.map((place) => installer.add(place, launch));
  installer.finish();
  report(outcomes, dryRun, launch);
  for (const gap of clients.flatMap((name) => gapsOf(name, root))) print(gap);
  if (copy) print(`This run came from a cache that may be cleared, so clients start a copy in ${shown(copy)}.`);
  if (dryRun || outcomes.every(({ change }) => change === 'unchanged' || change === 'refused')) return;
  if (root !== undefined && hasServer && !portable) {
    print("The server's entry holds this machine's paths. For files that you commit, add --portable.");
  }
  print(`Restart the client${findIndexedRoot('.') ? '' : ', and run `codegraph init` in each project'}.`);
}

export function define(command: Command): void {
  settingUp(command, { target: 'auto, those found', location: 'global' })
    .description('add the server and its instructions to agent clients')
    .option('--portable', 'write plain `codegraph`, not absolute paths, for files that other machines share')
    .action(async (flags: SetupFlags) => {
      if (flags.printConfig) return printConfig(flags.printConfig, flags);
      if (isInteractive(flags)) {
        const clients = await askForClients('Which clients should use CodeGraph?', CLIENT_NAMES, detectedClients());
        const location = clients && (flags.location ?? (await askForLocation()));
        return clients && location ? install(clients, { ...flags, location }) : print('Nothing was changed.');
      }
      const clients = flags.target ?? detectedClients();
      if (clients.length === 0) throw noClients('--target');
      install(clients, flags);
    });
}
