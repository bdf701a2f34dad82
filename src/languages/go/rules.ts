import { operand } from '../../facts/expressions.js';
import { folderOf, foldersUp, joinPath } from '../../facts/published.js';
import { type Decl, type Expr, enclosing, isFunction, isType, type Unit } from '../../facts/vocabulary.js';
import {
  constantText,
  external,
  type Named,
  type Resolver,
  type Rules,
  substitute,
  type Type,
  UNKNOWN,
} from '../../resolve/api.js';
import { linkSatisfied } from './interfaces.js';
import { clauseKey, modulePathKey, packageOf, UNNAMED } from './keys.js';
import type { GoModule } from './manifests.js';

/** The folder of the module with this path: a replacement, else the project's nearest module of that name. */
function moduleFolder(resolver: Resolver, from: Unit, path: string): string | undefined {
  const { project } = resolver;
  const homes = project.publishers(from, modulePathKey(path)).map(folderOf);
  for (const above of foldersUp(folderOf(from.path))) {
    const manifests = ['go.work', 'go.mod'].map((name) => project.manifest<GoModule>(joinPath(above, name) ?? ''));
    const [, replacement] =
      manifests.flatMap((manifest) => manifest?.replaced ?? []).find(([replaced]) => replaced === path) ?? [];
    if (replacement !== undefined) return joinPath(above, replacement);
    const home = homes.find((folder) => `${folder}/`.startsWith(above && `${above}/`));
    if (home !== undefined) return home;
  }
  return undefined;
}

function packageAt(resolver: Resolver, expr: Expr): Type {
  const { unit, text } = expr;
  return resolver.remember(undefined, `go ${folderOf(unit.path)} ${text}`, UNKNOWN, () => {
    const at = (folder: string | undefined): Type | undefined =>
      folder !== undefined && resolver.project.hasPackage(unit, packageOf(folder))
        ? { tag: 'package', name: packageOf(folder) }
        : undefined;
    let isOurs = false;
    for (const prefix of foldersUp(text).slice(0, -1)) {
      const home = moduleFolder(resolver, unit, prefix);
      const found = home === undefined ? undefined : at(joinPath(home, text.slice(prefix.length)));
      if (found) return found;
      isOurs ||= home !== undefined;
    }
    const vendored = foldersUp(folderOf(unit.path)).map((above) => at(joinPath(above, `vendor/${text}`)));
    return vendored.find(Boolean) ?? (isOurs ? UNKNOWN : external(text));
  });
}

/** A package whose clause is not what its path suggests. */
function importedAs(resolver: Resolver, expr: Expr): Type | undefined {
  const scope = enclosing(expr.decl, (decl) => decl.kind === 'package');
  const imports = scope
    ? resolver.remember(scope, 'imports', [], () =>
        resolver.project.allMembers(scope).filter((decl) => decl.has(UNNAMED)),
      )
    : [];
  const targets = imports.flatMap((decl) => (decl.value ? [resolver.evaluate(decl.value)] : []));
  return targets.find(
    (target) =>
      target.tag === 'package' && resolver.project.publishers(expr.unit, clauseKey(target.name, expr.text)).length > 0,
  );
}

function paramOf(resolver: Resolver, signature: Named | undefined, position: number): Type | undefined {
  return signature?.decls[0] && substitute(resolver.paramTypeOf(signature.decls[0], position), signature.bindings);
}

/** The first or second variable of a `range` over a container, a channel or an iterator function. */
function ranged(resolver: Resolver, from: Unit, over: Type, position: number): Type {
  if (over.tag === 'external')
    return (/^iter\.Seq/.test(over.origin) && over.typeArguments?.[position]) || external(`${over.origin}[]`, true);
  const element = resolver.argumentAs(from, over, 'container', position);
  const yielded = element ? undefined : paramOf(resolver, resolver.signatureOf(over, from), 0);
  return element ?? (yielded && paramOf(resolver, resolver.signatureOf(yielded, from), position)) ?? UNKNOWN;
}

/** `x[i]`: an element, or a generic function or type with its argument. */
function indexed(resolver: Resolver, expr: Expr): Type {
  const base = resolver.evaluate(operand(expr));
  const isGeneric = (decl: Decl): boolean => decl.typeParameters.length > 0 && (isFunction(decl) || isType(decl));
  if (base.tag === 'named' && base.decls.some(isGeneric))
    return { ...base, typeArguments: [resolver.asType(resolver.evaluate(operand(expr, 1)))] };
  return ranged(resolver, expr.unit, resolver.asValue(base), 1);
}

function arithmetic(resolver: Resolver, expr: Expr): Type {
  const [left = UNKNOWN, right = UNKNOWN] = expr.operands.map((part) => resolver.valueFrom(part));
  // An untyped constant takes the type of the other side.
  if (left.tag !== 'instance' || left.constant === undefined) return left;
  return constantText(right) === undefined ? right : { ...left, constant: '' };
}

const operators = {
  /** The first variable of a `range`. */
  key: (resolver, expr) => ranged(resolver, expr.unit, resolver.valueFrom(operand(expr)), 0),
  indexed,
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  module: packageAt,
  missingName: importedAs,
  literalTypes: ['string', 'int'],
  extensions: true,
  // The shallowest embedded member wins.
  memberOrder: (_, __, layers) => [...layers].sort((a, b) => a.distance - b.distance),
  functionOf(resolver, type) {
    const underlying = resolver.hierarchyOf(type.decl).rest.find(({ tag }) => tag === 'named');
    return underlying && substitute(underlying, type.bindings);
  },
  restOf: (resolver, element, owner) => resolver.builtin(owner.unit, 'slice', element),
  // A method hides an embedded one; it does not override it.
  overrides: () => false,
  link: linkSatisfied,
  // These give a function like the one that they are handed.
  callResult: (resolver, call, { callee }) =>
    callee.tag === 'external' && callee.origin.startsWith('sync.Once') && /(Func|Values?)$/.test(callee.origin)
      ? resolver.valueFrom(operand(call, 1))
      : undefined,
  element: (resolver, expr) => ranged(resolver, expr.unit, resolver.valueFrom(operand(expr)), 1),
  binary: arithmetic,
  operators,
};
