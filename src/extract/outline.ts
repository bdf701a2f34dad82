// A file's statements and members, told by brackets and indentation alone, for where its grammar has failed.
import type { Span } from '../facts/source-text.js';
import { isString } from './layout.js';
import { Respelling } from './respelling.js';
import type { SyntaxTree } from './syntax.js';

/** Whole lines: a first one, those nested below it, and those that close it or carry it on, such as `} else {`. */
export interface Block extends Span {
  end: number;
  children: Block[];
}

interface Line extends Span {
  indent: number;
  /** The fewest brackets that are open anywhere in it. */
  depth: number;
  /** It closes a bracket of an earlier line. */
  closes: boolean;
  /** It belongs to an earlier line of its own indentation. */
  continues: boolean;
}

const CONTINUATION = /^([)\]{}>]|<\/|\/>|@?(end|else|elif|elsif|except|catch|finally|rescue|ensure)\b)/;
/** Stands for the characters of a string, so that no line seems to start inside one. */
const FILLER = '_';

function codeOf(text: string, { comments, marked }: SyntaxTree): string {
  const edits = new Respelling(text);
  for (const { start, end } of comments) edits.replace(start, end);
  for (const { type, start, end } of marked) {
    const written = isString(type) ? text.slice(start, end) : '';
    if (written.trim()) edits.replace(start, end, FILLER.repeat(written.trimEnd().length));
  }
  return edits.toString();
}

/** Where brackets do not pair up, as in code that is being typed, only indentation counts. */
function linesOf(code: string): Line[] {
  const lines: Line[] = [];
  let open = 0;
  let isPaired = true;
  for (const { 1: margin = '', 2: rest = '', index: start } of code.matchAll(/^([ \t]*)(\S.*)/gm)) {
    const before = open;
    let depth = open;
    for (const [bracket] of rest.matchAll(/[()[\]{}]/g)) {
      open += '([{'.includes(bracket) ? 1 : -1;
      depth = Math.min(depth, open);
    }
    isPaired &&= depth >= 0;
    const indent = margin.replaceAll('\t', '        ').length;
    lines.push({ start, end: start, indent, depth, closes: depth < before, continues: CONTINUATION.test(rest) });
  }
  return lines.map((line, i) => ({
    ...line,
    end: lines[i + 1]?.start ?? code.length,
    ...(isPaired && open === 0 ? {} : { depth: 0, closes: false }),
  }));
}

/** Negative if `line` stands outside the block that `head` starts, zero if beside it. */
function nesting(line: Line, head: Line): number {
  return line.depth - head.depth || (line.closes ? 0 : line.indent - head.indent);
}

export function outlineOf(text: string, tree: SyntaxTree): Block[] {
  const top: Block[] = [];
  const open: { head: Line; block: Block }[] = [];
  for (const line of linesOf(codeOf(text, tree))) {
    let last = open.at(-1);
    for (; last && nesting(line, last.head) < 0; last = open.at(-1)) open.pop();
    const isBeside = last !== undefined && nesting(line, last.head) === 0;
    if (!isBeside || !(line.closes || line.continues)) {
      if (isBeside) open.pop();
      const block = { start: line.start, end: line.end, children: [] };
      (open.at(-1)?.block.children ?? top).push(block);
      open.push({ head: line, block });
    }
    for (const { block } of open) block.end = line.end;
  }
  return top;
}
