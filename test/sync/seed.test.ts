import { closeSync, cpSync, openSync, readdirSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src/store/sqlite.js';
import { caller, callersOfTarget, contentsOf, databaseOf, folder, git, LIBRARY, opened, write } from './support.js';

async function trees() {
  const root = folder({ 'lib.ts': LIBRARY, 'same.ts': caller('same'), 'main.ts': caller('first') });
  git(root, 'init', '--quiet');
  git(root, 'add', '.');
  git(root, 'commit', '--quiet', '-m', 'start');
  write(root, { 'untracked.ts': caller('onlyInMain') });
  const main = opened(root);
  await main.sync();
  const topic = join(folder(), 'topic');
  git(root, 'worktree', 'add', '--quiet', '-b', 'topic', topic);
  // Of the same size as in the other tree.
  write(topic, { 'main.ts': caller('other') });
  return { main, topic };
}

async function expectWhole(index) {
  await index.sync();
  expect(callersOfTarget(index)).toEqual(['other', 'same']);
  expect(readdirSync(index.dataFolder).filter((name) => name.includes('.new'))).toEqual([]);
}

test("a new work tree updates a sibling's index by content, and equals a fresh one", async () => {
  const { main, topic } = await trees();
  const index = opened(topic);
  expect(await index.sync()).toMatchObject({ added: [], changed: ['main.ts'], removed: ['untracked.ts'] });
  await expectWhole(index);
  const seeded = contentsOf(index);
  await index.rebuild();
  expect(seeded).toEqual(contentsOf(index));
  expect(callersOfTarget(main)).toEqual(['first', 'onlyInMain', 'same']);
});

test('nothing of a write in progress is copied', async () => {
  const { main, topic } = await trees();
  const writer = openDatabase(databaseOf(main));
  writer.exec('BEGIN IMMEDIATE; DELETE FROM edges');
  await expectWhole(opened(topic));
  writer.close();
});

test('a damaged sibling is passed over', async () => {
  const { main, topic } = await trees();
  main.close();
  const descriptor = openSync(databaseOf(main), 'r+');
  const half = statSync(databaseOf(main)).size / 2;
  writeSync(descriptor, Buffer.alloc(half, 0xa5), 0, half, half);
  closeSync(descriptor);
  const index = opened(topic);
  expect((await index.sync()).added).toContain('same.ts');
  await expectWhole(index);
});

test('a sibling whose index was made elsewhere is passed over', async () => {
  const { main, topic } = await trees();
  main.close();
  const elsewhere = opened(folder({ 'lib.ts': LIBRARY, 'same.ts': caller('same') }));
  await elsewhere.sync();
  elsewhere.close();
  cpSync(databaseOf(elsewhere), databaseOf(main));
  expect((await opened(topic).sync()).added).toContain('same.ts');
});
