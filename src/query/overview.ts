// A repository, or one folder of it, at a glance.
import { UserError } from '../errors.js';
import { FileFlag } from '../facts/graph.js';
import { MODEL_RULE } from '../facts/tables.js';
import { outsideSitesIn } from '../store/file-blobs.js';
import { compareSymbols, compareText, fileRowOf, type GraphFile, type GraphSymbol } from '../store/rows.js';
import type { Tally } from '../store/totals.js';
import { usersBySymbol, usesBetweenFiles } from '../store/usage.js';
import type { Graph } from './ask.js';
import { isUnder } from './packages.js';
import { runOf } from './runners/index.js';
import { projectPath } from './select.js';
import { tallyOf } from './status.js';
import { groupBy, isCallable, isSample, isType, isVendored } from './symbols.js';
import { parsedTests, unparsedSuites } from './test-files.js';

const MOST_PARTS = 18;
const MOST_HELD = 12;
const KEY_SYMBOLS = 3;
const MOST_USED = 10;
/** A folder with less than this share of the code stays with the folder around it. */
const LEAST_SHARE = 0.015;

export interface Part {
  folder: string;
  files: number;
  /** Its subfolders and files, the largest first. */
  holds: string[];
  /** Other parts, the most used first. */
  uses: string[];
  /** Its most used types and functions. */
  symbols: GraphSymbol[];
}

export interface OverviewResult {
  folder: string;
  files: number;
  lines: number;
  languages: Tally;
  parts: Part[];
  /** By the number of files that import them. */
  libraries: Tally;
  entryPoints: GraphSymbol[];
  /** By method-less prefix. */
  routes: Tally;
  /** Those that the code declares or uses, by the number of its files that use them. */
  tables: Tally;
  mostUsed: { symbol: GraphSymbol; files: number }[];
  vendored: Tally;
  testFiles: number;
  testFolders: Tally;
  /** By the number of test files that they run. */
  testRunners: Tally;
}

const linesOf = (files: readonly GraphFile[]): number => files.reduce((sum, { lines }) => sum + lines, 0);

/** The deepest folder that holds all of them. */
function commonFolder(files: readonly GraphFile[]): string {
  const folders = files[0]?.path.split('/').slice(0, -1) ?? [];
  while (folders.length > 0 && !files.every(({ path }) => isUnder(folders.join('/'), path))) folders.pop();
  return folders.join('/') || '.';
}

/** Long files count, but a few generated-looking giants do not outweigh a folder of many. */
const weightOf = (files: readonly GraphFile[]): number => files.reduce((sum, { lines }) => sum + Math.sqrt(lines), 0);

/** The files by the subfolder, with its slash, or the file of `folder` that they are; the largest first. */
function childrenOf(folder: string, files: readonly GraphFile[]): [string, GraphFile[]][] {
  const start = folder === '.' ? 0 : folder.length + 1;
  const children = groupBy(files, ({ path }) => path.slice(start, path.indexOf('/', start) + 1 || undefined));
  return [...children].sort((a, b) => weightOf(b[1]) - weightOf(a[1]));
}

/** Takes the subfolders out of the largest part, for as long as there is room. Crumbs that are left are dropped. */
function partition(files: readonly GraphFile[]): Map<string, GraphFile[]> {
  const parts = new Map([[commonFolder(files), [...files]]]);
  const opened = new Set<string>();
  const least = weightOf(files) * LEAST_SHARE;
  while (parts.size < MOST_PARTS) {
    const [largest] = [...parts]
      .filter(([folder]) => !opened.has(folder))
      .sort((a, b) => weightOf(b[1]) - weightOf(a[1]));
    if (!largest) break;
    const [folder, own] = largest;
    opened.add(folder);
    const inner = childrenOf(folder, own)
      .filter(([name, group]) => name.endsWith('/') && weightOf(group) >= least)
      .map(([, group]) => group)
      .slice(0, MOST_PARTS - parts.size);
    for (const group of inner) parts.set(commonFolder(group), group);
    const taken = new Set(inner.flat());
    const rest = own.filter((file) => !taken.has(file));
    if (weightOf(rest) > least / 3) parts.set(folder, rest);
    else parts.delete(folder);
  }
  return new Map([...parts].sort((a, b) => compareText(a[0], b[0])));
}

/** The first `most` types and functions of a list of counted rows. */
function mostUsedAmong(
  { reader }: Graph,
  counts: readonly [number, number][],
  most: number,
): OverviewResult['mostUsed'] {
  const found: OverviewResult['mostUsed'] = [];
  for (const [row, files] of counts) {
    // Ties are read to their end, since rows must not decide an order.
    if (found.length >= most && files < (found.at(-1)?.files ?? 0)) break;
    const symbol = reader.symbol(row);
    if (isType(symbol) || (isCallable(symbol) && symbol.kind !== 'constructor')) found.push({ symbol, files });
  }
  return found.sort((a, b) => b.files - a.files || compareSymbols(a.symbol, b.symbol)).slice(0, most);
}

function partsOf(graph: Graph, files: readonly GraphFile[], counts: readonly [number, number][]): Part[] {
  const parts = partition(files);
  const folders = new Map([...parts].flatMap(([folder, own]) => own.map(({ row }) => [row, folder] as const)));
  const uses = groupBy(usesBetweenFiles(graph.reader), ([from]) => folders.get(from));
  const symbols = groupBy(counts, ([row]) => folders.get(fileRowOf(row)));
  return [...parts].map(([folder, own]) => ({
    folder,
    files: own.length,
    holds: childrenOf(folder, own)
      .slice(0, MOST_HELD)
      .map(([name]) => name),
    uses: [...groupBy(uses.get(folder) ?? [], ([, to]) => folders.get(to) ?? folder)]
      .filter(([other]) => other !== folder)
      .sort((a, b) => b[1].length - a[1].length || compareText(a[0], b[0]))
      .map(([other]) => other),
    symbols: mostUsedAmong(graph, symbols.get(folder) ?? [], KEY_SYMBOLS).map(({ symbol }) => symbol),
  }));
}

/** `@scope/name`, `host.org/owner/name`, `org.owner`, or the first word. */
const PACKAGE = /^(?:@[^/]+\/[\w-]+|[\w-]+\.\w+\/[\w.-]+(?:\/[\w-]+)?|(?:org|com|io|net)\.\w+|(?:node:)?[\w-]+)/;

function librariesOf({ reader }: Graph, file: GraphFile): string[] {
  const imports = outsideSitesIn(reader, file).filter(({ role }) => role === 'import');
  return [...new Set(imports.flatMap(({ origin }) => origin.match(PACKAGE)?.[0] ?? []))];
}

/** As many segments as still leave a short list. */
function routePrefixes(routes: readonly GraphSymbol[]): Tally {
  const byPrefix = (segments: number): Tally =>
    tallyOf(routes, ({ name }) =>
      name
        .slice(name.indexOf(' ') + 1)
        .split('/', segments + 1)
        .join('/'),
    );
  const isTelling = (tally: Tally): boolean => Object.values(tally).every((count) => count <= routes.length / 2);
  return [1, 2, 3].map(byPrefix).find(isTelling) ?? byPrefix(3);
}

function tablesOf({ reader }: Graph, files: ReadonlySet<number>, folder: string): Tally {
  const counts = reader.tables().flatMap((table): [string, number][] => {
    const users = reader.incoming(table).filter(({ from, rule }) => rule !== MODEL_RULE && files.has(from.home.row));
    return users.length > 0 || isUnder(folder, table.file)
      ? [[table.name, new Set(users.map(({ file }) => file)).size]]
      : [];
  });
  return Object.fromEntries(counts.sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])));
}

export function overview(graph: Graph, given = '.'): OverviewResult {
  const { root, reader } = graph;
  const folder = projectPath(root, given).replace(/\/$/, '') || '.';
  const all = reader.files().filter((file) => isUnder(folder, file.path) && !(file.flags & FileFlag.Manifest));
  if (all.length === 0 && folder !== '.')
    throw new UserError('no-such-file', `No source is in ${JSON.stringify(folder)}.`, 'Give a folder, from the root.');
  const isBorrowed = ({ path }: GraphFile): boolean => isVendored(path) && !isVendored(`${folder}/`);
  const written = all.filter((file) => !(file.flags & (FileFlag.Test | FileFlag.Generated)) && !isBorrowed(file));
  const files = written.length > 0 ? written : all;
  const rows = new Set(files.map(({ row }) => row));
  const isOwn = ({ home, isTest }: GraphSymbol): boolean =>
    rows.has(home.row) && !isTest && (!isSample(home.path) || isSample(`${folder}/`));
  const counts = usersBySymbol(reader)
    .filter(([row]) => rows.has(fileRowOf(row)))
    .sort((a, b) => b[1] - a[1]);
  const tests = [parsedTests(graph), ...unparsedSuites(graph).values()]
    .flat()
    .filter(({ path }) => isUnder(folder, path));
  return {
    folder,
    files: files.length,
    lines: linesOf(files),
    languages: tallyOf(files, ({ language }) => language),
    parts: files.length > 0 ? partsOf(graph, files, counts) : [],
    libraries: tallyOf(
      files.flatMap((file) => librariesOf(graph, file)),
      (name) => name,
    ),
    entryPoints: reader
      .symbolsNamed('main')
      .filter((symbol) => isOwn(symbol) && isCallable(symbol) && !symbol.isLocal)
      .sort((a, b) => b.home.lines - a.home.lines),
    routes: routePrefixes(reader.routes().filter(isOwn)),
    tables: tablesOf(graph, rows, folder),
    mostUsed: mostUsedAmong(graph, counts, MOST_USED),
    vendored: tallyOf(all.filter(isBorrowed), ({ path }) => path.split('/', 2).join('/')),
    testFiles: tests.length,
    testRunners: tallyOf(
      tests.flatMap((file) => runOf(graph, file)?.runner ?? []),
      (name) => name,
    ),
    testFolders: tallyOf(tests, ({ path }) => path.split('/').slice(0, -1).slice(0, 3).join('/') || '.'),
  };
}
