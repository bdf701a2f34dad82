import { ROUTE_ENTRY, ROUTE_IMPORT, type Router } from '../../facts/fragments.js';
import { folderOf, foldersUp, joinPath } from '../../facts/published.js';
import { type Decl, isClassLike } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import type { Framework } from '../core/framework.js';
import { mount } from '../core/routers.js';

const ROUTE = /^Symfony\.Component\.Routing\.(Attribute|Annotation)\.Route$/;

const routerAt = (path: string): Router => ({ id: `symfony ${path}`, alone: 'root' });

/** A controller's file lies in each folder above it, any of which the configuration may import with a prefix. */
function routerOf(file: FileView): Router {
  return file.once('symfony router', () => {
    for (const path of foldersUp(file.path).filter(Boolean))
      file.emit({
        kind: 'mount',
        parent: routerAt(folderOf(path)),
        child: routerAt(path).id,
        prefix: '',
        isWeak: true,
      });
    return routerAt(file.path);
  });
}

/** A route may have a path for each locale. */
function pathsOf(file: FileView, route: Call | undefined): string[] {
  const paths = file.texts(route?.arg(0, 'path'));
  return paths.length > 0 ? paths : [''];
}

function declare(file: FileView, route: Call, outer: Call | undefined, handler: Decl): void {
  const methods = [route, outer].flatMap((attribute) => file.items(attribute?.option('methods')));
  // `Request::METHOD_GET` stands for "GET".
  const verbs = methods.map((method) => /^METHOD_(\w+)$/.exec(file.follow(method).text)?.[1] ?? file.text(method));
  const name = file.text(route.arg(1, 'name'));
  for (const prefix of pathsOf(file, outer))
    for (const path of pathsOf(file, route))
      file.route({
        rule: 'symfony',
        router: routerOf(file),
        methods: verbs.length > 0 ? verbs : ['ANY'],
        path: `${prefix}${path}`.replace(/\/\/+/g, '/'),
        names: [name && file.text(outer?.arg(1, 'name')) + name],
        handler,
        place: route.place,
      });
}

export const symfony: Framework = {
  families: ['php'],
  calls: {
    [ROUTE_IMPORT]({ args }, file) {
      const [resource = '', prefix = '', namespace] = args.map((arg) => file.text(arg));
      const everyController = file.path.replace(/config\/routes.*/, 'src');
      const path =
        resource === 'routing.controllers'
          ? everyController
          : joinPath(folderOf(file.path), resource.replace(/\*.*/, ''));
      if (path) mount(file, routerAt(file.path), routerAt(path).id, prefix, [], namespace);
    },
    [ROUTE_ENTRY]({ args: [path, verbs, target, name], place }, file) {
      if (file.path.endsWith('.routing.yml')) return;
      const [methods, code] = [file.texts(verbs), file.codeOf(target)];
      file.route({
        rule: 'symfony',
        router: routerAt(file.path),
        methods: methods.length > 0 ? methods : ['ANY'],
        path: file.text(path),
        names: [file.text(name)],
        handler: code && isClassLike(code) ? file.memberOf(code, '__invoke') : code,
        place,
      });
    },
  },
  decorators: {
    Route(route, decl, file) {
      if (!ROUTE.test(file.origin(route.callee))) return;
      if (!isClassLike(decl)) return declare(file, route, file.decoratorsOf(decl.parent, 'Route')[0], decl);
      // On a class with no routes in it, the attribute is that of `__invoke`.
      const hasRoutes = file.resolver.project
        .allMembers(decl)
        .some((member) => file.decoratorsOf(member, 'Route').length > 0);
      const handler = hasRoutes ? undefined : file.memberOf(decl, '__invoke');
      if (handler) declare(file, route, undefined, handler);
    },
  },
};
