// What is known once a condition holds or fails. Each front end says which of the tests narrow a type.
import type { SyntaxNode } from '../../extract/syntax.js';

/** How a language writes the logic around its tests. */
export interface Connectives {
  not: string;
  and: string;
  or: string;
}

export const SYMBOLIC: Connectives = { not: '!', and: '&&', or: '||' };

/** In a longer chain, every link would repeat the work of those before it, so only the last counts. */
const LONGEST_CHAIN = 1000;

/** The tests in `condition` whose outcome follows from its own, in order: `!(a || !b)` holding gives `a` false and `b` true. */
export function impliedTests(
  condition: SyntaxNode | undefined,
  holds: boolean,
  words = SYMBOLIC,
): [test: SyntaxNode, holds: boolean][] {
  if (!condition) return [];
  if (condition.type === 'parenthesized_expression') return impliedTests(condition.first, holds, words);
  // A grammar gives an operator as a token or as a node of its own.
  const spells = (node: SyntaxNode | undefined, word: string): boolean =>
    node !== undefined && node.end - node.start === word.length && node.text === word;
  const { children, tokens, start, end } = condition;
  const isNegation = [tokens[0], children[0]].some((sign) => sign?.start === start && spells(sign, words.not));
  if (isNegation) return impliedTests(condition.last, !holds, words);
  const joint = holds ? words.and : words.or;
  if (!condition.has(joint) && !spells(children[1], joint)) return [[condition, holds]];
  return (end - start < LONGEST_CHAIN ? children : children.slice(-1)).flatMap((part) =>
    impliedTests(part, holds, words),
  );
}
