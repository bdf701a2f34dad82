// The services of a `.proto` file and their methods. Messages are left to the code that is generated from them.
import type { FrontEnd } from '../../extract/front-end.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { string } from '../../facts/expressions.js';
import { ANY_SERVICE_KEY, serviceKey } from '../../facts/services.js';
import type { Span } from '../../facts/source-text.js';
import { DeclFlag, type Draft } from '../../facts/vocabulary.js';

interface Token extends Span {
  text: string;
}

const TOKEN = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|[\w.]+|\S/g;
const HTTP_METHOD = /^(\.?)(get|put|post|delete|patch)$/;

const isName = (token: Token | undefined): token is Token => token !== undefined && /^[A-Za-z_]\w*$/.test(token.text);
const isString = ({ text }: Token): boolean => text.startsWith('"') || text.startsWith("'");

function tokensOf(facts: FactsBuilder): Token[] {
  const [tokens, comments]: [Token[], Token[]] = [[], []];
  for (const { 0: text, index: start } of facts.source.text.matchAll(TOKEN)) {
    const token = { text, start, end: start + text.length };
    if (/^\/[/*]/.test(text)) comments.push(token);
    else tokens.push(token);
    if (isString(token)) facts.layout.strings.push(token);
  }
  facts.source.comments = comments;
  return tokens;
}

/** Each statement runs to its semicolon, or to the end of its block. */
function statementsOf(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [];
  let [first, depth] = [0, 0];
  for (const [i, { text }] of tokens.entries()) {
    if (text === '{') depth++;
    if (text === '}') depth--;
    if (i < tokens.length - 1 && (depth > 0 || (text !== ';' && text !== '}'))) continue;
    statements.push(tokens.slice(first, i + 1));
    [first, depth] = [i + 1, 0];
  }
  return statements;
}

/** Declares the statement if it starts with `keyword`, and gives the tokens of its block. */
function declare(
  facts: FactsBuilder,
  statement: readonly Token[],
  keyword: 'service' | 'rpc',
): [Draft, Token[]] | undefined {
  const [first, name] = statement;
  if (first?.text !== keyword || !isName(name)) return undefined;
  const open = statement.findIndex(({ text }) => text === '{' || text === ';');
  const whole = { start: first.start, end: statement.at(-1)?.end ?? name.end };
  const site = { name, whole, headEnd: statement[open - 1]?.end };
  const decl = facts.declare(keyword === 'rpc' ? 'method' : 'interface', name.text, { site, flags: DeclFlag.Abstract });
  return [decl, open < 0 ? [] : statement.slice(open + 1)];
}

/** `option (google.api.http) = { get: "/v1/books" }` becomes the decorator `get("/v1/books")`. */
function lowerHttpRules(facts: FactsBuilder, method: Draft, block: readonly Token[]): void {
  for (const option of statementsOf(block).filter(([, , name]) => name?.text === 'google.api.http')) {
    for (const [i, { text }] of option.entries()) {
      const [verb, path] = [HTTP_METHOD.exec(text)?.[2], option[i + 2]];
      if (verb && path && isString(path))
        method.decorators.push(facts.call(facts.name(verb), [string(path.text.slice(1, -1))]));
    }
  }
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    for (const statement of statementsOf(tokensOf(facts))) {
      const [service, block = []] = declare(facts, statement, 'service') ?? [];
      if (!service) continue;
      facts.publish(ANY_SERVICE_KEY);
      facts.publish(serviceKey(service.name), service);
      facts.within(service, () => {
        for (const inner of statementsOf(block)) {
          const rpc = declare(facts, inner, 'rpc');
          if (rpc) lowerHttpRules(facts, ...rpc);
        }
      });
    }
  },
};
