import type { SyntaxNode } from '../../extract/syntax.js';
import {
  apply,
  awaited,
  binary,
  concat,
  declared,
  either,
  elementOf,
  index,
  lastName,
  literal,
  member,
  self,
  spread,
  string,
  superOf,
  tuple,
  typed,
} from '../../facts/expressions.js';
import { DeclFlag, type Expr, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { ANY_ARITY, GIVES_NOTHING, GIVES_VALUE } from '../managed/flags.js';
import type { Walk } from '../managed/walk.js';
import { hasModifier, lowerParameters, unconditional } from './members.js';
import type { Operator } from './rules.js';
import { bindPattern, lowerBranch, lowerQuery, lowerStatement } from './statements.js';
import { keywordType, lowerType, shapeOf, typeArgumentsIn, wordIn, writtenType } from './types.js';

const COMPARISONS = new Set(['==', '!=', '<', '>', '<=', '>=', '&&', '||']);
const NUMBER_SUFFIXES: Record<string, string> = { l: 'long', u: 'uint', f: 'float', d: 'double', m: 'decimal' };
/** The expressions that can stand as a statement, and so as the body of a lambda that gives nothing. */
const EFFECTS = /^(invocation|assignment|await|throw|p\w+fix_unary|\w*object_creation|conditional_access)_expression$/;

export function lowerAttributes(walk: Walk, owner: SyntaxNode): Expr[] {
  const { facts } = walk;
  const lists = owner.type === 'global_attribute' ? [owner] : owner.filter('attribute_list');
  return lists
    .flatMap((list) => list.filter('attribute'))
    .map((node) => {
      const word = wordIn(node.get('name') ?? node);
      const type = lowerType(walk, node.get('name'), '');
      const isShort = type.kind === 'name' && !word.text.endsWith('Attribute');
      facts.use('type', isShort ? facts.name(`${word.text}Attribute`, Space.Type) : type, word);
      return lowerArguments(walk, facts.call(type), node.find('attribute_argument_list'));
    });
}

export function lowerArguments(walk: Walk, call: Expr, list: SyntaxNode | undefined): Expr {
  return walk.pass(call, unconditional(list?.children ?? []), (node, expected) => {
    const label = node.get('name');
    const value = lowerExpression(walk, node.type.endsWith('argument') ? node.last : node, expected);
    return label && node.type.endsWith('argument') ? walk.facts.labelled(label.text, value, label) : value;
  });
}

/** A name or a member with its type arguments, and where its word stands. Undefined for anything else. */
function lowerName(walk: Walk, node: SyntaxNode): [Expr, SyntaxNode] | undefined {
  const { facts } = walk;
  if (node.type === 'identifier') return [facts.lookUp(node.text), node];
  if (node.type === 'generic_name')
    return [apply(facts.lookUp(wordIn(node).text), typeArgumentsIn(walk, node)), wordIn(node)];
  const binding = node.type === 'conditional_access_expression' ? node.find('member_binding_expression') : undefined;
  if (!binding && node.type !== 'member_access_expression') return undefined;
  const object = binding
    ? facts.operator<Operator>('present', lowerExpression(walk, node.get('condition')))
    : lowerExpression(walk, node.get('expression'));
  const word = wordIn(binding ?? node);
  return [apply(facts.scopedMember(object, word.text), typeArgumentsIn(walk, binding ?? node)), word];
}

function lowerCall(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const [written, list] = [node.get('function'), node.get('arguments')];
  if (written?.type === 'identifier' && written.text === 'nameof')
    return string(lastName(lowerExpression(walk, list?.first?.last)));
  const [callee, word] = (written && lowerName(walk, written)) ?? [lowerExpression(walk, written), list ?? node];
  return lowerArguments(walk, facts.use('call', facts.call(callee), word), list);
}

/** Sets members of `made`, or adds items to it. */
function lowerInitializer(walk: Walk, made: Expr, node: SyntaxNode | undefined): void {
  const { facts } = walk;
  for (const item of unconditional(node?.children ?? [])) {
    const [left, right] = [item.get('left'), item.get('right')];
    if (item.type !== 'assignment_expression' || !left) {
      const add = facts.use('call', facts.call(facts.scopedMember(made, 'Add')), item);
      const args = item.type === 'initializer_expression' ? item.children : [item];
      walk.pass(add, args, (arg, expected) => lowerExpression(walk, arg, expected));
      continue;
    }
    const place =
      left.type === 'identifier' ? facts.read(member(made, left.text), left) : index(made, lowerExpression(walk, left));
    if (right?.type === 'initializer_expression') lowerInitializer(walk, place, right);
    else lowerExpression(walk, right, place);
  }
}

function lowerCreation(walk: Walk, node: SyntaxNode, expected: Expr | undefined): Expr {
  const { facts } = walk;
  const written = node.get('type');
  const made = facts.construct(
    written ? lowerType(walk, written, '') : facts.operator<Operator>('class', expected ?? UNKNOWN_EXPR),
  );
  lowerArguments(walk, facts.use('call', made, written ? wordIn(written) : node), node.find('argument_list'));
  lowerInitializer(walk, made, node.find('initializer_expression'));
  // `new()` takes its type from its place, and so can say nothing about which overload that is.
  return written ? made : UNKNOWN_EXPR;
}

function lowerLambda(walk: Walk, node: SyntaxNode, expected: Expr | undefined): Expr {
  const { facts } = walk;
  const lambda = facts.anonymous('lambda');
  const [list, single] = [node.find('parameter_list'), node.find('implicit_parameter')];
  const body = node.get('body') ?? node.find('block');
  const isAsync = hasModifier(node, 'async');
  lambda.context = expected;
  facts.within(lambda, () => {
    if (single) walk.addParam(lambda, { name: single.text });
    else lowerParameters(walk, lambda, list);
    lambda.type = writtenType(walk, node.get('type'));
    const value = walk.returning(lambda, () => lowerExpression(walk, body, walk.expectedResult));
    if (body?.type !== 'block') facts.returns(value, lambda);
    if (body?.type !== 'block' && !EFFECTS.test(body?.type ?? '')) lambda.flags |= GIVES_VALUE;
    if (body?.type === 'block' && !lambda.has(GIVES_VALUE) && !isAsync && body.last?.type !== 'throw_statement')
      lambda.flags |= GIVES_NOTHING;
  });
  lambda.flags |= (isAsync ? DeclFlag.Async : 0) | (single || list ? 0 : ANY_ARITY);
  return declared(lambda);
}

function lowerAnonymousObject(walk: Walk, node: SyntaxNode): Expr {
  const signs = new Set(node.tokens.map((token) => token.start));
  const parts: { name: string; value: Expr }[] = [];
  let label: string | undefined;
  for (const [i, child] of node.children.entries()) {
    const gap = walk.facts.source.text.slice(child.end, node.children[i + 1]?.start ?? child.end);
    if (signs.has(child.end + gap.indexOf('=')) && child.type === 'identifier') label = child.text;
    else {
      parts.push({ name: label ?? wordIn(child).text, value: lowerExpression(walk, child) });
      label = undefined;
    }
  }
  return shapeOf(walk, parts);
}

function lowerAssignment(walk: Walk, node: SyntaxNode): Expr {
  const [left, right] = [node.get('left'), node.get('right')];
  if (left?.type === 'tuple_expression' || left?.type === 'declaration_expression') {
    bindPattern(walk, left, lowerExpression(walk, right));
    return UNKNOWN_EXPR;
  }
  const place = left?.text === '_' ? UNKNOWN_EXPR : lowerExpression(walk, left);
  const value = lowerExpression(walk, right, place);
  walk.facts.store(place, value, node);
  return place;
}

function lowerBinary(walk: Walk, node: SyntaxNode): Expr {
  const operator = node.get('operator')?.type ?? '';
  const left = lowerExpression(walk, node.get('left'));
  const right = lowerExpression(walk, node.get('right'), left);
  if (COMPARISONS.has(operator)) return typed(keywordType(walk, 'bool'));
  if (operator === '??') return walk.facts.operator<Operator>('present', left, right);
  return operator === '+' ? walk.sum(left, right) : binary(operator, left, right);
}

function lowerNumber(walk: Walk, node: SyntaxNode): Expr {
  const isInteger = node.type === 'integer_literal';
  const suffix = (isInteger ? /[lu]$/i : /[fdm]$/i).exec(node.text)?.[0].toLowerCase();
  if (suffix) return typed(keywordType(walk, NUMBER_SUFFIXES[suffix] ?? ''));
  return literal(isInteger ? LiteralKind.Integer : LiteralKind.Float, node.text);
}

function lowerItems(walk: Walk, node: SyntaxNode | undefined, list: Expr | undefined): Expr {
  const expected = list && elementOf(list);
  return tuple(
    unconditional(node?.children ?? []).map((item) => lowerExpression(walk, item, expected)),
    'System.ArrayOf',
  );
}

/** `expected` is a value of the type that is wanted here. */
export function lowerExpression(walk: Walk, node: SyntaxNode | undefined, expected?: Expr): Expr {
  const { facts } = walk;
  if (!node) return UNKNOWN_EXPR;
  const [name, word] = lowerName(walk, node) ?? [];
  if (name && word) return name.kind === 'apply' ? facts.use('value', name, word) : facts.read(name, word);
  switch (node.type) {
    case 'this':
    case 'base':
      return walk.type ? (node.type === 'this' ? self : superOf)(walk.type) : UNKNOWN_EXPR;
    case 'predefined_type':
    case 'qualified_name':
    case 'alias_qualified_name':
      return lowerType(walk, node);
    case 'invocation_expression':
      return lowerCall(walk, node);
    case 'object_creation_expression':
    case 'implicit_object_creation_expression':
      return lowerCreation(walk, node, expected);
    case 'anonymous_object_creation_expression':
      return lowerAnonymousObject(walk, node);
    case 'lambda_expression':
    case 'anonymous_method_expression':
      return lowerLambda(walk, node, expected);
    case 'string_literal':
    case 'verbatim_string_literal':
    case 'raw_string_literal':
      return string(node.text.slice(0, 1000).replace(/^@?"+|"+(u8)?$/g, ''));
    case 'interpolated_string_expression':
      return concat(
        node.children.flatMap((part) => {
          if (part.type === 'string_content') return string(part.text);
          return part.type === 'interpolation' ? lowerExpression(walk, part.children[1]) : [];
        }),
      );
    case 'character_literal':
      return literal(LiteralKind.Character, node.text.slice(1, -1));
    case 'integer_literal':
    case 'real_literal':
      return lowerNumber(walk, node);
    case 'boolean_literal':
      return literal(LiteralKind.Boolean, node.text);
    case 'null_literal':
      return literal(LiteralKind.Null);
    case 'throw_expression':
      lowerExpression(walk, node.first);
      return literal(LiteralKind.Null);
    case 'typeof_expression':
      return typed(walk.builtin('System', 'Type'), lowerType(walk, node.get('type')));
    case 'default_expression':
      return typed(lowerType(walk, node.get('type')));
    case 'prefix_unary_expression':
    case 'postfix_unary_expression':
    case 'parenthesized_expression':
    case 'checked_expression':
    case 'ref_expression':
    case 'arrow_expression_clause':
    case 'collection_element':
    case 'expression_element':
      return lowerExpression(walk, node.first, expected);
    case 'spread_element':
      return spread(lowerExpression(walk, node.first));
    case 'await_expression':
      return awaited(lowerExpression(walk, node.first));
    case 'binary_expression':
      return lowerBinary(walk, node);
    case 'assignment_expression':
      return lowerAssignment(walk, node);
    case 'conditional_expression':
      lowerExpression(walk, node.get('condition'));
      return either(['consequence', 'alternative'].map((field) => lowerExpression(walk, node.get(field), expected)));
    case 'cast_expression':
    case 'as_expression': {
      const type = lowerType(walk, node.get('type') ?? node.get('right'));
      return typed(type, lowerExpression(walk, node.get('value') ?? node.get('left'), typed(type)));
    }
    case 'is_expression':
    case 'is_pattern_expression':
      bindPattern(walk, node.get('pattern'), lowerExpression(walk, node.get('expression') ?? node.get('left')));
      lowerType(walk, node.get('right'));
      return typed(keywordType(walk, 'bool'));
    case 'declaration_expression': {
      const type = writtenType(walk, node.get('type'));
      bindPattern(walk, node.get('name'), type ? typed(type) : (expected ?? UNKNOWN_EXPR));
      return type ? typed(type) : UNKNOWN_EXPR;
    }
    case 'switch_expression': {
      const subject = lowerExpression(walk, node.first);
      const arms = unconditional(node.children).filter((child) => child.type === 'switch_expression_arm');
      return either(arms.map((arm) => facts.locals.scoped(() => lowerBranch(walk, arm, subject, expected))));
    }
    case 'element_access_expression':
    case 'conditional_access_expression': {
      const object = lowerExpression(walk, node.get('expression') ?? node.get('condition'));
      const keys = node.last?.filter('argument').map((key) => lowerExpression(walk, key.last));
      return node.last?.first?.last?.type === 'range_expression' ? object : index(object, keys?.[0] ?? UNKNOWN_EXPR);
    }
    case 'array_creation_expression': {
      const type = lowerType(walk, node.get('type'));
      lowerExpression(walk, node.get('type')?.get('rank'));
      return typed(type, lowerItems(walk, node.find('initializer_expression'), typed(type)));
    }
    case 'implicit_array_creation_expression':
      return lowerItems(walk, node.first, undefined);
    case 'initializer_expression':
    case 'collection_expression':
      return typed(UNKNOWN_EXPR, lowerItems(walk, node, expected));
    case 'tuple_expression':
      return shapeOf(
        walk,
        node.children.map((part) => ({
          name: wordIn(part.get('name') ?? part.last ?? part).text.slice(0, 100),
          value: lowerExpression(walk, part.last),
        })),
      );
    case 'with_expression': {
      const copy = lowerExpression(walk, node.first);
      for (const { first = node, last } of node.filter('with_initializer'))
        lowerExpression(walk, last, facts.write(member(copy, first.text), first));
      return copy;
    }
    case 'query_expression':
      return facts.locals.scoped(() => lowerQuery(walk, node));
    default:
      lowerStatement(walk, node);
      return UNKNOWN_EXPR;
  }
}
