// Methods, values and type members.

import type { SyntaxNode } from '../../extract/syntax.js';
import type { Site } from '../../facts/builder.js';
import { declared, literal, local, typed } from '../../facts/expressions.js';
import {
  DeclFlag,
  type Draft,
  type Expr,
  isClassLike,
  isFunction,
  LiteralKind,
  ParamFlag,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { FINAL, TYPE_PRIVATE } from '../managed/flags.js';
import { decorate, twinOf, type Walk } from '../managed/walk.js';
import { lowerAnnotations, lowerValue } from './expressions.js';
import { CONVERSIONS_KEY, extensionMethodKey, NO_PARAMETER_LIST, TAKES_IMPLICITS } from './flags.js';
import type { Operator } from './operators.js';
import { bindPattern } from './patterns.js';
import { lowerType, lowerTypeParameters, nameOf } from './types.js';

export const hasModifier = (node: SyntaxNode, word: string): boolean => node.find('modifiers')?.has(word) ?? false;
export const isImplicitList = (list: SyntaxNode): boolean => list.has('implicit') || list.has('using');

export function flagsOf(node: SyntaxNode): number {
  const access = node.find('modifiers')?.find('access_modifier');
  const isOwn = access && /^private(\[this\])?$/.test(access.text);
  return (
    (access?.has('private') ? DeclFlag.Private : 0) |
    (isOwn && node.type.startsWith('function') ? TYPE_PRIVATE : 0) |
    (hasModifier(node, 'final') ? FINAL : 0) |
    (hasModifier(node, 'abstract') || node.type.endsWith('_declaration') ? DeclFlag.Abstract : 0)
  );
}

export function siteOf(name: SyntaxNode, node: SyntaxNode): Site {
  return { name, whole: node, headEnd: (node.get('body') ?? node.get('value'))?.start ?? node.end };
}

/** Without an `owner`, the parameters are only locals. Gives the value of each. */
export function lowerParameters(walk: Walk, owner: Draft | undefined, list: SyntaxNode): Map<SyntaxNode, Expr> {
  const values = new Map<SyntaxNode, Expr>();
  for (const node of list.children) {
    if (!/parameter$|^binding$/.test(node.type)) {
      lowerType(walk, node);
      continue;
    }
    const [name, written, fallback] = [nameOf(node.get('name')), node.get('type'), node.get('default_value')];
    const type = written && lowerType(walk, written);
    const value = fallback && lowerValue(walk, fallback, type && typed(type));
    const flags = (written?.type === 'repeated_parameter_type' ? ParamFlag.Rest : 0) | (value ? ParamFlag.Optional : 0);
    const bound = owner ? walk.addParam(owner, { name, type, value, flags }) : local(name, typed(type ?? UNKNOWN_EXPR));
    walk.facts.locals.bind(name, bound);
    values.set(node, bound);
  }
  return values;
}

/** Each further list of parameters is a function that the one before it gives. */
function lowerLists(
  walk: Walk,
  method: Draft,
  code: Draft,
  node: SyntaxNode,
  lists: readonly SyntaxNode[],
  isFilled: boolean,
): void {
  const { facts } = walk;
  const [list, ...rest] = lists;
  if (list && isImplicitList(list)) {
    method.flags |= TAKES_IMPLICITS;
    lowerParameters(walk, undefined, list);
    lowerLists(walk, method, code, node, rest, isFilled);
  } else if (list && isFilled) {
    const next = facts.anonymous('lambda');
    code.type = declared(next);
    facts.within(next, () => lowerLists(walk, method, next, node, lists, false));
  } else if (list) {
    lowerParameters(walk, code, list);
    lowerLists(walk, method, code, node, rest, true);
  } else {
    const result = node.get('return_type');
    code.type = result ? lowerType(walk, result) : node.has('=') ? undefined : literal(LiteralKind.Null);
    facts.returns(
      walk.returning(code, () => lowerValue(walk, node.get('body'), walk.expectedResult)),
      code,
    );
  }
}

export function declareFunction(walk: Walk, node: SyntaxNode, name: SyntaxNode): Draft {
  const { scope } = walk.facts;
  const options = { site: siteOf(name, node), flags: flagsOf(node) };
  if (name.text === 'this') return walk.facts.declare('constructor', scope.name, options);
  return walk.facts.declare(isClassLike(scope) ? 'method' : 'function', nameOf(name), options);
}

/** Publishes that a value of the type of `from`'s parameter can be used as what `decl` gives. */
export function publishConversion(walk: Walk, decl: Draft, from: Draft): Draft {
  const twin = twinOf(decl, 'function');
  twin.owner = from.params[0]?.type ?? UNKNOWN_EXPR;
  twin.value = isFunction(decl) ? walk.facts.operator<Operator>('result', declared(decl)) : undefined;
  if (from.params.length === 1) walk.facts.publish(CONVERSIONS_KEY, twin);
  return twin;
}

export function lowerFunction(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const lists = node.filter('parameters').slice(0, 16);
  walk.facts.within(decl, () => {
    decorate(decl, lowerAnnotations(walk, node));
    lowerTypeParameters(walk, decl, node.find('type_parameters'));
    lowerLists(walk, decl, decl, node, lists, false);
  });
  if (decl.params.length === 0 && decl.kind !== 'constructor') decl.flags |= DeclFlag.AutoCall;
  if (lists.every(isImplicitList)) decl.flags |= NO_PARAMETER_LIST;
  if (hasModifier(node, 'implicit')) publishConversion(walk, decl, decl);
}

/** `extension (receiver: T) def …`. */
export function lowerExtension(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const methods = node.children.flatMap((part) => (part.type.endsWith('block') ? part.children : part));
  const lists = node.filter('parameters');
  const scope = facts.anonymous('lambda');
  const bound = facts.within(scope, () => {
    lowerTypeParameters(walk, scope, node.get('type_parameters'));
    return lists.flatMap((list) => [...lowerParameters(walk, isImplicitList(list) ? undefined : scope, list)]);
  });
  for (const method of methods) {
    const name = method.type.startsWith('function_') ? method.get('name') : undefined;
    if (!name) continue;
    const decl = declareFunction(walk, method, name);
    decl.owner = scope.params[0]?.type ?? UNKNOWN_EXPR;
    facts.publish(extensionMethodKey(decl.name), decl);
    facts.locals.scoped(() => {
      for (const parameter of scope.typeParameters) walk.bindType(parameter.name, declared(parameter));
      for (const [written, value] of bound) facts.locals.bind(nameOf(written.get('name')), value);
      lowerFunction(walk, decl, method);
    });
  }
}

/** The names that a `val` or a `var` declares without taking its value apart. */
export function plainNames(node: SyntaxNode): SyntaxNode[] {
  const pattern = node.get('pattern');
  if (pattern?.type === 'identifiers') return pattern.children;
  return pattern ? (pattern.type.endsWith('identifier') && !pattern.first ? [pattern] : []) : node.all('name');
}

export function lowerValueDefinition(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const isLocal = isFunction(facts.scope);
  const kind = isClassLike(facts.scope) ? 'property' : node.has('var') ? 'variable' : 'constant';
  const declare = (name: SyntaxNode): Draft =>
    facts.declare(kind, nameOf(name), { site: siteOf(name, node), flags: flagsOf(node) });
  const names = plainNames(node);
  const decls = isLocal ? [] : names.map(declare);
  const lower = (): [Expr | undefined, Expr] => {
    const type = node.get('type') && lowerType(walk, node.get('type'));
    // A value can be used in the functions that make it.
    if (isLocal)
      for (const name of names) facts.locals.bind(nameOf(name), local(nameOf(name), typed(type ?? UNKNOWN_EXPR)));
    const written = node.get('value');
    return [type, written?.type === 'wildcard' ? UNKNOWN_EXPR : lowerValue(walk, written, type && typed(type))];
  };
  const [type, value] = isLocal ? lower() : facts.within(decls[0] ?? facts.anonymous('lambda'), lower);
  const whole = type ? typed(type, value) : value;
  const decorators = lowerAnnotations(walk, node);
  for (const decl of decls) decorate(Object.assign(decl, { type, value }), decorators);
  if (isLocal) for (const name of names) facts.locals.bind(nameOf(name), local(nameOf(name), whole));
  if (names.length > 0) return;
  bindPattern(
    walk,
    node.get('pattern'),
    whole,
    isLocal ? undefined : (name, part) => Object.assign(declare(name), { value: part }),
  );
}

/** An opaque type is one of its own, with the members of what it hides. */
export function lowerTypeDefinition(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const name = node.get('name') ?? node;
  const isOpaque = node.find('opaque_modifier') !== undefined;
  const options = { site: siteOf(name, node), flags: flagsOf(node), local: false, symbolKind: 'type' as const };
  const decl = facts.declare(isOpaque ? 'class' : 'type', nameOf(name), options);
  if (isFunction(facts.scope)) walk.bindType(decl.name, declared(decl));
  facts.heading(decl, () => {
    lowerTypeParameters(walk, decl, node.get('type_parameters'));
    const meant = lowerType(walk, node.get('type') ?? node.find('upper_bound'));
    if (isOpaque) decl.supers.push(meant);
    else decl.type = meant;
  });
}
