import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { builtFile } from '../../src/assets.js';
import { FORMAT_VERSION } from '../../src/store/schema.js';
import { openDatabase } from '../../src/store/sqlite.js';
import { createIndex, openIndex } from '../../src/sync/open.js';
import {
  caller,
  callersOfTarget,
  contentsOf,
  databaseOf,
  folder,
  freshContentsOf,
  indexed,
  LIBRARY,
  largeProject,
  opened,
  write,
} from './support.js';

const FILES = { 'lib.ts': LIBRARY, 'main.ts': caller('main') };
const failsWith = (code) => expect.objectContaining({ code });

function execute(path, sql) {
  const database = openDatabase(path);
  database.exec(sql);
  database.close();
}

/** An index that nobody has open, after `spoil` has had its database's path. */
async function spoiled(spoil) {
  const index = await indexed(FILES);
  index.close();
  spoil(databaseOf(index));
  return index;
}

function reopened({ root }) {
  const index = openIndex(root);
  onTestFinished(() => index.close());
  return index;
}

test('a folder without an index is told how to get one', () => {
  expect(() => openIndex(folder())).toThrow(failsWith('no-index'));
});

describe('is rebuilt by the next question:', () => {
  test.each(
    Object.entries({
      'an empty database': (path) => truncateSync(path, 0),
      'half a database': (path) => truncateSync(path, statSync(path).size / 2),
      'garbage after the header': (path) => writeFileSync(path, readFileSync(path).fill('garbage', 100)),
      'garbage after the schema': (path) => writeFileSync(path, readFileSync(path).fill('garbage', 4096)),
      'an older format': (path) => execute(path, 'DELETE FROM edges; CREATE TABLE old (x); PRAGMA user_version = 0'),
      "another build's index": (path) =>
        execute(path, "DELETE FROM edges; UPDATE meta SET value = 'other' WHERE key = 'recipe'"),
    }),
  )('%s', async (_, spoil) => {
    const index = reopened(await spoiled(spoil));
    expect(await index.catchUp()).toEqual({ pending: [] });
    expect(callersOfTarget(index)).toEqual(['main']);
  });
});

test('damage that only a question meets names a remedy that works', async () => {
  const index = reopened(
    await spoiled((path) => {
      const database = openDatabase(path);
      const sql = "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'symbols'";
      const { rootpage, page_size: size } = database.prepare(sql).get();
      database.close();
      writeFileSync(path, readFileSync(path).fill('garbage', (rootpage - 1) * size, rootpage * size));
    }),
  );
  expect(() => callersOfTarget(index)).toThrow('codegraph index');
  await index.rebuild();
  expect(callersOfTarget(index)).toEqual(['main']);
});

test('an index that came with a copy of the project is not believed', async () => {
  const doctored = await spoiled((path) => execute(path, "UPDATE symbols SET name = 'planted' WHERE name = 'main'"));
  const root = folder();
  cpSync(doctored.root, root, { recursive: true, preserveTimestamps: true });
  const index = reopened({ root });
  expect(() => callersOfTarget(index)).toThrow(failsWith('unbuilt-index'));
  await index.catchUp();
  expect(callersOfTarget(index)).toEqual(['main']);
});

describe('is left alone until --force moves it aside:', () => {
  test.each([
    ['a newer format', 'newer-index', (path) => execute(path, `PRAGMA user_version = ${FORMAT_VERSION + 1}`)],
    [
      "a later version's index",
      'newer-index',
      (path) => execute(path, "UPDATE meta SET value = '999.0.0' WHERE key IN ('recipe', 'version')"),
    ],
    ["another program's database", 'foreign-index', (path) => execute(path, 'PRAGMA application_id = 0')],
    ['a file that is no database', 'foreign-index', (path) => writeFileSync(path, 'notes\n'.repeat(100))],
  ])('%s', async (_, code, spoil) => {
    const old = await spoiled(spoil);
    const bytes = readFileSync(databaseOf(old));
    const refused = reopened(old);
    await expect(refused.catchUp()).rejects.toThrow(failsWith(code));
    await expect(refused.rebuild()).rejects.toThrow(failsWith(code));
    expect(() => createIndex(old.root)).toThrow(failsWith(code));
    refused.close();
    const index = opened(old.root, { force: true });
    await index.sync();
    expect(callersOfTarget(index)).toEqual(['main']);
    expect(readFileSync(`${databaseOf(old)}.old`).equals(bytes)).toBe(true);
  });
});

test('while another writer holds the lock, a server is told what is pending, and a command waits', async () => {
  const index = await indexed(FILES);
  const rival = openDatabase(databaseOf(index));
  rival.exec('BEGIN IMMEDIATE');
  expect(await index.catchUp()).toEqual({ pending: [] });
  write(index.root, { 'late.ts': caller('late') });
  expect(await index.catchUp({ patience: 50 })).toEqual({ pending: ['late.ts'], reason: expect.any(String) });
  const waiting = index.catchUp();
  expect(callersOfTarget(index)).toEqual(['main']);
  rival.close();
  expect(await waiting).toEqual({ pending: [] });
  expect(callersOfTarget(index)).toEqual(['late', 'main']);
});

test('concurrent writers do the work once', async () => {
  const first = await indexed(FILES);
  write(first.root, { 'late.ts': caller('late') });
  const reports = await Promise.all([first, reopened(first), reopened(first)].map((index) => index.sync()));
  expect(reports.flatMap((report) => report.added)).toEqual(['late.ts']);
});

describe.skipIf(process.platform === 'win32')('a process', () => {
  function start(root, args, prelude = '', options = {}) {
    const command = [process.execPath, builtFile('codegraph.js'), ...args];
    const child = spawn('sh', ['-c', `${prelude}\nexec "$@"`, 'sh', ...command], { cwd: root, ...options });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
    return { child, ended: once(child, 'close').then(([status]) => ({ status, output })) };
  }

  test('that is killed while it holds the lock leaves the old index or the new one', async () => {
    const index = await indexed(largeProject());
    const editions = [contentsOf(index), await freshContentsOf(largeProject(1))];
    write(index.root, largeProject(1));
    const probe = openDatabase(databaseOf(index));
    const isLocked = () => {
      try {
        probe.exec('BEGIN IMMEDIATE; ROLLBACK');
        return false;
      } catch {
        return true;
      }
    };
    const { child, ended } = start(index.root, ['sync']);
    while (child.exitCode === null && !isLocked()) await sleep(5);
    await sleep(150);
    child.kill('SIGKILL');
    await ended;
    probe.close();
    expect(editions).toContainEqual(contentsOf(index));
    await index.sync();
    expect(contentsOf(index)).toEqual(editions[1]);
  });

  test('that may not write answers from the index with a notice', async ({ skip }) => {
    const root = folder(FILES);
    // The superuser may write anywhere, so it runs the commands as a user who owns nothing.
    const user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
    const run = (...args) => start(root, args, '', user).ended;
    chmodSync(root, 0o777);
    skip((await run('--version')).status !== 0, 'that user cannot reach the build');
    await run('init', '--yes');
    const data = join(root, '.codegraph');
    for (const name of readdirSync(data)) chmodSync(join(data, name), 0o400);
    chmodSync(data, 0o500);
    onTestFinished(() => chmodSync(data, 0o700));
    expect(await run('callers', 'target')).toEqual({ status: 0, output: expect.not.stringContaining('be written') });
    write(root, { 'late.ts': caller('late') });
    const { status, output } = await run('callers', 'target');
    expect(status).toBe(0);
    for (const part of ['main.ts', 'late.ts', 'cannot be written']) expect(output).toContain(part);
    expect(await run('sync')).toEqual({ status: 1, output: expect.stringContaining('CODEGRAPH_DATA_DIR') });
  });

  test('that runs out of space says so, and answers from the old index with a notice', async () => {
    const index = await indexed(FILES);
    index.close();
    write(index.root, largeProject());
    const limit = "trap '' XFSZ; ulimit -f 100";
    expect(await start(index.root, ['sync'], limit).ended).toEqual({
      status: 1,
      output: expect.stringMatching(/disk is full.*codegraph sync/),
    });
    expect(await start(index.root, ['callers', 'target'], limit).ended).toEqual({
      status: 0,
      output: expect.stringMatching(/(?=.*main\.ts)(?=.*m0\.ts)/s),
    });
    const mended = reopened(index);
    await mended.sync();
    expect(contentsOf(mended)).toEqual(await freshContentsOf({ ...FILES, ...largeProject() }));
  });
});

test('the database and its side files are private', async ({ skip }) => {
  skip(process.platform === 'win32');
  const index = await indexed(FILES);
  const modes = ['', '-wal', '-shm'].map((end) => statSync(join(index.dataFolder, `codegraph.db${end}`)).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600, 0o600]);
});
