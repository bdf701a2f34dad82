// Gin, chi, gorilla/mux and net/http.
import type { Router } from '../../facts/fragments.js';
import type { Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import { type FileView, ROOT } from '../core/file-view.js';
import { capitalised, each, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfCall, idOfRouter, mount, mountParameter, routerOf } from '../core/routers.js';
import { declare, framework, group, methodsIn, type Reader, use } from './go-common.js';

const ginRoute = (file: FileView, call: Call, router: Router, methods: string[], [path, ...chain]: Expr[]): void =>
  declare(file, call, 'gin', router, methods, file.text(path), chain);

export const gin = framework(
  {
    module: /^github\.com\/gin-gonic/,
    origin: /^github\.com\/gin-gonic\/gin\.(Default\(\)|New\(\)|Engine|RouterGroup|IRouter|IRoutes)(\.\w+\(\))*$/,
    root: /gin\.(Default|New|Engine)/,
    groups: ['Group'],
  },
  {
    ...each([...VERBS.map((verb) => verb.toUpperCase()), 'Any'], (call, file, router) =>
      ginRoute(file, call, router, [call.name], call.args),
    ),
    ...each(['Handle', 'Match'], (call, file, router) =>
      ginRoute(file, call, router, methodsIn(file, [call.args[0]]), call.args.slice(1)),
    ),
    Group: group,
    Use: use,
  },
);

const HANDLER_ORIGIN = /^net\/http\.(NewServeMux\(\)|ServeMux)$|^github\.com\/(go-chi|gorilla\/mux|gin-gonic)/;
const anyRouter: RouterStyle = {
  module: /^/,
  origin: HANDLER_ORIGIN,
  root: /./,
  groups: ['Subrouter', 'Group', 'Route', 'With'],
};

/** Mounts a handler that is itself a router. It sees the whole path, less what `StripPrefix` takes off. */
function mountsRouter(file: FileView, router: Router, handler: Expr | undefined, prefix: string, depth = 0): boolean {
  const value = handler && file.follow(handler);
  if (!value || depth > 4) return false;
  const call = isCall(value) ? new Call(value) : undefined;
  if (call?.name === 'StripPrefix')
    return mountsRouter(file, router, call.args[1], prefix + file.text(call.args[0]), depth + 1);
  const child = routerOf(file, value, anyRouter);
  if (child) mount(file, router, child.id, prefix);
  return child !== undefined || (call?.args.some((arg) => mountsRouter(file, router, arg, prefix, depth + 1)) ?? false);
}

/** `"POST /notes"`, or a path alone. */
const patterned =
  (rule: string): Reader =>
  (call, file, router) => {
    const [, method = 'ANY', path = ''] = /^(?:([A-Z]+)\s+)?(.*)$/s.exec(file.text(call.args[0])) ?? [];
    if (!mountsRouter(file, router, call.args[1], ''))
      declare(file, call, rule, router, [method], path.replace(/\{\$\}$/, ''), call.args.slice(1));
  };

export const netHttp = framework(
  { module: /^net\/http$/, origin: /^net\/http\.(NewServeMux\(\)|ServeMux)$/, root: /./, groups: [] },
  each(['Handle', 'HandleFunc'], patterned('net-http')),
  (call, file) => (file.origin(call.receiver) === 'net/http' ? ROOT : undefined),
);

const chiRouters: RouterStyle = {
  module: /^github\.com\/go-chi/,
  origin: /^github\.com\/go-chi\/chi(\/v\d+)?\.(New(Router|Mux)\(\)|Router|Mux)(\.\w+\(\))*$/,
  root: /./,
  groups: ['With', 'Route', 'Group'],
};

export const chi = framework(chiRouters, {
  ...each(VERBS.map(capitalised), (call, file, router) =>
    declare(file, call, 'chi', router, [call.name], file.text(call.args[0]), call.args.slice(1)),
  ),
  ...each(['Handle', 'HandleFunc'], patterned('chi')),
  ...each(['Method', 'MethodFunc'], (call, file, router) =>
    declare(file, call, 'chi', router, methodsIn(file, [call.args[0]]), file.text(call.args[1]), call.args.slice(2)),
  ),
  ...each(['Route', 'Group'], (call, file, router) => {
    mount(file, router, idOfCall(call.expr), call.name === 'Route' ? file.text(call.args[0]) : '');
    mountParameter(file, { ...router, id: idOfCall(call.expr) }, call.args.at(-1), '');
  }),
  With: (call, file, router) => mount(file, router, idOfCall(call.expr), '', call.args),
  Mount: ({ args: [path, child] }, file, router) =>
    mount(file, router, child && idOfRouter(file, child, chiRouters), file.text(path)),
  Use: use,
});

/** `call` and the calls before it, innermost first, through the variables that hold them. */
function builtBy(file: FileView, call: Call): Call[] {
  const chain = [call];
  for (let inner = call.receiver && file.follow(call.receiver); inner && isCall(inner) && chain.length < 100; ) {
    const link = new Call(inner);
    chain.unshift(link);
    inner = link.receiver && file.follow(link.receiver);
  }
  return chain;
}

/** The calls that go on building the route of `call`: chained to it, or made on a variable that holds it. */
function builtAfter(file: FileView, call: Call): Call[] {
  const own = [call, ...file.chainedTo(call)];
  const route = builtBy(file, call).findLast(({ receiver }) =>
    /(Router|Subrouter)(\(\))?$/.test(file.origin(receiver)),
  );
  const known = new Set([...own, ...builtBy(file, call)].map(({ expr }) => expr));
  const later = file.calls.filter(
    (other) =>
      /^(Methods|Path|PathPrefix)$/.test(other.name) &&
      other.expr.decl === call.expr.decl &&
      !known.has(other.expr) &&
      builtBy(file, other).some(({ expr }) => expr === route?.expr),
  );
  return [...own.slice(1), ...later];
}

/** A gorilla route is built by a chain, in any order, back to the router that it starts from. */
function gorillaChain(file: FileView, call: Call): { path: string; methods: string[] } {
  const before = builtBy(file, call);
  const start = before.slice(0, -1).findLastIndex(({ name }) => name === 'Subrouter') + 1;
  const chain = [...before.slice(start), ...(call.name === 'Subrouter' ? [] : builtAfter(file, call))];
  // A subrouter passes its methods on.
  const methods = [chain, before].map((links) => links.flatMap(({ name, args }) => (name === 'Methods' ? args : [])));
  const paths = chain
    .filter(({ name }) => /^(Path|PathPrefix|Handle|HandleFunc)$/.test(name))
    .map(({ args }) => file.text(args[0]));
  return {
    path: paths.join(''),
    methods: methodsIn(file, methods.find((list) => list.length > 0) ?? []),
  };
}

export const gorilla = framework(
  {
    module: /^github\.com\/gorilla/,
    origin: /^github\.com\/gorilla\/mux\.(NewRouter\(\)|Router|Route)(\.\w+\(\))*$/,
    root: /./,
    groups: ['Subrouter'],
  },
  {
    ...each(['Handle', 'HandleFunc', 'Handler', 'HandlerFunc'], (call, file, router) => {
      const { path, methods } = gorillaChain(file, call);
      if (!mountsRouter(file, router, call.args.at(-1), ''))
        declare(file, call, 'gorilla-mux', router, methods.length > 0 ? methods : ['ANY'], path, call.args.slice(-1));
    }),
    Subrouter: (call, file, router) => mount(file, router, idOfCall(call.expr), gorillaChain(file, call).path),
    Use: use,
  },
);
