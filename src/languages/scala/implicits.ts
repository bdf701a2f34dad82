// Members that a value has only through an extension method or an implicit conversion.
import { type Decl, type Expr, Space } from '../../facts/vocabulary.js';
import { optionsOf, type Resolver, type Type, typeArgumentsOf } from '../../resolve/api.js';
import { JVM } from '../managed/conversions.js';
import { chooseExtensions } from '../managed/extensions.js';
import { CONVERSIONS_KEY, extensionMethodKey } from './flags.js';

/** Whether the name of `decl` means it where `at` stands. */
function isInSight(resolver: Resolver, decl: Decl, at: Expr): boolean {
  const found = resolver.nameIn(at.decl, decl.name, Space.Any);
  const isIt = (other: Decl): boolean => other.unit === decl.unit && other.parent === decl.parent;
  return found !== undefined && optionsOf(found).some((type) => type.tag === 'named' && type.decls.some(isIt));
}

/** Whether `decl` stands in the companion of one of the receiver's types, or beside an opaque one. */
function isInCompanion(resolver: Resolver, { parent }: Decl, receiver: Type): boolean {
  const types = [receiver, ...typeArgumentsOf(receiver)].flatMap((type) =>
    type.tag === 'instance' ? resolver.hierarchyOf(type.decl).layers : [],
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
  const decls = resolver.publishedUnder(at.unit, extensionMethodKey(at.text));
  if (decls.length === 0) return undefined;
  const use = { platform: JVM, receiver, at, call };
  const found = chooseExtensions(resolver, use, levelsOf(resolver, decls, receiver, at));
  if (found || receiver.tag === 'unknown' || receiver.tag === 'external') return found;
  // A type class lends its extensions wherever one of its instances is given, which is not traced.
  const lent = chooseExtensions(resolver, use, [decls.filter(({ parent }) => parent?.kind === 'trait')], true);
  if (lent) resolver.markInferred('type-class');
  return lent;
}

export function convertedMember(resolver: Resolver, receiver: Type, at: Expr): Type | undefined {
  const memberOf = (type: Type): Type | undefined => resolver.findMember(type, at.text, Space.Any, at.unit);
  const decls = resolver.speculate(() =>
    resolver.remember(undefined, `scala conversions to ${at.text}`, [], () =>
      resolver.publishedUnder(at.unit, CONVERSIONS_KEY).filter((decl) => memberOf(resolver.typeOfDecl(decl))),
    ),
  );
  if (decls.length === 0) return undefined;
  const conversion = chooseExtensions(
    resolver,
    { platform: JVM, receiver, at },
    levelsOf(resolver, decls, receiver, at),
  );
  return conversion && memberOf(resolver.resultOfNamed(conversion));
}
