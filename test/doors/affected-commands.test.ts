import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from './shop.js';

const commandsOf = async (files, ...changed) =>
  (await (await project(files)).ask('affected', { files: changed, commands: true })).split('\n');
const isTest = (path) => /test|spec/i.test(path) && !/config|phpunit|\.csproj|pytest/.test(path);
const JAVA = (name) => `package a;\nclass ${name} {}\n`;

test.each([
  [
    { 'web/package.json': '{"devDependencies":{"jest":"29"}}', 'web/-a.test.js': '' },
    ['(cd ./web && npx --no-install jest --runTestsByPath ./-a.test.js)'],
  ],
  [
    { 'vitest.config.ts': '', 'p/package.json': '{"devDependencies":{"vitest":"3"}}', 'p/a.test.ts': '' },
    ['npx --no-install vitest run p/a.test.ts'],
  ],
  [{ 'manage.py': '', 'shop/tests/test_a.py': '' }, ['python manage.py test shop.tests.test_a']],
  [{ 'manage.py': '', 'pytest.ini': '', 'test_a.py': '' }, ['python -m pytest test_a.py']],
  [
    { 'go.mod': 'module a\n', 'a_test.go': 'package a\n', 'b/b_test.go': 'package b\n', 'b/c_test.go': 'package b\n' },
    ['go test . ./b'],
  ],
  [{ 'k/Cargo.toml': '', 'k/tests/io.rs': '#[test]\nfn a() {}\n' }, ['(cd ./k && cargo test --test io)']],
  [
    { gradlew: '', 'settings.gradle': '', 'core/data/src/test/java/a/ATest.java': JAVA('ATest') },
    ['./gradlew :core:data:test --tests ATest'],
  ],
  [
    { 'settings.gradle': '', 'app/build.gradle': 'android {}', 'app/src/test/java/a/ATest.java': JAVA('ATest') },
    ['gradle :app:test'],
  ],
  [
    {
      'pom.xml': '<module>core</module>',
      'core/pom.xml': '',
      'core/src/test/java/a/ATest.java': JAVA('ATest'),
      'core/src/test/java/a/BTest.java': JAVA('BTest'),
    },
    ['mvn test -pl core -am -Dsurefire.failIfNoSpecifiedTests=false -Dtest=ATest,BTest'],
  ],
  [
    { 'T/T.csproj': '<Project/>', 'T/CartTests.cs': 'class CartTests {}', 'T/TaxTests.cs': 'class TaxTests {}' },
    ["dotnet test T/T.csproj --filter 'FullyQualifiedName~CartTests|FullyQualifiedName~TaxTests'"],
  ],
  [
    { Gemfile: '', 'bin/rails': '', 'spec/a_spec.rb': '', 'test/b_test.rb': '' },
    ['bundle exec rspec spec/a_spec.rb', 'bin/rails test test/b_test.rb'],
  ],
  [
    { 'test/b_test.rb': '' },
    ["ruby -Ilib -Itest -e 'require File.expand_path(ARGV.shift) until ARGV.empty?' test/b_test.rb"],
  ],
  [
    { 'composer.json': '{"require-dev":{"phpunit/phpunit":"^11"}}', 'tests/ATest.php': '', 'tests/BTest.php': '' },
    ['vendor/bin/phpunit tests/ATest.php tests/BTest.php'],
  ],
  [
    { 'composer.json': '{"require-dev":{"phpunit/phpunit":"^9.6"}}', 'tests/ATest.php': '', 'tests/BTest.php': '' },
    ['vendor/bin/phpunit tests/ATest.php', 'vendor/bin/phpunit tests/BTest.php'],
  ],
  [{ 'spec/a_spec.lua': '' }, ['# No known runner: spec/a_spec.lua']],
])('prints %#: $1', async (files, commands) => {
  expect(await commandsOf(files, ...Object.keys(files).filter(isTest))).toEqual(commands);
});

test('overview names the runners', async () => {
  const { ask } = await project({ 'go.mod': 'module a\n', 'a.go': 'package a\n', 'a_test.go': 'package a\n' });
  expect(await ask('overview')).toContain('Test runners: go test (1)');
});

describe.skipIf(process.platform === 'win32')('the printed command runs the chosen test and no other', () => {
  const sh = (script, cwd) => spawnSync('sh', ['-ec', script], { cwd, encoding: 'utf8' });
  const ODD = "it's $(touch bad) a";

  /** Each test leaves a file behind, named `ran` or `other`. */
  async function expectRun(files, changed, prepare = (_root) => {}) {
    const { root, ask } = await project(files);
    const script = await ask('affected', { files: [changed], commands: true });
    prepare(root);
    const { status, stdout, stderr } = sh(script, root);
    expect(status, `${script}\n${stdout}${stderr}`).toBe(0);
    expect(['ran', 'other', 'bad'].filter((name) => existsSync(join(root, 'my app', name)))).toEqual(['ran']);
  }

  const nodeProject = (runner) => {
    const source = (mark, lead) =>
      `import { test } from '${runner}';\nimport { writeFileSync } from 'node:fs';\n${lead}test('a', () => writeFileSync('${mark}', ''));\n`;
    return {
      'my app/package.json': '{ "type": "module" }\n',
      'my app/tax.js': 'export function rate() {}\n',
      [`my app/${ODD}.test.js`]: source('ran', "import { rate } from './tax.js';\nrate();\n"),
      'my app/b.test.js': source('other', ''),
    };
  };

  test('node', () => expectRun(nodeProject('node:test'), 'my app/tax.js'));

  test('Vitest', { timeout: 60_000 }, () =>
    expectRun(nodeProject('vitest'), 'my app/tax.js', (root) =>
      symlinkSync(realpathSync('node_modules'), join(root, 'my app/node_modules')),
    ),
  );

  test.runIf(sh('python -m pytest --version').status === 0)('pytest', { timeout: 60_000 }, () =>
    expectRun(
      {
        'my app/pytest.ini': '',
        'my app/tax.py': 'def rate():\n    pass\n',
        'my app/tests/test_a.py': 'from tax import rate\n\ndef test_a():\n    rate()\n    open("ran", "w").close()\n',
        'my app/tests/test_b.py': 'def test_b():\n    open("other", "w").close()\n',
      },
      'my app/tax.py',
    ),
  );

  test.runIf(sh('command -v cargo && command -v cc').status === 0)('Cargo', { timeout: 60_000 }, () => {
    const source = (mark) => `#[test]\nfn a() {\n    std::fs::write("${mark}", "").unwrap();\n}\n`;
    return expectRun(
      {
        'my app/Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
        'my app/src/lib.rs': '',
        'my app/tests/a.rs': source('ran'),
        'my app/tests/b.rs': source('other'),
      },
      'my app/tests/a.rs',
    );
  });
});
