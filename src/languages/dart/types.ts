// Types, type parameters and parameter lists. `T?` is taken as `T`.

import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, declared, member, param, self, string, typeOf } from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { type Draft, type Expr, ParamFlag, type Role, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerAnnotations, lowerExpression } from './expressions.js';
import type { Operator } from './rules.js';
import type { Walk } from './tree.js';

export function lowerTypeArguments(walk: Walk, list: SyntaxNode | undefined): Expr[] {
  return list?.children.map((type) => lowerType(walk, type)) ?? [];
}

/** Type arguments that the parser did not see, from their text. */
export function readTypeArguments({ facts }: Walk, { start, end }: Span): Expr[] {
  const lists: Expr[][] = [[]];
  for (const { 0: word, index } of facts.source.text.slice(start + 1, end - 1).matchAll(/[\w$.]+|[<>]/g)) {
    if (word === '<') lists.push([]);
    else if (word === '>') {
      const [inner = [], outer = []] = [lists.pop(), lists.at(-1)];
      outer.push(apply(outer.pop() ?? UNKNOWN_EXPR, inner));
    } else {
      const [first = '', second] = word.split('.');
      const head = facts.name(first, Space.Type);
      const at = { start: start + 1 + index, end };
      lists.at(-1)?.push(facts.use('type', second ? member(head, second, Space.Type) : head, at));
    }
  }
  return lists[0] ?? [];
}

/** A named type, and its last word, whose use is left to the caller. */
export function lowerTypeName(walk: Walk, node: SyntaxNode): { expr: Expr; name: SyntaxNode } {
  const [first = node, ...rest] = node.filter('type_identifier');
  const path = rest.reduce((outer, { text }) => member(outer, text), walk.facts.name(first.text, Space.Type));
  return { expr: apply(path, lowerTypeArguments(walk, node.find('type_arguments'))), name: rest.at(-1) ?? first };
}

/** The function type whose result and parameters stand directly in `node`. */
export function lowerFunctionType(walk: Walk, node: SyntaxNode, result = node.find('type')): Expr {
  const decl = walk.facts.anonymous('lambda');
  walk.facts.within(decl, () => {
    if (node.type !== 'type_alias') lowerTypeParameters(walk, node);
    decl.type = result && lowerType(walk, result);
    lowerParameters(walk, node.find('formal_parameter_list'));
    const add = (entry: SyntaxNode): void => {
      const written =
        entry.type === 'type' ? entry : entry.type === 'typed_identifier' ? entry.find('type') : undefined;
      if (!written) for (const inner of entry.children) add(inner);
      else {
        const name = entry.find('identifier')?.text ?? '';
        decl.params.push({ name, flags: ParamFlag.Optional, type: lowerType(walk, written), value: undefined });
      }
    };
    for (const list of node.filter('parameter_type_list').slice(-1)) add(list);
  });
  return declared(decl);
}

/** A record is an object whose positional fields are `$1`, `$2` and so on. */
export function recordOf({ facts }: Walk, fields: [name: string | undefined, fill: Partial<Draft>][]): Expr {
  const record = facts.anonymous('object');
  let position = 0;
  for (const [name, fill] of fields)
    Object.assign(facts.declare('property', name ?? `$${++position}`, { parent: record }), fill);
  return declared(record);
}

export function lowerType(walk: Walk, node: SyntaxNode | undefined, role: Role = 'type'): Expr {
  const head = node?.type === 'type' ? node.first : undefined;
  if (!node || !head || head.type === 'void_type' || head.text === 'dynamic') return UNKNOWN_EXPR;
  if (head.type === 'function_type') return lowerFunctionType(walk, head);
  if (head.type === 'record_type') {
    return recordOf(
      walk,
      head.children.map((field) => {
        const named = field.find('typed_identifier');
        return [named?.find('identifier')?.text, { type: lowerType(walk, (named ?? field).find('type')) }];
      }),
    );
  }
  const { expr, name } = lowerTypeName(walk, node);
  return walk.facts.use(role, expr, name);
}

/** Declares those of the current scope. */
export function lowerTypeParameters(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  for (const written of node.find('type_parameters')?.children ?? []) {
    const parameter = facts.typeParameter(facts.scope, written.find('type')?.text ?? '');
    const bound = written.find('type_bound');
    if (bound) parameter.supers.push(lowerType(walk, bound.find('type')));
  }
}

function lowerParameter(walk: Walk, node: SyntaxNode, flags: number): void {
  const { facts } = walk;
  const decl = facts.scope;
  const passed = node.find('constructor_param') ?? node.find('super_formal_parameter');
  const own = passed ?? node;
  const name = own.find('identifier')?.text ?? '';
  const written = own.find('type');
  let type = own.find('formal_parameter_list') ? lowerFunctionType(walk, own) : written && lowerType(walk, written);
  if (passed && decl.parent) {
    const field = member(self(decl.parent), name);
    const isField = passed.type === 'constructor_param';
    if (isField) facts.use('value', field, passed.find('identifier') ?? passed);
    type ??= isField ? typeOf(field) : facts.operator<Operator>('superParameter', self(decl.parent), string(name));
  }
  lowerAnnotations(walk, node.children);
  facts.locals.bind(name, param(decl, decl.params.push({ name, flags, type, value: undefined }) - 1));
}

/** Declares and binds the parameters of the current scope. */
export function lowerParameters(walk: Walk, list: SyntaxNode | undefined, flags = 0): void {
  for (const node of list?.children ?? []) {
    if (node.type === 'formal_parameter') lowerParameter(walk, node, flags);
    else if (node.type === 'optional_formal_parameters')
      lowerParameters(walk, node, ParamFlag.Optional | (node.has('[') ? 0 : ParamFlag.LabelOnly));
    else {
      const last = walk.facts.scope.params.at(-1);
      const value = lowerExpression(walk, node);
      if (last) last.value = value;
    }
  }
}
