// What stands inside a tag. It is no Python: arguments have no commas, and `|` applies a filter.
// Operators say nothing that the graph needs, so a tag is read as a list of operands.
import type { FactsBuilder } from '../../facts/builder.js';
import { index, integer, labelled, member, string, tuple } from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { ROUTE_CALL } from '../../facts/templates.js';
import { type Expr, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Operator } from './rules.js';

export interface Token extends Span {
  text: string;
}

const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\p{L}\p{N}_]+|[=!<>]=|\S/gu;
const KEYWORD = /^(and|or|not|in|is|if|else|as|with|only|true|false|none|True|False|None)$/;
const CLOSING: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const DEEPEST = 50;

export const isName = (token: Token | undefined): token is Token => /^[\p{L}_]/u.test(token?.text ?? '');

export function tokensIn(text: string, { start, end }: Span): Token[] {
  return Array.from(text.slice(start, end).matchAll(TOKEN), ({ 0: found, index: at }) => ({
    text: found,
    start: start + at,
    end: start + at + found.length,
  }));
}

/** A tag, a filter or a variable, which the framework supplies under `name`. */
export function supplied(facts: FactsBuilder, kind: Operator, name: string, loaded: readonly string[] = []): Expr {
  return labelled(name, facts.operator<Operator>(kind, ...[name, ...loaded].map(string)));
}

export class ExpressionReader {
  private at = 0;
  private depth = 0;

  constructor(
    private readonly facts: FactsBuilder,
    private readonly tokens: readonly Token[],
    private readonly loaded: readonly string[],
  ) {}

  /** The operands up to `closing`. */
  list(closing?: string): Expr[] {
    const items: Expr[] = [];
    this.depth++;
    while (this.at < this.tokens.length && !(closing && this.take(closing))) {
      const token = this.tokens[this.at];
      const label = isName(token) && this.tokens[this.at + 1]?.text === '=' ? token.text : undefined;
      if (label) this.at += 2;
      const item = this.operand();
      if (item) items.push(label ? labelled(label, item) : item);
    }
    this.depth--;
    return items;
  }

  private take(text: string): boolean {
    const isNext = this.tokens[this.at]?.text === text;
    if (isNext) this.at++;
    return isNext;
  }

  /** A bracket after a space opens the next argument. */
  private takeAttached(text: string): boolean {
    return this.tokens[this.at]?.start === this.tokens[this.at - 1]?.end && this.depth < DEEPEST && this.take(text);
  }

  private operand(): Expr | undefined {
    let value = this.path();
    while (value && this.take('|')) value = this.filter(value);
    return value;
  }

  private filter(input: Expr): Expr {
    const name = this.tokens[this.at++];
    if (!isName(name)) return UNKNOWN_EXPR;
    const args = this.takeAttached(':') ? [this.path() ?? UNKNOWN_EXPR] : this.takeAttached('(') ? this.list(')') : [];
    const { facts } = this;
    return facts.use('call', facts.call(supplied(facts, 'filter', name.text, this.loaded), [input, ...args]), name);
  }

  private path(): Expr | undefined {
    const { facts } = this;
    let value = this.primary();
    while (value) {
      if (this.takeAttached('[')) value = index(value, this.list(']')[0] ?? UNKNOWN_EXPR);
      else if (this.takeAttached('.')) {
        const name = this.tokens[this.at++];
        const position = Number(name?.text) || 0;
        if (!isName(name)) value = index(value, integer(position));
        else if (this.takeAttached('(')) value = this.call(member(value, name.text, Space.Value), name);
        else value = facts.use('value', member(value, name.text), name);
      } else break;
    }
    return value;
  }

  private call(callee: Expr, name: Token): Expr {
    const { facts } = this;
    const isLink = name.text === 'url_for' || (name.text === 'url' && callee.kind !== 'member');
    return facts.use('call', facts.call(isLink ? facts.name(ROUTE_CALL) : callee, this.list(')')), name);
  }

  private primary(): Expr | undefined {
    const { facts } = this;
    const token = this.tokens[this.at++];
    const text = token?.text ?? '';
    if (/^["']./.test(text)) return string(text.slice(1, -1));
    if (Object.hasOwn(CLOSING, text) && this.depth < DEEPEST) {
      const items = this.list(CLOSING[text]);
      return text === '[' ? tuple(items, 'list') : text === '(' && items.length === 1 ? items[0] : UNKNOWN_EXPR;
    }
    if (/^\d/.test(text)) return integer(Number(text) || 0);
    if (!isName(token) || KEYWORD.test(text)) return undefined;
    const bound = facts.locals.find(text);
    if (this.takeAttached('(')) return this.call(bound ?? supplied(facts, 'function', text), token);
    return bound ?? facts.operator<Operator>('variable', string(text));
  }
}
