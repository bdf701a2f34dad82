import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathsIn } from '../../src/git/printed-paths.js';
import { folder, git } from '../sync/support.js';
import { cli, commitAll, project } from './shop.js';

const CART = {
  'src/cart.ts': 'export function total() {}\n',
  'src/cart.test.ts': 'import { total } from "./cart";\ntotal();\n',
  'package.json': '{}\n',
};
const quiet = (cwd, ...paths) => cli(cwd, ['affected', '--quiet', ...paths]);
const testsOf = async ({ ask }, ...files) =>
  (await ask('affected', { files, quiet: true })).split('\n').filter(Boolean);

test('takes paths from the root, the current folder and the top of the work tree', () => {
  const top = folder({
    ...Object.fromEntries(Object.entries(CART).map(([path, text]) => [`app/${path}`, text])),
    'other/job.ts': '',
    'pnpm-lock.yaml': '',
  });
  commitAll(top);
  const root = join(top, 'app');
  expect(cli(root, ['init', '--no-worktree']).status).toBe(0);
  const selected = { status: 0, stdout: 'src/cart.test.ts\n', stderr: '' };
  expect(quiet(root, 'app/src/cart.ts')).toEqual(selected);
  expect(quiet(join(root, 'src'), 'cart.ts')).toEqual(selected);
  expect(quiet(root, 'pnpm-lock.yaml')).toEqual(selected);
  expect(quiet(root, 'other/job.ts')).toMatchObject({ status: 0, stdout: '' });
  expect(quiet(root, 'src/crat.ts')).toMatchObject({ status: 1, stderr: expect.stringContaining('src/crat.ts') });
  expect(quiet(root, 'src/crat.ts', 'src/cart.ts')).toEqual({
    ...selected,
    stderr: expect.stringContaining('crat.ts'),
  });
});

test("reads git's status lines", () => {
  expect(pathsIn('M\ta.ts\nR087\tb c.ts\t"d\\303\\251.ts"\n')).toEqual(['a.ts', 'b c.ts', 'dé.ts']);
  expect(pathsIn('## main\n M a.ts\nR  b.ts -> "c d.ts"\n?? e/\n')).toEqual(['a.ts', 'b.ts', 'c d.ts', 'e/']);
  expect(pathsIn('R100\0a.ts\0b.ts\0M\0c.ts\0')).toEqual(['a.ts', 'b.ts', 'c.ts']);
  expect(pathsIn('R  b.ts\0a.ts\0 M c.ts\0')).toEqual(['b.ts', 'a.ts', 'c.ts']);
  expect(pathsIn('A note.md\n')).toEqual(['A note.md']);
});

test('a renamed file selects the tests that still import its old name', async () => {
  const shop = await project(CART);
  git(shop.root, 'mv', 'src/cart.ts', 'src/basket.ts');
  commitAll(shop.root);
  expect(await testsOf(shop, 'src/basket.ts')).toEqual(['src/cart.test.ts']);
});

test('configuration, and a file that cannot be analysed, select the tests of their package', async () => {
  const mixed = await project({
    'web/package.json': '{}\n',
    'web/vitest.config.ts': 'export default {};\n',
    'web/a.test.ts': 'test("a", () => {});\n',
    'web/rates.yaml': 'vat: 20\n',
    'web/logo.png': 'png',
    'api/setup.py': '',
    'api/tests/test_b.py': 'def test_b():\n    pass\n',
    'app/build.gradle.kts': 'plugins {}\n',
    'app/src/test/kotlin/CTest.kt': 'class CTest\n',
  });
  expect(await testsOf(mixed, 'web/vitest.config.ts')).toEqual(['web/a.test.ts']);
  expect(await testsOf(mixed, 'api/setup.py')).toEqual(['api/tests/test_b.py']);
  expect(await testsOf(mixed, 'app/build.gradle.kts')).toEqual(['app/src/test/kotlin/CTest.kt']);
  expect(await testsOf(mixed, 'web/logo.png')).toEqual([]);
  expect(quiet(mixed.root, 'web/rates.yaml')).toMatchObject({
    stdout: 'web/a.test.ts\n',
    stderr: expect.stringMatching(/Not analysed.*rates\.yaml/),
  });
});
