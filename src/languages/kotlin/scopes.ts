// What is in sight of a name: the implicit receivers around it, and then the file's imports and packages.
import { type Decl, DeclFlag, type Expr, enclosing, isClassLike, Space } from '../../facts/vocabulary.js';
import { named, optionsOf, type Resolver, substitute, type Type } from '../../resolve/api.js';
import { companionsOf } from '../managed/members.js';

export const DEFAULT_PACKAGES = ['kotlin', 'java.lang', ''];

/** What `this` means in `scope`, if that gives it a meaning. */
export function receiverOf(resolver: Resolver, scope: Decl): Type | undefined {
  if (isClassLike(scope)) return resolver.selfOf(scope);
  if (scope.owner) return resolver.ownerOf(scope);
  const expected = scope.context && resolver.speculate(() => resolver.expectedSignature(scope));
  const signature = expected?.decls[0];
  if (signature?.kind !== 'lambda' || !signature.owner) return undefined;
  return substitute(resolver.ownerOf(signature), resolver.expectedSignature(scope)?.bindings ?? new Map());
}

/** Whatever `scope` lets a bare name be a member of: its receiver and, of a class, the statics and the companions. */
export function receiversOf(resolver: Resolver, scope: Decl): readonly Type[] {
  if (!isClassLike(scope)) {
    const receiver = receiverOf(resolver, scope);
    return receiver ? [receiver] : [];
  }
  return resolver.remember(scope, 'receivers', [], () => {
    const ancestors = resolver.hierarchyOf(scope).layers.map(({ type }) => type.decl);
    return [resolver.selfOf(scope), named([scope]), ...companionsOf(resolver, named(ancestors))];
  });
}

export function* receiversAround(resolver: Resolver, at: Expr): Generator<Type> {
  for (let scope = at.decl; scope; scope = scope.parent) yield* receiversOf(resolver, scope);
}

/** What a name means outside every class, from the strongest kind of import to the weakest. */
export function topLevel(resolver: Resolver, { text, decl, unit }: Expr): readonly Type[] {
  const scope = enclosing(decl, ({ kind }) => kind === 'package');
  if (!scope) return [];
  return resolver.rememberIn(scope, 'levels', text, [], () => {
    const merged = (all: (Type | undefined)[]): Type[] => {
      const types = all.flatMap((type) => (type ? optionsOf(type) : []));
      const decls = types.flatMap((type) => (type.tag === 'named' ? type.decls : []));
      return [...(decls.length > 0 ? [named(decls)] : []), ...types.filter((type) => type.tag === 'external')];
    };
    const hidden = resolver.project.members(scope, text).filter((own) => own.has(DeclFlag.Hidden));
    const [imported, own] = [true, false].map((wanted) =>
      resolver.meaningOf(
        hidden.filter(({ kind }) => (kind === 'alias') === wanted),
        Space.Any,
      ),
    );
    const inPackage = (name: string): Type | undefined => resolver.packageMember(name, text, Space.Any, unit);
    return [
      [imported],
      [own, inPackage(scope.name)],
      scope.opens.map(({ target }) => resolver.findMember(resolver.evaluate(target), text, Space.Any, unit)),
      DEFAULT_PACKAGES.map(inPackage),
    ].flatMap(merged);
  });
}

/** The declarations in `found` that pass `test`, if there are any. */
export function only(found: Type | undefined, test: (decl: Decl) => boolean): Type | undefined {
  if (found?.tag !== 'named') return found;
  const decls = found.decls.filter(test);
  return decls.length === found.decls.length ? found : decls.length > 0 ? { ...found, decls } : undefined;
}

function extensionsIn(found: Type | undefined): Decl[] {
  return found?.tag === 'named' ? found.decls.filter((decl) => decl.owner) : [];
}

/** The extensions that are members of what `scope` has in sight. Every call asks, of every scope around it. */
function memberExtensions(resolver: Resolver, scope: Decl, { text, unit }: Expr): readonly Decl[] {
  const find = (): Decl[] =>
    resolver.speculate(() =>
      receiversOf(resolver, scope).flatMap((receiver) =>
        extensionsIn(resolver.findMember(receiver, text, Space.Any, unit)),
      ),
    );
  if (isClassLike(scope)) return resolver.rememberIn(scope, 'extensions', text, [], find);
  return scope.owner || scope.context ? find() : [];
}

/** The extensions of this name that are in sight, nearest first. `local` is what the function around has under it. */
export function* extensionsAround(
  resolver: Resolver,
  at: Expr,
  test: (decl: Decl) => boolean,
  local?: Type,
): Generator<Decl[]> {
  if (local) yield extensionsIn(local).filter(test);
  for (let scope = at.decl; scope; scope = scope.parent) {
    const members = memberExtensions(resolver, scope, at);
    if (members.length > 0) yield members.filter(test);
  }
  for (const found of topLevel(resolver, at)) yield extensionsIn(found).filter(test);
}
