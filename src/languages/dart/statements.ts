// Statements, patterns, and the promotion of locals by `is`.

import type { SyntaxNode } from '../../extract/syntax.js';
import { elementOf, local, narrowed, typed } from '../../facts/expressions.js';
import { DeclFlag, type Expr, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { impliedTests } from '../shared/narrowing.js';
import { lowerMembers } from './declarations.js';
import { lowerExpression } from './expressions.js';
import type { Walk } from './tree.js';
import { lowerType, lowerTypeName } from './types.js';

const isPattern = ({ type }: SyntaxNode): boolean => type.endsWith('_pattern');

function bind({ facts }: Walk, name: SyntaxNode | undefined, value: Expr): void {
  if (name) facts.locals.bind(name.text, local(name.text, value));
}

function bindFields(walk: Walk, node: SyntaxNode, whole: Expr, declares: boolean): void {
  const { facts } = walk;
  let label: SyntaxNode | undefined;
  let position = 0;
  for (const part of node.children) {
    if (part.type === 'identifier') label = part;
    if (!isPattern(part) || part.start === part.end) continue;
    // In `:name`, the variable names the field.
    const isShort = /:\s*$/.test(facts.source.text.slice(Math.max(0, part.start - 4), part.start));
    const name = label ?? (isShort ? (part.find('identifier') ?? part.first?.find('identifier')) : undefined);
    const field = facts.scopedMember(whole, name?.text ?? `$${++position}`);
    bindPattern(walk, part, name ? facts.read(field, name) : field, declares);
    label = undefined;
  }
}

/** Where a pattern `declares`, a bare name is a new variable; elsewhere it is a constant. */
function bindPattern(walk: Walk, node: SyntaxNode, value: Expr, declares: boolean): void {
  const { facts } = walk;
  const written = node.find('type');
  const own = written ? typed(lowerType(walk, written)) : value;
  if (node.type === 'variable_pattern') bind(walk, node.find('identifier'), own);
  else if (node.type === 'object_pattern' || node.type === 'record_pattern') bindFields(walk, node, own, declares);
  else if (node.type === 'constant_pattern') {
    const { first } = node;
    if (declares && first?.type === 'identifier') bind(walk, first, value);
    else if (first?.type === 'qualified') {
      const [type = first, name = first] = first.children;
      facts.read(facts.scopedMember(lowerTypeName(walk, type).expr, name.text), name);
    } else if (first?.text && first.text !== '_') lowerExpression(walk, first, value);
  } else {
    const part = node.type === 'list_pattern' ? elementOf(value) : own;
    for (const inner of node.children.filter(isPattern)) bindPattern(walk, inner, part, declares);
  }
}

/** Rebinds the locals of which `condition` having this outcome tells the type. */
export function promote(walk: Walk, condition: SyntaxNode | undefined, outcome: boolean): void {
  const { facts } = walk;
  for (const [{ type, first, last: test }, holds] of impliedTests(condition, outcome)) {
    if (type !== 'type_test_expression' || first?.type !== 'identifier') continue;
    const [before, tested] = [facts.locals.find(first.text), test?.find('type')];
    if (!before || !tested || test?.first?.has('!') === holds) continue;
    const recorded = facts.references.length;
    const narrower = lowerType(walk, tested);
    // The test itself has recorded these uses.
    facts.references.length = recorded;
    bind(walk, first, narrowed(before, typed(narrower)));
  }
}

function leaves(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'block') return leaves(node.last);
  return /^(return|break|continue)_statement$/.test(node?.type ?? '') || node?.first?.type === 'throw_expression';
}

/** An `if`, as a statement or in a collection. Gives the value of its first branch. */
export function lowerIf(walk: Walk, node: SyntaxNode): Expr {
  const { locals } = walk.facts;
  const [condition, ...others] = node.children.filter(({ field }) => field === '');
  const [consequence, alternative] = [node.get('consequence'), node.get('alternative')];
  const subject = lowerExpression(walk, condition);
  const value = locals.scoped(() => {
    promote(walk, condition, true);
    lowerCase(walk, others, subject);
    return lowerExpression(walk, consequence);
  });
  locals.scoped(() => {
    promote(walk, condition, false);
    lowerExpression(walk, alternative);
  });
  if (leaves(consequence)) promote(walk, condition, false);
  else if (leaves(alternative)) promote(walk, condition, true);
  return value;
}

/** Patterns, a guard, and what follows them. Gives the value of the last. */
function lowerCase(walk: Walk, nodes: readonly SyntaxNode[], subject: Expr, name?: SyntaxNode): Expr {
  let value = UNKNOWN_EXPR;
  for (const node of nodes) {
    if (!isPattern(node)) {
      value = lowerExpression(walk, node);
      continue;
    }
    bindPattern(walk, node, subject, false);
    const tested = node.find('type');
    if (tested && name && walk.facts.locals.find(name.text))
      bind(walk, name, narrowed(subject, typed(walk.facts.name(tested.first?.text ?? ''))));
  }
  return value;
}

export function lowerSwitch(walk: Walk, node: SyntaxNode): Expr[] {
  const condition = node.get('condition')?.first;
  const subject = lowerExpression(walk, condition);
  const name = condition?.type === 'identifier' ? condition : undefined;
  const cases = node.find('switch_block')?.children ?? node.all('body');
  return cases.map(({ children }) => walk.facts.locals.scoped(() => lowerCase(walk, children, subject, name)));
}

export function lowerFor(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const parts = node.find('for_loop_parts');
  return facts.locals.scoped(() => {
    if (parts?.has('in')) {
      const element = elementOf(lowerExpression(walk, parts.get('value')));
      const [written, pattern] = [parts.find('type'), parts.children.find(isPattern)];
      if (pattern) bindPattern(walk, pattern, element, true);
      else bind(walk, parts.get('name'), written ? typed(lowerType(walk, written)) : element);
    } else lowerExpression(walk, parts);
    return lowerExpression(walk, node.get('body'));
  });
}

function lowerLocals(walk: Walk, node: SyntaxNode): void {
  const written = node.find('type');
  const type = written && lowerType(walk, written);
  const define = (name: SyntaxNode | undefined, given: SyntaxNode | undefined): void => {
    const value = lowerExpression(walk, given, type && typed(type));
    bind(walk, name, type ? typed(type, value) : value);
  };
  define(node.get('name'), node.get('value'));
  for (const { children } of node.filter('initialized_identifier')) define(children[0], children[1]);
}

function lowerTry(walk: Walk, node: SyntaxNode): void {
  let caught = UNKNOWN_EXPR;
  let name: SyntaxNode | undefined;
  for (const part of node.children) {
    if (part.type === 'type') caught = typed(lowerType(walk, part));
    else if (part.type === 'catch_clause') name = part.first?.first;
    else {
      walk.facts.locals.scoped(() => {
        bind(walk, name, caught);
        lowerExpression(walk, part);
      });
      [caught, name] = [UNKNOWN_EXPR, undefined];
    }
  }
}

function lowerReturned(walk: Walk, node: SyntaxNode | undefined): void {
  const { facts } = walk;
  const { type } = facts.scope;
  if (node) facts.returns(lowerExpression(walk, node, type && typed(type)));
}

/** The body of the function that is the current scope. */
export function lowerBody(walk: Walk, body: SyntaxNode | undefined): void {
  const { scope } = walk.facts;
  if (body?.has('async') && !scope.type) scope.flags |= DeclFlag.Async;
  if (body?.has('=>')) lowerReturned(walk, body.first);
  else lowerExpression(walk, body);
}

export function lowerStatement(walk: Walk, node: SyntaxNode): void {
  switch (node.type) {
    case 'initialized_variable_definition':
      lowerLocals(walk, node);
      break;
    case 'pattern_variable_declaration': {
      const value = lowerExpression(walk, node.last);
      for (const pattern of node.children.filter(isPattern)) bindPattern(walk, pattern, value, true);
      break;
    }
    case 'local_function_declaration':
      lowerMembers(walk, node.children);
      break;
    case 'return_statement':
      lowerReturned(walk, node.first);
      break;
    case 'try_statement':
      lowerTry(walk, node);
      break;
    case 'block':
      walk.facts.locals.scoped(() => {
        for (const child of node.children) lowerExpression(walk, child);
      });
      break;
    case 'label':
    case 'break_statement':
    case 'continue_statement':
      break;
    default:
      for (const child of node.children) lowerExpression(walk, child);
  }
}
