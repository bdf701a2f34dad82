// Which tests may notice a change to some files. A missed test is worse than an extra one, so every rule only adds.
import { posix } from 'node:path';
import { UserError } from '../errors.js';
import { FileFlag, SymbolFlag } from '../facts/graph.js';
import { LANGUAGES, languageOf } from '../languages/registry.js';
import { compareText, type GraphFile } from '../store/rows.js';
import { filesWithWord } from '../store/search-reader.js';
import type { Graph } from './ask.js';
import type { GivenPaths } from './given-paths.js';
import { importsOf, leftBehindBy, withoutExtension } from './lost-imports.js';
import { isConfiguration, isUnder, packageAround } from './packages.js';
import { pathFilter } from './path-filter.js';
import { familyOf, isRunnableTest } from './symbols.js';

const PROSE =
  /\.(md|mdx|rst|adoc|png|jpe?g|gif|svg|webp|avif|ico)$|(^|\/)(LICEN[CS]E|CHANGE(S|LOG)|\.gitignore)[^/]*$/i;
const QUOTED_PATH = /['"`](\.\.?(?:\/[^'"`\s]*)?)['"`]/g;

export interface AffectedOptions {
  /** How many files away a test may be. No limit by default. */
  depth?: number;
  /** Says which files are tests, in place of the languages' own rules. */
  filter?: string;
}

export interface AffectedTest {
  file: string;
  depth: number;
  /** The file by which it was reached; itself, if it changed. */
  through: string;
}

export interface AffectedResult {
  changed: string[];
  /** Nearest first. */
  tests: AffectedTest[];
  allTests: number;
  /** Changed files whose users are not known. Each selects the tests of its package. */
  notAnalysed: string[];
  /** Given paths that are not on disk, in git or imported. */
  unknown: string[];
}

class Walk {
  readonly reached = new Map<GraphFile, Omit<AffectedTest, 'file'>>();
  readonly sources: GraphFile[];
  readonly tests: GraphFile[];
  readonly #waiting: GraphFile[] = [];

  constructor(
    private readonly graph: Graph,
    isTest: (file: GraphFile) => boolean,
    private readonly depth: number,
  ) {
    this.sources = graph.reader.files().filter((file) => !(file.flags & FileFlag.Manifest));
    this.tests = this.sources.filter(isTest);
  }

  add(files: Iterable<GraphFile>, depth: number, through: string): void {
    if (depth > this.depth) return;
    for (const file of files) {
      if ((this.reached.get(file)?.depth ?? Infinity) <= depth) continue;
      this.reached.set(file, { depth, through });
      this.#waiting.push(file);
    }
  }

  /** The tests of the nearest folder at or above `folder` that has any. */
  testsNear(folder: string, fits: (test: GraphFile) => boolean): GraphFile[] {
    const tests = this.tests.filter((test) => isUnder(folder, test.path) && fits(test));
    return tests.length > 0 || folder === '.' ? tests : this.testsNear(posix.dirname(folder), fits);
  }

  /** The files that depend on a path which is not indexed source. Undefined if nothing can be said. */
  dependentsOf(path: string): GraphFile[] | undefined {
    const { reader } = this.graph;
    const folder = posix.dirname(path);
    if (isConfiguration(path)) return packageAround(this.graph, path, this.tests);
    const found = importsOf(this.graph, path).flatMap((site) => reader.fileAt(site.file) ?? []);
    const language = languageOf(path);
    if (language) {
      // In some languages the files of one folder use each other with no import.
      const siblings = this.sources.filter(
        (file) => posix.dirname(file.path) === folder && familyOf(file) === language.family,
      );
      const lacksName = (file: GraphFile): boolean =>
        reader.unresolvedIn(file).some((site) => site.reason === 'unknown-name');
      return [...found, ...siblings.filter((file) => found.length === 0 && lacksName(file)), ...this.naming(path)];
    }
    if (PROSE.test(path) && found.length === 0 && !isTestData(path)) return [];
    found.push(...this.naming(path), ...(isTestData(path) ? this.testsNear(folder, () => true) : []));
    return found.length > 0 ? found : undefined;
  }

  /** Follows uses backwards until nothing is left. */
  spread(): void {
    for (const file of this.#waiting) {
      const depth = (this.reached.get(file)?.depth ?? 0) + 1;
      const users = this.graph.reader.filesUsing(file);
      this.add(users, depth, file.path);
      // Test code that is no test and that nothing imports is loaded by the runner, for the tests around it.
      if (users.length === 0 && file.flags & FileFlag.Test && !isRunnableTest(file)) {
        const isAround = (test: GraphFile): boolean =>
          familyOf(test) === familyOf(file) && isUnder(posix.dirname(file.path), test.path);
        this.add(this.tests.filter(isAround), depth, file.path);
      }
    }
    this.#waiting.length = 0;
  }

  /** Test code also loads files by path, through mocking libraries, workers and child processes. */
  addQuotedPaths(): boolean {
    const places = new Map<string, GraphFile>();
    for (const file of this.reached.keys()) places.set(file.path, file).set(withoutExtension(file.path), file);
    for (const file of this.reached.keys()) {
      const folder = posix.dirname(file.path);
      if (!places.has(folder) && posix.basename(withoutExtension(file.path)) === 'index') places.set(folder, file);
    }
    for (const file of this.sources.filter((source) => source.flags & FileFlag.Test && !this.reached.has(source))) {
      for (const [, quoted = ''] of this.graph.sources.raw(file.path).matchAll(QUOTED_PATH)) {
        const path = posix.join(posix.dirname(file.path), quoted).replace(/\/$/, '');
        const target = places.get(path) ?? places.get(withoutExtension(path));
        if (target) this.add([file], (this.reached.get(target)?.depth ?? 0) + 1, target.path);
      }
    }
    return this.#waiting.length > 0;
  }

  /** Source that holds the file's whole name, as code that reads a template or a fixture does. */
  private naming(path: string): GraphFile[] {
    const name = posix.basename(path);
    const longest = (name.match(/[\p{L}\p{N}_$]+/gu) ?? []).reduce((a, b) => (b.length > a.length ? b : a), '');
    return filesWithWord(this.graph.reader, longest).filter((file) => this.graph.sources.raw(file.path).includes(name));
  }
}

function isTestData(path: string): boolean {
  return (
    /(^|\/)(testdata|__snapshots__|fixtures?)\//.test(path) ||
    LANGUAGES.some((language) => language.testPaths.test(path))
  );
}

export function affected(
  graph: Graph,
  { paths: changed, unseen }: GivenPaths,
  { depth = Infinity, filter }: AffectedOptions = {},
): AffectedResult {
  const { reader } = graph;
  const fits = pathFilter(filter);
  const withTestsInside = reader.filesWithSymbolFlag(SymbolFlag.Test);
  const isTest = (file: GraphFile): boolean =>
    filter ? fits(file.path) : isRunnableTest(file) || (withTestsInside.has(file) && !(file.flags & FileFlag.Test));
  const walk = new Walk(graph, isTest, depth);
  const unknown = unseen.filter((path) => importsOf(graph, path).length === 0);
  if (unknown.length > 0 && unknown.length === changed.length) {
    const reason = `${JSON.stringify(unknown[0])} is not on disk, in git or imported${unknown.length > 1 ? ', nor is any other given path' : ''}.`;
    throw new UserError('no-such-file', reason, 'Check the spelling, or give a revision as `since`.');
  }
  const notAnalysed: string[] = [];
  for (const path of changed) {
    const file = reader.fileAt(path);
    const own = file
      ? [file].filter(() => !(file.flags & (FileFlag.Manifest | FileFlag.Text)))
      : walk.sources.filter((source) => isUnder(path, source.path));
    walk.add(own, 0, path);
    if (file) walk.add(leftBehindBy(graph, file), 1, path);
    if (own.length > 0 && file?.state !== 'skipped' && !isConfiguration(path)) continue;
    const dependents = walk.dependentsOf(path);
    if (!dependents && unknown.includes(path)) continue;
    if (!dependents) notAnalysed.push(path);
    walk.add(dependents ?? packageAround(graph, path, walk.tests), 1, path);
  }
  do walk.spread();
  while (walk.reached.size > 0 && walk.addQuotedPaths());
  const tests = walk.tests
    .flatMap((file) => {
      const way = walk.reached.get(file);
      return way ? [{ file: file.path, ...way }] : [];
    })
    .sort((a, b) => a.depth - b.depth || compareText(a.file, b.file));
  return { changed, tests, allTests: walk.tests.length, notAnalysed, unknown };
}
