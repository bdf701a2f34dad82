// Whole routes, from their fragments and the routers above them.
import {
  type ComposedSymbol,
  type Composition,
  NAMESPACE_PART,
  type Router,
  UNKNOWN_PART,
} from '../../facts/fragments.js';
import type { EdgeKind } from '../../facts/graph.js';
import type { FragmentIndex, Located, Stored } from './fragment-index.js';

export interface ComposedRoute extends ComposedSymbol {
  method: string;
  path: string;
  /** With their namespaces. */
  names: string[];
  handlers: number[];
  source: string;
}

interface Mounted {
  path: string;
  middleware: number[];
  namespaces: string[];
}

/** A router that is mounted in more ways than this is mounted by mistake, or in a cycle. */
const MOST_MOUNTINGS = 32;
const MOST_STEPS = 2000;

function join(prefix: string, rest: string): string {
  if (!prefix || !rest) return prefix || rest;
  return `${prefix.replace(/\/+$/, '')}/${rest.replace(/^\/+/, '')}`;
}

const trimmed = (path: string): string => path.replace(/^\/+|\/+$/g, '');

function prefixed(index: FragmentIndex, { prefix, when, isRaw }: Stored<'mount'>, path: string): string {
  if (when !== undefined && index.find('setting', when).length === 0) return path;
  return isRaw ? index.settle(prefix) + path : join(index.settle(prefix), path);
}

/** `inner` below each of a router's namespaces. */
function within(outer: readonly (string | undefined)[], inner: string[]): string[] {
  const given = [...new Set(outer)].filter((name) => name !== undefined);
  return given.length > 0 ? given.flatMap((name) => inner.map((rest) => name + rest)).slice(0, MOST_MOUNTINGS) : inner;
}

function mountings(index: FragmentIndex, route: Stored<'route'>): Mounted[] {
  const found: Mounted[] = [];
  let steps = 0;
  // Adds each whole path that `below` has, going up from `router`.
  const climb = (router: Router, below: Mounted, trail: readonly string[]): void => {
    if (trail.includes(router.id) || found.length >= MOST_MOUNTINGS || steps++ > MOST_STEPS) return;
    const guards = index
      .find('middleware', router.id)
      .filter(({ path }) =>
        `/${trimmed(below.path)}/`.startsWith(`/${trimmed(path.replace(/\*.*/, ''))}/`.replace('//', '/')),
      );
    const middleware = [...guards.flatMap(({ targets }) => targets), ...below.middleware];
    const own = index
      .find('prefix', router.id)
      .find(({ except }) => !except?.some((path) => trimmed(path) === trimmed(below.path)));
    const ownNamespaces = index.find('prefix', router.id).map(({ namespace }) => namespace);
    const path = join(index.settle(own?.prefix ?? ''), below.path);
    const all = index.find('mount', router.id).filter(({ parent }) => parent.id !== router.id);
    const strong = all.filter(({ isWeak }) => !isWeak);
    const before = found.length;
    for (const above of strong.length > 0 ? strong : all) {
      const next = {
        path: prefixed(index, above, above.replaces ? below.path : path),
        middleware: [...(above.middleware ?? []), ...middleware],
        namespaces: within([...ownNamespaces, above.namespace], below.namespaces),
      };
      climb(above.parent, next, [...trail, router.id]);
    }
    if (found.length > before || router.alone === 'nothing') return;
    const namespaces = within(ownNamespaces, below.namespaces);
    found.push({ path: router.alone === 'root' ? path : join(UNKNOWN_PART, path), middleware, namespaces });
  };
  climb(route.router, { path: index.settle(route.path), middleware: route.middleware, namespaces: [''] }, []);
  // The root of a mounted router is its prefix, without a slash after it, unless the framework joins them raw.
  const whole = found.map((mounted) => ({
    ...mounted,
    path: `/${(route.path === '/' ? trimmed(mounted.path) : mounted.path).replace(/^\/+/, '')}`,
  }));
  return [...new Map(whole.map((mounted) => [mounted.path, mounted])).values()];
}

const wholeName = (namespace: string, name: string): string =>
  name.includes(NAMESPACE_PART) ? name.replace(NAMESPACE_PART, () => namespace) : namespace + name;

export function composeRoutes(index: FragmentIndex, route: Located<'route'>, { edges }: Composition): ComposedRoute[] {
  const { file, line, column, rule, source } = route;
  return mountings(index, route).flatMap(({ path, middleware, namespaces }) =>
    Array.from(new Set(route.methods), (method) => {
      const name = `${method} ${path}`;
      const names = namespaces.flatMap((namespace) => route.names?.map((own) => wholeName(namespace, own)) ?? []);
      const symbol: ComposedSymbol = { file, kind: 'route', name, qualifiedName: name, line, column };
      const from: ComposedRoute = { ...symbol, method, path, names, source, handlers: route.handlers };
      const link = (kind: EdgeKind, targets: readonly number[], why: string): void => {
        for (const to of new Set(targets)) edges.push({ file, kind, from, to, line, column, rule: why });
      };
      link('handles', route.handlers, rule);
      link('bridges', route.calls, 'runs-for-route');
      link('bridges', middleware, 'middleware');
      return from;
    }),
  );
}
