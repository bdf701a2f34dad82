// What else uses the symbols that a question names: their triggers and registrations, which no flow downwards shows.
import { parse } from 'node:path';
import type { Graph } from '../query/ask.js';
import { completenessOf, knownCallers } from '../query/callers.js';
import { isCall, isCallable } from '../query/symbols.js';
import type { GraphSymbol, Site } from '../store/rows.js';

export interface OtherUse extends Site {
  /** The function that it stands in, if the use is known. */
  from?: GraphSymbol;
  /** Absent for a plain call, of which the caller's name says enough. */
  text?: string;
}

export interface OtherUses {
  symbol: GraphSymbol;
  /** In product code outside the steps. */
  uses: OtherUse[];
  /** Occurrences in product code that are not bound, and strings by which it may be looked up: the likely ones, and how many in all. */
  possible: OtherUse[];
  possibleCount: number;
  /** No product code is known to use it, the steps included. */
  isUnused: boolean;
}

function byLine<T extends Site>(uses: T[]): T[] {
  return [...new Map(uses.map((use) => [`${use.file}:${use.line}`, use])).values()];
}

export function otherUsesOf(graph: Graph, symbol: GraphSymbol, steps: readonly GraphSymbol[]): OtherUses {
  const { uses, through } = knownCallers(graph, [symbol]);
  const { possible, mentions, calledBy } = completenessOf(graph, [symbol]);
  const quoted = ({ file, line, column }: Site): OtherUse => ({
    file,
    line,
    column,
    text: graph.sources.line(file, line),
  });
  const isInStep = ({ file, line }: Site): boolean =>
    steps.some((step) => isCallable(step) && step.file === file && step.line <= line && line <= step.endLine);
  const known = [...uses, ...through].filter(({ kind, from }) => kind !== 'imports' && !from.isTest);
  const holds = ({ file, line }: Site, text: string): boolean => graph.sources.line(file, line).includes(text);
  const strings = mentions.filter((site) => [...'"\'`'].some((quote) => holds(site, symbol.name + quote)));
  const doubtful = [...possible, ...strings].filter(({ isTest }) => !isTest);
  const others = doubtful.filter((site) => !isInStep(site));
  const isQualified = (site: Site): boolean => holds(site, `${parse(symbol.file).name}.${symbol.name}`);
  // An unbound word that several symbols bear says little, unless nothing else uses this one.
  const isMeant =
    known.length === 0 ||
    graph.reader.symbolsNamed(symbol.name).every((one) => one === symbol || one.name !== symbol.name);
  const likely = [...others.filter(isQualified), ...(isMeant ? others : [])];
  return {
    symbol,
    uses: byLine(
      known
        .filter(({ from }) => !steps.includes(from))
        .map((edge) => {
          const { file, line, column, from } = edge;
          if (!isCallable(from)) return quoted(edge);
          return isCall(edge) ? { file, line, column, from } : { ...quoted(edge), from };
        }),
    ),
    possible: byLine(likely.map(quoted)),
    possibleCount: byLine(others).length,
    isUnused: known.length + doubtful.length + calledBy.length === 0,
  };
}
