import { join } from 'node:path';
import { expect, test } from 'vitest';
import { extractAll } from '../../src/sync/extract-pool.js';
import { folder } from './support.js';

// Speaks the workers' protocol, and misbehaves as a file's name tells it to.
const WORKER = `
import { parentPort } from 'node:worker_threads';
parentPort.on('message', ({ path }) => {
  if (path === 'throws.ts') throw new RangeError('out of bounds');
  if (path === 'exits.ts') process.exit(3);
  while (path === 'hangs.ts');
  parentPort.postMessage({ kind: 'gone' });
});
parentPort.postMessage('ready');`;

async function outcomesOf(paths, worker, workers) {
  const root = folder({ 'worker.mjs': worker, ...Object.fromEntries(paths.map((path) => [path, 'x'])) });
  const outcomes = [];
  await extractAll(
    { root, maxFileSize: 100 },
    paths.map((path) => ({ path, language: 'typescript', size: 1 })),
    ({ path }, outcome) => outcomes.push(`${path}: ${outcome.reason ?? 'done'}`),
    { workers, script: join(root, 'worker.mjs'), secondsPerFile: paths.includes('hangs.ts') ? 2 : 30 },
  );
  return outcomes.sort();
}

test.each([1, 3])('a worker that dies costs one file, and is replaced (%i at a time)', async (workers) => {
  expect(await outcomesOf(['a.ts', 'throws.ts', 'b.ts', 'c.ts', 'exits.ts', 'd.ts'], WORKER, workers)).toEqual([
    ...['a.ts: done', 'b.ts: done', 'c.ts: done', 'd.ts: done'],
    'exits.ts: the parser stopped',
    'throws.ts: the parser failed: out of bounds',
  ]);
});

test('a worker that hangs costs one file, and is replaced', async () => {
  expect(await outcomesOf(['a.ts', 'hangs.ts', 'b.ts'], WORKER, 1)).toEqual([
    'a.ts: done',
    'b.ts: done',
    'hangs.ts: parsing took longer than the limit of 2 s',
  ]);
});

test('a worker that cannot start is blamed on no file', async () => {
  await expect(outcomesOf(['a.ts'], "throw new Error('broken install')", 1)).rejects.toThrow('broken install');
});
