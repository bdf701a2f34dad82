// Takes directives out of the text, keeping every position. All branches of a conditional are kept where they can
// stand one after another; where they cannot, as when each opens the same brace, only the first is.
import type { Span } from '../../facts/source-text.js';

export interface Directive extends Span {
  word: string;
  /** Where what follows the word starts. */
  rest: number;
}

/** Edits of a text that change no position. */
export class Respelling {
  private readonly edits: { start: number; end: number; text: string }[] = [];

  constructor(readonly text: string) {}

  /** Blanks a range, and writes `text` at its start. An edit that starts inside another is void. */
  replace(start: number, end: number, text = ''): void {
    this.edits.push({ start, end, text });
  }

  toString(): string {
    const parts: string[] = [];
    let at = 0;
    for (const { start, end, text } of this.edits.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start < at) continue;
      const blanked = this.text.slice(start + text.length, end).replace(/[^\n]+/g, (line) => ' '.repeat(line.length));
      parts.push(this.text.slice(at, start), text, blanked);
      at = end;
    }
    return parts.join('') + this.text.slice(at);
  }
}

export const COMMENT = String.raw`\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))`;
export const QUOTED = String.raw`R"(?<fence>\w{0,16})\([\s\S]*?(?:\)\k<fence>"|$(?![\s\S]))|"(?:[^"\\\n]|\\[\s\S])*"?|(?<!\d)'(?:[^'\\\n]|\\.){1,10}'`;
const DIRECTIVE_OR_SKIPPED = new RegExp(String.raw`^[ \t]*#[ \t]*(?<word>\w*)|${COMMENT}|${QUOTED}`, 'gm');
const IN_DIRECTIVE = /\\\n|\/\*[\s\S]*?(?:\*\/|$)|\/\/[^\n]*|"(?:[^"\\\n]|\\[\s\S])*"|\n/g;
const NOT_CODE = new RegExp(`${COMMENT}|${QUOTED}`, 'g');

function endOfDirective(text: string, from: number): number {
  IN_DIRECTIVE.lastIndex = from;
  for (let match = IN_DIRECTIVE.exec(text); match; match = IN_DIRECTIVE.exec(text))
    if (match[0] === '\n') return match.index;
  return text.length;
}

function directivesIn(text: string): Directive[] {
  const found: Directive[] = [];
  DIRECTIVE_OR_SKIPPED.lastIndex = 0;
  for (let match = DIRECTIVE_OR_SKIPPED.exec(text); match; match = DIRECTIVE_OR_SKIPPED.exec(text)) {
    const word = match.groups?.word;
    if (word === undefined) continue;
    const rest = DIRECTIVE_OR_SKIPPED.lastIndex;
    DIRECTIVE_OR_SKIPPED.lastIndex = endOfDirective(text, rest);
    found.push({ word, start: match.index, rest, end: DIRECTIVE_OR_SKIPPED.lastIndex });
  }
  return found;
}

interface Branch extends Span {
  end: number;
  isDead: boolean;
  /** Brackets left open, and the last character of code. */
  open: number;
  last: string;
}

function tally(branch: Branch, code: string): void {
  const plain = code.replace(NOT_CODE, (found) => (found.startsWith('/') ? '' : '0'));
  for (const [mark] of plain.matchAll(/[{}()]/g)) branch.open += mark === '{' || mark === '(' ? 1 : -1;
  branch.last = plain.trimEnd().at(-1) ?? branch.last;
}

/** Blanks what cannot be kept of a finished conditional, and gives the branch that speaks for it. */
function settle(branches: readonly Branch[], edits: Respelling): Branch | undefined {
  const live = branches.filter(({ isDead }) => !isDead);
  const standAlone = live.every(({ open, last }) => open === 0 && ';},:'.includes(last));
  for (const branch of branches)
    if (branch.isDead || (!standAlone && branch !== live[0])) edits.replace(branch.start, branch.end);
  return live[0];
}

export function preprocess(text: string): { code: string; directives: Directive[] } {
  const edits = new Respelling(text);
  const directives = directivesIn(text);
  const open: Branch[][] = [];
  const live: Directive[] = [];
  let at = 0;
  for (const directive of directives) {
    const { word, start, end } = directive;
    const current = open.at(-1)?.at(-1);
    if (current) tally(current, text.slice(at, start));
    edits.replace(start, end);
    at = end;
    const isDead = /^(el)?if$/.test(word) && /^\s*0\s*(\/[/*]|$)/.test(text.slice(directive.rest, end));
    const branch = { start: end, end, isDead, open: 0, last: '' };
    if (current && (word === 'endif' || word.startsWith('el'))) current.end = start;
    if (word.startsWith('if')) open.push([branch]);
    else if (word.startsWith('el')) open.at(-1)?.push(branch);
    else if (word === 'endif') {
      const kept = settle(open.pop() ?? [], edits);
      const outer = open.at(-1)?.at(-1);
      if (kept && outer) Object.assign(outer, { open: outer.open + kept.open, last: kept.last || outer.last });
    } else if (!current?.isDead) live.push(directive);
  }
  return { code: directives.length > 0 ? edits.toString() : text, directives: live };
}
