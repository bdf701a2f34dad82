// The tree of modules, the crates that a package can name, and its macros.
import { folderOf, foldersUp, joinPath, nearest } from '../../facts/published.js';
import { type Decl, type Expr, enclosing, isNamespace, Space, type Unit } from '../../facts/vocabulary.js';
import { type External, external, named, optionsOf, type Resolver, type Type, UNKNOWN } from '../../resolve/api.js';
import { crateKey, EXPORTED_MACRO, MODULE_LINK, ModuleSlot, macroKey, moduleFileKey } from './keys.js';
import type { Cargo } from './manifests.js';

const STANDARD_CRATES = new Set(['std', 'core', 'alloc']);

function cargoIn(resolver: Resolver, folder: string): Cargo | undefined {
  return resolver.project.manifest<Cargo>(joinPath(folder, 'Cargo.toml') ?? '');
}

/** The folder of the package that a file belongs to. */
function packageOf(resolver: Resolver, unit: Unit): string | undefined {
  const folder = folderOf(unit.path);
  return resolver.remember(undefined, `rust package ${folder}`, undefined, () =>
    foldersUp(folder).find((above) => cargoIn(resolver, above)?.library),
  );
}

function libraryIn(resolver: Resolver, folder: string | undefined): Type | undefined {
  const library = folder === undefined ? undefined : cargoIn(resolver, folder)?.library;
  const root = library && resolver.project.file(joinPath(folder ?? '', library.path) ?? '');
  return root && named([root]);
}

/** The folders of the project's packages that the one in `home` depends on, by their names in code. */
function dependenciesOf(resolver: Resolver, from: Unit, home: string): ReadonlyMap<string, string | undefined> {
  return resolver.remember(undefined, `rust dependencies ${home}`, new Map(), () => {
    const found = new Map<string, string | undefined>();
    const { library, dependencies = [] } = cargoIn(resolver, home) ?? {};
    for (const own of dependencies) {
      const sharedIn = (folder: string): typeof own | undefined =>
        cargoIn(resolver, folder)?.shared.find(({ name }) => name === own.name);
      const base = (own.isInherited ? foldersUp(home).find(sharedIn) : undefined) ?? home;
      const { path, package: name } = (own.isInherited && sharedIn(base)) || own;
      // Asked for by version, a package of the repository is patched in or is a release of the same code.
      const [namesake] = path ? [] : resolver.project.publishers(from, crateKey(name));
      const folder = path ? joinPath(base, path) : namesake && folderOf(namesake);
      const renamed = folder !== undefined && name === own.name ? cargoIn(resolver, folder)?.library?.name : undefined;
      found.set(renamed ?? own.name, folder);
    }
    return library ? found.set(library.name, home) : found;
  });
}

/** Undefined if the package knows no such crate. */
function crateNamed(resolver: Resolver, from: Unit, name: string): Type | undefined {
  if (STANDARD_CRATES.has(name)) return external('std');
  const home = packageOf(resolver, from);
  const dependencies = home === undefined ? undefined : dependenciesOf(resolver, from, home);
  return dependencies?.has(name) ? (libraryIn(resolver, dependencies.get(name)) ?? external(name)) : undefined;
}

export function parentOf(resolver: Resolver, module: Decl): Decl | undefined {
  if (module.parent) return enclosing(module.parent, isNamespace);
  return resolver.remember(module, 'parent', undefined, () => {
    const link = resolver.publishedUnder(module.unit, moduleFileKey(module.unit.path)).find(({ value }) => {
      const target = value && resolver.evaluate(value);
      return target?.tag === 'named' && target.decls[0] === module;
    });
    return enclosing(link, isNamespace);
  });
}

function rootOf(resolver: Resolver, { file }: Unit): Decl {
  return resolver.remember(file, 'root', file, () => {
    const parent = parentOf(resolver, file);
    return parent ? rootOf(resolver, parent.unit) : file;
  });
}

/** The submodules and crates that `scope` itself declares under `name`. */
export function linkedModule(resolver: Resolver, scope: Decl, name: string): Type | undefined {
  const links = resolver.project.members(scope, name).filter((decl) => decl.has(MODULE_LINK) || decl.kind === 'module');
  return resolver.meaningOf(links, Space.Type);
}

/** A crate or, as the 2015 edition has it, a module of the crate's root. */
export function outermost(resolver: Resolver, from: Unit, name: string): Type | undefined {
  return crateNamed(resolver, from, name) ?? linkedModule(resolver, rootOf(resolver, from), name);
}

/** Wildcards come last and an import never sees itself: either would make most look-ups cyclic. */
function headOf(resolver: Resolver, expr: Expr): Type {
  const { text, unit } = expr;
  const startsHere = (value: Expr | undefined): boolean =>
    value !== undefined && (value.kind === 'module' ? value.text === text : startsHere(value.operands[0]));
  let isImported = false;
  for (let scope = expr.decl; scope; scope = isNamespace(scope) ? undefined : scope.parent) {
    const all = resolver.project.members(scope, text);
    const others = all.filter((decl) => decl.kind !== 'alias' || !startsHere(decl.value));
    const found = linkedModule(resolver, scope, text) ?? resolver.meaningOf(others, Space.Type);
    if (found) return found;
    isImported ||= others.length < all.length;
  }
  return (
    crateNamed(resolver, unit, text) ??
    (isImported ? undefined : resolver.nameIn(expr.decl, text, Space.Type)) ??
    outermost(resolver, unit, text) ??
    macroNamed(resolver, unit, text, false) ??
    external(text)
  );
}

export function moduleAt(resolver: Resolver, expr: Expr): Type {
  const { text, unit } = expr;
  switch (expr.slot) {
    case ModuleSlot.File: {
      const path = text.split('\n').find((candidate) => resolver.project.hasFile(candidate));
      const file = path && resolver.project.file(path);
      return file ? named([file]) : UNKNOWN;
    }
    case ModuleSlot.Root:
      return named([resolver.project.touch(rootOf(resolver, unit))]);
    case ModuleSlot.Head:
      return headOf(resolver, expr);
    default:
      return crateNamed(resolver, unit, text) ?? external(text);
  }
}

/** A macro of `from`'s own package, the nearest first; failing that, one that a dependency exports. */
export function macroNamed(resolver: Resolver, from: Unit, name: string, seesDependencies: boolean): Type | undefined {
  const all = resolver.publishedUnder(from, macroKey(name));
  if (all.length === 0) return undefined;
  const [home, root] = [packageOf(resolver, from), rootOf(resolver, from)];
  const own = all.filter((decl) => decl.unit === from || rootOf(resolver, decl.unit) === root);
  if (own.length > 0) return named(nearest(own, from));
  const homes = seesDependencies && home !== undefined ? [...dependenciesOf(resolver, from, home).values()] : [];
  const exported = all.filter(
    (decl) => decl.has(EXPORTED_MACRO) && homes.includes(packageOf(resolver, decl.unit) ?? '/'),
  );
  if (exported.length === 0) return undefined;
  resolver.markInferred('exported-macro');
  return named(exported);
}

/** `name!` without a path: the macro that is imported under that name, or else one that is in sight. */
export function macroInSight(resolver: Resolver, expr: Expr): Type | undefined {
  const name = expr.text.slice(0, -1);
  if (resolver.publishedUnder(expr.unit, macroKey(name)).length === 0) return undefined;
  const imported = optionsOf(resolver.nameIn(expr.decl, name, Space.Any) ?? UNKNOWN);
  const macros = imported
    .flatMap((type) => (type.tag === 'named' ? type.decls : []))
    .filter(({ kind }) => kind === 'macro');
  if (macros.length > 0) return named(macros);
  return imported.some(({ tag }) => tag === 'external') ? undefined : macroNamed(resolver, expr.unit, name, true);
}

/** The prelude is flat: `io::Result` is its `io_Result`, and `std::sync::Arc` its `Arc`. */
export function describedMember(resolver: Resolver, from: Unit, { origin }: External, name: string): Type | undefined {
  const path = origin.split('.');
  const isStandardType = path[0] === 'std' && /^[A-Z]/.test(name) && /^[a-z_.]+$/.test(origin);
  return (
    resolver.preludeMember(from, `${path.at(-1)}_${name}`, Space.Any) ??
    (isStandardType ? resolver.preludeMember(from, name, Space.Any) : undefined)
  );
}

/** Whether the package of `from` declares a dependency on any of these packages. */
export function dependsOn(resolver: Resolver, from: Unit, packages: readonly string[]): boolean {
  const home = packageOf(resolver, from);
  const dependencies = home === undefined ? undefined : cargoIn(resolver, home)?.dependencies;
  return dependencies?.some((dependency) => packages.includes(dependency.package)) ?? false;
}
