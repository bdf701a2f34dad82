import { namedPart } from '../../facts/fragments.js';
import { type Decl, isClassLike, isFunction } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView, Handler } from '../core/file-view.js';
import { each, type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfCall, idOfRouter, routerOf } from '../core/routers.js';

const routers: RouterStyle = {
  module: /^(flask|quart|apiflask)/,
  origin: /^(flask|quart|apiflask)(\.\w+)?\.(API)?(Flask|Quart|Blueprint)(\(\))?$/,
  root: /(Flask|Quart)(\(\))?$/,
  groups: [],
};

function declare(file: FileView, call: Call, handler: Handler, middleware: Handler[] = []): void {
  const router = routerOf(file, call.receiver, routers);
  if (!router) return;
  const code = file.codeOf(handler);
  // A class-based view answers the methods that it defines.
  const defined =
    code && isClassLike(code) ? VERBS.filter((verb) => file.resolver.project.members(code, verb).some(isFunction)) : [];
  const listed = VERBS.includes(call.name) ? [call.name] : file.texts(call.option('methods'));
  const methods = [listed, defined, ['GET']].find((list) => list.length > 0) ?? [];
  const view = handler && 'operands' in handler && isCall(handler) ? new Call(handler) : undefined;
  const given = call.arg(1, 'endpoint') ?? (view?.name === 'as_view' ? view.arg(0, 'name') : undefined);
  const name = file.text(given) || (code?.name ?? '');
  for (const method of methods) {
    const also = code && defined.length > 0 ? [...file.resolver.project.members(code, method.toLowerCase())] : [];
    file.route({
      rule: 'flask',
      router,
      methods: [method],
      path: file.text(call.arg(0, 'rule')),
      names: [name],
      handler,
      middleware,
      also,
      place: call.place,
    });
  }
}

export const flask: Framework = {
  families: ['python'],
  routers,
  text(expr, file) {
    const call = isCall(expr) ? new Call(expr) : undefined;
    const isOurs = call?.name === 'url_for' && routers.module.test(file.origin(call.callee));
    return isOurs ? namedPart(file.text(call.arg(0, 'endpoint'))) : undefined;
  },
  decorators: {
    ...each(['route', ...VERBS], (decorator, decl: Decl, file) =>
      declare(
        file,
        decorator,
        decl,
        decl.decorators.filter((other) => other !== decorator.expr),
      ),
    ),
    before_request(decorator, decl, file) {
      const router = routerOf(file, decorator.receiver, routers);
      if (router) file.emit({ kind: 'middleware', router: router.id, path: '', targets: file.addressesOf([decl]) });
    },
  },
  calls: {
    add_url_rule(call, file) {
      const view = call.arg(2, 'view_func');
      if (view) declare(file, call, view);
    },
    ...each(['Blueprint', 'APIBlueprint'], (call, file) => {
      if (!routers.origin.test(file.origin(call.expr))) return;
      const [prefix, name] = [file.text(call.option('url_prefix')), file.text(call.arg(0, 'name'))];
      file.emit({ kind: 'prefix', router: idOfCall(call.expr), prefix, namespace: `${name}.` });
    }),
    register_blueprint(call, file) {
      const [blueprint, prefix] = [call.arg(0, 'blueprint'), call.option('url_prefix')];
      const child = blueprint && idOfRouter(file, blueprint, routers);
      // Only an application or a blueprint has this method, whether or not its type is known.
      const id = call.receiver && idOfRouter(file, call.receiver, routers);
      const parent = routerOf(file, call.receiver, routers) ?? { id: id ?? '', alone: 'root' };
      const namespace = call.option('name') && `${file.text(call.option('name'))}.`;
      if (child)
        file.emit({
          kind: 'mount',
          parent,
          child,
          prefix: file.text(prefix),
          replaces: prefix !== undefined,
          namespace,
        });
    },
  },
};
