#!/usr/bin/env node
// Whether `context`, given a real issue's text, finds the code that fixed it.
// Usage, after a build: issues.mjs TASKS.jsonl
// Each row is {"query","files","symbols","checkout"}: the text, what the fix changed, and a folder with the code before it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printRow } from './lib/data.mjs';
import { graphOf, internals, mean, view } from './lib/search.mjs';
import { jsonLines } from './lib/tools.mjs';

function judge(graph, { query, files, symbols }) {
  const text = internals.renderContext(internals.context(graph, query), view());
  const answer = text.slice(text.indexOf('\n'));
  const paths = (answer.match(/[\p{L}\p{N}_.@+/-]{1,200}/gu) ?? []).filter((word) => /[^/]\.\w+$/.test(word));
  const named = [...new Set(paths)].filter((path) => existsSync(join(graph.root, path)));
  const within = (count) => files.every((file) => named.slice(0, count).includes(file));
  const isNamed = (symbol) => new RegExp(`\\b${symbol.replaceAll('.', '(\\.|::)')}\\b`).test(answer);
  const symbol = symbols.length > 0 ? files.some((file) => named.includes(file)) && symbols.some(isNamed) : undefined;
  return [within(1), within(5), symbol];
}

const tasks = jsonLines(readFileSync(process.argv[2], 'utf8'));
const results = [...new Set(tasks.map(({ checkout }) => checkout))].flatMap((checkout) => {
  const graph = graphOf(checkout);
  return tasks.filter((task) => task.checkout === checkout).map((task) => judge(graph, task));
});
const shareOf = (i) =>
  mean(
    results.filter((row) => row[i] !== undefined),
    (row) => row[i],
  ).toFixed(2);
printRow('Issues', 'Top 1', 'Top 5', 'Symbol');
printRow(results.length, ...[0, 1, 2].map((i) => (results.some((row) => row[i] !== undefined) ? shareOf(i) : '-')));
