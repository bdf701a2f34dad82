// From a project's index to the graph that a question is asked of.
import type { Graph, Stamp } from '../query/ask.js';
import { Sources } from '../query/sources.js';
import { GraphReader } from '../store/graph-reader.js';
import type { CatchUpOptions, Freshness, ProjectIndex } from '../sync/project-index.js';

export interface AskOptions extends CatchUpOptions {
  /** False answers from the index as it stands. */
  sync?: boolean;
}

/** Runs `question` on the index as it stands. */
export function askNow<T>(
  index: ProjectIndex,
  question: (graph: Graph, stamp: () => Stamp) => T,
  freshness: Freshness = { pending: [] },
): T {
  return index.read((database) => {
    const reader = GraphReader.of(database);
    const sources = new Sources(index.root, reader);
    const stamp = (): Stamp => {
      const { commit, dirty } = reader.meta();
      const pending = [...new Set([...freshness.pending, ...sources.drifted])].sort();
      const pendingReason = pending.length > 0 ? freshness.reason : undefined;
      return { commit: commit || null, dirty: dirty === '1', pending, pendingReason };
    };
    return question({ root: index.root, reader, sources }, stamp);
  });
}

export async function catchUp(index: ProjectIndex, { sync = true, ...work }: AskOptions): Promise<Freshness> {
  return sync ? index.catchUp(work) : { pending: [] };
}
