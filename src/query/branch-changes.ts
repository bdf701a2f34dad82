// Which symbols a branch changed. Each symbol's own lines are compared, so code that only moved is not a change.
import { SymbolFlag, type SymbolRecord } from '../facts/graph.js';
import type { GraphFile, GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import type { BaseFile } from './branch-base.js';
import { groupBy } from './symbols.js';

type Span = Pick<SymbolRecord, 'kind' | 'startLine' | 'endLine'>;

export interface FileChanges {
  added: GraphSymbol[];
  removed: SymbolRecord[];
  signatures: { symbol: GraphSymbol; before: string }[];
  bodies: GraphSymbol[];
}

const COMMENT = /^(\/\/|\/\*|\*( |\/|$)|# |#$|-- )/;

export function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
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
  for (const [i, raw] of lines.entries()) {
    const text = raw.trim();
    if (text && !COMMENT.test(text)) for (const owner of owners[i] ?? []) own.get(owner)?.push({ line: i + 1, text });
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

export function changesIn({ reader, sources }: Graph, base: BaseFile, file: GraphFile | undefined): FileChanges {
  const counts = (symbol: { flags: number; kind: string }): boolean =>
    !(symbol.flags & SymbolFlag.Local) && symbol.kind !== 'route';
  const before = base.symbols.filter(counts);
  const after = file ? reader.declarationsIn(file).filter(counts) : [];
  const pairs = pairUp(before, after);
  const kept = new Set(pairs.values());
  const oldLines = ownLines(base.text.split('\n'), before);
  const newLines = ownLines(file ? sources.lines(file.path) : [], after);
  const changes: FileChanges = {
    added: after.filter((symbol) => !pairs.has(symbol) && symbol.kind !== 'file'),
    removed: before.filter((symbol) => !kept.has(symbol) && symbol.kind !== 'file'),
    signatures: [],
    bodies: [],
  };
  const textOf = (lines: readonly { text: string }[] = []): string => squeezed(lines.map(({ text }) => text).join(''));
  for (const [symbol, old] of pairs) {
    if (textOf(oldLines.get(old)) === textOf(newLines.get(symbol))) continue;
    const contract = (signature: string): string =>
      squeezed(signature)
        .replace(/,\)/g, ')')
        .replace(/^([^(=]*)=(?!>|async|\().*/, '$1');
    if (contract(old.signature) === contract(symbol.signature)) changes.bodies.push(symbol);
    else changes.signatures.push({ symbol, before: old.signature });
  }
  // Imports change along with the code that needs them, so top-level code counts only if more than they did.
  const top = changes.bodies.find((symbol) => symbol.kind === 'file');
  const others = changes.added.length + changes.removed.length + changes.signatures.length + changes.bodies.length - 1;
  if (top && others > 0) {
    const known = new Set(oldLines.get(pairs.get(top) as SymbolRecord)?.map(({ text }) => text));
    const acting = new Set(reader.outgoing(top).flatMap((edge) => (edge.kind === 'imports' ? [] : [edge.line])));
    const acts = newLines.get(top)?.some(({ line, text }) => !known.has(text) && acting.has(line));
    if (!acts) changes.bodies.splice(changes.bodies.indexOf(top), 1);
  }
  return changes;
}
