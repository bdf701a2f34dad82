#!/usr/bin/env node
// A first index of a tenth of a C or TypeScript tree and of all of it, each beside the floor of parsing it.
// Then, in a warm server: an edit with the `callers` question that follows it, and that question alone.
// It works on a copy beside the checkout. Usage, after a build: scale.mjs [--parts 10,1] CHECKOUT...
import { appendFileSync, cpSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, extname, join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CodeGraph } from '../dist/index.js';
import { median, nameOf, printRow } from './lib/data.mjs';
import { floorSeconds, GRAMMARS } from './lib/floor.mjs';
import { serve } from './lib/server.mjs';
import { ours } from './lib/tools.mjs';

const { values, positionals: checkouts } = parseArgs({
  allowPositionals: true,
  options: { parts: { type: 'string', default: '10,1' } },
});
const LARGEST_FILE = 2 ** 20;
const EDITS = 15;

/** Copies every nth folder, so that a part keeps the tree's mix of code. Gives the files that a grammar reads. */
function copyPart(checkout, copy, nth) {
  const files = readdirSync(checkout, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(checkout, join(entry.parentPath, entry.name)))
    .filter((path) => !/(^|\/)(\.git|\.codegraph|node_modules)\//.test(path));
  const folders = new Set([...new Set(files.map(dirname))].sort().filter((_, i) => i % nth === 0));
  const chosen = files.filter((path) => folders.has(dirname(path)));
  for (const path of chosen) cpSync(join(checkout, path), join(copy, path));
  return chosen
    .filter((path) => extname(path) in GRAMMARS)
    .map((path) => ({ path: join(copy, path), size: statSync(join(copy, path)).size }))
    .filter(({ size }) => size <= LARGEST_FILE);
}

async function warmMilliseconds(root) {
  const graph = await CodeGraph.open(root, { sync: false });
  const functions = graph.searchNodes('init', { kind: 'function', limit: EDITS }).map(({ node }) => node);
  graph.close();
  const client = await serve(root);
  async function ask({ id }) {
    const began = performance.now();
    await client.callTool({ name: 'codegraph_callers', arguments: { symbol: id } });
    return performance.now() - began;
  }
  await client.callTool({ name: 'codegraph_index', arguments: {} }, { timeout: 600_000 });
  const [alone, edited] = [[], []];
  for (const symbol of functions) alone.push(await ask(symbol));
  for (const symbol of functions) {
    appendFileSync(join(root, symbol.file), '\n');
    edited.push(await ask(symbol));
  }
  await client.close();
  return [edited, alone].map((times) => median(times)?.toFixed(0));
}

printRow('Tree', 'Files', 'MB', 'Index, s', 'Floor, s', 'Peak memory, MB', 'Edit and callers, ms', 'Callers, ms');
for (const checkout of checkouts) {
  for (const nth of values.parts.split(',').map(Number)) {
    const copy = mkdtempSync(`${resolve(checkout)}-part-`);
    try {
      const files = copyPart(checkout, copy, nth);
      const { seconds, megabytes } = ours.timed(['init', '--no-worktree'], copy);
      const warm = await warmMilliseconds(copy);
      const floor = await floorSeconds(files.map(({ path }) => path));
      const size = files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
      const figures = [size, seconds, floor, megabytes].map((figure) => figure.toFixed(figure < 100 ? 1 : 0));
      printRow(`${nameOf(checkout)}, 1/${nth}`, files.length, ...figures, ...warm);
    } finally {
      rmSync(copy, { recursive: true, force: true });
    }
  }
}
