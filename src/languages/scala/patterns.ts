// Patterns, and the constructs that match them.

import type { SyntaxNode } from '../../extract/syntax.js';
import { either, elementOf, integer, literal, local, typed } from '../../facts/expressions.js';
import { type Expr, LiteralKind, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Walk } from '../managed/walk.js';
import { lowerLocals, lowerMembers } from './classes.js';
import { lowerValue } from './expressions.js';
import type { Operator } from './operators.js';
import { lowerPath, lowerType, nameOf } from './types.js';

type Bind = (name: SyntaxNode, value: Expr) => unknown;

/** Gives each name in a pattern the part of `subject` that it matches, and gives what the whole is known to be. */
export function bindPattern(walk: Walk, node: SyntaxNode | undefined, subject: Expr, bind?: Bind): Expr {
  const { facts } = walk;
  const name: Bind = bind ?? ((word, value) => facts.locals.bind(nameOf(word), local(nameOf(word), value)));
  const takeApart = (extractor: Expr, parts: readonly SyntaxNode[]): Expr => {
    for (const [i, part] of parts.entries())
      bindPattern(
        walk,
        part,
        facts.operator<Operator>('extracted', extractor, subject, integer(i), integer(parts.length)),
        bind,
      );
    return facts.operator<Operator>('matched', extractor, subject);
  };
  switch (node?.type) {
    case undefined:
      return subject;
    case 'identifier':
    case 'stable_identifier':
      if (node.first || /^[A-Z`]/.test(node.text)) lowerPath(walk, node);
      else name(node, subject);
      return subject;
    case 'typed_pattern':
    case 'given_pattern':
      return bindPattern(walk, node.get('pattern'), typed(lowerType(walk, node.get('type'))), bind);
    case 'capture_pattern': {
      const whole = bindPattern(walk, node.get('pattern'), subject, bind);
      name(node.get('name') ?? node, whole);
      return whole;
    }
    case 'case_class_pattern':
      return takeApart(lowerPath(walk, node.get('type')), node.all('pattern'));
    case 'infix_pattern':
      return takeApart(lowerPath(walk, node.get('operator')), [...node.all('left'), ...node.all('right')]);
    case 'tuple_pattern':
      if (node.children.length === 1) return bindPattern(walk, node.first, subject, bind);
      for (const [i, part] of node.children.entries())
        bindPattern(walk, part, facts.operator<Operator>('part', subject, integer(i)), bind);
      return subject;
    default:
      for (const part of node?.children ?? [])
        bindPattern(walk, part, node?.type === 'alternative_pattern' ? subject : UNKNOWN_EXPR, bind);
      return subject;
  }
}

export function lowerCases(walk: Walk, cases: readonly SyntaxNode[], subject: Expr, expected?: Expr): Expr {
  const lowerCase = (clause: SyntaxNode): Expr => {
    bindPattern(walk, clause.get('pattern'), subject);
    return lowerMembers(
      walk,
      clause.children.filter(({ field }) => field !== 'pattern'),
      expected,
    );
  };
  return either(cases.map((clause) => lowerLocals(walk, () => lowerCase(clause))));
}

export function lowerFor(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  let source: Expr | undefined;
  for (const step of node.find('enumerators')?.children ?? []) {
    const isBinding = step.has('<-') || step.has('=');
    const [value = UNKNOWN_EXPR] = step.children
      .slice(isBinding ? 1 : 0, isBinding ? 2 : 0)
      .map((part) => lowerValue(walk, part));
    if (step.has('<-')) source ??= value;
    if (isBinding) bindPattern(walk, step.first, step.has('<-') ? elementOf(value) : value);
    for (const guard of step.filter('guard')) lowerValue(walk, guard);
  }
  const result = lowerValue(walk, node.get('body'));
  return source && node.has('yield') ? facts.operator<Operator>('yield', source, result) : literal(LiteralKind.Null);
}
