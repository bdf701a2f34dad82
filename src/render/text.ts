// Small pieces of wording, and the guard that keeps control characters out of a terminal.

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const UNSAFE = /[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const UNSAFE_IN_JSON = /[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line that a terminal shows as it is. */
export function printable(text: string): string {
  return text.replace(UNSAFE, escaped);
}

export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSAFE_IN_JSON, escaped);
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 3).replace(/[\ud800-\udbff]$/, '')}...`;
}

/** `1 use`, `3 uses`. */
export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n} ${n === 1 ? noun : plural}`;
}

export type Optional = string | false | 0 | undefined;

/** Joins the parts that are present. */
export function join(parts: readonly Optional[], separator: string): string {
  return parts.filter(Boolean).join(separator);
}

/** As many items as fit in `room` characters, at least one, then `+7` for the rest. */
export function some<T>(items: readonly T[], room: number, show: (item: T) => string, separator = ', '): string {
  const shown: string[] = [];
  let length = 0;
  for (const item of items) {
    const text = show(item);
    length += text.length + separator.length;
    if (shown.length > 0 && length > room) break;
    shown.push(text);
  }
  return join([...shown, shown.length < items.length && `+${items.length - shown.length}`], separator);
}

/** In runs of `size`, for rows that hold several items. */
export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./:@+,=-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
