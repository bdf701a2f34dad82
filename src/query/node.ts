import type { Lines } from '../facts/layout.js';
import type { GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { type CalleesResult, callees } from './callees.js';
import { type Completeness, completenessOf, type Relative, relativesOf, usesOf, usesThrough } from './callers.js';
import { type Selection, selectorOf } from './select.js';
import { allMembersOf, constantsUsedBy, groupBy, isPublic, isType, membersOf, productFirst } from './symbols.js';

/** A type of at most this many lines is shown whole rather than as an outline. */
export const SHORT_TYPE = 45;

export interface OutlineEntry {
  symbol: GraphSymbol;
  depth: number;
}

export interface Excerpt {
  file: string;
  startLine: number;
  lines: string[];
  /** The runs of lines that are not to be cut apart. */
  statements: Lines[];
}

export interface NodeResult extends Pick<CalleesResult, 'calls' | 'references' | 'unresolved'> {
  symbol: GraphSymbol;
  selector: string;
  passedOver: GraphSymbol[];
  isPublic: boolean;
  doc: string;
  /** Why its file was only partly parsed. */
  problem?: string;
  source?: Excerpt;
  constants: GraphSymbol[];
  outline: OutlineEntry[];
  supertypes: GraphSymbol[];
  subtypes: GraphSymbol[];
  relatives: Relative[];
  usedBy: { symbol: GraphSymbol; uses: number }[];
  completeness: Completeness;
  /** For a file: the files that it uses, and those that use it. */
  filesUsed: string[];
  filesUsing: string[];
}

/** The lines that `src/cart.ts:10-40` names, if they are not just those of `symbol`. */
export function rangeIn(
  graph: Graph,
  selector: string,
  { file, startLine, endLine }: GraphSymbol,
): Excerpt | undefined {
  const [first, last] =
    selector
      .match(/:L?(\d+)-L?(\d+)$/)
      ?.slice(1)
      .map(Number) ?? [];
  if (!first || !last || last < first || (first === startLine && last === endLine)) return undefined;
  return excerptOf(graph, file, first, last);
}

export function excerptOf({ sources }: Graph, file: string, startLine: number, endLine: number): Excerpt {
  const lines = sources.lines(file).slice(startLine - 1, endLine);
  return { file, startLine, lines, statements: sources.statementsIn(file, [startLine, startLine + lines.length - 1]) };
}

function outlineOf(graph: Graph, symbol: GraphSymbol, depth = 0): OutlineEntry[] {
  return (depth === 0 ? allMembersOf(graph, symbol) : membersOf(graph, symbol))
    .filter((member) => !member.isLocal || member.endLine > member.startLine)
    .flatMap((member) => [
      { symbol: member, depth },
      ...(member.isLocal || depth > 2 ? [] : outlineOf(graph, member, depth + 1)),
    ]);
}

/** `includeCode`: by default functions and short types come with their source; files and long types do not. */
export function describeNode(graph: Graph, selection: Selection, includeCode?: boolean): NodeResult {
  const { reader } = graph;
  const [symbol] = selection.symbols;
  const isFile = symbol.kind === 'file';
  const isContainer = isFile || isType(symbol) || symbol.kind === 'module';
  const outline = isContainer || includeCode === false ? outlineOf(graph, symbol) : [];
  const isShort = !isFile && symbol.endLine - symbol.startLine < SHORT_TYPE;
  const hasCode = includeCode ?? (outline.length === 0 || isShort);
  const isShown = (entry: OutlineEntry): boolean =>
    hasCode &&
    entry.symbol.home === symbol.home &&
    entry.symbol.line >= symbol.startLine &&
    entry.symbol.line <= symbol.endLine;
  const isInheritance = ({ kind }: { kind: string }): boolean => kind === 'extends' || kind === 'implements';
  const relatives = relativesOf(graph, [symbol]);
  const uses = isFile
    ? []
    : [...usesOf(graph, [symbol]), ...usesThrough(graph, relatives)].filter((edge) => edge.kind !== 'imports');
  const { calls = [], references = [], unresolved = [] } = isContainer ? {} : callees(graph, selection);
  const used = isFile ? reader.edgesIn(symbol.home).filter((edge) => edge.kind !== 'dispatches') : [];
  return {
    symbol,
    selector: selectorOf(graph, symbol),
    passedOver: selection.passedOver,
    isPublic: isPublic(graph, symbol),
    doc: reader.docOf(symbol),
    problem: symbol.home.reason ?? undefined,
    source: hasCode ? excerptOf(graph, symbol.file, symbol.startLine, symbol.endLine) : undefined,
    constants: isContainer ? [] : constantsUsedBy(graph, [symbol]),
    outline: outline.filter((entry) => !isShown(entry)),
    supertypes: reader
      .outgoing(symbol)
      .filter(isInheritance)
      .map((edge) => edge.to),
    subtypes: uses
      .filter(isInheritance)
      .map((edge) => edge.from)
      .sort(productFirst),
    relatives,
    calls,
    references,
    unresolved,
    usedBy: [
      ...groupBy(
        uses.filter((edge) => !isInheritance(edge)),
        (edge) => edge.from,
      ),
    ]
      .map(([user, edges]) => ({ symbol: user, uses: edges.length }))
      .sort((a, b) => productFirst(a.symbol, b.symbol)),
    completeness: completenessOf(graph, [symbol]),
    filesUsed: [...new Set(used.map((edge) => edge.to.file))].filter((path) => path !== symbol.file).sort(),
    filesUsing: isFile ? reader.filesUsing(symbol.home).map((file) => file.path) : [],
  };
}
