// What a `#define` says, as far as it can shape the code around its uses, and what such a use expands to.
import type { Directive } from '../shared/preprocess.js';
import { closingOf, splitAtCommas, type Token, textOf, tokensOf } from './tokens.js';

/** The body, and for a macro that takes arguments its parameters. The last may end in `...`. */
export type Definition = [body: string, parameters?: string[]];
export type LookUp = (name: string) => Definition | undefined;

const HEAD = /^\s*(\w+)(?:\(([^)]*)\))?/;
/** A value or a whole statement, which the grammar takes for a name or a call. `(*name)` is a declarator. */
const PLAIN_VALUE = /^\s*(?:[-+~!&*\d"']|\((?!\s*\*\s*\w+\s*\)\s*$))/;
const PLAIN_STATEMENT = /^do\b.*\bwhile ?\([^;{}]*\)$/;
const FOREIGN_WORD = /^(_\w+|far|near|huge|WINAPI|WINAPIV)$/;
/** Of a longer body only the ends are kept, which tell what kind of thing it is. */
const LONGEST_BODY = 600;
const LONGEST_EXPANSION = 1000;
const DEEPEST_EXPANSION = 16;
/** These are read as they are written, however a project defines them for an old compiler. */
const KEYWORD =
  /^(const|volatile|inline|static|extern|signed|void|restrict|for|new|private|protected|class|__attribute__|asm|(NS|CF)_(\w+_)?(ENUM|OPTIONS)|RCT_\w+)$/;

export const definedName = (text: string, { rest, end }: Directive): string =>
  HEAD.exec(text.slice(rest, end))?.[1] ?? '';

function abridged(tokens: readonly Token[]): string {
  const open = tokens.reduce((sum, { text }) => sum + Number(text === '{') - Number(text === '}'), 0);
  const last = tokens.at(-1)?.text;
  if (open === 0 && tokens[0]?.text === 'catch') return `catch (...) ${last === '}' ? '{}' : ''}`;
  if (open !== 0) return open > 0 ? `if (0) ${'{'.repeat(open)}` : '}'.repeat(-open);
  return last === ';' || last === '}'
    ? `${/^(struct|union)$/.test(tokens[0]?.text ?? '') ? 'struct ' : ''}{}${last === ';' ? ';' : ''}`
    : '0';
}

/** Undefined for a macro that any name or call could stand for. */
export function definitionOf(text: string, directive: Directive): Definition | undefined {
  const written = text.slice(directive.rest, directive.end);
  const [head = '', name = '', list] = HEAD.exec(written) ?? [];
  const value = written.slice(head.length);
  if (KEYWORD.test(name) || (PLAIN_VALUE.test(value) && !/[;,]\s*$/.test(value))) return undefined;
  const tokens = tokensOf(value);
  const whole = textOf(tokens);
  const body = whole.length > LONGEST_BODY ? abridged(tokens) : whole;
  if (PLAIN_STATEMENT.test(whole) || (PLAIN_VALUE.test(body) && !/[;,]$/.test(body))) return undefined;
  return list === undefined ? [body] : [body, list.match(/\w*\s*\.\.\.|\w+/g) ?? []];
}

/** Of a macro's definitions under several conditions, the first that says anything and hides nothing. */
export function likelier(first: Definition | undefined, second: Definition | undefined): Definition | undefined {
  if (!first) return undefined;
  const hidesMore = (a: Definition, b: Definition): boolean => /\bstatic\b/.test(a[0]) && !/\bstatic\b/.test(b[0]);
  if (second && (hidesMore(first, second) || hidesMore(second, first)))
    return hidesMore(first, second) ? second : first;
  // `#define FAR _far` is for one compiler. What the others get tells more, even if that is nothing.
  if (second && FOREIGN_WORD.test(first[0]) !== FOREIGN_WORD.test(second[0]))
    return FOREIGN_WORD.test(first[0]) ? second : first;
  return first[0] === '' ? second : first;
}

function substituted([body, parameters = []]: Definition, args: readonly Token[][]): Token[] {
  const values = new Map(
    parameters.map((parameter, at): [string, Token[]] => {
      if (!parameter.endsWith('...')) return [parameter, args[at] ?? []];
      const rest = args.slice(at).flatMap((arg, i) => (i > 0 ? [{ text: ',' }, ...arg] : arg));
      return [parameter.slice(0, -3).trim() || '__VA_ARGS__', rest];
    }),
  );
  const result: Token[] = [];
  let [operator, isLeftEmpty] = ['', false];
  for (const { text, isSpaced } of tokensOf(body)) {
    if (text === '#' || text === '##') {
      operator = text;
      continue;
    }
    const [first, ...rest]: Token[] = operator === '#' ? [{ text: '""' }] : (values.get(text) ?? [{ text }]);
    const left = operator === '##' && first && !isLeftEmpty ? result.pop() : undefined;
    if (left && first) result.push({ text: left.text + first.text, isSpaced: left.isSpaced }, ...rest);
    else if (first) result.push({ ...first, isSpaced }, ...rest);
    isLeftEmpty = !first && (operator !== '##' || isLeftEmpty);
    operator = '';
  }
  return result;
}

/** The position of the last token of the macro's use at `at`, or -1 if it lacks its arguments. */
export function endOfUse(tokens: readonly Token[], at: number, [, parameters]: Definition): number {
  if (!parameters) return at;
  return tokens[at + 1]?.text === '(' ? closingOf(tokens, at + 1) : -1;
}

/** `tokens` with the known macros expanded, as far as a bounded effort goes. */
export function expanded(tokens: readonly Token[], lookUp: LookUp): Token[] {
  let budget = LONGEST_EXPANSION;
  function expand(from: readonly Token[], open: readonly string[]): Token[] {
    const result: Token[] = [];
    for (let at = 0; at < from.length; at++) {
      const token = from[at] as Token;
      const mayExpand = --budget > 0 && open.length < DEEPEST_EXPANSION && !open.includes(token.text);
      const definition = mayExpand ? lookUp(token.text) : undefined;
      const last = definition ? endOfUse(from, at, definition) : -1;
      if (!definition || last < 0) {
        result.push(token);
        continue;
      }
      const body = substituted(definition, splitAtCommas(from.slice(at + 2, last)));
      const [first, ...rest] = expand(body.slice(0, LONGEST_EXPANSION), [...open, token.text]);
      if (first) result.push({ ...first, isSpaced: token.isSpaced }, ...rest);
      at = last;
    }
    return result;
  }
  return expand(tokens, []);
}
