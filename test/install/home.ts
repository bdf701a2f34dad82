import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { builtFile } from '../../src/assets.js';
import { folder } from '../sync/support.js';

export const APPS = { darwin: 'Library/Application Support', win32: 'AppData/Roaming' }[process.platform] ?? '.config';

/** A temporary home folder with a project in `project/`. Commands see no variable of the real user's. */
export function home(files = {}) {
  const root = folder({ 'project/a.ts': 'export function save() {}\nsave();\n', ...files });
  const env = { HOME: root, USERPROFILE: root, PATH: join(root, 'bin') };
  const runner =
    (script, extra = {}) =>
    (...args) => {
      const options = { cwd: join(root, 'project'), env: { ...env, ...extra }, encoding: 'utf8' } as const;
      const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], options);
      return { status, stdout, stderr };
    };
  const describe = (path) => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `-> ${readlinkSync(path)}`;
    return `${stats.mode.toString(8)} ${stats.isFile() ? readFileSync(path, 'latin1') : ''}`;
  };
  return {
    root,
    env,
    runner,
    codegraph: runner(builtFile('codegraph.js')),
    graphpilot: runner(builtFile('graphpilot.js')),
    path: (name) => join(root, name),
    read: (name) => readFileSync(join(root, name), 'utf8'),
    /** Every folder, link and file, with its mode and bytes. */
    snapshot: () =>
      Object.fromEntries(
        readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => [name, describe(join(root, name))]),
      ),
  };
}

/** Starts a client's entry as a desktop application would: from the top folder, with nothing on its PATH. */
export async function start(entry, env) {
  const [command, ...args] = [entry.command, entry.args ?? []].flat();
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command, args, cwd: '/', env: { ...env, ...entry.env } }));
  return client;
}
