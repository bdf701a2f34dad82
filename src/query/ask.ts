import type { GraphReader } from '../store/graph-reader.js';
import type { Sources } from './sources.js';

/** What a question is asked of. Valid only while the question runs. */
export interface Graph {
  readonly root: string;
  readonly reader: GraphReader;
  readonly sources: Sources;
  /** The answer is to be text, which may count what it leaves out. */
  readonly isForText?: boolean;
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
