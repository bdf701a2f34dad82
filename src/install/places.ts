import { extname, isAbsolute, relative, sep } from 'node:path';
import type { ClientName } from './client-names.js';
import { CLIENTS } from './clients.js';
import { realPathOf } from './disk.js';
import type { Data, Format, Keys } from './formats/format.js';
import { json } from './formats/json.js';
import { markdown } from './formats/markdown.js';
import { toml } from './formats/toml.js';
import { yaml } from './formats/yaml.js';
import { CODEGRAPH_RULES, GRAPHPILOT_RULES } from './instructions.js';
import type { Launch } from './launch.js';
import { frontMatterOf } from './openings.js';

/** The server's entry, or a block of instructions under its marker's name. */
export type Part = 'server' | 'codegraph' | 'graphpilot';

/** One file of one client, and what goes into it. */
export interface Place {
  client: ClientName;
  /** The project's folder. Absent for the user's own settings. */
  root?: string | undefined;
  file: string;
  part: Part;
}

export function placesOf(client: ClientName, root?: string): Place[] {
  const { servers, rules } = root === undefined ? CLIENTS[client].global() : CLIENTS[client].local(root);
  return [
    ...servers.map((file): Place => ({ client, root, file, part: 'server' })),
    ...rules.map((file): Place => ({ client, root, file, part: 'codegraph' })),
  ];
}

export function formatOf({ file, part }: Place): Format {
  if (part !== 'server') return markdown;
  return extname(file) === '.toml' ? toml : extname(file) === '.yaml' ? yaml : json;
}

export function keysOf({ client, part }: Place, data: Data): Keys {
  return part === 'server' ? (CLIENTS[client].keys?.(data) ?? ['mcpServers', 'codegraph']) : [part];
}

export function entryOf({ client, root, part }: Place, keys: Keys, launch: Launch): Data | string {
  if (part !== 'server') return part === 'codegraph' ? CODEGRAPH_RULES : GRAPHPILOT_RULES;
  return CLIENTS[client].entry?.(launch, { isLocal: root !== undefined, keys }) ?? { ...launch };
}

/** Whether a project's file is, through a link or a setting that came with the repository, not the project's to change. */
export function leavesProject({ root, file }: Place): boolean {
  if (root === undefined) return false;
  const path = relative(realPathOf(root), realPathOf(file));
  return isAbsolute(path) || path.split(sep).some((name) => name === '..' || name.toLowerCase() === '.git');
}

/** The entry as a file of its own, to paste. */
export function snippetOf(place: Place, launch: Launch): string {
  const keys = keysOf(place, {});
  return formatOf(place).set(frontMatterOf(place), keys, entryOf(place, keys, launch));
}
