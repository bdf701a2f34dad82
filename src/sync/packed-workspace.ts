// A whole project's summaries and providers in shared memory, for resolvers on other threads.
import type { FileSummary } from '../facts/extracted.js';
import type { Workspace } from '../resolve/workspace.js';

export interface PackedWorkspace {
  languages: string[];
  paths: string[];
  summaries: Uint8Array;
  /** Where each file's summary starts, and where the last ends. */
  starts: Float64Array;
  /** A hash table of providers. Entries count from 1, and each leads to the next in its bucket. */
  buckets: Int32Array;
  next: Int32Array;
  hashes: Float64Array;
  files: Int32Array;
}

const shared = (bytes: number): SharedArrayBuffer => new SharedArrayBuffer(bytes);

export function packWorkspace(summaries: readonly FileSummary[], languages: string[]): PackedWorkspace {
  const entries = summaries.reduce((sum, { provides }) => sum + provides.length, 1);
  const packed: PackedWorkspace = {
    languages,
    paths: summaries.map(({ path }) => path),
    summaries: new Uint8Array(shared(summaries.reduce((sum, { summary }) => sum + summary.length, 0))),
    starts: new Float64Array(shared(8 * (summaries.length + 1))),
    buckets: new Int32Array(shared(4 * 2 ** Math.ceil(Math.log2(entries)))),
    next: new Int32Array(shared(4 * entries)),
    hashes: new Float64Array(shared(8 * entries)),
    files: new Int32Array(shared(4 * entries)),
  };
  const { buckets, starts } = packed;
  let entry = 0;
  for (const [file, { summary, provides }] of summaries.entries()) {
    packed.summaries.set(summary, starts[file]);
    starts[file + 1] = (starts[file] as number) + summary.length;
    for (const hash of provides) {
      const bucket = hash & (buckets.length - 1);
      packed.next[++entry] = buckets[bucket] as number;
      packed.hashes[entry] = hash;
      packed.files[entry] = file;
      buckets[bucket] = entry;
    }
  }
  return packed;
}

export function unpackWorkspace({
  languages,
  paths,
  summaries,
  starts,
  buckets,
  next,
  hashes,
  files,
}: PackedWorkspace): Workspace {
  const positions = new Map(paths.map((path, file) => [path, file]));
  return {
    languages: () => languages,
    providers(hash) {
      const found: string[] = [];
      for (let entry = buckets[hash & (buckets.length - 1)]; entry; entry = next[entry]) {
        if (hashes[entry] === hash) found.push(paths[files[entry] as number] as string);
      }
      return found;
    },
    summary(path) {
      const file = positions.get(path);
      return file === undefined ? undefined : summaries.subarray(starts[file], starts[file + 1]);
    },
  };
}
