#!/usr/bin/env node
// Whether `context` (the peer: `explore`), given a commit's subject line, finds the code that the commit changed.
// A file hit has a changed file among the first five that the answer names; a code hit quotes a changed line.
// Usage, after a build: [PEER=EXECUTABLE] retrieval.mjs CHECKOUT...
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataFile, nameOf, printRow } from './lib/data.mjs';
import { jsonLines, ours, TOOLS } from './lib/tools.mjs';

const TOP_FILES = 5;
const SHORTEST_LINE = 20;

function judge(checkout, files, answer, gold) {
  const paths = (answer.match(/[\p{L}\p{N}_.@+/-]+/gu) ?? []).map((word) => word.replace(/^\.\/|\.+$/g, ''));
  const top = [...new Set(paths.filter((path) => /[^/]\.\w+$/.test(path) && files.has(path)))].slice(0, TOP_FILES);
  const texts = gold.flatMap(({ file, lines }) => {
    const source = readFileSync(join(checkout, file), 'utf8').split('\n');
    return lines.map((line) => source[line - 1].trim()).filter((text) => text.length >= SHORTEST_LINE);
  });
  return [gold.some(({ file }) => top.includes(file)), texts.some((text) => answer.includes(text)), answer.length];
}

printRow('Repository', ...TOOLS.toReversed().map(({ name }) => `${name}: file hit, code hit, characters`));
for (const checkout of process.argv.slice(2)) {
  const tasks = jsonLines(readFileSync(dataFile(`retrieval/${nameOf(checkout)}.jsonl`), 'utf8'));
  const files = new Set(execFileSync('git', ['ls-files', '-z'], { cwd: checkout, encoding: 'utf8' }).split('\0'));
  const cells = TOOLS.map((tool) => {
    tool.index(checkout);
    const ask = (query) => tool.run([tool === ours ? 'context' : 'explore', query], checkout);
    const rows = tasks.map(({ query, gold }) => judge(checkout, files, ask(query), gold));
    const mean = (i) => rows.reduce((sum, row) => sum + Number(row[i]), 0) / rows.length;
    return `${mean(0).toFixed(2)}, ${mean(1).toFixed(2)}, ${Math.round(mean(2))}`;
  });
  printRow(nameOf(checkout), ...cells.reverse());
}
