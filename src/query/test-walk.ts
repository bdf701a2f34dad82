// Everything that a change may affect. A missed test is worse than an extra one, so every rule only adds.
import { posix } from 'node:path';
import { FileFlag } from '../facts/graph.js';
import { isTestPath, languageOf } from '../languages/registry.js';
import { compareText, type GraphFile, type GraphSymbol } from '../store/rows.js';
import { filesWithWord } from '../store/search-reader.js';
import type { Graph } from './ask.js';
import { importsOf, leftBehindBy, withoutExtension } from './lost-imports.js';
import { outsideCallersOf } from './outside-callers.js';
import { configures, isUnder, packageAround } from './packages.js';
import { familyOf, isType } from './symbols.js';
import { actsOnLoading, filesNaming, isTemplate, loadersOf, stepsFrom } from './test-steps.js';

const PROSE =
  /\.(md|mdx|rst|adoc|png|jpe?g|gif|svg|webp|avif|ico)$|(^|\/)(LICEN[CS]E|CHANGE(S|LOG)|\.gitignore)[^/]*$/i;
const QUOTED_PATH = /['"`](\.\.?(?:\/[^'"`\s]*)?)['"`]/g;

/** Tests this few imports away are selected even if they use nothing that changed. */
const NEAR_IMPORTS = 2;

export interface Way {
  /** How many files away. */
  depth: number;
  /** The file by which it was reached; itself, if it changed. */
  through: string;
}

export class Walk {
  readonly sources: GraphFile[];
  /** The shortest way to anything in each file. */
  readonly reached = new Map<GraphFile, Way>();
  readonly #depths = new Map<GraphSymbol, number>();
  /** By depth. */
  #waiting: GraphSymbol[][] = [];

  constructor(
    private readonly graph: Graph,
    readonly tests: GraphFile[],
    private readonly depth: number,
  ) {
    this.sources = graph.reader.files().filter((file) => !(file.flags & FileFlag.Manifest));
  }

  /** Takes everything in these files to be affected. */
  add(files: Iterable<GraphFile>, depth: number, through: string): void {
    for (const file of files) {
      this.mark(file, { depth, through });
      for (const symbol of this.graph.reader.symbolsIn(file)) this.visit(symbol, { depth, through });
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
    if (configures(this.graph, path)) return packageAround(this.graph, path, this.tests);
    const found = importsOf(this.graph, path).flatMap((site) => reader.fileAt(site.file) ?? []);
    const language = languageOf(path);
    const file = reader.fileAt(path);
    if (language && !(file && isTemplate(this.graph, file))) {
      // In some languages the files of one folder use each other with no import.
      const siblings = this.sources.filter(
        (file) => posix.dirname(file.path) === folder && familyOf(file) === language.family,
      );
      return [
        ...found,
        ...siblings.filter((file) => found.length === 0 && this.lacksName(file)),
        ...filesNaming(this.graph, path),
      ];
    }
    if (PROSE.test(path) && found.length === 0 && !isTestPath(path)) return [];
    found.push(...filesNaming(this.graph, path), ...(isTestPath(path) ? this.testsNear(folder, () => true) : []));
    return found.length > 0 ? found : undefined;
  }

  /** The files that may use a changed source file although no edge says so. */
  hiddenUsersOf(file: GraphFile): GraphFile[] {
    const { reader } = this.graph;
    const isAkin = (other: GraphFile): boolean => other !== file && familyOf(other) === familyOf(file);
    // The users of what the edit removed have lost their edges.
    const neighbours = this.sources.filter(({ path }) => posix.dirname(path) === posix.dirname(file.path));
    const orphaned = [...reader.filesUsing(file), ...neighbours].filter(
      (other) => isAkin(other) && this.lacksName(other),
    );
    // What nothing uses may be named in a string, as in settings or in a template that a test writes.
    const naming = reader
      .symbolsIn(file)
      .filter((symbol) => symbol.kind !== 'file' && !symbol.isLocal && !symbol.isTest && reader.useCount(symbol) === 0)
      .filter((symbol) => reader.parentOf(symbol)?.kind === 'file' && reader.symbolsNamed(symbol.name).length === 1)
      .flatMap(({ name }) => filesWithWord(reader, name).filter(isAkin));
    const configured = [...new Set(naming)].flatMap((other) =>
      configures(this.graph, other.path) ? packageAround(this.graph, other.path, this.tests) : other,
    );
    return [...leftBehindBy(this.graph, file), ...orphaned, ...configured];
  }

  /** The files in which a name that was removed from `path` still stands, and means nothing in the project. */
  stillNaming(path: string, names: readonly string[]): GraphFile[] {
    const { reader } = this.graph;
    const holding = (name: string): GraphFile[] =>
      reader.symbolsNamed(name).some((symbol) => symbol.name === name)
        ? reader.unresolvedNamed(name).map(({ from }) => from.home)
        : filesWithWord(reader, name);
    return names.flatMap(holding).filter((file) => familyOf(file) === languageOf(path)?.family);
  }

  /** Follows uses backwards until nothing is left. */
  spread(): void {
    for (const [depth, symbols = []] of this.#waiting.entries()) {
      for (const symbol of symbols) {
        if (this.#depths.get(symbol) !== depth) continue;
        for (const { to } of stepsFrom(this.graph, symbol, depth === 0)) {
          this.visit(to, { depth: to.home === symbol.home ? depth : depth + 1, through: symbol.file });
        }
        if (symbol.kind === 'file') this.addLoaders(symbol, depth);
      }
    }
    this.#waiting = [];
  }

  /** Whether the walk found no test, and ended in a library's subclass that at most a setting names. */
  endsInLibrary(): boolean {
    const { graph } = this;
    if (this.tests.some((test) => this.reached.has(test))) return false;
    return [...this.#depths.keys()].some(
      (symbol) =>
        isType(symbol) &&
        graph.reader.incoming(symbol).every(({ from }) => from.kind === 'file' || from.home === symbol.home) &&
        outsideCallersOf(graph, symbol).length > 0,
    );
  }

  /** Test code also loads files by path, through mocking libraries, workers and child processes. */
  addQuotedPaths(): boolean {
    const places = new Map<string, GraphFile>();
    const files = this.sources.filter((file) => this.reached.has(file));
    for (const file of files) places.set(file.path, file).set(withoutExtension(file.path), file);
    for (const file of files) {
      const folder = posix.dirname(file.path);
      if (!places.has(folder) && posix.basename(withoutExtension(file.path)) === 'index') places.set(folder, file);
    }
    for (const file of this.sources.filter((source) => source.flags & FileFlag.Test && !this.reached.has(source))) {
      for (const [, quoted = ''] of this.graph.sources.raw(file.path).matchAll(QUOTED_PATH)) {
        const path = posix.join(posix.dirname(file.path), quoted).replace(/\/$/, '');
        const target = places.get(path) ?? places.get(withoutExtension(path));
        // An import is an edge, which has been judged already.
        if (target && !this.graph.reader.filesUsing(target).includes(file))
          this.add([file], (this.reached.get(target)?.depth ?? 0) + 1, target.path);
      }
    }
    return this.#waiting.length > 0;
  }

  private lacksName(file: GraphFile): boolean {
    return this.graph.reader.unresolvedIn(file).some((site) => site.reason === 'unknown-name');
  }

  /**
   * What top-level code does is done to all who load it. A changed file that only declares things can at worst fail
   * to load, which the nearest tests show as well as any.
   */
  private addLoaders(top: GraphSymbol, start: number): void {
    const { graph, tests } = this;
    if (start > 0 || top.isTest || actsOnLoading(graph, top)) {
      for (const file of loadersOf(graph, top.home, tests)) {
        const way = { depth: start + 1, through: top.file };
        const next = graph.reader.symbolsIn(file).find(({ kind }) => kind === 'file');
        if (next) this.visit(next, way);
      }
      return;
    }
    const seen = new Set([top.home]);
    let [level, hasTests] = [[top.home], false];
    for (let depth = 1; level.length > 0 && (depth <= NEAR_IMPORTS || !hasTests); depth++) {
      const steps = level.flatMap((from) =>
        loadersOf(graph, from, tests).map((file) => ({ file, through: from.path })),
      );
      for (const { file, through } of steps) this.mark(file, { depth, through });
      level = [...new Set(steps.map(({ file }) => file))].filter((file) => !seen.has(file));
      for (const file of level) seen.add(file);
      hasTests ||= tests.some((test) => seen.has(test));
    }
  }

  private mark(file: GraphFile, way: Way): void {
    const known = this.reached.get(file);
    const isNearer = !known || (way.depth - known.depth || compareText(way.through, known.through)) < 0;
    if (way.depth <= this.depth && isNearer) this.reached.set(file, way);
  }

  private visit(symbol: GraphSymbol, way: Way): void {
    const { depth, through } = way;
    if (through !== symbol.file) this.mark(symbol.home, way);
    if (depth > this.depth || (this.#depths.get(symbol) ?? Infinity) <= depth) return;
    this.#depths.set(symbol, depth);
    this.#waiting[depth] ??= [];
    this.#waiting[depth].push(symbol);
  }
}
