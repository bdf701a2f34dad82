import type { SyntaxNode } from '../../extract/syntax.js';
import {
  apply,
  concat,
  declared,
  either,
  literal,
  spread,
  string,
  superOf,
  tuple,
  typed,
  typeOf,
} from '../../facts/expressions.js';
import { type Draft, Expr, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { ANY_ARITY, JVM_PRIMITIVES } from '../managed/flags.js';
import { ownConstructor, type Walk } from '../managed/walk.js';
import { lowerCreation, lowerLocals, lowerMembers } from './classes.js';
import { lowerInfix } from './infix.js';
import { lowerParameters } from './members.js';
import type { Operator } from './operators.js';
import { lowerCases, lowerFor } from './patterns.js';
import { lowerPath, lowerType, lowerTypes, nameOf, ownObject, TUPLE } from './types.js';

const NO_VALUE = literal(LiteralKind.Null);
const primitive = (walk: Walk, name: string): Expr => typed(walk.builtin(JVM_PRIMITIVES, name));

export function lowerAnnotations(walk: Walk, owner: SyntaxNode): Expr[] {
  return owner
    .filter('annotation')
    .map((node) => lowerArguments(walk, walk.facts.call(lowerType(walk, node.get('name'))), node.get('arguments')));
}

const isBlank = (node: SyntaxNode | undefined): boolean =>
  node?.type === 'wildcard' ||
  (/^(ascription|parenthesized)_expression$/.test(node?.type ?? '') && isBlank(node?.first));

/** Whether a `_` in `node` makes the whole of it a function. */
function hasBlank(node: SyntaxNode | undefined): boolean {
  const within = (part: SyntaxNode | undefined): boolean => isBlank(part) || hasBlank(part);
  switch (node?.type) {
    case 'call_expression':
      return within(node.first) || (node.find('arguments')?.children.some(isBlank) ?? false);
    case 'instance_expression':
      return node.find('arguments')?.children.some(isBlank) ?? false;
    case 'infix_expression':
    case 'assignment_expression':
      return within(node.first) || within(node.last);
    case 'field_expression':
    case 'generic_function':
    case 'prefix_expression':
    case 'postfix_expression':
    case 'match_expression':
      return within(node.first);
    default:
      return false;
  }
}

function lambda(walk: Walk, expected: Expr | undefined, lower: (decl: Draft) => Expr): Expr {
  const decl = walk.facts.anonymous('lambda');
  decl.context = expected;
  walk.facts.within(decl, () =>
    walk.facts.returns(
      walk.returning(decl, () => lower(decl)),
      decl,
    ),
  );
  return declared(decl);
}

/** An expression that stands on its own: an argument, a statement, what is assigned. */
export function lowerValue(walk: Walk, node: SyntaxNode | undefined, expected?: Expr): Expr {
  return hasBlank(node)
    ? lambda(walk, expected, () => lowerExpression(walk, node))
    : lowerExpression(walk, node, expected);
}

function lowerLambda(
  walk: Walk,
  parameters: SyntaxNode,
  body: readonly SyntaxNode[],
  expected: Expr | undefined,
): Expr {
  return lambda(walk, expected, (decl) => {
    if (parameters.type === 'bindings') lowerParameters(walk, decl, parameters);
    else walk.addParam(decl, { name: nameOf(parameters) });
    return lowerMembers(walk, body, walk.expectedResult);
  });
}

/** A lambda that opens a block has the rest of the block in its body. */
function lowerBlock(walk: Walk, nodes: readonly SyntaxNode[], expected: Expr | undefined): Expr {
  const [first, ...rest] = nodes;
  const [parameters] = first?.type === 'lambda_expression' ? first.all('parameters') : [];
  if (!first || !parameters) return lowerLocals(walk, () => lowerMembers(walk, nodes, expected));
  const body = [...first.all('').flatMap((part) => (part.type === 'indented_block' ? part.children : part)), ...rest];
  return first.has('?=>') ? lowerBlock(walk, body, expected) : lowerLambda(walk, parameters, body, expected);
}

function lowerArgument(walk: Walk, node: SyntaxNode, expected: Expr): Expr {
  if (node.type === 'assignment_expression' && node.first?.type === 'identifier')
    return walk.facts.labelled(nameOf(node.first), lowerValue(walk, node.last, expected), node.first);
  const isSpread =
    node.last?.type === 'repeated_parameter_type' || (node.type === 'postfix_expression' && node.last?.text === '*');
  return isSpread ? spread(lowerExpression(walk, node.first)) : lowerValue(walk, node, expected);
}

/** `list` holds arguments, or is itself the only one. */
export function lowerArguments(walk: Walk, call: Expr, list: SyntaxNode | undefined): Expr {
  const isList = /^(arguments|unit|(tuple|parenthesized)_expression)$/.test(list?.type ?? '');
  return walk.pass(call, !list ? [] : isList ? list.children : [list], (node, expected) =>
    lowerArgument(walk, node, expected),
  );
}

function lowerMember(walk: Walk, object: SyntaxNode | undefined, word: SyntaxNode, space: number): Expr {
  const isSuper = /^(\w+\.)?super(\[\w+\])?$/.test(object && object.end - object.start < 80 ? object.text : '');
  const receiver = isSuper && walk.type ? superOf(walk.type) : lowerExpression(walk, object);
  return walk.facts.scopedMember(receiver, nameOf(word), isSuper ? Space.Any : space);
}

/** What is called, and where its name stands if it has one. */
function lowerCallee(walk: Walk, node: SyntaxNode | undefined): [Expr, SyntaxNode | undefined] {
  if (node?.type === 'identifier' || node?.type === 'operator_identifier') {
    const type = node.text === 'this' && walk.facts.scope.kind === 'constructor' ? walk.type : undefined;
    return [
      type ? ownConstructor(type) : node.text === 'this' ? ownObject(walk) : walk.facts.lookUp(nameOf(node)),
      node,
    ];
  }
  if (node?.type === 'field_expression' && node.last)
    return [lowerMember(walk, node.first, node.last, Space.Any), node.last];
  if (node?.type !== 'generic_function' || node.first?.last?.text === 'asInstanceOf')
    return [lowerExpression(walk, node), undefined];
  const [callee, word] = lowerCallee(walk, node.first);
  return [apply(callee, lowerTypes(walk, node.get('type_arguments'))), word];
}

function lowerCall(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const list = node.get('arguments');
  if (list?.has('using')) {
    const value = lowerExpression(walk, node.first);
    for (const given of list.children) lowerValue(walk, given);
    return value;
  }
  const [callee, word] = lowerCallee(walk, node.first);
  const call = facts.call(callee);
  if (word) facts.use('call', call, word);
  // Where it is a value's `apply` that is called, the value is used too.
  if (word && callee.kind !== 'local' && callee.kind !== 'param')
    facts.use('value', facts.operator<Operator>('applied', call), word);
  lowerArguments(walk, call, list);
  if (callee.kind === 'call') noteNextList(walk, callee, call.operands.slice(1));
  return call;
}

/** Tells the name that `call` calls of the arguments that follow, which may choose among its overloads. */
function noteNextList({ facts }: Walk, call: Expr, args: readonly Expr[]): void {
  const [name] = call.operands;
  if (name?.kind !== 'name' && name?.kind !== 'member') return;
  const next = facts.operator<Operator>('next list', new Expr('call', '', [UNKNOWN_EXPR, ...args], facts.scope, 0));
  call.operands[0] = new Expr(name.kind, name.text, [...name.operands, next], name.decl, name.slot);
}

function lowerTypeApplication(walk: Walk, node: SyntaxNode): Expr {
  const types = lowerTypes(walk, node.get('type_arguments'));
  const word =
    node.first?.type === 'field_expression'
      ? node.first.last?.text
      : node.first?.type === 'identifier' && node.first.text;
  if (word === 'classOf') return typed(apply(walk.builtin('java.lang', 'Class'), types));
  if (word !== 'asInstanceOf' && word !== 'isInstanceOf')
    return walk.facts.operator<Operator>('instantiated', apply(lowerExpression(walk, node.first), types));
  const value = lowerExpression(walk, node.first?.first);
  return word === 'asInstanceOf' ? typed(types[0] ?? UNKNOWN_EXPR, value) : primitive(walk, 'Boolean');
}

function lowerAssignment(walk: Walk, { first, last }: SyntaxNode): Expr {
  const { facts } = walk;
  if (first?.type !== 'call_expression' || !last) {
    lowerValue(walk, last, lowerExpression(walk, first));
    return NO_VALUE;
  }
  const call = facts.call(facts.scopedMember(lowerExpression(walk, first.first), 'update'));
  lowerArguments(walk, facts.use('call', call, first.last ?? first), first.get('arguments'));
  return walk.pass(call, [last], (node, expected) => lowerValue(walk, node, expected));
}

function lowerInterpolated(walk: Walk, node: SyntaxNode): Expr {
  const { text } = walk.facts.source;
  const body = node.find('interpolated_string') ?? node;
  const parts: Expr[] = [];
  let from = body.start;
  for (const hole of body.filter('interpolation')) {
    parts.push(string(text.slice(from, hole.start).replace(/^"+/, '')), lowerExpression(walk, hole.first));
    from = hole.end;
  }
  const joined = concat([
    ...parts.slice(0, 64),
    string(
      text
        .slice(from, body.end)
        .slice(0, 1000)
        .replace(/^"+|"+$/g, ''),
    ),
  ]);
  const prefix = node.first ?? node;
  if (/^(s|f|raw)$/.test(prefix.text)) return joined;
  // `move"e$rank"` is `StringContext("e", "").move(rank)`.
  const method = walk.facts.scopedMember(typed(walk.builtin('scala', 'StringContext')), prefix.text);
  const holes = parts.filter((_, at) => at % 2 === 1);
  return typed(typeOf(walk.facts.use('call', walk.facts.call(method, holes), prefix)), joined);
}

/** `expected` is a value of the type that is wanted here. */
export function lowerExpression(walk: Walk, node: SyntaxNode | undefined, expected?: Expr): Expr {
  const { facts } = walk;
  if (!node) return UNKNOWN_EXPR;
  const { first, last = node } = node;
  switch (node.type) {
    case 'identifier':
    case 'operator_identifier':
      return lowerPath(walk, node);
    case 'wildcard':
      return facts.scope.kind === 'lambda' ? walk.addParam(facts.scope, { name: '' }) : UNKNOWN_EXPR;
    case 'field_expression':
    case 'postfix_expression':
      if (last.text === '_') return typed(UNKNOWN_EXPR, lowerExpression(walk, first));
      return last.text === 'this'
        ? ownObject(walk, first?.text)
        : facts.read(lowerMember(walk, first, last, Space.Variable), last);
    case 'call_expression':
      return first?.type === 'infix_expression' && first.get('operator')
        ? lowerInfix(walk, node)
        : lowerCall(walk, node);
    case 'generic_function':
      return lowerTypeApplication(walk, node);
    case 'infix_expression':
      return lowerInfix(walk, node);
    case 'instance_expression':
      return lowerCreation(walk, node);
    case 'assignment_expression':
      return lowerAssignment(walk, node);
    case 'block':
    case 'indented_block':
      return lowerBlock(walk, node.children, expected);
    case 'lambda_expression':
      return node.all('parameters').length > 0
        ? lowerBlock(walk, [node], expected)
        : lowerBlock(walk, node.children, expected);
    case 'colon_argument':
      return first?.field ? lowerLambda(walk, first, node.all(''), expected) : lowerExpression(walk, first, expected);
    case 'case_block':
    case 'indented_cases':
      return lambda(walk, expected, (decl) => {
        decl.flags |= ANY_ARITY;
        return lowerCases(
          walk,
          node.children,
          facts.operator<Operator>('subject', walk.addParam(decl, { name: '' })),
          walk.expectedResult,
        );
      });
    case 'match_expression':
      return lowerCases(walk, node.get('body')?.children ?? [], lowerExpression(walk, node.get('value')), expected);
    case 'for_expression':
      return facts.locals.scoped(() => lowerFor(walk, node));
    case 'if_expression':
      for (const condition of node.all('condition')) lowerExpression(walk, condition);
      return either(
        [...node.all('consequence'), ...node.all('alternative')].map((branch) => lowerValue(walk, branch, expected)),
      );
    case 'try_expression': {
      const [value = UNKNOWN_EXPR] = node.children.map((part) => lowerValue(walk, part, expected));
      return value;
    }
    case 'catch_clause':
      return lowerCases(
        walk,
        node.get('pattern') ? [node] : (first?.filter('case_clause') ?? []),
        typed(walk.builtin('java.lang', 'Throwable')),
      );
    case 'ascription_expression': {
      const type = lowerType(walk, last);
      const value = lowerExpression(walk, first, typed(type));
      const blank = first?.type === 'wildcard' ? facts.scope.params.at(-1) : undefined;
      if (blank) blank.type = type;
      return last.type === 'annotation' ? value : typed(type, value);
    }
    case 'tuple_expression':
      return tuple(
        node.children.map((item) => lowerValue(walk, item)),
        TUPLE,
      );
    case 'parenthesized_expression':
      return lowerValue(walk, first, expected);
    case 'prefix_expression': {
      const value = lowerExpression(walk, first);
      return node.has('!') ? primitive(walk, 'Boolean') : value;
    }
    case 'string':
      return string(node.text.slice(0, 1000).replace(/^"+|"+$/g, ''));
    case 'interpolated_string_expression':
      return lowerInterpolated(walk, node);
    case 'integer_literal':
      return /l$/i.test(node.text) ? primitive(walk, 'Long') : literal(LiteralKind.Integer, node.text);
    case 'floating_point_literal':
      return /f$/i.test(node.text) ? primitive(walk, 'Float') : literal(LiteralKind.Float, node.text);
    case 'boolean_literal':
      return literal(LiteralKind.Boolean, node.text);
    case 'character_literal':
      return literal(LiteralKind.Character, node.text.slice(1, -1));
    case 'null_literal':
    case 'unit':
      return NO_VALUE;
    default:
      lowerBlock(walk, node.children, undefined);
      return /^(return|throw|(do_)?while)_expression$/.test(node.type) ? NO_VALUE : UNKNOWN_EXPR;
  }
}
