// The symbols that a question names in so many words: `Cart.total`, `applyCoupon`, `src/cart.ts:41`, `POST /orders`.
import type { Graph } from '../query/ask.js';
import { candidatesFor } from '../query/select.js';
import { standing } from '../query/symbols.js';
import type { GraphSymbol } from '../store/rows.js';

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
  if (found.length === 0 && /^[\w$]+((\.|::|#)[\w$]+)+$/.test(text))
    found = candidatesFor(graph, text.replace(/.*[.:#]/, ''));
  const best = found.reduce((least, symbol) => Math.min(least, standing(symbol)), Infinity);
  return found.filter((symbol) => standing(symbol) === best);
}
