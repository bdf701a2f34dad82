import { appendFileSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  caller,
  callersOfTarget,
  contentsOf,
  databaseOf,
  folder,
  freshContentsOf,
  git,
  indexed,
  LIBRARY,
  largeProject,
  opened,
  rowsOf,
  write,
} from './support.js';

const SHOP = {
  'cart.ts': 'export class Cart {\n  total(): number {\n    return 1;\n  }\n}\nexport class Bag {\n  total() {}\n}\n',
  'make.ts': `import { Bag, Cart } from './cart';
export function make(): Cart {\n  return new Cart();\n}\nexport function spare(): void {}\n`,
  'pay.ts': "import { make } from './make';\nexport function pay() {\n  make().total();\n}\n",
  'idle.ts': "import { spare } from './make';\nexport function idle() {\n  spare();\n}\n",
  'alone.ts': 'export function alone() {}\n',
};

async function resolvedAfter(files, changes) {
  const index = await indexed(files);
  write(index.root, changes);
  const { resolved } = await index.sync();
  expect(contentsOf(index)).toEqual(await freshContentsOf({ ...files, ...changes }));
  return resolved;
}

describe('what is resolved again', () => {
  test('after an edit inside a body, that file alone', async () => {
    const edited = SHOP['cart.ts'].replace('return 1', 'const sum = new Bag();\n    return 2');
    expect(await resolvedAfter(SHOP, { 'cart.ts': edited })).toEqual(['cart.ts']);
  });

  test('after lines have moved, that file alone', async () => {
    expect(await resolvedAfter(SHOP, { 'cart.ts': `// moved\n\n${SHOP['cart.ts']}` })).toEqual(['cart.ts']);
  });

  test('after a new return type, the users of that function and not of its neighbour', async () => {
    const edited = SHOP['make.ts'].replace('make(): Cart', 'make(): Bag');
    expect(await resolvedAfter(SHOP, { 'make.ts': edited })).toEqual(['make.ts', 'pay.ts']);
  });

  test('after a new file, those that had looked for it', async () => {
    const files = { ...SHOP, 'early.ts': caller('early') };
    expect(await resolvedAfter(files, { 'lib.ts': LIBRARY })).toEqual(['early.ts', 'lib.ts']);
  });

  test("after a language's first files, those alone", async () => {
    const added = { 'tool.py': 'def tool():\n    pass\n', 'use.py': 'from tool import tool\n\ntool()\n' };
    expect(await resolvedAfter(SHOP, added)).toEqual(['tool.py', 'use.py']);
  });

  test('after a changed manifest, the files whose imports it steers', async () => {
    const config = (to) => JSON.stringify({ compilerOptions: { baseUrl: '.', paths: { '@lib': [to] } } });
    const files = {
      'tsconfig.json': config('one.ts'),
      'one.ts': LIBRARY,
      'two.ts': LIBRARY,
      'main.ts': caller('main', '@lib'),
      'tool.py': 'def tool():\n    pass\n',
    };
    const resolved = await resolvedAfter(files, { 'tsconfig.json': config('two.ts') });
    expect(resolved).toContain('main.ts');
    expect(resolved).not.toContain('tool.py');
  });

  test('after a file is saved unchanged, nothing', async () => {
    expect(await resolvedAfter(SHOP, { 'cart.ts': SHOP['cart.ts'] })).toEqual([]);
  });
});

test('the report names added, changed and removed files', async () => {
  const index = await indexed(SHOP);
  renameSync(join(index.root, 'alone.ts'), join(index.root, 'lonely.ts'));
  appendFileSync(join(index.root, 'idle.ts'), 'idle();\n');
  expect(await index.sync()).toMatchObject({ added: ['lonely.ts'], changed: ['idle.ts'], removed: ['alone.ts'] });
});

test('a symbol keeps its id when others come and go around it', async () => {
  const index = await indexed({ 'lib.ts': `function gone() {}\n${LIBRARY}`, 'main.ts': caller('main') });
  const idOf = () => rowsOf(index, "SELECT id FROM symbols WHERE name = 'target'");
  const before = idOf();
  write(index.root, { 'lib.ts': `function one() {}\nfunction two() {}\n${LIBRARY}` });
  await index.sync();
  write(index.root, { 'later.ts': caller('later') });
  await index.sync();
  expect(idOf()).toEqual(before);
  expect(callersOfTarget(index)).toEqual(['later', 'main']);
});

test('an edit that keeps the size and the modification time is seen', async () => {
  const index = await indexed({ 'lib.ts': LIBRARY, 'main.ts': caller('aaa') });
  const path = join(index.root, 'main.ts');
  const { atime, mtime } = statSync(path);
  write(index.root, { 'main.ts': caller('bbb') });
  utimesSync(path, atime, mtime);
  await index.sync();
  expect(callersOfTarget(index)).toEqual(['bbb']);
});

test('files leave and return with the ignore rules and the size limit', async () => {
  const index = await indexed({ 'lib.ts': LIBRARY, 'main.ts': caller('main') });
  for (const [path, text] of [
    ['.codegraphignore', 'main.ts\n'],
    ['codegraph.json', '{ "maxFileSize": 40 }'],
  ]) {
    write(index.root, { [path]: text });
    await index.sync();
    expect(callersOfTarget(index)).toEqual([]);
    rmSync(join(index.root, path));
    await index.sync();
    expect(callersOfTarget(index)).toEqual(['main']);
  }
});

test('skipped and partly parsed files keep their reasons until they are mended', async () => {
  const index = await indexed({ 'clip.ts': Buffer.alloc(2000), 'typo.ts': 'function a() {}\nconst x = (1 + ;\n' });
  const states = () => rowsOf(index, 'SELECT state, reason FROM files ORDER BY path');
  expect(states()).toEqual([
    { state: 'skipped', reason: 'binary content' },
    { state: 'partial', reason: expect.stringContaining('line 2') },
  ]);
  expect(await index.sync()).toMatchObject({ added: [], changed: [], removed: [] });
  write(index.root, { 'clip.ts': LIBRARY, 'typo.ts': LIBRARY });
  await index.sync();
  expect(states()).toEqual(Array(2).fill({ state: 'indexed', reason: null }));
});

test('the commit, the branch and whether the tree is dirty follow git', async () => {
  const root = folder({ 'lib.ts': LIBRARY, 'main.ts': caller('main') });
  git(root, 'init', '--quiet', '--initial-branch=trunk');
  git(root, 'add', '.');
  git(root, 'commit', '--quiet', '-m', 'first');
  const index = opened(root);
  async function expectRevision(branch, dirty) {
    await index.sync();
    const meta = Object.fromEntries(rowsOf(index, 'SELECT * FROM meta').map(({ key, value }) => [key, value]));
    expect(meta).toMatchObject({ commit: git(root, 'rev-parse', 'HEAD'), branch, dirty });
  }
  await expectRevision('trunk', '0');
  write(root, { 'main.ts': caller('other') });
  await expectRevision('trunk', '1');
  write(root, { 'lib.ts': `\n${LIBRARY}`, 'main.ts': caller('main') });
  await expectRevision('trunk', '1');
  write(root, { 'lib.ts': LIBRARY });
  await expectRevision('trunk', '0');
  rmSync(join(root, 'main.ts'));
  await expectRevision('trunk', '1');
  git(root, 'commit', '--quiet', '-am', 'second');
  await expectRevision('trunk', '0');
  git(root, 'checkout', '--quiet', '-b', 'topic');
  await expectRevision('topic', '0');
});

test('under a watcher, the tree is clean again only when every edit is taken back', async () => {
  const files = { 'lib.ts': LIBRARY, 'main.ts': caller('main') };
  const root = folder(files);
  git(root, 'init', '--quiet');
  git(root, 'add', '.');
  git(root, 'commit', '--quiet', '-m', 'first');
  const index = opened(root);
  index.watch();
  await index.sync();
  await index.sync();
  async function dirtyAfter(changes) {
    write(root, changes);
    await index.catchUp();
    return rowsOf(index, "SELECT value FROM meta WHERE key = 'dirty'")[0].value;
  }
  expect(await dirtyAfter({ 'lib.ts': `\n${LIBRARY}` })).toBe('1');
  expect(await dirtyAfter({ 'main.ts': caller('other') })).toBe('1');
  expect(await dirtyAfter({ 'main.ts': files['main.ts'] })).toBe('1');
  expect(await dirtyAfter({ 'lib.ts': LIBRARY })).toBe('0');
  rmSync(join(root, 'main.ts'));
  expect(await dirtyAfter({})).toBe('1');
  expect(await dirtyAfter({ 'lib.ts': `\n${LIBRARY}` })).toBe('1');
  expect(await dirtyAfter({ 'lib.ts': LIBRARY })).toBe('1');
  expect(await dirtyAfter(files)).toBe('0');
});

test('routes and requests follow their lines, and each other, through edits', async () => {
  const server = (path) => `import express from 'express';
const app = express();
export function list() {}
app.get('${path}', list);
app.post('/orders', list);
`;
  const client = "export function load() {\n  fetch('/items');\n  fetch('/orders', { method: 'POST' });\n}\n";
  const files = { 'server.ts': server('/items'), 'client.ts': client };
  const index = await indexed(files);
  expect(contentsOf(index).edges.filter((edge) => /"source":"client.ts#load".*server.ts#/.test(edge))).toHaveLength(2);
  for (const changes of [
    { 'server.ts': `\n\n${server('/items')}` },
    { 'client.ts': client.replace(';\n', ';\n\n') },
    { 'server.ts': server('/things') },
    { 'server.ts': 'export function list() {}\n' },
    { 'server.ts': server('/items') },
  ]) {
    write(index.root, changes);
    await index.sync();
    expect(contentsOf(index)).toEqual(await freshContentsOf(Object.assign(files, changes)));
  }
});

test('one worker and four give the same index, in any folder', async () => {
  const one = await freshContentsOf(largeProject(), { workers: 1 });
  expect(one.ranking[0]).toMatch(/^step/);
  expect(one.edges.length).toBeGreaterThanOrEqual(60 * 12);
  expect(await freshContentsOf(largeProject(), { workers: 4 })).toEqual(one);
});

test('progress runs through the phases, and a cancelled update leaves the old index', async () => {
  const phases = new Set();
  const index = await indexed(largeProject(), { onProgress: ({ phase }) => phases.add(phase) });
  expect([...phases]).toEqual(['scanning', 'parsing', 'resolving', 'storing']);
  const before = contentsOf(index);
  write(index.root, largeProject(1));
  const cancel = new AbortController();
  const onProgress = ({ phase }) => phase === 'parsing' && cancel.abort(new Error('enough'));
  await expect(index.sync({ signal: cancel.signal, onProgress })).rejects.toThrow('enough');
  expect(contentsOf(index)).toEqual(before);
  await index.sync();
  expect(contentsOf(index)).toEqual(await freshContentsOf(largeProject(1)));
});

test('the log stays bounded under many edits', async () => {
  const index = await indexed({ 'lib.ts': LIBRARY });
  for (let round = 0; round < 150; round++) {
    write(index.root, { 'main.ts': caller(`round${round}`) });
    await index.sync();
    expect(callersOfTarget(index)).toEqual([`round${round}`]);
  }
  expect(readFileSync(`${databaseOf(index)}-wal`).length).toBeLessThan(5 * 2 ** 20);
});
