// Infix calls, which the grammar chains from the left whatever their operators are.

import { SyntaxNode } from '../../extract/syntax.js';
import { binary, tuple, typed } from '../../facts/expressions.js';
import { type Expr, LiteralKind } from '../../facts/vocabulary.js';
import { JVM_PRIMITIVES } from '../managed/flags.js';
import type { Walk } from '../managed/walk.js';
import { lowerCreation } from './classes.js';
import { lowerArguments, lowerExpression } from './expressions.js';
import type { Operator } from './operators.js';
import { nameOf, TUPLE } from './types.js';

/** By their first characters, from the loosest to the tightest. Words are looser still, and other signs tighter. */
const PRECEDENCE = ['|', '^', '&', '=!', '<>', ':', '+-', '*/%'];
const UNIVERSAL = new Set(['==', '!=', '&&', '||', 'eq', 'ne']);
const COMPARISONS = new Set(['<', '>', '<=', '>=']);

type Tree = SyntaxNode | { left: Tree; operator: SyntaxNode; right: Tree };

function precedenceOf({ text }: SyntaxNode): number {
  if (/^[^=\w].*=$/.test(text) && !/^[<>!]=$/.test(text)) return -2;
  if (/^[\w`]/.test(text)) return -1;
  const at = PRECEDENCE.findIndex((signs) => signs.includes(text.charAt(0)));
  return at < 0 ? PRECEDENCE.length : at;
}

function flatten(node: SyntaxNode, parts: SyntaxNode[] = []): SyntaxNode[] {
  const [left, operator, right] = [node.first, node.get('operator'), node.last];
  if (node.type === 'call_expression' && left?.type === 'infix_expression' && right) {
    // In `a in b: …` the arguments are those of `b`.
    const callee = flatten(left, parts).pop() ?? left;
    const call = new SyntaxNode(node.type, '', callee.start, node.end, node, '');
    call.children = [callee, right];
    parts.push(call);
  } else if (node.type !== 'infix_expression' || !left || !operator || !right) parts.push(node);
  else {
    flatten(left, parts).push(operator);
    flatten(right, parts);
  }
  return parts;
}

/** Takes operands and operators off the end of `parts` while they bind at least so tightly. */
function regroup(parts: SyntaxNode[], least: number): Tree {
  let left: Tree = parts.pop() as SyntaxNode;
  for (let operator = parts.at(-1); operator && precedenceOf(operator) >= least; operator = parts.at(-1)) {
    parts.pop();
    left = { left, operator, right: regroup(parts, precedenceOf(operator) + (operator.text.endsWith(':') ? 0 : 1)) };
  }
  return left;
}

function lowerTree(walk: Walk, tree: Tree): Expr {
  if (!('operator' in tree)) return lowerExpression(walk, tree);
  const { facts } = walk;
  const name = nameOf(tree.operator);
  const [object, given] = name.endsWith(':') ? [tree.right, tree.left] : [tree.left, tree.right];
  const receiver = lowerTree(walk, object);
  const truth = (): Expr => typed(walk.builtin(JVM_PRIMITIVES, 'Boolean'));
  const isText = receiver.kind === 'concat' || (receiver.kind === 'literal' && receiver.slot === LiteralKind.String);
  if (UNIVERSAL.has(name) || name === '->' || (isText && name === '+')) {
    const other = lowerTree(walk, given);
    return name === '->' ? tuple([receiver, other], TUPLE) : name === '+' ? walk.sum(receiver, other) : truth();
  }
  const call = facts.use('call', facts.call(facts.scopedMember(receiver, name)), tree.operator);
  if ('operator' in given) call.operands.push(lowerTree(walk, given));
  else if (given.type === 'tuple_expression' || given.type === 'parenthesized_expression' || given.type === 'unit')
    lowerArguments(walk, call, given);
  else walk.pass(call, [given], (node, expected) => lowerExpression(walk, node, expected));
  if (COMPARISONS.has(name)) return truth();
  return /^([-+*/%&|^]|<<|>>>?)$/.test(name)
    ? facts.operator<Operator>('overloadable', binary(name, receiver, ...call.operands.slice(1)), call)
    : call;
}

export function lowerInfix(walk: Walk, node: SyntaxNode): Expr {
  const parts = flatten(node);
  const [first = node, operator] = parts;
  if (first === node)
    return walk.facts.operator<Operator>('unknown', ...node.children.map((part) => lowerExpression(walk, part)));
  // After arguments, the grammar takes `with` for an operator.
  if (first.type === 'instance_expression' && operator?.text === 'with')
    return lowerCreation(
      walk,
      first,
      parts.filter((_, i) => i > 0 && i % 2 === 0),
    );
  return lowerTree(walk, regroup(parts.reverse(), -2));
}
