#!/usr/bin/env node
// Times whole processes, the tools taking turns: a first index, a `sync` with nothing changed, and one search.
// Usage, after a build: [PEER=EXECUTABLE] speed.mjs [--runs N] CHECKOUT...
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { median, nameOf, printRow } from './lib/data.mjs';
import { peer, removeIndex, storeOf, TOOLS } from './lib/tools.mjs';

const { values, positionals: checkouts } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' } },
});
const COLUMNS = ['Index, s', 'Peak memory, MB', 'Size, MB', 'Idle sync, s', 'Search, s'];

function measure(tool, checkout) {
  removeIndex(checkout);
  const { seconds, megabytes } = tool.timed(['init', '--yes'], checkout);
  const store = storeOf(checkout);
  const bytes = readdirSync(store, { recursive: true }).reduce(
    (sum, file) => sum + statSync(join(store, file)).size,
    0,
  );
  const [sync, search] = [['sync'], ['query', 'get']].map((args) => tool.timed(args, checkout).seconds);
  return [seconds, megabytes, bytes / 2 ** 20, sync, search];
}

const rounded = (figure) => Number(figure.toPrecision(figure < 1 ? 2 : figure < 1000 ? 3 : 4));
printRow(peer ? 'Ours / peer' : 'Repository', ...COLUMNS);
const figures = checkouts.map((checkout) => {
  const runs = Array.from({ length: Number(values.runs) }, () =>
    TOOLS.map((tool) => measure(tool, checkout)).reverse(),
  );
  const medians = COLUMNS.map((_, column) => TOOLS.map((_, tool) => median(runs.map((run) => run[tool][column]))));
  printRow(nameOf(checkout), ...medians.map((pair) => pair.map(rounded).join(' / ')));
  return medians;
});
if (peer) {
  const lead = (column) => figures.reduce((product, row) => (product * row[column][1]) / row[column][0], 1);
  printRow(
    'Peer ÷ ours, geometric mean',
    ...COLUMNS.map((_, column) => (lead(column) ** (1 / figures.length)).toFixed(2)),
  );
}
