import { type Command, Option } from 'commander';
import { allEdges, allSymbols } from '../../query/whole-graph.js';
import { askNow } from '../../questions/ask-now.js';
import { EXPORT_FORMATS, type ExportFormat, exportGraph } from '../../render/export.js';
import { count, some } from '../../render/text.js';
import { warn, writeAll } from '../output.js';
import { withProgress } from '../progress.js';
import { openProject, type ReadingFlags, reading, using } from '../project.js';

function exportAll({
  path,
  sync,
  json,
  format,
}: ReadingFlags & { json?: boolean; format?: ExportFormat }): Promise<void> {
  return using(openProject(path), async (index) => {
    const { pending, reason } = sync
      ? await withProgress((work) => index.catchUp({ ...work, mayBlock: true }))
      : { pending: [], reason: '' };
    if (pending.length > 0) {
      const files = some(pending, 200, (file) => file);
      warn(`Stale: ${count(pending.length, 'file')} changed since indexing (${reason}): ${files}.`);
    }
    askNow(index, (graph, stamp) => {
      const whole = { commit: stamp().commit, symbols: allSymbols(graph), edges: allEdges(graph) };
      writeAll(exportGraph(whole, format ?? (json ? 'json' : 'jsonl')));
    });
  });
}

export function define(command: Command): void {
  command
    .description('write the whole graph to standard output')
    .option('-j, --json', 'the same as --format json')
    .addOption(new Option('-f, --format <format>', '(default: jsonl)').choices(EXPORT_FORMATS));
  reading(command).action(exportAll);
}
