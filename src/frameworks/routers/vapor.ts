import { lastName } from '../../facts/expressions.js';
import type { Router } from '../../facts/fragments.js';
import { type Expr, LiteralKind } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework, type RouterStyle } from '../core/framework.js';
import { idOfCall, idOfParam, idOfRouter, mount, mountParameter, routerOf } from '../core/routers.js';

const routers: RouterStyle = {
  module: /^(Vapor|Application|RoutesBuilder)$/,
  origin: /^(Vapor\.)?(Application(\.make\(\)|\(\))?|RoutesBuilder)(\.routes)?(\.grouped\(\))*$/,
  root: /Application/,
  groups: ['grouped'],
};

/** The parameter of a group's closure has no written type: it is a router because it is mounted. */
function routerAt(file: FileView, receiver: Expr | undefined): Router | undefined {
  const known = routerOf(file, receiver, routers);
  const id =
    known || !receiver || (!file.links.outside.has('Vapor') && !file.links.outside.has('RoutesBuilder'))
      ? undefined
      : idOfRouter(file, receiver, routers);
  return known ?? (id === undefined ? undefined : { id, alone: 'nothing' });
}

const isComponent = (file: FileView, arg: Expr): boolean =>
  file.follow(arg).kind === 'literal' ? file.follow(arg).slot === LiteralKind.String : file.isText(arg);
const pathOf = (file: FileView, args: readonly Expr[]): string =>
  args
    .flatMap((arg) => file.items(arg))
    .filter((arg) => isComponent(file, arg))
    .map((arg) => file.text(arg))
    .join('/');
const closureOf = (call: Call): Expr | undefined =>
  call.all
    .map((arg) => (arg.kind === 'labelled' ? arg.operands[0] : arg))
    .findLast((arg) => arg?.decl?.kind === 'lambda' && arg.kind === 'decl');

function onRouter(read: (call: Call, file: FileView, router: Router) => void): (call: Call, file: FileView) => void {
  return (call, file) => {
    const router = routerAt(file, call.receiver);
    if (router) read(call, file, router);
  };
}

export const vapor: Framework = {
  families: ['swift'],
  routers,
  calls: {
    ...each(
      ['get', 'post', 'put', 'patch', 'delete', 'on', 'webSocket'],
      onRouter((call, file, router) => {
        const handler = call.option('use', 'onUpgrade') ?? closureOf(call);
        const method =
          call.name === 'on' ? lastName(call.args[0] ?? call.expr) : call.name === 'webSocket' ? 'GET' : call.name;
        if (handler)
          file.route({
            rule: 'vapor',
            router,
            methods: [method || 'ANY'],
            path: pathOf(file, call.args),
            handler,
            place: call.place,
          });
      }),
    ),
    ...each(
      ['grouped', 'group'],
      onRouter((call, file, router) => {
        const middleware = call.args
          .flatMap((arg) => file.items(arg))
          .filter((arg) => !isComponent(file, arg) && arg !== closureOf(call));
        mount(file, router, idOfCall(call.expr), pathOf(file, call.args), middleware);
        mountParameter(file, { ...router, id: idOfCall(call.expr) }, closureOf(call), '');
      }),
    ),
    register: onRouter((call, file, router) => {
      const collection = file.codeOf(call.option('collection'));
      const boot = collection && file.memberOf(collection, 'boot');
      if (boot) mount(file, router, idOfParam(boot, 0), '');
    }),
  },
};
