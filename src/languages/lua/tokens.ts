import type { FactsBuilder } from '../../facts/builder.js';
import type { Span } from '../../facts/source-text.js';

export interface Token extends Span {
  /** `name`, `number`, `string`, `eof`, a part of an interpolated string, or else the keyword or operator itself. */
  type: string;
  /** Of a string, what stands between its quotes. */
  text: string;
}

const KEYWORDS = new Set(
  'and break do else elseif end false for function if in local nil not or repeat return then true until while'.split(
    ' ',
  ),
);
const SPACE = /\s*/y;
const NAME = /[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*/y;
const NUMBER = /0[xX](?:[pP][+-]|[\w.])*|\.?\d(?:[eE][+-]|\w|\.(?!\.))*/y;
const OPERATOR = /\.\.[.=]?|\/\/=?|::|->|[-+*/%^=~<>]=|./sy;
const LONG_BRACKET = /\[=*\[/y;
/** Deeper code is generated. The limit bounds the stack of the parser, and of whatever walks its tree. */
export const DEEPEST_NESTING = 200;

/** The tokens of a file in either dialect, and a place among them. */
export class Tokens {
  private readonly list: Token[] = [];
  private readonly eof: Token;
  private depth = 0;
  position = 0;

  constructor(readonly facts: FactsBuilder) {
    const { length } = facts.source.text;
    this.eof = { type: 'eof', text: '', start: length, end: length };
    this.scan(facts.source.text);
  }

  /** Where the last token that was taken ends. */
  get end(): number {
    return this.list[this.position - 1]?.end ?? 0;
  }

  peek(ahead = 0): Token {
    return this.list[this.position + ahead] ?? this.eof;
  }

  at(type: string, ahead = 0): boolean {
    return this.peek(ahead).type === type;
  }

  next(): Token {
    const token = this.peek();
    if (token !== this.eof) this.position++;
    return token;
  }

  take(type: string): Token | undefined {
    return this.at(type) ? this.next() : undefined;
  }

  expect(type: string): Token | undefined {
    if (!this.at(type)) this.complain();
    return this.take(type);
  }

  complain(what = 'syntax error'): void {
    this.facts.problem ??= `${what} at line ${this.facts.source.lineAt(this.peek().start)}`;
  }

  /** `parse`, one level down; past the limit, `instead`. */
  nested<T>(instead: T, parse: () => T): T {
    if (this.depth >= DEEPEST_NESTING) {
      this.complain(`nested deeper than the limit of ${DEEPEST_NESTING}`);
      return instead;
    }
    this.depth++;
    const result = parse();
    this.depth--;
    return result;
  }

  private scan(text: string): void {
    const comments: Span[] = [];
    /** For each open brace, whether it is a hole in a string. */
    const braces: boolean[] = [];
    const match = (pattern: RegExp, at: number): string => {
      pattern.lastIndex = at;
      return pattern.exec(text)?.[0] ?? '';
    };
    const find = (mark: string, from: number): number => {
      const found = text.indexOf(mark, from);
      return found < 0 ? text.length : found;
    };
    const push = (type: string, start: number, end: number, quote = 0): number => {
      this.list.push({ type, text: text.slice(start + quote, end - quote), start, end: Math.min(end, text.length) });
      return end;
    };
    const closing = (from: number, marks: string): number => {
      let at = from;
      for (; at < text.length && text[at] !== '\n' && !marks.includes(text[at] as string); at++) {
        if (text[at] !== '\\') continue;
        at++;
        if (text[at] === 'z') at += match(SPACE, at + 1).length;
        else if (text[at] === '\r') at++;
      }
      return at;
    };
    let at = text.startsWith('#') ? find('\n', 0) : 0;
    for (at += match(SPACE, at).length; at < text.length; at += match(SPACE, at).length) {
      const char = text[at] as string;
      const isComment = char === '-' && text[at + 1] === '-';
      const long = isComment || char === '[' ? match(LONG_BRACKET, isComment ? at + 2 : at) : '';
      if (long || isComment) {
        const end = find(long ? long.replaceAll('[', ']') : '\n', at + long.length) + long.length;
        if (isComment) comments.push({ start: at, end: Math.min(end, text.length) });
        else push('string', at, end, long.length);
        at = end;
      } else if (char === '"' || char === "'") at = push('string', at, closing(at + 1, char) + 1, 1);
      else if (char === '`' || (char === '}' && braces.pop())) {
        const end = closing(at + 1, '`{');
        const opens = text[end] === '{';
        if (opens) braces.push(true);
        at = push(char === '`' ? (opens ? '`{' : 'string') : opens ? '}{' : '}`', at, end + 1, 1);
      } else {
        if (char === '{') braces.push(false);
        const name = match(NAME, at);
        const number = name ? '' : match(NUMBER, at);
        const word = name || number || match(OPERATOR, at);
        at = push(name && !KEYWORDS.has(name) ? 'name' : number ? 'number' : word, at, at + word.length);
      }
    }
    this.facts.source.comments = comments;
    for (const token of this.list) if (/^(string|`\{|\}[{`])$/.test(token.type)) this.facts.layout.strings.push(token);
  }
}
