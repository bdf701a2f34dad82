import type { Span } from '../../facts/source-text.js';

export interface Token extends Span {
  /** `name`, `number`, `text`, `include`, `eof`, or else the reserved word or operator itself. */
  type: string;
  /** A word in lower case, the content of a string, or the path of an include. */
  word: string;
}

export const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

const RESERVED =
  words(`and array as asm begin case class const constructor destructor dispinterface div do downto else end
  except exports file finalization finally for function goto if implementation in inherited initialization interface is
  label mod nil not object of or packed procedure property raise record repeat resourcestring set shl shr then threadvar
  to try type until uses var while with xor`);
const LEXEME =
  /(\/\/[^\n]*|\{[^}]*\}?|\(\*[\s\S]*?(?:\*\)|$))|('''\r?\n[\s\S]*?(?:'''|$)|'[^'\n]*'?|#\$?[\da-f]+)|(&?[a-z_\u00c0-\ufefe\ufffd][\w\u00c0-\ufefe\ufffd]*)|(\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?|[$%&][\da-f_]+)|[:+\-*/<>]=|<>|\.\.|\S/gi;
const DIRECTIVE = /^(?:\{|\(\*)\$(\w+)\s*([^}*]*)/;
/** After these, a further declaration or statement can stand. */
const BOUNDARIES = words(`; , begin interface implementation var const type uses try finally except repeat of
  initialization finalization private protected public published`);
const OPENERS = words('( [ begin try case record asm repeat');
const CLOSERS = words(') ] end until');
const HEADINGS = words('procedure function constructor destructor');
const BODIES = words('begin asm external forward end');

interface Conditional {
  /** Whether the text around it is dropped. */
  isInDropped: boolean;
  hasKept: boolean;
  firstToken: number;
  balance: number;
}

/**
 * Every branch of a conditional is kept where they can follow one another, as whole declarations or statements can.
 * Of branches that are parts of one, only the first is kept.
 */
class Branches {
  isDropped = false;
  private readonly open: Conditional[] = [];
  private balance = 0;
  private isInInterface = false;
  private lastHeading = -1;

  constructor(private readonly tokens: Token[]) {}

  add(token: Token): void {
    const { type, word } = token;
    const [before, last] = [this.tokens.at(-2)?.type, this.tokens.at(-1)?.type];
    const isTypeStart = last === '=' && (type === 'class' || type === 'interface' || type === 'object');
    if (OPENERS.has(type) || isTypeStart) this.balance++;
    else if (CLOSERS.has(type) || (before === '=' && last === 'class' && (type === ';' || type === 'of')))
      this.balance--;
    if (type === 'implementation' || (type === 'interface' && !isTypeStart)) this.isInInterface = type === 'interface';
    if (HEADINGS.has(type) && last !== '=' && last !== ':' && !this.isInInterface)
      this.lastHeading = this.tokens.length;
    else if (BODIES.has(word)) this.lastHeading = -1;
    this.tokens.push(token);
  }

  directive(name: string, condition: string): void {
    const top = this.open.at(-1);
    if (/^if(n?def|opt)?$/.test(name)) {
      const isNever = name === 'if' && /^(0|false)$/i.test(condition);
      this.open.push({
        isInDropped: this.isDropped,
        hasKept: !isNever,
        firstToken: this.tokens.length,
        balance: this.balance,
      });
      this.isDropped ||= isNever;
    } else if (top && (name === 'else' || name === 'elseif')) {
      this.isDropped = top.isInDropped || (top.hasKept && !this.isWhole(top));
      top.hasKept = true;
    } else if (top && (name === 'endif' || name === 'ifend')) {
      this.isDropped = top.isInDropped;
      this.open.pop();
    }
  }

  private isWhole({ firstToken, balance }: Conditional): boolean {
    if (firstToken === this.tokens.length) return true;
    const [before, first, last] = [this.tokens[firstToken - 1], this.tokens[firstToken], this.tokens.at(-1)];
    const isListItem = before?.type === 'uses' || before?.type === ',' || first?.type === ',';
    if (isListItem) return last?.type !== ';' && balance === 0 && this.balance === 0;
    const isAtBoundary = !before || BOUNDARIES.has(before.word);
    return isAtBoundary && last?.type === ';' && balance === this.balance && this.lastHeading < firstToken;
  }
}

export interface Scanned {
  tokens: Token[];
  comments: Span[];
  includes: Token[];
}

export function scan(text: string): Scanned {
  const scanned: Scanned = { tokens: [], comments: [], includes: [] };
  const branches = new Branches(scanned.tokens);
  for (const match of text.matchAll(LEXEME)) {
    const [all, comment, quoted, name, number] = match;
    const [start, end] = [match.index, match.index + all.length];
    const last = scanned.tokens.at(-1);
    if (comment) {
      const [, written, rest = ''] = DIRECTIVE.exec(comment) ?? [];
      const [directive, argument] = [written?.toLowerCase(), rest.trim()];
      if (!directive) scanned.comments.push({ start, end });
      else if (directive !== 'i' && directive !== 'include') branches.directive(directive, argument);
      else if (!/^[-+]|^$/.test(argument)) {
        const path = argument.replaceAll("'", '').replaceAll('\\', '/');
        if (!path.startsWith('%'))
          scanned.includes.push({ type: 'include', word: /\.\w+$/.test(path) ? path : `${path}.inc`, start, end });
        // It may stand for a value.
        if (!branches.isDropped && last && /^:?=$/.test(last.type))
          branches.add({ type: 'nil', word: 'nil', start, end });
      }
    } else if (branches.isDropped) continue;
    else if (quoted) {
      const word = quoted[0] === '#' ? ' ' : quoted.slice(1, -1);
      if (last?.type !== 'text' || last.end !== start) branches.add({ type: 'text', word, start, end });
      else Object.assign(last, { word: last.word + (quoted[0] === text[start - 1] ? "'" : '') + word, end });
    } else if (name) {
      const word = name.toLowerCase();
      const isReserved = RESERVED.has(word) && (last?.type !== '.' || last.end !== start);
      branches.add({ type: isReserved ? word : 'name', word: word.replace('&', ''), start, end });
    } else branches.add({ type: number ? 'number' : all, word: all, start, end });
  }
  return scanned;
}
