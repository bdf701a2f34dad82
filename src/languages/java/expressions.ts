// Expressions, and statements, which give no value.

import type { SyntaxNode } from '../../extract/syntax.js';
import {
  apply,
  binary,
  declared,
  either,
  elementOf,
  labelled,
  literal,
  local,
  member,
  self,
  string,
  superOf,
  tuple,
  typed,
} from '../../facts/expressions.js';
import { type Expr, enclosing, isClassLike, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { GIVES_NOTHING, GIVES_VALUE, JVM_PRIMITIVES } from '../managed/flags.js';
import { ownConstructor, type Walk } from '../managed/walk.js';
import { lowerAnonymousClass, lowerMember, lowerParameters, TYPE_KINDS } from './declarations.js';
import { arrayOf, lowerType, lowerTypeArguments, nameIn, primitive } from './types.js';

const COMPARISONS = new Set(['==', '!=', '<', '>', '<=', '>=', '&&', '||']);

function lowerAnnotation(walk: Walk, node: SyntaxNode): Expr {
  return lowerArguments(walk, walk.facts.call(lowerType(walk, node.get('name'))), node.get('arguments'));
}

export function lowerAnnotations(walk: Walk, owner: SyntaxNode): Expr[] {
  return owner.find('modifiers')?.children.map((node) => lowerAnnotation(walk, node)) ?? [];
}

export function lowerArguments(walk: Walk, call: Expr, list: SyntaxNode | undefined): Expr {
  return walk.pass(call, list?.children ?? [], (node, expected) => lowerExpression(walk, node, expected));
}

/** The class around the walk that `qualifier` names, as in `Outer.this`; without one, the innermost. */
function ownType(walk: Walk, qualifier: SyntaxNode | undefined, make: typeof self): Expr | undefined {
  const name = qualifier && (qualifier.get('field') ?? qualifier).text;
  const type = enclosing(walk.facts.scope, (decl) => isClassLike(decl) && (!name || decl.name === name));
  return type && make(type);
}

function lowerReceiver(walk: Walk, node: SyntaxNode, object: SyntaxNode): Expr {
  if (object.type === 'super' || !node.find('super')) return lowerExpression(walk, object);
  return ownType(walk, object, superOf) ?? typed(lowerExpression(walk, object));
}

function lowerCall(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const [object, name = node] = [node.get('object'), node.get('name')];
  const callee = object
    ? member(lowerReceiver(walk, node, object), name.text, Space.Callable)
    : facts.name(name.text, Space.Callable);
  const call = facts.call(apply(callee, lowerTypeArguments(walk, node.get('type_arguments'))));
  return lowerArguments(walk, facts.use('call', call, name), node.get('arguments'));
}

function lowerCreation(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const [written = node, body] = [node.get('type'), node.find('class_body')];
  const outer = node.first?.field === '' && !node.first.type.endsWith('annotation') ? node.first : undefined;
  const type = outer
    ? member(lowerExpression(walk, outer), nameIn(written).text, Space.Type)
    : lowerType(walk, written, '');
  const made = lowerArguments(walk, facts.use('call', facts.construct(type), nameIn(written)), node.get('arguments'));
  return body ? typed(declared(lowerAnonymousClass(walk, type, body)), made) : made;
}

function lowerLambda(walk: Walk, node: SyntaxNode, expected: Expr | undefined): Expr {
  const { facts } = walk;
  const lambda = facts.anonymous('lambda');
  const [parameters, body] = [node.get('parameters'), node.get('body')];
  lambda.context = expected;
  facts.within(lambda, () => {
    if (parameters?.type === 'identifier') walk.addParam(lambda, { name: parameters.text });
    else lowerParameters(walk, lambda, parameters);
    const value = walk.returning(lambda, () => lowerExpression(walk, body, walk.expectedResult));
    if (body?.type !== 'block') facts.returns(value, lambda);
    else if (!lambda.has(GIVES_VALUE) && body.last?.type !== 'throw_statement') lambda.flags |= GIVES_NOTHING;
  });
  return declared(lambda);
}

function lowerMethodReference(walk: Walk, node: SyntaxNode): Expr {
  const { first, last = node } = node;
  const isType = first?.type.includes('type') ?? false;
  const owner = isType ? lowerType(walk, first) : lowerExpression(walk, first);
  return node.has('new') ? owner : walk.facts.use('value', member(owner, last.text, Space.Callable), last);
}

/** Binds the name in `node`. `value` lowers what it starts with. */
function bindVariable(walk: Walk, node: SyntaxNode, type: Expr | undefined, value: (expected?: Expr) => Expr): void {
  const name = node.get('name')?.text ?? '';
  const whole = type && arrayOf(walk, type, [node.get('dimensions')]);
  const first = value(whole && typed(whole));
  walk.facts.locals.bind(name, local(name, whole ? typed(whole, first) : first));
}

function writtenType(walk: Walk, node: SyntaxNode | undefined): Expr | undefined {
  return node && node.text !== 'var' ? lowerType(walk, node) : undefined;
}

function bindPattern(walk: Walk, type: SyntaxNode | undefined, name: SyntaxNode | undefined): void {
  const value = typed(writtenType(walk, type) ?? UNKNOWN_EXPR);
  if (name) walk.facts.locals.bind(name.text, local(name.text, value));
}

function lowerChildren(walk: Walk, node: SyntaxNode): Expr {
  for (const child of node.children) lowerExpression(walk, child);
  return UNKNOWN_EXPR;
}

function lowerSwitch(walk: Walk, node: SyntaxNode, expected: Expr | undefined): Expr {
  const { facts } = walk;
  const subject = lowerExpression(walk, node.get('condition'));
  const values: Expr[] = [];
  facts.locals.scoped(() => {
    for (const branch of node.get('body')?.children ?? []) {
      for (const part of branch.children) {
        if (branch.type === 'switch_rule' && part.type === 'expression_statement')
          values.push(lowerExpression(walk, part.first, expected));
        else if (part.type !== 'switch_label') lowerExpression(walk, part);
        else for (const label of part.children) lowerLabel(walk, label, subject);
      }
    }
  });
  return either(values);
}

/** A bare name in a label is a constant in sight, or one of the subject's enum. */
function lowerLabel(walk: Walk, label: SyntaxNode, subject: Expr): void {
  const value = lowerExpression(walk, label);
  if (value.kind === 'name') walk.facts.use('value', member(subject, label.text, Space.Variable), label);
}

function lowerStatement(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  switch (node.type) {
    case 'block':
    case 'constructor_body':
    case 'for_statement':
    case 'catch_clause':
    case 'try_with_resources_statement':
      facts.locals.scoped(() => lowerChildren(walk, node));
      return;
    case 'local_variable_declaration':
    case 'resource': {
      if (!node.get('type')) break;
      lowerAnnotations(walk, node);
      const type = writtenType(walk, node.get('type'));
      for (const declarator of node.type === 'resource' ? [node] : node.all('declarator'))
        bindVariable(walk, declarator, type, (expected) => lowerExpression(walk, declarator.get('value'), expected));
      return;
    }
    case 'enhanced_for_statement':
      facts.locals.scoped(() => {
        const element = (): Expr => elementOf(lowerExpression(walk, node.get('value')));
        bindVariable(walk, node, writtenType(walk, node.get('type')), element);
        lowerExpression(walk, node.get('body'));
      });
      return;
    case 'catch_formal_parameter':
      bindPattern(walk, node.find('catch_type'), node.get('name'));
      return;
    case 'type_pattern':
    case 'record_pattern_component':
      bindPattern(walk, node.first, node.children[1]);
      return;
    case 'record_pattern':
      lowerType(walk, node.first);
      lowerExpression(walk, node.find('record_pattern_body'));
      return;
    case 'return_statement':
      if (!node.first) return;
      facts.returns(lowerExpression(walk, node.first, walk.expectedResult));
      if (facts.scope.kind === 'lambda') facts.scope.flags |= GIVES_VALUE;
      return;
    case 'explicit_constructor_invocation': {
      const [keyword = node, type] = [node.get('constructor'), walk.type];
      lowerExpression(walk, node.get('object'));
      const callee = !type ? UNKNOWN_EXPR : keyword.type === 'this' ? ownConstructor(type) : superOf(type);
      lowerArguments(walk, facts.use('call', facts.call(callee), keyword), node.get('arguments'));
      return;
    }
    case 'labeled_statement':
      lowerExpression(walk, node.children[1]);
      return;
    case 'break_statement':
    case 'continue_statement':
      return;
  }
  if (TYPE_KINDS.has(node.type) && node.get('name')) lowerMember(walk, node);
  else lowerChildren(walk, node);
}

function lowerBinary(walk: Walk, node: SyntaxNode): Expr {
  const [left, right] = [lowerExpression(walk, node.get('left')), lowerExpression(walk, node.get('right'))];
  const operator = node.get('operator')?.type ?? '';
  if (COMPARISONS.has(operator)) return typed(primitive(walk, 'boolean'));
  return operator === '+' ? walk.sum(left, right) : binary(operator, left, right);
}

/** `expected` is a value of the type that is wanted here. */
export function lowerExpression(walk: Walk, node: SyntaxNode | undefined, expected?: Expr): Expr {
  const { facts } = walk;
  if (!node) return UNKNOWN_EXPR;
  switch (node.type) {
    case 'identifier':
      return facts.read(facts.lookUp(node.text, Space.Variable), node);
    case 'this':
    case 'super':
      return ownType(walk, undefined, node.type === 'this' ? self : superOf) ?? UNKNOWN_EXPR;
    case 'field_access': {
      const [object = node, field = node] = [node.get('object'), node.get('field')];
      if (field.type === 'this') return ownType(walk, object, self) ?? UNKNOWN_EXPR;
      if (object === node) return lowerChildren(walk, node);
      return facts.read(member(lowerReceiver(walk, node, object), field.text, Space.Variable), field);
    }
    case 'method_invocation':
      return lowerCall(walk, node);
    case 'object_creation_expression':
      return lowerCreation(walk, node);
    case 'lambda_expression':
      return lowerLambda(walk, node, expected);
    case 'method_reference':
      return lowerMethodReference(walk, node);
    case 'string_literal':
      return string(node.text.replace(/^"(""\s*)?|("")?"$/g, ''));
    case 'character_literal':
      return literal(LiteralKind.Character, node.text.slice(1, -1));
    case 'decimal_integer_literal':
    case 'hex_integer_literal':
    case 'octal_integer_literal':
    case 'binary_integer_literal':
      return /l$/i.test(node.text) ? typed(primitive(walk, 'long')) : literal(LiteralKind.Integer, node.text);
    case 'decimal_floating_point_literal':
    case 'hex_floating_point_literal':
      return /f$/i.test(node.text) ? typed(primitive(walk, 'float')) : literal(LiteralKind.Float, node.text);
    case 'true':
    case 'false':
      return literal(LiteralKind.Boolean, node.type);
    case 'null_literal':
      return literal(LiteralKind.Null);
    case 'class_literal':
      return typed(apply(walk.builtin('java.lang', 'Class'), [lowerType(walk, node.first)]));
    case 'parenthesized_expression':
    case 'update_expression':
      return lowerExpression(walk, node.first, expected);
    case 'unary_expression': {
      const value = lowerExpression(walk, node.first);
      return node.has('!') ? typed(primitive(walk, 'boolean')) : binary('', value);
    }
    case 'binary_expression':
      return lowerBinary(walk, node);
    case 'assignment_expression': {
      const place = lowerExpression(walk, node.get('left'));
      const value = lowerExpression(walk, node.get('right'), place);
      if (node.get('right')?.type === 'method_reference') facts.use('store', tuple([place, value]), node);
      return place;
    }
    case 'ternary_expression':
      lowerExpression(walk, node.get('condition'));
      return either(['consequence', 'alternative'].map((field) => lowerExpression(walk, node.get(field), expected)));
    case 'cast_expression': {
      const [type = UNKNOWN_EXPR] = node.all('type').map((written) => lowerType(walk, written));
      return typed(type, lowerExpression(walk, node.get('value'), typed(type)));
    }
    case 'instanceof_expression':
      lowerExpression(walk, node.get('left'));
      lowerExpression(walk, node.get('pattern'));
      bindPattern(walk, node.get('right'), node.get('name'));
      return typed(primitive(walk, 'boolean'));
    case 'switch_expression':
      return lowerSwitch(walk, node, expected);
    case 'array_access': {
      const array = lowerExpression(walk, node.get('array'));
      lowerExpression(walk, node.get('index'));
      return elementOf(array);
    }
    case 'array_creation_expression': {
      const type = arrayOf(walk, lowerType(walk, node.get('type')), node.all('dimensions'));
      for (const size of node.filter('dimensions_expr')) lowerChildren(walk, size);
      return typed(type, lowerExpression(walk, node.get('value')));
    }
    case 'array_initializer':
    case 'element_value_array_initializer':
      return tuple(
        node.children.map((item) => lowerExpression(walk, item)),
        `${JVM_PRIMITIVES}.Array`,
      );
    case 'element_value_pair':
      return labelled(node.get('key')?.text ?? '', lowerExpression(walk, node.get('value')));
    case 'annotation':
    case 'marker_annotation':
      return lowerAnnotation(walk, node);
    default:
      lowerStatement(walk, node);
      return UNKNOWN_EXPR;
  }
}
