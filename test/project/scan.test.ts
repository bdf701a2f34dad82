import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { PatternList } from '../../src/files/patterns.js';
import { changesRules, scanProject } from '../../src/project/scan.js';
import { commit, folder, git, named, onWindows, repository, seeded, useSandbox, write } from '../git/sandbox.js';

useSandbox();

function classify(path, extensions) {
  const extension = path.slice(path.lastIndexOf('.')).toLowerCase();
  return extension === '.ts' || extensions[extension] === 'typescript' ? 'typescript' : undefined;
}
const scan = (root) => scanProject(root, classify);
const paths = (root) =>
  scan(root)
    .files.filter(({ language }) => language !== 'text')
    .map((file) => file.path);
const reasons = (root) => Object.fromEntries(scan(root).skipped.map(({ path, reason }) => [path, reason]));

describe("git's rules", () => {
  test('random ignore files select what git selects, in a scan and one path at a time', () => {
    const below = seeded(1);
    const pick = (items) => items[below(items.length)];
    const folders = ['', 'a/', 'a/b/', 'a/b/a/', 'ab/', 'b.d/', 'b.d/a/'];
    const all = folders.flatMap((at) => ['a.ts', 'ab.ts', 'b.x.ts', '1.ts', '[a].ts', '#a b.ts'].map((n) => at + n));
    const parts = String.raw`a b ab * ** a* *b ? ?.ts *.ts *.x.ts a.ts *.d [ab] [!a]* [a-c]*.ts [[:digit:]].ts \[a].ts \#* []a]* [a a\ *.t? *.[t]s`;
    const part = () => pick(parts.split(' '));
    const line = () => {
      const body = Array.from({ length: pick([1, 1, 2, 3]) }, part).join('/');
      return pick(['', '', '!']) + pick(['', '', '/']) + body + pick(['', '', '', '/', '  ', '\r']);
    };
    const lines = () => `${Array.from({ length: below(5) }, line).join('\n')}\n`;
    const root = write(repository(), named(...all));
    git(root, 'add', 'a/b/1.ts');
    for (let round = 0; round < 150; round++) {
      const rules = { '.gitignore': lines(), 'a/.gitignore': lines(), '.git/info/exclude': lines() };
      const listed = git(write(root, rules), 'ls-files', '-zco', '--exclude-standard').split('\0');
      const expected = listed.filter((path) => path.endsWith('.ts')).sort();
      const result = scan(root);
      const scanned = result.files.map((file) => file.path).filter((path) => path.endsWith('.ts'));
      expect(scanned, JSON.stringify(rules)).toEqual(expected);
      expect(all.filter((path) => result.examine(path)).sort()).toEqual(expected);
    }
  });

  test('a pattern made to backtrack is answered', () => {
    const patterns = new PatternList([`${'*a'.repeat(60)}*[b]`, `${'**/a*/'.repeat(40)}[b]`]);
    expect(patterns.verdict(`${'a/'.repeat(100)}${'a'.repeat(200)}`, false)).toBeUndefined();
  });

  test("the user's ignore file is found by default, by setting, and through includes", () => {
    const root = write(repository(), named('a.ts', 'b.ts', 'c.ts'));
    write(homedir(), { '.config/git/ignore': 'a.ts', second: 'b.ts', third: 'C.TS' });
    expect(paths(root)).toEqual(['b.ts', 'c.ts']);
    write(homedir(), { '.gitconfig': '[core]\nexcludesFile = ~/second\n[includeIf "gitdir:p*/"]\npath = more\n' });
    expect(paths(root)).toEqual(['a.ts', 'c.ts']);
    expect(scan(root).ruleFiles).toEqual(expect.arrayContaining([join(homedir(), 'second'), join(root, '.git/index')]));
    write(homedir(), { more: '[core]\nexcludesFile = ~/third\n' });
    git(root, 'config', 'core.ignoreCase', 'true');
    expect(paths(root)).toEqual(['a.ts', 'b.ts']);
  });

  test
    .skipIf(onWindows)
    .each([
      '[includeIf "hasconfig:remote.*.url:https://example.invalid/**"]\npath = more',
      '[includeIf "gitdir:~/linked/"]\npath = more',
      '[include]\npath = :(optional)~/more',
      '[core]\nexcludesFile = :(optional)~/ignored\nexcludesFile = :(optional)~/absent',
    ])('obeys the ignore file that %j leads to', (settings) => {
    const root = write(repository(named('a.ts')), named('private.ts'));
    git(root, 'remote', 'add', 'origin', 'https://example.invalid/x/y');
    symlinkSync(root, join(homedir(), 'linked'));
    const other = '[includeIf "hasconfig:remote.*.url:https://other.invalid/**"]\npath = other';
    write(homedir(), { '.gitconfig': `${settings}\n${other}\n`, ignored: 'private.ts\n' });
    write(homedir(), { more: '[core]\nexcludesFile = ~/ignored\n', other: '[core]\nexcludesFile =\n' });
    expect(paths(root)).toEqual(['a.ts']);
    expect(scan(root).ruleFiles).toContain(join(homedir(), '.gitconfig'));
  });

  test('a root below the top obeys the ignore files above it, unless they ignore all of it', () => {
    const root = repository({ '.gitignore': 'app/*.gen.ts\nscratch\n' });
    write(root, named('app/a.ts', 'app/a.gen.ts', 'scratch/b.ts'));
    expect(paths(join(root, 'app'))).toEqual(['a.ts']);
    expect(paths(join(root, 'scratch'))).toEqual(['b.ts']);
  });

  test('submodules and nested repositories keep their own rules; linked work trees stay out', () => {
    const root = repository({ ...named('a.ts'), '.gitignore': '*.gen.ts\n' });
    git(root, 'submodule', 'add', '-q', repository(named('lib.gen.ts')), 'vendor/lib');
    git(root, 'init', '-q', 'inner');
    commit(join(root, 'inner'), { ...named('b.gen.ts', 'c.ts'), '.gitignore': 'c.ts\n' });
    git(root, 'worktree', 'add', '-q', 'trees/topic');
    expect(paths(root)).toEqual(['a.ts', 'inner/b.gen.ts', 'vendor/lib/lib.gen.ts']);
    expect(reasons(root)).toEqual({ 'trees/topic': expect.stringMatching(/linked work tree/) });
    expect(scan(root).examine('trees/topic/a.ts')).toBeUndefined();
    rmSync(join(root, '.git/worktrees'), { recursive: true });
    expect(paths(root)).not.toContain('trees/topic/a.ts');
  });

  test('a damaged index is reported, and the scan goes on', () => {
    const root = write(repository(named('a.ts', 'b.ts')), { '.gitignore': 'b.ts', '.git/index': 'DIRC' });
    expect(paths(root)).toEqual(['a.ts']);
    expect(reasons(root)['.git']).toMatch(/index is damaged/);
  });
});

describe('default folders', () => {
  const untidy = named(
    ...[
      'src/a.ts',
      'src/build/plan.ts',
      'dist/a.ts',
      'node_modules/x/i.ts',
      'src/node_modules/y.ts',
      '.codegraph/z.ts',
    ],
    ...['py/pyvenv.cfg', 'py/lib/v.ts', 'pkg/package.json', 'pkg/build/out.ts'],
  );

  test.each([folder, repository])('packages, environments and output are left out (%#)', (make) => {
    const root = write(make(), untidy);
    expect(paths(root)).toEqual(['src/a.ts', 'src/build/plan.ts']);
    expect(Object.keys(reasons(root))).toEqual(['dist', 'pkg/build']);
    expect(scan(root).folders).toEqual(['', 'pkg', 'src', 'src/build']);
  });

  test('what git tracks is indexed wherever it is', () => {
    const root = repository(named('build/a.ts', 'node_modules/patched/i.ts', 'gen/kept.ts'));
    write(root, { ...named('build/new.ts', 'node_modules/x/i.ts', 'gen/new.ts'), '.gitignore': 'gen/' });
    expect(paths(root)).toEqual(['build/a.ts', 'build/new.ts', 'gen/kept.ts', 'node_modules/patched/i.ts']);
  });

  test('a chosen data folder inside the project is not entered', () => {
    const root = folder(named('indexes/a.ts'));
    vi.stubEnv('CODEGRAPH_DATA_DIR', join(root, 'indexes'));
    expect(scan(root).folders).toEqual(['']);
  });
});

describe('configuration', () => {
  const configured = (config, ignore = '') => {
    const root = repository({ ...named('a.ts', 'docs/d.ts'), '.gitignore': 'gen/\n*.tmp.ts\n' });
    write(root, named('gen/api/g.ts', 'gen/api/node_modules/n.ts', 'gen/h.ts', 'b.tmp.ts', 'node_modules/x/i.ts'));
    write(root, named('node_modules/y/i.ts', 'c.es6'));
    return write(root, { 'codegraph.json': JSON.stringify(config), '.codegraphignore': ignore });
  };

  test.each([
    [{ exclude: ['docs'] }, '', ['a.ts']],
    [{ exclude: ['./docs/**'], include: ['gen/api/'] }, '', ['a.ts', 'gen/api/g.ts']],
    [{ exclude: ['docs', 'h.ts'], include: ['gen/**'] }, '', ['a.ts', 'gen/api/g.ts']],
    [{ include: ['node_modules/x'] }, 'docs/\r\n', ['a.ts', 'node_modules/x/i.ts']],
    [{ extensions: { ES6: 'TypeScript' } }, '*.ts', ['c.es6']],
    [{}, 'docs\n!*.tmp.ts', ['a.ts', 'b.tmp.ts']],
    [{}, '*\n!*/\n!*.ts\ndocs', ['a.ts']],
  ])('%j with %j', (config, ignore, expected) => {
    const root = configured(config, ignore);
    expect([paths(root), reasons(root)]).toEqual([expected, {}]);
  });

  test('may have comments, trailing commas and any byte-order mark', () => {
    const text = '\uFEFF{ // mine\r\n "exclude": ["a.ts",], /* too */ }';
    for (const encoding of ['utf8', 'utf16le']) {
      const root = folder({ ...named('a.ts', 'b.ts'), 'codegraph.json': Buffer.from(text, encoding) });
      expect([paths(root), reasons(root)]).toEqual([['b.ts'], {}]);
    }
  });

  test.each([
    ['{"exclude": ["a.ts"]\n"include": []}', /line 2: comma expected/],
    ['{"exclude": ["a.ts", 4]}', /line 1: "exclude" takes/],
    ['{"exclude": ["a.ts"],\n\n"maxFileSize": "big"}', /line 3: "maxFileSize" takes/],
    ['{"exclude": ["a.ts"], "ignore": []}', /"ignore" is not a setting/],
    ['{"exclude": ["a.ts"], "extensions": {".x": "cobol"}}', /no language is named "cobol"/],
  ])('a fault is named, and the rest applies: %j', (text, reason) => {
    const root = folder({ ...named('a.ts', 'b.ts'), 'codegraph.json': text });
    expect([paths(root), reasons(root)]).toEqual([['b.ts'], { 'codegraph.json': expect.stringMatching(reason) }]);
  });

  test('endless nesting is a fault like any other', () => {
    expect(reasons(folder({ 'codegraph.json': '['.repeat(500_000) }))['codegraph.json']).toMatch(/line 1/);
  });

  test('files that hold rules are known', () => {
    expect(['a/.gitignore', 'codegraph.json', '.codegraphignore', 'a.ts'].filter(changesRules)).toHaveLength(3);
  });
});

describe('odd entries', () => {
  test('a large file is marked with the limit', () => {
    const root = folder({ 'big.ts': 'x'.repeat(1024 * 1024 + 1), 'fits.ts': 'x'.repeat(1024 * 1024) });
    const marks = () => ['big.ts', 'fits.ts'].map((path) => scan(root).examine(path).tooLarge);
    expect(marks()).toEqual([expect.stringMatching(/too large.*1 MB/), undefined]);
    write(root, { 'codegraph.json': '{"maxFileSize": 2000000}' });
    expect(marks()).toEqual([undefined, undefined]);
  });

  test.skipIf(onWindows)('links and pipes are reported, never opened', () => {
    const root = folder(named('a.ts', 'dir.ts/b.ts'));
    const outside = folder({ ...named('o.ts'), rules: 'a.ts' });
    const links = { here: '.', 'loop.ts': 'loop.ts', out: outside, node_modules: outside, note: 'a.ts' };
    for (const [at, to] of Object.entries(links)) symlinkSync(to, join(root, at));
    symlinkSync(join(outside, 'rules'), join(root, '.gitignore'));
    execFileSync('mkfifo', ['x.ts', 'codegraph.json', 'dir.ts/.gitignore', 'dir.ts/.git'], { cwd: root });
    expect(paths(root)).toEqual(['a.ts', 'dir.ts/b.ts']);
    expect(Object.keys(reasons(root))).toEqual(['codegraph.json', 'here', 'loop.ts', 'out', 'x.ts']);
    const result = scan(root);
    for (const skipped of result.skipped) expect(result.examine(skipped.path)).toEqual(skipped);
    for (const path of ['out/o.ts', '../a.ts', 'dir.ts', '']) expect(result.examine(path)).toBeUndefined();
  });

  test.runIf(process.platform === 'linux')('a name that is not UTF-8 is reported', () => {
    const root = folder();
    writeFileSync(Buffer.concat([Buffer.from(`${root}/caf`), Buffer.from('\xe9.ts', 'latin1')]), '');
    expect(reasons(root)).toEqual({ 'caf\uFFFD.ts': expect.stringMatching(/encoding/) });
  });

  test('examine sees the disk as it is now', () => {
    const root = folder({ ...named('a.ts', 'b.ts'), '.gitignore': 'tmp/' });
    const result = scan(root);
    expect(result.examine('a.ts')).toEqual({ ...result.files[1], recent: true });
    write(root, { ...named('new/deep/c.ts', 'new/tmp/d.ts'), 'a.ts': '// A.TS\n' });
    utimesSync(join(root, 'a.ts'), 1000, 1000);
    rmSync(join(root, 'b.ts'));
    expect(result.examine('a.ts').stamp).not.toBe(result.files[0].stamp);
    expect(['b.ts', 'new/deep/c.ts', 'new/tmp/d.ts'].filter(result.examine)).toEqual(['new/deep/c.ts']);
    vi.setSystemTime(Date.now() + 60_000);
    expect(result.examine('a.ts').recent).toBe(false);
    vi.useRealTimers();
  });
});
