// Finding a name: in the scopes around it, in a module, in a package.
import { GLOBAL_OPENS_KEY, memberKey, nearest } from '../facts/published.js';
import {
  type Decl,
  DeclFlag,
  Expr,
  IN_HEADING,
  isClassLike,
  isFunction,
  isNamespace,
  isPrelude,
  isType,
  type Open,
  OpenFlag,
  Space,
  UNKNOWN_EXPR,
  type Unit,
} from '../facts/vocabulary.js';
import type { Engine } from './engine.js';
import { evaluate, selfOf } from './evaluate.js';
import { findMember } from './members.js';
import { type Bindings, external, NO_BINDINGS, named, optionsOf, type Type, UNKNOWN, union } from './types.js';

/** The first of a scope's tables of names, of which there is one for each `Space`. */
const [FROM_OUTSIDE, FROM_INSIDE, EVERYWHERE] = [1, 6, 11];
/**
 * A module with more wildcard re-exports than this is searched through a table for each so many. Whoever uses a table
 * depends on every name in it, so shorter lists are searched one by one.
 */
const OPENS_PER_TABLE = 256;

export function inSpace(decl: Decl, space: number): boolean {
  if (decl.kind === 'package' || decl.kind === 'extension') return false;
  if (space === Space.Any || decl.kind === 'alias') return true;
  if (space === Space.Type) return isType(decl) || isNamespace(decl);
  if (space === Space.Value) return decl.kind !== 'interface' && decl.kind !== 'type' && decl.kind !== 'typeParameter';
  return isFunction(decl) === (space === Space.Callable);
}

export function meaningOf(
  resolver: Engine,
  decls: readonly Decl[],
  space: number,
  bindings: Bindings = NO_BINDINGS,
  receiver?: Type,
): Type | undefined {
  if (decls.length === 0) return undefined;
  const own: Decl[] = [];
  const others: Type[] = [];
  for (const decl of decls) {
    if (decl.kind !== 'alias') {
      if (inSpace(decl, space)) own.push(decl);
      continue;
    }
    for (const target of optionsOf(evaluate(resolver, decl.value ?? UNKNOWN_EXPR))) {
      if (target.tag !== 'named') others.push(target);
      else {
        const fitting = target.decls.filter((found) => inSpace(found, space));
        if (fitting.length > 0 && decls.length === 1 && target.receiver) others.push({ ...target, decls: fitting });
        else own.push(...fitting.filter((found) => !own.includes(found)));
      }
    }
  }
  if (own.length === 0) return others.length > 0 ? union(others) : undefined;
  // A fallback for an import that may fail stands beside the import.
  const outside = others.filter(
    (type) => type.tag === 'external' && own.every((decl) => !isType(decl) || isClassLike(decl)),
  );
  return union([named(own, bindings, receiver), ...outside]);
}

function without(decls: readonly Decl[], flag: number): readonly Decl[] {
  return decls.some((decl) => decl.has(flag)) ? decls.filter((decl) => !decl.has(flag)) : decls;
}

function takes({ flags, names }: Open, side: number, name: string): boolean {
  return (flags & side) !== 0 && (names.length === 0 || names.includes(name) !== ((flags & OpenFlag.Except) !== 0));
}

/** Positions in a list of wildcards: by the names that they bring, and those that may bring any. */
interface OpenTable {
  byName: Map<string, number[]>;
  unlisted: number[];
}

function tableOfOpens(resolver: Engine, opens: readonly Open[]): OpenTable {
  const table: OpenTable = { byName: new Map(), unlisted: [] };
  for (const [position, open] of opens.entries()) {
    if (!(open.flags & OpenFlag.Outside)) continue;
    const target = resolver.speculate(() => evaluate(resolver, open.target));
    const module = target.tag === 'named' && target.decls.length === 1 ? target.decls[0] : undefined;
    const isPlain =
      module &&
      isNamespace(module) &&
      !resolver.project.touch(module).opens.some(({ flags }) => flags & OpenFlag.Outside);
    if (!isPlain) table.unlisted.push(position);
    else
      for (const name of resolver.project.memberNames(module))
        table.byName.set(name, [...(table.byName.get(name) ?? []), position]);
  }
  return table;
}

/** The wildcard re-exports of `module` that may bring `name`, in order. */
function* opensBringing(resolver: Engine, module: Decl, name: string): Iterable<Open> {
  for (let first = 0; first < module.opens.length; first += OPENS_PER_TABLE) {
    const opens = module.opens.slice(first, first + OPENS_PER_TABLE);
    const table = resolver.rememberIn(module, 'opens', `${first}`, undefined, () => tableOfOpens(resolver, opens));
    if (!table) yield* opens;
    else
      for (const position of [...(table.byName.get(name) ?? []), ...table.unlisted].sort((a, b) => a - b))
        yield opens[position] as Open;
  }
}

/** Searches wildcards. `seen` stops at cycles, which are ordinary among re-exports. */
function throughOpens(
  resolver: Engine,
  scope: Decl,
  side: number,
  name: string,
  space: number,
  seen?: Set<Decl>,
): Type | undefined {
  let functions: Decl[] | undefined;
  const opens = seen && scope.opens.length > OPENS_PER_TABLE ? opensBringing(resolver, scope, name) : scope.opens;
  for (const open of opens) {
    if (!takes(open, side, name)) continue;
    const target = evaluate(resolver, open.target);
    const opened = target.tag === 'named' ? target.decls[0] : undefined;
    if (opened && resolver.rules(scope).wildcardTakes?.(resolver, opened, name) === false) continue;
    const module = seen && target.tag === 'named' && target.decls.length === 1 ? target.decls[0] : undefined;
    const found =
      seen && module && isNamespace(module)
        ? searchModule(resolver, module, name, space, seen)
        : findMember(resolver, target, name, space, scope.unit);
    // A wildcard brings in a package's members, not the packages below it.
    if (!found || found.tag === 'package') continue;
    if (!resolver.rules(scope).overloads || found.tag !== 'named' || !found.decls.every(isFunction)) {
      if (!functions) return found;
    } else functions = [...new Set([...(functions ?? []), ...found.decls])];
  }
  return functions && named(functions);
}

function searchModule(resolver: Engine, module: Decl, name: string, space: number, seen: Set<Decl>): Type | undefined {
  if (seen.has(module)) return undefined;
  seen.add(resolver.project.touch(module));
  return (
    meaningOf(resolver, without(resolver.project.members(module, name), DeclFlag.Hidden), space) ??
    throughOpens(resolver, module, OpenFlag.Outside, name, space, seen)
  );
}

/** A member of a file or of a module, seen from outside. */
export function moduleMember(resolver: Engine, module: Decl, name: string, space: number): Type | undefined {
  return resolver.rememberIn(
    module,
    FROM_OUTSIDE + space,
    name,
    undefined,
    () =>
      searchModule(resolver, module, name, space, new Set()) ??
      resolver.rules(module).moduleMember?.(resolver, module, name, space),
  );
}

function preferred(resolver: Engine, all: readonly Decl[], from: Unit): readonly Decl[] {
  const { prefer } = resolver.rules({ unit: from });
  if (all.length < (prefer ? 1 : 2)) return all;
  const own = all.filter((decl) => !isPrelude(decl.unit));
  const decls = own.length > 0 ? own : all;
  const chosen = prefer?.(resolver, decls, from);
  if (chosen) return chosen;
  const types = nearest(decls.filter(isType), from);
  return decls.filter((decl) => !isType(decl) || decl.has(DeclFlag.Partial) || types.includes(decl));
}

export function publishedUnder(resolver: Engine, from: Unit, key: string): readonly Decl[] {
  return resolver.rememberFor(from, 'published', key, [], () => resolver.project.published(from, key));
}

/** A member of a package, or a package below it. */
export function packageMember(
  resolver: Engine,
  packageName: string,
  name: string,
  space: number,
  from: Unit,
): Type | undefined {
  const decls = publishedUnder(resolver, from, memberKey(packageName, name)).filter((decl) => inSpace(decl, space));
  const found = meaningOf(resolver, preferred(resolver, decls, from), space);
  if (found || space === Space.Callable) return found;
  const below = packageName ? `${packageName}.${name}` : name;
  const exists = resolver.rememberFor(from, 'package', below, false, () => resolver.project.hasPackage(from, below));
  return exists ? { tag: 'package', name: below } : undefined;
}

function inNamespace(resolver: Engine, scope: Decl, name: string, space: number): Type | undefined {
  const own = without(resolver.project.members(scope, name), DeclFlag.ExportOnly);
  const found =
    scope.kind === 'package'
      ? (meaningOf(
          resolver,
          own.filter((decl) => decl.has(DeclFlag.Hidden)),
          space,
        ) ?? packageMember(resolver, scope.name, name, space, scope.unit))
      : meaningOf(resolver, own, space);
  return found ?? throughOpens(resolver, scope, OpenFlag.Inside, name, space);
}

/** What one scope has under `name`, the scopes around it aside. */
function inScope(resolver: Engine, scope: Decl, expr: Expr): Type | undefined {
  const name = expr.text;
  const space = expr.slot & ~IN_HEADING;
  const rules = resolver.rules(expr);
  for (const parameter of scope.typeParameters) {
    if (parameter.name === name && inSpace(parameter, space)) return named([resolver.project.touch(parameter)]);
  }
  if (expr.slot & IN_HEADING && scope === expr.decl) return undefined;
  const special = rules.scopeMember?.(resolver, scope, expr);
  if (special) return special;
  if (isNamespace(scope))
    return resolver.rememberIn(scope, FROM_INSIDE + space, name, undefined, () =>
      inNamespace(resolver, scope, name, space),
    );
  const hasSelf =
    isClassLike(scope) || scope.kind === 'extension' || (scope.owner !== undefined && space !== Space.Type);
  const member =
    rules.implicitSelf && hasSelf ? findMember(resolver, selfOf(resolver, scope), name, space, expr.unit) : undefined;
  return member ?? (scope.opens.length > 0 ? throughOpens(resolver, scope, OpenFlag.Inside, name, space) : undefined);
}

/** A top-level name of the preludes. */
export function preludeMember(resolver: Engine, from: Unit, name: string, space: number): Type | undefined {
  for (const prelude of resolver.project.preludes(from)) {
    const found = meaningOf(resolver, resolver.project.members(prelude.file, name), space);
    if (found) return found;
  }
  return undefined;
}

function everywhere(resolver: Engine, from: Unit, name: string, space: number): Type | undefined {
  for (const packageName of resolver.rules({ unit: from }).openPackages ?? []) {
    const found = packageMember(resolver, packageName, name, space, from);
    if (found) return found;
  }
  for (const holder of nearest(publishedUnder(resolver, from, GLOBAL_OPENS_KEY), from)) {
    const found = throughOpens(resolver, holder, OpenFlag.Inside, name, space);
    if (found) return found;
  }
  return preludeMember(resolver, from, name, space);
}

/** What a free name means, or undefined if no scope and no prelude has it. */
function findName(resolver: Engine, expr: Expr): Type | undefined {
  const { closedModules } = resolver.rules(expr);
  if (expr.decl) resolver.project.touch(expr.decl);
  for (let scope = expr.decl; scope; scope = scope.parent) {
    const found = inScope(resolver, scope, expr);
    if (found) return found;
    if (closedModules && scope.kind === 'module') break;
  }
  const space = expr.slot & ~IN_HEADING;
  return resolver.rememberIn(expr.unit.file, EVERYWHERE + space, expr.text, UNKNOWN, () =>
    everywhere(resolver, expr.unit, expr.text, space),
  );
}

export function evaluateName(resolver: Engine, expr: Expr): Type {
  return findName(resolver, expr) ?? resolver.rules(expr).missingName?.(resolver, expr) ?? external(expr.text);
}

/** What `name` would mean if it were written in `scope`. */
export function nameIn(resolver: Engine, scope: Decl | undefined, name: string, space: number): Type | undefined {
  return scope && findName(resolver, Object.assign(new Expr('name', name, [], scope, space), { unit: scope.unit }));
}

/** What an import of `specifier` would mean if it were written in `from`. */
export function moduleNamed(resolver: Engine, from: Unit, specifier: string): Type {
  return evaluate(resolver, Object.assign(new Expr('module', specifier, [], from.file, 0), { unit: from }));
}
