import type { Commit, ObjectStore } from './objects.js';

const FROM_FIRST = 1;
const FROM_OTHERS = 2;
const FROM_BOTH = FROM_FIRST | FROM_OTHERS;
/** An ancestor of a common ancestor, so never the nearest. */
const SUPERSEDED = 4;

type CommitReader = (id: string) => Commit;

/** Walks back, newest first, marking each commit with the sides that reach it, until only superseded ones are left. */
function markAncestors(read: CommitReader, first: string, others: string[]): Map<string, number> {
  const marks = new Map<string, number>();
  /** Oldest first. It holds one commit for each branch that is open at the time, so it stays short. */
  const frontier: string[] = [];
  const mark = (id: string, added: number): void => {
    const old = marks.get(id) ?? 0;
    if ((old | added) === old) return;
    marks.set(id, old | added);
    if (frontier.includes(id)) return;
    const { time } = read(id);
    frontier.splice(frontier.findLastIndex((other) => read(other).time < time) + 1, 0, id);
  };
  mark(first, FROM_FIRST);
  for (const other of others) mark(other, FROM_OTHERS);
  while (frontier.some((id) => (marks.get(id) ?? 0) < SUPERSEDED)) {
    const id = frontier.pop() as string;
    const sides = marks.get(id) ?? 0;
    for (const parent of read(id).parents) mark(parent, sides === FROM_BOTH ? sides | SUPERSEDED : sides);
  }
  return marks;
}

/** The nearest common ancestor; the newest, where criss-cross merges leave several. */
export function findMergeBase(objects: ObjectStore, a: string, b: string): string | undefined {
  const commits = new Map<string, Commit>();
  const read: CommitReader = (id) => {
    const commit = commits.get(id) ?? objects.commit(id);
    commits.set(id, commit);
    return commit;
  };
  const common = [...markAncestors(read, a, [b])].filter(([, sides]) => sides === FROM_BOTH).map(([id]) => id);
  // Wrong clocks can end the walk while one of these is still an ancestor of another.
  const isNearest = (id: string): boolean => {
    const others = common.filter((other) => other !== id);
    return others.length === 0 || !((markAncestors(read, id, others).get(id) ?? 0) & FROM_OTHERS);
  };
  return common.sort((x, y) => read(y).time - read(x).time || (x < y ? -1 : 1)).find(isNearest);
}
