import type { SymbolKind } from '../facts/graph.js';
import { partsOf, wordsIn } from '../facts/word-parts.js';
import { compareText, type GraphSymbol } from '../store/rows.js';
import { namesContaining } from '../store/search-reader.js';
import type { Graph } from './ask.js';
import { LONGEST_NAME, refuseIfLonger } from './lengths.js';
import { occurrencesOf } from './occurrences.js';
import { type Counted, candidatesFor, counted, symbolsCalled, symbolsSpelledLike } from './select.js';
import { productFirst, standing } from './symbols.js';

/** Partial names beyond this many are counted, not looked up. */
const MOST_NAMES = 300;

export interface SearchOptions {
  kind?: SymbolKind;
  /** False leaves out names that only contain the text. */
  partial?: boolean;
}

export interface SearchResult {
  query: string;
  /** Named so, in any letter case. */
  matches: Counted[];
  /** Whose names contain the text or all of its words; failing that, are spelled nearly so. */
  partial: Counted[];
  /** Further partial names, the longest, that were not looked up. */
  namesLeftOut: number;
  /** Where the word stands in text, when no symbol is named so. */
  inText?: { file: string; line: number }[];
}

function partialNames({ reader }: Graph, query: string): string[] {
  const whole = namesContaining(reader, query);
  const parts = wordsIn(query).flatMap(partsOf);
  if (parts.length < 2 || (whole.length > 0 && !/\s/.test(query))) return whole;
  const longest = parts.reduce((a, b) => (b.length > a.length ? b : a));
  return namesContaining(reader, longest).filter((name) => parts.every((part) => name.includes(part)));
}

export function search(graph: Graph, text: string, { kind, partial = true }: SearchOptions = {}): SearchResult {
  const query = text.trim();
  refuseIfLonger(query, LONGEST_NAME, 'search text', 'Search for a name, or give prose to context.');
  if (query === '') return { query, matches: [], partial: [], namesLeftOut: 0 };
  const fits = (symbol: GraphSymbol): boolean => !kind || symbol.kind === kind;
  const named = symbolsCalled(graph, query, true);
  const exact = (named.length > 0 ? named : candidatesFor(graph, query)).filter(fits).sort(productFirst);
  const matches = counted(graph, exact);
  const otherCase = ({ symbol }: Counted): number => Number(!query.endsWith(symbol.name));
  matches.sort((a, b) => standing(a.symbol) - standing(b.symbol) || otherCase(a) - otherCase(b) || b.uses - a.uses);

  const lowered = query.toLowerCase();
  const inside = (name: string): number => Number(!name.startsWith(lowered) && !name.endsWith(lowered));
  const names = (partial ? partialNames(graph, query) : [])
    .filter((name) => name !== lowered)
    .sort((a, b) => inside(a) - inside(b) || a.length - b.length || compareText(a, b));
  const near: GraphSymbol[] = [];
  let read = 0;
  // A kind may be rare, so names are read until enough of them have had one.
  for (let useful = 0; read < names.length && useful < MOST_NAMES; read++) {
    const found = graph.reader.symbolsNamed(names[read] ?? '').filter((s) => fits(s) && !exact.includes(s));
    if (found.length > 0) useful++;
    near.push(...found);
  }
  if (partial && exact.length + near.length === 0) near.push(...symbolsSpelledLike(graph, query).filter(fits));
  near.sort((a, b) => standing(a) - standing(b));
  const isOneWord = wordsIn(query)[0] === query;
  return {
    query,
    matches,
    partial: counted(graph, near),
    namesLeftOut: names.length - read,
    inText:
      named.length === 0 && isOneWord
        ? occurrencesOf(graph, query)
            .flat()
            .map(({ file, line }) => ({ file, line }))
        : undefined,
  };
}
