import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { builtFile } from '../../src/assets.js';
import { caller, folder, git, LIBRARY, write } from '../sync/support.js';
import { project, sharedShop } from './shop.js';

const shop = sharedShop();

async function connect(args, { program = 'codegraph', options = {}, roots = undefined, env = undefined } = {}) {
  const client = new Client({ name: 'test', version: '1' }, { ...options, capabilities: roots ? { roots: {} } : {} });
  if (roots) client.setRequestHandler('roots/list', async () => ({ roots: (await roots()).map((uri) => ({ uri })) }));
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [builtFile(`${program}.js`), ...args],
      cwd: tmpdir(),
      env,
    }),
  );
  const call = async (name, input = {}, requestOptions = undefined) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, requestOptions);
    return `${isError ? 'ERROR ' : ''}${content[0].text}`;
  };
  return { client, call };
}

test('every tool answers, bad arguments are refused by name, and the listing is small', async () => {
  const { client, call } = await connect(['serve', '--mcp', '--path', shop.root]);
  const { tools } = await client.listTools();
  // JSON of this kind takes about four characters a token.
  expect(
    JSON.stringify(tools.map(({ annotations, ...seen }) => seen)).length + client.getInstructions().length,
  ).toBeLessThan(7000);
  const inputs = {
    explore: { query: 'how is an order paid' },
    grep: { pattern: 'coupon' },
    context: { task: 'coupon price' },
    search: { query: 'total' },
    node: { symbol: 'sum' },
    callers: { symbol: 'sum' },
    callees: { symbol: 'postOrder' },
    impact: { since: 'main' },
    trace: { from: 'postOrder', to: 'sum' },
    affected: { files: ['src/coupon.ts'] },
    unused: {},
    routes: {},
    files: { filter: 'src' },
    status: {},
    index: {},
  };
  expect(tools.map(({ name }) => name)).toEqual(Object.keys(inputs).map((name) => `codegraph_${name}`));
  for (const [name, input] of Object.entries(inputs)) {
    expect(await call(`codegraph_${name}`, input)).toMatch(new RegExp(`^${name}.* @ ${shop.commit}`, 'i'));
  }
  expect(await call('codegraph_files', {})).toMatch(/^overview: /);
  expect(await call('codegraph_node', { symbol: ['sum', 'roundUp'] })).toMatch(/^node: 2 symbols/);
  expect(await call('codegraph_callers', { symbol: 'roundUp' })).toBe(await shop.ask('callers', { symbol: 'roundUp' }));
  expect(await call('codegraph_callers', { symbol: 'Cart.total' })).toContain('(include: ["tests"])');
  for (const [field, value] of [
    ['limt', 1],
    ['limit', 'many'],
    ['limit', -1],
    ['symbol', 'x'.repeat(1001)],
  ]) {
    expect(await call('codegraph_callers', { symbol: 'sum', [field]: value })).toMatch(
      new RegExp(`^ERROR .*${field}`, 's'),
    );
  }
});

test("with no index it says what to call; the project comes from the client's roots or the argument", async () => {
  const root = folder({ 'lib.ts': LIBRARY });
  const { call } = await connect(['serve', '--mcp'], { roots: () => [pathToFileURL(root).href] });
  expect(await call('codegraph_search', { query: 'target' })).toMatch(/^ERROR .*Call codegraph_index/);
  const progress = [];
  expect(await call('codegraph_index', {}, { onprogress: (step) => progress.push(step) })).toContain(
    `Indexed ${root}: 1 file`,
  );
  expect(progress.length).toBeGreaterThan(0);
  write(root, { 'main.ts': caller('justSaved') });
  expect(await call('codegraph_callers', { symbol: 'target' })).toContain('justSaved');
  expect(await call('codegraph_search', { query: 'roundUp', projectPath: shop.root })).toContain('src/money.ts:5');
});

test('the stateless revision is served, and hints name only the tools that are offered', async () => {
  const options = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
  const { client, call } = await connect(['serve', '--mcp', '--path', shop.root, '--tools', 'node,search'], {
    options,
  });
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['codegraph_search', 'codegraph_node']);
  expect(await call('codegraph_node', { symbol: 'roundUp' })).toMatch(/Used by: drawBadge; complete$/);
});

test('graphpilot mcp offers its four tools, with the commit on every row', async () => {
  const { client, call } = await connect(['mcp'], { program: 'graphpilot' });
  const path = shop.root;
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'gp_recall',
    'gp_callers',
    'gp_impact',
    'gp_index',
  ]);
  expect(await call('gp_index', { path })).toContain('nothing changed');
  expect(await call('gp_recall', { query: 'ROUNDUP', path })).toContain(`src/money.ts:5 @ ${shop.commit}`);
  expect(await call('gp_recall', { query: 'round', path })).not.toContain('roundUp');
  expect(await call('gp_recall', { query: 'round', substring: true, path })).toContain('roundUp');
  expect(await call('gp_callers', { symbol: 'drawBadge', direction: 'callees', path })).toContain('-> roundUp');
  expect(await call('gp_impact', { symbol: 'sum', depth: 1, path })).toContain(
    `Cart.total src/cart.ts:9 @ ${shop.commit}`,
  );
});

test('blank arguments are absent, and ~ is the home folder', async () => {
  const { call } = await connect(['serve', '--mcp', '--path', shop.root], { env: { HOME: dirname(shop.root) } });
  const expected = await call('codegraph_callers', { symbol: 'roundUp' });
  const blanks = { projectPath: '', limit: null, page: 0, include: [], maxTokens: 0 };
  expect(await call('codegraph_callers', { symbol: 'roundUp', ...blanks })).toBe(expected);
  expect(await call('codegraph_callers', { symbol: 'roundUp', projectPath: `~/${basename(shop.root)}` })).toBe(
    expected,
  );
  expect(await call('codegraph_callers', { symbol: '' })).toMatch(/^ERROR symbol is missing/);
});

test('roots may be bare paths, and a late reply serves the next call', async () => {
  const reply = {};
  reply.promise = new Promise((resolve) => Object.assign(reply, { resolve }));
  const { call } = await connect(['serve', '--mcp'], { roots: () => reply.promise });
  expect(await call('codegraph_search', { query: 'roundUp' })).toMatch(/^ERROR/);
  reply.resolve([shop.root]);
  expect(await call('codegraph_search', { query: 'roundUp' })).toContain('src/money.ts:5');
});

test('no result passes 50,000 characters', async () => {
  const users = Array.from({ length: 1500 }, (_, n) => `export function aRatherLongName${n}() { target(); }\n`);
  const { root } = await project({ 'lib.ts': LIBRARY + users.join('') });
  const { call } = await connect(['serve', '--mcp', '--path', root]);
  for (const wish of [{ maxTokens: 25_000 }, { limit: 1000 }]) {
    const text = await call('codegraph_callers', { symbol: 'target', ...wish });
    expect(text.length).toBeLessThanOrEqual(50_000);
    expect(text).toMatch(/Shown: 1-\d{3} of 1500 rows; the rest: page: 2/);
  }
});

test('a repository with linked work trees says which is meant, and another gets its index when asked', async () => {
  const { root } = await project({ 'lib.ts': LIBRARY, '.gitignore': '.trees\n' });
  git(root, 'worktree', 'add', '--quiet', '-b', 'topic', '.trees/topic');
  const topic = write(join(root, '.trees/topic'), { 'main.ts': caller('onlyHere') });
  const { client, call } = await connect(['serve', '--mcp', '--path', root]);
  expect(client.getInstructions()).toContain(`work tree ${root}`);
  const notice = `Work tree: ${root}. For another (${topic}) give projectPath`;
  expect(await call('codegraph_callers', { symbol: 'target' })).toContain(notice);
  expect(await call('codegraph_node', { symbol: 'onlyHere' })).toContain(notice);
  expect(await call('codegraph_callers', { symbol: 'target', projectPath: topic })).toContain('onlyHere');
});
