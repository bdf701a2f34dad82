import { InvalidArgumentError, Option } from 'commander';

/** Parses a whole number within bounds. */
export function integer(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** Parses a list with commas; the option may also be repeated. */
export function listOf<T extends string>(choices: readonly T[]): (text: string, before?: T[]) => T[] {
  return (text, before = []) => {
    const items = text.split(',').map((item) => item.trim()) as T[];
    if (items.every((item) => choices.includes(item))) return [...before, ...items];
    throw new InvalidArgumentError(`Choose among ${choices.join(', ')}.`);
  };
}

export function workersOption(): Option {
  return new Option('--workers <n>', 'threads that parse (default: by the cores and the work)').argParser(
    integer(1, 64),
  );
}
