import type { SyntaxNode } from '../../extract/syntax.js';
import { integer, local, member, typed } from '../../facts/expressions.js';
import { type Expr, Space } from '../../facts/vocabulary.js';
import { lowerExpression } from './expressions.js';
import type { Operator } from './rules.js';
import { lowerType } from './types.js';
import { inOrder, isTypeNode, type Walk, wordOf } from './walk.js';

/** A pattern from its parts, which in a condition have no node of their own. Under `let`, it `declares` its names. */
export function bindParts(walk: Walk, parts: readonly SyntaxNode[], value: Expr, wasDeclaring: boolean): void {
  const { facts } = walk;
  const declares = wasDeclaring || parts.some(({ type }) => type === 'value_binding_pattern');
  const cast = parts.findIndex(({ type }) => type === 'as' || type === 'is');
  if (cast >= 0) {
    bindParts(walk, parts.slice(0, cast), typed(lowerType(walk, parts.findLast(isTypeNode))), declares);
    return;
  }
  const inner = parts.filter(({ type }) => type === 'pattern');
  const dot = parts.findIndex(({ type }) => type === '.');
  const name = dot >= 0 ? parts[dot + 1] : undefined;
  if (name) {
    const written = parts.slice(0, dot).find(isTypeNode);
    const type = written ? lowerType(walk, written) : facts.operator<Operator>('classOf', value);
    const matched = facts.read(member(type, wordOf(name)), name);
    for (const [i, part] of inner.entries())
      bindPattern(
        walk,
        part,
        name.text === 'some' ? value : facts.operator<Operator>('payload', matched, integer(i)),
        declares,
      );
  } else if (inner.length > 0) {
    for (const [i, part] of inner.entries())
      bindPattern(walk, part, inner.length > 1 ? member(value, String(i), Space.Variable) : value, declares);
  } else {
    for (const part of parts) {
      if (declares && part.type === 'simple_identifier') facts.locals.bind(wordOf(part), local(wordOf(part), value));
      else lowerExpression(walk, part, value);
    }
  }
}

export function bindPattern(walk: Walk, node: SyntaxNode | undefined, value: Expr, declares: boolean): void {
  if (node) bindParts(walk, inOrder(node), value, declares);
}
