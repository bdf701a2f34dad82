// Dead code: what cannot be reached from anything that may run.
import { FileFlag, type SymbolKind } from '../facts/graph.js';
import { MODEL_RULE } from '../facts/tables.js';
import { compareSymbols, type GraphFile, type GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { relativesOf } from './callers.js';
import { isIdleExport, isKeptAlive, isNamedAsFile } from './kept-alive.js';
import { isConfiguration } from './packages.js';
import { pathFilter } from './path-filter.js';
import { isSample, isType, isVendored } from './symbols.js';

/** Fields and members of enumerations are left alone: serialisers read them without a name in the code. */
const JUDGED: ReadonlySet<SymbolKind> = new Set(['function', 'method', 'constant']);

export interface UnusedResult {
  filter?: string;
  /** Nothing uses these. */
  unused: GraphSymbol[];
  usedByDeadCode: GraphSymbol[];
  usedByTests: GraphSymbol[];
  /** Files that hold nothing else, and that nothing imports or names. */
  files: string[];
}

/** The users of a judged symbol are judged symbols, by their rows, or one of these. */
const [PRODUCT, TESTS, IMPORTS] = [-1, -2, -3];

function isJudgedFile({ flags, path, state }: GraphFile): boolean {
  const isWritten = !(flags & (FileFlag.Test | FileFlag.Generated | FileFlag.Manifest)) && state === 'indexed';
  return isWritten && !isVendored(path) && !isSample(path) && !isConfiguration(path);
}

/** Who uses whom, with fields, constructors and locals folded into the judged symbol around them. */
class Usage {
  readonly judged = new Set<number>();
  readonly uses = new Map<number, Set<number>>();
  /** The symbols with a user outside themselves. */
  readonly used = new Set<number>();
  private readonly files: Set<GraphFile>;

  constructor(private readonly graph: Graph) {
    const { reader } = graph;
    this.files = new Set(reader.files().filter(isJudgedFile));
    for (const file of reader.files()) {
      reader.forgetIfFull();
      for (const symbol of reader.symbolsIn(file).filter((one) => this.isJudged(one))) {
        this.judged.add(symbol.row);
        const around = this.unitOf(reader.parentOf(symbol));
        if (around >= 0) this.add(symbol.row, around);
      }
      for (const edge of reader.edgesIn(file)) {
        const { kind, from, to } = edge;
        const [user, used] = [this.unitOf(from), this.unitOf(to)];
        // An ORM loads a model where no code names it.
        if (edge.rule === MODEL_RULE && user >= 0) this.add(PRODUCT, user);
        if (used < 0 || user === used || isIdleExport(graph, edge)) continue;
        if (kind === 'dispatches') this.addOverride(user, used);
        else {
          this.add(kind === 'imports' && user === PRODUCT ? IMPORTS : user, used);
          if (!this.isInside(from, used)) this.used.add(used);
        }
      }
    }
  }

  /** Adds to `reached` all that `start` leads to. */
  spread(start: number, reached: Set<number>): Set<number> {
    const waiting = reached.has(start) ? [] : [start];
    reached.add(start);
    for (const row of waiting) {
      for (const next of this.uses.get(row) ?? []) if (!reached.has(next) && reached.add(next)) waiting.push(next);
    }
    return reached;
  }

  /** Neither a method nor its override can go alone. */
  private addOverride(base: number, override: number): void {
    this.add(base, override);
    if (base >= 0) this.add(override, base);
  }

  private add(user: number, used: number): void {
    this.uses.set(user, (this.uses.get(user) ?? new Set()).add(used));
  }

  private isJudged(symbol: GraphSymbol): boolean {
    const isKind = JUDGED.has(symbol.kind) || isType(symbol);
    if (!isKind || symbol.isLocal || symbol.isTest || !this.files.has(symbol.home)) return false;
    // A library may read a class's constants, and a constant's value may be there for its effect.
    const isPlain = this.graph.reader.parentOf(symbol)?.kind === 'file' && !/\(/.test(symbol.signature);
    return symbol.kind !== 'constant' || isPlain;
  }

  private unitOf(symbol: GraphSymbol | undefined): number {
    if (symbol?.isTest) return TESTS;
    let at = symbol;
    while (at && !this.isJudged(at)) at = this.graph.reader.parentOf(at);
    return at?.row ?? PRODUCT;
  }

  private isInside(symbol: GraphSymbol | undefined, row: number): boolean {
    return symbol !== undefined && (symbol.row === row || this.isInside(this.graph.reader.parentOf(symbol), row));
  }
}

export function unused(graph: Graph, filter?: string): UnusedResult {
  const { reader } = graph;
  const usage = new Usage(graph);
  const alive = usage.spread(PRODUCT, new Set());
  for (const row of usage.judged) {
    if (alive.has(row)) continue;
    reader.forgetIfFull();
    const symbol = reader.symbol(row);
    const family = new Set([symbol, ...relativesOf(graph, [symbol]).map((relative) => relative.symbol)]);
    if (isKeptAlive(graph, symbol, family)) usage.spread(row, alive);
  }
  const tested = usage.spread(TESTS, new Set(alive));
  const fits = pathFilter(filter);
  const dead = [...usage.judged].filter((row) => !alive.has(row)).map((row) => reader.symbol(row));
  const rows = new Set(dead.map(({ row }) => row));
  // The members of a dead class go with it.
  const listed = dead.filter(({ file, parentRow = -1 }) => fits(file) && !rows.has(parentRow)).sort(compareSymbols);
  const untested = listed.filter(({ row }) => !tested.has(row));
  const isEmptied = (file: GraphFile): boolean =>
    reader
      .symbolsIn(file)
      .every(
        (symbol) => reader.parentOf(symbol)?.kind !== 'file' || (rows.has(symbol.row) && !tested.has(symbol.row)),
      ) &&
    reader.outgoing(reader.symbolAt(file, 0)).every(({ kind }) => kind === 'imports') &&
    reader.filesUsing(file).length === 0 &&
    !isNamedAsFile(graph, file);
  return {
    filter,
    unused: untested.filter(({ row }) => !usage.used.has(row)),
    usedByDeadCode: untested.filter(({ row }) => usage.used.has(row)),
    usedByTests: listed.filter(({ row }) => tested.has(row)),
    files: [...new Set(untested.map(({ home }) => home))].filter(isEmptied).map(({ path }) => path),
  };
}
