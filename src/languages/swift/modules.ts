// Which module a file is in, and which declarations it therefore sees.
import { folderOf, foldersUp, joinPath, nearest } from '../../facts/published.js';
import type { Decl, Unit } from '../../facts/vocabulary.js';
import { isPrelude } from '../../facts/vocabulary.js';
import { external, type Resolver, type Type } from '../../resolve/api.js';
import { importOf, reexportKey, targetKey } from './keys.js';
import type { SwiftPackage } from './manifests.js';

const USUAL_FOLDERS = ['Sources', 'Source', 'src', 'Tests', 'Plugins'];

interface Target {
  name: string;
  folder: string;
}

/** Undefined for a file that no package's manifest accounts for, as in an Xcode project. */
export function targetOf(resolver: Resolver, { path }: Unit): Target | undefined {
  const folders = foldersUp(folderOf(path));
  return resolver.remember(undefined, `swift target ${folders[0]}`, undefined, () => {
    for (const home of folders) {
      const targets = resolver.project.manifest<SwiftPackage>(joinPath(home, 'Package.swift') ?? '')?.targets ?? [];
      for (const folder of targets.length > 0 ? folders : []) {
        const found = targets.find(({ name, path: own }) =>
          (own === undefined ? USUAL_FOLDERS.map((usual) => `${usual}/${name}`) : [own]).some(
            (place) => joinPath(home, place) === folder,
          ),
        );
        if (found) return { name: found.name.replaceAll('-', '_'), folder };
      }
    }
    return undefined;
  });
}

export const imports = (resolver: Resolver, from: Unit, module: string): boolean =>
  resolver.project.members(from.file, importOf(module)).length > 0;

export function isInSight(resolver: Resolver, { unit }: Decl, from: Unit): boolean {
  if (isPrelude(unit) || unit === from) return true;
  if (isPrelude(from)) return false;
  const [own, theirs] = [targetOf(resolver, from), targetOf(resolver, unit)];
  if (!theirs) return !own;
  return (
    own?.folder === theirs.folder ||
    imports(resolver, from, theirs.name) ||
    resolver.project.publishers(from, reexportKey(theirs.name)).length > 0
  );
}

/** A module's own names hide those that it imports. */
export function prefer(resolver: Resolver, decls: readonly Decl[], from: Unit): readonly Decl[] {
  const seen = decls.filter((decl) => isInSight(resolver, decl, from));
  if (seen.length < 2) return seen;
  const home = targetOf(resolver, from)?.folder;
  const own = seen.filter((decl) => targetOf(resolver, decl.unit)?.folder === home);
  const chosen = own.length > 0 ? own : seen;
  const others = nearest(
    chosen.filter(({ kind }) => kind !== 'function'),
    from,
  );
  return chosen.filter((decl) => decl.kind === 'function' || others.includes(decl));
}

export function moduleNamed(resolver: Resolver, from: Unit, name: string): Type {
  return resolver.project.publishers(from, targetKey(name)).length > 0 ? { tag: 'package', name: '' } : external(name);
}
