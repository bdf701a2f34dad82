import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, declared, literal, member } from '../../facts/expressions.js';
import { type Draft, type Expr, LiteralKind, type Role, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Walk } from '../managed/walk.js';

export const isTypeNode = ({ type }: SyntaxNode): boolean => type.endsWith('_type');
export const typeIn = (node: SyntaxNode | undefined): SyntaxNode | undefined => node?.children.find(isTypeNode);
export const nameOf = (node: SyntaxNode | undefined): string => node?.text.replace(/^`|`$/g, '') ?? '';

export function lowerTypeArguments(walk: Walk, list: SyntaxNode | undefined): Expr[] {
  return list?.children.map((projection) => lowerType(walk, typeIn(projection))) ?? [];
}

function lowerNamedType(walk: Walk, node: SyntaxNode, role: Role): Expr {
  const last = node.filter('identifier').at(-1);
  if (node.text === 'Unit' || node.text === 'Nothing') return literal(LiteralKind.Null);
  let type: Expr | undefined;
  for (const part of node.children) {
    if (part.type === 'type_arguments') type = apply(type ?? UNKNOWN_EXPR, lowerTypeArguments(walk, part));
    if (part.type !== 'identifier') continue;
    type = type ? member(type, nameOf(part), Space.Type) : walk.typeNamed(nameOf(part));
    walk.facts.use(part === last ? role : 'type', type, part);
  }
  return type ?? UNKNOWN_EXPR;
}

function lowerFunctionType(walk: Walk, node: SyntaxNode): Expr {
  const signature = walk.facts.anonymous('lambda');
  const types = node.children.filter(isTypeNode);
  signature.type = lowerType(walk, types.pop());
  signature.owner = types[0] && lowerType(walk, types[0]);
  for (const written of node.find('function_type_parameters')?.children ?? []) {
    const type = lowerType(walk, isTypeNode(written) ? written : typeIn(written));
    signature.params.push({ name: '', flags: 0, type, value: undefined });
  }
  return declared(signature);
}

/** Whether a type admits null makes no difference to its members. */
export function lowerType(walk: Walk, node: SyntaxNode | undefined, role: Role = 'type'): Expr {
  if (!node) return UNKNOWN_EXPR;
  if (node.type === 'user_type') return lowerNamedType(walk, node, role);
  return node.type === 'function_type' ? lowerFunctionType(walk, node) : lowerType(walk, typeIn(node), role);
}

/** The type written in `node`, if any. */
export function writtenType(walk: Walk, node: SyntaxNode | undefined): Expr | undefined {
  const type = typeIn(node);
  return type && lowerType(walk, type);
}

export function lowerTypeParameters(walk: Walk, owner: Draft, node: SyntaxNode): void {
  const written = [
    ...(node.find('type_parameters')?.children ?? []),
    ...(node.find('type_constraints')?.children ?? []),
  ];
  for (const clause of written) {
    const name = nameOf(clause.find('identifier'));
    const parameter =
      owner.typeParameters.find((known) => known.name === name) ?? walk.facts.typeParameter(owner, name);
    const bound = typeIn(clause);
    if (bound && !/^Any\??$/.test(bound.text)) parameter.supers.push(lowerType(walk, bound));
  }
}
