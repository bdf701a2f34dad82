import { FileFlag } from '../facts/graph.js';
import { unreadFrameworksIn } from '../frameworks/unread.js';
import type { Graph } from './ask.js';

/** A web framework that a manifest declares, and whose routes are not read. */
export interface UnreadFramework {
  name: string;
  file: string;
  line: number;
}

export function unreadFrameworks({ reader, sources }: Graph): UnreadFramework[] {
  const files = [...reader.files(), ...reader.textFiles()].filter(({ flags }) => !(flags & FileFlag.Test));
  const found = new Map<string, UnreadFramework>();
  for (const { path: file } of files)
    for (const [name, line] of unreadFrameworksIn(file, () => sources.rawLines(file)))
      if (!found.has(name)) found.set(name, { name, file, line });
  return [...found.values()];
}
