// A text search whose lines come with the function that holds them, and with the edges among those functions.
import { UserError } from '../errors.js';
import { withinTime } from '../extract/time-limit.js';
import { FileFlag } from '../facts/graph.js';
import { isData, isProse } from '../project/text-files.js';
import { compareText, type GraphEdge, type GraphFile, type GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { isUnder } from './packages.js';
import { pathFilter } from './path-filter.js';
import { filesThatMayMatch } from './pattern-words.js';
import { projectPath } from './select.js';
import { groupBy, isCallable, isType } from './symbols.js';

/** The search stops here, and says so. */
export const MOST_LINES = 20_000;
/** Plain patterns take a few milliseconds for this many characters. One that takes seconds is backtracking. */
const BATCH = 1_000_000;
const BATCH_MS = 2000;
/** Edges are looked up among this many of the first groups. */
const MOST_LINKED = 150;
const LONGEST_LINE = 160;

export interface GrepOptions {
  paths?: string[];
  /** How many lines to give around each match, or on one side. */
  context?: number;
  after?: number;
  before?: number;
  ignoreCase?: boolean;
  fixed?: boolean;
  filter?: string;
}

export interface MatchGroup {
  /** If asked for: its lines with those around them, indented. */
  around?: { line: number; text: string }[];
  file: string;
  /** Absent at the top level, and in a file that has no symbols. */
  symbol?: GraphSymbol;
  isTest: boolean;
  lines: { line: number; text: string }[];
}

export interface GrepResult {
  pattern: string;
  /** Product code first, and in it the definitions of what matched. */
  groups: MatchGroup[];
  /** One for each pair of groups' symbols that are linked. */
  edges: GraphEdge[];
  isCut: boolean;
}

interface Hit {
  file: GraphFile;
  line: number;
  text: string;
}

const POSIX_CLASSES: Readonly<Record<string, string>> = {
  alpha: 'A-Za-z',
  digit: '\\d',
  alnum: 'A-Za-z\\d',
  upper: 'A-Z',
  lower: 'a-z',
  space: '\\s',
  blank: ' \\t',
};

/** JavaScript's syntax, and what people bring along from other greps. */
function compile(pattern: string, { ignoreCase, fixed }: GrepOptions): RegExp {
  const source = fixed
    ? pattern.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    : pattern
        .replace(/^\(\?i\)/, '')
        .replace(/\[:(\w+):\]/g, (written, name: string) => POSIX_CLASSES[name] ?? written)
        .replace(/\\<(?=\w)|(?<=\w)\\>/g, '\\b');
  const flags = `${ignoreCase || (!fixed && pattern.startsWith('(?i)')) ? 'i' : ''}${/\\p\{/.test(source) && !fixed ? 'u' : ''}`;
  try {
    return new RegExp(source, flags);
  } catch (error) {
    const cause = (error as Error).message.split(': ').at(-1);
    throw new UserError(
      'bad-pattern',
      `The pattern is no regular expression: ${cause}.`,
      'Escape it, or search for it as fixed text (-F).',
      2,
    );
  }
}

function excerpt(text: string, at: number): string {
  if (text.trim().length <= LONGEST_LINE) return text.trim();
  const start = at > LONGEST_LINE - 50 ? at - 50 : 0;
  return `${start > 0 ? '...' : ''}${text.slice(start, start + LONGEST_LINE).trim()}...`;
}

function hitsIn({ sources }: Graph, files: readonly GraphFile[], pattern: RegExp): Hit[] {
  const hits: Hit[] = [];
  for (let next = 0; next < files.length && hits.length <= MOST_LINES; ) {
    const batch: [GraphFile, string][] = [];
    for (let size = 0; next < files.length && size < BATCH; next++) {
      const file = files[next] as GraphFile;
      batch.push([file, sources.text(file.path)]);
      size += batch.at(-1)?.[1].length ?? 0;
    }
    const size = batch.reduce((sum, [, text]) => sum + text.length, 0);
    try {
      withinTime(BATCH_MS * Math.ceil(size / BATCH / 4 || 1), () => {
        for (const [file, whole] of batch) {
          for (const [i, text] of whole.replace(/\n$/, '').split('\n').entries()) {
            const at = hits.length <= MOST_LINES ? text.search(pattern) : -1;
            if (at >= 0) hits.push({ file, line: i + 1, text: excerpt(text, at) });
          }
        }
      });
    } catch {
      const remedy = 'Take out nested or adjacent repeats, such as (a+)+ or .*.*, or narrow the search with a filter.';
      throw new UserError('slow-pattern', 'The pattern backtracks too much, and the search was stopped.', remedy, 2);
    }
  }
  return hits;
}

/** Lower for what a reader wants first: code, then configuration and templates, generated code, data, prose, tests. */
function standingOf({ flags, path }: GraphFile): number {
  if (flags & FileFlag.Test) return 5;
  if (flags & (FileFlag.Text | FileFlag.Manifest)) return isProse(path) ? 4 : isData(path) ? 3 : 1;
  return flags & FileFlag.Generated ? 2 : 0;
}

/** The innermost function, or else the innermost member or type, that holds the line. */
function holderOf(symbols: readonly GraphSymbol[], line: number): GraphSymbol | undefined {
  const around = symbols.filter(
    ({ kind, startLine, endLine }) =>
      kind !== 'file' && kind !== 'route' && kind !== 'table' && startLine <= line && line <= endLine,
  );
  const isOwn = (symbol: GraphSymbol): boolean =>
    !symbol.isLocal || ((isCallable(symbol) || isType(symbol)) && symbol.endLine > symbol.startLine);
  return around.filter(isOwn).sort((a, b) => a.endLine - a.startLine - (b.endLine - b.startLine))[0];
}

function linesAround({ sources }: Graph, hits: readonly Hit[], options: GrepOptions): MatchGroup['around'] {
  const { context = 0, before = context, after = context } = options;
  if (before + after === 0 || !hits[0]) return undefined;
  const lines = sources.text(hits[0].file.path).split('\n');
  const wanted = hits.flatMap(({ line }) => Array.from({ length: before + 1 + after }, (_, i) => line - before + i));
  return [...new Set(wanted)].flatMap((line) => (lines[line - 1] ? { line, text: lines[line - 1] as string } : []));
}

const isAt = (place: string, path: string): boolean => place === path || isUnder(place, path);

/** A mistyped path must not read as "no match". */
function knownPath({ root, reader }: Graph, written: string): string {
  const path = projectPath(root, written).replace(/\/$/, '');
  if ([...reader.files(), ...reader.textFiles()].some((file) => isAt(path, file.path))) return path;
  throw new UserError(
    'no-such-file',
    `No searched file is at or below ${JSON.stringify(written)}.`,
    'Give a path from the root.',
  );
}

export function grep(graph: Graph, written: string, options: GrepOptions = {}): GrepResult {
  const { reader } = graph;
  const pattern = compile(written, options);
  const fits = pathFilter(options.filter);
  const folders = (options.paths ?? []).map((path) => knownPath(graph, path));
  const files = [...(filesThatMayMatch(reader, pattern) ?? [...reader.files(), ...reader.textFiles()])]
    .filter(({ path }) => fits(path) && (folders.length === 0 || folders.some((folder) => isAt(folder, path))))
    .sort((a, b) => standingOf(a) - standingOf(b) || compareText(a.path, b.path));
  const hits = hitsIn(graph, files, pattern);
  // Basic regular expressions write `a\|b` for a choice.
  if (hits.length === 0 && !options.fixed && /\w\\\|\w/.test(written))
    return grep(graph, written.replaceAll('\\|', '|'), options);
  const ranked = [...groupBy(hits.slice(0, MOST_LINES), ({ file }) => file)].flatMap(([file, own]) => {
    const symbols = reader.symbolsIn(file);
    const groups = [...groupBy(own, ({ line }) => holderOf(symbols, line))].map(([symbol, lines]) => ({
      file: file.path,
      symbol,
      isTest: symbol?.isTest ?? Boolean(file.flags & FileFlag.Test),
      lines: lines.map(({ line, text }) => ({ line, text })),
      around: linesAround(graph, lines, options),
    }));
    const defines = groups.some(
      ({ symbol, lines }) => lines.some(({ line }) => line === symbol?.line) && pattern.test(symbol?.name ?? ''),
    );
    return groups.map((group) => ({ group, rank: 2 * (group.isTest ? 5 : standingOf(file)) + Number(!defines) }));
  });
  const groups = ranked.sort((a, b) => a.rank - b.rank).map(({ group }) => group);
  const linked = reader.edgesAmong(groups.slice(0, MOST_LINKED).flatMap(({ symbol }) => symbol ?? []));
  const pairs = groupBy(linked, ({ from, to }) => `${from.row} ${to.row}`);
  const edges = [...pairs.values()].flatMap((all) => all.find(({ access }) => access) ?? all.slice(0, 1));
  return { pattern: written, groups, edges, isCut: hits.length > MOST_LINES };
}
