import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, both, declared, either, literal, member, self, tuple, typed, typeOf } from '../../facts/expressions.js';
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
import type { Walk } from '../managed/walk.js';

export const TUPLE = 'scala.Tuple';

export const nameOf = (node: SyntaxNode | undefined): string => node?.text.replace(/^`|`$/g, '') ?? '';

/** `this`, or `Outer.this`. */
export function ownObject(walk: Walk, qualifier?: string): Expr {
  const type = enclosing(walk.facts.scope, (decl) => isClassLike(decl) && (!qualifier || decl.name === qualifier));
  return type ? self(type) : UNKNOWN_EXPR;
}

/** A value's name, or a path of them. */
export function lowerPath(walk: Walk, node: SyntaxNode | undefined): Expr {
  const { facts } = walk;
  const [first, last] = [node?.first, node?.last];
  if (!node) return UNKNOWN_EXPR;
  if (first && last && first !== last) {
    if (last.text === 'this') return ownObject(walk, first.text);
    return facts.read(facts.scopedMember(lowerPath(walk, first), nameOf(last)), last);
  }
  if (node.text === '_root_') return facts.packageNamed('');
  return node.text === 'this' ? ownObject(walk) : facts.read(facts.lookUp(nameOf(node)), node);
}

export function lowerTypes(walk: Walk, list: SyntaxNode | undefined): Expr[] {
  return list?.children.map((type) => lowerType(walk, type)) ?? [];
}

function lowerFunctionType(walk: Walk, node: SyntaxNode): Expr {
  const params = lowerTypes(walk, node.get('parameter_types'));
  const result = lowerType(walk, node.get('return_type'));
  // A context function is written, and used, as its result.
  if (node.has('?=>')) return result;
  const signature = walk.facts.anonymous('lambda');
  signature.params = params.map((type) => ({ name: '', flags: 0, type, value: undefined }));
  signature.type = result;
  return declared(signature);
}

/** `role` is that of the type's own name, which is no use without one. */
export function lowerType(walk: Walk, node: SyntaxNode | undefined, role: Role | '' = 'type'): Expr {
  const use = (type: Expr, at: SyntaxNode): Expr => (role ? walk.facts.use(role, type, at) : type);
  switch (node?.type) {
    case 'identifier':
    case 'type_identifier':
      return /^(Unit|Nothing|Null)$/.test(node.text)
        ? literal(LiteralKind.Null)
        : use(walk.typeNamed(nameOf(node)), node);
    case 'field_expression':
    case 'stable_type_identifier':
    case 'projected_type': {
      const outer = node.type === 'projected_type' ? lowerType(walk, node.first) : lowerPath(walk, node.first);
      return use(member(outer, nameOf(node.last), Space.Type), node.last ?? node);
    }
    case 'generic_function':
    case 'generic_type':
      return apply(lowerType(walk, node.first, role), lowerTypes(walk, node.get('type_arguments')));
    case 'function_type':
      return lowerFunctionType(walk, node);
    case 'tuple_type': {
      const items = lowerTypes(walk, node);
      return items.length === 1
        ? (items[0] as Expr)
        : tuple(
            items.map((item) => typed(item)),
            TUPLE,
          );
    }
    case 'compound_type':
      return both(
        node.children
          .flatMap((part) => (part.type === 'refinement' ? [] : typed(lowerType(walk, part, role))))
          .reverse(),
      );
    case 'infix_type': {
      const sides = [lowerType(walk, node.get('left')), lowerType(walk, node.get('right'))];
      const operator = nameOf(node.get('operator'));
      if (operator === '|' || operator === '&')
        return (operator === '|' ? either : both)(sides.map((side) => typed(side)));
      return apply(walk.typeNamed(operator), sides);
    }
    case 'singleton_type':
      return typeOf(lowerPath(walk, node.first));
    case 'annotated_type':
    case 'lazy_parameter_type':
    case 'repeated_parameter_type':
    case 'upper_bound':
    case 'context_bound':
      return lowerType(walk, node.get('type') ?? node.first, role);
    default:
      return UNKNOWN_EXPR;
  }
}

/** Where the last word of a type stands. */
export function wordIn(type: SyntaxNode): SyntaxNode {
  const base = /^(generic_|compound_|annotated_)/.test(type.type) && type.first ? wordIn(type.first) : type;
  return base.last ?? base;
}

export const parentsIn = (node: SyntaxNode | undefined): SyntaxNode[] =>
  (node?.children ?? [])
    .flatMap((part) => (part.type === 'compound_type' ? part.children : part))
    .filter(({ type }) => type.includes('type'));

/** In the order of look-up, in which the last that is mixed in comes first. */
export function lowerParents(walk: Walk, clause: SyntaxNode | undefined): Expr[] {
  return parentsIn(clause)
    .map((type, i) => lowerType(walk, type, i === 0 ? 'extends' : 'implements'))
    .reverse();
}

export function lowerTypeParameters(walk: Walk, owner: Draft, list: SyntaxNode | undefined): void {
  let current: Draft | undefined;
  for (const part of list?.children.flatMap((child) =>
    child.type.endsWith('variant_type_parameter') ? child.children : child,
  ) ?? []) {
    if (part.field === 'name') current = walk.facts.typeParameter(owner, nameOf(part));
    else if (part.type === 'upper_bound' && !/^Any(Ref)?$/.test(part.first?.text ?? ''))
      current?.supers.push(lowerType(walk, part));
    else if (part.type === 'context_bound') lowerType(walk, part);
  }
}
