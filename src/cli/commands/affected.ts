import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { UserError } from '../../errors.js';
import { type AffectedOptions, affected } from '../../query/affected.js';
import { askNow } from '../../query/ask.js';
import { affectedQuestion } from '../../render/affected.js';
import { printable } from '../../render/text.js';
import { pathsIn } from '../git-paths.js';
import { integer, limitOption } from '../options.js';
import { print, warn, writeAll } from '../output.js';
import { openProject, using } from '../project.js';
import { answerTo, asking, type QuestionFlags } from '../question.js';

interface AffectedFlags extends QuestionFlags, AffectedOptions {
  stdin?: boolean;
  quiet?: boolean;
  since?: string;
}

async function run(files: string[], flags: AffectedFlags): Promise<void> {
  const { stdin, quiet, since, depth, filter } = flags;
  if (files.length === 0 && !stdin && since === undefined) {
    throw new UserError('bad-usage', 'No changed files were given.', 'Name them, or use --stdin or --since <ref>.', 2);
  }
  const given = [...files, ...(stdin ? pathsIn(await text(process.stdin)) : [])];
  await using(openProject(flags.path), async (index) => {
    const paths = given.concat(
      since === undefined ? [] : (await import('../../query/branch-base.js')).changedPaths(index.root, since),
    );
    if (!quiet || flags.json) return print(await answerTo(index, affectedQuestion(paths, { depth, filter }), flags));
    // A bare list has no room for a stale notice, so it waits for the whole update.
    if (flags.sync && (await index.catchUp()).pending.length > 0) {
      await index.sync().catch((error: Error) => warn(`Stale: ${error.message}`));
    }
    const { tests } = askNow(index, (graph) => affected(graph, paths, { depth, filter }));
    writeAll(tests.map(({ file }) => `${printable(file)}\n`));
  });
}

export function define(command: Command): void {
  command
    .description('the test files that changed files may affect')
    .argument('[files...]', 'paths relative to the root, as git prints them')
    .option('--stdin', 'read the paths from standard input')
    .option('--since <ref>', 'take the files changed since the merge base with this revision')
    .option('-q, --quiet', 'print only the paths, all of them')
    .option('-d, --depth <n>', 'how many files away a test may be (default: any)', integer(0, 100_000))
    .option('-f, --filter <glob>', 'which files count as tests')
    .addOption(limitOption());
  asking(command).action(run);
}
