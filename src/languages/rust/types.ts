// Paths, types and generic parameters. A reference is taken as what it refers to.

import type { SyntaxNode } from '../../extract/syntax.js';
import { draftOf } from '../../facts/builder.js';
import { apply, both, declared, isOperator, labelled, string, tuple, typed } from '../../facts/expressions.js';
import {
  type Draft,
  type Expr,
  enclosing,
  isNamespace,
  type Role,
  Space,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { ModuleSlot } from './keys.js';
import type { Operator } from './rules.js';
import { type Walk, wordOf } from './walk.js';

export interface Path {
  expr: Expr;
  /** Its last word, where that names something that could be a symbol. */
  name?: SyntaxNode;
}

const NO_BOUNDS = new Set(['lifetime', 'removed_trait_bound', 'use_bounds']);

export function ownModule({ facts }: Walk): Draft {
  return enclosing(facts.scope, isNamespace) ?? facts.file;
}

/** The module above `module`, which is one that a path has named. */
export function superOf({ facts }: Walk, module: Expr): Expr {
  const outer = module.kind === 'decl' ? enclosing(module.decl?.parent, isNamespace) : undefined;
  return outer ? declared(outer) : facts.operator<Operator>('super', module);
}

function typeParameterNamed({ facts }: Walk, name: string): Draft | undefined {
  const isIt = (parameter: Draft): boolean => parameter.name === name;
  return enclosing(facts.scope, (scope) => scope.typeParameters.some(isIt))?.typeParameters.find(isIt);
}

function withArguments(walk: Walk, base: Expr, list: SyntaxNode | undefined): Expr {
  const written = list?.children.filter(({ type }) => type !== 'lifetime' && type !== 'trait_bounds') ?? [];
  const positional = written.filter(({ type }) => type !== 'type_binding').map((type) => lowerType(walk, type));
  const bound = written
    .filter(({ type }) => type === 'type_binding')
    .map((binding) => labelled(binding.get('name')?.text ?? '', lowerType(walk, binding.get('type'))));
  return bound.length > 0
    ? walk.facts.operator<Operator>('bound', apply(base, positional), ...bound)
    : apply(base, positional);
}

function lowerScoped(walk: Walk, node: SyntaxNode, space: number): Path {
  const { facts } = walk;
  const [path, name] = [node.get('path'), node.get('name')];
  if (!name) return { expr: UNKNOWN_EXPR };
  if (!path) return { expr: facts.module(name.text, ModuleSlot.Crate) };
  const qualified = path.type === 'bracketed_type' ? path.first : undefined;
  if (qualified?.type === 'qualified_type') {
    const [type, trait] = [lowerType(walk, qualified.get('type')), lowerType(walk, qualified.get('alias'))];
    if (node.type === 'scoped_type_identifier')
      return { expr: facts.operator<Operator>('projection', type, string(name.text)) };
    return { expr: facts.scopedMember(both([typed(type), typed(trait)]), wordOf(name), space), name };
  }
  const head = qualified ? { expr: lowerType(walk, qualified) } : lowerPath(walk, path, Space.Type);
  if (name.type === 'super') return { expr: superOf(walk, head.expr) };
  // A module's name before `::` is no use of its own.
  if (head.name && /^[A-Z]/.test(head.name.text)) facts.use('type', head.expr, head.name);
  if (node.type === 'scoped_type_identifier' && node.parent?.type !== 'struct_expression' && space === Space.Type) {
    const own = path.text === 'Self' ? walk.associated?.get(name.text) : undefined;
    if (own) return { expr: own };
    if (path.text === 'Self' || isOperator<Operator>(head.expr, 'projection') || typeParameterNamed(walk, path.text))
      return { expr: facts.operator<Operator>('projection', head.expr, string(name.text)) };
  }
  return { expr: facts.scopedMember(head.expr, wordOf(name), space), name };
}

/** A path, without recording the use of its last word. */
export function lowerPath(walk: Walk, node: SyntaxNode | undefined, space: number): Path {
  const { facts } = walk;
  switch (node?.type) {
    case 'identifier':
    case 'type_identifier':
    case 'primitive_type': {
      const word = wordOf(node);
      if (word === 'Self') return { expr: walk.self ?? UNKNOWN_EXPR };
      if (word === '_') return { expr: UNKNOWN_EXPR };
      const parameter = space === Space.Type ? typeParameterNamed(walk, word) : undefined;
      if (parameter) return { expr: declared(parameter) };
      const expr = space === Space.Type ? facts.name(word, space) : facts.lookUp(word, space);
      return { expr, name: node.type === 'primitive_type' ? undefined : node };
    }
    case 'self':
      return { expr: space === Space.Type ? declared(ownModule(walk)) : (facts.locals.find('self') ?? UNKNOWN_EXPR) };
    case 'super':
      return { expr: superOf(walk, declared(ownModule(walk))) };
    case 'crate':
      return { expr: facts.module('crate', ModuleSlot.Root) };
    case 'scoped_identifier':
    case 'scoped_type_identifier':
      return lowerScoped(walk, node, space);
    case 'generic_type':
    case 'generic_type_with_turbofish':
    case 'generic_function': {
      const { expr, name } = lowerPath(walk, node.first, space);
      return { expr: withArguments(walk, expr, node.get('type_arguments')), name };
    }
    default:
      return { expr: UNKNOWN_EXPR };
  }
}

export function typeArgumentsIn(walk: Walk, callee: Expr, node: SyntaxNode): Expr {
  return withArguments(walk, callee, node.get('type_arguments'));
}

function lowerFunctionType(walk: Walk, node: SyntaxNode): Expr {
  const decl = walk.facts.anonymous('lambda');
  for (const written of node.get('parameters')?.children ?? []) {
    const type = lowerType(walk, written.type === 'parameter' ? written.get('type') : written);
    decl.params.push({ name: '', flags: 0, type, value: undefined });
  }
  const result = node.get('return_type');
  decl.type = result && lowerType(walk, result);
  return declared(decl);
}

export function lowerBounds(walk: Walk, list: SyntaxNode | undefined, role: Role = 'type'): Expr[] {
  return (list?.children ?? []).filter(({ type }) => !NO_BOUNDS.has(type)).map((bound) => lowerType(walk, bound, role));
}

export function lowerType(walk: Walk, node: SyntaxNode | undefined, role: Role = 'type'): Expr {
  const { facts } = walk;
  switch (node?.type) {
    case 'reference_type':
    case 'higher_ranked_trait_bound':
      return lowerType(walk, node.get('type'), role);
    case 'pointer_type':
      return facts.operator<Operator>('container', string('RawPointer'), lowerType(walk, node.get('type')));
    case 'array_type':
      return facts.operator<Operator>('container', string('Slice'), lowerType(walk, node.get('element')));
    case 'tuple_type': {
      const items = node.children.map((item) => typed(lowerType(walk, item)));
      return items.length === 1 && !/,\s*\)$/.test(node.text) ? (items[0] as Expr) : tuple(items);
    }
    case 'unit_type':
      return tuple([]);
    case 'abstract_type':
    case 'dynamic_type':
      return lowerType(walk, node.get('trait'));
    case 'bounded_type':
      return both(lowerBounds(walk, node).map((bound) => typed(bound)));
    case 'function_type':
      return lowerFunctionType(walk, node);
    default: {
      const { expr, name } = lowerPath(walk, node, Space.Type);
      if (name) facts.use(role, expr.kind === 'operator' ? (expr.operands[0] ?? expr) : expr, name);
      return expr;
    }
  }
}

/** Declares the generic parameters of the current scope, with the bounds that its `where` clause adds. */
export function lowerGenerics(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const written = (node.get('type_parameters')?.children ?? []).filter(
    ({ type }) => type === 'type_parameter' || type === 'const_parameter',
  );
  const parameters = written.map((one) => facts.typeParameter(facts.scope, one.get('name')?.text ?? ''));
  const constrain = (parameter: Draft | undefined, bounds: SyntaxNode | undefined): void => {
    for (const bound of lowerBounds(walk, bounds)) {
      // What can be called is known by its first bound.
      if (bound.decl?.kind === 'lambda' && bound.kind === 'decl') parameter?.supers.unshift(bound);
      else parameter?.supers.push(bound);
    }
  };
  for (const [i, parameter] of parameters.entries()) {
    const fallback = written[i]?.get('default_type');
    constrain(parameter, written[i]?.get('bounds'));
    parameter.type = fallback && lowerType(walk, fallback);
  }
  for (const predicate of node.find('where_clause')?.children ?? []) {
    const left = lowerType(walk, predicate.get('left'));
    const isParameter = left.kind === 'decl' && left.decl?.kind === 'typeParameter';
    constrain(isParameter ? draftOf(left) : undefined, predicate.get('bounds'));
  }
}

/** A parameter of type `F` is also what `F`'s bounds say, so that an argument settles the type parameters in them. */
export function withBounds(type: Expr): Expr {
  const bounds = type.kind === 'decl' ? (type.decl?.supers ?? []) : [];
  const telling = bounds.filter(({ kind }) => kind === 'decl' || kind === 'operator');
  return telling.length > 0 ? both([...telling, type].map((part) => typed(part))) : type;
}
