// From a dotted name to a module, without an interpreter's search path.
import { folderOf, foldersUp, joinPath } from '../../facts/published.js';
import type { Decl, Unit } from '../../facts/vocabulary.js';
import { named, type Resolver, type Type } from '../../resolve/api.js';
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

/** The folders above `folder` that could be on the search path, nearest first. */
function rootsAbove(resolver: Resolver, folder: string): string[] {
  return resolver.remember(undefined, `python roots ${folder}`, [], () =>
    foldersUp(folder).flatMap((above) => {
      if (above && isPackage(resolver, above)) return [];
      const declared = resolver.project.manifest<PythonProject>(within(above, 'pyproject.toml'))?.roots ?? [];
      return [above, ...[...declared, 'src'].flatMap((root) => joinPath(above, root) ?? [])];
    }),
  );
}

/** Top-level packages of the repository's other projects, which are installed beside this one. */
function siblingPackages(resolver: Resolver): Map<string, string> {
  return resolver.remember(undefined, 'python packages', new Map(), () => {
    const { project } = resolver;
    const homes = new Set(['pyproject.toml', 'setup.py'].flatMap((name) => project.filesNamed(name).map(folderOf)));
    const found = new Map<string, string>();
    for (const folder of homes.size > 0 ? project.filesNamed('__init__.py').map(folderOf) : []) {
      const root = folderOf(folder);
      const name = folder.slice(root ? root.length + 1 : 0);
      const isTop = homes.has(root) || (/(^|\/)(src|lib)$/.test(root) && homes.has(folderOf(root)));
      if (isTop && !found.has(name) && !/^tests?$/.test(name)) found.set(name, root);
    }
    return found;
  });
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
    const sibling = siblingPackages(resolver).get(head);
    const candidates = sibling === undefined ? roots : [sibling];
    return candidates.map((root) => moduleAt(resolver, within(root, relative))).find(Boolean);
  });
}
