import { type StatusResult, status } from '../query/status.js';
import { tallyLine, totalsOf, unreadLine } from '../render/reports.js';
import { join } from '../render/text.js';
import type { View } from '../render/view.js';
import { text } from './arguments.js';
import { question } from './question.js';

function renderStatus(result: StatusResult, view: View): string {
  const { root, branch, refreshed, skipped, partlyParsed } = result;
  return view.list({
    head: `status: ${totalsOf(result)}; ${skipped.length} skipped, ${partlyParsed.length} partly parsed`,
    lead: [
      join([`Root: ${root}`, branch ? `branch ${branch}` : '', refreshed ? `refreshed ${refreshed}` : ''], '; '),
      tallyLine('Files', result.filesByLanguage),
      tallyLine('Searched, not parsed', result.textByExtension),
      tallyLine('Symbols', result.symbolsByKind),
      tallyLine('Edges', result.edgesByKind),
      tallyLine('Confidence', result.edgesByConfidence),
      tallyLine('Unresolved', result.unresolvedByReason),
      unreadLine(result.unreadFrameworks),
    ],
    rows: [
      ...skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`),
      ...partlyParsed.map(({ file, reason }) => `Partly parsed ${file}: ${reason}`),
    ],
    show: (row) => row,
    noun: 'file',
  });
}

export default question({
  about: 'what the index holds, and what it had to leave out',
  tool: { description: 'What the index holds and skipped.', listed: [] },
  arguments: { path: text('[path]', 'a folder of the project', 4096) },
  answer: status,
  render: renderStatus,
});
