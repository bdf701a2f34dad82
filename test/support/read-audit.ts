// Finds reads of another file's declarations that the tracker did not record: each would let an update drift.
// It wraps the resolver from outside, so the product carries nothing for it.
import { extractFile } from '../../src/extract/extract-file.js';
import { contributionKey } from '../../src/facts/keys.js';
import { languagesIn } from '../../src/languages/claims.js';
import { RecordingProject } from '../../src/resolve/project.js';
import { startResolver } from '../../src/sync/resolver-setup.js';

/** A declaration's hash covers these fields of its containers too. */
const HEADER = 'kind name parent flags typeParameters params type supers owner context decorators opens'.split(' ');

let reads: { decl; field: string; stack: Error }[] | undefined;
let depthInProject = 0;

function watch(decl) {
  for (const field of [...HEADER, 'value', 'members']) {
    const value = decl[field];
    let seenIn: unknown;
    Object.defineProperty(decl, field, {
      get() {
        if (reads && depthInProject === 0 && seenIn !== reads) {
          seenIn = reads;
          reads.push({ decl, field, stack: new Error() });
        }
        return value;
      },
    });
  }
}

// The project's own reads are the recording ones.
for (const name of Object.getOwnPropertyNames(RecordingProject.prototype)) {
  if (name === 'constructor' || name === 'visit') continue;
  const method = RecordingProject.prototype[name];
  RecordingProject.prototype[name] = function (...args) {
    depthInProject++;
    try {
      const result = method.apply(this, args);
      if (name === 'decode' && reads) result?.decls.forEach(watch);
      return result;
    } finally {
      depthInProject--;
    }
  };
}

function isRecorded({ decl, field }, keys: Set<number>) {
  const isAsked = ({ bucket }) => keys.has(contributionKey(decl.unit.pathHash, bucket));
  const isInside = (inner) => inner !== undefined && (inner === decl || isInside(inner.parent));
  if (field === 'members') return false;
  return field === 'value' ? isAsked(decl) : decl.unit.decls.some((inner) => isAsked(inner) && isInside(inner));
}

/** Resolves each file with no memos, so that it reads all that it needs, and compares that with a warm resolver's keys. */
export async function unrecordedReads(files: Record<string, string>, start = startResolver) {
  const extracted = new Map();
  const languageOf = languagesIn((path) => files[path]);
  for (const [path, text] of Object.entries(files)) {
    const language = languageOf(path);
    const file = language && (await extractFile(path, text, language).catch(() => undefined));
    if (file) extracted.set(path, file);
  }
  const workspace = {
    languages: () => [...extracted.values()].map(({ language }) => language),
    providers: (hash) => [...extracted.keys()].filter((path) => extracted.get(path).provides.includes(hash)),
    summary: (path) => extracted.get(path)?.summary,
  };
  const warm = await start(workspace);
  const faults = new Set<string>();
  for (const [path, { body }] of extracted) {
    const keys = new Set(warm.resolve(path, body).dependencies);
    const cold = await start(workspace);
    const seen = [];
    reads = seen;
    try {
      cold.resolve(path, body);
    } finally {
      reads = undefined;
    }
    for (const read of seen) {
      const { decl, field, stack } = read;
      if (decl.unit.path === path || isRecorded(read, keys)) continue;
      const callers = stack.stack
        .split('\n')
        .slice(2, 5)
        .map((line) => line.replace(/.*[\\/]src[\\/]|\)$/g, ''));
      faults.add(`${path} reads ${field} of ${decl.unit.path}#${decl.name} at ${callers.join(' < ')}`);
    }
  }
  return [...faults];
}
