#!/usr/bin/env node
// How much of a right answer one `explore` call gives: the steps whose file and function it names, and the key lines
// that it quotes. Usage, after a build: flows.mjs CHECKOUT...
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printRow } from './lib/data.mjs';
import { graphOf, internals, mean, rowsOf, view, withEnds } from './lib/search.mjs';

const WORD = /[\p{L}\p{N}_$]+/gu;
/** So much of a key line, without its spaces, must be quoted. */
const KEY_LENGTH = 60;
const squeezed = (text) => text.replace(/\s+/g, '');

function judge(graph, { question, steps, hasEnds }) {
  const text = internals.renderExplore(internals.explore(graph, question), view());
  const answer = text.slice(text.indexOf('\n'));
  const words = new Set(answer.match(WORD));
  const keyOf = ({ file, key }) =>
    squeezed(readFileSync(join(graph.root, file), 'utf8').split('\n')[key - 1]).slice(0, KEY_LENGTH);
  return {
    hasEnds: Boolean(hasEnds),
    steps: mean(steps, ({ file, name }) => answer.includes(file) && words.has(name.match(WORD).at(-1))),
    keys: mean(steps, (step) => answer.includes(step.file) && squeezed(answer).includes(keyOf(step))),
    characters: text.length,
  };
}

const results = process.argv.slice(2).flatMap((checkout) => {
  const graph = graphOf(checkout);
  const questions = rowsOf('flows', checkout);
  return [...questions, ...questions.flatMap(withEnds)].map((question) => judge(graph, question));
});
printRow('Question', 'Count', 'Steps', 'Key lines', 'Characters');
for (const hasEnds of [false, true]) {
  const rows = results.filter((result) => result.hasEnds === hasEnds);
  const shares = ['steps', 'keys'].map((field) => mean(rows, (row) => row[field]).toFixed(2));
  printRow(
    hasEnds ? 'With its ends named' : 'As asked',
    rows.length,
    ...shares,
    Math.round(mean(rows, (row) => row.characters)),
  );
}
