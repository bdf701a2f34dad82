// Which symbols a branch changed. Each symbol's own lines are compared, so code that only moved is not a change.
import { FileFlag, SymbolFlag, type SymbolKind, type SymbolRecord } from '../facts/graph.js';
import { languageOf } from '../languages/registry.js';
import type { GraphFile, GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import type { BaseFile } from './branch-base.js';
import { codeLines, squeezed } from './code-lines.js';
import { groupBy } from './symbols.js';

type Span = Pick<SymbolRecord, 'kind' | 'startLine' | 'endLine'>;

export interface FileChanges {
  added: GraphSymbol[];
  removed: SymbolRecord[];
  signatures: { symbol: GraphSymbol; before: string }[];
  /** `before` is the old signature, where only a value in it changed. */
  bodies: { symbol: GraphSymbol; before?: string }[];
}

const VALUE_KINDS: ReadonlySet<SymbolKind> = new Set(['variable', 'constant', 'property', 'enum_member', 'macro']);
const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.){0,200}'(?!\w)|`[^`]*`|\d[\w.]*|[\p{L}\p{N}_$]+|[=-]>|[=!<>]=|\S/gu;
const LITERAL = /^(["'`].|\d|(true|false)$)/i;
const FUNCTION_VALUE = /^(async|function|lambda|func|fn|fun)$/;

/** What a signature promises its users: not its values, nor those of its parameters' defaults. */
function contractOf({ kind, signature }: Pick<SymbolRecord, 'kind' | 'signature'>): string {
  const tokens: string[] = signature.match(TOKEN) ?? [];
  const isFunction = tokens.some((token) => token === '=>' || FUNCTION_VALUE.test(token));
  const isValue = VALUE_KINDS.has(kind) && !isFunction;
  const kept: string[] = [];
  let depth = 0;
  /** The depth at which the value that is being passed over began. */
  let skipping: number | undefined;
  for (const token of tokens) {
    if (/^[)\]}]$/.test(token)) depth--;
    if (skipping !== undefined && (depth < skipping || (depth === skipping && token === ','))) skipping = undefined;
    if (token === '=' && depth === 0 && isValue) break;
    if (skipping === undefined) kept.push(isValue && LITERAL.test(token) ? '0' : token);
    if (token === '=' && depth > 0) skipping ??= depth;
    if (/^[([{]$/.test(token)) depth++;
  }
  return kept.join(' ').replace(/, \)/g, ')');
}

/** The least and the most arguments that a signature takes, as far as its commas and defaults tell. */
export function arityOf(signature: string): [least: number, most: number] {
  const parameters: string[][] = [];
  let depth = 0;
  for (const token of signature.match(TOKEN) ?? []) {
    if (/^[)\]}>]$/.test(token)) depth--;
    if (depth === 0 && token === ')') break;
    if ((depth === 0 && token === '(') || (depth === 1 && token === ',' && parameters.length > 0)) parameters.push([]);
    else if (depth === 1) parameters.at(-1)?.push(token);
    if (/^[([{<]$/.test(token)) depth++;
  }
  const written = parameters.filter((tokens) => tokens.length > 0).map((tokens) => tokens.join(''));
  return [written.filter((text) => !/=(?!>)|\?:|\.\.\./.test(text)).length, written.length];
}

/** The `codeLines` of a file as it is now. */
export function codeOf({ reader, sources }: Graph, file: GraphFile): string[] {
  return reader.memo(`code ${file.row}`, () => {
    const docs = reader.declarationsIn(file).map((symbol) => reader.docOf(symbol));
    return codeLines(sources.text(file.path), sources.layout(file.path), docs);
  });
}

/** The lines of code of each symbol, without those of the symbols inside it. */
function ownLines<T extends Span>(
  lines: readonly string[],
  symbols: readonly T[],
): Map<T, { line: number; text: string }[]> {
  const size = (symbol: T): number => (symbol.kind === 'file' ? Infinity : symbol.endLine - symbol.startLine);
  const owners: T[][] = lines.map(() => []);
  for (const symbol of [...symbols].sort((a, b) => size(b) - size(a) || 0)) {
    const [first, last] =
      symbol.kind === 'file' ? [1, lines.length] : [symbol.startLine, Math.min(symbol.endLine, lines.length)];
    for (let line = first; line <= last; line++) {
      // Symbols that share all their lines, as in a one-line class, share any change.
      const peers = owners[line - 1]?.filter((other) => size(other) === size(symbol)) ?? [];
      owners[line - 1] = [...peers, symbol];
    }
  }
  const own = new Map(symbols.map((symbol) => [symbol, [] as { line: number; text: string }[]]));
  for (const [i, text] of lines.entries()) {
    if (text) for (const owner of owners[i] ?? []) own.get(owner)?.push({ line: i + 1, text });
  }
  return own;
}

/** Pairs old symbols with new ones of the same name: those with the same signature first, as overloads may move. */
function pairUp(before: readonly SymbolRecord[], after: readonly GraphSymbol[]): Map<GraphSymbol, SymbolRecord> {
  const nameOf = (symbol: SymbolRecord | GraphSymbol): string => (symbol.kind === 'file' ? '' : symbol.qualifiedName);
  const waiting = groupBy(before, nameOf);
  const pairs = new Map<GraphSymbol, SymbolRecord>();
  for (const isStrict of [true, false]) {
    for (const symbol of after.filter((one) => !pairs.has(one))) {
      const olds = waiting.get(nameOf(symbol)) ?? [];
      const at = olds.findIndex((old) => !isStrict || old.signature === symbol.signature);
      for (const old of at < 0 ? [] : olds.splice(at, 1)) pairs.set(symbol, old);
    }
  }
  return pairs;
}

function changesIn(graph: Graph, base: BaseFile, file: GraphFile | undefined): FileChanges {
  const { reader } = graph;
  const counts = (symbol: { flags: number; kind: string }): boolean =>
    !(symbol.flags & SymbolFlag.Local) && symbol.kind !== 'route' && symbol.kind !== 'table';
  const before = base.symbols.filter(counts);
  const after = file ? reader.declarationsIn(file).filter(counts) : [];
  const pairs = pairUp(before, after);
  const kept = new Set(pairs.values());
  const code = file ? codeOf(graph, file) : [];
  const oldLines = ownLines(base.code, before);
  const newLines = ownLines(code, after);
  const changes: FileChanges = {
    added: after.filter((symbol) => !pairs.has(symbol) && symbol.kind !== 'file'),
    removed: before.filter((symbol) => !kept.has(symbol) && symbol.kind !== 'file'),
    signatures: [],
    bodies: [],
  };
  const textOf = (lines: readonly { text: string }[] = []): string => lines.map(({ text }) => text).join('');
  const wholeOf = (lines: readonly string[], { startLine, endLine }: Span): string =>
    lines.slice(startLine - 1, endLine).join('');
  for (const [symbol, old] of pairs) {
    // A parameter may be a symbol too, and own its line. And a signature as written may hold a comment.
    if (contractOf(old) !== contractOf(symbol) && wholeOf(base.code, old) !== wholeOf(code, symbol)) {
      changes.signatures.push({ symbol, before: old.signature });
    } else if (textOf(oldLines.get(old)) !== textOf(newLines.get(symbol))) {
      const isValue = squeezed(old.signature) !== squeezed(symbol.signature) && VALUE_KINDS.has(symbol.kind);
      changes.bodies.push({ symbol, before: isValue ? old.signature : undefined });
    }
  }
  // Imports change along with the code that needs them, so top-level code counts only if more than they did.
  const top = changes.bodies.find(({ symbol }) => symbol.kind === 'file')?.symbol;
  const others = changes.added.length + changes.removed.length + changes.signatures.length + changes.bodies.length - 1;
  if (top && others > 0) {
    const known = new Set(oldLines.get(pairs.get(top) as SymbolRecord)?.map(({ text }) => text));
    const acting = new Set(reader.outgoing(top).flatMap((edge) => (edge.kind === 'imports' ? [] : [edge.line])));
    const acts = newLines.get(top)?.some(({ line, text }) => !known.has(text) && acting.has(line));
    if (!acts) changes.bodies = changes.bodies.filter(({ symbol }) => symbol !== top);
  }
  return changes;
}

export interface ComparedFile extends FileChanges {
  old: BaseFile;
  isSource: boolean;
}

/** Only product code has changes. */
export function compareFiles(graph: Graph, files: readonly BaseFile[]): ComparedFile[] {
  return files.map((old) => {
    const file = graph.reader.fileAt(old.path);
    const isSource = file
      ? file.state !== 'skipped' && !(file.flags & (FileFlag.Manifest | FileFlag.Text))
      : old.status === 'deleted' && old.symbols.length > 0;
    const isTest = file ? file.flags & FileFlag.Test : languageOf(old.path)?.testPaths.test(old.path);
    const changes =
      isSource && !isTest ? changesIn(graph, old, file) : changesIn(graph, { ...old, symbols: [] }, undefined);
    return { old, isSource, ...changes };
  });
}

export interface Edits {
  /** The symbols that are new or changed. Undefined if there are none, as when only an import changed. */
  symbols: GraphSymbol[] | undefined;
  removedNames: string[];
}

/** By path. */
export function editsOf({ reader }: Graph, compared: readonly ComparedFile[]): Map<string, Edits> {
  const entries = compared.map(({ old, added, removed, signatures, bodies }): [string, Edits] => {
    const edited = [...added, ...[...signatures, ...bodies].map(({ symbol }) => symbol)];
    const symbols = edited.length > 0 ? edited.map(({ row }) => reader.definition(row)) : undefined;
    return [old.path, { symbols, removedNames: removed.map(({ name }) => name) }];
  });
  return new Map(entries);
}
