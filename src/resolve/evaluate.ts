// The meaning of an expression, as written (`evaluate`), as a value (`valueFrom`) and as a type (`typeFrom`).

import { MOST_OPTIONS, operand } from '../facts/expressions.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  isClassLike,
  isFunction,
  isPrelude,
  isType,
  isVariable,
  LiteralKind,
  Space,
  UNKNOWN_EXPR,
  type Unit,
} from '../facts/vocabulary.js';
import { expectedArgument, resultOfCall, resultOfNamed } from './calls.js';
import { paramValueOf, typeOfDecl } from './declarations.js';
import type { Engine } from './engine.js';
import { ownerOf, principalOf, supersOf, upcast } from './hierarchy.js';
import { evaluateIndex, evaluateMember, findMember } from './members.js';
import { evaluateName, packageMember, preludeMember } from './names.js';
import { excluded, narrowed } from './narrowing.js';
import { substitute } from './substitution.js';
import {
  bind,
  constantText,
  external,
  instance,
  intersection,
  mapOptions,
  type Named,
  NOTHING,
  named,
  ownInstance,
  type Type,
  typeArgumentsOf,
  UNKNOWN,
  union,
  withoutConstant,
} from './types.js';

export function evaluate(resolver: Engine, expr: Expr): Type {
  if (expr.kind === 'unknown') return UNKNOWN;
  const { tracker } = resolver;
  const cached = expr.cache;
  if (tracker.reuse(cached)) return (cached.value as Type | undefined) ?? UNKNOWN;
  const memo = tracker.start(expr.isShared);
  expr.cache = memo;
  return tracker.finish(memo, compute(resolver, expr));
}

export function valueFrom(resolver: Engine, expr: Expr): Type {
  return asValue(resolver, evaluate(resolver, expr));
}

export function typeFrom(resolver: Engine, expr: Expr): Type {
  return asType(resolver, evaluate(resolver, expr));
}

export function asValue(resolver: Engine, type: Type): Type {
  if (type.tag === 'union') return union(type.types.map((option) => asValue(resolver, option)));
  if (type.tag !== 'named') return type;
  const first = type.decls[0];
  if (first && (type.isCalled || first.has(DeclFlag.AutoCall)) && isFunction(first))
    return resultOfNamed(resolver, type);
  const called =
    type.decls.length > 1 && type.decls.every(isFunction) && type.decls.find((decl) => decl.has(DeclFlag.AutoCall));
  if (called) return resultOfNamed(resolver, { ...type, decls: [called] });
  const singleton = type.decls.find((decl) => decl.has(DeclFlag.Singleton));
  if (singleton) return substitute(typeOfDecl(resolver, singleton), type.bindings);
  if (!type.decls.some(isVariable) || type.decls.some((decl) => isFunction(decl) || decl.kind === 'class')) return type;
  const variables = type.decls.filter(isVariable);
  const written = variables.find((decl) => decl.type);
  const value = union((written ? [written] : variables).map((decl) => typeOfDecl(resolver, decl)));
  const held = substitute(value, type.bindings, type.receiver?.tag === 'package' ? undefined : type.receiver);
  const field = type.receiver?.tag === 'instance' ? variables[0] : undefined;
  return (field && resolver.rules(field).fieldValue?.(resolver, field, held)) ?? held;
}

function withDefaults(resolver: Engine, decl: Decl, type: Named): ReturnType<typeof bind> {
  const given = type.typeArguments ?? [];
  let bindings = bind(
    decl,
    given,
    isClassLike(decl) && !decl.parent?.typeParameters.length ? undefined : type.bindings,
  );
  for (const parameter of decl.typeParameters.slice(given.length)) {
    if (parameter.type)
      bindings = new Map(bindings).set(parameter, substitute(typeOfDecl(resolver, parameter), bindings));
  }
  return bindings;
}

function namedAsType(resolver: Engine, type: Named): Type {
  const types = type.decls.filter(isType);
  const arity = type.typeArguments?.length ?? 0;
  const decl = types.find((candidate) => candidate.typeParameters.length === arity) ?? types[0] ?? type.decls[0];
  const special = decl && resolver.rules(decl).asType?.(resolver, type);
  if (special || !decl) return special ?? UNKNOWN;
  if (decl.kind === 'typeParameter') return type.bindings.get(decl) ?? { tag: 'variable', decl };
  if (decl.kind === 'type')
    return substitute(typeOfDecl(resolver, decl), withDefaults(resolver, decl, type), type.receiver);
  if (isClassLike(decl)) {
    const principal = principalOf(resolver, decl);
    const made = type.isSelf ? ownInstance(principal) : instance(principal, withDefaults(resolver, principal, type));
    return type.isSelf ? { ...made, isSelf: true } : made;
  }
  if (!isVariable(decl)) return type;
  // A variable that holds a class.
  return resolver.remember(decl, 'as type', UNKNOWN, () => {
    const held = mapOptions(typeOfDecl(resolver, decl), (option) =>
      option.tag === 'named' ? { ...option, isMeta: false } : option,
    );
    return asType(resolver, held);
  });
}

export function asType(resolver: Engine, type: Type): Type {
  if (type.tag === 'union') return union(type.types.map((option) => asType(resolver, option)));
  if (type.tag === 'external') return type.isOpaque || type.isType ? type : { ...type, isType: true };
  return type.tag === 'named' && !type.isMeta ? namedAsType(resolver, type) : type;
}

export function selfOf(resolver: Engine, decl: Decl): Type {
  return resolver.remember(decl, 'self', UNKNOWN, () => {
    const type = decl.owner ? ownerOf(resolver, decl) : ownInstance(principalOf(resolver, decl));
    if (type.tag === 'named' && decl.kind === 'extension' && type.decls[0])
      return { ...instance(type.decls[0]), isSelf: true };
    if (type.tag !== 'instance' || (decl.owner && decl.kind !== 'extension')) return type;
    // A part names the type parameters in its own way.
    const bindings =
      !decl.owner && type.decl !== decl ? bind(type.decl, typeArgumentsOf(ownInstance(decl))) : type.bindings;
    return { ...type, bindings, isSelf: true };
  });
}

/** The declaration of a prelude's type, by its name or its dotted path. */
export function builtinDecl(resolver: Engine, from: Unit, path: string): Decl | undefined {
  return resolver.rememberFor(from, 'builtin', path, undefined, () => {
    const [first = '', ...rest] = path.split('.');
    let found =
      preludeMember(resolver, from, first, Space.Type) ?? packageMember(resolver, '', first, Space.Type, from);
    for (const name of rest) found = found && findMember(resolver, found, name, Space.Type, from);
    const decl = found?.tag === 'named' ? found.decls.find(isClassLike) : undefined;
    return decl && principalOf(resolver, decl);
  });
}

export function builtin(resolver: Engine, from: Unit, path: string, ...types: Type[]): Type {
  const decl = builtinDecl(resolver, from, path);
  return decl ? instance(decl, bind(decl, types)) : external(path);
}

export function argumentAs(resolver: Engine, from: Unit, type: Type, path: string, position = 0): Type | undefined {
  const decl = builtinDecl(resolver, from, path);
  const match = decl && upcast(resolver, type, decl);
  return match && typeArgumentsOf(match)[position];
}

function literalOf(resolver: Engine, expr: Expr, kind: number, constant: string | undefined): Type {
  const name = resolver.rules(expr).literalTypes?.[kind];
  if (!name) return kind === LiteralKind.Null ? NOTHING : external('literal');
  const type = builtin(resolver, expr.unit, name);
  return type.tag === 'instance' && constant !== undefined ? { ...type, constant } : type;
}

function tupleOf(resolver: Engine, expr: Expr): Type {
  const written = expr.operands.slice(0, MOST_OPTIONS);
  const items = written.map((item) => valueFrom(resolver, item));
  const whole = expr.text ? builtin(resolver, expr.unit, expr.text, union(items)) : external('tuple');
  return written.some((item) => item.kind === 'spread') || items.length === 0 ? whole : { tag: 'tuple', items, whole };
}

function applied(resolver: Engine, expr: Expr): Type {
  const typeArguments = expr.operands.slice(1).map((argument) => typeFrom(resolver, argument));
  const base = evaluate(resolver, operand(expr));
  return mapOptions(base, (type) =>
    type.tag === 'named' || type.tag === 'external' ? { ...type, typeArguments } : type,
  );
}

function selfValue(resolver: Engine, expr: Expr): Type {
  const type = selfOf(resolver, expr.decl as Decl);
  return expr.slot === 1 && type.tag === 'instance' ? { ...named([type.decl], type.bindings), isSelf: true } : type;
}

function superValue(resolver: Engine, expr: Expr): Type {
  const type = selfOf(resolver, expr.decl as Decl);
  const parent = (type.tag === 'instance' && supersOf(resolver, type.decl)[0]) || UNKNOWN;
  return parent.tag === 'instance' ? named([parent.decl], parent.bindings) : parent;
}

function valuesOf(resolver: Engine, expr: Expr): Type[] {
  return expr.operands.map((part) => valueFrom(resolver, part));
}

/** Longer strings are data, and could double with each step of a chain. */
const LONGEST_TEXT = 1000;

/** The text of the operands joined, if all are constants. The type does not rest on it, so it marks nothing as inferred. */
function foldedText(resolver: Engine, expr: Expr): string | undefined {
  let text = '';
  for (const part of expr.operands) {
    const constant = constantText(resolver.speculate(() => valueFrom(resolver, part)));
    if (constant === undefined) return undefined;
    text += constant;
  }
  return text.slice(0, LONGEST_TEXT);
}

function binaryOf(resolver: Engine, expr: Expr): Type {
  const { binary, literalTypes } = resolver.rules(expr);
  const type = binary ? binary(resolver, expr) : withoutConstant(valueFrom(resolver, operand(expr)));
  if (type.tag !== 'instance' || expr.text !== '+' || !isPrelude(type.decl.unit)) return type;
  const isText = type.decl === builtinDecl(resolver, expr.unit, literalTypes?.[LiteralKind.String] ?? '');
  return isText ? { ...type, constant: foldedText(resolver, expr) } : type;
}

function dictionaryOf(resolver: Engine, expr: Expr): Type {
  const side = (parity: number): Type =>
    union(expr.operands.filter((_, i) => i % 2 === parity).map((part) => valueFrom(resolver, part)));
  return builtin(resolver, expr.unit, expr.text, side(0), side(1));
}

function elementOf(resolver: Engine, expr: Expr): Type {
  const { element, iterables = [] } = resolver.rules(expr);
  if (element) return element(resolver, expr);
  return mapOptions(valueFrom(resolver, operand(expr)), (collection) => {
    let found: Type | undefined;
    for (const path of iterables) found ??= argumentAs(resolver, expr.unit, collection, path);
    return found ?? UNKNOWN;
  });
}

function narrowedOf(resolver: Engine, expr: Expr): Type {
  const [type = UNKNOWN, tested = UNKNOWN] = valuesOf(resolver, expr);
  // A call that proves to be no type guard tests for nothing.
  if (tested.tag === 'nothing') return type;
  return (expr.slot === 1 ? excluded : narrowed)(resolver, type, tested);
}

function compute(resolver: Engine, expr: Expr): Type {
  switch (expr.kind) {
    case 'name':
      return evaluateName(resolver, expr);
    case 'member':
      return evaluateMember(resolver, expr);
    case 'call':
    case 'construct':
      return resultOfCall(resolver, expr);
    case 'decl': {
      const decl = resolver.project.touch(expr.decl as Decl);
      if (decl.kind === 'alias') return evaluate(resolver, decl.value ?? UNKNOWN_EXPR);
      return decl.kind === 'object' ? instance(decl) : named([decl]);
    }
    case 'param':
      return paramValueOf(resolver, expr.decl as Decl, expr.slot);
    case 'self':
      return selfValue(resolver, expr);
    case 'super':
      return superValue(resolver, expr);
    case 'module':
      return resolver.rules(expr).module?.(resolver, expr) ?? external(expr.text);
    case 'package':
      return !expr.text || resolver.project.hasPackage(expr.unit, expr.text)
        ? { tag: 'package', name: expr.text }
        : external(expr.text);
    case 'apply':
      return applied(resolver, expr);
    case 'labelled':
      return evaluate(resolver, operand(expr));
    case 'spread':
    case 'element':
      return elementOf(resolver, expr);
    case 'await':
      return resolver.rules(expr).await?.(resolver, expr) ?? UNKNOWN;
    case 'binary':
      return binaryOf(resolver, expr);
    case 'builtin':
      return builtin(resolver, expr.unit, expr.text, ...expr.operands.map((type) => typeFrom(resolver, type)));
    case 'dictionary':
      return dictionaryOf(resolver, expr);
    case 'narrowed':
      return narrowedOf(resolver, expr);
    case 'typed':
      return typeFrom(resolver, operand(expr));
    case 'typeOf':
      return mapOptions(valueFrom(resolver, operand(expr)), (type) =>
        type.tag === 'named' ? { ...type, isMeta: true } : type,
      );
    case 'literal':
      return literalOf(resolver, expr, expr.slot, expr.text);
    case 'concat':
      return literalOf(resolver, expr, LiteralKind.String, foldedText(resolver, expr));
    case 'tuple':
      return tupleOf(resolver, expr);
    case 'either':
      return union(expr.operands.map((option) => evaluate(resolver, option)));
    case 'both':
      return intersection(valuesOf(resolver, expr));
    case 'index':
      return evaluateIndex(resolver, expr);
    case 'operator':
      return resolver.rules(expr).operators?.[expr.text]?.(resolver, expr) ?? UNKNOWN;
    case 'local':
      if (expr.operands.length > 1) resolver.markInferred('assigned-value');
      return expr.slot === 1 ? evaluate(resolver, operand(expr)) : union(valuesOf(resolver, expr));
    case 'argument':
      return expectedArgument(resolver, operand(expr), expr.slot);
    case 'unknown':
      return UNKNOWN;
  }
}
