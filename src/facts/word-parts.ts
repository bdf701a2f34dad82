// How text falls into words, and a word into its parts.

/** Scripts written without spaces, which are matched by pairs of characters. */
const UNSPACED = '\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}\\p{Script=Thai}ー';
const ASCII_WORD = /^[\w$]*$/;
const ASCII_PART = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;

let unicodePatterns: Record<'unspaced' | 'part' | 'word' | 'letter', RegExp> | undefined;

/** Made on first use: they take tens of milliseconds in each thread, and most code is ASCII. */
function unicode(): NonNullable<typeof unicodePatterns> {
  const letter = '[\\p{L}\\p{M}\\p{N}_$]';
  unicodePatterns ??= {
    unspaced: new RegExp(`^[${UNSPACED}]`, 'u'),
    part: new RegExp(
      `[${UNSPACED}]+|\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?(?:(?![${UNSPACED}])[\\p{Ll}\\p{Lo}\\p{Lm}\\p{M}])+|\\d+`,
      'gu',
    ),
    word: new RegExp(`${letter}+`, 'gu'),
    letter: new RegExp(letter, 'u'),
  };
  return unicodePatterns;
}

export const isUnspaced = (part: string): boolean => part > '\x7f' && unicode().unspaced.test(part);

/** Whether this character can stand in a word. */
export function isLetter(character: string): boolean {
  return (character > '\x7f' ? unicode().letter : ASCII_WORD).test(character);
}

/** `parseHTTPHeader` gives `parse`, `http` and `header`; unspaced text gives its pairs of characters. */
export function partsOf(word: string): string[] {
  if (ASCII_WORD.test(word)) return (word.match(ASCII_PART) ?? []).map((part) => part.toLowerCase());
  return (word.match(unicode().part) ?? []).flatMap((part) => {
    if (!isUnspaced(part)) return [part.toLowerCase()];
    const characters = [...part];
    return characters.length < 2 ? characters : characters.slice(1).map((next, i) => characters[i] + next);
  });
}

/** The words of a text, as the index sees them. */
export function wordsIn(text: string): string[] {
  return text.match(/^[\t\n -~]*$/.test(text) ? /[\w$]+/g : unicode().word) ?? [];
}

/** Prose without spaces runs straight into the names that it quotes. Those names are words too. */
export function withQuotedNames(words: string): string {
  if (!/[\u0e00-\ud7ff]/.test(words)) return words;
  const mixed = words.split(' ').filter((word) => /[\u0e00-\ud7ff]/.test(word));
  return [words, ...new Set(mixed.flatMap((word) => word.match(/[\w$]+/g) ?? []))].join(' ');
}
