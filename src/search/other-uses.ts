// What else uses the symbols that a question names: their triggers and registrations, which no flow downwards shows.
import { parse } from 'node:path';
import { distinctLines } from '../query/account.js';
import type { Graph } from '../query/ask.js';
import { completenessOf, knownCallers } from '../query/callers.js';
import { isCall, isCallable } from '../query/symbols.js';
import type { GraphSymbol, Site } from '../store/rows.js';
import { looksLikeCode } from './names.js';

export interface OtherUse extends Site {
  /** The function that it stands in, if the use is known. */
  from?: GraphSymbol;
  /** Absent for a plain call, of which the caller's name says enough. */
  text?: string;
}

export interface OtherUses {
  symbol: GraphSymbol;
  /** In product code, but for those in a step that is itself the use, as a route is. */
  uses: OtherUse[];
  /** Occurrences in product code that are not bound, and strings by which it may be looked up. */
  possible: OtherUse[];
  /** How many more of those there are, which likely mean something else. */
  unlikely: number;
  /** How many files were not searched for it. */
  notSearched: number;
  /** No product code is known to use it, the steps included. */
  isUnused: boolean;
}

export function otherUsesOf(graph: Graph, symbol: GraphSymbol, steps: readonly GraphSymbol[]): OtherUses {
  const { uses, through } = knownCallers(graph, [symbol]);
  const { possible, mentions, notSearched, calledBy } = completenessOf(graph, [symbol]);
  const quoted = ({ file, line, column }: Site): OtherUse => ({
    file,
    line,
    column,
    text: graph.sources.line(file, line),
  });
  const known = [...uses, ...through].filter(({ kind, from }) => kind !== 'imports' && !from.isTest);
  const holds = ({ file, line }: Site, text: string): boolean => graph.sources.line(file, line).includes(text);
  const strings = mentions.filter((site) => [...'"\'`'].some((quote) => holds(site, symbol.name + quote)));
  const doubtful = [...possible, ...strings].filter(({ isTest }) => !isTest);
  const isQualified = (site: Site): boolean => holds(site, `${parse(symbol.file).name}.${symbol.name}`);
  // An unbound word that several symbols bear says little, unless nothing else uses this one.
  const isMeant =
    known.length === 0 ||
    graph.reader.symbolsNamed(symbol.name).every((one) => one === symbol || one.name !== symbol.name);
  // A plain word, such as `push`, also stands in prose and in configuration.
  const isAsCode = (site: Site): boolean =>
    looksLikeCode(symbol.name) || holds(site, `.${symbol.name}`) || holds(site, `${symbol.name}(`);
  const likely = distinctLines([...doubtful.filter(isQualified), ...(isMeant ? doubtful.filter(isAsCode) : [])]);
  return {
    symbol,
    uses: distinctLines(
      known
        .filter(({ from }) => from.kind !== 'route' || !steps.includes(from))
        .map((edge) => {
          const { file, line, column, from } = edge;
          if (!isCallable(from)) return quoted(edge);
          return isCall(edge) ? { file, line, column, from } : { ...quoted(edge), from };
        }),
    ),
    possible: likely.map(quoted),
    unlikely: distinctLines(doubtful).length - likely.length,
    notSearched: notSearched.length,
    isUnused: known.length + doubtful.length + calledBy.length === 0,
  };
}
