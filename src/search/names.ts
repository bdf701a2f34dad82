// The symbols that a question names in so many words: `Cart.total`, `applyCoupon`, `src/cart.ts:41`, `POST /orders`.

import { wordsIn } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import { candidatesFor } from '../query/select.js';
import { standing, symbolAround } from '../query/symbols.js';
import type { GraphSymbol, Site } from '../store/rows.js';
import { filesWithWord } from '../store/search-reader.js';
import { proseIn } from './line-kinds.js';
import { isProductCode } from './rank.js';
import { isData } from './subgraph.js';

/** How far a word is looked for in the source. */
const MOST_FILES = 16;
const MOST_LINES = 8;
const TOKEN = /\b[A-Z]{3,7} \/[^\s,?]*|`[^`\n]{1,200}`|[\p{L}\p{N}_$](?:[\p{L}\p{N}_$.:#@/-]*[\p{L}\p{N}_$])?\(?/gu;
const LOOKS_LIKE_CODE = /[\p{Ll}\d]\p{Lu}|[_.:#/`($]/u;

/** The words of a text, with qualified names, paths, routes and quotations kept whole. */
export function tokensIn(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

export function looksLikeCode(token: string): boolean {
  return LOOKS_LIKE_CODE.test(token);
}

/** What a token may mean, product code before all else. Of `cart.total`, where no `cart` has one, every `total`. */
export function meaningsOf(graph: Graph, token: string): GraphSymbol[] {
  const text = token.replaceAll('`', '').replace(/\(.*/, '');
  let found = candidatesFor(graph, text);
  // A token ends before the mark that some languages' names end in.
  for (const mark of '?!') if (found.length === 0) found = candidatesFor(graph, text + mark);
  const parts = /^[\w$]+((\.|::|#)[\w$]+)+$/.test(text) ? text.split(/\.|::|#/) : [];
  for (let at = 1; at < parts.length && found.length === 0; at++)
    found = candidatesFor(graph, parts.slice(at).join('.'));
  const best = found.reduce((least, symbol) => Math.min(least, standing(symbol)), Infinity);
  return found.filter((symbol) => standing(symbol) === best);
}

/** Where a word stands in the product's code, prose aside, each with the symbol around it. */
export function occurrencesOf(graph: Graph, word: string): (Site & { from: GraphSymbol })[] {
  const files = filesWithWord(graph.reader, word).filter(isProductCode);
  return (files.length > MOST_FILES ? [] : files).flatMap((file) => {
    const lines = graph.sources.rawLines(file.path);
    const isProse = proseIn(graph, file.path);
    return lines
      .flatMap((text, i) => (text.includes(word) && !isProse(i + 1) && wordsIn(text).includes(word) ? [i] : []))
      .slice(0, MOST_LINES)
      .flatMap((i) => {
        const from = symbolAround(graph, file, i + 1);
        return from ? [{ from, file: file.path, line: i + 1, column: lines[i]?.indexOf(word) ?? 0 }] : [];
      });
  });
}

/** The constants and fields that hold a word which no symbol bears, such as the name of an environment variable. */
export function holdersOf(graph: Graph, token: string): GraphSymbol[] {
  const holders = new Set(occurrencesOf(graph, token.replaceAll('`', '')).map(({ from }) => from));
  return [...holders].filter((symbol) => isData(symbol) && symbol.endLine - symbol.startLine < MOST_LINES);
}
