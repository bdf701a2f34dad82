import { GraphReader } from '../store/graph-reader.js';
import type { CatchUpOptions, Freshness, ProjectIndex } from '../sync/project-index.js';
import { Sources } from './sources.js';

/** What a question is asked of. Valid only while the question runs. */
export interface Graph {
  readonly root: string;
  readonly reader: GraphReader;
  readonly sources: Sources;
}

/** The state of the project that an answer describes. */
export interface Stamp {
  /** Null without git, or before the first commit. */
  commit: string | null;
  /** An indexed file differs from the commit. */
  dirty: boolean;
  /** Files that differ from the index. */
  pending: string[];
  pendingReason?: string;
  /** Set where the asker may mean another work tree of the repository. */
  workTree?: { root: string; others: string[] };
}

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
