// Which tests may notice a change to some files, and which of them to run first.
import { UserError } from '../errors.js';
import { type EdgeKind, FileFlag } from '../facts/graph.js';
import { compareText, type GraphFile, type GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import type { Edits } from './branch-changes.js';
import type { GivenPaths } from './given-paths.js';
import { importsOf } from './lost-imports.js';
import { configures, isUnder, packageAround } from './packages.js';
import { pathFilter } from './path-filter.js';
import { familyOf } from './symbols.js';
import { parsedTests, unparsedSuites } from './test-files.js';
import { type Evidence, evidenceOf } from './test-rank.js';
import { isTemplate } from './test-steps.js';
import { Walk, type Way } from './test-walk.js';

/** A word that more of a suite than this holds says nothing of any one test. */
const COMMON = 1 / 3;

export interface AffectedOptions {
  /** How many files away a test may be. No limit by default. */
  depth?: number;
  /** Says which files are tests, in place of the languages' own rules. */
  filter?: string;
  /** What changed in each file, where that is known. Of any other file, everything did. */
  edits?: ReadonlyMap<string, Edits>;
}

export interface AffectedTest extends Way {
  file: string;
  /** The use by which most of the change reaches it. Without a kind, the use is by name alone. */
  uses?: { kind?: EdgeKind; symbol: GraphSymbol };
  /** The changed file whose name it bears. */
  namedAfter?: string;
  /** Of a test that is not parsed: the rarest word that it shares with the change. */
  word?: string;
}

export interface AffectedResult {
  changed: string[];
  /** Changed tests, then those that exercise the change most directly. */
  tests: AffectedTest[];
  allTests: number;
  /** Changed files whose users are not known. Each selects the tests of its package. */
  notAnalysed: string[];
  /** Given paths that are not on disk, in git or imported. */
  unknown: string[];
  /** Suites whose tests are chosen by names and text alone. */
  unparsedSuites: { language: string; files: number }[];
}

/** Starts the walk at each changed path. Gives the changed source, and the paths whose users are not known. */
function start(
  graph: Graph,
  walk: Walk,
  changed: readonly string[],
  unknown: readonly string[],
): { sources: GraphFile[]; notAnalysed: string[] } {
  const [sources, notAnalysed]: [GraphFile[], string[]] = [[], []];
  for (const path of changed) {
    const file = graph.reader.fileAt(path);
    const own = file
      ? [file].filter(() => !(file.flags & (FileFlag.Manifest | FileFlag.Text)) || walk.tests.includes(file))
      : walk.sources.filter((source) => isUnder(path, source.path));
    sources.push(...own);
    walk.add(own, 0, path);
    if (file && own.length > 0) walk.add(walk.hiddenUsersOf(file), 1, path);
    // Something renders a template, even if no edge says what.
    const isOpaque =
      file && (file.state === 'skipped' || (isTemplate(graph, file) && graph.reader.filesUsing(file).length === 0));
    if (own.length > 0 && !isOpaque && !configures(graph, path)) continue;
    const dependents = walk.dependentsOf(path);
    if (!dependents && unknown.includes(path)) continue;
    if (!dependents) notAnalysed.push(path);
    walk.add(dependents ?? packageAround(graph, path, walk.tests), 1, path);
  }
  return { sources, notAnalysed };
}

/** A test that no edge leads to is selected by its name, or if it is not parsed, also by its words. */
function describe(
  { reader }: Graph,
  file: GraphFile,
  { use, likeness, wording }: Evidence,
  unparsed: number,
): Omit<AffectedTest, keyof Way> {
  const isText = Boolean(file.flags & FileFlag.Text);
  const source = likeness && reader.fileAt(likeness.path);
  const isNamed = isText ? likeness?.name : likeness?.isNamesake && source && familyOf(source) === familyOf(file);
  return {
    file: file.path,
    uses: use && { kind: use.kind, symbol: use.symbol },
    namedAfter: isNamed ? source?.path : undefined,
    word: isText && wording && wording.holders <= Math.ceil(unparsed * COMMON) ? wording.word : undefined,
  };
}

/** Changed tests, then those with a sign of exercising the change, then those that only load it. */
function tierOf({ depth, uses, namedAfter, word }: AffectedTest): number {
  return depth === 0 ? 0 : uses || namedAfter || word ? 1 : 2;
}

export function affected(
  graph: Graph,
  { paths: changed, unseen }: GivenPaths,
  { depth = Infinity, filter, edits }: AffectedOptions = {},
): AffectedResult {
  const { reader } = graph;
  const unknown = unseen.filter((path) => importsOf(graph, path).length === 0);
  if (unknown.length > 0 && unknown.length === changed.length) {
    const reason = `${JSON.stringify(unknown[0])} is not on disk, in git or imported${unknown.length > 1 ? ', nor is any other given path' : ''}.`;
    throw new UserError('no-such-file', reason, 'Check the spelling, or give a revision as `since`.');
  }
  const fits = pathFilter(filter);
  const suites = [...unparsedSuites(graph)]
    .map(([language, files]) => ({ language, files: files.filter(({ path }) => fits(path)) }))
    .filter(({ files }) => files.length > 0);
  const unparsed = suites.flatMap(({ files }) => files);
  const parsed = filter
    ? reader.files().filter(({ path, flags }) => !(flags & FileFlag.Manifest) && fits(path))
    : parsedTests(graph);
  const all = [...parsed, ...unparsed];
  const walk = new Walk(graph, all, depth);
  const { sources, notAnalysed } = start(graph, walk, changed, unknown);
  for (const [path, { removedNames }] of edits ?? []) walk.add(walk.stillNaming(path, removedNames), 1, path);
  do walk.spread();
  while (walk.reached.size > 0 && walk.addQuotedPaths());
  if (depth === Infinity && walk.endsInLibrary()) {
    for (const { path } of sources) walk.add(packageAround(graph, path, all), 1, path);
    notAnalysed.push(...sources.map(({ path }) => path));
    walk.spread();
  }

  const product = sources.filter((file) => !(file.flags & FileFlag.Test && all.includes(file)));
  const evidenceFor = evidenceOf(
    graph,
    all,
    product.map((file) => ({ file, edited: edits?.get(file.path)?.symbols })),
  );
  const tests = all.flatMap((file) => {
    const evidence = evidenceFor(file);
    const test = describe(graph, file, evidence, unparsed.length);
    const through = depth > 0 && (test.namedAfter ?? (test.word && product[0]?.path));
    const way = walk.reached.get(file) ?? (through && { depth: 1, through });
    return way ? { test: { ...test, ...way }, score: evidence.score } : [];
  });
  tests.sort(
    (a, b) =>
      tierOf(a.test) - tierOf(b.test) ||
      b.score - a.score ||
      a.test.depth - b.test.depth ||
      compareText(a.test.file, b.test.file),
  );
  return {
    changed,
    tests: tests.map(({ test }) => test),
    allTests: all.length,
    notAnalysed,
    unknown,
    unparsedSuites: product.length > 0 ? suites.map(({ language, files }) => ({ language, files: files.length })) : [],
  };
}
