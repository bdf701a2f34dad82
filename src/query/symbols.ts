// What several questions need to know about symbols.
import { FileFlag, SymbolFlag, type SymbolKind } from '../facts/graph.js';
import { languageNamed } from '../languages/registry.js';
import { compareSymbols, type GraphEdge, type GraphFile, type GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';

const TYPE_KINDS: ReadonlySet<SymbolKind> = new Set(['class', 'struct', 'interface', 'trait', 'enum', 'type']);
const CALLABLE_KINDS: ReadonlySet<SymbolKind> = new Set([
  'function',
  'method',
  'constructor',
  'component',
  'template',
  'macro',
]);
const DATA_KINDS: ReadonlySet<SymbolKind> = new Set(['property', 'variable']);
/** How far overrides of overrides are followed. Real hierarchies end long before. */
const MOST_RELATIVES = 500;

export function isType(symbol: GraphSymbol): boolean {
  return TYPE_KINDS.has(symbol.kind);
}

export function isCallable(symbol: GraphSymbol): boolean {
  return CALLABLE_KINDS.has(symbol.kind);
}

export function isData(symbol: GraphSymbol): boolean {
  return DATA_KINDS.has(symbol.kind);
}

/** Whether it is reached through an object or a class. */
export function isMember({ kind }: Pick<GraphSymbol, 'kind'>): boolean {
  return kind === 'method' || kind === 'property' || kind === 'enum_member';
}

export function isCall({ kind }: { kind: string }): boolean {
  return kind === 'calls' || kind === 'instantiates' || kind === 'renders';
}

export function familyOf(file: GraphFile): string {
  return languageNamed(file.language)?.family ?? file.language;
}

export function hasMarkup(file: GraphFile): boolean {
  return languageNamed(file.language)?.hasMarkup ?? false;
}

/** Whether a test runner would run the file, as against a helper or a fixture. */
export function isRunnableTest(file: GraphFile): boolean {
  if (!(file.flags & FileFlag.Test) || file.flags & FileFlag.Manifest) return false;
  return languageNamed(file.language)?.runnableTests?.test(file.path) ?? true;
}

/** A copy of someone else's code. */
export function isVendored(path: string): boolean {
  return /(^|\/)(vendor(ed)?|_vendor|third[_-]?party|3rdparty)\/|^(deps|extern(al)?)\//i.test(path);
}

/** Code that shows or measures the product, and is no part of it. Deeper down, such folders are packages' names. */
export function isSample(path: string): boolean {
  return /^([^/]+\/)?(?<!src\/)(examples?|samples?|demos?|docs?|bench(marks?)?|playground)\//i.test(path);
}

/** Lower for what a reader more likely means: product code, then locals, generated or borrowed code, and tests. */
export function standing(symbol: GraphSymbol): number {
  const isForeign = symbol.home.flags & FileFlag.Generated || isVendored(symbol.file);
  return (symbol.isTest ? 4 : 0) + (isForeign ? 2 : 0) + (symbol.isLocal ? 1 : 0);
}

export function productFirst(a: GraphSymbol, b: GraphSymbol): number {
  return standing(a) - standing(b) || compareSymbols(a, b);
}

export function membersOf({ reader }: Graph, symbol: GraphSymbol): GraphSymbol[] {
  return reader.symbolsIn(symbol.home).filter((member) => member.parentRow === symbol.row);
}

/** A symbol and everything declared inside it. */
export function withInner({ reader }: Graph, symbol: GraphSymbol): GraphSymbol[] {
  const all = reader.symbolsIn(symbol.home);
  if (symbol.kind === 'file') return all;
  const inside = (other: GraphSymbol | undefined): boolean =>
    other !== undefined && (other.row === symbol.row || inside(reader.parentOf(other)));
  return all.filter((other) => other.line >= symbol.startLine && other.line <= symbol.endLine && inside(other));
}

/** The members of a type, those declared away from it (in an `impl`, an extension, a further part) among them. */
export function allMembersOf(graph: Graph, type: GraphSymbol): GraphSymbol[] {
  const { reader } = graph;
  const members = new Set([type, ...reader.declarationsOf(type)].flatMap((part) => membersOf(graph, part)));
  if (!isType(type)) return [...members];
  const files = new Set([type.home]);
  for (const edge of reader.incoming(type)) if (edge.from.qualifiedName.includes(type.name)) files.add(edge.from.home);
  for (const file of files) {
    // A file that declares a type of the same name means its own.
    const symbols = reader.symbolsIn(file);
    if (symbols.some((other) => other !== type && isType(other) && other.qualifiedName === type.qualifiedName))
      continue;
    for (const other of symbols) {
      const owner = other.qualifiedName.slice(0, -other.name.length).replace(/(\.|::|#|:)$/, '');
      if (other.kind !== 'file' && owner === type.qualifiedName) members.add(other);
    }
  }
  return [...members];
}

export function constructorsOf(graph: Graph, symbol: GraphSymbol): GraphSymbol[] {
  return isType(symbol) ? allMembersOf(graph, symbol).filter((member) => member.kind === 'constructor') : [];
}

/** The innermost symbol whose lines hold `line`. */
export function symbolAround({ reader }: Graph, file: GraphFile, line: number): GraphSymbol | undefined {
  const symbols = reader.symbolsAround(file, line);
  const around = symbols.filter((s) => s.kind !== 'file' && s.startLine <= line && line <= s.endLine);
  const size = (symbol: GraphSymbol): number => symbol.endLine - symbol.startLine;
  return around.sort((a, b) => size(a) - size(b))[0] ?? symbols.find((symbol) => symbol.kind === 'file');
}

/** Whether code outside the repository could use it. */
export function isPublic({ reader }: Graph, symbol: GraphSymbol): boolean {
  if (symbol.isLocal || symbol.isTest || symbol.kind === 'file') return false;
  for (let at: GraphSymbol | undefined = symbol; at && at.kind !== 'file'; at = reader.parentOf(at)) {
    if (!(at.flags & SymbolFlag.Public) && at.kind !== 'module') return false;
  }
  return true;
}

function closure(
  start: readonly GraphSymbol[],
  step: (symbol: GraphSymbol) => [GraphEdge, GraphSymbol][],
): GraphEdge[] {
  const seen = new Set(start);
  const edges: GraphEdge[] = [];
  for (const symbol of seen) {
    for (const [edge, next] of step(symbol)) {
      if (seen.has(next) || seen.size > MOST_RELATIVES) continue;
      seen.add(next);
      edges.push(edge);
    }
  }
  return edges;
}

/** The `dispatches` edges by which a call of something else may arrive here, nearest first. */
export function dispatchesInto({ reader }: Graph, symbols: readonly GraphSymbol[]): GraphEdge[] {
  return closure(symbols, (symbol) => reader.incomingOfKind(symbol, 'dispatches').map((edge) => [edge, edge.from]));
}

/** The `dispatches` edges by which a call of these may go elsewhere, nearest first. */
export function dispatchesFrom({ reader }: Graph, symbols: readonly GraphSymbol[]): GraphEdge[] {
  return closure(symbols, (symbol) =>
    reader.outgoing(symbol).flatMap((edge) => (edge.kind === 'dispatches' ? [[edge, edge.to]] : [])),
  );
}

/** The edge leads from a constant or a field to a function that it holds, not from a method to its override. */
export function isHolding(edge: GraphEdge): boolean {
  return edge.rule.startsWith('holds-');
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The constants of one line that these symbols use, whose values a reader of their code would ask for next. */
export function constantsUsedBy({ reader }: Graph, symbols: readonly GraphSymbol[]): GraphSymbol[] {
  const used = new Set(symbols.flatMap((symbol) => reader.outgoing(symbol).map(({ to }) => to)));
  const isPlain = ({ kind, isLocal, line, endLine, signature }: GraphSymbol): boolean =>
    kind === 'constant' && !isLocal && line === endLine && /=[^>]/.test(signature);
  return [...used].filter((symbol) => isPlain(symbol) && !symbols.includes(symbol));
}
