// Members that a value has only through an extension method or an implicit conversion.
import { type Decl, Expr, Space } from '../../facts/vocabulary.js';
import { resultOfNamed } from '../../resolve/calls.js';
import { typeOfDecl } from '../../resolve/declarations.js';
import { hierarchyOf } from '../../resolve/hierarchy.js';
import { findMember } from '../../resolve/members.js';
import { findName, publishedUnder } from '../../resolve/names.js';
import type { Resolver } from '../../resolve/resolver.js';
import { optionsOf, type Type, typeArgumentsOf } from '../../resolve/types.js';
import { JVM } from '../managed/conversions.js';
import { chooseExtensions } from '../managed/extensions.js';
import { CONVERSIONS_KEY, extensionMethodKey } from './flags.js';

/** Whether the name of `decl` means it where `at` stands. */
function isInSight(resolver: Resolver, decl: Decl, at: Expr): boolean {
  const name = Object.assign(new Expr('name', decl.name, [], at.decl, Space.Any), { unit: at.unit });
  const found = findName(resolver, name);
  const isIt = (other: Decl): boolean => other.unit === decl.unit && other.parent === decl.parent;
  return found !== undefined && optionsOf(found).some((type) => type.tag === 'named' && type.decls.some(isIt));
}

/** Whether `decl` stands in the companion of one of the receiver's types, or beside an opaque one. */
function isInCompanion(resolver: Resolver, { parent }: Decl, receiver: Type): boolean {
  const types = [receiver, ...typeArgumentsOf(receiver)].flatMap((type) =>
    type.tag === 'instance' ? hierarchyOf(resolver, type.decl).layers : [],
  );
  return types.some(
    ({ type: { decl } }) => decl.parent === parent || (decl.name === parent?.name && decl.parent === parent.parent),
  );
}

function* levelsOf(resolver: Resolver, decls: readonly Decl[], receiver: Type, at: Expr): Generator<Decl[]> {
  yield decls.filter((decl) => isInSight(resolver, decl, at));
  yield decls.filter((decl) => isInCompanion(resolver, decl, receiver));
}

export function extensionOf(resolver: Resolver, receiver: Type, at: Expr, call?: Expr): Type | undefined {
  const decls = publishedUnder(resolver, at.unit, extensionMethodKey(at.text));
  if (decls.length === 0) return undefined;
  const use = { platform: JVM, receiver, at, call };
  const found = chooseExtensions(resolver, use, levelsOf(resolver, decls, receiver, at));
  if (found || receiver.tag === 'unknown' || receiver.tag === 'external') return found;
  // A type class lends its extensions wherever one of its instances is given, which is not traced.
  const lent = chooseExtensions(resolver, use, [decls.filter(({ parent }) => parent?.kind === 'trait')], true);
  if (lent) resolver.doubt('type-class');
  return lent;
}

export function convertedMember(resolver: Resolver, receiver: Type, at: Expr): Type | undefined {
  const memberOf = (type: Type): Type | undefined => findMember(resolver, type, at.text, Space.Any, at.unit);
  const decls = resolver.tracker.aside(() =>
    resolver.remember(undefined, `scala conversions to ${at.text}`, [], () =>
      publishedUnder(resolver, at.unit, CONVERSIONS_KEY).filter((decl) => memberOf(typeOfDecl(resolver, decl))),
    ),
  );
  if (decls.length === 0) return undefined;
  const conversion = chooseExtensions(
    resolver,
    { platform: JVM, receiver, at },
    levelsOf(resolver, decls, receiver, at),
  );
  return conversion && memberOf(resultOfNamed(resolver, conversion));
}
