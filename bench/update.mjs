#!/usr/bin/env node
// Times a warm process from the saved file to the committed update, on a temporary copy of each checkout.
// Usage, after a build: update.mjs [--files N] CHECKOUT...
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadInternals } from './lib/internals.mjs';

const { values, positionals: checkouts } = parseArgs({
  allowPositionals: true,
  options: { files: { type: 'string', default: '40' } },
});
if (checkouts.length === 0) {
  console.error('Usage: update.mjs [--files N] CHECKOUT...');
  process.exit(2);
}

/** Files of ordinary size, in bytes. */
const ORDINARY = [2000, 12_000];
const WARM_UP_FILES = 10;

const { createIndex, ROWS_PER_FILE, SYMBOL_KINDS } = await loadInternals('sync/open', 'facts/graph', 'store/schema');

/** In each ordinary file, a function that another file calls and that has a call on a line of its own. */
function candidates(database) {
  const sql = `
    SELECT path, symbols.name, symbols.line, symbols.col, min(inside.line) AS bodyLine
    FROM symbols JOIN files ON files.id = symbols.id / ${ROWS_PER_FILE}
    JOIN edges inside ON inside.source = symbols.id AND inside.kind = 0
      AND inside.line > symbols.line AND inside.line < symbols.end_line
    WHERE symbols.kind IN (?, ?) AND files.state = 'indexed' AND size BETWEEN ? AND ?
      AND EXISTS (SELECT 1 FROM edges WHERE target = symbols.id AND edges.id / ${ROWS_PER_FILE} != files.id)
    GROUP BY symbols.id ORDER BY path, symbols.line`;
  const rows = database.prepare(sql).all(SYMBOL_KINDS.indexOf('function'), SYMBOL_KINDS.indexOf('method'), ...ORDINARY);
  return [...new Map(rows.map((row) => [row.path, row])).values()];
}

// Neither edit knows a language. Each gives the file's new lines, or nothing where it does not apply.
const EDITS = {
  'body edit': (lines, { bodyLine }) =>
    /^\s*[\w.]+\([^()]*\);?\s*$/.test(lines[bodyLine - 1])
      ? lines.toSpliced(bodyLine, 0, lines[bodyLine - 1])
      : lines.toSpliced(bodyLine - 1, 0, ''),
  'changed signature': (lines, { line, col }) => {
    const text = lines[line - 1];
    const open = text.indexOf('(', col) + 1;
    const comma = text[open] === ')' ? '' : ', ';
    return open > 0 ? lines.with(line - 1, `${text.slice(0, open)}added${comma}${text.slice(open)}`) : undefined;
  },
};

const quantile = (numbers, share) => numbers.toSorted((a, b) => a - b)[Math.floor((numbers.length - 1) * share)];
const spread = (numbers, digits = 1) =>
  `median ${quantile(numbers, 0.5)?.toFixed(digits)}, 90th percentile ${quantile(numbers, 0.9)?.toFixed(digits)}`;

async function measure(root, label) {
  const index = createIndex(root);
  let report;
  index.watch({ onSync: (latest) => (report = latest) });
  async function catchUp() {
    const began = performance.now();
    while ((await index.catchUp()).pending.length > 0);
    return performance.now() - began;
  }
  try {
    await index.sync();
    const all = index.read(candidates);
    const count = Math.min(all.length, Number(values.files));
    const chosen = Array.from({ length: count }, (_, n) => all[Math.floor((n * all.length) / count)]);
    for (const [name, edit] of Object.entries(EDITS)) {
      const samples = [];
      const warmUp = chosen.slice(0, WARM_UP_FILES);
      for (const [round, site] of [...warmUp, ...chosen].entries()) {
        const path = join(root, site.path);
        const text = readFileSync(path, 'utf8');
        const edited = edit(text.split('\n'), site);
        if (!edited) continue;
        writeFileSync(path, edited.join('\n'));
        const milliseconds = await catchUp();
        if (!report.changed.includes(site.path)) throw new Error(`the edit to ${site.path} was missed`);
        if (round >= warmUp.length) samples.push([milliseconds, report.resolved.length]);
        writeFileSync(path, text);
        await catchUp();
      }
      const [times, resolved] = [0, 1].map((column) => samples.map((sample) => sample[column]));
      console.log(
        `${label}: ${name}, ${samples.length} files: ${spread(times)} ms; files resolved: ${spread(resolved, 0)}`,
      );
    }
    const idle = [];
    for (let round = 0; round < 200; round++) idle.push(await catchUp());
    console.log(`${label}: nothing changed: ${spread(idle, 2)} ms`);
  } finally {
    index.close();
  }
}

delete process.env.CODEGRAPH_DATA_DIR;
for (const checkout of checkouts) {
  const root = mkdtempSync(join(tmpdir(), 'codegraph-update-'));
  try {
    const filter = (path) => !['.codegraph', 'node_modules'].includes(basename(path));
    cpSync(checkout, root, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
    await measure(root, basename(resolve(checkout)));
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
