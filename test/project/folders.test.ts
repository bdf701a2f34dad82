import { chmodSync, existsSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, parse } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import {
  checkDataFolder,
  databasePathOf,
  dataFolderOf,
  prepareDataFolder,
  removeDataFolder,
} from '../../src/project/data-folder.js';
import {
  claimPrivateFolder,
  isFileSystemRoot,
  isPlainProjectPath,
  isSamePath,
  socketName,
  toProjectPath,
} from '../../src/project/paths.js';
import { findIndexedRoot, findRoot, refuseBroadRoot } from '../../src/project/root.js';
import { folder, git, named, onWindows, repository, useSandbox, write } from '../git/sandbox.js';

useSandbox();

const mode = (path) => (statSync(path).mode & 0o777).toString(8);

describe('the root', () => {
  test("is the work tree's top, unless asked otherwise", () => {
    const root = repository(named('src/a.ts'));
    const plain = folder();
    expect(findRoot(join(root, 'src'))).toBe(root);
    expect(findRoot(join(root, 'src'), { worktree: false })).toBe(join(root, 'src'));
    expect(findRoot(plain)).toBe(plain);
    expect(() => findRoot(join(root, 'nowhere'))).toThrow(/does not exist/);
    expect(() => findRoot(join(root, 'src/a.ts'))).toThrow(/not a folder/);
  });

  test('of a question is found from a subfolder or a submodule, but not from a linked work tree', () => {
    const root = repository(named('src/a.ts'));
    git(root, 'worktree', 'add', '-q', 'trees/topic');
    git(root, 'submodule', 'add', '-q', repository(), 'lib');
    expect(findIndexedRoot(root)).toBeUndefined();
    write(root, { '.codegraph/codegraph.db': '' });
    const found = ['src', 'lib', 'trees/topic/src'].map((path) => findIndexedRoot(join(root, path)));
    expect(found).toEqual([root, root, undefined]);
  });

  test('is not the home folder or the whole disk without --force', () => {
    expect(() => refuseBroadRoot(homedir(), false)).toThrow(/home folder.*--force/);
    expect(() => refuseBroadRoot(parse(homedir()).root, false)).toThrow(/top of the file system/);
    expect(() => refuseBroadRoot(homedir(), true)).not.toThrow();
    expect(() => refuseBroadRoot(folder(), false)).not.toThrow();
  });
});

describe('the data folder', () => {
  test('is unseen by git, and can be removed', () => {
    const root = repository();
    write(prepareDataFolder(root), { 'codegraph.db': '' });
    expect(git(root, 'status', '--porcelain')).toBe('');
    expect([removeDataFolder(root), removeDataFolder(root)]).toEqual([true, false]);
  });

  test('may lie outside, one for each root', () => {
    const [root, shared] = [folder(), folder()];
    vi.stubEnv('CODEGRAPH_DATA_DIR', shared);
    write(prepareDataFolder(root), { 'codegraph.db': '' });
    expect(readdirSync(root)).toEqual([]);
    expect(dirname(dirname(databasePathOf(root)))).toBe(shared);
    expect(findIndexedRoot(root)).toBe(root);
    expect(dataFolderOf('/a/app')).not.toBe(dataFolderOf('/b/app'));
  });

  test.skipIf(onWindows)('is made private', () => {
    const root = folder({ '.codegraph/codegraph.db': '' });
    chmodSync(dataFolderOf(root), 0o755);
    chmodSync(databasePathOf(root), 0o644);
    const data = prepareDataFolder(root);
    expect([data, databasePathOf(root), join(data, '.gitignore')].map(mode)).toEqual(['700', '600', '600']);
  });

  test.skipIf(onWindows).each(['.codegraph', '.codegraph/codegraph.db-wal', '.codegraph/.gitignore'])(
    'is refused when %s is a link, whose target stays untouched',
    (link) => {
      const outside = folder({ precious: '' });
      const root = folder(link === '.codegraph' ? {} : { '.codegraph/codegraph.db': '' });
      symlinkSync(outside, join(root, link));
      expect(() => checkDataFolder(root)).toThrow(/symbolic link.*uninit/);
      expect(() => prepareDataFolder(root)).toThrow(/symbolic link/);
      expect(removeDataFolder(root)).toBe(true);
      expect([readdirSync(outside), existsSync(dataFolderOf(root))]).toEqual([['precious'], false]);
    },
  );
});

describe('paths', () => {
  test.each([
    ['linux', '/p', '/p/src/a.ts', 'src/a.ts'],
    ['linux', '/p', './src/../a\\b.ts', 'a\\b.ts'],
    ['linux', '/p', '/P/a.ts', undefined],
    ['linux', '/p', '/p2/a.ts', undefined],
    ['linux', '/p', '../a.ts', undefined],
    ['linux', '/p', '.', ''],
    ['darwin', '/Users/caf\u00e9', '/users/cafe\u0301/A.ts', 'A.ts'],
    ['win32', 'C:\\Work', 'c:/work/src\\A.ts', 'src/A.ts'],
    ['win32', 'C:\\Work', '\\\\?\\C:\\Work\\a.ts', 'a.ts'],
    ['win32', 'C:\\Work', 'D:\\Work\\a.ts', undefined],
    ['win32', '\\\\host\\share\\p', '\\\\?\\UNC\\host\\share\\p\\a.ts', 'a.ts'],
  ])('on %s, in %s, %s is %s', (platform, root, path, expected) => {
    expect(toProjectPath(root, path, platform)).toBe(expected);
  });

  test('letter case, Unicode forms and roots follow the system', () => {
    const on = (judge) => ['linux', 'darwin', 'win32'].filter(judge);
    expect(on((system) => isSamePath('/a/B/', '/a/b', system))).toEqual(['darwin', 'win32']);
    expect(on((system) => isSamePath('/\u00e9', '/e\u0301', system))).toEqual(['darwin']);
    expect(on((system) => isFileSystemRoot('C:\\', system))).toEqual(['win32']);
    expect(on((system) => isFileSystemRoot('/', system))).toHaveLength(3);
    for (const path of ['..\\a.ts', 'C:a.ts', '.git./config', 'GIT~1/config']) {
      expect(on((system) => isPlainProjectPath(path, system))).toEqual(['linux', 'darwin']);
    }
  });

  test('socket names are short, and one for each folder and user', () => {
    const deep = `/${'long/'.repeat(60)}`;
    expect(socketName(deep, 501, deep, 'darwin')).toMatch(/^\/tmp\/codegraph-501\/\w{20}\.sock$/);
    expect(socketName('/a', 1, '/tmp', 'linux')).not.toBe(socketName('/A', 1, '/tmp', 'linux'));
    expect(socketName('C:\\A', 0, '', 'win32')).toBe(socketName('c:/a', 0, '', 'win32'));
    expect(socketName('C:\\A', 0, '', 'win32')).toMatch(/^\\\\\.\\pipe\\codegraph-\w+$/);
  });

  test.skipIf(onWindows)("the socket's folder must be the user's own, and no link", () => {
    const parent = folder();
    const user = process.getuid();
    symlinkSync(folder(), join(parent, 'link'));
    expect(claimPrivateFolder(join(parent, 'own'), user)).toBe(true);
    expect(mode(join(parent, 'own'))).toBe('700');
    expect(claimPrivateFolder(join(parent, 'own'), user + 1)).toBe(false);
    expect(claimPrivateFolder(join(parent, 'link'), user)).toBe(false);
  });
});
