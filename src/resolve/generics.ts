// Working type arguments out from values.

import { type Decl, DeclFlag, isFunction, Space, type Unit } from '../facts/vocabulary.js';
import { resultOfNamed, signatureOf } from './calls.js';
import { paramTypeOf } from './declarations.js';
import type { Engine } from './engine.js';
import { hierarchyOf, upcast } from './hierarchy.js';
import { findMember } from './members.js';
import { DEEPEST_TYPE, isOpen, substitute } from './substitution.js';
import { type Instance, type Named, optionsOf, type Type, typeArgumentsOf, UNKNOWN } from './types.js';

type Found = Map<Decl, Type>;

function inferFromFunction(resolver: Engine, pattern: Named, actual: Type, found: Found, depth: number): void {
  const given = signatureOf(resolver, actual, (pattern.decls[0] as Decl).unit);
  const [wanted, decl] = [pattern.decls[0], given?.decls[0]];
  if (!given || !wanted || !decl) return;
  const result = resultOfNamed(resolver, pattern);
  if (isOpen(result) && !(result.tag === 'variable' && found.has(result.decl)))
    infer(resolver, result, resultOfNamed(resolver, given), found, depth);
  for (const [i, param] of decl.params.entries()) {
    if (!param.type || !wanted.params[i]) continue;
    const declared = substitute(paramTypeOf(resolver, decl, i), given.bindings);
    infer(resolver, substitute(paramTypeOf(resolver, wanted, i), pattern.bindings), declared, found, depth);
  }
}

/** A structural type's arguments show in the methods of whatever has them. */
function inferFromMethods(resolver: Engine, pattern: Instance, actual: Type, found: Found, depth: number): void {
  for (const { name, unit } of resolver.project.allMembers(pattern.decl).filter(isFunction)) {
    const [wanted, given] = [pattern, actual].map((type) => findMember(resolver, type, name, Space.Any, unit));
    if (wanted?.tag === 'named' && given) inferFromFunction(resolver, wanted, given, found, depth);
  }
}

function inferFromInstance(
  resolver: Engine,
  pattern: Instance,
  actual: Type,
  found: Found,
  depth: number,
  from: Unit,
): void {
  if (pattern.bindings.size === 0) return;
  const asFunction = actual.tag === 'named' && signatureOf(resolver, pattern, from);
  if (asFunction) {
    inferFromFunction(resolver, asFunction, actual, found, depth);
    return;
  }
  const match = upcast(resolver, actual, pattern.decl);
  if (match) {
    for (const [parameter, wanted] of pattern.bindings)
      infer(resolver, wanted, match.bindings.get(parameter) ?? UNKNOWN, found, depth);
    return;
  }
  if (resolver.project.touch(pattern.decl).has(DeclFlag.Structural))
    inferFromMethods(resolver, pattern, actual, found, depth);
  // Where the expected type is the narrower one, as with `List<T> list = new ArrayList<>()`.
  const layer =
    actual.tag === 'instance' &&
    hierarchyOf(resolver, pattern.decl).layers.find(({ type }) => type.decl === actual.decl);
  if (layer) infer(resolver, substitute(layer.type, pattern.bindings), actual, found, depth);
}

/** Adds to `found` what the type parameters in `pattern` must be for `actual` to match it. The first answer stays. */
export function infer(resolver: Engine, pattern: Type, actual: Type, found: Found, depth = 0): void {
  if (depth > DEEPEST_TYPE || actual.tag === 'unknown' || actual.tag === 'nothing') return;
  const pairs = (patterns: readonly Type[], actuals: readonly Type[]): void => {
    for (const [i, part] of patterns.entries()) infer(resolver, part, actuals[i] ?? UNKNOWN, found, depth + 1);
  };
  if (pattern.tag === 'variable') {
    if (!found.has(pattern.decl)) found.set(pattern.decl, actual);
  } else if (pattern.tag === 'union' || pattern.tag === 'intersection') {
    // In `T | Promise<T>`, the shape has the first claim.
    const ordered = [...pattern.types].sort((a, b) => Number(a.tag === 'variable') - Number(b.tag === 'variable'));
    for (const part of ordered) infer(resolver, part, actual, found, depth + 1);
  } else if (actual.tag === 'union') {
    for (const option of optionsOf(actual)) infer(resolver, pattern, option, found, depth + 1);
  } else if (pattern.tag === 'instance') {
    const from = actual.tag === 'named' ? actual.decls[0]?.unit : undefined;
    inferFromInstance(resolver, pattern, actual, found, depth + 1, from ?? pattern.decl.unit);
  } else if (pattern.tag === 'named' && pattern.decls[0]?.kind === 'lambda')
    inferFromFunction(resolver, pattern, actual, found, depth + 1);
  else if (pattern.tag === 'tuple' && actual.tag === 'tuple') pairs(pattern.items, actual.items);
  else if (pattern.tag === 'external' && actual.tag === 'external')
    pairs(typeArgumentsOf(pattern), typeArgumentsOf(actual));
}
