// How directly each test exercises a change, by the graph, by its name and by its words.
import { posix } from 'node:path';
import { type EdgeKind, FileFlag } from '../facts/graph.js';
import { partsOf, wordsIn } from '../facts/word-parts.js';
import { compareText, type GraphFile, type GraphSymbol } from '../store/rows.js';
import { filesWithWord } from '../store/search-reader.js';
import type { Graph } from './ask.js';
import { isFolderModule } from './lost-imports.js';
import { groupBy } from './symbols.js';
import { stepsFrom } from './test-steps.js';

/** Past this many hops, what is left of a change's weight orders nothing. */
const HOPS = 8;
/** What a hop keeps of the weight. Routes and dispatch only name their target, and keep it all. */
const KEPT = 0.5;
const LEAST_WEIGHT = 1e-7;
const MOST_WORDS = 2000;
/** A word that the changed code holds this often is half a topic of it. */
const OFTEN = 10;
/** Of a symbol that only shares its file with an edit, against one that was edited. */
const UNEDITED = 0.001;
/** Measured by bench/tests.mjs. Each signal runs from 0 to 1. */
const SIGNALS = { exercise: 2.3, wording: 3, topic: 2.5, name: 1.2, folder: 0.4, namesake: 0.5 };
const TEST_WORDS = new Set(['test', 'tests', 'spec', 'specs', 'it', 'suite', 'unittest']);

interface Exercise {
  weight: number;
  /** The use in the test that carries the most of it. */
  best: { symbol: GraphSymbol; kind: EdgeKind | undefined; weight: number };
}

/** Sums in another order differ in their last bits, and the order of rows must decide nothing. */
const rounded = (weight: number): number => Number(weight.toPrecision(6));

/** Each changed symbol's weight is divided among its users, and theirs, so a test of a rarely used one gets more. */
function exercisesOf(graph: Graph, changed: ReadonlyMap<GraphSymbol, number>): Map<GraphFile, Exercise> {
  const exercises = new Map<GraphFile, Exercise>();
  let level = changed;
  for (let hop = 0; hop < HOPS; hop++) {
    const next = new Map<GraphSymbol, number>();
    for (const [symbol, whole] of level) {
      if (rounded(whole) < LEAST_WEIGHT) continue;
      const steps = stepsFrom(graph, symbol, changed.has(symbol)).filter(({ weight }) => weight > 0);
      const total = Math.max(
        1,
        steps.reduce((sum, { weight }) => sum + weight, 0),
      );
      for (const { to, kind, weight: share } of steps) {
        const weight = (whole * share) / total;
        const isFree = kind === 'handles' || kind === 'dispatches';
        next.set(to, (next.get(to) ?? 0) + weight * (isFree ? 1 : KEPT));
        if (!to.isTest || (symbol.isTest && symbol.home === to.home)) continue;
        const use = { symbol, kind, weight: rounded(weight) };
        const known = exercises.get(to.home) ?? { weight: 0, best: use };
        const order =
          use.weight - known.best.weight ||
          compareText(`${known.best.symbol.id} ${known.best.kind}`, `${symbol.id} ${kind}`);
        exercises.set(to.home, { weight: known.weight + weight, best: order > 0 ? use : known.best });
      }
    }
    level = next;
  }
  return exercises;
}

function singular(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=..[^s])s$/, '');
}

const wordsOf = (text: string): string[] => wordsIn(text).flatMap(partsOf).map(singular);

/** `test_cart_views.py` and `cart-views/index.ts` both give `cart` and `view`. */
function nameOf(path: string): string[] {
  const name = isFolderModule(path) ? posix.basename(posix.dirname(path)) : posix.basename(path).replace(/\.\w+$/, '');
  const words = wordsOf(name).filter((word) => !TEST_WORDS.has(word));
  return words.length > 0 ? words : wordsOf(posix.basename(posix.dirname(path)));
}

interface Likeness {
  /** From 0 to 1: how much of their names, and of their folders' names, the two share. Rare words count more. */
  name: number;
  folder: number;
  isNamesake: boolean;
  path: string;
}

/** For each test, the changed file whose path is most like its own. */
function likenessesOf(tests: readonly GraphFile[], changed: readonly string[]): Map<GraphFile, Likeness> {
  const describe = (path: string): { path: string; name: string[]; folder: string[] } => ({
    path,
    name: nameOf(path),
    folder: wordsOf(posix.dirname(path)).filter((word) => !TEST_WORDS.has(word)),
  });
  const [described, sources] = [tests.map(({ path }) => describe(path)), changed.map(describe)];
  const holders = groupBy(
    described.flatMap(({ name, folder }) => [...new Set([...name, ...folder])]),
    (word) => word,
  );
  const weigh = (words: readonly string[]): number =>
    words.reduce((sum, word) => sum + Math.log(1 + tests.length / (holders.get(word)?.length ?? 1)), 0);
  const shared = (words: readonly string[], others: readonly string[]): number =>
    weigh(words.filter((word) => others.includes(word))) / (weigh(words) || 1);
  const byWord = groupBy(
    sources.flatMap((source) => [...source.name, ...source.folder.slice(-1)].map((word) => ({ word, source }))),
    ({ word }) => word,
  );
  const likenesses = new Map<GraphFile, Likeness>();
  for (const [i, test] of described.entries()) {
    const candidates = [...test.name, ...test.folder.slice(-1)].flatMap((word) => byWord.get(word) ?? []);
    const [best] = [...new Set(candidates.map(({ source }) => source))]
      .map(({ path, name, folder }) => ({
        path,
        name: (2 * shared(name, [...test.name, ...test.folder]) + shared(test.name, [...name, ...folder])) / 3,
        folder: (shared(folder, [...test.folder, ...test.name]) + shared(test.folder, folder)) / 2,
        isNamesake: name.join('') === test.name.join(''),
      }))
      .sort((a, b) => Number(b.isNamesake) - Number(a.isNamesake) || b.name + b.folder - a.name - a.folder);
    if (best) likenesses.set(tests[i] as GraphFile, best);
  }
  return likenesses;
}

interface Wording {
  weight: number;
  /** The rarest word that the test shares with the change, and how many tests hold it. */
  word: string;
  holders: number;
}

/** The tests that hold words of the changed code. A word counts less the more tests and product files hold it. */
function wordingsOf(graph: Graph, tests: readonly GraphFile[], words: readonly string[]): Map<GraphFile, Wording> {
  const isTest = new Set(tests);
  const wordings = new Map<GraphFile, Wording>();
  const holders = [...new Set(words.filter((word) => word.length > 2).map((word) => word.toLowerCase()))]
    .slice(0, MOST_WORDS)
    .map((word) => ({ word, files: filesWithWord(graph.reader, word).filter((file) => isTest.has(file)) }))
    .sort((a, b) => a.files.length - b.files.length);
  for (const { word, files } of holders) {
    const others =
      filesWithWord(graph.reader, word).filter(({ flags }) => !(flags & (FileFlag.Test | FileFlag.Text))).length || 1;
    for (const file of files) {
      const known = wordings.get(file) ?? { weight: 0, word, holders: files.length };
      wordings.set(file, { ...known, weight: known.weight + 1 / Math.sqrt(files.length) / others ** 2 });
    }
  }
  return wordings;
}

/** From 0 to 1 for each test: how much the changed code speaks of what the test is named for. */
function topicsOf(tests: readonly GraphFile[], code: string): Map<GraphFile, number> {
  const counts = groupBy(wordsOf(code), (word) => word);
  const topicOf = ({ path }: GraphFile): number => {
    const often = nameOf(path).map((word) => counts.get(word)?.length ?? 0);
    return often.reduce((sum, n) => sum + n / (n + OFTEN), 0) / (often.length || 1);
  };
  return new Map(tests.map((test) => [test, topicOf(test)]));
}

/** A changed source file, with the symbols that changed in it if they are known. */
export interface Change {
  file: GraphFile;
  edited: readonly GraphSymbol[] | undefined;
}

/** Where the edit is not known, a symbol is the likelier to hold it the longer it is. */
function weightsOf({ reader }: Graph, { file, edited }: Change): [GraphSymbol, number][] {
  const sizeOf = ({ kind, startLine, endLine }: GraphSymbol): number =>
    kind === 'file' ? 1 : Math.sqrt(endLine - startLine + 1);
  const symbols = reader.symbolsIn(file);
  const total = symbols.reduce((sum, symbol) => sum + sizeOf(symbol), 0) / (edited ? UNEDITED : 1);
  return [
    ...symbols.map((symbol): [GraphSymbol, number] => [symbol, sizeOf(symbol) / total]),
    ...(edited ?? []).map((symbol, _, all): [GraphSymbol, number] => [symbol, 1 / Math.sqrt(all.length)]),
  ];
}

function codeOf({ sources }: Graph, { file, edited }: Change): string {
  if (!edited) return sources.text(file.path);
  return edited.flatMap(({ startLine, endLine }) => sources.lines(file.path).slice(startLine - 1, endLine)).join('\n');
}

/** Looks a weight up against the greatest. The root keeps one heavy test from levelling all others. */
function scaled(
  weights: ReadonlyMap<GraphFile, { weight: number }>,
  tests: readonly GraphFile[],
  root: number,
): (file: GraphFile) => number {
  const greatest = tests.reduce((most, test) => Math.max(most, weights.get(test)?.weight ?? 0), 0);
  return (file) => ((weights.get(file)?.weight ?? 0) / (greatest || 1)) ** (1 / root);
}

export interface Evidence {
  /** Greater for the test to run sooner. */
  score: number;
  use: Exercise['best'] | undefined;
  likeness: Likeness | undefined;
  wording: Wording | undefined;
}

export function evidenceOf(
  graph: Graph,
  tests: readonly GraphFile[],
  changes: readonly Change[],
): (test: GraphFile) => Evidence {
  const code = changes.map((change) => codeOf(graph, change)).join('\n');
  const exercises = exercisesOf(graph, new Map(changes.flatMap((change) => weightsOf(graph, change))));
  const likenesses = likenessesOf(
    tests,
    changes.map(({ file }) => file.path),
  );
  const topics = topicsOf(tests, code);
  // A script in another language knows `hsetCommand` as `hset`, and shares the other words by chance.
  const names = changes
    .flatMap(({ file, edited }) => edited ?? graph.reader.symbolsIn(file))
    .flatMap(({ kind, name }) => (kind === 'function' || kind === 'method' ? [name, ...partsOf(name)] : []));
  const wordings = new Map(
    [...groupBy(tests, ({ flags }) => flags & FileFlag.Text)].flatMap(([isText, own]) => [
      ...wordingsOf(graph, own, isText ? names : wordsIn(code)),
    ]),
  );
  const [exercise, wording] = [scaled(exercises, tests, 3), scaled(wordings, tests, 2)];
  return (test) => {
    const likeness = likenesses.get(test);
    const signals: typeof SIGNALS = {
      exercise: exercise(test),
      wording: wording(test),
      topic: topics.get(test) ?? 0,
      name: likeness?.name ?? 0,
      folder: likeness?.folder ?? 0,
      namesake: Number(likeness?.isNamesake ?? false),
    };
    const score = (Object.keys(SIGNALS) as (keyof typeof SIGNALS)[]).reduce(
      (sum, key) => sum + SIGNALS[key] * signals[key],
      0,
    );
    return { score: rounded(score), use: exercises.get(test)?.best, likeness, wording: wordings.get(test) };
  };
}
