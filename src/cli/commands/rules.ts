import type { Command } from 'commander';
import { CLIENT_NAMES, type ClientName } from '../../install/client-names.js';
import { CLIENTS, detectedClients } from '../../install/clients.js';
import { Installer } from '../../install/installer.js';
import { PORTABLE } from '../../install/launch.js';
import { findRoot } from '../../project/root.js';
import { print } from '../output.js';
import { clientList, noClients, report } from '../setup.js';

interface RulesFlags {
  all?: boolean;
  client?: ClientName[];
  dryRun?: boolean;
  path?: string;
}

export function define(command: Command): void {
  command
    .description("write editors' rule files, which say when to use the gp_ tools")
    .option('--all', 'for every client (default: those found)')
    .option('--client <names>', `for some of ${CLIENT_NAMES.join(', ')}`, clientList)
    .option('--dry-run', 'say what would change, and change nothing')
    .option('-p, --path <folder>', 'a folder of the project (default: the current one)')
    .action(({ all, client, dryRun = false, path = '.' }: RulesFlags) => {
      const root = findRoot(path);
      const clients = all ? CLIENT_NAMES : (client ?? detectedClients());
      if (clients.length === 0) throw noClients('--client');
      const installer = new Installer(dryRun);
      const places = clients.flatMap((name) =>
        CLIENTS[name].local(root).rules.map((file) => ({ client: name, root, file, part: 'graphpilot' as const })),
      );
      const outcomes = places.map((place) => installer.add(place, PORTABLE));
      installer.finish();
      report(outcomes, dryRun, PORTABLE);
      if (places.length === 0) print('That client reads no rule file.');
    });
}
