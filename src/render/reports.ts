import type { Extent } from '../query/status.js';
import type { UnreadFramework } from '../query/unread-frameworks.js';
import type { Tally } from '../store/totals.js';
import type { SyncReport } from '../sync/project-index.js';
import { count, join, type Optional, some } from './text.js';

export function totalsOf({ files, symbols, edges }: Extent): string {
  return `${count(files, 'file')}, ${count(symbols, 'symbol')}, ${count(edges, 'edge')}`;
}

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

export function tallyLine(label: string, counts: Tally): Optional {
  const entries = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  return entries.length > 0 && `${label}: ${some(entries, 400, ([name, n]) => `${name} ${n}`)}`;
}

export function unreadLine(frameworks: readonly UnreadFramework[]): string | false {
  const named = some(frameworks, 400, ({ name, file, line }) => `${name} (${file}:${line})`);
  return frameworks.length > 0 && `Routes are not read for: ${named}`;
}
