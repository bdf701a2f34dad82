// The types that declarations have: written, or taken from their values and their contexts.
import { type Decl, DeclFlag, isFunction, ParamFlag } from '../facts/vocabulary.js';
import { signatureOf } from './calls.js';
import type { Engine } from './engine.js';
import { typeFrom, valueFrom } from './evaluate.js';
import { substitute } from './substitution.js';
import { instance, mapOptions, type Named, NOTHING, type Type, UNKNOWN } from './types.js';

function undeclaredTypeOf(resolver: Engine, decl: Decl): Type {
  const supplied = resolver.rules(decl).undeclaredType?.(resolver, decl);
  if (supplied) return supplied;
  if (!decl.value) return isFunction(decl) && !decl.has(DeclFlag.Abstract) ? NOTHING : UNKNOWN;
  if (decl.has(DeclFlag.Flow)) resolver.markInferred(isFunction(decl) ? 'returned-value' : 'assigned-value');
  const value = valueFrom(resolver, decl.value);
  // What a function happens to return, or a property to start with, is no constant.
  const isFixed =
    !isFunction(decl) && (decl.kind !== 'property' || decl.parent?.kind === 'object' || decl.has(DeclFlag.Static));
  return isFixed
    ? value
    : mapOptions(value, (type) =>
        type.tag === 'instance' && type.constant !== undefined ? instance(type.decl) : type,
      );
}

export function typeOfDecl(resolver: Engine, decl: Decl): Type {
  return resolver.remember(decl, 'type', UNKNOWN, () => {
    const type = decl.type ? typeFrom(resolver, decl.type) : undeclaredTypeOf(resolver, decl);
    return decl.has(DeclFlag.Async) ? (resolver.rules(decl).asyncOf?.(resolver, type, decl) ?? type) : type;
  });
}

/** The written type of a parameter; for one that takes the rest, of each argument. */
export function paramTypeOf(resolver: Engine, decl: Decl, position: number): Type {
  const type = resolver.project.touch(decl).params[position]?.type;
  return type ? typeFrom(resolver, type) : UNKNOWN;
}

export function expectedSignature(resolver: Engine, lambda: Decl): Named | undefined {
  return resolver.remember(
    lambda,
    'expected',
    undefined,
    () => lambda.context && signatureOf(resolver, valueFrom(resolver, lambda.context), lambda.unit),
  );
}

function contextualParam(resolver: Engine, decl: Decl, position: number): Type | undefined {
  const expected = decl.context && expectedSignature(resolver, decl);
  const signature = expected?.decls[0];
  if (!expected || !signature) return undefined;
  const last = signature.params.length - 1;
  const at = position > last && (signature.params[last]?.flags ?? 0) & ParamFlag.Rest ? last : position;
  return (
    signature.params[at]?.type && substitute(paramTypeOf(resolver, signature, at), expected.bindings, expected.receiver)
  );
}

/** The type that a parameter has inside its function. */
export function paramValueOf(resolver: Engine, decl: Decl, position: number): Type {
  const param = resolver.project.touch(decl).params[position];
  const rules = resolver.rules(decl);
  let type = param?.type
    ? typeFrom(resolver, param.type)
    : (contextualParam(resolver, decl, position) ?? rules.undeclaredParam?.(resolver, decl, position));
  if (param && param.flags & ParamFlag.Rest) return rules.restOf?.(resolver, type ?? UNKNOWN, decl, param) ?? UNKNOWN;
  if (!type && param?.value) {
    resolver.markInferred('default-value');
    type = valueFrom(resolver, param.value);
    if (type.tag === 'instance') type = instance(type.decl, type.bindings);
  }
  return type && type.tag !== 'nothing' ? type : UNKNOWN;
}
