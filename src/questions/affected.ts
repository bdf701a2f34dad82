import { UserError } from '../errors.js';
import { pathsIn } from '../git/printed-paths.js';
import { type AffectedResult, type AffectedTest, affected } from '../query/affected.js';
import { type GivenPaths, locatePaths } from '../query/given-paths.js';
import { count, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { flag, integer, list, text } from './arguments.js';
import { question } from './question.js';

function testRow({ file, depth, through }: AffectedTest): string {
  return `${file}  ${depth === 0 ? 'changed' : `depth ${depth}, through ${through}`}`;
}

function notesOf({ notAnalysed, unknown }: AffectedResult): string[] {
  const note = (label: string, paths: string[]): string[] =>
    paths.length > 0 ? [`${label}: ${some(paths, 300, (path) => path)}`] : [];
  return [
    ...note('Not analysed, so all tests of the package are selected', notAnalysed),
    ...note('Not on disk, in git or imported, so taken as deleted', unknown),
  ];
}

function renderAffected(result: AffectedResult, view: View): string {
  const { changed, tests, allTests } = result;
  return view.list({
    head: `affected by ${count(changed.length, 'changed file')}: ${tests.length} of ${count(allTests, 'test file')}`,
    rows: tests,
    show: testRow,
    noun: 'test file',
    notes: notesOf(result),
  });
}

export default question({
  about: 'the test files that changed files may affect',
  tool: { description: 'The tests to run for changed files.', listed: ['files', 'since'] },
  arguments: {
    files: { ...list('[files...]', 'paths relative to the root, as git prints them'), fromInput: pathsIn },
    since: text('--since <ref>', 'take the files changed since the merge base with this revision', 250),
    quiet: flag('-q, --quiet', 'print only the paths, all of them'),
    depth: integer('-d, --depth <n>', 'how many files away a test may be (default: any)', 0, 100_000),
    filter: text('-f, --filter <glob>', 'which files count as tests'),
  },
  async prepare({ files, since }, { root, folder }): Promise<GivenPaths> {
    if (!files && since === undefined) {
      throw new UserError('bad-usage', 'No changed files were given.', 'Name them, or give a revision as `since`.', 2);
    }
    const changed = since === undefined ? [] : (await import('../query/branch-base.js')).changedPaths(root, since);
    const { paths, unseen } = locatePaths(root, folder, files ?? []);
    return { paths: [...new Set([...paths, ...changed])].sort(), unseen };
  },
  answer: (graph, { depth, filter }, paths) => affected(graph, paths, { depth, filter }),
  render: renderAffected,
  bare: ({ tests }, { quiet }) => (quiet ? tests.map(({ file }) => file) : undefined),
  warnings: (result, { quiet }) => (quiet ? notesOf(result) : []),
  lists: ['tests'],
});
