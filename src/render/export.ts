import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import { printable, toJson } from './text.js';

export const EXPORT_FORMATS = ['jsonl', 'json', 'dot', 'mermaid'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface WholeGraph {
  commit: string | null;
  symbols: Iterable<GraphSymbol>;
  edges: Iterable<GraphEdge>;
}

function symbolRow({ id, kind, name, qualifiedName, file, line, endLine }: GraphSymbol): string {
  return toJson({ type: 'symbol', id, kind, name, qualifiedName, file, line, endLine });
}

function edgeRow({ kind, from, to, file, line, confidence, rule }: GraphEdge): string {
  return toJson({ type: 'edge', kind, from: from.id, to: to.id, file, line, confidence, rule });
}

function* jsonl({ symbols, edges }: WholeGraph): Iterable<string> {
  for (const symbol of symbols) yield `${symbolRow(symbol)}\n`;
  for (const edge of edges) yield `${edgeRow(edge)}\n`;
}

function* jsonArray<T>(items: Iterable<T>, row: (item: T) => string): Iterable<string> {
  let before = '';
  for (const item of items) {
    yield `${before}\n${row(item)}`;
    before = ',';
  }
}

function* json({ commit, symbols, edges }: WholeGraph): Iterable<string> {
  yield `{"commit":${toJson(commit)},"symbols":[`;
  yield* jsonArray(symbols, symbolRow);
  yield '\n],"edges":[';
  yield* jsonArray(edges, edgeRow);
  yield '\n]}\n';
}

/** A picture needs one arrow for each pair, however many sites there are. */
function* distinct(edges: Iterable<GraphEdge>): Iterable<GraphEdge> {
  const seen = new Set<string>();
  let file = '';
  for (const edge of edges) {
    if (edge.file !== file) seen.clear();
    file = edge.file;
    const key = `${edge.kind} ${edge.from.row} ${edge.to.row}`;
    if (!seen.has(key)) yield edge;
    seen.add(key);
  }
}

function* dot({ symbols, edges }: WholeGraph): Iterable<string> {
  const quote = (text: string): string => `"${printable(text).replace(/["\\]/g, '\\$&')}"`;
  const styles = { exact: 'solid', inferred: 'dashed', guess: 'dotted' };
  yield 'digraph codegraph {\n  rankdir=LR;\n  node [shape=box];\n';
  for (const { id, qualifiedName } of symbols) yield `  ${quote(id)} [label=${quote(qualifiedName)}];\n`;
  for (const { from, to, kind, confidence } of distinct(edges)) {
    yield `  ${quote(from.id)} -> ${quote(to.id)} [label=${kind}, style=${styles[confidence]}];\n`;
  }
  yield '}\n';
}

/**
 * Beside punctuation: an underscore at the edge of a word and a leading list mark, which are Markdown,
 * and the space of `direction TB`, which Mermaid takes for a statement even inside quotes.
 */
const MERMAID_SYNTAX = /[^\p{L}\p{N} ._/-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^-|(?<=^\d+)\.|(?<=direction) /gu;

/** Text that Mermaid shows as it is. */
export function mermaidLabel(text: string): string {
  return `"${text.replace(MERMAID_SYNTAX, (character) => `#${character.codePointAt(0)};`)}"`;
}

function* mermaid({ symbols, edges }: WholeGraph): Iterable<string> {
  const numbers = new Map<number, number>();
  yield 'flowchart LR\n';
  for (const { row, qualifiedName } of symbols) {
    numbers.set(row, numbers.size);
    yield `  n${numbers.get(row)}[${mermaidLabel(qualifiedName)}]\n`;
  }
  for (const { from, to, kind, confidence } of distinct(edges)) {
    const arrow = confidence === 'exact' ? `-->|${kind}|` : `-.->|${kind}, ${confidence}|`;
    yield `  n${numbers.get(from.row)} ${arrow} n${numbers.get(to.row)}\n`;
  }
}

/** The graph as pieces of text, to be written one after another. */
export function exportGraph(graph: WholeGraph, format: ExportFormat): Iterable<string> {
  return { jsonl, json, dot, mermaid }[format](graph);
}
