// Puts an entry into a text and takes it out again. Every result is parsed and compared before it is accepted.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Data, type Format, isTable, type Keys, spliced, valueAt } from './formats/format.js';

/** What it takes to reverse an edit, without a copy of the file and its secrets. */
export interface Undo {
  /** Of the text as the edit left it. */
  digest: string;
  at: number;
  inserted: string;
  removed: string;
  /** How many of the entry's keys were there before. */
  depth: number;
  /** The entry that was replaced. */
  previous?: unknown;
}

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The data apart from the entry, and from any table that holds nothing else. */
function apart(data: Data, [key = '', ...rest]: Keys): Data {
  const { [key]: value, ...others } = data;
  const inner = isTable(value) && rest.length > 0 ? apart(value, rest) : undefined;
  return inner && Object.keys(inner).length > 0 ? { ...others, [key]: inner } : others;
}

function firstSound(format: Format, text: string, keys: Keys, entry: unknown, attempts: (() => string)[]): string {
  const others = apart(format.parse(text), keys);
  for (const attempt of attempts) {
    try {
      const edited = attempt();
      const data = format.parse(edited);
      if (isDeepStrictEqual(apart(data, keys), others) && isDeepStrictEqual(valueAt(data, keys), entry)) return edited;
    } catch {
      // The next attempt may do.
    }
  }
  throw new Error('it is laid out in a way that cannot be edited safely');
}

export function withEntry(format: Format, text: string, keys: Keys, entry: unknown): { text: string; undo: Undo } {
  const data = format.parse(text);
  const proposal = format.set(text, keys, entry);
  const edited = firstSound(format, text, keys, entry, [() => proposal]);
  const shorter = Math.min(text.length, edited.length);
  let [at, tail] = [0, 0];
  while (at < shorter && text[at] === edited[at]) at++;
  while (at + tail < shorter && text.at(-tail - 1) === edited.at(-tail - 1)) tail++;
  const undo = {
    digest: digestOf(edited),
    at,
    inserted: edited.slice(at, edited.length - tail),
    removed: text.slice(at, text.length - tail),
    depth: keys.filter((_, last) => valueAt(data, keys.slice(0, last + 1)) !== undefined).length,
    previous: valueAt(data, keys),
  };
  return { text: edited, undo };
}

/** Gives back the very bytes if nothing else has changed since, and otherwise keeps what has. */
export function withoutEntry(format: Format, text: string, keys: Keys, undo?: Undo): string {
  if (undo?.digest === digestOf(text)) return spliced(text, undo.at, undo.at + undo.inserted.length, undo.removed);
  const foreign = format.foreignEntry?.(text, keys);
  if (foreign !== undefined) return firstSound(format, text, keys, foreign, [() => format.remove(text, keys)]);
  const data = format.parse(text);
  const holdsOnlyOurs = (length: number): boolean =>
    Object.keys(apart(valueAt(data, keys.slice(0, length)) as Data, keys.slice(length))).length === 0;
  let length = keys.length;
  while (undo && length - 1 > undo.depth && holdsOnlyOurs(length - 1)) length--;
  const reverse = (): string => {
    const at = undo?.inserted ? text.indexOf(undo.inserted) : -1;
    if (!undo || at < 0) throw new Error('the entry has been edited');
    return spliced(text, at, at + undo.inserted.length, undo.removed);
  };
  const anew =
    undo?.previous === undefined
      ? [() => format.remove(text, keys.slice(0, length)), () => format.remove(text, keys)]
      : [() => format.set(text, keys, undo.previous)];
  return firstSound(format, text, keys, undo?.previous, [reverse, ...anew]);
}
