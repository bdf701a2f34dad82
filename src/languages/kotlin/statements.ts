// Control flow, nearly all of which gives a value.

import type { SyntaxNode } from '../../extract/syntax.js';
import { either, elementOf, literal, typed } from '../../facts/expressions.js';
import { type Expr, LiteralKind, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Walk } from '../managed/walk.js';
import { lowerDeclaration } from './classes.js';
import { lowerExpression, lowerIndex } from './expressions.js';
import { assume, assuming, bindLocal, bindVariables, castOf, castsIf } from './locals.js';
import { lowerInitialValue } from './members.js';
import { lowerType, nameOf, typeIn, writtenType } from './types.js';

const NO_VALUE = literal(LiteralKind.Null);

const variablesIn = (node: SyntaxNode): SyntaxNode | undefined =>
  node.find('variable_declaration') ?? node.find('multi_variable_declaration');

/** Gives the value of the last. */
export function lowerStatements(walk: Walk, nodes: readonly SyntaxNode[], expected?: Expr): Expr {
  let value = NO_VALUE;
  for (const node of nodes) value = lowerExpression(walk, node, node === nodes.at(-1) ? expected : undefined);
  return value;
}

function leaves(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'block') return leaves(node.last);
  return (
    /^(return|throw)_expression$/.test(node?.type ?? '') ||
    (node?.type === 'identifier' && /^(break|continue)$/.test(node.text))
  );
}

function lowerIf(walk: Walk, node: SyntaxNode, expected: Expr | undefined): Expr {
  const [condition, ...branches] = node.children;
  lowerExpression(walk, condition);
  const values = branches.map((branch, i) =>
    assuming(walk, castsIf(condition, i === 0), () => lowerExpression(walk, branch, expected)),
  );
  if (leaves(branches[0])) assume(walk, castsIf(condition, false));
  return either(values);
}

function lowerWhen(walk: Walk, node: SyntaxNode, expected: Expr | undefined): Expr {
  const head = node.find('when_subject');
  const variable = head?.find('variable_declaration');
  const value = lowerExpression(walk, head?.last);
  if (variable) bindVariables(walk, variable, value);
  const subject = variable?.find('identifier') ?? head?.last;
  const values = node.filter('when_entry').map((entry) => {
    const conditions = entry.all('condition');
    for (const condition of conditions) lowerExpression(walk, condition);
    const only = conditions.length === 1 ? conditions[0] : undefined;
    const casts = only?.type === 'type_test' && only.has('is') ? castOf(subject, only.first) : castsIf(only, true);
    return assuming(walk, casts, () => lowerStatements(walk, entry.all(''), expected));
  });
  return either(values);
}

function lowerAssignment(walk: Walk, node: SyntaxNode): void {
  const [left, right] = [node.get('left'), node.get('right')];
  if (left?.type === 'index_expression' && right && node.has('=')) {
    lowerIndex(walk, left, right);
    return;
  }
  const place = lowerExpression(walk, left);
  const value = lowerExpression(walk, right, place);
  if (right?.has('::') || value.kind === 'param') walk.facts.store(place, value, node);
}

export function lowerStatement(walk: Walk, node: SyntaxNode, expected: Expr | undefined): Expr {
  const { facts } = walk;
  const variables = variablesIn(node);
  switch (node.type) {
    case 'block':
      return facts.locals.scoped(() => lowerStatements(walk, node.children, expected));
    case 'if_expression':
      return lowerIf(walk, node, expected);
    case 'when_expression':
      return facts.locals.scoped(() => lowerWhen(walk, node, expected));
    case 'try_expression': {
      const values = node.children.map((part) => lowerExpression(walk, part, expected));
      return either(node.find('finally_block') ? values.slice(0, -1) : values);
    }
    case 'catch_block':
      return facts.locals.scoped(() => {
        bindLocal(walk, nameOf(node.find('identifier')), typed(lowerType(walk, typeIn(node))));
        return lowerExpression(walk, node.find('block'), expected);
      });
    case 'property_declaration': {
      const type = variables?.type === 'variable_declaration' ? writtenType(walk, variables) : undefined;
      const value = lowerInitialValue(walk, node, type);
      if (type) bindLocal(walk, nameOf(variables?.find('identifier')), typed(type, value));
      else if (variables) bindVariables(walk, variables, value ?? UNKNOWN_EXPR);
      return NO_VALUE;
    }
    case 'for_statement': {
      const [items, ...body] = node.children.slice(variables ? node.children.indexOf(variables) + 1 : 0);
      return facts.locals.scoped(() => {
        const element = elementOf(lowerExpression(walk, items));
        if (variables) bindVariables(walk, variables, element);
        lowerStatements(walk, body);
        return NO_VALUE;
      });
    }
    case 'while_statement':
      lowerExpression(walk, node.get('condition'));
      assuming(walk, castsIf(node.get('condition'), true), () => lowerStatements(walk, node.all('')));
      return NO_VALUE;
    case 'do_while_statement':
      // The condition sees the body's locals.
      facts.locals.scoped(() =>
        lowerStatements(
          walk,
          node.children.flatMap((part) => (part.type === 'block' ? part.children : part)),
        ),
      );
      return NO_VALUE;
    case 'assignment':
      lowerAssignment(walk, node);
      return NO_VALUE;
    case 'return_expression': {
      const value = lowerExpression(walk, node.all('')[0], walk.expectedResult);
      if (node.get('label') && facts.scope.kind === 'lambda' && node.children.length > 1) facts.returns(value);
      return NO_VALUE;
    }
    case 'throw_expression':
      lowerExpression(walk, node.first);
      return NO_VALUE;
    default:
      if (node.type.endsWith('_type')) lowerType(walk, node);
      else if (!lowerDeclaration(walk, node)) lowerStatements(walk, node.children);
      return UNKNOWN_EXPR;
  }
}
