// The least that an indexer on tree-sitter does: parse each file and visit each node once, on every core.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { gunzipSync } from 'node:zlib';
import { Language, Parser } from 'web-tree-sitter';

export const GRAMMARS = { '.c': 'c', '.h': 'c', '.ts': 'typescript', '.tsx': 'tsx' };

export async function floorSeconds(files) {
  const began = performance.now();
  const next = new Int32Array(new SharedArrayBuffer(4));
  const start = () => once(new Worker(new URL(import.meta.url), { workerData: { files, next } }), 'exit');
  await Promise.all(Array.from({ length: availableParallelism() }, start));
  return (performance.now() - began) / 1000;
}

async function parserOf(grammar) {
  const bytes = gunzipSync(readFileSync(new URL(`../../dist/grammars/${grammar}.wasm.gz`, import.meta.url)));
  return new Parser().setLanguage(await Language.load(bytes));
}

function walk(cursor) {
  for (;;) {
    if (cursor.gotoFirstChild()) continue;
    while (!cursor.gotoNextSibling()) if (!cursor.gotoParent()) return;
  }
}

if (!isMainThread) {
  const { files, next } = workerData;
  const parsers = {};
  await Parser.init();
  for (let at = Atomics.add(next, 0, 1); at < files.length; at = Atomics.add(next, 0, 1)) {
    const grammar = GRAMMARS[extname(files[at])];
    parsers[grammar] ??= await parserOf(grammar);
    const tree = parsers[grammar].parse(readFileSync(files[at], 'utf8'));
    const cursor = tree.walk();
    walk(cursor);
    cursor.delete();
    tree.delete();
  }
}
