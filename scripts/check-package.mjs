// Installs the last commit in each documented way, under a temporary home folder and with no compiler on the PATH.
// It takes minutes and needs the registry, so it is not a test. Linux and macOS.
// Usage: check-package.mjs [tarball] [git] [pnpm] [npx] [types] [archive]   (default: all; pnpm must be on the PATH)
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const MOST_MEGABYTES = 100;
const SHELL_TOOLS = 'sh env sed dirname uname readlink mkdir mktemp cp mv rm ln cut tar gzip sha256sum shasum'.split(
  ' ',
);
const project = fileURLToPath(new URL('..', import.meta.url));
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'codegraph-package-')));
const exec = (command, args, options) => execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe', ...options });
const find = (name) =>
  process.env.PATH.split(':')
    .map((folder) => join(folder, name))
    .find(fs.existsSync);

/** The way to the registry is kept, and nothing else of the real user's. */
const REGISTRY = {
  ...Object.fromEntries(Object.entries(process.env).filter(([key]) => /_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(key))),
  npm_config_registry: exec('npm', ['config', 'get', 'registry']).trim(),
};

function newUser(name, tools) {
  const home = join(scratch, name);
  const [bin, sample] = [join(home, '.local/bin'), join(home, 'sample')];
  for (const folder of [bin, sample]) fs.mkdirSync(folder, { recursive: true });
  for (const tool of [...SHELL_TOOLS, ...tools].filter(find))
    fs.symlinkSync(fs.realpathSync(find(tool)), join(bin, tool));
  fs.writeFileSync(join(sample, 'a.ts'), 'export function save() {}\nsave();\n');
  const env = { ...REGISTRY, HOME: home, PATH: bin, PNPM_HOME: bin, npm_config_prefix: dirname(bin) };
  const run = ([command, ...args], extra = {}) => exec(command, args, { cwd: sample, env: { ...env, ...extra } });
  return { home, sample, env, run };
}

async function ask({ command, args }, env, projectPath) {
  const client = new Client({ name: 'check', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env, cwd: '/' }), { timeout: 300_000 });
  try {
    await client.callTool({ name: 'codegraph_index', arguments: { projectPath } });
    const { content } = await client.callTool({
      name: 'codegraph_callers',
      arguments: { symbol: 'save', projectPath },
    });
    assert.match(content[0].text, /a\.ts:2/);
  } finally {
    await client.close();
  }
}

/** Starts what `install` wrote, with no PATH at all. */
async function startInstalled({ home, sample }) {
  const entry = JSON.parse(fs.readFileSync(join(home, '.claude.json'), 'utf8')).mcpServers.codegraph;
  await ask(entry, { HOME: home, PATH: '' }, sample);
  return entry.args[0].replace(home, '~');
}

async function use(user) {
  user.run(['codegraph', 'install', '--target', 'claude-code']);
  const script = await startInstalled(user);
  assert.doesNotMatch(user.run(['codegraph', 'doctor']), /^(warn|fail)/m);
  assert.match(user.run(['graphpilot', 'stats']), /1 file/);
  return script;
}

const megabytesIn = (folder) => (Number.parseInt(exec('du', ['-sk', folder]), 10) * 1024) / 1e6;

async function withNpm(name, args, tools = []) {
  const user = newUser(name, ['node', 'npm', ...tools]);
  user.run(['npm', 'install', '-g', ...args]);
  const size = megabytesIn(join(user.home, '.local/lib/node_modules'));
  assert.ok(size < MOST_MEGABYTES, `${size} MB`);
  return `${await use(user)}, ${size.toFixed(0)} MB`;
}

const checkout = join(scratch, 'checkout');
let packed;
function tarball() {
  if (packed) return packed;
  exec('git', ['clone', '--quiet', project, checkout]);
  for (const args of [['ci'], ['pack']]) exec('npm', args, { cwd: checkout });
  packed = join(
    checkout,
    fs.readdirSync(checkout).find((file) => file.endsWith('.tgz')),
  );
  return packed;
}

const CONSUMER = `import CodeGraph from 'codegraph-pilot';
const graph = await CodeGraph.init('.');
await graph.indexAll();
const names: string[] = graph.searchNodes('save').map(({ node }) => node.name);
// @ts-expect-error The types are real, not any.
const wrong: number = graph.searchNodes('save');
console.log(names.join());
graph.close();
`;

const CHECKS = {
  tarball: () => withNpm('tarball', [tarball()]),
  git() {
    const commit = exec('git', ['rev-parse', 'HEAD'], { cwd: project }).trim();
    return withNpm('git', ['--install-links', `git+${pathToFileURL(project).href}#${commit}`], ['git']);
  },
  pnpm() {
    const user = newUser('pnpm', ['node', 'pnpm']);
    user.run(['pnpm', 'add', '-g', tarball()]);
    return use(user);
  },
  async npx() {
    const user = newUser('npx', ['node', 'npm', 'npx']);
    const spec = `file:${tarball()}`;
    await ask({ command: 'npx', args: ['-y', spec, 'serve', '--mcp'] }, user.env, user.sample);
    user.run(['npx', '-y', spec, 'install', '--target', 'claude-code']);
    fs.rmSync(join(user.home, '.npm'), { recursive: true });
    return startInstalled(user);
  },
  types() {
    const user = newUser('types', ['node', 'npm']);
    fs.writeFileSync(join(user.sample, 'package.json'), '{"type":"module"}');
    fs.writeFileSync(join(user.sample, 'main.ts'), CONSUMER);
    user.run(['npm', 'install', tarball()]);
    const tsc = join(project, 'node_modules/typescript/bin/tsc');
    user.run(['node', tsc, '--strict', '--module', 'nodenext', '--target', 'es2022', '--outDir', 'out', 'main.ts']);
    assert.equal(user.run(['node', 'out/main.js']).trim(), 'save');
    return 'compiled and ran';
  },
  async archive() {
    tarball();
    const archive = exec(process.execPath, ['scripts/archive.mjs'], { cwd: checkout }).trim().split('\n').at(-1);
    const user = newUser('archive', []);
    const install = (...args) =>
      user.run(['sh', join(checkout, 'install.sh'), ...args], { CODEGRAPH_DOWNLOAD_URL: dirname(archive) });
    install();
    install();
    fs.appendFileSync(archive, 'damage');
    assert.throws(() => install(), /does not match its checksum/);
    const result = `${await use(user)}, ${megabytesIn(join(user.home, '.local/share')).toFixed(0)} MB with Node`;
    install('--uninstall');
    assert.deepEqual(fs.readdirSync(join(user.home, '.local/share')), []);
    return `${result}, ${megabytesIn(archive).toFixed(0)} MB to download`;
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS)) {
  try {
    console.log(`ok    ${name}: ${await CHECKS[name]()}`);
  } catch (error) {
    process.exitCode = 1;
    console.log(`fail  ${name}: ${error.message}${error.stdout ?? ''}`);
  }
}
fs.rmSync(scratch, { recursive: true, force: true });
