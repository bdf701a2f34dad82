// All that the page is given.
import { basename } from 'node:path';
import { CONFIDENCES } from '../facts/graph.js';
import type { Graph, Stamp } from '../query/ask.js';
import { branchImpact, brokenBy, type SymbolChange } from '../query/branch.js';
import type { BranchBase } from '../query/branch-base.js';
import { DEFAULT_DEPTH, reachOf } from '../query/impact.js';
import { importsOf } from '../query/lost-imports.js';
import { isAmbiguous, select } from '../query/select.js';
import { symbolAround } from '../query/symbols.js';
import { allEdges, allSymbols } from '../query/whole-graph.js';
import { ambiguityError } from '../render/ambiguity.js';
import type { GraphEdge, GraphSymbol } from '../store/rows.js';
import { answersOf } from './answers.js';
import type { PageBranch, PageChange, PageData, Place } from './page-data.js';
import { Tables } from './tables.js';

export interface PageRequest {
  symbol?: string;
  branch?: BranchBase;
  depth?: number;
}

function placeOf({ file, line }: Place): Place {
  return { file, line };
}

function branchOf(graph: Graph, tables: Tables, base: BranchBase, depth: number): PageBranch {
  const result = branchImpact(graph, base, depth);
  const defined = (symbol: GraphSymbol): GraphSymbol => graph.reader.definition(symbol.row);
  const withUser = (place: Place): PageChange['leftBehind'][number] => {
    const home = graph.reader.fileAt(place.file);
    const user = home && symbolAround(graph, home, place.line);
    return { ...placeOf(place), symbol: user && tables.symbol(user) };
  };
  const changeOf = (one: SymbolChange): PageChange =>
    one.change === 'removed'
      ? { change: one.change, name: one.qualifiedName, ...placeOf(one), leftBehind: one.stillNamed.map(withUser) }
      : {
          change: one.change,
          name: one.symbol.qualifiedName,
          symbol: tables.symbol(defined(one.symbol)),
          ...placeOf(one.symbol),
          before: one.change === 'signature' ? one.before : undefined,
          leftBehind: one.change === 'signature' ? one.notEdited.map(withUser) : [],
        };
  const changed = result.changes.flatMap((one) => (one.change === 'removed' ? [] : defined(one.symbol)));
  const broken = brokenBy(graph, result.changes).filter(({ kind }) => kind !== 'file');
  const { dependents, routes, isCut } = reachOf(graph, [...new Set([...changed, ...broken])], depth);
  return {
    since: result.since,
    base: result.base.slice(0, 7),
    files: base.files.map(({ path, status }) => ({ file: path, status })),
    changes: result.changes.map(changeOf),
    generated: result.generated,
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
    brokenImports: base.files
      .filter(({ status }) => status === 'deleted')
      .flatMap(({ path }) => importsOf(graph, path).map((site) => ({ ...placeOf(site), deleted: path }))),
    notAnalysed: result.notAnalysed,
  };
}

export function collectPage(graph: Graph, stamp: () => Stamp, request: PageRequest): PageData {
  const selection = request.symbol === undefined ? undefined : select(graph, request.symbol);
  if (selection && isAmbiguous(selection)) throw ambiguityError(selection);
  const tables = new Tables(graph);
  for (const symbol of allSymbols(graph)) tables.symbol(symbol);
  const guesses: GraphEdge[] = [];
  for (const edge of allEdges(graph)) {
    tables.edge(edge);
    if (edge.confidence === 'guess') guesses.push(edge);
  }
  const { depth = DEFAULT_DEPTH } = request;
  const answers = answersOf(graph, tables, guesses, depth);
  const start = selection && tables.symbol(selection.symbols[0]);
  const branch = request.branch && branchOf(graph, tables, request.branch, depth);
  const { commit, dirty, pending } = stamp();
  return {
    project: basename(graph.root),
    commit: commit ? `${commit.slice(0, 7)}${dirty ? '+dirty' : ''}` : '',
    pending,
    troubled: graph.reader.troubledFiles().map(({ path, state, reason }) => ({ file: path, reason: reason ?? state })),
    files: tables.files,
    symbols: tables.symbols,
    edges: tables.edges,
    answers,
    lists: tables.lists,
    words: tables.words,
    depth,
    start,
    branch,
  };
}
