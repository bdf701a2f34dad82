// An expression of an Angular template as TypeScript: its free names are the component's, and `|` applies a pipe.
import type { Span } from '../../facts/source-text.js';
import type { HostCode } from '../embedded/host-code.js';

export interface Token extends Span {
  text: string;
}

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|[\p{L}_$][\p{L}\p{N}_$]*|\d[\w.]*|\|\||\?\.|\.\.\.|\S/gu;
const KEYWORD = /^(true|false|null|undefined|this|typeof|void|in|instanceof)$/;
/** What Angular binds by itself. */
const IMPLICIT = /^\$(event|index|count|first|last|even|odd)$/;
const DEEPEST = 50;

export const isName = (token: Token | undefined): token is Token => /^[\p{L}_$]/u.test(token?.text ?? '');

export function tokensIn(text: string, { start, end }: Span): Token[] {
  return Array.from(text.slice(start, end).matchAll(TOKEN), ({ 0: found, index }) => ({
    text: found,
    start: start + index,
    end: start + index + found.length,
  }));
}

const nestingOf = ({ text }: Token): number => Number('([{'.includes(text)) - Number(')]}'.includes(text));

/** The runs of tokens between the separators that no bracket encloses. */
export function split(tokens: readonly Token[], isSeparator: (text: string) => boolean): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += nestingOf(token);
    if (depth === 0 && isSeparator(token.text)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

export class ExpressionWriter {
  /** The names of the pipes that were met. */
  readonly pipes: Token[] = [];
  /** The template's own variables in sight. */
  readonly variables: string[] = [];

  constructor(private readonly code: HostCode) {}

  write(tokens: readonly Token[], depth = 0): void {
    const { code } = this;
    const [input = [], ...pipes] = split(tokens, (text) => text === '|');
    if (input.length === 0 || depth > DEEPEST) {
      code.write('null');
      return;
    }
    // Only `async` and `slice` say what they give.
    const wrappers = pipes.map(([name]) => (name?.text === 'async' ? 'await' : name?.text === 'slice' ? '' : 'void'));
    for (const wrapper of wrappers.toReversed()) code.write(`(${wrapper} (`, input[0]?.start);
    this.writePlain(input, depth);
    for (const [i, [name, ...rest]] of pipes.entries()) {
      if (isName(name)) this.pipes.push(name);
      for (const arg of wrappers[i] === 'void' ? this.argumentsIn(rest) : []) {
        code.write(', ');
        this.writePlain(arg, depth);
      }
      code.write('))');
    }
  }

  /** A colon that answers a question mark starts no argument. */
  private argumentsIn(tokens: readonly Token[]): Token[][] {
    let open = 0;
    const isSeparator = (text: string): boolean => {
      if (text === '?') open++;
      return text === ':' && (open === 0 || open-- < 0);
    };
    return split(tokens, isSeparator).filter((arg) => arg.length > 0);
  }

  private writePlain(tokens: readonly Token[], depth: number): void {
    const { code } = this;
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at] as Token;
      if (token.start > (tokens[at - 1]?.end ?? token.start)) code.write(' ');
      if (this.isMember(tokens, at)) code.write('this.', token.start);
      // `$any(x)` is x, of any type.
      code.copy(token, token.text === '$any' ? 'void' : token.text);
      if (nestingOf(token) <= 0) continue;
      let [end, open] = [at, 1];
      while (open > 0 && ++end < tokens.length) open += nestingOf(tokens[end] as Token);
      this.writeItems(tokens.slice(at + 1, end), token.text === '{', depth + 1);
      at = end - 1;
    }
  }

  private writeItems(tokens: readonly Token[], isObject: boolean, depth: number): void {
    for (const [i, item] of split(tokens, (text) => text === ',')
      .filter(({ length }) => length > 0)
      .entries()) {
      const [key] = item;
      const hasKey = isObject && key && key.text !== '...';
      if (i > 0) this.code.write(', ');
      if (hasKey) this.code.copy(key).write(': ');
      this.write(hasKey && item.length > 1 ? item.slice(2) : item, depth);
    }
  }

  private isMember(tokens: readonly Token[], at: number): boolean {
    const token = tokens[at];
    if (!isName(token) || /^\??\.$/.test(tokens[at - 1]?.text ?? '')) return false;
    const { text } = token;
    return text !== '$any' && !KEYWORD.test(text) && !IMPLICIT.test(text) && !this.variables.includes(text);
  }
}
