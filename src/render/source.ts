import type { Excerpt } from '../query/node.js';
import { clip } from './text.js';

/** Longer lines are data. */
const LONGEST_LINE = 240;

function indentOf(line: string): number {
  return line.slice(0, line.length - line.trimStart().length).replaceAll('\t', '    ').length;
}

/** Lines after their numbers, without their common indentation. Blank lines are empty. */
export function numberedLines(numbers: readonly number[], lines: readonly string[]): string[] {
  const indents = lines.filter((line) => line.trim()).map(indentOf);
  const common = indents.reduce((a, b) => Math.min(a, b), Infinity);
  // One space a level: the shape stays, at a fraction of the cost.
  const step = indents.reduce((least, indent) => (indent - common > 1 ? Math.min(least, indent - common) : least), 4);
  return lines.map((line, i) => {
    const depth = Math.ceil((indentOf(line) - common) / step);
    return line.trim() && `${numbers[i]} ${' '.repeat(depth)}${clip(line.trim(), LONGEST_LINE)}`;
  });
}

/** In statements that are never cut apart. Unless `isCompact`, exactly as it is indented, for a reader who may edit it. */
export function numberedStatements({ startLine, lines, statements }: Excerpt, isCompact = false): string[][] {
  const numbers = lines.map((_, i) => startLine + i);
  const numbered = isCompact
    ? numberedLines(numbers, lines)
    : lines.map((line, i) => `${numbers[i]}  ${clip(line, LONGEST_LINE)}`.trimEnd());
  return statements.map(([first, last]) => numbered.slice(first - startLine, last - startLine + 1).filter(Boolean));
}
