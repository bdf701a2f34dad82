// Judges `explore`'s answers to the questions of bench/data/flows.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printRow } from './data.mjs';
import { internals, mean, rowsOf, view, withEnds } from './search.mjs';

const WORD = /[\p{L}\p{N}_$]+/gu;
/** So much of a key line, without its spaces, must be quoted. */
const KEY_LENGTH = 60;
const squeezed = (text) => text.replace(/\s+/g, '');

function judge(graph, { question, steps, hasEnds }) {
  const result = internals.explore(graph, question);
  const text = internals.renderExplore(result, view());
  const answer = text.slice(text.indexOf('\n'));
  const words = new Set(answer.match(WORD));
  const keyOf = ({ file, key }) =>
    squeezed(readFileSync(join(graph.root, file), 'utf8').split('\n')[key - 1]).slice(0, KEY_LENGTH);
  return {
    hasEnds: Boolean(hasEnds),
    steps: mean(steps, ({ file, name }) => answer.includes(file) && words.has(name.match(WORD).at(-1))),
    numbered: mean(steps, ({ file, line }) =>
      result.steps.some(({ symbol }) => symbol.file === file && symbol.line === line),
    ),
    keys: mean(steps, (step) => answer.includes(step.file) && squeezed(answer).includes(keyOf(step))),
    characters: text.length,
  };
}

export function flowsOf(checkout) {
  const questions = rowsOf('flows', checkout);
  return [...questions, ...questions.flatMap(withEnds)];
}

export const judgeFlows = (graph) => flowsOf(graph.root).map((question) => judge(graph, question));

export function printFlows(results) {
  printRow('Question', 'Count', 'Steps', 'Numbered', 'Key lines', 'Characters');
  for (const hasEnds of [false, true]) {
    const rows = results.filter((result) => result.hasEnds === hasEnds);
    const shares = ['steps', 'numbered', 'keys'].map((field) => mean(rows, (row) => row[field]).toFixed(2));
    printRow(
      hasEnds ? 'With its ends named' : 'As asked',
      rows.length,
      ...shares,
      Math.round(mean(rows, (row) => row.characters)),
    );
  }
}
