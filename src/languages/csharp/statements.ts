// Statements, patterns and queries: whatever binds locals.

import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, elementOf, integer, local, member, typed } from '../../facts/expressions.js';
import { DeclFlag, type Draft, type Expr, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { GIVES_VALUE } from '../managed/flags.js';
import type { Walk } from '../managed/walk.js';
import { lowerAttributes, lowerExpression } from './expressions.js';
import { lowerFunction, siteOf, unconditional } from './members.js';
import type { Operator } from './rules.js';
import { lowerType, wordIn, writtenType } from './types.js';

function bind(walk: Walk, name: SyntaxNode | undefined, value: Expr): void {
  if (name) walk.facts.locals.bind(name.text, local(name.text, value));
}

/** Binds the names in a pattern, or in the left side of a deconstruction, that is matched against `subject`. */
export function bindPattern(walk: Walk, node: SyntaxNode | undefined, subject: Expr): void {
  const { facts } = walk;
  if (!node) return;
  const type = writtenType(walk, node.get('type'));
  const value = type ? typed(type) : subject;
  switch (node.type) {
    case 'identifier':
      if (node.field) bind(walk, node, subject);
      else lowerExpression(walk, node);
      return;
    case 'tuple_pattern':
    case 'tuple_expression':
    case 'parenthesized_variable_designation':
    case 'positional_pattern_clause':
      for (const [i, part] of node.children.entries())
        bindPattern(walk, part, facts.operator<Operator>('part', subject, integer(i)));
      return;
    case 'subpattern': {
      const name = node.children.length > 1 && node.parent?.type === 'property_pattern_clause' ? node.first : undefined;
      const path = name?.text.split('.').reduce((object, word) => member(object, word.trim()), subject);
      bindPattern(walk, node.last, name && path ? facts.read(path, wordIn(name)) : subject);
      return;
    }
    case 'list_pattern':
      for (const part of node.children) bindPattern(walk, part, part.field ? subject : elementOf(subject));
      return;
    default:
      if (!/pattern|^(argument|declaration_expression)$/.test(node.type)) lowerExpression(walk, node);
      else for (const part of node.children) if (part.field !== 'type') bindPattern(walk, part, value);
  }
}

/** The patterns and conditions of a `switch` branch, and what follows them. Gives the last value. */
export function lowerBranch(walk: Walk, node: SyntaxNode, subject: Expr, expected?: Expr): Expr {
  let value = UNKNOWN_EXPR;
  for (const part of unconditional(node.children)) {
    if (part.type.endsWith('_pattern')) bindPattern(walk, part, subject);
    else value = lowerExpression(walk, part, expected);
  }
  return value;
}

function lowerVariables(walk: Walk, node: SyntaxNode): void {
  const type = writtenType(walk, node.get('type'));
  for (const declarator of node.filter('variable_declarator')) {
    const value = declarator.has('=') ? lowerExpression(walk, declarator.last, type && typed(type)) : undefined;
    bindPattern(walk, declarator.first, type ? typed(type, value) : (value ?? UNKNOWN_EXPR));
  }
}

/** Local functions can be called before they are declared, but see the locals that stand before them. */
export function lowerStatements(walk: Walk, written: readonly SyntaxNode[]): void {
  const nodes = unconditional(written);
  const functions = new Map<SyntaxNode, Draft>();
  for (const node of nodes) {
    const name = node.type === 'local_function_statement' ? node.get('name') : undefined;
    const options = name && { site: siteOf(walk, name, node), flags: DeclFlag.Private, local: true };
    if (name) functions.set(node, walk.facts.declare('function', name.text, options));
  }
  for (const node of nodes) {
    const decl = functions.get(node);
    if (decl) lowerFunction(walk, decl, node);
    else lowerExpression(walk, node);
  }
}

export function lowerQuery(walk: Walk, node: SyntaxNode): Expr {
  const sequence = (item: Expr): Expr =>
    typed(apply(walk.builtin('System.Collections.Generic', 'IEnumerable'), [item]));
  let result = UNKNOWN_EXPR;
  for (const clause of node.children) {
    const [name, ...rest] = clause.children.filter((child) => child.field !== 'type');
    if (clause.type === 'from_clause' || clause.type === 'join_clause') {
      const type = writtenType(walk, clause.get('type'));
      const source = lowerExpression(walk, rest.shift());
      bind(walk, name, type ? typed(type) : elementOf(source));
      for (const part of rest)
        part.type === 'join_into_clause' ? bind(walk, part.first, source) : lowerExpression(walk, part);
    } else if (clause.type === 'let_clause') bind(walk, name, lowerExpression(walk, rest[0]));
    else if (clause.type === 'identifier') bind(walk, clause, result);
    else {
      const [first = UNKNOWN_EXPR, key] = clause.children.map((part) => lowerExpression(walk, part));
      if (clause.type === 'select_clause') result = first;
      if (clause.type === 'group_clause' && key)
        result = typed(apply(walk.builtin('System.Linq', 'IGrouping'), [key, first]));
    }
  }
  return sequence(result);
}

export function lowerStatement(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  switch (node.type) {
    case 'block':
    case 'for_statement':
    case 'using_statement':
    case 'catch_clause':
      facts.locals.scoped(() => lowerStatements(walk, node.children));
      return;
    case 'variable_declaration':
      lowerVariables(walk, node);
      return;
    case 'catch_declaration':
      bind(walk, node.get('name'), typed(lowerType(walk, node.get('type'))));
      return;
    case 'foreach_statement':
      facts.locals.scoped(() => {
        const element = elementOf(lowerExpression(walk, node.get('right')));
        const type = writtenType(walk, node.get('type'));
        bindPattern(walk, node.get('left'), type ? typed(type) : element);
        lowerExpression(walk, node.get('body'));
      });
      return;
    case 'switch_statement': {
      const subject = lowerExpression(walk, node.get('value'));
      facts.locals.scoped(() => {
        for (const section of unconditional(node.get('body')?.children ?? [])) lowerBranch(walk, section, subject);
      });
      return;
    }
    case 'return_statement':
      if (!node.first) return;
      facts.returns(lowerExpression(walk, node.first, walk.expectedResult));
      if (facts.scope.kind === 'lambda') facts.scope.flags |= GIVES_VALUE;
      return;
    case 'labeled_statement':
      lowerExpression(walk, node.children[1]);
      return;
    case 'global_attribute':
      lowerAttributes(walk, node);
      return;
    case 'goto_statement':
    case 'extern_alias_directive':
      return;
    default:
      lowerStatements(walk, node.type.startsWith('preproc_') ? [node] : node.children);
  }
}
