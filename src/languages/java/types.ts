import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, either, literal, member, typed } from '../../facts/expressions.js';
import { type Draft, type Expr, LiteralKind, type Role, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { JVM_PRIMITIVES } from '../managed/flags.js';
import type { Walk } from '../managed/walk.js';

/** `int` and its like, by their keywords. */
export function primitive(walk: Walk, keyword: string): Expr {
  return walk.builtin(JVM_PRIMITIVES, keyword.charAt(0).toUpperCase() + keyword.slice(1));
}

export function arrayOf(walk: Walk, element: Expr, dimensions: readonly (SyntaxNode | undefined)[]): Expr {
  const brackets = dimensions.flatMap((node) => node?.tokens.filter((token) => token.type === '[') ?? []);
  return brackets.reduce((type) => apply(primitive(walk, 'array'), [type]), element);
}

export function lowerTypeArguments(walk: Walk, list: SyntaxNode | undefined): Expr[] {
  return list?.children.map((type) => lowerType(walk, type)) ?? [];
}

/** `role` is that of the type's own name, which is no use without one. */
export function lowerType(walk: Walk, node: SyntaxNode | undefined, role: Role | '' = 'type'): Expr {
  const { facts } = walk;
  switch (node?.type) {
    case 'identifier':
    case 'type_identifier':
      return role ? facts.use(role, walk.typeNamed(node.text), node) : walk.typeNamed(node.text);
    case 'scoped_identifier':
    case 'scoped_type_identifier': {
      const name = node.last ?? node;
      const type = member(lowerType(walk, node.first), name.text, Space.Type);
      return role ? facts.use(role, type, name) : type;
    }
    case 'generic_type':
      return apply(lowerType(walk, node.first, role), lowerTypeArguments(walk, node.find('type_arguments')));
    case 'array_type':
      return arrayOf(walk, lowerType(walk, node.get('element')), [node.get('dimensions')]);
    case 'integral_type':
    case 'floating_point_type':
    case 'boolean_type':
      return primitive(walk, node.text);
    case 'void_type':
      return literal(LiteralKind.Null);
    case 'annotated_type':
    case 'wildcard':
      return lowerType(walk, node.last, role);
    case 'catch_type':
      return either(node.children.map((type) => typed(lowerType(walk, type))));
    default:
      return UNKNOWN_EXPR;
  }
}

/** Where the last word of a type stands. */
export function nameIn(type: SyntaxNode): SyntaxNode {
  const base = type.type === 'generic_type' ? (type.first ?? type) : type;
  return base.last ?? base;
}

export function lowerTypeParameters(walk: Walk, owner: Draft, node: SyntaxNode): void {
  for (const written of node.get('type_parameters')?.children ?? []) {
    const parameter = walk.facts.typeParameter(owner, written.find('type_identifier')?.text ?? '');
    parameter.supers = lowerTypeArguments(walk, written.find('type_bound'));
  }
}
