// Statements and expressions.

import type { SyntaxNode } from '../../extract/syntax.js';
import {
  builtinType,
  declared,
  either,
  elementOf,
  integer,
  isOperator,
  literal,
  local,
  member,
  string,
  typed,
} from '../../facts/expressions.js';
import { type Expr, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerCode, lowerItem } from './declarations.js';
import type { Operator } from './rules.js';
import { type Declarator, declaredType, isAuto, lowerPath, lowerType, readDeclarator } from './types.js';
import type { Walk } from './walk.js';

const CASTS = /^(static|dynamic|reinterpret|const)_cast$/;
const SCOPES = new Set(['compound_statement', 'if_statement', 'for_statement', 'while_statement', 'switch_statement']);
const ITEMS =
  /^(declaration|function_definition|type_definition|alias_declaration|using_declaration|namespace_alias_definition|(struct|class|union|enum)_specifier)$/;

const mayBeFunction = (expr: Expr): boolean =>
  expr.kind === 'name' || expr.kind === 'param' || (expr.kind === 'member' && expr.slot === Space.Any);

function store(walk: Walk, place: Expr, value: Expr, at: SyntaxNode): void {
  if (mayBeFunction(value) && !/^[A-Z\d_]+$/.test(value.text)) walk.facts.store(place, value, at);
}

/** `{ .open = f, g }`: each function goes into its field. An array of structs is taken as one of them. */
function lowerList(walk: Walk, list: SyntaxNode, whole: Expr): void {
  const { facts } = walk;
  for (const [position, item] of list.children.entries()) {
    const designators = item.all('designator');
    let place = whole;
    for (const { type, first } of designators) {
      if (type === 'field_designator' && first) place = facts.write(member(place, first.text, Space.Variable), first);
      else lowerExpression(walk, first);
    }
    const value = item.type === 'initializer_pair' ? item.get('value') : item;
    if (value?.type === 'initializer_list') lowerList(walk, value, place);
    else if (value && value.type !== 'number_literal') {
      const lowered = lowerExpression(walk, value);
      if (whole !== UNKNOWN_EXPR)
        store(
          walk,
          designators.length > 0 ? place : facts.operator<Operator>('field', whole, integer(position)),
          lowered,
          value,
        );
    }
  }
}

function recordConstruction(walk: Walk, type: Expr, written: SyntaxNode | undefined, args: Expr[]): Expr {
  let name = written;
  while (name?.type === 'qualified_identifier' || name?.type === 'template_type') name = name.get('name');
  const made = walk.facts.construct(type, args);
  return walk.isCpp && name?.type === 'type_identifier' ? walk.facts.use('call', made, name) : typed(type);
}

/** What follows a variable's name: a value, a constructor's arguments, or a list. */
export function lowerInitialiser(
  walk: Walk,
  value: SyntaxNode,
  type: Expr | undefined,
  written: SyntaxNode | undefined,
): Expr {
  const isBraced =
    value.type === 'initializer_list' &&
    walk.isCpp &&
    !value.parent?.has('=') &&
    !value.find('initializer_pair') &&
    value.parent?.first?.type !== 'array_declarator';
  if (value.type === 'argument_list' || isBraced) {
    const args = value.children.map((arg) => lowerExpression(walk, arg));
    const isPointer = value.parent?.first?.type === 'pointer_declarator';
    return type && !isPointer ? recordConstruction(walk, type, written, args) : (args[0] ?? UNKNOWN_EXPR);
  }
  if (value.type !== 'initializer_list') return lowerExpression(walk, value);
  lowerList(walk, value, type ? typed(type) : UNKNOWN_EXPR);
  return UNKNOWN_EXPR;
}

function bindLocal(walk: Walk, name: SyntaxNode, value: Expr): void {
  const { locals } = walk.facts;
  if (name.type !== 'structured_binding_declarator') locals.bind(name.text, local(name.text, value));
  else
    for (const [i, { text }] of name.children.entries())
      locals.bind(text, local(text, walk.facts.operator<Operator>('field', value, integer(i))));
}

/** The grammar reads `Lock guard(mutex);` as the declaration of a function. */
function lowerVexed(walk: Walk, { signature }: Declarator, type: Expr, written: SyntaxNode | undefined): void {
  const args = (signature?.get('parameters')?.children ?? []).map((parameter) => {
    const { expr, name } = lowerPath(walk, parameter.get('type'), Space.Any);
    const inner = parameter.get('declarator');
    if (inner?.type !== 'abstract_function_declarator') return name ? walk.facts.read(expr, name) : expr;
    const innerArgs = (inner.get('parameters')?.children ?? []).map(
      (arg) => lowerPath(walk, arg.get('type'), Space.Any).expr,
    );
    return walk.facts.use('call', walk.facts.call(expr, innerArgs), name ?? parameter);
  });
  recordConstruction(walk, type, written, args);
}

export function lowerLocals(walk: Walk, node: SyntaxNode, given?: Expr): void {
  const written = node.get('type');
  const declarators = node.all('declarator').map(readDeclarator);
  const base = isAuto(written) ? undefined : lowerType(walk, written, 'type', declarators[0]?.isPointer);
  for (const declarator of declarators) {
    const { name } = declarator;
    if (!name || (declarator.isFunction && (!walk.isCpp || written?.text === 'void'))) continue;
    if (declarator.isFunction && base) lowerVexed(walk, declarator, base, written);
    const type = base && (declarator.isFunction ? base : declaredType(walk, base, declarator));
    const value = declarator.value ?? node.get('value');
    if (type) bindLocal(walk, name, typed(type));
    const initial = value ? lowerInitialiser(walk, value, type, written) : given;
    if (!type) bindLocal(walk, name, initial ?? UNKNOWN_EXPR);
  }
}

/** `mayDeclare` is false where the node is known to be no declaration. */
export function lowerStatement(walk: Walk, node: SyntaxNode | undefined, mayDeclare = true): void {
  const { facts } = walk;
  if (!node) return;
  if (SCOPES.has(node.type)) {
    facts.locals.scoped(() => {
      if (!walk.lowerOther?.(node)) for (const child of node.children) lowerStatement(walk, child);
    });
  } else if (node.type === 'for_range_loop' || (node.type === 'catch_clause' && walk.isCpp)) {
    facts.locals.scoped(() => {
      lowerStatement(walk, node.get('initializer'));
      const over = node.get('right');
      lowerLocals(walk, node.get('parameters')?.first ?? node, over && elementOf(lowerExpression(walk, over)));
      lowerStatement(walk, node.get('body'));
    });
  } else if (node.type === 'return_statement') facts.returns(lowerExpression(walk, node.first));
  else if (mayDeclare && ITEMS.test(node.type)) lowerItem(walk, node);
  else lowerExpression(walk, node);
}

/** What is called or read, without recording the use of its last word. */
function lowerAccess(walk: Walk, node: SyntaxNode | undefined, space: number): { expr: Expr; name?: SyntaxNode } {
  if (node?.type === 'field_expression') {
    const object = lowerExpression(walk, node.get('argument'));
    const isThis = isOperator<Operator>(object, 'this');
    const receiver =
      walk.isCpp && node.has('->') && !isThis
        ? walk.facts.operator<Operator>('through', object, string('operator->'))
        : object;
    const field = node.get('field');
    return lowerPath(walk, field?.type === 'qualified_identifier' ? field.last : field, Space.Value, receiver);
  }
  // `(*callback)(x)` calls the callback.
  const inner =
    node?.type === 'parenthesized_expression' && node.first?.type === 'pointer_expression'
      ? node.first.first
      : undefined;
  if (inner && space === Space.Value) return lowerAccess(walk, inner, space);
  const isPath =
    node?.type === 'identifier' || node?.type === 'qualified_identifier' || node?.type === 'template_function';
  return isPath ? lowerPath(walk, node, space) : { expr: lowerExpression(walk, node) };
}

function lowerCall(walk: Walk, node: SyntaxNode): Expr {
  const callee = node.get('function');
  const lowerArguments = (): Expr[] => node.get('arguments')?.children.map((arg) => lowerExpression(walk, arg)) ?? [];
  if (callee?.type === 'primitive_type') return typed(lowerType(walk, callee), lowerArguments()[0]);
  if (callee?.type === 'template_function' && CASTS.test(callee.first?.text ?? ''))
    return typed(lowerType(walk, callee.last?.first), lowerArguments()[0]);
  const { expr, name } = lowerAccess(walk, callee, Space.Value);
  const args = lowerArguments();
  // `make_unique<T>(...)` constructs a T.
  const made = expr.kind === 'apply' && /^make_(unique|shared)$/.test(name?.text ?? '') ? expr.operands[1] : undefined;
  if (made) recordConstruction(walk, made, name?.parent?.get('arguments')?.first?.get('type'), args);
  return walk.facts.use('call', walk.facts.call(expr, args), name ?? callee ?? node);
}

function lowerLambda(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const lambda = facts.anonymous('lambda');
  facts.locals.scoped(() => {
    for (const { first, last } of node.get('captures')?.filter('lambda_capture_initializer') ?? [])
      if (first) bindLocal(walk, first, lowerExpression(walk, last));
    lowerCode(walk, lambda, node, { ...readDeclarator(undefined), signature: node.get('declarator') });
  });
  return declared(lambda);
}

function lowerBinary(walk: Walk, node: SyntaxNode): Expr {
  const [left, right] = [lowerExpression(walk, node.get('left')), lowerExpression(walk, node.get('right'))];
  const operator = node.get('operator')?.type ?? '';
  if (node.type === 'assignment_expression' && operator === '=' && (left.kind === 'member' || left.kind === 'name'))
    store(walk, left, right, node.get('left')?.last ?? node);
  if (node.type === 'comma_expression') return right;
  if (/^([=!<>]=|[<>]|&&|\|\|)$/.test(operator)) return walk.isCpp ? literal(LiteralKind.Boolean) : UNKNOWN_EXPR;
  return walk.isCpp
    ? walk.facts.operator<Operator>('through', left.kind === 'literal' ? right : left, string(`operator${operator}`))
    : left;
}

export function lowerExpression(walk: Walk, node: SyntaxNode | undefined): Expr {
  const { facts } = walk;
  if (!node) return UNKNOWN_EXPR;
  const other = walk.lowerOther?.(node);
  if (other) return other;
  switch (node.type) {
    case 'identifier':
    case 'qualified_identifier':
    case 'template_function':
    case 'field_expression': {
      const { expr, name } = lowerAccess(walk, node, Space.Any);
      return name ? facts.read(expr, name) : expr;
    }
    case 'call_expression':
      return lowerCall(walk, node);
    case 'this':
      return facts.operator<Operator>('this');
    case 'new_expression': {
      lowerExpression(walk, node.get('placement'));
      lowerExpression(walk, node.get('declarator'));
      const args = node.get('arguments')?.children.map((arg) => lowerExpression(walk, arg)) ?? [];
      const written = node.get('type');
      return recordConstruction(
        walk,
        lowerType(walk, written, null, node.get('declarator') !== undefined),
        written,
        args,
      );
    }
    case 'compound_literal_expression': {
      const [written, value] = [node.get('type'), node.get('value')];
      const type = lowerType(walk, written);
      if (value) lowerInitialiser(walk, value, type, written);
      return typed(type);
    }
    case 'initializer_list':
      lowerList(walk, node, UNKNOWN_EXPR);
      return UNKNOWN_EXPR;
    case 'cast_expression': {
      const [type, value] = [lowerType(walk, node.get('type')), lowerExpression(walk, node.get('value'))];
      return typed(type, value);
    }
    case 'pointer_expression':
    case 'subscript_expression':
    case 'update_expression': {
      const [object = UNKNOWN_EXPR, key] = node.children.map((part) => lowerExpression(walk, part));
      const operator = key ? 'operator[]' : node.has('*') ? 'operator*' : undefined;
      return walk.isCpp && operator ? facts.operator<Operator>('through', object, string(operator)) : object;
    }
    case 'binary_expression':
    case 'assignment_expression':
    case 'comma_expression':
      return lowerBinary(walk, node);
    case 'conditional_expression':
      lowerExpression(walk, node.get('condition'));
      return either([lowerExpression(walk, node.get('consequence')), lowerExpression(walk, node.get('alternative'))]);
    case 'parenthesized_expression':
      if (node.first?.type !== 'compound_statement') return lowerExpression(walk, node.first);
      lowerStatement(walk, node.first);
      return UNKNOWN_EXPR;
    case 'lambda_expression':
      return lowerLambda(walk, node);
    case 'type_descriptor':
      return lowerType(walk, node);
    case 'string_literal':
    case 'concatenated_string':
    case 'raw_string_literal':
      return walk.isCpp ? literal(LiteralKind.String) : UNKNOWN_EXPR;
    case 'number_literal':
      if (/^-?\d+$/.test(node.text)) return literal(LiteralKind.Integer);
      return /^[\d-]*\./.test(node.text) ? literal(LiteralKind.Float) : builtinType('__wide');
    case 'char_literal':
      return literal(LiteralKind.Character);
    case 'true':
    case 'false':
      return literal(LiteralKind.Boolean);
    case 'null':
      return literal(LiteralKind.Null);
    default:
      for (const child of node.children) lowerStatement(walk, child);
      return node.type === 'sizeof_expression' && walk.isCpp ? builtinType('__wide') : UNKNOWN_EXPR;
  }
}
