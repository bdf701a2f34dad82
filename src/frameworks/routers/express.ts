import type { Router } from '../../facts/fragments.js';
import type { Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { each, type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfArgument, idOfCall, idOfRouter, mount, routerOf } from '../core/routers.js';

const routers: RouterStyle = {
  module: /^express/,
  origin:
    /^express(-promise-router)?(\.default)?(\(\)|\.(Router|Express|Application|IRouter)(\(\))?)(\.(use|route|all|get|post|put|patch|delete|head|options|set)\(\))*$/,
  root: /^express(\.default)?(\(\)|\.(Express|Application))/,
  groups: ['route'],
};

/** An untyped parameter is a router only if one is passed to it. */
function routerAt(file: FileView, receiver: Expr | undefined): Router | undefined {
  const known = routerOf(file, receiver, routers);
  if (known || !receiver) return known;
  const value = file.follow(receiver);
  const base = isCall(value) ? file.chainOf(new Call(value))[0]?.receiver : value;
  const id =
    base && file.follow(base).kind === 'param' && !base.decl?.params[base.slot]?.type
      ? idOfRouter(file, receiver, routers)
      : undefined;
  return id === undefined ? undefined : { id, alone: 'nothing' };
}

function route(call: Call, file: FileView): void {
  const isChained = file.chainOf(call).some(({ name }) => name === 'route');
  const router = call.args.length > Number(!isChained) ? routerAt(file, call.receiver) : undefined;
  if (!router) return;
  const chain = call.args.slice(Number(!isChained)).flatMap((arg) => file.items(arg));
  for (const path of isChained ? [''] : file.texts(call.args[0])) {
    if (router.alone === 'nothing' && !isChained && !/^[/*]/.test(path)) continue;
    file.route({
      rule: 'express',
      router,
      methods: [call.name],
      path,
      handler: chain.at(-1),
      middleware: chain.slice(0, -1),
      place: call.place,
    });
  }
}

function use(call: Call, file: FileView): void {
  const router = routerAt(file, call.receiver);
  if (!router) return;
  const hasPath =
    call.args.length > 1 &&
    (file.isText(file.items(call.args[0])[0]) ||
      (!file.codeOf(call.args[0]) && !isCall(file.follow(call.args[0] as Expr))));
  const chain = call.args.slice(Number(hasPath)).flatMap((arg) => file.items(arg));
  const children = chain.filter((value) => routers.origin.test(file.origin(value)));
  const middleware = chain.filter((value) => !children.includes(value));
  for (const path of hasPath ? file.texts(call.args[0]) : ['']) {
    for (const child of children) mount(file, router, idOfRouter(file, child, routers), path, middleware);
    if (children.length === 0)
      file.emit({ kind: 'middleware', router: router.id, path, targets: file.addressesOf(middleware) });
  }
}

/** A module that does not import Express may still hand on the application that it is given. */
function passOn(file: FileView, call: Call): void {
  for (const [position, arg] of call.args.entries()) {
    const param = arg.kind === 'param' ? arg.decl?.params[arg.slot] : undefined;
    if (!param || param.type || !/^(app|application|server|\w*router|api)$/i.test(param.name)) continue;
    const [router, callee] = [routerAt(file, arg), file.calleeOf(call.expr)];
    if (router && callee) mount(file, router, idOfArgument(file, callee, position), '');
  }
}

export const express: Framework = {
  families: ['javascript'],
  routers,
  file(file) {
    if (file.unit.language === 'javascript') for (const call of file.calls) passOn(file, call);
  },
  calls: {
    ...each([...VERBS, 'all'], route),
    use,
    route(call, file) {
      const router = call.args.length === 1 && file.isText(call.args[0]) ? routerAt(file, call.receiver) : undefined;
      if (router) mount(file, router, idOfCall(call.expr), file.text(call.args[0]));
    },
  },
};
