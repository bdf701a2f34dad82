#!/usr/bin/env node
// "Who calls X", for 100 random called symbols: our answer beside a whole-word grep of the files with those extensions.
// F1 counts the lines where the compiler saw a call of that name; other lines are not judged, but their bytes count.
// Our bytes are those of the whole answer, with tests listed and on all its pages.
// Usage, after a build: callers.mjs CHECKOUT...
import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { CodeGraph } from '../dist/index.js';
import { CALL_KINDS, callsByLine, isAmong, median, nameOf, printRow, share, trueCalls } from './lib/data.mjs';
import { serve } from './lib/server.mjs';
import { ours } from './lib/tools.mjs';

const SAMPLE = 100;

/** The same draw on every run, from the truth alone. */
function sampleOf(calls) {
  const called = calls.filter(({ name, targets }) => targets.length === 1 && /^[\w$]+$/.test(name));
  const all = [
    ...new Map(called.map(({ name, targets: [[file, line]] }) => [`${file}:${line}`, { name, file, line }])).values(),
  ];
  let seed = 1;
  const draw = () => {
    seed = (seed * 48271) % 2147483647;
    return all.splice(seed % all.length, 1)[0];
  };
  return Array.from({ length: Math.min(SAMPLE, all.length) }, draw);
}

function grep(checkout, files, names) {
  const found = new Map(names.map((name) => [name, []]));
  for (const file of files) {
    for (const [i, text] of readFileSync(join(checkout, file), 'utf8').split('\n').entries()) {
      for (const word of new Set(text.match(/[\w$]+/g))) {
        found.get(word)?.push({ file, line: i + 1, bytes: Buffer.byteLength(`${file}:${i + 1}:${text}\n`) });
      }
    }
  }
  return found;
}

function f1(symbol, places, calls, callsAt) {
  const listed = new Set(places.flatMap(callsAt).filter(({ name }) => name === symbol.name));
  const wanted = calls.filter(({ name, targets }) => name === symbol.name && isAmong(targets, symbol));
  const judged = [...listed].filter((call) => isAmong(call.targets, symbol) || !isAmong(call.also, symbol));
  return share(2 * wanted.filter((call) => listed.has(call)).length, judged.length + wanted.length);
}

async function answerBytes(client, symbol) {
  let bytes = 0;
  for (let page = 1, hasMore = true; hasMore; page++) {
    const request = { symbol, include: ['tests'], limit: 1000, maxTokens: 25_000, page };
    const [{ text }] = (await client.callTool({ name: 'codegraph_callers', arguments: request })).content;
    bytes += Buffer.byteLength(text);
    hasMore = new RegExp(`page\\W+${page + 1}\\b`).test(text);
  }
  return bytes;
}

/** One line can declare several symbols, and the name then tells them apart. */
function selectorOf({ name, file, line }, symbols) {
  const named = symbols.filter((symbol) => symbol.file === file && symbol.line === line && symbol.name === name);
  return named.length === 1 ? named[0].id : `${file}:${line}`;
}

/** A target for which we have no symbol, or several, counts as an empty answer. */
function ourCalls(graph, selector) {
  try {
    return graph
      .getCallers(selector)
      .map(({ edge }) => edge)
      .filter(({ kind }) => CALL_KINDS.has(kind));
  } catch (error) {
    if (error.name === 'UserError') return [];
    throw error;
  }
}

const mean = (numbers) => numbers.reduce((sum, n) => sum + n, 0) / numbers.length;
const sizes = (bytes) => `${median(bytes)} / ${Math.round(mean(bytes))}`;

printRow('Repository', 'F1, ours', 'F1, grep', 'Bytes, ours (median / mean)', 'Bytes, grep');
for (const checkout of process.argv.slice(2)) {
  const calls = trueCalls(checkout);
  const callsAt = callsByLine(calls);
  const sample = sampleOf(calls);
  ours.run(['init', '--yes'], checkout);
  const extensions = new Set(calls.map(({ file }) => extname(file)));
  const symbols = [...ours.graph(checkout).symbols.values()];
  const files = symbols.filter(({ kind, file }) => kind === 'file' && extensions.has(extname(file)));
  const lines = grep(
    checkout,
    files.map(({ file }) => file),
    sample.map(({ name }) => name),
  );
  const graph = await CodeGraph.open(checkout);
  const client = await serve(checkout);
  const rows = [];
  for (const symbol of sample) {
    const selector = selectorOf(symbol, symbols);
    const grepped = lines.get(symbol.name);
    rows.push([
      f1(symbol, ourCalls(graph, selector), calls, callsAt),
      f1(symbol, grepped, calls, callsAt),
      await answerBytes(client, selector),
      grepped.reduce((sum, { bytes }) => sum + bytes, 0),
    ]);
  }
  await client.close();
  graph.close();
  const column = (i) => rows.map((row) => row[i]);
  printRow(
    nameOf(checkout),
    mean(column(0)).toFixed(3),
    mean(column(1)).toFixed(3),
    sizes(column(2)),
    sizes(column(3)),
  );
}
