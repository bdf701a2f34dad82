// Which lines of source do something, as against those that only speak of it or close a block.
import { spanAt } from '../facts/layout.js';
import type { Graph } from '../query/ask.js';

const PUNCTUATION = /^[\s()[\]{};,<>/]*(end|else)?[\s{};]*$/;
const OPEN_END = /([([,=.+\\]|&&|\|\||=>|(\w|[(=,:] ?|return )\{)$/;
const OPEN_START = /^(\.\w|[?:+] |\?\.|->|&&|\|\|)/;

/** Whether a trimmed line goes on with the expression on the one before. A block's first statement does not. */
export function continues(before: string, line: string): boolean {
  return OPEN_END.test(before.slice(-10)) || OPEN_START.test(line);
}

/** A line that is blank, or only closes or continues what is around it. */
export function isPunctuation(line: string): boolean {
  return PUNCTUATION.test(line);
}

const OPENS_BLOCK = /:\s*\n\s*\w?("""|''')/;

/** Tells whether a line is prose: its first and its last word lie in one comment, or in one string. With `keepsText`, of
 * strings only one that opens a block counts, which is documentation. */
export function proseIn({ sources }: Graph, path: string, keepsText = false): (line: number) => boolean {
  const lines = sources.rawLines(path);
  const { comments, strings } = sources.layout(path);
  const starts = [0];
  return (line) => {
    while (starts.length < line) starts.push((starts.at(-1) as number) + (lines[starts.length - 1]?.length ?? 0) + 1);
    const text = lines[line - 1] ?? '';
    const start = starts[line - 1] ?? 0;
    const word = text.search(/\w\w/);
    const first = start + (word < 0 ? Math.max(0, text.search(/\S/)) : word);
    const string = spanAt(strings, first);
    const isText =
      keepsText &&
      string &&
      !OPENS_BLOCK.test(sources.raw(path).slice(Math.max(0, string.start - 80), string.start + 3));
    const span = spanAt(comments, first) ?? (isText ? undefined : string);
    return span !== undefined && !/\w/.test(text.slice(span.end - start));
  };
}
