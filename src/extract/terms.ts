// Code and questions meet as terms: the stems of the parts of each word. Both sides use this one module.

/** Too common, in prose or in code, to tell one place from another. */
const STOP_WORDS = new Set(
  (
    'a an and are as at be been but by can const def do does else for from func has have how if in into is it its ' +
    'let of on or our return self should so than that the their then there these they this to var was we were ' +
    'what when where which while why will with would you'
  ).split(' '),
);

/** Scripts written without spaces, which are matched by pairs of characters. */
const UNSPACED = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}\\p{Script=Thai}ー';
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const ASCII_PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const ANY_PART = new RegExp(
  `[${UNSPACED}]+|\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?(?:(?![${UNSPACED}])[\\p{Ll}\\p{Lo}\\p{Lm}\\p{M}])+|\\d+`,
  'gu',
);

/** Longer words are data, such as digests and encoded images. */
export const LONGEST_WORD = 64;

const ENDINGS: readonly (readonly [RegExp, string])[] = [
  [/ies$|ied$/, 'y'],
  [/([^su])s$/, '$1'],
  [/^(.{3,}[^p])ly$/, '$1'],
  [/^(.{3,})ification$/, '$1ify'],
  [/^(.{3,})i[sz]ation$/, '$1iz'],
  [/^(.{2,}[ts])ion$/, '$1'],
  [/^(.{4,})ment$/, '$1'],
  [/^(.*[aeiouy].*[^e])ed$/, '$1'],
  [/^(.*[aeiouy].+)ing$/, '$1'],
  [/^(.{4,}?)(er)+$/, '$1'],
  [/^(.{2,})e$/, '$1'],
  [/^(.{2,})([^aeiousf\d])\2$/, '$1$2'],
  [/^(.{4,})is$/, '$1iz'],
];

/** A light stemmer for English: `creates`, `creating` and `creation` all give `creat`. */
export function stem(word: string): string {
  if (word.length < 3 || word.length > LONGEST_WORD) return word;
  let rest = word;
  for (const [ending, replacement] of ENDINGS) rest = rest.replace(ending, replacement);
  return rest;
}

/** `parseHTTPHeader` gives `parse`, `http` and `header`; unspaced text gives its pairs of characters. */
export function partsOf(word: string): string[] {
  if (/^[\w$]*$/.test(word)) return (word.match(ASCII_PART) ?? []).map((part) => part.toLowerCase());
  return (word.match(ANY_PART) ?? []).flatMap((part) => {
    if (!IS_UNSPACED.test(part)) return [part.toLowerCase()];
    const characters = [...part];
    return characters.length < 2 ? characters : characters.slice(1).map((next, i) => characters[i] + next);
  });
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
  const terms = parts.filter((part) => (part.length > 1 || part > '\x7f') && !STOP_WORDS.has(part)).map(cachedStem);
  if (parts.length < 2 || parts.some((part) => IS_UNSPACED.test(part))) return terms;
  for (let at = 0; parts.length > 2 && at + 1 < parts.length; at++) terms.push(wholeTerm(parts.slice(at, at + 2)));
  terms.push(wholeTerm(parts));
  return terms;
}

/** The words of a text, as `wordsOf` sees them. */
export function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{N}_$]+/gu) ?? [];
}
