// The truth in bench/data, found by a checkout's folder name. Its formats are in docs/benchmarks.md.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { jsonLines } from './tools.mjs';

export const CALL_KINDS = new Set(['calls', 'instantiates', 'renders']);

export const nameOf = (checkout) => basename(resolve(checkout));
export const dataFile = (path) => new URL(`../data/${path}`, import.meta.url);

/** Each call that the compiler resolved. */
export function trueCalls(checkout) {
  return jsonLines(gunzipSync(readFileSync(dataFile(`truth/${nameOf(checkout)}.jsonl.gz`))).toString()).slice(1);
}

/** Looks calls up by the line of the callee's name, or of the call's start. */
export function callsByLine(calls) {
  const found = new Map();
  for (const call of calls) {
    for (const line of new Set([call.line, call.start ?? call.line])) {
      const key = `${call.file}:${line}`;
      found.set(key, [...(found.get(key) ?? []), call]);
    }
  }
  return ({ file, line }) => found.get(`${file}:${line}`) ?? [];
}

export const isAmong = (places, symbol) => places?.some(([file, line]) => file === symbol.file && line === symbol.line);
export const share = (part, whole) => (whole === 0 ? 0 : part / whole);
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);
