import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { prepareDataFolder } from '../../project/data-folder.js';
import { DEFAULT_DEPTH, GREATEST_DEPTH } from '../../query/impact.js';
import { SYMBOL_FORMS } from '../../questions/arguments.js';
import { askNow } from '../../questions/ask-now.js';
import { count, printable, toJson } from '../../render/text.js';
import { integer } from '../options.js';
import { print, warn } from '../output.js';
import { withProgress } from '../progress.js';
import { openProject, type ReadingFlags, reading, using } from '../project.js';

interface ViewFlags extends ReadingFlags {
  json?: boolean;
  output?: string;
  since?: string;
  depth?: number;
}

function view(symbol: string | undefined, { path, sync, json, output, since, depth }: ViewFlags): Promise<void> {
  return using(openProject(path), async (index) => {
    const { collectPage } = await import('../../view/collect.js');
    const { pageOf, writePage } = await import('../../view/page.js');
    const { readBranchBase } = await import('../../query/branch-base.js');
    const branch = since === undefined ? undefined : await readBranchBase(index.root, since);
    // A question finds a stale file when it quotes it. The page shows every file and quotes none, so it looks at all.
    const freshness = sync === false ? index.staleness() : await withProgress((work) => index.catchUp(work));
    const { data, stamp } = askNow(
      index,
      (graph, now) => ({ data: collectPage(graph, now, { symbol, branch, depth }), stamp: now() }),
      freshness,
    );
    const file = output === undefined ? join(prepareDataFolder(index.root), 'view.html') : resolve(output);
    writePage(file, pageOf(data));
    if (stamp.pending.length > 0)
      warn(`Stale: ${count(stamp.pending.length, 'file')} changed since indexing. Run \`codegraph sync\` first.`);
    print(json ? toJson({ ...stamp, path: file }) : printable(file));
  });
}

export function define(command: Command): void {
  command
    .description('write a map of the repository as one HTML file, and print its path')
    .argument('[symbol]', `where the page opens: ${SYMBOL_FORMS}`)
    .option('-j, --json', 'print JSON')
    .option('-o, --output <file>', '(default: view.html, beside the index)')
    .option('--since <ref>', 'open on what changed since the merge base with this revision')
    .option(
      '-d, --depth <n>',
      'how many hops to follow from a change, or back to a route',
      integer(1, GREATEST_DEPTH),
      DEFAULT_DEPTH,
    );
  reading(command).action(view);
}
