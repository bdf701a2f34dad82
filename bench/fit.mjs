#!/usr/bin/env node
// Fits the tables of src/search/weights.ts, and judges them on repositories that the fit has not seen.
// For each signal it prints what leaving it out costs there; one that costs nothing should be deleted.
// Last, it asks each flow's question with the weights that were fitted without its repository. PLACE needs --issues.
// Usage, after a build: fit.mjs [--issues TASKS.jsonl] CHECKOUT...     (for the tasks' format, see issues.mjs)
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { printRow } from './lib/data.mjs';
import { flowsOf, judgeFlows, printFlows } from './lib/flows.mjs';
import { graphOf, internals, mean, rowsOf } from './lib/search.mjs';
import { beliefsIn, fitWeights, loss } from './lib/softmax.mjs';
import { jsonLines } from './lib/tools.mjs';

const FOLDS = [0, 1, 2];
/** As many as `context` weighs. */
const PASSAGES = 150;
const { values, positionals: checkouts } = parseArgs({
  allowPositionals: true,
  options: { issues: { type: 'string' } },
});
const { Relevance, readFlowQuestion, lineCandidates, placesFor } = internals;
const positions = (list, holds) => list.flatMap((item, i) => (holds(item) ? [i] : []));
const choices = { STEP: [], LINE: [], PLACE: [] };

/** The signals of a step come from beliefs that today's weights gave, so fit again until the weights stay. */
function addFlow(graph, fold, { question, steps, hasEnds }) {
  const relevance = new Relevance(graph, readFlowQuestion(graph, question));
  const vertices = [...relevance.signals.keys()].filter((vertex) => !(hasEnds && relevance.waypoints.includes(vertex)));
  const wanted = steps.map(({ file, line }) =>
    positions(vertices, ({ symbol }) => symbol.file === file && symbol.line === line),
  );
  choices.STEP.push({ fold, wanted, candidates: vertices.map((vertex) => relevance.signals.get(vertex)) });
  for (const [i, { key }] of steps.entries()) {
    const vertex = vertices[wanted[i][0]];
    const lines = vertex?.isExpanded ? lineCandidates(graph, relevance, vertex) : [];
    if (lines.length > 0)
      choices.LINE.push({
        fold,
        wanted: [positions(lines, ({ line }) => line === key)],
        candidates: lines.map(({ signals }) => signals),
      });
  }
}

function addTask(graph, fold, query, ...tests) {
  const { candidates } = placesFor(graph, query, PASSAGES);
  choices.PLACE.push({
    fold,
    wanted: tests.map((holds) => positions(candidates, holds)),
    candidates: candidates.map(({ signals }) => signals),
  });
}

const graphs = checkouts.map(graphOf);
for (const [i, graph] of graphs.entries()) {
  const fold = i % FOLDS.length;
  for (const flow of flowsOf(graph.root)) addFlow(graph, fold, flow);
  for (const { query, gold } of values.issues ? rowsOf('retrieval', graph.root) : []) {
    addTask(graph, fold, query, ({ symbol, startLine, endLine }) =>
      gold.some(
        ({ file, lines }) => file === symbol.file && lines.some((line) => line >= startLine && line <= endLine),
      ),
    );
  }
}
const issues = values.issues ? jsonLines(readFileSync(values.issues, 'utf8')) : [];
const sources = [...new Set(issues.map(({ source }) => source))];
for (const checkout of new Set(issues.map((issue) => issue.checkout))) {
  const graph = graphOf(checkout);
  for (const { source, query, files, symbols } of issues.filter((issue) => issue.checkout === checkout)) {
    const isInFile = ({ symbol }) => files.includes(symbol.file);
    const isChanged = (passage) => isInFile(passage) && symbols.includes(passage.symbol.qualifiedName);
    addTask(graph, sources.indexOf(source) % FOLDS.length, query, isInFile, isChanged);
  }
}

const heldOutWeights = FOLDS.map(() => ({}));
for (const [table, every] of Object.entries(choices).filter(([, { length }]) => length > 0)) {
  const all = every.map((choice) => ({ ...choice, wanted: choice.wanted.filter((any) => any.length > 0) }));
  const names = Object.keys(internals[table]);
  const weights = fitWeights(all, names, internals[table]);
  const heldOut = (kept) =>
    FOLDS.map((fold) =>
      fitWeights(
        all.filter((choice) => choice.fold !== fold),
        kept,
        weights,
        4,
      ),
    );
  const lossOf = (fitted) =>
    mean(FOLDS, (fold) =>
      loss(
        all.filter((choice) => choice.fold === fold),
        fitted[fold],
      ),
    );
  const among = (count, weightsOf) =>
    mean(
      all.flatMap((choice) => {
        const beliefs = beliefsIn(choice, weightsOf(choice));
        return choice.wanted.map((any) =>
          any.some((at) => beliefs.filter((belief) => belief > beliefs[at]).length < count),
        );
      }),
      Boolean,
    ).toFixed(2);
  const fitted = heldOut(names);
  for (const fold of FOLDS) heldOutWeights[fold][table] = fitted[fold];
  const base = lossOf(fitted);
  for (const count of [1, 3, 10, 40])
    console.log(
      `${table}: among the first ${count}: ${among(count, () => weights)} fitted, ${among(count, ({ fold }) => fitted[fold])} held out`,
    );
  printRow('Signal', 'Weight', 'Held-out loss without it');
  for (const name of names)
    printRow(name, weights[name], (lossOf(heldOut(names.filter((other) => other !== name))) - base).toFixed(3));
}

console.log('Flows, held out:');
printFlows(
  graphs.flatMap((graph, i) => {
    for (const [table, weights] of Object.entries(heldOutWeights[i % FOLDS.length]))
      Object.assign(internals[table], weights);
    return judgeFlows(graph);
  }),
);
