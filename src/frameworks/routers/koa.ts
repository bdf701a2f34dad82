import type { Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfRouter, mount, routerOf } from '../core/routers.js';

const routers: RouterStyle = {
  module: /^(koa|koa-router|@koa\/router)$/,
  origin:
    /^(koa|koa-router|@koa\/router)(\.default)?(\.Router)?(\(\))?(\.(use|prefix|param|all|get|post|put|patch|del|delete|head|options)\(\))*$/,
  root: /^koa(?!-)/,
  groups: [],
};

function route(call: Call, file: FileView): void {
  const router = call.args.length > 1 ? routerOf(file, call.receiver, routers) : undefined;
  if (!router) return;
  const isNamed = call.args.length > 2 && file.isText(call.args[1]);
  const [paths, ...chain] = call.args.slice(Number(isNamed));
  for (const path of file.texts(paths))
    file.route({
      rule: 'koa',
      router,
      methods: [call.name === 'del' ? 'delete' : call.name],
      path,
      names: isNamed ? [file.text(call.args[0])] : [],
      handler: chain.at(-1),
      middleware: chain.slice(0, -1),
      place: call.place,
    });
}

/** The router in `router.routes()`, or in `mount('/prefix', …)` of koa-mount. */
function mountedBy(file: FileView, value: Expr, depth = 0): { id: string; prefix: string } | undefined {
  const written = file.follow(value);
  const call = isCall(written) ? new Call(written) : undefined;
  const last = call?.args.at(-1);
  if (call && last && depth < 3 && /^koa-mount/.test(file.origin(call.callee))) {
    const inner = mountedBy(file, last, depth + 1);
    return inner && { ...inner, prefix: (call.args.length > 1 ? file.text(call.args[0]) : '') + inner.prefix };
  }
  const router = call && /^(routes|middleware)$/.test(call.name) ? call.receiver : undefined;
  const application = depth > 0 ? routerOf(file, value, routers) : undefined;
  const id = router ? idOfRouter(file, router, routers) : application?.id;
  return id === undefined ? undefined : { id, prefix: '' };
}

function use(call: Call, file: FileView): void {
  const router = routerOf(file, call.receiver, routers);
  if (!router) return;
  const hasPath = call.args.length > 1 && file.isText(file.items(call.args[0])[0]);
  const chain = call.args.slice(Number(hasPath));
  const children = chain.flatMap((value) => mountedBy(file, value) ?? []);
  const middleware = chain.filter((value) => !mountedBy(file, value));
  for (const path of hasPath ? file.texts(call.args[0]) : ['']) {
    for (const { id, prefix } of children) mount(file, router, id, path + prefix, middleware);
    if (children.length === 0)
      file.emit({ kind: 'middleware', router: router.id, path, targets: file.addressesOf(middleware) });
  }
}

export const koa: Framework = {
  families: ['javascript'],
  routers,
  calls: { ...each([...VERBS, 'del', 'all'], route), use },
  file(file) {
    for (const call of file.uses(routers.module) ? file.calls : []) {
      const prefix = call.name === 'prefix' ? call.args[0] : file.field(call.args[0], 'prefix');
      const router =
        prefix && (call.name === 'prefix' || !call.receiver || call.expr.kind === 'construct')
          ? routerOf(file, call.expr, routers)
          : undefined;
      if (router) file.emit({ kind: 'prefix', router: router.id, prefix: file.text(prefix) });
    }
  },
};
