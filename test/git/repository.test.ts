import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { openRepository } from '../../src/git/repository.js';
import { parseSettings } from '../../src/git/settings.js';
import { commit, folder, git, gitWithInput, named, repository, seeded, useSandbox, write } from './sandbox.js';

useSandbox();

const version = (n) => Array.from({ length: 300 }, (_, line) => `line ${line} ${line % 7 === n ? n : ''}\n`).join('');

function history(...initFlags) {
  const root = repository(named('a.ts', 'src/é 模块.ts', 'src/deep/b.ts'), ...initFlags);
  for (const n of [1, 2, 3]) commit(root, { 'src/big.ts': version(n) });
  git(root, 'tag', 'light', 'HEAD~1');
  git(root, 'tag', '-a', '-m', 'One', 'v1', 'HEAD~2');
  git(root, 'tag', '-a', '-m', 'Nested', 'nested', 'v1');
  git(root, 'checkout', '-qb', 'topic/x', 'HEAD~2');
  commit(root, named('topic.ts'));
  git(root, 'checkout', '-q', 'main');
  git(root, 'merge', '-q', '--no-edit', 'topic/x');
  return root;
}

function listedByGit(root, revision) {
  const rows = git(root, 'ls-tree', '-rz', revision).split('\0').filter(Boolean);
  return new Map(rows.map((row) => [row.split('\t')[1], row.split(/\s/)[2]]));
}

function expectAgreement(root, revisions) {
  const opened = openRepository(root);
  const ids = git(root, 'rev-parse', ...revisions.map((revision) => `${revision}^{commit}`)).split('\n');
  expect(revisions.map((revision) => opened.resolve(revision))).toEqual(ids);
  for (const id of new Set(ids)) {
    const files = opened.filesAt(id);
    expect(files).toEqual(listedByGit(root, id));
    const big = files.get('src/big.ts') ?? files.get('big.ts');
    if (big) expect(Buffer.from(opened.readBlob(big)).toString().trim()).toBe(git(root, 'cat-file', 'blob', big));
  }
}

const REVISIONS =
  'HEAD @ main topic/x refs/heads/main light v1 nested HEAD~3 HEAD^ HEAD^2 HEAD^2~1^0 v1^{} HEAD~~'.split(' ');

describe('agrees with git', () => {
  test('on loose objects, then on packs made while it is open', () => {
    const root = history();
    const opened = openRepository(root);
    const short = git(root, 'rev-parse', '--short', 'HEAD~1');
    const revisions = [...REVISIONS, short, short.toUpperCase(), git(root, 'describe')];
    expectAgreement(root, [...revisions, 'main@{1}', 'HEAD@{2}']);
    const before = opened.resolve(short);
    git(root, 'gc', '--quiet', '--aggressive');
    expect(git(root, 'cat-file', '--batch-all-objects', '--batch-check=%(deltabase)')).toMatch(/[1-9a-f]/);
    expect(opened.resolve(short)).toBe(before);
    expectAgreement(root, revisions);
    git(root, '-c', 'repack.useDeltaBaseOffset=false', 'repack', '-adfq');
    expectAgreement(root, REVISIONS);
  });

  test('with SHA-256', () => {
    const root = history('--object-format=sha256');
    git(root, 'gc', '--quiet');
    expectAgreement(root, ['HEAD', 'v1']);
    expect(openRepository(root).trackedFiles()).toContain('src/big.ts');
  });

  test('in a subfolder, a linked work tree, and clones that borrow or cut history', () => {
    const root = history();
    expectAgreement(join(root, 'src'), ['HEAD', 'v1']);
    expect(openRepository(join(root, 'src')).trackedFiles()).toEqual(['big.ts', 'deep/b.ts', 'é 模块.ts']);

    const linked = join(folder(), 'linked');
    git(root, 'worktree', 'add', '-q', linked, 'topic/x');
    expect(openRepository(linked).head()).toEqual({ commit: git(root, 'rev-parse', 'topic/x'), branch: 'topic/x' });
    expectAgreement(linked, ['HEAD', 'main']);

    const shared = folder();
    git(shared, 'clone', '-q', '--shared', root, '.');
    expectAgreement(shared, ['origin', 'origin/topic/x', '@{u}', 'main@{upstream}~1']);

    const shallow = folder();
    git(shallow, 'clone', '-q', '--depth=2', pathToFileURL(root).href, '.');
    expectAgreement(shallow, ['HEAD~1']);
    expect(() => openRepository(shallow).resolve('HEAD~2')).toThrow(/git fetch --unshallow/);
  });

  test.each([2, 3, 4])('on version %i of the index', (indexVersion) => {
    const root = repository(
      named('a.ts', 'src/a.ts', 'src/ab.ts', 'src-b/c.ts', `src/${'long'.repeat(40)}.ts`, 'z.ts'),
    );
    if (indexVersion > 2) git(write(root, named('later.ts')), 'add', '-N', 'later.ts');
    git(root, 'update-index', `--index-version=${indexVersion}`);
    expect(readFileSync(join(root, '.git/index'))[7]).toBe(indexVersion);
    expect(openRepository(root).trackedFiles()).toEqual(git(root, 'ls-files').split('\n'));
    expectAgreement(root, ['HEAD']);
  });

  test('on merge bases in a tangled history with wrong clocks', () => {
    const root = repository();
    const below = seeded(5);
    const stream = Array.from({ length: 40 }, (_, n) => {
      const parents = n < 2 ? [] : [...new Set([n - below(Math.min(n, 5)), n - below(Math.min(n, 9))])];
      const links = parents.map((parent, place) => `${place ? 'merge' : 'from'} :${parent}\n`).join('');
      const time = 1000 + n * 10 - (below(4) === 0 ? below(300) : 0);
      return `commit refs/heads/c${n}\nmark :${n + 1}\ncommitter T${n} <t@example.com> ${time} +0000\ndata 0\n${links}\n`;
    });
    gitWithInput(root, stream.join(''), 'fast-import', '--quiet');
    const opened = openRepository(root);
    for (let round = 0; round < 40; round++) {
      const [a, b] = [opened.resolve(`c${10 + below(30)}`), opened.resolve(`c${10 + below(30)}`)];
      expect(git(root, 'merge-base', '--all', a, b).split('\n')).toContain(opened.mergeBase(a, b));
    }
    expect(opened.mergeBase(opened.resolve('c0'), opened.resolve('c1'))).toBeUndefined();
  });

  test('on the syntax of its configuration', () => {
    const text = '# c\n[Core]\n\tBare\n a = "x ; y" z  ; c\r\n b = one\\\n two\n[branch "A.b"] merge = \\"q\\"\n c =\n';
    const root = folder({ config: text });
    const listed = git(root, 'config', '--file', 'config', '--list').replace('core.bare', 'core.bare=true');
    expect([...parseSettings(text)].map((pair) => pair.join('='))).toEqual(listed.split('\n'));
  });
});

test('HEAD may be absent, unborn or detached', () => {
  const root = folder();
  expect(openRepository(root)).toBeUndefined();
  git(root, 'init', '-q', '--initial-branch=trunk');
  expect(openRepository(root).head()).toEqual({ commit: undefined, branch: 'trunk' });
  expect(openRepository(root).trackedFiles()).toEqual([]);
  expect(() => openRepository(root).resolve('HEAD')).toThrow(/no commit yet/);
  const id = commit(root);
  git(root, 'checkout', '-q', '--detach');
  expect(openRepository(root).head()).toEqual({ commit: id, branch: undefined });
});

test('a folder that the repository around it ignores has no repository', () => {
  const root = write(repository({ '.gitignore': 'scratch/\n' }), named('scratch/app/a.ts'));
  expect(openRepository(join(root, 'scratch/app'))).toBeUndefined();
});

test('a bad revision is refused with a remedy', () => {
  const root = repository(named('a.ts'));
  const opened = openRepository(root);
  for (const [revision, message] of [
    ['nothing', /"nothing" is not a revision.*git fetch/],
    ['', /not a revision/],
    ['config', /not a revision/],
    ['HEAD~x', /not a revision/],
    ['main...HEAD', /is a range/],
    ['HEAD~99999999999999999999', /asks for a parent/],
    [git(root, 'rev-parse', 'HEAD^{tree}'), /is not a commit/],
  ]) {
    expect(() => opened.resolve(revision)).toThrow(message);
  }
});

test('symbolic refs neither loop nor lead out of the repository', () => {
  const root = repository();
  write(root, { outside: `${git(root, 'rev-parse', 'HEAD')}\n`, '.git/refs/heads/loop': 'ref: refs/heads/loop\n' });
  for (const target of ['refs/heads/loop', 'refs/../../outside', 'refs/heads/\x1b[2J']) {
    write(root, { '.git/HEAD': `ref: ${target}\n` });
    expect(openRepository(root).head()).toEqual({ commit: undefined, branch: undefined });
  }
});

test('formats that cannot be read are named', () => {
  const root = repository(named('a.ts'));
  git(root, 'update-index', '--split-index');
  expect(() => openRepository(root).trackedFiles()).toThrow(/split index.*--no-split-index/);
  expectAgreement(root, ['HEAD']);
  appendFileSync(join(root, '.git/config'), '[extensions]\nrefStorage = reftable\n');
  expect(openRepository(root).head().commit).toBeUndefined();
  expect(() => openRepository(root).resolve('main')).toThrow(/reftable/);
});
