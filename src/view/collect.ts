// The graph as the page's tables.
import { basename } from 'node:path';
import { CONFIDENCES, EDGE_KINDS, SYMBOL_KINDS } from '../facts/graph.js';
import type { Graph, Stamp } from '../query/ask.js';
import { branchImpact, type SymbolChange } from '../query/branch.js';
import type { BranchBase } from '../query/branch-base.js';
import { DEFAULT_DEPTH, reachOf } from '../query/impact.js';
import { isAmbiguous, select } from '../query/select.js';
import { isCall } from '../query/symbols.js';
import { allEdges, allSymbols } from '../query/whole-graph.js';
import { ambiguityError } from '../render/ambiguity.js';
import { clip } from '../render/text.js';
import type { GraphFile, GraphSymbol } from '../store/rows.js';
import type { EdgeTable, FileTable, PageBranch, PageChange, PageData, Place, SymbolTable } from './page-data.js';

const LONGEST_SIGNATURE = 160;

export interface PageRequest {
  symbol?: string;
  branch?: BranchBase;
  depth?: number;
}

/** Numbers files and symbols in the order in which they are met. */
class Tables {
  readonly files: FileTable = { path: [], lines: [], symbol: [] };
  readonly symbols: SymbolTable = {
    name: [],
    kind: [],
    file: [],
    parent: [],
    line: [],
    lines: [],
    signature: [],
    isTest: [],
    isLocal: [],
    unknownCalls: [],
    unknownUses: [],
  };
  readonly #files = new Map<number, number>();
  readonly #symbols = new Map<number, number>();
  readonly #unknownCalls = new Map<number, number>();
  readonly #unknownUses = new Map<string, number>();

  constructor(private readonly graph: Graph) {
    for (const file of graph.reader.files()) {
      graph.reader.forgetIfFull();
      for (const { from, name } of graph.reader.unresolvedIn(file).filter(isCall)) {
        this.#unknownCalls.set(from.row, (this.#unknownCalls.get(from.row) ?? 0) + 1);
        this.#unknownUses.set(name, (this.#unknownUses.get(name) ?? 0) + 1);
      }
    }
  }

  file(file: GraphFile): number {
    let at = this.#files.get(file.row);
    if (at === undefined) {
      at = this.files.path.push(file.path) - 1;
      this.#files.set(file.row, at);
      this.files.lines.push(file.lines);
      this.files.symbol[at] = this.symbol(this.graph.reader.symbolAt(file, 0));
    }
    return at;
  }

  symbol(symbol: GraphSymbol): number {
    const file = this.file(symbol.home);
    const known = this.#symbols.get(symbol.row);
    if (known !== undefined) return known;
    const around = this.graph.reader.parentOf(symbol);
    const parent = around ? this.symbol(around) : -1;
    const { symbols } = this;
    this.#symbols.set(symbol.row, symbols.name.length);
    symbols.kind.push(SYMBOL_KINDS.indexOf(symbol.kind));
    symbols.file.push(file);
    symbols.parent.push(parent);
    symbols.line.push(symbol.line);
    symbols.lines.push(symbol.endLine - symbol.startLine + 1);
    symbols.signature.push(clip(symbol.signature, LONGEST_SIGNATURE));
    symbols.isTest.push(Number(symbol.isTest));
    symbols.isLocal.push(Number(symbol.isLocal));
    symbols.unknownCalls.push(this.#unknownCalls.get(symbol.row) ?? 0);
    symbols.unknownUses.push(this.#unknownUses.get(symbol.name) ?? 0);
    return symbols.name.push(symbol.qualifiedName) - 1;
  }
}

function edgesOf(graph: Graph, tables: Tables): Pick<PageData, 'edges' | 'rules'> {
  const edges: EdgeTable = { from: [], to: [], kind: [], confidence: [], rule: [], file: [], line: [] };
  const rules = new Map<string, number>();
  for (const { from, to, kind, confidence, rule, file, line } of allEdges(graph)) {
    if (!rules.has(rule)) rules.set(rule, rules.size);
    edges.from.push(tables.symbol(from));
    edges.to.push(tables.symbol(to));
    edges.kind.push(EDGE_KINDS.indexOf(kind));
    edges.confidence.push(CONFIDENCES.indexOf(confidence));
    edges.rule.push(rules.get(rule) ?? 0);
    edges.file.push(tables.file(graph.reader.fileAt(file) ?? from.home));
    edges.line.push(line);
  }
  return { edges, rules: [...rules.keys()] };
}

function placeOf({ file, line }: Place): Place {
  return { file, line };
}

function branchOf(graph: Graph, tables: Tables, base: BranchBase, depth: number): PageBranch {
  const result = branchImpact(graph, base, depth);
  const defined = (symbol: GraphSymbol): GraphSymbol => graph.reader.definition(symbol.row);
  const changeOf = (one: SymbolChange): PageChange =>
    one.change === 'removed'
      ? { change: one.change, name: one.qualifiedName, ...placeOf(one), leftBehind: one.stillNamed.map(placeOf) }
      : {
          change: one.change,
          name: one.symbol.qualifiedName,
          symbol: tables.symbol(defined(one.symbol)),
          ...placeOf(one.symbol),
          leftBehind: one.change === 'signature' ? one.notEdited.map(placeOf) : [],
        };
  const changed = result.changes.flatMap((one) => (one.change === 'removed' ? [] : defined(one.symbol)));
  const { dependents, routes, isCut } = reachOf(graph, [...new Set(changed)], depth);
  return {
    since: result.since,
    base: result.base.slice(0, 7),
    files: result.files,
    changes: result.changes.map(changeOf),
    reached: [...dependents, ...routes]
      .sort((a, b) => a.depth - b.depth)
      .map((dependent) => ({
        symbol: tables.symbol(dependent.symbol),
        uses: tables.symbol(dependent.uses),
        depth: dependent.depth,
        confidence: CONFIDENCES.indexOf(dependent.confidence),
        ...placeOf(dependent),
      })),
    isCut,
    tests: result.runFirst,
    otherTests: result.otherTests,
    brokenImports: result.brokenImports.map(placeOf),
    notAnalysed: result.notAnalysed,
  };
}

export function collectPage(graph: Graph, stamp: () => Stamp, request: PageRequest): PageData {
  const selection = request.symbol === undefined ? undefined : select(graph, request.symbol);
  if (selection && isAmbiguous(selection)) throw ambiguityError(selection);
  const tables = new Tables(graph);
  for (const symbol of allSymbols(graph)) tables.symbol(symbol);
  const edges = edgesOf(graph, tables);
  const start = selection && tables.symbol(selection.symbols[0]);
  const branch = request.branch && branchOf(graph, tables, request.branch, request.depth ?? DEFAULT_DEPTH);
  const { commit, dirty, pending } = stamp();
  return {
    project: basename(graph.root),
    commit: commit ? `${commit.slice(0, 7)}${dirty ? '+dirty' : ''}` : '',
    pending,
    troubled: graph.reader.troubledFiles().map(({ path, state, reason }) => ({ file: path, reason: reason ?? state })),
    files: tables.files,
    symbols: tables.symbols,
    ...edges,
    start,
    branch,
  };
}
