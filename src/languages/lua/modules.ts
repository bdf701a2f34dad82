// What `require` finds: by a dotted name, by a path, by an alias, or by the way to a Roblox instance.
import { baseNameOf, folderOf, foldersUp, joinPath, sharedFolders } from '../../facts/published.js';
import type { Expr, Unit } from '../../facts/vocabulary.js';
import { external, named, type Resolver, type Type, UNKNOWN } from '../../resolve/api.js';
import { ModuleForm, type Mounts, PROJECT_KEY } from './keys.js';

const ENDINGS = ['.luau', '.lua', '/init.luau', '/init.lua'];
/** Folders that are commonly on `package.path`. */
const SOURCE_ROOT = /(^|\/)(lua|src|lib|lualib|libs|source|scripts?)\/$|^$/;
const INSTALLED = /(^|\/)(Dev|Server)?Packages\//;

function fileAt(resolver: Resolver, path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  const candidates = /\.luau?$/.test(path) ? [path] : ENDINGS.map((end) => (path + end).replace(/^\//, ''));
  return candidates.find((candidate) => resolver.project.hasFile(candidate));
}

/** The files whose paths end in `stem`, each with what comes before it, the nearest to `from` first. */
function filesEndingIn(resolver: Resolver, stem: string, from: string): [path: string, root: string][] {
  return ENDINGS.flatMap((end) =>
    resolver.project
      .filesNamed(baseNameOf(stem + end))
      .filter((path) => `/${path}`.endsWith(`/${stem}${end}`))
      .map((path): [string, string] => [path, path.slice(0, -(stem + end).length)]),
  ).sort(([a], [b]) => sharedFolders(b, from) - sharedFolders(a, from));
}

function onSearchPath(resolver: Resolver, name: string, from: string): string | undefined {
  const stem = name.replaceAll('.', '/');
  const found = filesEndingIn(resolver, stem, from).filter(([path]) => path !== from);
  const rooted = found.find(([, root]) => SOURCE_ROOT.test(root)) ?? found.find(([, root]) => from.startsWith(root));
  if (rooted || found.length !== 1 || !stem.includes('/')) return rooted?.[0];
  resolver.markInferred('search-path');
  return found[0]?.[0];
}

const isWithin = (path: string, prefix: string): boolean =>
  `${path}/`.toLowerCase().startsWith(`${prefix.toLowerCase()}/`);

/** A manifest's mounts, with their paths from the root. */
function mountsOf(resolver: Resolver, manifest: string): Mounts {
  return (resolver.project.manifest<Mounts>(manifest) ?? []).flatMap(([prefix, written]): Mounts => {
    const path = joinPath(folderOf(manifest), written);
    return path === undefined ? [] : [[prefix, path]];
  });
}

function mounted(resolver: Resolver, mounts: Mounts, specifier: string): string | undefined {
  for (const [prefix, path] of mounts) {
    const found = isWithin(specifier, prefix) && fileAt(resolver, joinPath(path, specifier.slice(prefix.length)));
    if (found) return found;
  }
  return undefined;
}

/** The Rojo projects in the folders above a file, the nearest first. */
function projectsOf(resolver: Resolver, from: Unit): Mounts[] {
  return resolver.project
    .publishers(from, PROJECT_KEY)
    .filter((path) => !folderOf(path) || isWithin(from.path, folderOf(path)))
    .sort((a, b) => folderOf(b).length - folderOf(a).length)
    .map((path) => mountsOf(resolver, path));
}

/** A script is the instance that its file stands for; an `init` file stands for its folder. */
const ownPath = (from: string): string => from.replace(/((^|\/)init)?(\.(server|client))?\.luau?$/, '');

function follow(steps: string[], start: string): string | undefined {
  let at: string | undefined = start;
  for (const step of steps) {
    if (at === undefined) break;
    at = step.startsWith('^')
      ? foldersUp(folderOf(at)).find((folder) => baseNameOf(folder) === step.slice(1))
      : joinPath(at, step);
  }
  return at;
}

/** Among the folders, or else in the game that a project makes of them. */
function fromScript(resolver: Resolver, steps: string[], from: Unit): string | undefined {
  const own = ownPath(from.path);
  const near = fileAt(resolver, follow(steps, own));
  for (const mounts of near ? [] : projectsOf(resolver, from)) {
    const mount = mounts.find(([, path]) => isWithin(own, ownPath(path)));
    const target = mount && follow(steps, mount[0] + own.slice(ownPath(mount[1]).length));
    const found = target && mounted(resolver, mounts, target);
    if (found) return found;
  }
  return near;
}

function inGame(resolver: Resolver, specifier: string, from: Unit): string | undefined {
  const projects = projectsOf(resolver, from);
  if (projects.length > 0) return mounted(resolver, projects.flat(), joinPath('', specifier) ?? '');
  // Without a project file, folders are taken to be named as the instances below the service are.
  const stem = specifier.split('/').slice(2).join('/');
  const found = stem ? filesEndingIn(resolver, stem, from.path) : [];
  if (found.length !== 1) return undefined;
  resolver.markInferred('search-path');
  return found[0]?.[0];
}

function pathOf(resolver: Resolver, { text, slot, unit }: Expr): string | undefined {
  const from = unit.path;
  const [first, ...steps] = text.split('/');
  const near = (): string | undefined => fileAt(resolver, joinPath(folderOf(from), text));
  if (slot === ModuleForm.File) return fileAt(resolver, joinPath('', text)) ?? near();
  if (first === '@game') return inGame(resolver, text, unit);
  if (first === '@self' || slot === ModuleForm.Instance) return fromScript(resolver, steps, unit);
  if (text.startsWith('@')) {
    const aliases = foldersUp(folderOf(from)).flatMap((folder) =>
      mountsOf(resolver, joinPath(folder, '.luaurc') ?? ''),
    );
    return mounted(resolver, aliases, text);
  }
  if (first !== '.' && first !== '..') return onSearchPath(resolver, text, from);
  return fileAt(resolver, joinPath(folderOf(ownPath(from)), text)) ?? near();
}

export function requiredModule(resolver: Resolver, expr: Expr): Type {
  const path = pathOf(resolver, expr);
  const file = path === undefined ? undefined : resolver.project.file(path);
  if (file) return named([file]);
  const isOwn = (expr.slot === ModuleForm.Instance || /^(\.|@self\/)/.test(expr.text)) && !INSTALLED.test(expr.text);
  return isOwn ? UNKNOWN : external(expr.text);
}
