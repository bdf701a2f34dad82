import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, declared, integer, literal, member } from '../../facts/expressions.js';
import { type Draft, Expr, LiteralKind, type Role, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Walk } from '../managed/walk.js';
import { VALUE_TYPE, VARIANT } from './flags.js';
import type { Operator } from './rules.js';

const KEYWORD_TYPES = new Map(
  Object.entries({
    bool: 'Boolean',
    byte: 'Byte',
    sbyte: 'SByte',
    char: 'Char',
    short: 'Int16',
    ushort: 'UInt16',
    int: 'Int32',
    uint: 'UInt32',
    long: 'Int64',
    ulong: 'UInt64',
    float: 'Single',
    double: 'Double',
    decimal: 'Decimal',
    string: 'String',
    object: 'Object',
  }),
);

export function keywordType(walk: Walk, keyword: string): Expr {
  const name = KEYWORD_TYPES.get(keyword);
  return name ? walk.builtin('System', name) : keyword === 'void' ? literal(LiteralKind.Null) : UNKNOWN_EXPR;
}

/** The last word of a name, which may be dotted and have type arguments. */
export function wordIn(name: SyntaxNode): SyntaxNode {
  const last = name.type === 'identifier' ? name : (name.get('name') ?? name);
  return last.type === 'generic_name' ? (last.first ?? last) : last;
}

export function typeArgumentsIn(walk: Walk, name: SyntaxNode): Expr[] {
  const list = (name.get('name') ?? name).find('type_argument_list');
  return list?.children.map((type) => lowerType(walk, type)) ?? [];
}

/** A tuple or an anonymous object: its parts go by their names, and by their positions. */
export function shapeOf(walk: Walk, parts: readonly { name?: string; type?: Expr; value?: Expr }[]): Expr {
  const shape = walk.facts.anonymous('object');
  for (const [i, { name, type, value }] of parts.entries()) {
    for (const alias of new Set([name, `Item${i + 1}`]))
      if (alias) Object.assign(walk.facts.declare('property', alias, { parent: shape }), { type, value });
  }
  return declared(shape);
}

/** The name of a generic type says, in its operand, how many type parameters that has. */
function typeName(walk: Walk, text: string, arity: number): Expr {
  const plain = walk.facts.name(text, Space.Type);
  return arity === 0 ? plain : new Expr('name', text, [integer(arity)], plain.decl, plain.slot);
}

function qualifierOf(walk: Walk, node: SyntaxNode): Expr | undefined {
  const [alias, qualifier] = [node.get('alias'), node.get('qualifier') ?? node.get('expression')];
  if (alias) return alias.text === 'global' ? walk.facts.packageNamed('') : walk.facts.name(alias.text, Space.Type);
  return qualifier && lowerType(walk, qualifier);
}

/** `role` is that of the type's own name, which is no use without one. */
export function lowerType(walk: Walk, node: SyntaxNode | undefined, role: Role | '' = 'type'): Expr {
  const { facts } = walk;
  switch (node?.type) {
    case 'identifier':
    case 'generic_name':
    case 'qualified_name':
    case 'alias_qualified_name':
    case 'member_access_expression': {
      const [word, qualifier] = [wordIn(node), qualifierOf(walk, node)];
      if (word.text === 'dynamic') return UNKNOWN_EXPR;
      const types = typeArgumentsIn(walk, node);
      const type = apply(
        qualifier ? member(qualifier, word.text, Space.Type) : typeName(walk, word.text, types.length),
        types,
      );
      return role ? facts.use(role, type, word) : type;
    }
    case 'predefined_type':
      return keywordType(walk, node.text);
    case 'nullable_type':
      return facts.operator<Operator>('nullable', lowerType(walk, node.first));
    case 'array_type':
      return apply(walk.builtin('System', 'ArrayOf'), [lowerType(walk, node.get('type'))]);
    case 'tuple_type':
      return shapeOf(
        walk,
        node.children.map((part) => ({ name: part.get('name')?.text, type: lowerType(walk, part.get('type')) })),
      );
    case 'ref_type':
    case 'scoped_type':
    case 'pointer_type':
      return lowerType(walk, node.get('type'));
    default:
      return UNKNOWN_EXPR;
  }
}

/** Undefined for `var`. */
export function writtenType(walk: Walk, node: SyntaxNode | undefined): Expr | undefined {
  return node && node.type !== 'implicit_type' && node.text !== 'var' ? lowerType(walk, node) : undefined;
}

export function lowerTypeParameters(walk: Walk, owner: Draft, node: SyntaxNode): void {
  for (const written of node.find('type_parameter_list')?.children ?? []) {
    const parameter = walk.facts.typeParameter(owner, written.get('name')?.text ?? '');
    if (written.has('in') || written.has('out')) parameter.flags |= VARIANT;
  }
  for (const clause of node.filter('type_parameter_constraints_clause')) {
    const parameter = owner.typeParameters.find(({ name }) => name === clause.first?.text);
    if (!parameter) continue;
    for (const constraint of clause.filter('type_parameter_constraint')) {
      const bound = constraint.get('type');
      if (bound) parameter.supers.push(lowerType(walk, bound));
      else if (constraint.has('struct') || constraint.has('unmanaged')) parameter.flags |= VALUE_TYPE;
    }
  }
}
