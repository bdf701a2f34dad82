import { UserError } from '../errors.js';
import { pathsIn } from '../git/printed-paths.js';
import { type AffectedResult, type AffectedTest, affected } from '../query/affected.js';
import { count, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { flag, integer, list, text } from './arguments.js';
import { question } from './question.js';

function testRow({ file, depth, through }: AffectedTest): string {
  return `${file}  ${depth === 0 ? 'changed' : `depth ${depth}, through ${through}`}`;
}

function renderAffected({ changed, tests, allTests, notAnalysed }: AffectedResult, view: View): string {
  return view.list({
    head: `affected by ${count(changed.length, 'changed file')}: ${tests.length} of ${count(allTests, 'test file')}`,
    rows: tests,
    show: testRow,
    noun: 'test file',
    notes: [
      notAnalysed.length > 0 &&
        `Not source, and nothing found to use them: ${some(notAnalysed, view.room(300), (path) => path)}`,
    ],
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
  async prepare({ files, since }, { root }): Promise<string[]> {
    if (!files && since === undefined) {
      throw new UserError('bad-usage', 'No changed files were given.', 'Name them, or give a revision as `since`.', 2);
    }
    const changed = since === undefined ? [] : (await import('../query/branch-base.js')).changedPaths(root, since);
    return [...(files ?? []), ...changed];
  },
  answer: (graph, { depth, filter }, paths) => affected(graph, paths, { depth, filter }),
  render: renderAffected,
  bare: ({ tests }, { quiet }) => (quiet ? tests.map(({ file }) => file) : undefined),
  lists: ['tests'],
});
