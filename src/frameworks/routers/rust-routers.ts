// Axum, actix-web and Rocket.
import type { Router } from '../../facts/fragments.js';
import type { Decl, Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfDecl, idOfRouter, mount, mountParameter, routerOf } from '../core/routers.js';

const chainIn = (file: FileView, expr: Expr | undefined): Call[] => {
  const value = expr && file.follow(expr);
  return value && isCall(value) ? file.chainOf(new Call(value)) : [];
};

const axumRouters: RouterStyle = {
  module: /^axum/,
  origin: /^axum(\.routing)?\.Router(\.\w+\(\))*$/,
  root: /./,
  groups: [],
};

function onRouter(
  style: RouterStyle,
  read: (call: Call, file: FileView, router: Router) => void,
): (call: Call, file: FileView) => void {
  return (call, file) => {
    const router = routerOf(file, call.receiver, style);
    if (router) read(call, file, router);
  };
}

export const axum: Framework = {
  families: ['rust'],
  routers: axumRouters,
  calls: {
    route: onRouter(axumRouters, ({ args: [path, service], place }, file, router) => {
      for (const { name, args } of chainIn(file, service)) {
        if (VERBS.includes(name) || name === 'any')
          file.route({ rule: 'axum', router, methods: [name], path: file.text(path), handler: args[0], place });
      }
    }),
    ...each(
      ['nest', 'merge'],
      onRouter(axumRouters, ({ name, args }, file, router) => {
        const child = args.at(-1);
        mount(file, router, child && idOfRouter(file, child, axumRouters), name === 'nest' ? file.text(args[0]) : '');
      }),
    ),
    ...each(
      ['layer', 'route_layer'],
      onRouter(axumRouters, ({ args }, file, { id }) =>
        file.emit({ kind: 'middleware', router: id, path: '', targets: file.addressesOf(args) }),
      ),
    ),
  },
};

/** A function with a route attribute is a router of one route, which `service` or `routes!` mounts. */
function attributed(rule: string, module: RegExp): (attribute: Call, decl: Decl, file: FileView) => void {
  return (attribute, decl, file) => {
    const origin = file.origin(attribute.callee);
    // With `#[macro_use]`, Rocket's attributes have no import to know them by.
    if (!module.test(origin) || attribute.args.length + Number(attribute.option('uri') !== undefined) === 0) return;
    const listed = attribute.all
      .filter(({ kind, text }) => kind === 'labelled' && text === 'method')
      .map((method) => file.text(method));
    const methods = attribute.name === 'route' ? listed : [attribute.name];
    const path = file.text(attribute.arg(0, 'uri')).replace(/\?<.*|\?\w.*/, '');
    const router: Router = { id: idOfDecl(decl), alone: origin === attribute.name ? 'nothing' : 'unknown' };
    file.route({ rule, router, methods, path, handler: decl, place: attribute.place });
  };
}

const actixRouters: RouterStyle = {
  module: /^actix_web/,
  origin: /^actix_web\.(App|(web\.)?(scope\(\)|resource\(\)|Scope|ServiceConfig))(\.\w+\(\))*$/,
  root: /^actix_web\.App/,
  groups: [],
};

export const actix: Framework = {
  families: ['rust'],
  routers: actixRouters,
  decorators: each([...VERBS, 'route'], attributed('actix', /^actix_web/)),
  calls: {
    ...each(['scope', 'resource'], (call, file) => {
      const router = routerOf(file, call.expr, actixRouters);
      if (router) file.emit({ kind: 'prefix', router: router.id, prefix: file.text(call.args[0]) });
    }),
    service: onRouter(actixRouters, ({ args }, file, router) => {
      for (const service of file.items(args[0])) {
        const handler = isCall(file.follow(service)) ? undefined : file.codeOf(service);
        mount(file, router, handler ? idOfDecl(handler) : idOfRouter(file, service, actixRouters), '');
      }
    }),
    configure: onRouter(actixRouters, ({ args }, file, router) => mountParameter(file, router, args[0], '')),
    route: onRouter(actixRouters, ({ args, place }, file, router) => {
      const chain = chainIn(file, args.at(-1));
      const method = chain.find(({ name }) => VERBS.includes(name))?.name ?? 'ANY';
      file.route({
        rule: 'actix',
        router,
        methods: [method],
        path: args.length > 1 ? file.text(args[0]) : '',
        handler: chain.find(({ name }) => name === 'to')?.args[0],
        place,
      });
    }),
    to: onRouter(actixRouters, ({ args, place }, file, router) =>
      file.route({ rule: 'actix', router, methods: ['ANY'], path: '', handler: args[0], place }),
    ),
  },
};

export const rocket: Framework = {
  families: ['rust'],
  decorators: each(VERBS, attributed('rocket', /^rocket|^\w+$/)),
  calls: {
    mount({ args: [base, routes], receiver }, file) {
      const value = routes && file.follow(routes);
      const list = value && isCall(value) ? (file.calleeOf(value) ? undefined : value) : undefined;
      const maker = value && isCall(value) ? file.calleeOf(value) : undefined;
      if (!receiver) return;
      const root: Router = { id: 'rocket', alone: 'root' };
      if (maker) mount(file, root, `routes of ${idOfDecl(maker)}`, file.text(base));
      for (const handler of list ? handlersIn(file, list) : []) mount(file, root, idOfDecl(handler), file.text(base));
    },
  },
  file(file) {
    for (const [owner, value] of file.body.returned) {
      for (const handler of handlersIn(file, value))
        mount(file, { id: `routes of ${idOfDecl(owner)}`, alone: 'unknown' }, idOfDecl(handler), '');
    }
  },
};

/** The functions in `routes![a, b]`. */
function handlersIn(file: FileView, list: Expr): Decl[] {
  const call = isCall(list) ? new Call(list) : undefined;
  return call && /^routes!?$/.test(call.name)
    ? call.args.flatMap((arg) => file.items(arg)).flatMap((arg) => file.codeOf(arg) ?? [])
    : [];
}
