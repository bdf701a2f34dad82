import { ROUTE_ENTRY } from '../../facts/fragments.js';
import { type Decl, isClassLike } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import { type FileView, ROOT } from '../core/file-view.js';
import type { Framework } from '../core/framework.js';

const ROUTE = /^Symfony\.Component\.Routing\.(Attribute|Annotation)\.Route$/;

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
        router: ROOT,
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
    [ROUTE_ENTRY]({ args: [path, verbs, target, name], place }, file) {
      if (file.path.endsWith('.routing.yml')) return;
      const [methods, code] = [file.texts(verbs), file.codeOf(target)];
      file.route({
        rule: 'symfony',
        router: ROOT,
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
