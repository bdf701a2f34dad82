// A file's code without what cannot change its behaviour: comments, documentation and spacing.
import type { Layout } from '../facts/layout.js';
import type { Span } from '../facts/source-text.js';

/** Enough of a symbol's documentation to know the string that holds it. */
const DOC_START = 20;

export function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
}

/** The strings that begin their line and hold a symbol's documentation, with their quotes. */
function docStrings(text: string, { strings }: Layout, docs: readonly string[]): Span[] {
  const starts = docs.filter(Boolean).map((doc) => squeezed(doc).slice(0, DOC_START));
  return strings.flatMap(({ start, end }) => {
    const lineStart = text.lastIndexOf('\n', start - 1) + 1;
    const opening = /^[ \t]*[a-z]?("""|'''|"|')/i.exec(text.slice(lineStart, start + 4));
    if (!opening?.[1]) return [];
    const from = lineStart + opening[0].length;
    const close = text.indexOf(opening[1], Math.max(from, end - opening[1].length));
    const content = squeezed(text.slice(from, close));
    const isDoc = close > from && starts.some((doc) => content.startsWith(doc));
    return isDoc ? [{ start: lineStart, end: close + opening[1].length }] : [];
  });
}

/** One entry for each line, empty where it has no code. Only inside strings are spaces kept. */
export function codeLines(text: string, layout: Layout, docs: readonly string[]): string[] {
  const [CODE, STRING, PROSE] = [0, 1, 2];
  const roles = new Uint8Array(text.length).fill(CODE);
  for (const { start, end } of layout.strings) roles.fill(STRING, start, end);
  for (const { start, end } of [...layout.comments, ...docStrings(text, layout, docs)]) roles.fill(PROSE, start, end);
  let offset = 0;
  return text.split('\n').map((line) => {
    const start = offset;
    offset += line.length + 1;
    const indent = line.length - line.trimStart().length;
    return line.replace(/[\s\S]/g, (character, at: number) => {
      const role = roles[start + at];
      const isKept = character > ' ' ? role !== PROSE : role === STRING && at >= indent && character !== '\r';
      return isKept ? character : '';
    });
  });
}
