// Models and queries for them, as libraries of several languages have them.
import { QUERY_TYPE } from '../facts/tables.js';
import { type Decl, isClassLike, isPrelude, type Unit } from '../facts/vocabulary.js';
import type { Resolver } from './api.js';
import { type Type, typeArgumentsOf } from './types.js';

export const queryFor = (resolver: Resolver, from: Unit, model: Type): Type =>
  resolver.builtin(from, QUERY_TYPE, model);

/** The type of what a query gives; undefined for what is no query. */
export function queriedBy(type: Type): Type | undefined {
  if (type.tag === 'intersection') return type.types.map(queriedBy).find(Boolean);
  const isQuery = type.tag === 'instance' && type.decl.name === QUERY_TYPE && isPrelude(type.decl.unit);
  return isQuery ? typeArgumentsOf(type)[0] : undefined;
}

/** The class that `type` is, or is an instance of, if it inherits from a library's type with such an origin. */
export function heirOf(resolver: Resolver, type: Type | undefined, base: RegExp): Decl | undefined {
  const found = type?.tag === 'named' ? type.decls.find(isClassLike) : type?.tag === 'instance' ? type.decl : undefined;
  if (!found || isPrelude(found.unit)) return undefined;
  const decl = resolver.principalOf(found);
  const { rest } = resolver.hierarchyOf(decl);
  return rest.some((parent) => parent.tag === 'external' && base.test(parent.origin)) ? decl : undefined;
}
