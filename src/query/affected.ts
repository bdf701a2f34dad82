// Which tests may notice a change to some files. A missed test is worse than an extra one, so every rule only adds.
import { posix } from 'node:path';
import { FileFlag, SymbolFlag } from '../facts/graph.js';
import { LANGUAGES, languageOf } from '../languages/registry.js';
import { compareText, type GraphFile, type UnresolvedSite } from '../store/rows.js';
import { filesWithWord } from '../store/search-reader.js';
import type { Graph } from './ask.js';
import { pathFilter } from './path-filter.js';
import { projectPath } from './select.js';
import { familyOf, isRunnableTest } from './symbols.js';

const PROSE = /\.(md|mdx|rst|adoc)$|(^|\/)(LICEN[CS]E|CHANGE(S|LOG)|\.gitignore)[^/]*$/i;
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
  /** Changed files that are not source, and that nothing was found to depend on. */
  notAnalysed: string[];
}

function isUnder(folder: string, path: string): boolean {
  return folder === '.' || path.startsWith(`${folder}/`);
}

function stemOf(path: string): string {
  return path.replace(/\.[^./]+$/, '');
}

/** Whether a specifier that could not be resolved might have meant `path`, or the folder that `path` stands for. */
function mightImport(importer: string, specifier: string, path: string): boolean {
  const places = [path, stemOf(path), posix.dirname(path)];
  if (/^\.\.?(\/|$)/.test(specifier)) {
    const target = posix.join(posix.dirname(importer), specifier.replace(/\?.*/, '')).replace(/\/$/, '');
    return places.includes(target) || places.includes(stemOf(target));
  }
  const segments = specifier.split(/[^\p{L}\p{N}_-]+/u);
  return segments.includes(posix.basename(stemOf(path))) || segments.at(-1) === posix.basename(posix.dirname(path));
}

/** The unresolved imports that might have meant any of these paths. */
export function importsOf({ reader }: Graph, paths: readonly string[]): UnresolvedSite[] {
  if (paths.length === 0) return [];
  return reader.unresolvedImports().filter((site) => paths.some((path) => mightImport(site.file, site.name, path)));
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
    const pinned = LANGUAGES.filter((language) => language.manifests?.test(path) || language.lockFiles?.test(path));
    if (pinned.length > 0) {
      // The whole package may behave differently, and so may whatever uses it.
      const isOfIt = (file: GraphFile): boolean => pinned.some((language) => language.family === familyOf(file));
      const inside = this.sources.filter((file) => isUnder(folder, file.path) && isOfIt(file));
      return inside.length > 0 ? inside : this.testsNear(folder, isOfIt);
    }
    const found = importsOf(this.graph, [path]).map((site) => site.from.home);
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
    if (PROSE.test(path) && found.length === 0 && !isTestData(path)) return undefined;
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
    for (const file of this.reached.keys()) places.set(file.path, file).set(stemOf(file.path), file);
    for (const file of this.reached.keys()) {
      const folder = posix.dirname(file.path);
      if (!places.has(folder) && posix.basename(stemOf(file.path)) === 'index') places.set(folder, file);
    }
    for (const file of this.sources.filter((source) => source.flags & FileFlag.Test && !this.reached.has(source))) {
      for (const [, quoted = ''] of this.graph.sources.raw(file.path).matchAll(QUOTED_PATH)) {
        const path = posix.join(posix.dirname(file.path), quoted).replace(/\/$/, '');
        const target = places.get(path) ?? places.get(stemOf(path));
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
  paths: readonly string[],
  { depth = Infinity, filter }: AffectedOptions = {},
): AffectedResult {
  const { reader } = graph;
  const fits = pathFilter(filter);
  const withTestsInside = reader.filesWithSymbolFlag(SymbolFlag.Test);
  const isTest = (file: GraphFile): boolean =>
    filter ? fits(file.path) : isRunnableTest(file) || (withTestsInside.has(file) && !(file.flags & FileFlag.Test));
  const walk = new Walk(graph, isTest, depth);
  const changed = [...new Set(paths.map((path) => projectPath(graph.root, path).replace(/\/$/, '')))].sort();
  const notAnalysed: string[] = [];
  for (const path of changed) {
    const file = reader.fileAt(path);
    const own = file
      ? [file].filter(() => !(file.flags & FileFlag.Manifest))
      : walk.sources.filter((source) => isUnder(path, source.path));
    walk.add(own, 0, path);
    if (own.length > 0 && file?.state !== 'skipped') continue;
    const dependents = walk.dependentsOf(path);
    if (dependents) walk.add(dependents, 1, path);
    else notAnalysed.push(path);
  }
  do walk.spread();
  while (walk.reached.size > 0 && walk.addQuotedPaths());
  const tests = walk.tests
    .flatMap((file) => {
      const way = walk.reached.get(file);
      return way ? [{ file: file.path, ...way }] : [];
    })
    .sort((a, b) => a.depth - b.depth || compareText(a.file, b.file));
  return { changed, tests, allTests: walk.tests.length, notAnalysed };
}
