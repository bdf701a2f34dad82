// From a dotted name to a module, without an interpreter's search path.
import { folderOf, foldersUp, joinPath } from '../../facts/published.js';
import type { Decl, Unit } from '../../facts/vocabulary.js';
import { named, type Resolver, type Type } from '../../resolve/api.js';
import type { Exports } from './exports.js';
import type { PythonProject } from './manifests.js';

const ENDINGS = ['/__init__.py', '.py', '/__init__.pyi', '.pyi'];
const within = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

function fileAt({ project }: Resolver, path: string): Decl | undefined {
  const found = ENDINGS.map((ending) => `${path}${ending}`.replace(/^\//, '')).find((file) => project.hasFile(file));
  return found === undefined ? undefined : project.file(found);
}

/** A module or a package. A folder without `__init__.py` is a `package` type named by its path. */
export function moduleAt(resolver: Resolver, path: string): Type | undefined {
  const file = fileAt(resolver, path);
  if (file) return named([file]);
  return resolver.project.hasFolder(path) ? { tag: 'package', name: `/${path}` } : undefined;
}

const isPackage = (resolver: Resolver, folder: string): boolean =>
  resolver.project.hasFile(within(folder, '__init__.py'));

const PACKAGING = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const MANIFESTS = [...PACKAGING, 'pytest.ini', '.pytest.ini', 'pytest.toml', '.pytest.toml', 'tox.ini'];

/** What the manifests in a folder say, in paths from the project's root. */
function declaredIn(resolver: Resolver, home: string): PythonProject {
  return resolver.remember<PythonProject>(undefined, `python project ${home}`, { roots: [], packages: [] }, () => {
    const manifests = MANIFESTS.map((name) => resolver.project.manifest<Partial<PythonProject>>(within(home, name)));
    const roots = [...manifests.flatMap((manifest) => manifest?.roots ?? []), 'src'];
    const packages = manifests.flatMap((manifest) => manifest?.packages ?? []);
    return {
      roots: roots.flatMap((root) => joinPath(home, root) ?? []),
      packages: packages.map(([name, folder]) => [name.replaceAll('.', '/'), joinPath(home, folder) ?? home]),
    };
  });
}

/** The folders above `folder` that could be on the search path, nearest first. */
function rootsAbove(resolver: Resolver, folder: string): string[] {
  return resolver.remember(undefined, `python roots ${folder}`, [], () =>
    foldersUp(folder).flatMap((above) =>
      above && isPackage(resolver, above) ? [] : [above, ...declaredIn(resolver, above).roots],
    ),
  );
}

/** The folders of the repository's projects, which are taken to be installed beside each other. */
function projectHomes(resolver: Resolver): string[] {
  return resolver.remember(undefined, 'python projects', [], () => [
    ...new Set(PACKAGING.flatMap((name) => resolver.project.filesNamed(name).map(folderOf))),
  ]);
}

function installedRoots(resolver: Resolver): string[] {
  return resolver.remember(undefined, 'python installed', [], () =>
    projectHomes(resolver)
      .flatMap((home) => [home, ...declaredIn(resolver, home).roots, within(home, 'lib')])
      .filter((root) => resolver.project.hasFolder(root)),
  );
}

/** The roots of any project that have a folder of this name, those where it is a regular package first. */
function installedWith(resolver: Resolver, head: string): string[] {
  return resolver.remember(undefined, `python installed ${head}`, [], () => {
    if (/^tests?$/.test(head)) return [];
    const roots = installedRoots(resolver).filter((root) => resolver.project.hasFolder(within(root, head)));
    const regular = roots.filter((root) => isPackage(resolver, within(root, head)));
    return [...new Set([...regular, ...roots])];
  });
}

/** Through setuptools' `package_dir`, which puts a package in a folder of another name. */
function inRenamedFolder(resolver: Resolver, homes: readonly string[], relative: string): Type | undefined {
  return homes
    .flatMap((home) => declaredIn(resolver, home).packages)
    .filter(([name]) => `${relative}/`.startsWith(`${name}/`))
    .sort(([a], [b]) => b.length - a.length)
    .map(([name, folder]) => moduleAt(resolver, joinPath(folder, relative.slice(name.length)) ?? folder))
    .find(Boolean);
}

/** A module in a folder without `__init__.py`. Several projects may each hold a part of such a package. */
export function inNamespacePackage(resolver: Resolver, folder: string, name: string): Type | undefined {
  const own = moduleAt(resolver, within(folder, name));
  if (own) return own;
  const root = foldersUp(folderOf(folder)).find((above) => installedRoots(resolver).includes(above));
  if (root === undefined) return undefined;
  const relative = within(folder.slice(root ? root.length + 1 : 0), name);
  const [head = ''] = relative.split('/');
  return installedWith(resolver, head)
    .map((other) => moduleAt(resolver, within(other, relative)))
    .find(Boolean);
}

/** `from . import name`, for a module beside this one: the package has that already, and asking back would be a cycle. */
function importsSibling(resolver: Resolver, module: Decl, name: string): boolean {
  const [alias] = resolver.project.members(module, name);
  const from = alias?.kind === 'alias' && alias.value?.kind === 'member' ? alias.value.operands[0] : undefined;
  const source = from?.kind === 'module' ? findModule(resolver, module.unit, from.text, false) : undefined;
  const folder = folderOf(module.unit.path);
  const isOwnPackage = source?.tag === 'named' && source.decls[0]?.unit.path === `${folder}/__init__.py`;
  return isOwnPackage && moduleAt(resolver, `${folder}/${name}`) !== undefined;
}

export function wildcardTakes(resolver: Resolver, module: Decl, name: string): boolean {
  const { listed, isOpen } = resolver.project.manifest<Exports>(module.unit.path) ?? {};
  if (listed?.includes(name)) return true;
  return listed ? isOpen === true : !name.startsWith('_') && !importsSibling(resolver, module, name);
}

/** The module that an import in `from` names, if the project has it. */
export function findModule(resolver: Resolver, from: Unit, specifier: string, isStandard: boolean): Type | undefined {
  const folder = folderOf(from.path);
  return resolver.remember(undefined, `python ${folder} ${specifier}`, undefined, () => {
    const dots = specifier.length - specifier.replace(/^\.+/, '').length;
    const relative = specifier.slice(dots).replaceAll('.', '/');
    if (dots > 0) {
      const path = joinPath(folder, `${'../'.repeat(dots - 1)}${relative}`);
      return path === undefined ? undefined : moduleAt(resolver, path);
    }
    const [head = ''] = relative.split('/');
    const roots = rootsAbove(resolver, folder);
    // A module beside the importer hides the standard library's only if the importer is a script.
    const own = roots.find((root) => (!isStandard || root === folder) && fileAt(resolver, within(root, head)));
    if (own !== undefined) return moduleAt(resolver, within(own, relative));
    if (isStandard) return undefined;
    const renamed = inRenamedFolder(resolver, [...foldersUp(folder), ...projectHomes(resolver)], relative);
    if (renamed) return renamed;
    const installed = installedWith(resolver, head);
    const [first] = installed;
    if (first !== undefined && isPackage(resolver, within(first, head)))
      return moduleAt(resolver, within(first, relative));
    // Any folder could pass for a namespace package, so another project's counts only for a name below it.
    const parts = relative !== head ? installed : installed.filter((root) => !projectHomes(resolver).includes(root));
    return [...roots, ...parts].map((root) => moduleAt(resolver, within(root, relative))).find(Boolean);
  });
}
