import { tmpdir } from 'node:os';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { builtFile } from '../../src/assets.js';
import { callersQuestion } from '../../src/render/callers.js';
import { caller, folder, LIBRARY, write } from '../sync/support.js';
import { sharedShop } from './shop.js';

const shop = sharedShop();

async function connect(args, { program = 'codegraph', options = {}, roots = undefined } = {}) {
  const client = new Client({ name: 'test', version: '1' }, { ...options, capabilities: roots ? { roots: {} } : {} });
  if (roots)
    client.setRequestHandler('roots/list', () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }));
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [builtFile(`${program}.js`), ...args], cwd: tmpdir() }),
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
  ).toBeLessThan(6400);
  const inputs = {
    context: { task: 'coupon price' },
    explore: { query: 'how is an order paid' },
    search: { query: 'total' },
    node: { symbol: 'sum' },
    callers: { symbol: 'sum' },
    callees: { symbol: 'postOrder' },
    impact: { since: 'main' },
    trace: { from: 'postOrder', to: 'sum' },
    files: {},
    status: {},
    index: {},
  };
  expect(tools.map(({ name }) => name)).toEqual(Object.keys(inputs).map((name) => `codegraph_${name}`));
  for (const [name, input] of Object.entries(inputs)) {
    expect(await call(`codegraph_${name}`, input)).toMatch(new RegExp(`^${name}.* @ ${shop.commit}`, 'i'));
  }
  expect(await call('codegraph_callers', { symbol: 'roundUp' })).toBe(await shop.ask(callersQuestion('roundUp')));
  expect(await call('codegraph_callers', { symbol: 'Cart.total' })).toContain('(include: ["tests"])');
  for (const [field, value] of [
    ['limt', 1],
    ['limit', 'many'],
    ['limit', 0],
    ['symbol', 'x'.repeat(1001)],
  ]) {
    expect(await call('codegraph_callers', { symbol: 'sum', [field]: value })).toMatch(
      new RegExp(`^ERROR .*${field}`, 's'),
    );
  }
});

test("with no index it says what to call; the project comes from the client's roots or the argument", async () => {
  const root = folder({ 'lib.ts': LIBRARY });
  const { call } = await connect(['serve', '--mcp'], { roots: [root] });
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
  expect(await call('codegraph_node', { symbol: 'roundUp' })).toMatch(/Used by: drawBadge$/);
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
