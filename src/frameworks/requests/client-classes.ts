// Classes that wrap an HTTP client, whose fields say where their requests go.
import { type Decl, isClassLike, isPrelude } from '../../facts/vocabulary.js';
import type { FileView } from '../core/file-view.js';
import { idOfDecl } from '../core/routers.js';

/** One of these members, or one of these imports beside it, makes a class worth reading. */
const CLIENT_MEMBERS =
  'http _http $http httpClient axios requests baseUrl baseURL basePath baseRoute apiUrl endpoint url'.split(' ');
const CLIENT_IMPORTS = ['axios', 'ky', 'HttpClient'];

export function isClient(file: FileView, type: Decl): boolean {
  const { resolver } = file;
  const has = (container: Decl, names: readonly string[]): boolean =>
    names.some((name) => resolver.project.members(container, name).length > 0);
  return (
    file.family === 'javascript' &&
    isClassLike(type) &&
    resolver.remember(type, 'is an HTTP client', false, () =>
      resolver
        .hierarchyOf(type)
        .layers.some(
          ({ type: { decl } }) =>
            decl.kind === 'class' &&
            !isPrelude(decl.unit) &&
            (has(decl, CLIENT_MEMBERS) || has(decl.unit.file, CLIENT_IMPORTS)),
        ),
    )
  );
}

/** The ids of a client's class and of its ancestors, nearest first. */
export function clientClasses(file: FileView, type: Decl | undefined): string[] | undefined {
  if (!type || !isClient(file, type)) return undefined;
  return file.resolver
    .hierarchyOf(type)
    .layers.flatMap(({ type: { decl } }) => (decl.kind === 'class' ? [idOfDecl(decl)] : []));
}
