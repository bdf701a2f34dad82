// What the benchmarks of `explore` and `context` share: their data, and each index opened once in this process.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { dataFile, nameOf } from './data.mjs';
import { loadInternals } from './internals.mjs';
import { jsonLines, ours } from './tools.mjs';

export const internals = await loadInternals(
  'store/sqlite',
  'store/graph-reader',
  'query/sources',
  'render/view',
  'render/context',
  'render/explore',
  ...['context', 'explore', 'flow-question', 'key-lines', 'places', 'relevance', 'weights'].map(
    (name) => `search/${name}`,
  ),
);

/** Brings the checkout's index up to date, and opens it. */
export function graphOf(checkout) {
  const root = resolve(checkout);
  ours.run(existsSync(`${root}/.codegraph`) ? ['sync'] : ['init', '--yes'], root);
  const reader = internals.GraphReader.of(
    internals.openDatabase(`${root}/.codegraph/codegraph.db`, { readOnly: true }),
  );
  return { root, reader, sources: new internals.Sources(root, reader) };
}

/** A view as the command line's, without a commit. */
export function view() {
  const voice = {
    option: (name, value) => `--${name} ${value}`,
    call: (question, argument) => `${question} ${argument}`,
  };
  return new internals.View({ voice }, { commit: null, dirty: false, pending: [] });
}

/** The rows of `bench/data/KIND/` for a checkout; none if it has no file there. */
export function rowsOf(kind, checkout) {
  const file = dataFile(`${kind}/${nameOf(checkout)}.jsonl`);
  return existsSync(file) ? jsonLines(readFileSync(file, 'utf8')) : [];
}

/** A reader's second call: the first and last steps are named after the question, and those between are judged. */
export function withEnds({ question, kind, steps }) {
  const ends = [steps[0], steps.at(-1)].map(({ file, name }) => `${file}:${name}`);
  return kind === 'reverse'
    ? []
    : [{ question: `${question} ${ends.join(' ')}`, kind, steps: steps.slice(1, -1), hasEnds: true }];
}

export const mean = (rows, measure) => rows.reduce((sum, row) => sum + Number(measure(row)), 0) / rows.length;
