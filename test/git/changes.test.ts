import { readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changesSince, differsFromCommit } from '../../src/git/changes.js';
import { blobIdOf } from '../../src/git/hash.js';
import { openRepository } from '../../src/git/repository.js';
import { commit, folder, git, named, onWindows, repository, useSandbox, write } from './sandbox.js';

useSandbox();

const changed = (root, revision = 'HEAD') => changesSince(root, revision).files.map((f) => `${f.status} ${f.path}`);
const baseText = (root, change) => Buffer.from(openRepository(root).readBlob(change.baseBlob)).toString();

function isDirty(root, ...paths) {
  const opened = openRepository(root);
  const files = paths.map((path) => ({ path, hash: blobIdOf(readFileSync(join(root, path))) }));
  return differsFromCommit(opened, opened.head().commit, files);
}

test('compares the disk with the merge base', () => {
  const root = repository({ ...named('a.ts', 'gone.ts', 'back.ts', 'src/b.ts', 'src/c.ts'), '.gitignore': '*.log\n' });
  const base = git(root, 'rev-parse', 'HEAD');
  commit(root, named('only-main.ts'));
  git(root, 'checkout', '-qb', 'topic', base);
  commit(root, { 'a.ts': 'committed', 'back.ts': 'undone below', 'fleeting.ts': '' });
  git(write(root, { 'src/b.ts': 'staged', 'forced.log': '' }), 'add', '-f', 'src/b.ts', 'forced.log');
  git(root, 'rm', '-q', '--cached', 'src/c.ts');
  write(root, named('back.ts', 'src/new/notes.md', 'debug.log'));
  rmSync(join(root, 'gone.ts'));
  rmSync(join(root, 'fleeting.ts'));

  const expected = [
    'modified a.ts',
    'added forced.log',
    'deleted gone.ts',
    'modified src/b.ts',
    'added src/new/notes.md',
  ];
  expect(changed(root, 'main')).toEqual(expected);
  expect(changed(join(root, 'src'), 'main')).toEqual(['modified b.ts', 'added new/notes.md']);
  const changes = changesSince(root, 'main');
  expect(changes.base).toBe(base);
  expect(baseText(root, changes.files[0])).toBe('// a.ts\n');

  git(root, 'rm', '-q', '--cached', 'forced.log');
  git(root, 'update-index', '--split-index');
  expect(changed(root, 'main')).toEqual(expected.filter((line) => !line.includes('forced')));
});

test('sees an edit that keeps size and modification time, and ignores a touch', () => {
  const root = repository({ 'a.ts': 'one', 'b.ts': 'one' });
  utimesSync(join(root, 'a.ts'), 1000, 1000);
  git(root, 'update-index', '--refresh');
  utimesSync(join(write(root, { 'a.ts': 'two', 'b.ts': 'one' }), 'a.ts'), 1000, 1000);
  expect(changed(root)).toEqual(['modified a.ts']);
});

test.each([
  ['core.autocrlf', (root) => git(root, 'config', 'core.autocrlf', 'true')],
  ['an attribute', (root) => commit(root, { 'src/.gitattributes': '*.ts text eol=crlf\n' })],
])('line ends that %s converts are no change', (_, convert) => {
  const root = repository({ 'src/a.ts': 'a\nb\n' });
  write(root, { 'src/a.ts': 'a\r\nb\r\n' });
  expect([changed(root), isDirty(root, 'src/a.ts')]).toEqual([['modified src/a.ts'], true]);
  convert(root);
  expect([changed(root), isDirty(root, 'src/a.ts')]).toEqual([[], false]);
  write(root, { 'src/a.ts': 'a\r\nc\r\n' });
  expect([changed(root), isDirty(root, 'src/a.ts')]).toEqual([['modified src/a.ts'], true]);
});

test.each(['--sparse-index', '--no-sparse-index'])('files outside a sparse checkout are not deleted (%s)', (flag) => {
  const root = repository(named('in/a.ts', 'out/b.ts', 'out/c.ts'));
  commit(root, { 'out/c.ts': 'changed' });
  git(root, 'sparse-checkout', 'set', '--cone', flag, 'in');
  expect(changed(root, 'HEAD~1')).toEqual(['modified out/c.ts']);
  expect(isDirty(root, 'in/a.ts')).toBe(false);
});

test('a missing file that git assumes unchanged is not deleted', () => {
  const root = repository(named('a.ts'));
  git(root, 'update-index', '--assume-unchanged', 'a.ts');
  rmSync(join(root, 'a.ts'));
  expect(changed(root)).toEqual([]);
});

test('looks inside submodules', () => {
  const root = repository(named('a.ts'));
  git(root, 'submodule', 'add', '-q', repository(named('lib.ts')), 'libs/one');
  commit(root);
  expect(changed(root, 'HEAD~1')).toEqual(['added .gitmodules', 'added libs/one/lib.ts']);
  expect([changed(root), isDirty(root, 'a.ts', 'libs/one/lib.ts')]).toEqual([[], false]);
  commit(join(root, 'libs/one'), { 'lib.ts': 'moved on' });
  expect([changed(root), isDirty(root, 'a.ts', 'libs/one/lib.ts')]).toEqual([['modified libs/one/lib.ts'], true]);
  expect(baseText(root, changesSince(root, 'HEAD').files[0])).toBe('// lib.ts\n');
  git(root, 'submodule', 'deinit', '--force', 'libs/one');
  expect(changed(root)).toEqual([]);
});

test('of a nested repository only uncommitted work counts, and of a linked work tree nothing', () => {
  const root = repository(named('a.ts'));
  git(root, 'worktree', 'add', '-q', 'trees/topic');
  git(root, 'init', '-q', 'inner');
  commit(join(root, 'inner'), named('old.ts'));
  write(root, named('inner/new.ts', 'trees/topic/other.ts'));
  expect(changed(root)).toEqual(['added inner/new.ts']);
});

test.skipIf(onWindows)('compares links by their target, and never reads through one', () => {
  const root = repository(named('src/a.ts'));
  symlinkSync('src/a.ts', join(root, 'link'));
  commit(root);
  rmSync(join(root, 'src'), { recursive: true });
  symlinkSync(folder({ 'a.ts': '// src/a.ts\n' }), join(root, 'src'));
  expect(changed(root)).toEqual(['added src', 'deleted src/a.ts']);
});

test('says why it cannot compare', () => {
  expect(() => changesSince(folder(), 'main')).toThrow(/not in a git repository/);
  const root = repository();
  git(root, 'checkout', '-q', '--orphan', 'other');
  commit(root, named('a.ts'));
  expect(() => changesSince(root, 'main')).toThrow(/no commit in common/);
});

test('a project is dirty when a file of the indexed kinds is edited, staged, new or deleted', () => {
  const root = repository(named('a.ts', 'b.ts', 'excluded.ts', 'README.md'));
  rmSync(join(root, 'README.md'));
  expect(isDirty(root, 'a.ts', 'b.ts')).toBe(false);
  expect(isDirty(write(root, named('c.ts')), 'a.ts', 'b.ts', 'c.ts')).toBe(true);
  expect(isDirty(write(root, { 'a.ts': 'edited' }), 'a.ts', 'b.ts')).toBe(true);
  git(root, 'add', 'a.ts');
  git(root, 'write-tree');
  expect(isDirty(root, 'a.ts', 'b.ts')).toBe(true);
  expect(isDirty(write(root, named('a.ts')), 'a.ts', 'b.ts')).toBe(false);
  const opened = openRepository(root);
  expect(differsFromCommit(opened, opened.head().commit, [{ path: 'b.ts', hash: '1'.repeat(40) }])).toBe(true);
  expect(differsFromCommit(opened, '1'.repeat(40), [])).toBe(true);
  rmSync(join(root, 'b.ts'));
  expect(isDirty(root, 'a.ts')).toBe(true);
});

test('takes ranges and the previous branch', () => {
  const root = repository(named('a.ts'));
  git(root, 'branch', 'topic');
  commit(root, named('only-main.ts'));
  git(root, 'checkout', '-q', 'topic');
  const first = commit(root, named('first.ts'));
  commit(root, named('second.ts'));
  for (const revision of ['main...', 'main...HEAD', 'main...topic', 'main..', 'main..topic', '@{-1}', '@{-1}~1...']) {
    expect(changed(root, revision)).toEqual(['added first.ts', 'added second.ts']);
  }
  expect(changed(root, `main...${first}`)).toEqual(['added first.ts']);
  expect(changed(root, '...topic')).toEqual([]);
  expect(() => changed(root, '...main')).toThrow(/not in the files on disk/);
  expect(() => changed(root, '@{-2}')).toThrow(/not a revision/);
});

test('honours replace refs, loose and packed, unless git is told not to', () => {
  const root = repository(named('a.ts'));
  for (const name of ['b.ts', 'c.ts']) commit(root, named(name));
  git(root, 'replace', '--graft', 'HEAD', 'HEAD~2');
  expect(changed(root, 'HEAD~1')).toEqual(['added b.ts', 'added c.ts']);
  git(root, 'pack-refs', '--all');
  expect(changed(root, 'HEAD~1')).toEqual(['added b.ts', 'added c.ts']);
  git(root, 'config', 'core.useReplaceRefs', 'false');
  expect(changed(root, 'HEAD~1')).toEqual(['added c.ts']);
});
