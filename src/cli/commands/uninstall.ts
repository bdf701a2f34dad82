import type { Command } from 'commander';
import { CLIENT_NAMES, type ClientName } from '../../install/client-names.js';
import { realPathOf } from '../../install/disk.js';
import { Installer, type Outcome } from '../../install/installer.js';
import { shown } from '../../install/machine.js';
import { placesOf } from '../../install/places.js';
import { findRoot } from '../../project/root.js';
import { printable } from '../../render/text.js';
import { print } from '../output.js';
import { askForClients, isInteractive, printConfig, report, type SetupFlags, settingUp } from '../setup.js';

/** Looks in the recorded files, and in the usual ones, which a colleague may have set up. */
function remove(installer: Installer, clients: readonly ClientName[], { location }: SetupFlags): Outcome[] {
  const roots = [...(location === 'local' ? [] : [undefined]), ...(location === 'global' ? [] : [findRoot('.')])];
  const places = [
    ...installer.ledger.placesOf(clients).filter(({ root }) => roots.includes(root)),
    ...roots.flatMap((root) => clients.flatMap((name) => placesOf(name, root))),
  ];
  const distinct = new Map(places.map((place) => [`${place.client} ${place.part} ${place.file}`, place]));
  const outcomes = [...distinct.values()].map((place) => installer.remove(place));
  // A block that several clients read has gone with the last of them.
  const hasGone = ({ place, change }: Outcome): boolean =>
    change === 'shared' && !installer.ledger.find(realPathOf(place.file), place);
  return outcomes
    .filter(({ change }) => change !== 'absent')
    .map((outcome) => (hasGone(outcome) ? { ...outcome, change: 'removed' } : outcome));
}

async function chooseClients(flags: SetupFlags): Promise<readonly ClientName[] | undefined> {
  if (!isInteractive(flags)) return flags.target ?? CLIENT_NAMES;
  const found = remove(new Installer(true), CLIENT_NAMES, flags).filter(({ change }) => change !== 'foreign');
  const clients = CLIENT_NAMES.filter((name) => found.some(({ place }) => place.client === name));
  return clients.length > 0 ? askForClients('Remove CodeGraph from which clients?', clients, clients) : CLIENT_NAMES;
}

export function define(command: Command): void {
  settingUp(command, { target: 'all', location: 'both' })
    .description('remove what install added to agent clients; indexes stay')
    .action(async (flags: SetupFlags) => {
      if (flags.printConfig) return printConfig(flags.printConfig, flags);
      const clients = await chooseClients(flags);
      if (!clients) return print('Nothing was changed.');
      const installer = new Installer(flags.dryRun ?? false);
      const outcomes = remove(installer, clients, flags);
      installer.finish();
      report(outcomes, installer.isDryRun);
      if (outcomes.length === 0) print('There was nothing to remove.');
      const elsewhere = new Set(installer.ledger.placesOf(clients).flatMap(({ root }) => root ?? []));
      elsewhere.delete(findRoot('.'));
      for (const root of elsewhere) print(printable(`Also installed in ${shown(root)}: run this there to remove it.`));
    });
}
