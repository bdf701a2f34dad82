import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pathsIn } from '../../src/git/printed-paths.js';
import { git, write } from '../sync/support.js';
import { commitAll, project, SHOP, sharedShop } from './shop.js';

const edited = (path, from, to) => ({ [path]: SHOP[path].replace(from, to) });
const testsOf = async ({ ask }, paths, options = {}) =>
  JSON.parse(await ask('affected', { files: paths, ...options, json: true })).tests.map(({ file }) => file);

test('impact --since finds changed signatures, removals and bodies, committed or not', async () => {
  const { root, commit, ask } = await project();
  git(root, 'checkout', '--quiet', '-b', 'topic');
  write(root, {
    ...edited('src/cart.ts', 'total(tax: number)', 'total(tax: number, tip: number)'),
    ...edited('src/checkout.ts', 'total(0.2)', 'total(0.2, 1)'),
    ...edited('src/notify.ts', 'export function', '// Only a comment.\n\nexport function'),
  });
  commitAll(root);
  write(root, { ...edited('src/money.ts', /export function roundUp.*/s, ''), 'README.md': 'New.\n' });
  const text = await ask('impact', { since: 'main' });
  expect(text).toContain(`impact since main: 5 files, 3 symbols changed (base ${commit})`);
  expect(text).toContain('signature  Cart.total src/cart.ts:8  added `tip: number`; 1 of 3 uses edited');
  expect(text).toContain('  not edited: src/badge.ts:4');
  expect(text).toMatch(new RegExp(`removed +roundUp src/money.ts:5 @ ${commit}; still named at src/badge.ts:2,4`));
  expect(text).toMatch(/body +Checkout\.pay src\/checkout\.ts:8 <- postOrder/);
  expect(text).toContain('Run first (reach changed code): test/cart.test.ts, test/order.test.ts');
  expect(text).toContain('No symbols, not analysed: README.md');

  const within = await ask('impact', { symbol: 'Cart.total', since: 'main' });
  expect(within).toContain('Checkout.pay');
  expect(within).not.toContain('drawBadge');
  await expect(ask('impact', { since: 'nowhere' })).rejects.toThrow('nowhere');
});

describe('affected', () => {
  const shop = sharedShop();

  test('follows uses to any depth, unless limited', async () => {
    expect(await testsOf(shop, ['src/money.ts'])).toEqual(['test/cart.test.ts', 'test/order.test.ts']);
    expect(await testsOf(shop, ['./src/money.ts'], { depth: 2 })).toEqual(['test/cart.test.ts']);
    expect(await testsOf(shop, ['src/money.ts'], { filter: '**/order.*' })).toEqual(['test/order.test.ts']);
    expect(await testsOf(shop, ['README.md'])).toEqual([]);
  });

  test('selects a changed test, a test that loads a file by its path, and all tests for a lock file', async () => {
    expect(await testsOf(shop, ['test/cart.test.ts'])).toEqual(['test/cart.test.ts']);
    expect(await testsOf(shop, ['src/invoice.ts'])).toEqual(['test/mocked.test.js']);
    expect(await testsOf(await project({ ...SHOP, 'package-lock.json': '{}' }), ['package-lock.json'])).toHaveLength(3);
  });

  test('finds the importers of a deleted file', async () => {
    const changed = await project();
    rmSync(join(changed.root, 'src/coupon.ts'));
    expect(await testsOf(changed, ['src/coupon.ts'])).toEqual(['test/order.test.ts']);
  });

  test('a file that the runner loads stands for the tests around it', async () => {
    const python = await project({
      'app.py': 'def make():\n    pass\n',
      'tests/api/conftest.py': 'from app import make\n',
      'tests/api/test_a.py': 'def test_a(client):\n    pass\n',
      'tests/test_b.py': 'def test_b():\n    pass\n',
    });
    expect(await testsOf(python, ['app.py'])).toEqual(['tests/api/test_a.py']);
  });

  test("reads git's lists of paths", () => {
    expect(pathsIn('a.ts\r\n"caf\\303\\251 \\"x\\".ts"\n\n')).toEqual(['a.ts', 'café "x".ts']);
    expect(pathsIn('a b.ts\0c.ts\0')).toEqual(['a b.ts', 'c.ts']);
    expect(pathsIn('')).toEqual([]);
  });
});

test('impact --since tells a removed method that is still called from one that merely shares a name', async () => {
  const { root, ask } = await project();
  write(root, edited('src/checkout.ts', 'pay(cart', 'settle(cart'));
  write(root, { 'src/invoice.ts': 'export class Invoice {}\nexport const subtotal = 2;\n' });
  const text = await ask('impact', { since: 'HEAD' });
  expect(text).toMatch(/removed +Checkout\.pay .*; still named at src\/checkout\.ts:18\n/);
  expect(text).toMatch(/removed +Invoice\.total .*; possibly used at src\/plugin\.js:4;/);
  expect(text).toMatch(/added +Checkout\.settle/);
  expect(text).toContain('Run first (reach changed code): test/order.test.ts');
});

/** What `impact --since` says after `files` were committed and `edits` made. A null deletes. */
async function review(files, edits, options = {}) {
  const { root, ask } = await project(files);
  for (const [path, text] of Object.entries(edits)) {
    if (text === null) rmSync(join(root, path));
    else write(root, { [path]: text });
  }
  return ask('impact', { since: 'HEAD', ...options });
}

test('a deleted module that is still imported is a broken import, with its tests', async () => {
  const text = await review(
    {
      'dates.py': 'def parse(text):\n    pass\n',
      'report.py': 'from dates import parse\n\ndef build():\n    parse("x")\n',
      'test_report.py': 'from report import build\n\ndef test_build():\n    build()\n',
    },
    { 'dates.py': null },
  );
  expect(text).toContain('deleted file: report.py:1');
  expect(text).toMatch(/Run first.*test_report\.py/);
});

test('a parameter on its own line of a primary constructor changes the signature', async () => {
  const pet = (more) => `data class Pet(\n    val name: String,\n${more})\n`;
  const files = { 'Pet.kt': pet(''), 'Shop.kt': 'fun stock() =\n    Pet(name = "Rex")\n' };
  expect(await review(files, { 'Pet.kt': pet('    val age: Int,\n') })).toContain('not edited: Shop.kt:2');
});

test('documentation and comments are no change, but spaces in a string are', async () => {
  const source = (doc, comment, word) =>
    `"""${doc}"""\n\ndef hush():\n    """${doc}\n\n    More.\n    """\n    return 1  # ${comment}\n\ndef say():\n    return "${word}"\n`;
  const text = await review({ 'a.py': source('Old.', 'one', 'a b') }, { 'a.py': source('New words.', 'two', 'ab') });
  expect(text).toContain('1 symbol changed');
  expect(text).toMatch(/body +say/);
});

test('a changed value or default is no signature change', async () => {
  const source = (n) =>
    `export const LIMIT = ${n};\nexport const RATES = [${n}];\nexport function page(size = ${n}) {}\n`;
  const text = await review({ 'a.ts': source(1) }, { 'a.ts': source(2) });
  expect(text).toContain('3 symbols changed');
  expect(text).not.toContain('signature');
});

test('says when a file did not parse at the base', async () => {
  const text = await review(
    { 'a.ts': 'export function a( {{{ ]\nfunction gone() {}\n' },
    { 'a.ts': 'export function a() {}\n' },
  );
  expect(text).toMatch(/removals may be missing: a\.ts/);
});

test('the riskiest changes come first; generated code and alike rows fold', async () => {
  const body = (name, n) => `export function ${name}() {\n  return ${n};\n}\n`;
  const files = {
    'a.ts': body('lonely', 1) + body('tested', 1) + body('shared', 1),
    'a.test.ts': 'import { tested } from "./a";\ntested();\n',
    'api.gen.ts': body('one', 1) + body('two', 1),
    'use.ts':
      'import { shared } from "./a";\nimport { gone } from "./z";\nexport function use() {\n  shared(gone());\n}\n',
    'z.ts': body('gone', 1) + body('wider', 1),
  };
  const text = await review(files, {
    'a.ts': files['a.ts'].replaceAll('1', '2'),
    'api.gen.ts': files['api.gen.ts'].replaceAll('1', '2'),
    'new.ts': body('x', 1) + body('y', 1) + body('z', 1),
    'z.ts': body('wider', 1).replace('()', '(by)'),
  });
  const rows = text.split('\n').map((line) => line.split(/ +/, 2).join(' '));
  expect(rows.slice(1, 7)).toEqual([
    'removed gone',
    'signature wider',
    'body shared',
    'body lonely',
    'body tested',
    'added 3',
  ]);
  expect(text).toContain('10 symbols changed');
  expect(text).toContain('3 in new.ts: x:1, y:4, z:7; no test found');
  expect(text).toContain('Generated: 2 symbols in api.gen.ts');
});

test('impact leaves out a page that takes another member from an exported object', async () => {
  const page = (use) => `import api from "../api";\nexport default function Page() {\n  ${use};\n}\n`;
  const { ask } = await project({
    'package.json': '{ "dependencies": { "next": "14" } }\n',
    'api.ts': 'function load() {}\nfunction save() {}\nexport default { load, save, list() {} };\n',
    'pages/loads.tsx': page('api.load()'),
    'pages/lists.tsx': page('api\n    .list()'),
    'pages/saves.tsx': page('api.save()'),
    'pages/passes.tsx': page('console.log(api)'),
  });
  expect((await ask('impact', { symbol: 'save' })).match(/PAGE \S+/g).sort()).toEqual(['PAGE /passes', 'PAGE /saves']);
});
