import type { Router } from '../../facts/fragments.js';
import type { Expr } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfRouter, mount, routerOf } from '../core/routers.js';

const routers: RouterStyle = {
  module: /^(hono|@hono\/)/,
  origin: /^(hono(\/\w+)?\.Hono|@hono\/zod-openapi\.OpenAPIHono)(\(\))?(\.\w+\(\))*$/,
  root: /./,
  groups: [],
};

function declare(file: FileView, call: Call, methods: string[], args: Expr[]): void {
  const router = args.length > 0 ? routerOf(file, call.receiver, routers) : undefined;
  if (!router) return;
  const hasPath = ({ args: [first] }: { args: Expr[] }): boolean => file.isText(file.items(first)[0]);
  // Without a path of its own, a call takes that of the one it is chained to.
  const written = hasPath({ args }) ? args[0] : file.chainOf(call).findLast(hasPath)?.args[0];
  const chain = args.slice(Number(hasPath({ args })));
  for (const path of written ? file.texts(written) : ['/']) {
    file.route({
      rule: 'hono',
      router,
      methods,
      path,
      handler: chain.at(-1),
      middleware: chain.slice(0, -1),
      place: call.place,
    });
  }
}

function onRouter(read: (call: Call, file: FileView, router: Router) => void): (call: Call, file: FileView) => void {
  return (call, file) => {
    const router = routerOf(file, call.receiver, routers);
    if (router) read(call, file, router);
  };
}

export const hono: Framework = {
  families: ['javascript'],
  routers,
  calls: {
    ...each([...VERBS, 'all'], (call, file) => declare(file, call, [call.name], call.args)),
    on: onRouter((call, file) => declare(file, call, file.texts(call.args[0]), call.args.slice(1))),
    route: onRouter(({ args: [path, child] }, file, router) =>
      mount(file, router, child && idOfRouter(file, child, routers), file.text(path)),
    ),
    basePath: onRouter((call, file, { id }) =>
      file.emit({ kind: 'prefix', router: id, prefix: file.text(call.args[0]) }),
    ),
    use: onRouter(({ args }, file, { id }) => {
      const hasPath = file.isText(args[0]);
      file.emit({
        kind: 'middleware',
        router: id,
        path: hasPath ? file.text(args[0]) : '',
        targets: file.addressesOf(args.slice(Number(hasPath))),
      });
    }),
  },
};
