import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildInfo, builtFile } from '../assets.js';
import { sharedDataFolder } from '../project/data-folder.js';
import { realPathOf } from './disk.js';
import { onPath, stateFolder } from './machine.js';

/** How a client starts the server. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

const SERVE = ['serve', '--mcp'];

/** For a file that other machines share. It needs `codegraph` on the client's PATH. */
export const PORTABLE: Launch = { command: 'codegraph', args: SERVE };

/** The packages that npx, `pnpm dlx`, `yarn dlx` or bunx unpacked for one run, and may delete at any time. */
const RUNNER_CACHE = /^(.*[\\/](?:_npx|dlx|dlx-\d+|bunx-[^\\/]+)[\\/](?:[^\\/]+[\\/])*?node_modules)[\\/]/;

export const runnerCacheOf = (path: string): string | undefined => path.match(RUNNER_CACHE)?.[1];
export const copiesFolder = (): string => join(stateFolder(), 'copies');

function lastingCopy(): string {
  const { version, recipe } = buildInfo();
  // Two commits may share a version. The script names its parts by their content.
  const build = createHash('sha256')
    .update(recipe)
    .update(readFileSync(builtFile('codegraph.js')))
    .digest('hex');
  return join(copiesFolder(), `${version}-${build.slice(0, 8)}`, 'node_modules');
}

/** The path at which `path` will still be found after the cache is cleared, or the package or Node upgraded. */
function lasting(path: string): string {
  const cache = runnerCacheOf(path);
  if (cache) return lastingCopy() + path.slice(cache.length);
  const links = [
    path.replace(/(node_modules[\\/])?\.pnpm[\\/][^\\/]+[\\/]node_modules/, 'node_modules'),
    ...(/\/(Cellar|snap)\//.test(path) ? onPath('node') : []),
  ];
  return links.find((link) => link !== path && realPathOf(link) === path) ?? path;
}

/** Absolute paths, since a desktop application has neither the shell's PATH nor a shell to run npm's shims. */
export function ownLaunch(): Launch {
  const data = sharedDataFolder();
  return {
    command: lasting(process.execPath),
    args: [lasting(builtFile('codegraph.js')), ...SERVE],
    ...(data && { env: { CODEGRAPH_DATA_DIR: data } }),
  };
}

/** Makes the copy that `ownLaunch` names, if this run is from a cache. Returns its folder. */
export function leaveRunnerCache(): string | undefined {
  const cache = runnerCacheOf(builtFile('codegraph.js'));
  if (!cache) return undefined;
  const folder = dirname(lastingCopy());
  if (existsSync(folder)) return folder;
  mkdirSync(copiesFolder(), { recursive: true });
  const partial = mkdtempSync(`${folder}.`);
  try {
    // Windows lets few users make links.
    const links = process.platform === 'win32' ? { dereference: true } : { verbatimSymlinks: true };
    cpSync(cache, join(partial, 'node_modules'), { recursive: true, ...links });
    renameSync(partial, folder);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
  return folder;
}

/** The command line in a client's entry, in either of the two shapes that clients use. */
export function wordsOf(entry: unknown): string[] {
  const { command, args } = Object(entry) as { command?: unknown; args?: unknown };
  return [command, args].flat().filter((word) => typeof word === 'string');
}

/** Another program also goes by `codegraph`, so the bare name proves nothing. */
export function startsThisPackage(entry: unknown): boolean {
  const script = lasting(builtFile('codegraph.js'));
  return wordsOf(entry).some((word) => word === script || /codegraph-pilot[\\/].*dist[\\/]codegraph\.js$/.test(word));
}
