// The runners of JavaScript, Python, Ruby and PHP.
import type { Run, TestFile } from './runner.js';

/** In the order in which they are likely to own a file that names none of them. */
const NODE_RUNNERS = [
  { runner: 'Vitest', name: 'vitest', origin: /^vitest\b/, config: /^vitest\.(config|workspace)\./, words: ['run'] },
  { runner: 'Jest', name: 'jest', origin: /^@jest\//, config: /^jest\.config\./, words: ['--runTestsByPath'] },
  { runner: 'Mocha', name: 'mocha', origin: /^mocha\b/, config: /^\.mocharc\./, words: [] },
  {
    runner: 'Playwright',
    name: 'playwright',
    origin: /^@playwright\/test\b/,
    config: /^playwright\.config\./,
    words: ['test'],
  },
];
const PACKAGE = /^package\.json$/;
/** Checked by the compiler or run in a browser, by tools that take no such arguments. */
const RUN_OTHERWISE = /\.(test-d|tst|cy)\.\w+$/;

export function javascript(test: TestFile): Run | undefined {
  if (RUN_OTHERWISE.test(test.path)) return undefined;
  const withNode = (folder: string): Run => ({
    runner: 'node',
    folder,
    lead: ['node', '--test'],
    targets: [test.from(folder)],
  });
  const home = test.nearest(PACKAGE) ?? '.';
  if (test.imports(/^(node:)?test(\.|$)/)) return withNode(home);
  const imported = NODE_RUNNERS.find(({ origin }) => test.imports(origin));
  const candidates = imported ? [imported] : NODE_RUNNERS;
  const run = ({ runner, name, words }: (typeof NODE_RUNNERS)[number], folder: string): Run => ({
    runner,
    folder,
    // Without the option, npx would download a runner that is not installed.
    lead: ['npx', '--no-install', name, ...words],
    targets: [test.from(folder)],
  });
  // A workspace's package may depend on the runner that only the root configures.
  const signs = [
    (folder: string, { name, config }: (typeof NODE_RUNNERS)[number]) =>
      test.find(folder, config) ||
      new RegExp(`"test[^"]*":\\s*"[^"]*\\b${name}\\b|"${name}":\\s*\\{`).test(test.read(folder, PACKAGE)),
    (folder: string, { name }: (typeof NODE_RUNNERS)[number]) => test.read(folder, PACKAGE).includes(`"${name}"`),
  ];
  for (const isIn of signs) {
    for (const folder of test.folders) {
      const found = candidates.find((candidate) => isIn(folder, candidate));
      if (found) return run(found, folder);
    }
  }
  if (imported) return run(imported, home);
  return /\bnode\b[^"]* --test\b/.test(test.read(home, PACKAGE)) ? withNode(home) : undefined;
}

const PYTHON_SETTINGS = [/^pyproject\.toml$/, /^setup\.cfg$/, /^tox\.ini$/];

export function python(test: TestFile): Run {
  const configured = test.folders.find(
    (folder) =>
      test.find(folder, /^\.?pytest\.(ini|toml)$/) ||
      PYTHON_SETTINGS.some((name) => /^\[(tool[.:])?pytest/m.test(test.read(folder, name))),
  );
  const site = test.nearest(/^manage\.py$/);
  if (site && !configured && !test.imports(/^pytest\b/) && !test.nearest(/^conftest\.py$/)) {
    const label = test.from(site).replace(/\.py$/, '').replaceAll('/', '.');
    return { runner: 'Django', folder: site, lead: ['python', 'manage.py', 'test'], targets: [label] };
  }
  const folder = configured ?? site ?? test.nearest(/^(pyproject\.toml|setup\.py)$/) ?? '.';
  return { runner: 'pytest', folder, lead: ['python', '-m', 'pytest'], targets: [test.from(folder)] };
}

export function ruby(test: TestFile): Run {
  const bundle = test.nearest(/^Gemfile$/);
  const folder = test.nearest(/^(Gemfile|\.rspec|.+\.gemspec)$/) ?? '.';
  const [exec, targets] = [bundle ? ['bundle', 'exec'] : [], [test.from(folder)]];
  const isSpec = test.path.endsWith('_spec.rb') && !/(^|\/)test\//.test(test.path);
  if (isSpec) return { runner: 'RSpec', folder, lead: [...exec, 'rspec'], targets };
  if (test.find(`${folder}/bin`, /^rails$/))
    return { runner: 'Minitest', folder, lead: ['bin/rails', 'test'], targets };
  // Ruby runs only the first file that it is given.
  const loadAll = 'require File.expand_path(ARGV.shift) until ARGV.empty?';
  return { runner: 'Minitest', folder, lead: [...exec, 'ruby', '-Ilib', '-Itest', '-e', loadAll], targets };
}

export function php(test: TestFile): Run {
  const folder = test.nearest(/^phpunit\..*xml/) ?? test.nearest(/^composer\.json$/) ?? '.';
  const manifest = test.read(folder, /^composer\.json$/);
  const targets = [test.from(folder)];
  if (manifest.includes('"pestphp/pest"')) return { runner: 'Pest', folder, lead: ['vendor/bin/pest'], targets };
  // Before version 10 it ignores every path but the first.
  const takesSeveral = /"phpunit\/phpunit":\s*"\D*\d\d/.test(manifest);
  const lead = ['vendor/bin/phpunit', ...(takesSeveral ? [] : targets)];
  return { runner: 'PHPUnit', folder, lead, targets: takesSeveral ? targets : [] };
}
