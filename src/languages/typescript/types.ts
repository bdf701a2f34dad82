import type { SyntaxNode } from '../../extract/syntax.js';
import {
  apply,
  both,
  builtinType,
  declared,
  either,
  index,
  literal,
  member,
  self,
  tuple,
  typed,
  typeOf,
} from '../../facts/expressions.js';
import {
  type Draft,
  type Expr,
  enclosing,
  isClassLike,
  LiteralKind,
  type Role,
  Space,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { lowerMembers } from './classes.js';
import { lowerExpression } from './expressions.js';
import { lowerFunction } from './functions.js';
import { stringOf, type Walk } from './walk.js';

const PRIMITIVES = new Map([
  ['string', 'String'],
  ['number', 'Number'],
  ['boolean', 'Boolean'],
  ['symbol', 'Symbol'],
]);
const EMPTY_TYPES = new Set(['void', 'never', 'undefined']);

export function lowerTypeParameters(walk: Walk, owner: Draft, node: SyntaxNode): void {
  const written = node.get('type_parameters')?.children;
  if (!written) return;
  const decls = written.map((parameter) => walk.facts.typeParameter(owner, parameter.get('name')?.text ?? ''));
  for (const [i, decl] of decls.entries()) {
    const [bound, fallback] = [written[i]?.get('constraint'), written[i]?.get('value')];
    if (bound) decl.supers.push(lowerType(walk, bound.first));
    if (fallback) decl.type = lowerType(walk, fallback.first);
  }
}

export function lowerTypeArguments(walk: Walk, node: SyntaxNode): Expr[] {
  return node.get('type_arguments')?.children.map((type) => lowerType(walk, type)) ?? [];
}

/** A dotted name, of which only the last part need be a type. */
function qualified(walk: Walk, node: SyntaxNode | undefined): Expr {
  if (node?.type === 'call_expression') return walk.facts.module(stringOf(node.get('arguments')?.first) ?? '');
  if (!node?.last || !node.first) return node ? walk.facts.name(node.text, Space.Type) : UNKNOWN_EXPR;
  return member(qualified(walk, node.first), node.last.text, Space.Type);
}

function typeName(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const bound = facts.locals.find(node.text);
  // A local may hide a type only if it is one, or stands for one.
  const isType =
    bound &&
    (bound.kind === 'unknown' ||
      (bound.kind === 'decl' && bound.decl?.kind !== 'function') ||
      (bound.kind === 'local' && bound.slot === 1));
  return bound && isType ? bound : facts.name(node.text, walk.isJavaScript ? Space.Any : Space.Type);
}

function conditional(walk: Walk, node: SyntaxNode): Expr {
  return walk.facts.locals.scoped(() => {
    lowerType(walk, node.get('left'));
    lowerType(walk, node.get('right'));
    return either([lowerType(walk, node.get('consequence')), lowerType(walk, node.get('alternative'))]);
  });
}

function flatten(walk: Walk, node: SyntaxNode, parts: Expr[] = []): Expr[] {
  for (const child of node.children) {
    if (child.type === node.type) flatten(walk, child, parts);
    else parts.push(lowerType(walk, child));
  }
  return parts;
}

/** `role` is that of the type's own name; its arguments are plain uses. */
export function lowerType(walk: Walk, node: SyntaxNode | undefined, role: Role = 'type'): Expr {
  const { facts } = walk;
  if (!node) return UNKNOWN_EXPR;
  switch (node.type) {
    case 'type_identifier':
    case 'identifier': {
      const name = typeName(walk, node);
      return name.kind === 'unknown' ? name : facts.use(role, name, node);
    }
    case 'nested_type_identifier':
    case 'member_expression':
      return facts.use(role, qualified(walk, node), node.last ?? node);
    case 'generic_type':
      return apply(lowerType(walk, node.get('name'), role), lowerTypeArguments(walk, node));
    case 'predefined_type': {
      const primitive = PRIMITIVES.get(node.text);
      if (primitive) return builtinType(primitive);
      return EMPTY_TYPES.has(node.text) ? literal(LiteralKind.Null) : UNKNOWN_EXPR;
    }
    case 'literal_type':
      return lowerExpression(walk, node.first);
    case 'template_literal_type':
      return builtinType('String');
    case 'array_type':
      return builtinType('Array', lowerType(walk, node.first));
    case 'tuple_type':
      return tuple(
        node.children.map((item) => typed(lowerType(walk, item.get('type') ?? item))),
        'Array',
      );
    case 'union_type':
      return either(flatten(walk, node).map((option) => (option.kind === 'literal' ? option : typed(option))));
    case 'intersection_type':
      return both(flatten(walk, node).map((part) => typed(part)));
    case 'function_type':
    case 'constructor_type': {
      const signature = facts.anonymous('lambda');
      lowerFunction(walk, signature, node, walk.self);
      return declared(signature);
    }
    case 'object_type': {
      const shape = facts.anonymous('object');
      facts.within(shape, () => lowerMembers(walk, shape, node));
      return declared(shape);
    }
    case 'type_query':
      return node.first?.get('function')?.type === 'import'
        ? qualified(walk, node.first)
        : typeOf(lowerExpression(walk, node.first));
    case 'lookup_type':
      return typeOf(index(typed(lowerType(walk, node.first)), typed(lowerType(walk, node.last))));
    case 'this_type':
    case 'this': {
      const owner = enclosing(facts.scope, isClassLike);
      return owner ? self(owner) : UNKNOWN_EXPR;
    }
    case 'conditional_type':
      return conditional(walk, node);
    case 'infer_type':
      if (node.first) facts.locals.bind(node.first.text, UNKNOWN_EXPR);
      return UNKNOWN_EXPR;
    case 'index_type_query':
      lowerType(walk, node.first);
      return builtinType('String');
    case 'asserts_annotation':
      lowerType(walk, node.first?.find('type_predicate')?.get('type'));
      return literal(LiteralKind.Null);
    default:
      return node.children.length === 1 ? lowerType(walk, node.first, role) : UNKNOWN_EXPR;
  }
}
