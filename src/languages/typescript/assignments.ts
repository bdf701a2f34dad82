// Assignments that declare: CommonJS exports, prototypes, properties of `this`, of functions and of objects.

import type { SyntaxNode } from '../../extract/syntax.js';
import { draftOf } from '../../facts/builder.js';
import { concat, declared, either, MOST_OPTIONS, self, tuple } from '../../facts/expressions.js';
import {
  DeclFlag,
  type Draft,
  type Expr,
  isFunction,
  isVariable,
  LiteralKind,
  Space,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { lowerClass } from './classes.js';
import { lowerExpression } from './expressions.js';
import { COMMON_JS } from './flags.js';
import { lowerFunction } from './functions.js';
import { docType } from './jsdoc.js';
import { declareEntry, lowerEntries } from './objects.js';
import { destructure, isVacant } from './variables.js';
import { functionIn, keyOf, siteOf, unwrapped, type Walk } from './walk.js';

const isShort = (node: SyntaxNode): boolean => node.end - node.start <= 40;
const isModuleExports = (node: SyntaxNode): boolean => isShort(node) && node.text === 'module.exports';

/** The class or constructor function `X` of `X.prototype`, or an extension of it if another file declares it. */
function prototypeOwner(walk: Walk, node: SyntaxNode | undefined): Draft | undefined {
  const owner =
    node?.type === 'member_expression' && node.get('property')?.text === 'prototype' ? node.get('object') : undefined;
  if (owner?.type !== 'identifier') return undefined;
  const own = walk.declNamed(owner.text);
  return own && !isVariable(own) ? own : walk.facts.extension(walk.facts.lookUp(owner.text, Space.Value));
}

/** Exports a function, a class or a value as the whole module, or as its default. */
export function lowerWholeExport(walk: Walk, statement: SyntaxNode, written: SyntaxNode): Expr {
  const { facts } = walk;
  const value = unwrapped(written) ?? written;
  if (value.type === 'identifier') walk.exportedNames.add(value.text);
  if (!functionIn(value) && value.type !== 'class') return lowerExpression(walk, written);
  const name = value.get('name');
  const site = siteOf(name ?? statement.first ?? statement, statement, value);
  const flags = DeclFlag.Hidden | DeclFlag.Exported;
  const decl = facts.declare(value.type === 'class' ? 'class' : 'function', name?.text ?? 'default', {
    site,
    flags,
    parent: facts.file,
  });
  if (value.type === 'class') lowerClass(walk, decl, value);
  else lowerFunction(walk, decl, value);
  return declared(decl);
}

function assignExports(walk: Walk, node: SyntaxNode, written: SyntaxNode): Expr {
  const { file } = walk.facts;
  const value = unwrapped(written);
  file.flags |= COMMON_JS;
  if (value?.type === 'object' && !value.find('spread_element')) {
    lowerEntries(walk, file, value, DeclFlag.ExportOnly);
    return declared(file);
  }
  const whole = lowerWholeExport(walk, node, written);
  file.value = whole.decl === file && whole.kind === 'decl' ? file.value : whole;
  return whole;
}

function assignPrototype(walk: Walk, owner: Draft, written: SyntaxNode): void {
  const value = unwrapped(written);
  const callee = value?.get('function');
  const base =
    callee && isShort(callee) && callee.text === 'Object.create'
      ? value?.get('arguments')?.first?.get('object')
      : value?.get('constructor');
  if (value?.type === 'object') lowerEntries(walk, owner, value);
  else if (base) owner.supers.push(lowerExpression(walk, base));
  else lowerExpression(walk, written);
}

/** Where `object.name = ...` declares a member, if it does. */
function holderOf(walk: Walk, object: SyntaxNode, value: SyntaxNode): { container: Draft; flags: number } | undefined {
  const { facts } = walk;
  if (
    isModuleExports(object) ||
    (object.type === 'identifier' && object.text === 'exports' && !facts.locals.find('exports'))
  ) {
    facts.file.flags |= COMMON_JS;
    return { container: facts.file, flags: DeclFlag.ExportOnly };
  }
  if (object.type === 'this') {
    const [{ kind, slot }, decl] = [walk.self, draftOf(walk.self)];
    return walk.isJavaScript && kind === 'self' && decl
      ? { container: decl, flags: slot === 1 ? DeclFlag.Static : 0 }
      : undefined;
  }
  const prototype = prototypeOwner(walk, object);
  if (prototype) return { container: prototype, flags: 0 };
  const own = object.type === 'identifier' ? walk.declNamed(object.text) : undefined;
  if (own && (isFunction(own) || (own.kind === 'class' && walk.isJavaScript)))
    return { container: own, flags: DeclFlag.Static };
  const isObject = own && (own.kind === 'object' || (isVariable(own) && own.value?.decl?.kind === 'object'));
  return own && isObject && walk.isJavaScript && (walk.atTop || functionIn(value))
    ? { container: own, flags: 0 }
    : undefined;
}

function addValue(walk: Walk, target: Draft | Expr, value: Expr): void {
  if (!walk.untyped.has(target) || isVacant(value)) return;
  if ('operands' in target) {
    if (target.operands.length < MOST_OPTIONS) target.operands.push(value);
    return;
  }
  target.flags |= DeclFlag.Flow;
  target.value = either([
    ...(target.value?.kind === 'either' ? target.value.operands : target.value ? [target.value] : []),
    value,
  ]);
}

/** A module that exports one function or class, and then more, has given that function members. */
function mirrorExport(walk: Walk, decl: Draft): void {
  const whole = walk.facts.file.value;
  const owner =
    whole?.kind === 'decl' ? draftOf(whole) : whole?.kind === 'name' ? walk.declNamed(whole.text) : undefined;
  if (owner && owner !== decl)
    walk.facts.declare('alias', decl.name, { parent: owner, flags: DeclFlag.Static }).value = declared(decl);
}

function assignMember(walk: Walk, node: SyntaxNode, left: SyntaxNode, value: SyntaxNode): Expr | undefined {
  const [object, name] = [left.get('object'), left.get('property')];
  if (!object || !name) return undefined;
  if (isModuleExports(left)) return assignExports(walk, node, value);
  const prototype = prototypeOwner(walk, left);
  if (prototype) {
    assignPrototype(walk, prototype, value);
    return UNKNOWN_EXPR;
  }
  const holder = holderOf(walk, object, value);
  if (!holder) return undefined;
  const { container, flags } = holder;
  const isSameSide = (decl: Draft): boolean => (decl.flags & (DeclFlag.Static | DeclFlag.ExportOnly)) === flags;
  const earlier = walk.membersNamed(container, name.text).find(isSameSide);
  if (earlier && container.kind !== 'file') {
    const place = lowerExpression(walk, left);
    const lowered = lowerExpression(walk, value);
    addValue(walk, earlier, lowered);
    return store(walk, place, lowered, name);
  }
  if (object.type === 'this' && isBoundMethod(left, value)) return undefined;
  const decl = declareEntry(walk, container, { name, value, whole: node, flags, isSymbol: true });
  if (container.kind === 'file') mirrorExport(walk, decl);
  if (decl.kind !== 'property') return declared(decl);
  decl.type = docType(walk, node, 'type');
  if (object.type === 'this') decl.flags |= DeclFlag.Flow;
  if (isVacant(decl.value)) walk.untyped.add(decl);
  return decl.value;
}

/** `this.f = this.f.bind(this)` declares nothing. */
function isBoundMethod(left: SyntaxNode, value: SyntaxNode): boolean {
  return value.get('function')?.get('object')?.text === left.text;
}

function store(walk: Walk, place: Expr, value: Expr, at: SyntaxNode): Expr {
  const isSetUp = walk.facts.scope.kind === 'constructor' && place.operands[0]?.kind === 'self';
  if (isSetUp && place.kind === 'member') walk.facts.use('store', tuple([place, value]), at);
  else walk.facts.store(place, value, at);
  return value;
}

/** After `text += part`, a local may hold its first text joined with that part. */
function append({ kind, operands }: Expr, part: Expr): void {
  const [first] = operands;
  const isText = first?.kind === 'concat' || (first?.kind === 'literal' && first.slot === LiteralKind.String);
  if (kind === 'local' && isText && operands.length < MOST_OPTIONS) operands.push(concat([first, part]));
}

export function lowerAssignment(walk: Walk, node: SyntaxNode): Expr {
  const [left, right] = [node.get('left'), node.get('right')];
  if (!left || !right) return UNKNOWN_EXPR;
  const operator = node.get('operator')?.type ?? '=';
  if (left.type.endsWith('_pattern')) {
    const value = lowerExpression(walk, right);
    destructure(walk, left, value, (name, part) =>
      addValue(walk, walk.facts.locals.find(name.text) ?? UNKNOWN_EXPR, part),
    );
    return value;
  }
  const asDeclaration =
    operator === '=' && left.type === 'member_expression' ? assignMember(walk, node, left, right) : undefined;
  if (asDeclaration) return asDeclaration;
  const place = lowerExpression(walk, left);
  const variable =
    place.kind === 'name'
      ? walk.declNamed(place.text)
      : place.kind === 'member' && place.operands[0]?.decl && place.operands[0].kind === 'self'
        ? walk.membersNamed(place.operands[0].decl as Draft, place.text)[0]
        : undefined;
  // What has no type but that of its values can expect nothing of them.
  const value = lowerExpression(walk, right, walk.untyped.has(variable ?? place) ? undefined : place);
  if (operator === '=' || operator === '??=' || operator === '||=') addValue(walk, variable ?? place, value);
  else if (operator === '+=') append(place, value);
  return store(walk, place, value, left.get('property') ?? left);
}

function defineProperties(walk: Walk, owner: Draft, descriptors: SyntaxNode): void {
  for (const pair of descriptors.children) {
    const [name, descriptor] = [pair.get('key'), pair.get('value')];
    const value = descriptor?.children.find((entry) => entry.get('key')?.text === 'value')?.get('value');
    if (name && value) declareEntry(walk, owner, { name, value, whole: pair, isSymbol: true });
    else if (name && descriptor?.type === 'object') {
      const property = walk.facts.declare('property', keyOf(name), { site: { name, whole: pair }, parent: owner });
      walk.facts.within(property, () => lowerAccessors(walk, owner, property, descriptor));
    } else lowerExpression(walk, descriptor);
  }
}

function lowerAccessors(walk: Walk, owner: Draft, property: Draft, descriptor: SyntaxNode): void {
  for (const entry of descriptor.children) {
    const code = entry.type === 'method_definition' ? entry : functionIn(entry.get('value'));
    if (!code) continue;
    const accessor = walk.facts.anonymous('lambda');
    lowerFunction(walk, accessor, code, self(owner));
    if ((entry.get('name') ?? entry.get('key'))?.text === 'get') property.value = walk.facts.call(declared(accessor));
  }
}

/** The calls by which classes were built before there was syntax for them. Undefined for any other call. */
export function lowerPrototypeCall(
  walk: Walk,
  callee: SyntaxNode | undefined,
  args: SyntaxNode | undefined,
): Expr | undefined {
  const [first, second] = args?.children ?? [];
  if (!walk.isJavaScript || !callee || !first || !second || !isShort(callee)) return undefined;
  const name = callee.text;
  if (name === 'inherits' || name === 'util.inherits') {
    const heir = first.type === 'identifier' ? walk.declNamed(first.text) : undefined;
    heir?.supers.push(lowerExpression(walk, second));
    return heir && UNKNOWN_EXPR;
  }
  const owner = /^Object\.(assign|defineProperties|setPrototypeOf)$/.test(name)
    ? prototypeOwner(walk, first)
    : undefined;
  if (!owner) return undefined;
  if (name === 'Object.setPrototypeOf') owner.supers.push(lowerExpression(walk, second.get('object') ?? second));
  else if (second.type !== 'object') return undefined;
  else if (name === 'Object.assign') lowerEntries(walk, owner, second);
  else defineProperties(walk, owner, second);
  return UNKNOWN_EXPR;
}
