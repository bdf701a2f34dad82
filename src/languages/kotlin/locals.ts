// Locals, and what tests of their types have shown.

import type { SyntaxNode } from '../../extract/syntax.js';
import { integer, local, narrowed, typed } from '../../facts/expressions.js';
import { type Expr, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Walk } from '../managed/walk.js';
import { impliedTests } from '../shared/narrowing.js';
import type { Operator } from './rules.js';
import { lowerType, nameOf, writtenType } from './types.js';

/** Longer expressions are not worth remembering a cast for. */
const LONGEST_PATH = 80;

/** A name or a path, and the type that it is known to have. */
export type Cast = readonly [path: string, type: SyntaxNode];

export function forgetCasts(walk: Walk, path: string): void {
  if (walk.facts.locals.find(`is ${path}`)) walk.facts.locals.bind(`is ${path}`, UNKNOWN_EXPR);
}

export function bindLocal(walk: Walk, name: string, value: Expr): void {
  walk.facts.locals.bind(name, local(name, value));
  forgetCasts(walk, name);
}

/** Binds one variable, or the several that take `value` apart. */
export function bindVariables(walk: Walk, node: SyntaxNode, value: Expr): void {
  if (node.type === 'multi_variable_declaration') {
    for (const [i, part] of node.children.entries())
      bindVariables(walk, part, walk.facts.operator<Operator>('part', value, integer(i)));
    return;
  }
  const type = writtenType(walk, node);
  bindLocal(walk, nameOf(node.find('identifier')), type ? typed(type, value) : value);
}

export function castOf(subject: SyntaxNode | undefined, type: SyntaxNode | undefined): Cast[] {
  return subject && type && subject.end - subject.start < LONGEST_PATH ? [[subject.text, type]] : [];
}

/** What is known where `condition` is true, or false. */
export function castsIf(condition: SyntaxNode | undefined, outcome: boolean): Cast[] {
  return impliedTests(condition, outcome)
    .filter(([test, holds]) => test.type === 'is_expression' && test.has('is') === holds)
    .flatMap(([test]) => castOf(test.get('left'), test.get('right')))
    .slice(-8);
}

/** The casts hold until the current scope ends. */
export function assume(walk: Walk, casts: readonly Cast[]): void {
  const { references, locals } = walk.facts;
  const count = references.length;
  for (const [path, type] of casts) locals.bind(`is ${path}`, lowerType(walk, type));
  // The test itself is where the type is used.
  references.length = count;
}

export function assuming<T>(walk: Walk, casts: readonly Cast[], lower: () => T): T {
  return walk.facts.locals.scoped(() => {
    assume(walk, casts);
    return lower();
  });
}

/** `value`, which `node` names, with the type that it is known to have here. */
export function smartCast(walk: Walk, node: SyntaxNode, value: Expr): Expr {
  const type = node.end - node.start < LONGEST_PATH ? walk.facts.locals.find(`is ${node.text}`) : undefined;
  return type && type !== UNKNOWN_EXPR ? narrowed(value, typed(type)) : value;
}
