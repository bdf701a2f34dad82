import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { labelled, literal, memberPath, string } from '../../facts/expressions.js';
import { type Expr, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';

/** These speak to the compiler alone. */
const HINTS = /^(doc|allow|warn|deny|expect|inline|cold|must_use|track_caller|cfg_attr|repr)$/;

export const stringIn = (node: SyntaxNode): string => /^\w*#*"([\s\S]*)"#*$/.exec(node.text)?.[1] ?? '';

function pathOf(facts: FactsBuilder, [first = '', ...rest]: readonly string[]): Expr {
  return memberPath(facts.name(first, rest.length > 0 ? Space.Type : Space.Any), rest);
}

function lowerToken(_facts: FactsBuilder, node: SyntaxNode): Expr {
  if (node.type.endsWith('string_literal')) return string(stringIn(node));
  return node.type === 'integer_literal' ? literal(LiteralKind.Integer, node.text) : UNKNOWN_EXPR;
}

/** `("a", key = 1, b::c(d))` as arguments. */
function lowerArguments(facts: FactsBuilder, { children }: SyntaxNode): Expr[] {
  const gapAfter = (i: number): string => {
    const [node, next] = [children[i], children[i + 1]];
    return node && next ? facts.source.text.slice(node.end, next.start).trim() : ',';
  };
  const args: Expr[] = [];
  let label = '';
  for (let i = 0; i < children.length; i++) {
    const node = children[i] as SyntaxNode;
    if (gapAfter(i) === '=' && !label) {
      label = node.text;
      continue;
    }
    const words = [node.text];
    while (gapAfter(i) === '::') words.push(children[++i]?.text ?? '');
    let value = node.type === 'identifier' ? pathOf(facts, words) : lowerToken(facts, node);
    if (gapAfter(i) === '' && children[i + 1]?.type === 'token_tree')
      value = facts.call(value, lowerArguments(facts, children[++i] as SyntaxNode));
    args.push(label ? labelled(label, value) : value);
    label = '';
  }
  return args;
}

/** Each `attribute` as a call. */
export function lowerAttributes(facts: FactsBuilder, attributes: readonly SyntaxNode[]): Expr[] {
  return attributes.flatMap((attribute) => {
    const [path, list, value] = [attribute.first?.text, attribute.get('arguments'), attribute.get('value')];
    if (!path || HINTS.test(path)) return [];
    const args = list ? lowerArguments(facts, list) : value ? [lowerToken(facts, value)] : [];
    return facts.call(pathOf(facts, path.split('::')), args);
  });
}

export function marksTest({ text }: SyntaxNode): boolean {
  return /^(\w+::)*(\w*test|bench|test_case)\b|^cfg\((all\()?\s*test\b/.test(text);
}
