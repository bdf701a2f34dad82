import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { socketPathFor } from '../../src/project/paths.js';
import { Watcher } from '../../src/sync/watcher.js';
import { caller, callersOfTarget, folder, git, indexed, LIBRARY, opened, write } from './support.js';

const FILES = { 'lib.ts': LIBRARY, 'main.ts': caller('main'), 'old/deep/moved.ts': caller('moved', '../../lib') };
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** Starts watching, and waits until the index trusts events alone. Gives the reports of its updates. */
async function watching(index) {
  const reports = [];
  index.watch({ onSync: (report) => reports.push(report) });
  for (let round = 0; round < 3; round++) await index.catchUp();
  return reports;
}

/** The callers in an answer given now. A busy machine may say that it is behind, but never be so in silence. */
async function answer(index) {
  while ((await index.catchUp()).pending.length > 0);
  return callersOfTarget(index);
}

test('the very next answer sees each kind of change', async () => {
  const index = await indexed(FILES);
  const at = (path) => join(index.root, path);
  await watching(index);
  write(index.root, { 'main.ts': caller('edited') });
  expect(await answer(index)).toEqual(['edited', 'moved']);
  write(index.root, { 'new/er/file.ts': caller('added', '../../lib') });
  expect(await answer(index)).toEqual(['added', 'edited', 'moved']);
  write(index.root, { 'new/er/file.ts': caller('again', '../../lib') });
  expect(await answer(index)).toEqual(['again', 'edited', 'moved']);
  renameSync(at('old'), at('young'));
  expect(await answer(index)).toEqual(['again', 'edited', 'moved']);
  write(index.root, { 'young/deep/moved.ts': caller('renamed', '../../lib'), '.codegraphignore': 'new/\n' });
  expect(await answer(index)).toEqual(['edited', 'renamed']);
  rmSync(at('main.ts'));
  expect(await answer(index)).toEqual(['renamed']);
});

test('a folder that is replaced by another of the same name is still watched', async () => {
  const index = await indexed(FILES);
  await watching(index);
  rmSync(join(index.root, 'old'), { recursive: true });
  for (const name of ['first', 'second', 'third', 'fourth']) {
    write(index.root, { 'old/deep/moved.ts': caller(name, '../../lib') });
    expect(await answer(index)).toEqual([name, 'main'].sort());
  }
});

test.skipIf(process.platform === 'win32').each([
  ['moved', (root) => renameSync(root, `${root}.old`)],
  ['deleted', (root) => rmSync(root, { recursive: true, maxRetries: 5 })],
  ['moved with the folder above', (root) => renameSync(join(root, '..'), join(root, '../../old'))],
])('a project that is %s and made again is still watched', async (_, remove) => {
  const root = join(folder(), 'above/project');
  write(root, FILES);
  const index = opened(root);
  await watching(index);
  remove(root);
  write(root, FILES);
  await opened(root).sync();
  for (const name of ['first', 'second', 'third', 'fourth']) {
    write(root, { 'old/deep/moved.ts': caller(name, '../../lib') });
    expect(await answer(index)).toEqual([name, 'main'].sort());
  }
});

test('files that decide whether a folder is left out are followed', async () => {
  const index = await indexed({
    'lib.ts': LIBRARY,
    'pkg/dist/a.ts': caller('built', '../../lib'),
    'env/lib/b.ts': caller('installed', '../../lib'),
    'env/pyvenv.cfg': '',
  });
  for (const [change, expected] of [
    [() => write(index.root, { 'pkg/package.json': '{}' }), []],
    [() => rmSync(join(index.root, 'pkg/package.json')), ['built']],
    [() => rmSync(join(index.root, 'env/pyvenv.cfg')), ['built', 'installed']],
  ]) {
    await watching(index);
    change();
    expect(await answer(index)).toEqual(expected);
  }
});

test('a rule that lies outside the watched folders is followed', async () => {
  const root = folder(FILES);
  git(root, 'init', '--quiet');
  const index = opened(root);
  await watching(index);
  write(root, { '.git/info/exclude': 'main.ts\n' });
  expect(await answer(index)).toEqual(['moved']);
});

test('an edit is indexed with no question asked, and none after unwatch', async () => {
  const index = await indexed(FILES);
  const reports = await watching(index);
  write(index.root, { 'main.ts': caller('unasked') });
  await eventually(() => expect(callersOfTarget(index)).toEqual(['moved', 'unasked']));
  await eventually(() => expect(reports[0].changed).toEqual(['main.ts']));
  index.unwatch();
  write(index.root, { 'main.ts': caller('unwatched') });
  expect((await index.sync()).changed).toEqual(['main.ts']);
});

test('a follower hears of updates, and takes over when the host leaves', async () => {
  const host = await indexed(FILES);
  const hostReports = await watching(host);
  const follower = opened(host.root);
  const followerReports = await watching(follower);
  write(host.root, { 'main.ts': caller('shared') });
  await eventually(() => expect(followerReports).not.toEqual([]));
  expect(followerReports[0]).toEqual(hostReports[0]);
  host.close();
  write(host.root, { 'main.ts': caller('orphaned') });
  await eventually(() => expect(callersOfTarget(follower)).toEqual(['moved', 'orphaned']));
});

test('the name that a killed host left is taken over, and freed on closing', async ({ skip }) => {
  skip(process.platform === 'win32');
  const index = await indexed(FILES);
  const path = socketPathFor(index.dataFolder);
  writeFileSync(path, '');
  await watching(index);
  write(index.root, { 'main.ts': caller('asked') });
  expect(await answer(opened(index.root))).toEqual(['asked', 'moved']);
  index.close();
  expect(existsSync(path)).toBe(false);
});

test('an index that is removed and made again under a watcher is picked up', async ({ skip }) => {
  skip(process.platform === 'win32');
  const index = await indexed(FILES);
  await watching(index);
  rmSync(index.dataFolder, { recursive: true, maxRetries: 5 });
  await expect(index.catchUp()).rejects.toThrow('codegraph init');
  await opened(index.root).sync();
  write(index.root, { 'main.ts': caller('reborn') });
  expect(await answer(index)).toEqual(['moved', 'reborn']);
});

test.runIf(process.platform === 'linux')('hints name single files, until the kernel drops events', async () => {
  const root = folder({ 'data/keep': '', 'a.ts': '', 'b.ts': '' });
  const warnings = [];
  const watcher = new Watcher(root, join(root, 'data'), { onEvent() {}, onWarning: (text) => warnings.push(text) });
  onTestFinished(() => watcher.close());
  watcher.follow(['']);
  watcher.take();
  appendFileSync(join(root, 'a.ts'), 'x');
  await watcher.barrier();
  expect(watcher.take()).toEqual(new Set(['a.ts']));

  // This thread reads no event while it writes, and writes to two files in turn so that none are merged.
  const queue = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  for (let burst = 0; burst < 2; burst++) {
    for (let n = 0; n < queue + 10; n++) appendFileSync(join(root, n % 2 ? 'a.ts' : 'b.ts'), 'x');
    await watcher.barrier();
    expect(watcher.take()).toBeUndefined();
    watcher.follow(['']);
  }
  expect(warnings).toEqual([expect.stringContaining('dropped')]);
});
