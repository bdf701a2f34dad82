import { type Overview, overview, type StatusResult, status } from '../query/status.js';
import type { Tally } from '../store/totals.js';
import type { SyncReport } from '../sync/project-index.js';
import type { Question } from './respond.js';
import { count, join, type Optional } from './text.js';
import type { View } from './view.js';

function tallyLine(label: string, counts: Tally): Optional {
  const parts = Object.entries(counts).map(([name, n]) => `${name} ${n}`);
  return parts.length > 0 && `${label}: ${parts.join(', ')}`;
}

export function totalsOf({ files, symbols, edges }: Overview): string {
  return `${count(files, 'file')}, ${count(symbols, 'symbol')}, ${count(edges, 'edge')}`;
}

function renderStatus(result: StatusResult, view: View): string {
  const { root, branch, refreshed, skipped, partlyParsed } = result;
  return view.list({
    head: `status: ${totalsOf(result)}; ${skipped.length} skipped, ${partlyParsed.length} partly parsed`,
    lead: [
      join([`Root: ${root}`, branch ? `branch ${branch}` : '', refreshed ? `refreshed ${refreshed}` : ''], '; '),
      tallyLine('Files', result.filesByLanguage),
      tallyLine('Symbols', result.symbolsByKind),
      tallyLine('Edges', result.edgesByKind),
      tallyLine('Confidence', result.edgesByConfidence),
      tallyLine('Unresolved', result.unresolvedByReason),
    ],
    rows: [
      ...skipped.map(({ file, reason }) => `Skipped ${file}: ${reason}`),
      ...partlyParsed.map(({ file, reason }) => `Partly parsed ${file}: ${reason}`),
    ],
    show: (row) => row,
    noun: 'file',
  });
}

export const statusQuestion: Question<StatusResult> = { answer: status, render: renderStatus };

function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** `2 changed, 1 removed in 40 ms` */
export function changesOf({ added, changed, removed, milliseconds }: SyncReport): string {
  const parts = Object.entries({ added, changed, removed }).map(
    ([what, paths]) => paths.length > 0 && `${paths.length} ${what}`,
  );
  return `${join(parts, ', ') || 'nothing changed'} in ${duration(milliseconds)}`;
}

/** What a build of the index came to. */
export function indexedQuestion(report: SyncReport): Question<Overview> {
  return {
    answer: overview,
    render(result: Overview, view: View): string {
      const { root, files, skipped, partlyParsed } = result;
      const troubles = join(
        [
          skipped.length > 0 && `${count(skipped.length, 'file')} skipped`,
          partlyParsed.length > 0 && `${count(partlyParsed.length, 'file')} partly parsed`,
        ],
        ', ',
      );
      return view.list({
        head: `Indexed ${root}: ${totalsOf(result)} (${changesOf(report)})`,
        notes: [
          files === 0 && 'No source file of a supported language was found here.',
          troubles && `${troubles}${view.callHint('status', '', 'reasons: ')}`,
        ],
      });
    },
  };
}
