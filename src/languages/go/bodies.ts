// Statements and expressions.

import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { draftOf } from '../../facts/builder.js';
import {
  apply,
  argument,
  binary,
  concat,
  either,
  elementOf,
  index,
  integer,
  labelled,
  literal,
  local,
  member,
  operand,
  spread,
  string,
  tuple,
  typed,
} from '../../facts/expressions.js';
import { type Expr, LiteralKind, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerDeclaration, lowerFunction, lowerType } from './declarations.js';
import type { Operator } from './rules.js';

const NAMED_TYPES = new Set(['type_identifier', 'qualified_type', 'generic_type']);

/** The values for `count` names: one each, the results of one call, or a value and whether it was there. */
export function lowerValues(facts: FactsBuilder, list: SyntaxNode | undefined, count: number): Expr[] {
  const written = list?.type === 'expression_list' ? list.children : list ? [list] : [];
  const values = written.map((node) => lowerExpression(facts, node));
  const [only] = values;
  if (!only || values.length > 1 || count < 2 || only.kind !== 'call') return values;
  return Array.from({ length: count }, (_, i) => index(only, integer(i)));
}

function define(facts: FactsBuilder, names: readonly SyntaxNode[], values: readonly Expr[], renames = false): void {
  for (const [i, { text }] of names.entries()) {
    // `:=` assigns to a name that its own block has declared already.
    if (renames || !facts.locals.find(text, facts.locals.depth))
      facts.locals.bind(text, local(text, values[i] ?? UNKNOWN_EXPR));
  }
}

/** A variable that is declared with a type holds whatever is assigned to it. */
function noteAssigned(declared: Expr, value: Expr): void {
  if (declared.kind !== 'typed') return;
  const [, earlier] = declared.operands;
  declared.operands[1] = either([...(earlier?.kind === 'either' ? earlier.operands : earlier ? [earlier] : []), value]);
}

function store(facts: FactsBuilder, place: Expr, value: Expr | undefined, at: SyntaxNode): void {
  if (value && place.kind === 'local') noteAssigned(operand(place), value);
  if (value) facts.store(place, value, at);
}

function lowerTypeSwitch(facts: FactsBuilder, node: SyntaxNode): void {
  lowerStatement(facts, node.get('initializer'));
  const subject = lowerExpression(facts, node.get('value'));
  const alias = node.get('alias')?.children ?? [];
  for (const clause of node.children.filter(({ type }) => type.endsWith('_case'))) {
    const [type, other] = clause.all('type').map((written) => lowerType(facts, written));
    facts.locals.scoped(() => {
      define(facts, alias, [type && !other ? typed(type) : subject]);
      lowerStatement(facts, clause.find('statement_list'));
    });
  }
}

export function lowerStatement(facts: FactsBuilder, node: SyntaxNode | undefined): void {
  const left = node?.get('left')?.children ?? [];
  switch (node?.type) {
    case 'short_var_declaration':
      define(facts, left, lowerValues(facts, node.get('right'), left.length));
      break;
    case 'receive_statement':
    case 'assignment_statement': {
      const values = lowerValues(facts, node.get('right'), left.length);
      if (node.has(':=')) define(facts, left, values);
      else
        for (const [i, place] of left.entries())
          store(facts, lowerExpression(facts, place), values[i], place.last ?? place);
      break;
    }
    case 'range_clause': {
      const over = lowerExpression(facts, node.get('right'));
      if (node.has(':=')) define(facts, left, [facts.operator<Operator>('key', over), elementOf(over)], true);
      break;
    }
    case 'return_statement':
      for (const value of lowerValues(facts, node.first, 1).slice(0, 1)) facts.returns(value);
      break;
    case 'type_switch_statement':
      facts.locals.scoped(() => lowerTypeSwitch(facts, node));
      break;
    case 'block':
    case 'if_statement':
    case 'for_statement':
    case 'expression_switch_statement':
    case 'expression_case':
    case 'default_case':
    case 'communication_case':
      facts.locals.scoped(() => {
        for (const child of node.children) lowerStatement(facts, child);
      });
      break;
    case 'var_declaration':
    case 'const_declaration':
    case 'type_declaration':
    case 'function_declaration':
    case 'method_declaration':
      lowerDeclaration(facts, node);
      break;
    default:
      lowerExpression(facts, node);
  }
}

/** A name or a selector, without recording the use of its last word. */
function lowerPath(facts: FactsBuilder, node: SyntaxNode | undefined): { expr: Expr; name?: SyntaxNode } {
  if (node?.type === 'identifier') return { expr: facts.lookUp(node.text), name: node };
  const name = node?.type === 'selector_expression' ? node.get('field') : undefined;
  return name
    ? { expr: member(lowerExpression(facts, node?.get('operand')), name.text), name }
    : { expr: lowerExpression(facts, node) };
}

function lowerCall(facts: FactsBuilder, node: SyntaxNode): Expr {
  const callee = node.get('function');
  const args = node.get('arguments')?.children ?? [];
  if (
    callee?.type === 'identifier' &&
    (callee.text === 'make' || callee.text === 'new') &&
    !facts.locals.find(callee.text)
  ) {
    for (const size of args.slice(1)) lowerExpression(facts, size);
    return typed(lowerType(facts, args[0]));
  }
  // `f[T](x)` and `table[i](x)` look alike; the resolver tells them apart.
  const isIndexed = callee?.type === 'index_expression';
  const { expr, name } = lowerPath(facts, isIndexed ? callee.get('operand') : callee);
  const types = node.get('type_arguments')?.children.map((type) => lowerType(facts, type)) ?? [];
  const target = isIndexed
    ? facts.operator<Operator>(
        'indexed',
        name ? facts.read(expr, name) : expr,
        lowerExpression(facts, callee.get('index')),
      )
    : apply(expr, types);
  const call = facts.call(target);
  for (const [position, arg] of args.entries()) {
    const value = lowerExpression(facts, arg);
    const lambda = draftOf(value);
    if (lambda?.kind === 'lambda' && value.kind === 'decl') lambda.context = argument(call, position);
    call.operands.push(value);
  }
  return facts.use('call', call, name ?? callee ?? node);
}

/** The elements of a literal of `type`. Those of a struct are labelled. */
function lowerElements(facts: FactsBuilder, body: SyntaxNode | undefined, type: Expr): Expr[] {
  const whole = typed(type);
  const isContainer = type.kind === 'builtin';
  const lowerItem = (element: SyntaxNode | undefined, position: number): Expr => {
    const inner = element?.first;
    if (inner?.type !== 'literal_value') return lowerExpression(facts, inner);
    const elided = isContainer
      ? (type.operands.at(position === 0 ? 0 : -1) ?? UNKNOWN_EXPR)
      : position === 0
        ? facts.operator<Operator>('key', whole)
        : elementOf(whole);
    return typed(elided, tuple(lowerElements(facts, inner, elided)));
  };
  return (body?.children ?? []).map((element) => {
    if (element.type !== 'keyed_element') return lowerItem(element, 1);
    const key = element.first?.first;
    if (key?.type !== 'identifier' || isContainer)
      return labelled(lowerItem(element.first, 0).text, lowerItem(element.last, 1));
    const [field, value] = [facts.write(member(whole, key.text), key), lowerItem(element.last, 1)];
    store(facts, field, value, key);
    return labelled(key.text, value);
  });
}

function lowerLiteral(facts: FactsBuilder, node: SyntaxNode): Expr {
  const written = node.get('type');
  const isNamed = NAMED_TYPES.has(written?.type ?? '');
  const type = lowerType(facts, written, isNamed ? null : 'type');
  const elements = lowerElements(facts, node.get('body'), type);
  const name = written?.get('type') ?? written;
  return isNamed && name
    ? facts.use('call', facts.construct(type, elements), name.get('name') ?? name)
    : typed(type, tuple(elements));
}

/** The grammar reads `f[T](x)` as a conversion. */
function lowerConversion(facts: FactsBuilder, node: SyntaxNode): Expr {
  const written = node.get('type');
  const value = lowerExpression(facts, node.get('operand'));
  const base = written?.type === 'generic_type' ? written.get('type') : undefined;
  if (!base) return typed(lowerType(facts, written), value);
  const name = base.get('name') ?? base;
  const callee = base === name ? facts.lookUp(name.text) : member(facts.lookUp(base.first?.text ?? ''), name.text);
  const [argument = UNKNOWN_EXPR, ...others] =
    written?.get('type_arguments')?.children.map((type) => lowerType(facts, type)) ?? [];
  return facts.use(
    'call',
    facts.call(
      others.length > 0 ? apply(callee, [argument, ...others]) : facts.operator<Operator>('indexed', callee, argument),
      [value],
    ),
    name,
  );
}

export function lowerExpression(facts: FactsBuilder, node: SyntaxNode | undefined): Expr {
  if (!node) return UNKNOWN_EXPR;
  switch (node.type) {
    case 'identifier':
    case 'selector_expression': {
      const { expr, name } = lowerPath(facts, node);
      return name && name.text !== '_' ? facts.read(expr, name) : expr;
    }
    case 'call_expression':
      return lowerCall(facts, node);
    case 'composite_literal':
      return lowerLiteral(facts, node);
    case 'func_literal':
      return lowerFunction(facts, facts.anonymous('lambda'), node);
    case 'unary_expression': {
      const value = lowerExpression(facts, node.get('operand'));
      return node.has('<-') ? facts.operator<Operator>('key', value) : value;
    }
    case 'binary_expression': {
      const [left, right] = [lowerExpression(facts, node.get('left')), lowerExpression(facts, node.get('right'))];
      const isText = (expr: Expr): boolean =>
        expr.kind === 'concat' || (expr.kind === 'literal' && expr.slot === LiteralKind.String);
      if (node.has('+') && (isText(left) || isText(right))) return concat([left, right]);
      const sign = node.get('operator')?.type ?? '';
      return /^[-+*/%&|^]$|<<|>>/.test(sign) ? binary(sign, left, right) : UNKNOWN_EXPR;
    }
    case 'index_expression':
      return facts.operator<Operator>(
        'indexed',
        lowerExpression(facts, node.get('operand')),
        lowerExpression(facts, node.get('index')),
      );
    case 'slice_expression':
    case 'parenthesized_expression':
      return node.children.map((part) => lowerExpression(facts, part))[0] ?? UNKNOWN_EXPR;
    case 'type_assertion_expression':
      return typed(lowerType(facts, node.get('type')), lowerExpression(facts, node.get('operand')));
    case 'type_conversion_expression':
      return lowerConversion(facts, node);
    case 'variadic_argument':
      return spread(lowerExpression(facts, node.first));
    case 'interpreted_string_literal':
    case 'raw_string_literal':
      return string(node.text.slice(1, -1));
    case 'int_literal':
      return literal(LiteralKind.Integer, node.text);
    case 'nil':
      return literal(LiteralKind.Null);
    default:
      if (node.type.endsWith('_type') || node.type === 'type_identifier') return lowerType(facts, node);
      for (const child of node.children) lowerStatement(facts, child);
      return UNKNOWN_EXPR;
  }
}
