// Types and generic parameters. `T?` is taken as `T`.

import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, both, builtinType, declared, member, self, typed } from '../../facts/expressions.js';
import { type Draft, type Expr, type Role, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Operator } from './rules.js';
import { isTypeNode, type Walk, wordOf } from './walk.js';

export const typeIn = (node: SyntaxNode | undefined): SyntaxNode | undefined => node?.children.findLast(isTypeNode);

/** A named type, and its last word, whose use is left to the caller. */
export function lowerTypeName(walk: Walk, node: SyntaxNode): { expr: Expr; name?: SyntaxNode } {
  const { facts } = walk;
  let expr: Expr | undefined;
  let name: SyntaxNode | undefined;
  for (const part of node.children) {
    const word = wordOf(part);
    if (part.type === 'type_arguments') expr = apply(expr ?? UNKNOWN_EXPR, lowerTypes(walk, part));
    else if (!expr && word === 'Self') expr = walk.type ? self(walk.type, true) : UNKNOWN_EXPR;
    else if (expr && (word === 'Type' || word === 'Protocol')) {
      if (name) facts.use('type', expr, name);
      return { expr: facts.operator<Operator>('metatype', expr) };
    } else {
      if (expr && name) facts.use('type', expr, name);
      const bound = expr ? undefined : facts.locals.find(word);
      expr = expr ? member(expr, word, Space.Type) : bound?.kind === 'decl' ? bound : facts.name(word, Space.Type);
      name = part;
    }
  }
  return { expr: expr ?? UNKNOWN_EXPR, name };
}

const lowerTypes = (walk: Walk, node: SyntaxNode): Expr[] =>
  node.children.filter(isTypeNode).map((type) => lowerType(walk, type));

/** A tuple is an object whose members go by position, and by label too. */
export function tupleOf({ facts }: Walk, items: [label: string | undefined, fill: Partial<Draft>][]): Expr {
  const whole = facts.anonymous('object');
  for (const [i, [label, fill]] of items.entries())
    for (const name of label ? [String(i), label] : [String(i)])
      Object.assign(facts.declare('property', name, { parent: whole }), fill);
  return declared(whole);
}

function lowerFunctionType(walk: Walk, node: SyntaxNode): Expr {
  const decl = walk.facts.anonymous('lambda');
  const [list, result] = node.children.filter(isTypeNode);
  for (const item of list?.type === 'tuple_type' ? list.children : [])
    decl.params.push({ name: '', flags: 0, type: lowerType(walk, typeIn(item) ?? item), value: undefined });
  decl.type = lowerType(walk, result);
  return declared(decl);
}

export function lowerType(walk: Walk, node: SyntaxNode | undefined, role: Role = 'type'): Expr {
  const { facts } = walk;
  switch (node?.type) {
    case undefined:
      return UNKNOWN_EXPR;
    case 'user_type': {
      const { expr, name } = lowerTypeName(walk, node);
      return name ? facts.use(role, expr, name) : expr;
    }
    case 'array_type':
    case 'dictionary_type':
      return builtinType(node.type === 'array_type' ? 'Array' : 'Dictionary', ...lowerTypes(walk, node));
    case 'function_type':
      return lowerFunctionType(walk, node);
    case 'protocol_composition_type':
      return both(lowerTypes(walk, node).map((part) => typed(part)));
    case 'metatype':
      return facts.operator<Operator>('metatype', lowerType(walk, typeIn(node)));
    case 'tuple_type': {
      const items = node?.children ?? [];
      if (items.length === 1) return lowerType(walk, typeIn(items[0]) ?? items[0]);
      return tupleOf(
        walk,
        items.map((item) => [item.find('simple_identifier')?.text, { type: lowerType(walk, typeIn(item)) }]),
      );
    }
    default:
      return lowerType(walk, typeIn(node), role);
  }
}

/** Declares the generic parameters of the current scope. Gives what its `where` clause says of `Self`. */
export function lowerGenerics(walk: Walk, node: SyntaxNode): Expr | undefined {
  const { facts } = walk;
  const { scope } = facts;
  for (const written of node.find('type_parameters')?.filter('type_parameter') ?? []) {
    const parameter = facts.typeParameter(scope, written.find('type_identifier')?.text ?? '');
    if (typeIn(written)) parameter.supers.push(lowerType(walk, typeIn(written)));
  }
  let selfBound: Expr | undefined;
  for (const { first: constraint } of node.find('type_constraints')?.filter('type_constraint') ?? []) {
    const name = constraint?.get('constrained_type')?.text ?? '';
    const bound = lowerType(walk, typeIn(constraint));
    if (name === 'Self') selfBound ??= bound;
    // An extension has no parameters, so that list holds its conditions on the type's generic ones.
    else if (scope.kind === 'extension') scope.params.push({ name, flags: 0, type: bound, value: undefined });
    else scope.typeParameters.find((parameter) => parameter.name === name)?.supers.push(bound);
  }
  return selfBound;
}
