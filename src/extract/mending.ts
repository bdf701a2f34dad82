// Respells what a grammar does not know, only where it has failed, and only if that helps.
import type { Span } from '../facts/source-text.js';
import type { SyntaxTree } from './syntax.js';

/** A global pattern, and what its match becomes: a text of the same length. */
export type Mend = readonly [pattern: RegExp, respell: (found: string) => string];

/** A keyword as a name that is none. */
export const plainName = (word: string): string => `x${word.slice(1)}`;

/** Each error counts, however short. */
export const sizeOf = (errors: readonly Span[]): number =>
  errors.reduce((sum, { start, end }) => sum + 1 + end - start, 0);

/** Tells whether a span touches the lines of an error or those beside them, where the fault often is. */
export function nearErrors(text: string, errors: readonly Span[]): (span: Span) => boolean {
  const lineStart = (at: number): number => (at > 0 ? text.lastIndexOf('\n', at - 1) : -1);
  const lineEnd = (at: number): number => (text.includes('\n', at) ? text.indexOf('\n', at) : text.length);
  const regions: Span[] = [];
  for (const { start, end } of errors)
    if (end > (regions.at(-1)?.end ?? -1) || start < (regions.at(-1)?.start ?? 0))
      regions.push({ start: lineStart(lineStart(start)), end: lineEnd(lineEnd(end) + 1) });
  return (span) => regions.some(({ start, end }) => start < span.end && span.start < end);
}

export interface Parsed {
  text: string;
  tree: SyntaxTree;
}

type TryParse = (text: string) => SyntaxTree | undefined;

function improved(before: Parsed, mends: readonly Mend[], parse: TryParse): Parsed {
  const { errors } = before.tree;
  if (errors.length === 0) return before;
  const isNear = nearErrors(before.text, errors);
  let { text } = before;
  for (const [pattern, respell] of mends)
    text = text.replace(pattern, (found: string, ...rest: unknown[]) => {
      const start = rest.find((part) => typeof part === 'number') as number;
      return isNear({ start, end: start + found.length }) ? respell(found) : found;
    });
  const tree = text === before.text ? undefined : parse(text);
  return tree && sizeOf(tree.errors) < sizeOf(errors) ? { text, tree } : before;
}

/** All at once, which takes one parse and mends two faults under one error; then one by one, in case one does harm. */
export function mended(first: Parsed, mends: readonly Mend[], parse: TryParse): Parsed {
  const trees = new Map<string, SyntaxTree | undefined>();
  const parseOnce: TryParse = (text) => {
    if (!trees.has(text)) trees.set(text, parse(text));
    return trees.get(text);
  };
  const together = improved(first, mends, parseOnce);
  return together !== first ? together : mends.reduce((best, mend) => improved(best, [mend], parseOnce), first);
}
