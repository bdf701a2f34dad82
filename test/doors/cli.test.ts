import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder } from '../sync/support.js';
import { cli, sharedShop } from './shop.js';

const shop = sharedShop();

test('init, a large export through a pipe, and uninit', () => {
  const functions = Array.from({ length: 3000 }, (_, n) => `export function step${n}() { step${n + 1}(); }\n`);
  const root = folder({ 'steps.ts': functions.join('') });
  expect(cli(root, ['callers', 'step1'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('codegraph init'),
  });
  expect(cli(root, ['init', '-i']).stdout).toContain('1 file, 3000 symbols, 2999 edges');
  const rows = cli(root, ['export'])
    .stdout.trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows).toHaveLength(6000);
  expect(rows.at(-1)).toMatchObject({
    type: 'edge',
    kind: 'calls',
    from: 'steps.ts#step2998',
    line: 2999,
    confidence: 'exact',
  });
  expect(cli(root, ['uninit']).status).toBe(0);
  expect(existsSync(join(root, '.codegraph'))).toBe(false);
});

test('a question works from a subfolder, and --json has the commit', () => {
  const answer = JSON.parse(cli(join(shop.root, 'src'), ['search', 'roundUp', '--json']).stdout);
  expect(answer).toMatchObject({
    dirty: false,
    matches: [{ symbol: { id: 'src/money.ts#roundUp', line: 5 }, uses: 1 }],
  });
  expect(answer.commit).toMatch(new RegExp(`^${shop.commit}`));
});

test.each([
  [['callers', 'noSuchThing'], 1, 'No symbol matches'],
  [['impact', 'sum', '--depth', '9'], 2, 'from 1 to 5'],
  [['impact'], 2, 'Give a symbol'],
  [['calers'], 2, 'Did you mean callers'],
])('%j fails in one line', (args, status, message) => {
  const result = cli(shop.root, args);
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
  expect(result.stderr.trimEnd()).not.toContain('\n');
});

test('affected reads standard input and prints bare paths', () => {
  const run = (input) => cli(shop.root, ['affected', '--stdin', '--quiet'], { input });
  expect(run('src/coupon.ts\r\n')).toEqual({ status: 0, stdout: 'test/order.test.ts\n', stderr: '' });
  expect(run('')).toEqual({ status: 0, stdout: '', stderr: '' });
});

test('export writes each format', () => {
  expect(JSON.parse(cli(shop.root, ['export', '--json']).stdout).symbols[0]).toMatchObject({
    kind: 'file',
    file: 'src/badge.ts',
  });
  expect(cli(shop.root, ['export', '--format', 'dot']).stdout).toContain(
    '"src/badge.ts#drawBadge" -> "src/money.ts#roundUp"',
  );
  expect(cli(shop.root, ['export', '--format', 'mermaid']).stdout).toMatch(/^flowchart LR\n.*n\d+ -->\|calls\| n\d+/s);
});

test('graphpilot reads the same index', () => {
  expect(cli(shop.root, ['stats'], { program: 'graphpilot' }).stdout).toBe(cli(shop.root, ['status']).stdout);
});
