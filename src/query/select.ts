import { isAbsolute, posix, relative } from 'node:path';
import { UserError } from '../errors.js';
import { FileFlag } from '../facts/graph.js';
import { TABLE_PREFIX } from '../facts/tables.js';
import { languageNamed } from '../languages/registry.js';
import type { GraphFile, GraphSymbol } from '../store/rows.js';
import { allNames, namesContaining } from '../store/search-reader.js';
import type { Graph } from './ask.js';
import { LONGEST_NAME, refuseIfLonger } from './lengths.js';
import { looksLikeRoute, routesAmong } from './routes.js';
import { productFirst, standing, symbolAround } from './symbols.js';
import { tablesCalled } from './tables.js';

const SEPARATOR = /::|->|[.#:\\/]/g;
const SUGGESTIONS = 5;

/** What a selector means. */
export interface Selection {
  /** One symbol, or the overloads of one name in one place. */
  symbols: [GraphSymbol, ...GraphSymbol[]];
  /** Tests, locals and generated code that it also fits. Answers name them. */
  passedOver: GraphSymbol[];
}

export interface Counted {
  symbol: GraphSymbol;
  uses: number;
}

/** The answer to a selector that fits several symbols equally well. */
export interface Ambiguity {
  ambiguous: string;
  matches: Counted[];
}

export function counted({ reader }: Graph, symbols: readonly GraphSymbol[]): Counted[] {
  const counts = reader.useCounts(symbols);
  return symbols.map((symbol, i) => ({ symbol, uses: counts[i] as number }));
}

/** A path as the index spells it. */
export function projectPath(root: string, path: string): string {
  return posix.normalize((isAbsolute(path) ? relative(root, path) : path).replaceAll('\\', '/'));
}

/** The file at a path, else those whose paths end with it. */
function filesMatching({ root, reader }: Graph, text: string): GraphFile[] {
  if (!/\.\w+$/.test(text)) return [];
  const path = projectPath(root, text);
  const file = reader.fileAt(path);
  if (file) return [file];
  const named = reader.symbolsNamed(posix.basename(path)).filter((symbol) => symbol.kind === 'file');
  return named.map((symbol) => symbol.home).filter((other) => other.path.endsWith(`/${path}`));
}

function partsOf(name: string): string[] {
  return name.split(SEPARATOR).filter(Boolean);
}

/** Qualifiers name the symbol's containers, and before those, in order, folders and the file. */
function fitsQualifiers(symbol: GraphSymbol, qualifiers: readonly string[]): boolean {
  const containers = partsOf(symbol.qualifiedName.slice(0, -symbol.name.length));
  const rest = [...qualifiers];
  while (containers.length > 0 && rest.length > 0) if (containers.pop() !== rest.pop()) return false;
  const places = partsOf(symbol.file.replaceAll('-', '_'));
  let at = 0;
  return rest.every((part) => {
    at = places.indexOf(part.replaceAll('-', '_'), at) + 1;
    return at > 0;
  });
}

/** Each way to read a selector as qualifiers and a name. A name may itself hold separators, as `runTo:speed:` does. */
function readings(text: string): { qualifiers: string[]; name: string }[] {
  const starts = [0, ...[...text.matchAll(SEPARATOR)].map((match) => match.index + match[0].length)];
  return starts.slice(-8).map((start) => ({ qualifiers: partsOf(text.slice(0, start)), name: text.slice(start) }));
}

/** The symbols that a plain or qualified name fits. */
export function symbolsCalled({ reader }: Graph, text: string, anyCase = false): GraphSymbol[] {
  for (const { qualifiers, name } of readings(text)) {
    const found = reader
      .symbolsNamed(name)
      .filter((symbol) => (anyCase || symbol.name === name) && fitsQualifiers(symbol, qualifiers));
    const whole = qualifiers.length > 0 ? found.filter((symbol) => symbol.qualifiedName === text) : [];
    // A table's plain name means it only where no code bears that name.
    const code = found.filter(({ kind }) => kind !== 'table');
    if (found.length > 0) return whole.length > 0 ? whole : code.length > 0 ? code : found;
  }
  return [];
}

function symbolsAtLine(graph: Graph, file: GraphFile, line: number): GraphSymbol[] {
  if (line < 1 || line > file.lines + 1) return [];
  const declared = graph.reader
    .symbolsAround(file, line)
    .filter((symbol) => symbol.line === line && symbol.kind !== 'file');
  const outermost = declared.filter((symbol) => !declared.some((other) => other.row === symbol.parentRow));
  const named = outermost.filter((symbol) => symbol.kind !== 'route' && symbol.kind !== 'table');
  if (outermost.length > 0) return named.length > 0 ? named : outermost;
  const around = symbolAround(graph, file, line);
  return around ? [around] : [];
}

/** The symbol that a file's path stands for: its template or its component, unless it is imported as a module. */
function wholeOf({ reader }: Graph, file: GraphFile): GraphSymbol[] {
  const symbols = reader.symbolsIn(file);
  const isModule = languageNamed(file.language)?.publishesByEntry;
  const shown = symbols.filter(({ kind }) => kind === 'template' || (kind === 'component' && !isModule));
  return shown.length > 0 ? shown : symbols.filter(({ kind }) => kind === 'file');
}

/** Everything that a selector fits, in no particular order. */
export function candidatesFor(graph: Graph, selector: string): GraphSymbol[] {
  const { reader } = graph;
  const text = selector.trim().replace(/ @ [0-9a-f]{7,40}(\+dirty)?$|\(\)$/, '');
  if (text.length > LONGEST_NAME) return [];
  if (text.toLowerCase().startsWith(TABLE_PREFIX)) {
    const tables = tablesCalled(graph, text.slice(TABLE_PREFIX.length));
    if (tables.length > 0 || !text.includes('::')) return tables;
  }
  const files = filesMatching(graph, text).flatMap((file) => wholeOf(graph, file));
  if (files.length > 0) return files;
  for (const { index: at } of text.matchAll(/[:#]/g)) {
    const rest = text.slice(at + 1);
    const line = rest.match(/^L?(\d+)(?:[:-]\d+)?$/)?.[1];
    const found = filesMatching(graph, text.slice(0, at)).flatMap((file) => {
      if (line) return symbolsAtLine(graph, file, Number(line));
      const identified = reader.symbolsIn(file).filter((symbol) => symbol.id === text);
      if (identified.length > 0) return identified;
      const named = symbolsCalled(graph, rest).filter((symbol) => symbol.home === file);
      const whole = named.filter((symbol) => symbol.qualifiedName === rest);
      return whole.length > 0 ? whole : named;
    });
    if (found.length > 0) return found;
  }
  return looksLikeRoute(text) ? routesAmong(reader.routes(), text) : symbolsCalled(graph, text);
}

/** Whether `a` becomes `b` by one or two slips of the hand. */
function isNear(a: string, b: string, slips: number): boolean {
  if (Math.abs(a.length - b.length) > slips) return false;
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  if (same === a.length && same === b.length) return true;
  if (slips === 0) return false;
  const [x, y] = [a.slice(same), b.slice(same)];
  if (x[0] === y[1] && x[1] === y[0] && isNear(x.slice(2), y.slice(2), slips - 1)) return true;
  return (
    isNear(x.slice(1), y.slice(1), slips - 1) || isNear(x.slice(1), y, slips - 1) || isNear(x, y.slice(1), slips - 1)
  );
}

/** Symbols whose names are a slip or two away from `name`. */
export function symbolsSpelledLike({ reader }: Graph, name: string): GraphSymbol[] {
  if (name.length < 3 || name.length > 80) return [];
  const wanted = name.toLowerCase();
  const near = allNames(reader)
    .split('\n')
    .filter((other) => isNear(wanted, other, wanted.length > 7 ? 2 : 1));
  return near.flatMap((other) => reader.symbolsNamed(other)).sort(productFirst);
}

function unknownSymbol(graph: Graph, selector: string): UserError {
  const { reader } = graph;
  const shown = JSON.stringify(selector.length > 80 ? `${selector.slice(0, 80)}...` : selector);
  if (selector.startsWith(TABLE_PREFIX)) {
    const wanted = selector.slice(TABLE_PREFIX.length).toLowerCase();
    const names = reader.tables().map(({ name }) => name);
    const near = names.filter((name) => name.toLowerCase().includes(wanted) || isNear(wanted, name.toLowerCase(), 2));
    const listed = (near.length > 0 ? near : names).sort().slice(0, 2 * SUGGESTIONS);
    const remedy =
      names.length > 0
        ? `Among the ${names.length} known: ${listed.join(', ')}.`
        : 'No schema, model or SQL names one.';
    return new UserError('unknown-symbol', `No table matches ${shown}.`, remedy);
  }
  const [file] = filesMatching(graph, selector.replace(/:[^/]*$/, ''));
  if (file?.state === 'skipped') {
    return new UserError('unknown-symbol', `${file.path} is not indexed: ${file.reason}.`, 'Read the file itself.');
  }
  if (file && file.flags & (FileFlag.Text | FileFlag.Manifest))
    return new UserError('unknown-symbol', `${file.path} is searched, and has no symbols.`, 'Read the file itself.');
  const name = partsOf(selector).at(-1) ?? '';
  const same = [posix.basename(selector), name].flatMap((part) => reader.symbolsNamed(part)).sort(productFirst);
  const longer = namesContaining(reader, name).sort((a, b) => a.length - b.length);
  const near = [
    ...symbolsSpelledLike(graph, name),
    ...longer.slice(0, 9).flatMap((other) => reader.symbolsNamed(other)),
  ];
  const suggestions = [...new Set(same.length > 0 ? same : near)]
    .sort((a, b) => standing(a) - standing(b))
    .slice(0, SUGGESTIONS)
    .map((symbol) =>
      symbol.kind === 'file' ? symbol.file : `${symbol.qualifiedName} (${symbol.file}:${symbol.line})`,
    );
  const remedy =
    suggestions.length > 0
      ? `Did you mean ${suggestions.join(', ')}?`
      : 'Give a name, Class.member, path:line or a route; code outside the repository has no symbols.';
  return new UserError('unknown-symbol', `No symbol matches ${shown}.`, remedy);
}

export function select(graph: Graph, selector: string): Selection | Ambiguity {
  if (selector.trim() === '') {
    throw new UserError('bad-usage', 'The symbol is empty.', 'Give a name, Class.member, path:line or a route.', 2);
  }
  refuseIfLonger(selector, LONGEST_NAME, 'symbol', 'Give a name, Class.member, path:line or a route.');
  const found = candidatesFor(graph, selector);
  // Where a constructor bears its class's name, the name means the class.
  const candidates = found
    .filter((symbol) => symbol.kind !== 'constructor' || !found.some((other) => other.row === symbol.parentRow))
    .sort(productFirst);
  const [first, ...others] = candidates;
  if (!first) throw unknownSymbol(graph, selector);
  const rivals = others.filter((symbol) => standing(symbol) === standing(first));
  const isOverload = (symbol: GraphSymbol): boolean =>
    !symbol.isLocal && symbol.home === first.home && symbol.qualifiedName === first.qualifiedName;
  if (!rivals.every(isOverload)) return ambiguity(graph, selector, candidates);
  return { symbols: [first, ...rivals], passedOver: others.slice(rivals.length) };
}

export function ambiguity(graph: Graph, selector: string, candidates: readonly GraphSymbol[]): Ambiguity {
  const matches = counted(graph, candidates);
  matches.sort((a, b) => standing(a.symbol) - standing(b.symbol) || b.uses - a.uses);
  return { ambiguous: selector, matches };
}

export function isAmbiguous(result: object): result is Ambiguity {
  return 'ambiguous' in result;
}

/** The shortest selector that means this symbol alone, for hints. */
export function selectorOf(graph: Graph, symbol: GraphSymbol): string {
  if (symbol.kind === 'file') return symbol.file;
  const found = candidatesFor(graph, symbol.qualifiedName);
  const isSole = found.every((other) => other === symbol || standing(other) > standing(symbol));
  return isSole && found.includes(symbol) ? symbol.qualifiedName : `${symbol.file}:${symbol.line}`;
}
