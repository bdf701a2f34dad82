import { posix } from 'node:path';
import { UserError } from '../errors.js';
import { pathsIn } from '../git/printed-paths.js';
import { type AffectedResult, type AffectedTest, affected } from '../query/affected.js';
import type { BranchBase } from '../query/branch-base.js';
import { compareFiles, editsOf } from '../query/branch-changes.js';
import { type GivenPaths, locatePaths } from '../query/given-paths.js';
import { commandsFor, type TestCommands } from '../query/runners/index.js';
import { isCall } from '../query/symbols.js';
import { count, join, shellWord, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { flag, integer, list, text } from './arguments.js';
import { question } from './question.js';

type Answer = AffectedResult & Partial<TestCommands>;

function useOf({ kind, symbol }: NonNullable<AffectedTest['uses']>): string {
  if (symbol.kind === 'route') return `requests ${symbol.name}`;
  return `${kind === undefined ? 'may use' : isCall({ kind }) ? kind : 'uses'} ${symbol.qualifiedName}`;
}

function testRow({ file, depth, through, uses, namedAfter, word }: AffectedTest): string {
  if (depth === 0) return `${file}  changed`;
  const name = namedAfter && `named after ${posix.basename(namedAfter)}`;
  const reason = join([uses && useOf(uses), name, word && `holds "${word}"`], '; ');
  return `${file}  ${reason || `through ${through}`}${depth > 1 ? `; depth ${depth}` : ''}`;
}

function notesOf({ notAnalysed, unknown, unparsedSuites }: AffectedResult): string[] {
  const note = (label: string, paths: string[]): string[] =>
    paths.length > 0 ? [`${label}: ${some(paths, 300, (path) => path)}`] : [];
  return [
    ...note('Not analysed, so all tests of the package are selected', notAnalysed),
    ...note('Not on disk, in git or imported, so taken as deleted', unknown),
    ...unparsedSuites.map(
      ({ language, files }) =>
        `Not parsed, so chosen by names and text alone: ${count(files, 'test file')} in ${language}`,
    ),
  ];
}

/** What has no command is named in a comment, which a shell passes over and a reader does not. */
function commandLines({ commands, withoutRunner }: TestCommands): string[] {
  const lines = commands.map(({ folder, words }) => {
    const command = words.map(shellWord).join(' ');
    return folder === '.' ? command : `(cd ${shellWord(`./${folder}`)} && ${command})`;
  });
  return [...lines, ...(withoutRunner.length > 0 ? [`# No known runner: ${withoutRunner.join(' ')}`] : [])];
}

function renderAffected(result: Answer, view: View): string {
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
  tool: { description: 'The tests to run for changed files.', listed: ['files', 'since', 'commands'] },
  arguments: {
    files: { ...list('[files...]', 'paths relative to the root, as git prints them'), fromInput: pathsIn },
    since: text('--since <ref>', 'take the files changed since the merge base with this revision', 250),
    quiet: flag('-q, --quiet', 'print only the paths, all of them'),
    commands: flag('--commands', 'print the commands that run them, from the root'),
    depth: integer('-d, --depth <n>', 'how many files away a test may be (default: any)', 0, 100_000),
    filter: text('-f, --filter <glob>', 'which files count as tests'),
  },
  async prepare({ files, since }, { root, folder }): Promise<GivenPaths & { base?: BranchBase }> {
    if (!files && since === undefined) {
      throw new UserError('bad-usage', 'No changed files were given.', 'Name them, or give a revision as `since`.', 2);
    }
    const base =
      since === undefined ? undefined : await (await import('../query/branch-base.js')).readBranchBase(root, since);
    const changed = base?.files.map(({ path }) => path) ?? [];
    const { paths, unseen } = locatePaths(root, folder, files ?? []);
    return { paths: [...new Set([...paths, ...changed])].sort(), unseen, base };
  },
  answer(graph, { depth, filter, commands }, { base, ...paths }): Answer {
    const edits = base && editsOf(graph, compareFiles(graph, base.files));
    const result = affected(graph, paths, { depth, filter, edits });
    return commands
      ? {
          ...result,
          ...commandsFor(
            graph,
            result.tests.map(({ file }) => file),
          ),
        }
      : result;
  },
  render: renderAffected,
  bare({ tests, commands, withoutRunner = [] }, { quiet }) {
    if (commands) return commandLines({ commands, withoutRunner });
    return quiet ? tests.map(({ file }) => file) : undefined;
  },
  warnings: (result, { quiet, commands }) => (quiet || commands ? notesOf(result) : []),
  lists: ['tests'],
});
