// Functions and properties.

import type { SyntaxNode } from '../../extract/syntax.js';
import type { Site } from '../../facts/builder.js';
import { declared, lastName, literal, typed } from '../../facts/expressions.js';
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
import { OVERRIDE, TYPE_PRIVATE } from '../managed/flags.js';
import { decorate, type Walk } from '../managed/walk.js';
import { lowerAnnotations, lowerExpression } from './expressions.js';
import { ACTUAL, EXPECT } from './flags.js';
import { declareJavaForm } from './java-view.js';
import { bindLocal, forgetCasts } from './locals.js';
import type { Operator } from './rules.js';
import { isTypeNode, lowerType, lowerTypeParameters, nameOf, writtenType } from './types.js';

const MODIFIER_FLAGS = new Map([
  ['abstract', DeclFlag.Abstract],
  ['sealed', DeclFlag.Abstract],
  ['internal', DeclFlag.Private],
  ['override', OVERRIDE],
  ['expect', EXPECT],
  ['actual', ACTUAL],
]);

export const hasModifier = (node: SyntaxNode, word: string): boolean =>
  node.find('modifiers')?.children.some((child) => child.type !== 'annotation' && child.text === word) ?? false;

export function flagsOf(walk: Walk, node: SyntaxNode): number {
  let flags = 0;
  for (const { type, text } of node.find('modifiers')?.children ?? [])
    if (type !== 'annotation') flags |= MODIFIER_FLAGS.get(text) ?? 0;
  if (!hasModifier(node, 'private')) return flags;
  return flags | (walk.facts.scope.kind === 'package' ? DeclFlag.Hidden : DeclFlag.Private | TYPE_PRIVATE);
}

export function siteOf(name: SyntaxNode, node: SyntaxNode): Site {
  const body = node.children.find(({ type }) => /body$|^(block|constructor_delegation_call)$/.test(type));
  const start = Math.min(node.start, node.first?.start ?? node.start);
  return { name, whole: { start, end: node.end }, headEnd: body?.start ?? node.end };
}

/** What follows `=` in a declaration. */
export function initializerOf(node: SyntaxNode): SyntaxNode | undefined {
  const sign = node.tokens.find((token) => token.type === '=');
  return sign && node.children.find((child) => child.start >= sign.end);
}

export function addParameter(walk: Walk, owner: Draft, node: SyntaxNode, isRest: boolean, fallback?: SyntaxNode): Expr {
  const [name, type] = [nameOf(node.find('identifier')), writtenType(walk, node)];
  const value = fallback && lowerExpression(walk, fallback, type && typed(type));
  forgetCasts(walk, name);
  return walk.addParam(owner, {
    name,
    type,
    value,
    flags: (isRest ? ParamFlag.Rest : 0) | (value ? ParamFlag.Optional : 0),
  });
}

export function lowerParameters(walk: Walk, owner: Draft, node: SyntaxNode): void {
  const parts = node.find('function_value_parameters')?.children ?? [];
  for (const [i, part] of parts.entries()) {
    if (part.type !== 'parameter') continue;
    const modifiers = parts[i - 1]?.type === 'parameter_modifiers' ? parts[i - 1] : undefined;
    const next = parts[i + 1];
    for (const mark of modifiers?.filter('annotation') ?? []) lowerExpression(walk, mark);
    const isRest = modifiers?.find('parameter_modifier')?.text === 'vararg';
    addParameter(walk, owner, part, isRest, next?.type.startsWith('parameter') ? undefined : next);
  }
}

/** The receiver's type, which stands before `pivot`, and the result's, which stands after it. */
function lowerTypesAround(walk: Walk, decl: Draft, node: SyntaxNode, pivot: SyntaxNode | undefined): void {
  lowerTypeParameters(walk, decl, node);
  for (const type of node.children.filter(isTypeNode))
    decl[type.start < (pivot?.start ?? 0) ? 'owner' : 'type'] = lowerType(walk, type);
}

function lowerBody(walk: Walk, code: Draft, body: SyntaxNode | undefined): void {
  const value = walk.returning(code, () => lowerExpression(walk, body?.first, walk.expectedResult));
  if (body?.has('=')) walk.facts.returns(value, code);
  else code.type ??= literal(LiteralKind.Null);
}

/** The signature and the body of any function. */
export function lowerFunction(walk: Walk, decl: Draft, node: SyntaxNode): void {
  walk.facts.within(decl, () => {
    decorate(decl, lowerAnnotations(walk, node));
    lowerTypesAround(walk, decl, node, node.find('function_value_parameters'));
    if (decl.owner) walk.facts.locals.bind(`@${decl.name}`, walk.facts.operator<Operator>('this'));
    if (decl.owner) forgetCasts(walk, 'this');
    lowerParameters(walk, decl, node);
    lowerBody(walk, decl, node.find('function_body'));
  });
}

export function lowerFunctionDeclaration(walk: Walk, node: SyntaxNode, name: SyntaxNode): void {
  const { facts } = walk;
  const isOpen = facts.scope.kind === 'interface' && !node.find('function_body');
  const flags = flagsOf(walk, node) | (isOpen ? DeclFlag.Abstract : 0);
  const shadowed = facts.locals.find(nameOf(name));
  const decl = facts.declare(isClassLike(facts.scope) ? 'method' : 'function', nameOf(name), {
    site: siteOf(name, node),
    flags,
  });
  if (isFunction(facts.scope)) {
    // Functions and variables do not hide each other.
    facts.locals.bind(`fun ${decl.name}`, declared(decl));
    if (shadowed) facts.locals.bind(decl.name, shadowed);
  }
  lowerFunction(walk, decl, node);
  if (decl.decorators.some((mark) => mark.operands.some((part) => lastName(part) === 'HIDDEN')))
    decl.flags |= TYPE_PRIVATE;
  declareJavaForm(decl);
}

/** What a property or a local starts with. */
export function lowerInitialValue(walk: Walk, node: SyntaxNode, type: Expr | undefined): Expr | undefined {
  const [delegate, value] = [node.find('property_delegate'), initializerOf(node)];
  if (delegate) return walk.facts.operator<Operator>('delegated', lowerExpression(walk, delegate.first));
  return value && lowerExpression(walk, value, type && typed(type));
}

export function lowerAccessor(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  const code = facts.anonymous('lambda');
  const held = decl.type ? typed(decl.type) : (decl.value ?? UNKNOWN_EXPR);
  code.type = decl.type;
  facts.within(code, () => {
    lowerAnnotations(walk, node);
    for (const name of ['field', nameOf(node.find('identifier'))]) bindLocal(walk, name, held);
    lowerBody(walk, code, node.find('function_body'));
  });
  if (node.type === 'getter' && !decl.type) decl.value ??= facts.call(declared(code));
}

export function lowerProperty(walk: Walk, node: SyntaxNode, variable: SyntaxNode, initialLocals: () => void): void {
  const { facts } = walk;
  const name = variable.find('identifier') ?? variable;
  const isMember = isClassLike(facts.scope);
  const isFixed = hasModifier(node, 'const') || (!isMember && node.has('val'));
  const isOpen = facts.scope.kind === 'interface' && !node.find('getter');
  const decl = facts.declare(isFixed ? 'constant' : isMember ? 'property' : 'variable', nameOf(name), {
    site: { name, whole: node, headEnd: variable.end },
    flags: flagsOf(walk, node) | (isOpen ? DeclFlag.Abstract : 0),
  });
  facts.within(decl, () => {
    decorate(decl, lowerAnnotations(walk, node));
    lowerTypesAround(walk, decl, node, variable);
    if (decl.owner) facts.locals.bind(`@${decl.name}`, facts.operator<Operator>('this'));
    decl.type = writtenType(walk, variable);
    decl.value = facts.locals.scoped(() => {
      initialLocals();
      return lowerInitialValue(walk, node, decl.type);
    });
    for (const part of node.children)
      if (part.type === 'getter' || part.type === 'setter') lowerAccessor(walk, decl, part);
  });
}
