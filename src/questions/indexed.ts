import { extentOf } from '../query/status.js';
import { changesOf, totalsOf } from '../render/reports.js';
import { count, join } from '../render/text.js';
import type { SyncReport } from '../sync/project-index.js';
import { type AnyQuestion, question } from './question.js';

/** What a build of the index came to. Nobody asks it by name. */
export function indexed(report: SyncReport): AnyQuestion {
  return question({
    about: 'what was indexed',
    arguments: {},
    answer: extentOf,
    render(result, view): string {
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
  });
}
