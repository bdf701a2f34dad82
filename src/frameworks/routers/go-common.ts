// What the routers of Go do alike.
import type { Router } from '../../facts/fragments.js';
import type { Expr } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import type { Framework, RouterStyle } from '../core/framework.js';
import { idOfCall, mount, routerOf } from '../core/routers.js';

export type Reader = (call: Call, file: FileView, router: Router) => void;

export function framework(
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
export const methodsIn = (file: FileView, args: readonly (Expr | undefined)[]): string[] =>
  args
    .flatMap((arg) => file.items(arg))
    .map((item) => /^Method(\w+)$/.exec(file.follow(item).text)?.[1] ?? file.text(item));

export const use: Reader = ({ args }, file, { id }) =>
  file.emit({ kind: 'middleware', router: id, path: '', targets: file.addressesOf(args) });

export function declare(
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

/** `Group(path, middleware...)`. */
export const group: Reader = ({ expr, args: [path, ...middleware] }, file, router) =>
  mount(file, router, idOfCall(expr), file.text(path), middleware);
