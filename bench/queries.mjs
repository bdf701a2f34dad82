#!/usr/bin/env node
// Times questions inside a warm server: the first answer, the same with the check for edits that precedes every call,
// and the same question again.
// Symbols and tasks are drawn evenly from the checkout, so a first answer reads its rows and its files.
// Usage, after a build: queries.mjs [--questions N] CHECKOUT...   (each is indexed if need be)
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadInternals } from './lib/internals.mjs';

const { values, positionals: checkouts } = parseArgs({
  allowPositionals: true,
  options: { questions: { type: 'string', default: '100' } },
});
if (checkouts.length === 0) {
  console.error('Usage: queries.mjs [--questions N] CHECKOUT...');
  process.exit(2);
}
const COUNT = Number(values.questions);
const WARM_UP = 20;

const { createIndex, respond, codegraphToolset, partsOf, SYMBOL_KINDS } = await loadInternals(
  'sync/open',
  'questions/respond',
  'mcp/codegraph-tools',
  'facts/word-parts',
  'facts/graph',
);
const toolset = await codegraphToolset();
const voice = { option: (name, value) => `${name}: ${value}`, call: toolset.call };
const words = ({ name, qualified }) => partsOf(qualified ?? name).join(' ');
const INPUTS = {
  search: ({ name }) => ({ query: name }),
  callers: ({ path, line }) => ({ symbol: `${path}:${line}` }),
  grep: ({ name }) => ({ pattern: `\\b${name.replace(/\W/g, '.')}\\b` }),
  impact: ({ path, line }) => ({ symbol: `${path}:${line}` }),
  context: (symbol) => ({ task: `fix wrong result when ${words(symbol)}` }),
  explore: (symbol) => ({ query: `how does the ${words(symbol)} work` }),
};

/** Functions and methods that something calls. */
function calledSymbols(index) {
  const kinds = ['function', 'method'].map((kind) => SYMBOL_KINDS.indexOf(kind));
  const sql = `SELECT name, qualified_name qualified, path, line FROM symbols JOIN files ON files.id = symbols.id >> 20
    WHERE kind IN (${kinds}) AND EXISTS (SELECT 1 FROM edges WHERE target = symbols.id) ORDER BY path, line`;
  return index.read((database) => database.prepare(sql).all());
}

const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(2);

for (const checkout of checkouts) {
  const index = createIndex(resolve(checkout));
  await index.sync();
  index.watch();
  await index.catchUp();
  const symbols = calledSymbols(index);
  console.log(`${basename(resolve(checkout))}: median and 90th percentile of ${COUNT} questions, in ms`);
  for (const [offset, [name, inputOf]] of Object.entries(INPUTS).entries()) {
    const tool = toolset.tools.find((one) => one.name === `codegraph_${name}`);
    const [alone, whole, again] = [[], [], []];
    for (let n = 0; n < WARM_UP + COUNT; n++) {
      // A stride coprime to the count spreads the warm-up and the timed questions alike.
      const place = ((n * 7919) % (WARM_UP + COUNT)) / (WARM_UP + COUNT);
      const symbol = symbols[(Math.floor(place * symbols.length) + offset * 7) % symbols.length];
      const began = performance.now();
      await index.catchUp();
      const caughtUp = performance.now();
      const answer = () => respond(index, ...tool.ask(inputOf(symbol)), { voice, sync: false });
      await answer();
      const answered = performance.now();
      await answer();
      if (n < WARM_UP) continue;
      again.push(performance.now() - answered);
      alone.push(answered - caughtUp);
      whole.push(answered - began);
    }
    const figures = (times) => `${quantile(times, 0.5).padStart(7)} ${quantile(times, 0.9).padStart(7)}`;
    console.log(
      `  ${name.padEnd(8)} first ${figures(alone)}   with the check ${figures(whole)}   again ${figures(again)}`,
    );
  }
  index.close();
}
