// Statements and expressions.

import type { SyntaxNode } from '../../extract/syntax.js';
import {
  argument,
  awaited,
  binary,
  declared,
  elementOf,
  labelled,
  literal,
  MOST_OPTIONS,
  member,
  string,
  tuple,
  typed,
} from '../../facts/expressions.js';
import { type Expr, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { stringIn } from './attributes.js';
import { lowerItems, lowerParameters } from './items.js';
import { lowerMacro } from './macros.js';
import { bindPattern } from './patterns.js';
import type { Operator } from './rules.js';
import { lowerPath, lowerType, type Path, typeArgumentsIn } from './types.js';
import { type Walk, wordOf } from './walk.js';

const operandsOf = (node: SyntaxNode | undefined): SyntaxNode[] =>
  node?.children.filter(({ type }) => type !== 'attribute_item') ?? [];

/** Branches have one type, so any of them tells it. */
function oneOf({ facts }: Walk, branches: readonly Expr[]): Expr {
  const telling = branches.filter((branch) => branch !== UNKNOWN_EXPR).slice(0, MOST_OPTIONS);
  return telling.length > 1 ? facts.operator<Operator>('branches', ...telling) : (telling[0] ?? UNKNOWN_EXPR);
}

function store({ facts }: Walk, place: Expr, value: Expr, at: SyntaxNode): void {
  if (place.kind === 'member' && (value.kind === 'name' || (value.kind === 'member' && value.slot === Space.Value)))
    facts.use('store', tuple([place, value]), at);
}

function lowerCallee(walk: Walk, node: SyntaxNode | undefined): Path {
  if (node?.type === 'generic_function') {
    const { expr, name } = lowerCallee(walk, node.first);
    return { expr: typeArgumentsIn(walk, expr, node), name };
  }
  const name = node?.type === 'field_expression' ? node.get('field') : undefined;
  if (name) {
    const space = name.type === 'integer_literal' ? Space.Variable : Space.Callable;
    return { expr: walk.facts.scopedMember(lowerExpression(walk, node?.get('value')), wordOf(name), space), name };
  }
  if (node?.type.endsWith('identifier')) return lowerPath(walk, node, Space.Value);
  const inner = node?.type === 'parenthesized_expression' ? node.first : undefined;
  const field = inner?.type === 'field_expression' ? inner.get('field') : undefined;
  return field
    ? { expr: member(lowerExpression(walk, inner?.get('value')), wordOf(field), Space.Variable), name: field }
    : { expr: lowerExpression(walk, node) };
}

function lowerCall(walk: Walk, node: SyntaxNode): Expr {
  const { expr, name } = lowerCallee(walk, node.get('function'));
  const call = walk.facts.call(expr);
  for (const [i, arg] of operandsOf(node.get('arguments')).entries())
    call.operands.push(lowerExpression(walk, arg, argument(call, i)));
  return walk.facts.use('call', call, name ?? node);
}

function lowerStruct(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const { expr: type, name } = lowerPath(walk, node.get('name'), Space.Any);
  const made = facts.construct(type);
  for (const field of node.get('body')?.children ?? []) {
    const isShort = field.type === 'shorthand_field_initializer';
    const label = isShort ? field.last : field.get('field');
    if (field.type === 'base_field_initializer') lowerExpression(walk, field.last);
    if (!label) continue;
    const place = facts.write(member(type, wordOf(label), Space.Variable), label);
    const value = lowerExpression(walk, isShort ? label : field.get('value'), place);
    store(walk, place, value, label);
    made.operands.push(labelled(wordOf(label), value));
  }
  return facts.use('call', made, name ?? node);
}

function lowerClosure(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const { facts } = walk;
  const decl = facts.anonymous('lambda');
  const result = node.get('return_type');
  decl.context = context;
  facts.within(decl, () => {
    lowerParameters(walk, node.get('parameters'));
    decl.type = result && lowerType(walk, result);
    facts.returns(lowerExpression(walk, node.get('body')));
  });
  return declared(decl);
}

export function lowerLet(walk: Walk, node: SyntaxNode, isAwaited = false): void {
  const written = node.get('type');
  const type = written && lowerType(walk, written);
  const given = lowerExpression(walk, node.get('value'), type && typed(type));
  const value = isAwaited ? awaited(given) : given;
  lowerExpression(walk, node.get('alternative'));
  const hasHole = written !== undefined && /\b_\b/.test(written.text);
  const declaredValue = type && (hasHole ? walk.facts.operator<Operator>('filled', type, value) : typed(type, value));
  bindPattern(walk, node.get('pattern'), declaredValue ?? value);
}

function lowerMatch(walk: Walk, node: SyntaxNode): Expr {
  const subject = lowerExpression(walk, node.get('value'));
  const arms = (node.get('body')?.children ?? []).map((arm) =>
    walk.facts.locals.scoped(() => {
      if (arm.type !== 'match_arm') return lowerExpression(walk, arm);
      bindPattern(walk, arm.get('pattern'), subject);
      lowerExpression(walk, arm.get('pattern')?.get('condition'));
      return lowerExpression(walk, arm.get('value'));
    }),
  );
  return oneOf(walk, arms);
}

/** `context` is a value of the type that is expected, from which a closure takes its parameters' types. */
export function lowerExpression(walk: Walk, node: SyntaxNode | undefined, context?: Expr): Expr {
  if (!node) return UNKNOWN_EXPR;
  const { facts } = walk;
  const part = (field: string): Expr => lowerExpression(walk, node.get(field));
  switch (node.type) {
    case 'self':
    case 'identifier':
    case 'scoped_identifier':
    case 'generic_function': {
      const { expr, name } = lowerPath(walk, node, Space.Value);
      if (name) facts.read(expr.kind === 'apply' ? (expr.operands[0] ?? expr) : expr, name);
      return expr;
    }
    case 'field_expression': {
      const name = node.get('field') ?? node;
      const field = member(part('value'), wordOf(name), Space.Variable);
      return name.type === 'field_identifier' ? facts.read(field, name) : field;
    }
    case 'call_expression':
      return lowerCall(walk, node);
    case 'struct_expression':
      return lowerStruct(walk, node);
    case 'closure_expression':
      return lowerClosure(walk, node, context);
    case 'macro_invocation':
      return lowerMacro(walk, node);
    case 'let_declaration':
    case 'let_condition':
      lowerLet(walk, node);
      return UNKNOWN_EXPR;
    case 'expression_statement': {
      const value = lowerExpression(walk, node.first);
      return node.end === node.first?.end ? value : UNKNOWN_EXPR;
    }
    case 'block':
      return facts.locals.scoped(() => lowerItems(walk, node.children));
    case 'async_block':
      return facts.operator<Operator>('future', lowerExpression(walk, node.last));
    case 'unsafe_block':
    case 'const_block':
    case 'else_clause':
    case 'parenthesized_expression':
    case 'reference_expression':
      return lowerExpression(walk, node.last, context);
    case 'if_expression':
    case 'while_expression': {
      const taken = facts.locals.scoped(() => {
        part('condition');
        return part(node.type === 'if_expression' ? 'consequence' : 'body');
      });
      return oneOf(walk, [taken, part('alternative')]);
    }
    case 'match_expression':
      return lowerMatch(walk, node);
    case 'for_expression':
      facts.locals.scoped(() => {
        bindPattern(walk, node.get('pattern'), elementOf(part('value')));
        part('body');
      });
      return UNKNOWN_EXPR;
    case 'return_expression':
      if (node.first) facts.returns(lowerExpression(walk, node.first));
      return UNKNOWN_EXPR;
    case 'try_expression':
      return facts.operator<Operator>('try', lowerExpression(walk, node.first));
    case 'await_expression':
      return awaited(lowerExpression(walk, node.first));
    case 'unary_expression': {
      const value = lowerExpression(walk, node.first);
      if (!node.has('*')) return value;
      return facts.operator<Operator>(node.first?.type === 'unary_expression' ? 'target' : 'deref', value);
    }
    case 'binary_expression': {
      const [left, right] = [part('left'), part('right')];
      const isArithmetic = /^([-+*/%&|^]|<<|>>)$/.test(node.get('operator')?.type ?? '');
      return isArithmetic ? binary(node.get('operator')?.type ?? '', left, right) : literal(LiteralKind.Boolean);
    }
    case 'assignment_expression': {
      const place = part('left');
      store(walk, place, lowerExpression(walk, node.get('right'), place), node);
      return UNKNOWN_EXPR;
    }
    case 'index_expression': {
      const [whole = UNKNOWN_EXPR] = node.children.map((child) => lowerExpression(walk, child));
      return node.last?.type === 'range_expression' ? whole : facts.operator<Operator>('indexed', whole);
    }
    case 'range_expression':
      return facts.operator<Operator>('range', ...node.children.map((end) => lowerExpression(walk, end)));
    case 'type_cast_expression':
      return typed(lowerType(walk, node.get('type')), part('value'));
    case 'tuple_expression':
      return tuple(operandsOf(node).map((item) => lowerExpression(walk, item)));
    case 'array_expression': {
      part('length');
      const items = operandsOf(node).filter(({ field }) => field !== 'length');
      return tuple(
        items.map((item) => lowerExpression(walk, item)),
        'Slice',
      );
    }
    case 'string_literal':
    case 'raw_string_literal':
      return node.text.startsWith('b') ? tuple([], 'Slice') : string(stringIn(node));
    case 'integer_literal':
      return literal(LiteralKind.Integer, node.text);
    case 'float_literal':
      return literal(LiteralKind.Float, node.text);
    case 'boolean_literal':
      return literal(LiteralKind.Boolean, node.text);
    case 'label':
    case 'lifetime':
    case 'token_tree':
      return UNKNOWN_EXPR;
    default:
      lowerItems(walk, node.children);
      return UNKNOWN_EXPR;
  }
}
