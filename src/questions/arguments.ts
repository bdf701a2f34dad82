// A question's arguments, described once. Each door spells them its own way, and all check them here.
import { UserError } from '../errors.js';
import { LONGEST_NAME } from '../query/lengths.js';
import { clip } from '../render/text.js';

export type Shape =
  | { type: 'text'; longest: number; choices?: readonly string[] }
  | { type: 'list'; longest: number; choices?: readonly string[]; isUsuallyOne?: boolean }
  | { type: 'integer'; least: number; most: number }
  | { type: 'flag' };

export type Argument<T = unknown> = Shape & {
  /** On the command line: `<symbol>`, `[files...]`, `-d, --depth <n>`. `|` separates a flag from its negation. */
  usage: string;
  about: string;
  isRequired?: boolean;
  /** Reads a list from standard input, and so gives the command a `--stdin`. */
  fromInput?(input: string): string[];
  /** Only carries the type. */
  value?: T;
};

export type Arguments = Record<string, Argument>;
type ValueOf<A> = A extends Argument<infer T> ? T : never;
type RequiredNames<S> = { [K in keyof S]: S[K] extends { isRequired: true } ? K : never }[keyof S];
export type ValuesOf<S> = { [K in RequiredNames<S>]: ValueOf<S[K]> } & { [K in keyof S]?: ValueOf<S[K]> };

export function text(usage: string, about: string, longest: number = LONGEST_NAME): Argument<string> {
  return { type: 'text', usage, about, longest };
}

export function choice<T extends string>(usage: string, about: string, choices: readonly T[]): Argument<T> {
  return { type: 'text', usage, about, longest: LONGEST_NAME, choices };
}

/** A single text will do for a list of one. */
export function list<T extends string = string>(usage: string, about: string, choices?: readonly T[]): Argument<T[]> {
  return { type: 'list', usage, about, longest: 4096, choices };
}

export function integer(usage: string, about: string, least: number, most: number): Argument<number> {
  return { type: 'integer', usage, about, least, most };
}

export function flag(usage: string, about: string): Argument<boolean> {
  return { type: 'flag', usage, about };
}

export function required<T>(argument: Argument<T>): Argument<T> & { isRequired: true } {
  return { ...argument, isRequired: true };
}

export const SYMBOL_FORMS = 'save, Repo.save, src/repo.ts:Repo.save, src/repo.ts:42 or "POST /login"';
export const SYMBOL: Argument<string> & { isRequired: true } = required(text('<symbol>', SYMBOL_FORMS));
export const SYMBOLS: Argument<string[]> & { isRequired: true } = required({
  type: 'list',
  usage: '<symbol...>',
  about: SYMBOL_FORMS,
  longest: LONGEST_NAME,
  isUsuallyOne: true,
});

function refusal(name: string, value: unknown, remedy: string): UserError {
  const given = value === undefined ? 'missing' : clip(JSON.stringify(value) ?? String(value), 80);
  return new UserError('bad-usage', `${name} is ${given}.`, remedy, 2);
}

function checkedText(name: string, value: unknown, { longest, choices }: Shape & { type: 'text' | 'list' }): string {
  if (typeof value !== 'string') throw refusal(name, value, 'Give a text.');
  if (choices && !choices.includes(value)) throw refusal(name, value, `Choose among ${choices.join(', ')}.`);
  if (value.length <= longest) return value;
  const reason = `${name} has ${value.length} characters, over the limit of ${longest}.`;
  throw new UserError('too-long', reason, 'Give a shorter one.', 2);
}

function checked(name: string, value: unknown, shape: Shape): unknown {
  switch (shape.type) {
    case 'text':
      return checkedText(name, value, shape);
    case 'list':
      return [value].flat().map((item) => checkedText(name, item, shape));
    case 'integer':
      if (Number.isInteger(value) && Number(value) >= shape.least && Number(value) <= shape.most) return value;
      throw refusal(name, value, `Give a whole number from ${shape.least} to ${shape.most}.`);
    case 'flag':
      if (typeof value === 'boolean') return value;
      throw refusal(name, value, 'Give true or false.');
  }
}

/** `spell` gives an argument's name as this door's user wrote it. */
export function checkArguments<S extends Arguments>(
  accepted: S,
  given: object,
  spell: (name: string) => string = (name) => name,
): ValuesOf<S> {
  const values: Record<string, unknown> = { ...given };
  const unknown = Object.keys(values).find((name) => values[name] !== undefined && !Object.hasOwn(accepted, name));
  if (unknown !== undefined) {
    const remedy = `The arguments are ${Object.keys(accepted).join(', ')}.`;
    throw new UserError('bad-usage', `There is no argument "${clip(unknown, 80)}".`, remedy, 2);
  }
  for (const [name, argument] of Object.entries(accepted)) {
    if (values[name] !== undefined || argument.isRequired) values[name] = checked(spell(name), values[name], argument);
  }
  return values as ValuesOf<S>;
}
