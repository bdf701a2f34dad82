// Takes directives out of the text, keeping every position. All branches of a conditional are kept where they can
// stand one after another; where they cannot, as when each opens the same brace, they take turns.
import { Respelling } from '../../extract/respelling.js';
import type { Span } from '../../facts/source-text.js';

export interface Directive extends Span {
  word: string;
  /** Where what follows the word starts. */
  rest: number;
  /** The conditions under which it stands, outermost first. Set for a live one. */
  conditions?: Directive[];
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

const isDeadBranch = (text: string, { word, rest, end }: Directive): boolean =>
  /^(el)?if$/.test(word) && /^\s*0\s*(\/[/*]|$)/.test(text.slice(rest, end));

/** Those that are no conditions, and stand under no `#if 0`. */
export function liveDirectives(text: string, all = directivesIn(text)): Directive[] {
  const live: Directive[] = [];
  const open: Directive[] = [];
  for (const directive of all) {
    const { word } = directive;
    if (word === 'endif' || word.startsWith('el')) open.pop();
    if (word.startsWith('if') || word.startsWith('el')) open.push(directive);
    else if (word !== 'endif' && !open.some((condition) => isDeadBranch(text, condition)))
      live.push({ ...directive, conditions: [...open] });
  }
  return live;
}

export function includeIn(
  text: string,
  { word, rest, end }: Directive,
): { path: string; start: number; isAngled: boolean } | undefined {
  const [written, open, path] =
    (/^(include|import)/.test(word) && /^\s*([<"])([^>"\n]+)/.exec(text.slice(rest, end))) || [];
  return written && path ? { path, start: rest + written.length - path.length, isAngled: open === '<' } : undefined;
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

/** Blanks what cannot be kept of a finished conditional, and gives the branches that take turns, or the first. */
function settle(branches: readonly Branch[], edits: Respelling, turn: number): { kept?: Branch; rivals: Branch[] } {
  const live = branches.filter(({ isDead }) => !isDead);
  const standAlone = live.every(({ open, last }) => open === 0 && ';},:'.includes(last));
  const kept = (standAlone ? undefined : live[turn]) ?? live[0];
  for (const branch of branches)
    if (branch.isDead || (!standAlone && branch !== kept)) edits.replace(branch.start, branch.end);
  return { kept, rivals: standAlone ? [] : live };
}

export interface Preprocessed {
  code: string;
  directives: Directive[];
  /** For each conditional whose branches take turns, those branches. */
  turns: Span[][];
}

export function preprocess(text: string, turn = 0): Preprocessed {
  const edits = new Respelling(text);
  const turns: Span[][] = [];
  const directives = directivesIn(text);
  const open: Branch[][] = [];
  let at = 0;
  for (const directive of directives) {
    const { word, start, end } = directive;
    const current = open.at(-1)?.at(-1);
    if (current) tally(current, text.slice(at, start));
    edits.replace(start, end);
    at = end;
    const isDead = isDeadBranch(text, directive);
    const branch = { start: end, end, isDead, open: 0, last: '' };
    if (current && (word === 'endif' || word.startsWith('el'))) current.end = start;
    if (word.startsWith('if')) open.push([branch]);
    else if (word.startsWith('el')) open.at(-1)?.push(branch);
    else if (word === 'endif') {
      const { kept, rivals } = settle(open.pop() ?? [], edits, turn);
      if (rivals.length > 1) turns.push(rivals);
      const outer = open.at(-1)?.at(-1);
      if (kept && outer) Object.assign(outer, { open: outer.open + kept.open, last: kept.last || outer.last });
    }
  }
  return { code: directives.length > 0 ? edits.toString() : text, directives: liveDirectives(text, directives), turns };
}
