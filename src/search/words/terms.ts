// Code and questions meet as terms: the stems of the parts of each word. Both sides use this one module.
import { isUnspaced, partsOf } from '../../facts/word-parts.js';

/** Too common, in prose or in code, to tell one place from another. */
const STOP_WORDS = new Set(
  (
    'a an and are as at be been but by can const def do does else for from func has have how if in into is it its ' +
    'let of on or our return self should so than that the their then there these they this to var was we were ' +
    'what when where which while why will with would you'
  ).split(' '),
);

/** Longer words are data, such as digests and encoded images. */
export const LONGEST_WORD = 64;

/** `last` holds the letters that a match can end in, which spares trying the pattern on most words. */
const ENDINGS: readonly { last: string; pattern: RegExp; to: string }[] = [
  { last: 'sd', pattern: /ies$|ied$/, to: 'y' },
  { last: 's', pattern: /([^su])s$/, to: '$1' },
  { last: 'y', pattern: /^(.{3,}[^p])ly$/, to: '$1' },
  { last: 'n', pattern: /^(.{3,})ification$/, to: '$1ify' },
  { last: 'n', pattern: /^(.{3,})i[sz]ation$/, to: '$1iz' },
  { last: 'n', pattern: /^(.{2,}[ts])ion$/, to: '$1' },
  { last: 't', pattern: /^(.{4,})ment$/, to: '$1' },
  { last: 'd', pattern: /^(.*[aeiouy].*[^e])ed$/, to: '$1' },
  { last: 'g', pattern: /^(.*[aeiouy].+)ing$/, to: '$1' },
  { last: 'r', pattern: /^(.{4,}?)(er)+$/, to: '$1' },
  { last: 'e', pattern: /^(.{2,})e$/, to: '$1' },
  { last: '', pattern: /^(.{2,})([^aeiousf\d])\2$/, to: '$1$2' },
  { last: 's', pattern: /^(.{4,})is$/, to: '$1iz' },
];

/** A light stemmer for English: `creates`, `creating` and `creation` all give `creat`. */
export function stem(word: string): string {
  if (word.length < 3 || word.length > LONGEST_WORD) return word;
  let rest = word;
  for (const { last, pattern, to } of ENDINGS) {
    if (!last || last.includes(rest.charAt(rest.length - 1))) rest = rest.replace(pattern, to);
  }
  return rest;
}

const stems = new Map<string, string>();
const STEMS_KEPT = 50_000;

function cachedStem(part: string): string {
  let found = stems.get(part);
  if (found === undefined) {
    if (stems.size >= STEMS_KEPT) stems.clear();
    found = stem(part);
    stems.set(part, found);
  }
  return found;
}

/** The term of a word of several parts, taken whole: `user_id` and `userId` share it. */
export function wholeTerm(parts: readonly string[]): string {
  return parts.slice(0, -1).join('') + cachedStem(parts.at(-1) ?? '');
}

/** The terms of one word: those of its parts, of each pair of neighbouring parts, and of the whole. */
export function termsOf(word: string): string[] {
  const parts = partsOf(word);
  const terms: string[] = [];
  for (const part of parts)
    if ((part.length > 1 || part > '\x7f') && !STOP_WORDS.has(part)) terms.push(cachedStem(part));
  if (parts.length < 2 || parts.some(isUnspaced)) return terms;
  for (let at = 1; parts.length > 2 && at < parts.length; at++)
    terms.push(parts[at - 1] + cachedStem(parts[at] as string));
  terms.push(wholeTerm(parts));
  return terms;
}
