import type { SyntaxNode } from '../../extract/syntax.js';
import {
  apply,
  argument,
  binary,
  concat,
  declared,
  labelled,
  lastName,
  literal,
  local,
  spread,
  string,
  superOf,
  tuple,
  typed,
} from '../../facts/expressions.js';
import { Expr, LAST_LABEL, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { ANY_ARITY, JVM_PRIMITIVES } from '../managed/flags.js';
import type { Walk } from '../managed/walk.js';
import { lowerObjectLiteral } from './classes.js';
import { assume, assuming, bindVariables, castOf, castsIf, forgetCasts, smartCast } from './locals.js';
import { addParameter, lowerFunction } from './members.js';
import type { Operator } from './rules.js';
import { lowerStatement, lowerStatements } from './statements.js';
import { lowerType, lowerTypeArguments, nameOf, typeIn } from './types.js';

const ARITHMETIC = new Map(Object.entries({ '+': 'plus', '-': 'minus', '*': 'times', '/': 'div', '%': 'rem' }));
/** Functions that return only if their first argument is true. */
const ASSERTIONS = new Set(['require', 'check', 'assertTrue']);

const primitive = (walk: Walk, name: string): Expr => typed(walk.builtin(JVM_PRIMITIVES, name));

export function lowerAnnotation(walk: Walk, node: SyntaxNode): Expr {
  const written = node.find('constructor_invocation') ?? node;
  return lowerArguments(walk, walk.facts.call(lowerType(walk, typeIn(written))), written.find('value_arguments'));
}

export function lowerAnnotations(walk: Walk, owner: SyntaxNode): Expr[] {
  return (owner.find('modifiers')?.filter('annotation') ?? []).map((node) => lowerAnnotation(walk, node));
}

export function lowerArguments(walk: Walk, call: Expr, list: SyntaxNode | undefined): Expr {
  return walk.pass(call, list?.children ?? [], (node, expected) => {
    const value = lowerExpression(walk, node.last, expected);
    return node.has('=') ? walk.facts.labelled(nameOf(node.first), value, node.first) : value;
  });
}

/** A name or a member that is called. Its last operand, if it has one of its own, is the local of that name. */
function calleeNamed(walk: Walk, name: string, object?: Expr): Expr {
  const { locals, scope } = walk.facts;
  const own = locals.find(`fun ${name}`) ?? locals.find(name);
  const operands = [object ?? [], own ?? []].flat();
  return new Expr(object ? 'member' : 'name', name, operands, scope, Space.Any);
}

function lowerLambda(walk: Walk, node: SyntaxNode, expected: Expr | undefined, label = ''): Expr {
  const { facts } = walk;
  const lambda = facts.anonymous('lambda');
  const list = node.find('lambda_parameters');
  lambda.context = expected;
  facts.within(lambda, () => {
    facts.locals.bind(`@${label}`, facts.operator<Operator>('this'));
    for (const part of list?.children ?? []) {
      if (part.type === 'variable_declaration') addParameter(walk, lambda, part, false);
      else bindVariables(walk, part, walk.addParam(lambda, { name: '' }));
    }
    if (!node.has('->')) {
      const outer = facts.locals.find('it');
      const own = walk.addParam(lambda, { name: 'it' });
      lambda.flags |= ANY_ARITY;
      if (outer) facts.locals.bind('it', local('it', facts.operator<Operator>('it', own, outer)));
      forgetCasts(walk, 'it');
    }
    facts.returns(lowerStatements(walk, list ? node.children.slice(1) : node.children), lambda);
  });
  return declared(lambda);
}

function lowerCall(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const trailing = node.find('annotated_lambda');
  // The grammar takes `f(x) { … }` for two calls.
  const isSplit =
    trailing &&
    node.children.length === 2 &&
    node.first?.type === 'call_expression' &&
    !node.first.find('annotated_lambda');
  const head = (isSplit && node.first) || node;
  let written = head.first;
  // It also binds a prefix tighter than a call.
  while (written?.type === 'unary_expression' && written.first?.end === written.end) written = written.first;
  const isMember = written?.type === 'navigation_expression' && !written.has('::');
  const word = isMember ? written?.last : written?.type === 'identifier' ? written : undefined;
  const callee = word
    ? calleeNamed(walk, nameOf(word), isMember ? lowerExpression(walk, written?.first) : undefined)
    : lowerExpression(walk, written);
  const list = head.find('value_arguments');
  const call = facts.call(apply(callee, lowerTypeArguments(walk, head.find('type_arguments'))));
  lowerArguments(walk, facts.use('call', call, word ?? list ?? node), list);
  // Where it is a property's `invoke` that is called, the property is read too.
  if (word && /^[a-z_]/.test(word.text)) facts.use('value', facts.operator<Operator>('invoked', call), word);
  const lambda = trailing?.find('lambda_literal');
  if (lambda) {
    const given = argument(call, call.operands.length - 1);
    const expected = list || !/^[A-Z]/.test(callee.text) ? given : facts.operator<Operator>('converted', given);
    const label = trailing?.find('label')?.text.slice(0, -1) ?? lastName(callee);
    call.operands.push(labelled(LAST_LABEL, lowerLambda(walk, lambda, expected, label)));
  }
  if (callee.kind === 'name' && ASSERTIONS.has(callee.text)) assume(walk, castsIf(list?.first?.last, true));
  return call;
}

function callMember(walk: Walk, object: Expr, name: string, args: readonly SyntaxNode[]): Expr {
  const call = walk.facts.call(calleeNamed(walk, name, object));
  return walk.pass(call, args, (node, expected) => lowerExpression(walk, node, expected));
}

/** `object[keys]`, read or given `value`. */
export function lowerIndex(walk: Walk, node: SyntaxNode, value?: SyntaxNode): Expr {
  const args = [...node.children.slice(1), ...(value ? [value] : [])];
  const call = callMember(walk, lowerExpression(walk, node.first), value ? 'set' : 'get', args);
  return walk.facts.use('call', call, node.tokens[0] ?? node);
}

function lowerReference(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const [word = node, written] = [node.last, node.children.length > 1 || node.has('class') ? node.first : undefined];
  const object = written && lowerExpressionOrType(walk, written);
  if (object && (word.text === 'class' || node.has('class')))
    return typed(apply(walk.builtin('kotlin', 'KClass'), [object]));
  const name = nameOf(word);
  return facts.read(
    object ? facts.scopedMember(object, name) : (facts.locals.find(`fun ${name}`) ?? facts.name(name)),
    word,
  );
}

const lowerExpressionOrType = (walk: Walk, node: SyntaxNode): Expr =>
  node.type.endsWith('_type') ? lowerType(walk, node) : lowerExpression(walk, node);

function lowerName(walk: Walk, name: string, at: SyntaxNode): Expr {
  if (name === 'true' || name === 'false') return literal(LiteralKind.Boolean, name);
  if (name === 'null' || name === 'break' || name === 'continue') return literal(LiteralKind.Null);
  return walk.facts.read(walk.facts.lookUp(name, Space.Variable), at);
}

function lowerString(walk: Walk, node: SyntaxNode): Expr {
  const parts: Expr[] = [];
  for (const [i, part] of node.children.entries()) {
    // The grammar leaves `$name` as a dollar and some text.
    const name = node.children[i - 1]?.text === '$' ? /^[\p{L}_][\p{L}\p{N}_]*/u.exec(part.text)?.[0] : undefined;
    if (part.type === 'interpolation') parts.push(lowerExpression(walk, part.first));
    else if (!name || part.type !== 'string_content') parts.push(string(part.text));
    else
      parts.splice(
        -1,
        1,
        name === 'this' ? UNKNOWN_EXPR : lowerName(walk, name, part),
        string(part.text.slice(name.length)),
      );
  }
  return parts.length > 1 || (parts[0] && node.find('interpolation'))
    ? concat(parts.slice(0, 64))
    : (parts[0] ?? string(''));
}

function lowerBinary(walk: Walk, node: SyntaxNode, expected: Expr | undefined): Expr {
  const { facts } = walk;
  const [operator = '', first] = [node.get('operator')?.type, node.get('left')];
  const left = lowerExpression(walk, first, expected);
  const casts = operator === '&&' || operator === '||' ? castsIf(first, operator === '&&') : [];
  const right = assuming(walk, casts, () => lowerExpression(walk, node.get('right'), expected));
  const method = ARITHMETIC.get(operator);
  if (operator === '?:') return facts.operator<Operator>('present', left, right);
  if (!method) return primitive(walk, 'Boolean');
  const isText = left.kind === 'concat' || (left.kind === 'literal' && left.slot === LiteralKind.String);
  if (isText) return walk.sum(left, right);
  return facts.operator<Operator>(
    'overloadable',
    binary(operator, left, right),
    facts.call(facts.scopedMember(left, method), [right]),
  );
}

/** `expected` is a value of the type that is wanted here. */
export function lowerExpression(walk: Walk, node: SyntaxNode | undefined, expected?: Expr): Expr {
  const { facts } = walk;
  if (!node) return UNKNOWN_EXPR;
  switch (node.type) {
    case 'identifier':
      return smartCast(walk, node, lowerName(walk, nameOf(node), node));
    case 'navigation_expression': {
      if (node.has('::')) return lowerReference(walk, node);
      const word = node.last ?? node;
      const value = facts.scopedMember(lowerExpression(walk, node.first), nameOf(word), Space.Variable);
      return smartCast(walk, node, facts.read(value, word));
    }
    case 'callable_reference':
      return lowerReference(walk, node);
    case 'this_expression':
      return smartCast(
        walk,
        node,
        node.first ? (facts.locals.find(`@${node.first.text}`) ?? UNKNOWN_EXPR) : facts.operator<Operator>('this'),
      );
    case 'super_expression': {
      const type = facts.locals.find(`@${node.find('identifier')?.text}`)?.decl ?? walk.type;
      return typeIn(node) ? typed(lowerType(walk, typeIn(node))) : type ? superOf(type) : UNKNOWN_EXPR;
    }
    case 'call_expression':
      return lowerCall(walk, node);
    case 'infix_expression': {
      const [left, word = node, ...right] = node.children;
      return facts.use(
        'call',
        callMember(walk, lowerExpression(walk, left), word === node ? '' : nameOf(word), right),
        word,
      );
    }
    case 'index_expression':
      return lowerIndex(walk, node);
    case 'lambda_literal':
      return lowerLambda(walk, node, expected);
    case 'anonymous_function': {
      const decl = facts.anonymous('lambda');
      decl.context = expected;
      lowerFunction(walk, decl, node);
      return declared(decl);
    }
    case 'object_literal':
      return lowerObjectLiteral(walk, node);
    case 'string_literal':
    case 'multiline_string_literal':
      return lowerString(walk, node);
    case 'character_literal':
      return literal(LiteralKind.Character, node.text.slice(1, -1));
    case 'number_literal':
      return node.text.endsWith('L') ? primitive(walk, 'Long') : literal(LiteralKind.Integer, node.text);
    case 'float_literal':
      return /f$/i.test(node.text) ? primitive(walk, 'Float') : literal(LiteralKind.Float, node.text);
    case 'collection_literal':
      return tuple(
        node.children.map((item) => lowerExpression(walk, item)),
        `${JVM_PRIMITIVES}.Array`,
      );
    case 'spread_expression':
      return spread(lowerExpression(walk, node.first));
    case 'binary_expression':
      return lowerBinary(walk, node, expected);
    case 'as_expression': {
      const value = lowerExpression(walk, node.get('left'));
      if (node.has('as')) assume(walk, castOf(node.get('left'), node.get('right')));
      return typed(lowerType(walk, node.get('right')), value);
    }
    case 'is_expression':
    case 'in_expression':
      lowerStatements(walk, node.children);
      return primitive(walk, 'Boolean');
    case 'range_expression':
      return typed(apply(walk.builtin('kotlin', 'ClosedRange'), [lowerStatements(walk, node.children)]));
    case 'annotation':
      return lowerAnnotation(walk, node);
    case 'unary_expression':
    case 'parenthesized_expression':
    case 'annotated_expression':
    case 'labeled_expression':
      return lowerStatements(walk, node.children, expected);
    default:
      return lowerStatement(walk, node, expected);
  }
}
