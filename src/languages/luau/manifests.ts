import type { Manifest } from '../../extract/front-end.js';
import { asString, asTable, readJsonManifest } from '../../extract/manifests.js';
import { type Mounts, PROJECT_KEY } from '../lua/keys.js';

const DEEPEST_TREE = 32;

/** Where a Rojo project puts each folder in the game. */
function treeMounts(node: unknown, at: string, depth: number): Mounts {
  const table = asTable(node);
  const path = asString(table.$path) ?? asString(asTable(table.$path).optional);
  const below = Object.entries(depth < DEEPEST_TREE ? table : {}).flatMap(([name, child]) =>
    name.startsWith('$') ? [] : treeMounts(child, `${at}/${name}`, depth + 1),
  );
  return path === undefined ? below : [...below, [at, path]];
}

function aliasMounts(aliases: unknown): Mounts {
  return Object.entries(asTable(aliases)).flatMap(
    ([name, path]): Mounts => (typeof path === 'string' ? [[`@${name.toLowerCase()}`, path]] : []),
  );
}

export function readManifest(path: string, text: string): Promise<Manifest> {
  return readJsonManifest(text, (table) => ({
    data: path.endsWith('.luaurc') ? aliasMounts(table.aliases) : treeMounts(table.tree, '@game', 0),
    keys: path.endsWith('.luaurc') ? [] : [PROJECT_KEY],
  }));
}
