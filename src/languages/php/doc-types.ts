// Types, written in the language or in a doc comment.

import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, both, builtinType, either, literal, self, typed } from '../../facts/expressions.js';
import { type Expr, LiteralKind, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Operator } from './rules.js';
import type { Walk } from './walk.js';

const LISTS =
  /^(non-empty-)?(array|list|iterable|\\?(Traversable|Iterator|Generator|IteratorAggregate|ArrayIterator))$/;
const SCALARS = /^(string|int|integer|float|bool|boolean|true|false|null|void|never|resource|[a-z]+(-[a-z]+)+)$/;
const TYPE = String.raw`((?:[^\s<({]|<(?:[^<>]|<[^<>]*>)*>|\([^()]*\)|\{[^{}]*\})+)`;
const TAG = new RegExp(
  String.raw`@(?:phpstan-|psalm-)?(param|return|var)[ \t]+${TYPE}[ \t]*(?:\.\.\.|&)?(\$\w+)?`,
  'g',
);

/** Splits at `mark` outside brackets. */
function split(text: string, mark: string): string[] {
  const parts = [''];
  let open = 0;
  for (const letter of text) {
    open += Number('<({'.includes(letter)) - Number('>)}'.includes(letter));
    if (letter === mark && open === 0) parts.push('');
    else parts[parts.length - 1] += letter;
  }
  return parts;
}

export const listOf = (element: Expr): Expr => builtinType('PhpList', element);

function parseType(walk: Walk, written: string, depth = 0): Expr {
  const text = written.trim().replace(/^\?/, '');
  const options = split(text, '|');
  if (depth > 6) return UNKNOWN_EXPR;
  if (options.length > 1) return either(options.map((option) => typed(parseType(walk, option, depth + 1))));
  if (text.endsWith('[]')) return listOf(parseType(walk, text.slice(0, -2).replace(/^\((.*)\)$/, '$1'), depth + 1));
  const [, name = '', inner] = /^([\w\\$-]+)(?:<(.*)>)?/.exec(text) ?? [];
  const types = inner ? split(inner, ',').map((part) => parseType(walk, part, depth + 1)) : [];
  if (LISTS.test(name)) return listOf(types.at(-1) ?? UNKNOWN_EXPR);
  if (SCALARS.test(name)) return literal(LiteralKind.Null);
  if (/^(static|\$this)$/.test(name) && walk.type) return self(walk.type);
  return /^(mixed|object|callable|)$/.test(name) ? UNKNOWN_EXPR : apply(walk.classNamed(name), types);
}

/** The type that the comment above `node` gives under `tag`, for `variable` if it names one. */
export function docType(walk: Walk, node: SyntaxNode, tag: string, variable?: string): Expr | undefined {
  const comment = walk.facts.source.commentAbove(node.start);
  for (const [, found, type = '', subject] of comment.includes('@') ? comment.slice(0, 4000).matchAll(TAG) : []) {
    if (found === tag && (subject === variable || tag === 'return' || (!subject && tag === 'var')))
      return parseType(walk, type.slice(0, 300));
  }
  return undefined;
}

export function lowerType(walk: Walk, node: SyntaxNode | undefined): Expr {
  if (node?.type === 'named_type' && node.first) {
    if (node.text === 'self' && walk.type) return walk.facts.operator<Operator>('exactly', self(walk.type));
    return node.text === 'static' || LISTS.test(node.text)
      ? parseType(walk, node.text)
      : walk.useClass(node.first, 'type');
  }
  if (!node?.first) return parseType(walk, node?.text ?? '');
  const parts = node.children.map((part) => typed(lowerType(walk, part)));
  return node.type === 'intersection_type' ? both(parts) : either(parts);
}

/** A doc comment says more than `array` or `mixed` does, and less than a class. */
export function declaredType(
  walk: Walk,
  written: SyntaxNode | undefined,
  documented: () => Expr | undefined,
): Expr | undefined {
  const type = written && lowerType(walk, written);
  return written && !/\b(array|iterable|mixed|object|self|Traversable|Iterator|Generator)\b/.test(written.text)
    ? type
    : (documented() ?? type);
}
