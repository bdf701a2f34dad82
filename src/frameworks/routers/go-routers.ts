// Gin, chi, gorilla/mux and net/http.
import type { Router } from '../../facts/fragments.js';
import type { Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import { type FileView, ROOT } from '../core/file-view.js';
import { capitalised, each, type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfCall, idOfRouter, mount, mountParameter, routerOf } from '../core/routers.js';

type Reader = (call: Call, file: FileView, router: Router) => void;

function framework(
  routers: RouterStyle,
  readers: Record<string, Reader>,
  fallback?: (call: Call, file: FileView) => Router | undefined,
): Framework {
  const calls = Object.entries(readers).map(([name, read]) => [
    name,
    (call: Call, file: FileView): void => {
      const router = routerOf(file, call.receiver, routers) ?? fallback?.(call, file);
      if (router) read(call, file, router);
    },
  ]);
  return { families: ['go'], routers, calls: Object.fromEntries(calls) };
}

/** `"GET"`, or `http.MethodGet`. */
const methodsIn = (file: FileView, args: readonly (Expr | undefined)[]): string[] =>
  args
    .flatMap((arg) => file.items(arg))
    .map((item) => /^Method(\w+)$/.exec(file.follow(item).text)?.[1] ?? file.text(item));

const use: Reader = ({ args }, file, { id }) =>
  file.emit({ kind: 'middleware', router: id, path: '', targets: file.addressesOf(args) });

function declare(
  file: FileView,
  call: Call,
  rule: string,
  router: Router,
  methods: string[],
  path: string,
  chain: Expr[],
): void {
  const code = file.codeOf(chain.at(-1));
  // A value that is a handler serves through its method.
  const handler = (code?.kind === 'struct' && file.memberOf(code, 'ServeHTTP')) || code;
  file.route({ rule, router, methods, path, handler, middleware: chain.slice(0, -1), place: call.place });
}

const ginRoute = (file: FileView, call: Call, router: Router, methods: string[], [path, ...chain]: Expr[]): void =>
  declare(file, call, 'gin', router, methods, file.text(path), chain);

export const gin = framework(
  {
    module: /^github\.com\/gin-gonic/,
    origin: /^github\.com\/gin-gonic\/gin\.(Default\(\)|New\(\)|Engine|RouterGroup|IRouter|IRoutes)(\.\w+\(\)|….*)*$/,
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
    Group: ({ expr, args: [path, ...middleware] }, file, router) =>
      mount(file, router, idOfCall(expr), file.text(path), middleware),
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
  origin: /^github\.com\/go-chi\/chi(\/v\d+)?\.(New(Router|Mux)\(\)|Router|Mux)(\.\w+\(\)|….*)*$/,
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

/** A gorilla route is built by a chain, in any order, back to the router that it starts from. */
function gorillaChain(file: FileView, call: Call): { path: string; methods: string[] } {
  const before = file.chainOf(call);
  const chain = [
    ...before.slice(before.slice(0, -1).findLastIndex(({ name }) => name === 'Subrouter') + 1),
    ...(call.name === 'Subrouter' ? [] : file.chainedTo(call)),
  ];
  const paths = chain
    .filter(({ name }) => /^(Path|PathPrefix|Handle|HandleFunc)$/.test(name))
    .map(({ args }) => file.text(args[0]));
  return {
    path: paths.join(''),
    methods: methodsIn(
      file,
      chain.flatMap(({ name, args }) => (name === 'Methods' ? args : [])),
    ),
  };
}

export const gorilla = framework(
  {
    module: /^github\.com\/gorilla/,
    origin: /^github\.com\/gorilla\/mux\.(NewRouter\(\)|Router)(\.\w+\(\)|….*)*$/,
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
