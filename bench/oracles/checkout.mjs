// What typescript.mjs and python.mjs share: the command line, the checkout's files and the truth file.
// Usage: imported by those two; not a command.
// Needs git on PATH and no package.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { realpathSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';

const MAX_ROWS = 40_000;
const {
  values,
  positionals: [checkout, out],
} = parseArgs({
  allowPositionals: true,
  options: {
    source: { type: 'string' },
    only: { type: 'string', multiple: true },
    tsconfig: { type: 'string', default: 'tsconfig.json' },
    python: { type: 'string' },
  },
});
const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', maxBuffer: 2 ** 28 });

export const options = values;
export const root = realpathSync(checkout);
export const tracked = new Set(git('ls-files', '-z').split('\0'));
export const require = createRequire(resolve('index.js'));
export const filesMatching = (pattern) =>
  [...tracked].filter((f) => pattern.test(f) && (options.only?.some((folder) => f.startsWith(`${folder}/`)) ?? true));

/** One row, without repeats and without the fields that add nothing. */
export function site({ file, line, start, name, targets, also }) {
  const seen = new Set();
  const fresh = (places) => places.filter((place) => !seen.has(String(place)) && seen.add(String(place)));
  const row = {
    file,
    line,
    start: start === line ? undefined : start,
    name,
    targets: fresh(targets),
    also: fresh(also),
  };
  return row.also.length > 0 ? row : { ...row, also: undefined };
}

/** Files are taken in the order of their paths' hashes, so a capped run is an even and repeatable sample. */
export function writeTruth(language, oracle, files, rowsOf) {
  const hash = (text) => createHash('sha1').update(text).digest('hex');
  const isOwn = (f) => statSync(join(root, f)).size < 2 ** 20 && !/(^|\/)(_?vendor(ed)?|third_party|wasm)\//.test(f);
  const rows = [];
  for (const file of files.filter(isOwn).sort((a, b) => (hash(a) < hash(b) ? -1 : 1))) {
    const more = rowsOf(file).filter(Boolean);
    if (rows.length + more.length > MAX_ROWS) break;
    rows.push(...more);
  }
  rows.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
  const { source, only } = options;
  const commit = source?.startsWith('github:') ? git('rev-parse', 'HEAD').trim() : null;
  const header = { repo: basename(root), source, commit, language, oracle, only };
  writeFileSync(out, gzipSync([header, ...rows].map((r) => `${JSON.stringify(r)}\n`).join(''), { level: 9 }));
  console.log(`${header.repo}: ${rows.length} rows, ${rows.filter((r) => r.targets.length > 0).length} in-repo`);
}
