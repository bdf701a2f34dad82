#!/usr/bin/env node
// Repeats every published figure, for the checkouts that CORPUS holds under the names in docs/benchmarks.md.
// It replaces their indexes. Usage, after a build: [PEER=EXECUTABLE] all.mjs CORPUS [BENCHMARK...]
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dataFile } from './lib/data.mjs';

const namesIn = (folder) => readdirSync(dataFile(folder)).map((file) => file.split('.')[0]);
const RUNS = [
  ['speed', ['theia']],
  ['speed', ['excalidraw', 'django', 'tokio', 'okhttp', 'gson', 'gin', 'alamofire', 'fastify']],
  ['phases', ['gin', 'okhttp', 'django', 'theia']],
  ['update', ['theia', 'fastify']],
  ['queries', ['theia']],
  ['handshake', ['theia']],
  ['view', ['theia']],
  ['accuracy', namesIn('truth')],
  ['callers', namesIn('truth')],
  ['retrieval', namesIn('retrieval')],
  ['flows', namesIn('flows')],
  ['routes', namesIn('routes')],
  ['tests', ['campfire', 'linkding', 'flask', 'fastify', 'gin', 'gson', 'excalidraw']],
  ['tests', ['lobsters', 'bookstack', 'mealie']],
  ['scale', ['theia', 'linux']],
];

const [corpus, ...chosen] = process.argv.slice(2);
const known = new Set(RUNS.map(([benchmark]) => benchmark));
if (!corpus || !existsSync(corpus) || !chosen.every((benchmark) => known.has(benchmark))) {
  console.error(`Usage: all.mjs CORPUS [${[...known].join('|')}...], where CORPUS is a folder of checkouts.`);
  process.exit(2);
}
for (const [benchmark, names] of RUNS.filter(([name]) => chosen.length === 0 || chosen.includes(name))) {
  const missing = names.filter((name) => !existsSync(resolve(corpus, name)));
  console.log(`\n## ${benchmark}${missing.length > 0 ? ` (no checkout of ${missing.join(', ')})` : ''}\n`);
  const checkouts = names.filter((name) => !missing.includes(name)).map((name) => resolve(corpus, name));
  if (checkouts.length === 0) continue;
  const script = fileURLToPath(new URL(`${benchmark}.mjs`, import.meta.url));
  if (spawnSync(process.execPath, [script, ...checkouts], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
