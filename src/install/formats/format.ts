export type Keys = readonly string[];
export type Data = Record<string, unknown>;

/** Edits one entry of a file as text, leaving every other byte alone. Callers check each result with `parse`. */
export interface Format {
  name: string;
  /** Throws if the text is not a table of this format. */
  parse(text: string): Data;
  set(text: string, keys: Keys, value: unknown): string;
  remove(text: string, keys: Keys): string;
  /** Another program's entry of the same name, in a format that can hold both. */
  foreignEntry?(text: string, keys: Keys): unknown;
}

export function isTable(value: unknown): value is Data {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function asTable(value: unknown): Data {
  if (value === undefined || value === null) return {};
  if (isTable(value)) return value;
  throw new Error('its top level is not a table of settings');
}

export function valueAt(data: unknown, keys: Keys): unknown {
  return keys.reduce((value, key) => (isTable(value) ? value[key] : undefined), data);
}

export function nested(keys: Keys, value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

export function lineEndOf(text: string): string {
  return text.match(/\r?\n/)?.[0] ?? '\n';
}

export function spliced(text: string, from: number, to: number, insert = ''): string {
  return text.slice(0, from) + insert + text.slice(to);
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

/** Where the line's content ends, before its line break. */
export function lineEnd(text: string, at: number): number {
  const length = text.slice(at).search(/\r?\n/);
  return length < 0 ? text.length : at + length;
}

/** The blanks before `at`, if nothing else precedes it on its line. */
export function indentAt(text: string, at: number): string | undefined {
  const before = text.slice(lineStart(text, at), at);
  return /^[ \t]*$/.test(before) ? before : undefined;
}

/** Adds lines at the end, after an empty one. A text without a final line break stays without. */
export function withParagraph(text: string, lines: readonly string[]): string {
  const eol = lineEndOf(text);
  const paragraph = lines.join(eol);
  if (text === '') return paragraph + eol;
  return text.endsWith('\n') ? text + eol + paragraph + eol : text + eol + eol + paragraph;
}

/** Removes the lines from `from` to `to`, and the empty line that `withParagraph` puts before them. */
export function withoutParagraph(text: string, from: number, to: number): string {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  if (after === '') return before.replace(/(\r?\n){1,2}$/, '');
  return before.replace(/(?<=\n)\r?\n$/, '') + after.replace(/^\r?\n/, '');
}
