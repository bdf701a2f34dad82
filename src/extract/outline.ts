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

const CONTINUATION = /^([)\]{}>]|<\/|\/>|@?(end|else|elif|elsif|except|catch|finally|rescue|ensure)\b|when (?!.*\{))/;
/** An ordinary string that passes its line's end may have lost its closing quote, and hold code. */
const RUNAWAY_STRING = /^@?(["'])(?!\1)(?:[^\n\\]|\\.)*\n/;
/** Stands for the characters of a string, so that no line seems to start inside one. */
const FILLER = '_';

function codeOf(text: string, { comments, marked }: SyntaxTree): string {
  const edits = new Respelling(text);
  for (const { start, end } of comments) edits.replace(start, end);
  for (const { type, start, end } of marked) {
    const written = isString(type) ? text.slice(start, end) : '';
    if (written.trim() && !RUNAWAY_STRING.test(written))
      edits.replace(start, end, FILLER.repeat(written.trimEnd().length));
  }
  return edits.toString();
}

/** Matches the lines that open and close what has no brackets, and whose members need not be indented. */
export type Sections = readonly [opening: RegExp, closing: RegExp];

type Depth = Pick<Line, 'depth' | 'closes'>;

/** Undefined if the brackets do not pair up, as in code that is being typed. */
function depthsByBrackets(lines: readonly string[]): Depth[] | undefined {
  let open = 0;
  const depths = lines.map((line) => {
    const before = open;
    let depth = open;
    for (const [bracket] of line.matchAll(/[()[\]{}]/g)) {
      open += '([{'.includes(bracket) ? 1 : -1;
      depth = Math.min(depth, open);
    }
    return { depth, closes: depth < before };
  });
  return open === 0 && depths.every(({ depth }) => depth >= 0) ? depths : undefined;
}

function depthsBy(lines: readonly string[], opens: (at: number) => boolean, closes: (at: number) => boolean): Depth[] {
  let open = 0;
  return lines.map((_, at) => {
    if (open > 0 && closes(at)) return { depth: --open, closes: true };
    return { depth: opens(at) ? open++ : open, closes: false };
  });
}

/** Without brackets to go by, only a namespace whose members start at the margin adds to what indentation tells. */
function depthsByMargin(lines: readonly string[]): Depth[] {
  const opens = (at: number): boolean =>
    /^\w[^(]*\{\s*$/.test(lines[at] ?? '') && /^\w(?!.*:\s*$)/.test(lines[at + 1] ?? '');
  const closes = (at: number): boolean =>
    /^\}\s*$/.test(lines[at] ?? '') && /^\S(?!.*\{\s*$)/.test(lines[at - 1] ?? '');
  return depthsBy(lines, opens, closes);
}

function linesOf(code: string, sections: Sections | undefined): Line[] {
  const matches = [...code.matchAll(/^([ \t]*)(\S.*)/gm)];
  const lines = matches.map(([line]) => line);
  const matching = (pattern: RegExp | undefined) => (at: number) => pattern?.test(lines[at] ?? '') ?? false;
  const own = depthsByBrackets(lines) ?? depthsByMargin(lines);
  const outer = depthsBy(lines, matching(sections?.[0]), matching(sections?.[1]));
  return matches.map(({ 1: margin = '', 2: rest = '', index: start }, at) => ({
    start,
    end: matches[at + 1]?.index ?? code.length,
    indent: margin.replaceAll('\t', '        ').length,
    depth: (own[at]?.depth ?? 0) + (outer[at]?.depth ?? 0),
    closes: Boolean(own[at]?.closes || outer[at]?.closes),
    continues: CONTINUATION.test(rest),
  }));
}

/** Negative if `line` stands outside the block that `head` starts, zero if beside it. */
function nesting(line: Line, head: Line): number {
  return line.depth - head.depth || (line.closes ? 0 : line.indent - head.indent);
}

export function outlineOf(text: string, tree: SyntaxTree, sections?: Sections): Block[] {
  const top: Block[] = [];
  const open: { head: Line; block: Block }[] = [];
  for (const line of linesOf(codeOf(text, tree), sections)) {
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
