import { COMMENT, QUOTED } from '../shared/preprocess.js';

export interface Token {
  text: string;
  /** Where it stands in the file. A token of a macro's body stands nowhere. */
  start?: number;
  /** Space stands before it. */
  isSpaced?: boolean;
}

export interface Placed extends Token {
  start: number;
  end: number;
}

const SKIPPED = new RegExp(String.raw`${COMMENT}|\\\r?\n`, 'y');
const LONG_TOKEN = new RegExp(String.raw`${QUOTED}|::|##|\.\.\.|->`, 'y');
/** The characters that start either. */
const STARTS_LONG = new Set(Array.from('/\\"\':#.-R', (character) => character.charCodeAt(0)));

const isInWord = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95;

function endOfMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** Every file passes through here, so words and single marks, which are most tokens, take no pattern. */
export function tokensOf(text: string): Placed[] {
  const tokens: Placed[] = [];
  for (let start = 0, last = 0; start < text.length; ) {
    const code = text.charCodeAt(start);
    const mayBeLong = code > 32 && STARTS_LONG.has(code);
    const skipped = code <= 32 ? start + 1 : mayBeLong ? endOfMatch(SKIPPED, text, start) : start;
    if (skipped > start) {
      start = skipped;
      continue;
    }
    let end = mayBeLong ? endOfMatch(LONG_TOKEN, text, start) : start;
    if (end === start) while (isInWord(text.charCodeAt(end))) end++;
    if (end === start) end++;
    tokens.push({ text: text.slice(start, end), start, end, isSpaced: start > last });
    start = last = end;
  }
  return tokens;
}

export const isWord = (token: Token | undefined): boolean => token !== undefined && /^[A-Za-z_]\w*$/.test(token.text);

export const textOf = (tokens: readonly Token[]): string =>
  tokens.map(({ text, isSpaced }, at) => (isSpaced && at > 0 ? ` ${text}` : text)).join('');

/** A bracket that is left open must not cost a walk to the end of the file. */
const LONGEST_GROUP = 5000;

/** The position of the bracket that closes the one at `open`, or -1. */
export function closingOf(tokens: readonly Token[], open: number): number {
  for (let at = open, depth = 0; at < Math.min(tokens.length, open + LONGEST_GROUP); at++) {
    const { text } = tokens[at] as Token;
    if (text === '(' || text === '[' || text === '{') depth++;
    else if ((text === ')' || text === ']' || text === '}') && --depth === 0) return at;
  }
  return -1;
}

/** Split at the commas that stand in no bracket. */
export function splitAtCommas<T extends Token>(tokens: readonly T[]): T[][] {
  const parts: T[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    const { text } = token;
    depth +=
      Number(text === '(' || text === '[' || text === '{') - Number(text === ')' || text === ']' || text === '}');
    if (text === ',' && depth === 0) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}
