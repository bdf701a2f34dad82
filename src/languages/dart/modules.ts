import { folderOf, joinPath, sharedFolders } from '../../facts/published.js';
import type { Decl, Expr } from '../../facts/vocabulary.js';
import { external, named, type Resolver, type Type, UNKNOWN } from '../../resolve/api.js';
import { packageKey, partKey } from './keys.js';

export function libraryAt(resolver: Resolver, { text, unit }: Expr): Type {
  const [, name, inside = ''] = /^package:(\w+)\/(.*)/.exec(text) ?? [];
  let path = joinPath(folderOf(unit.path), text);
  if (name) {
    const [home] = resolver.project
      .publishers(unit, packageKey(name))
      .toSorted((a, b) => sharedFolders(b, unit.path) - sharedFolders(a, unit.path));
    if (!home) return external(text);
    path = joinPath(folderOf(home), `lib/${inside}`);
  } else if (text.includes(':')) return external(text);
  const file = path && resolver.project.file(path);
  return file ? named([file]) : UNKNOWN;
}

/** The file itself, or the library that it is a part of. */
export function libraryOf(resolver: Resolver, file: Decl): Decl {
  if (!resolver.project.touch(file).value) return file;
  const [path] = resolver.project.publishers(file.unit, partKey(file.unit.path));
  return (path && resolver.project.file(path)) || file;
}
