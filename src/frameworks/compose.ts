// Joins all files' fragments into whole routes and bridges. A pure function of the fragments, in order of path.
import {
  type ComposedSymbol,
  type Composition,
  type Fragment,
  type MountFragment,
  type RouteFragment,
  type Router,
  SETTING_PART,
  UNKNOWN_PART,
} from '../facts/fragments.js';
import type { EdgeKind } from '../facts/graph.js';
import { servingRoutes } from './core/urls.js';

interface ComposedRoute extends ComposedSymbol {
  method: string;
  path: string;
}

type Kind = Fragment['kind'];
type Of<K extends Kind> = Extract<Fragment<number>, { kind: K }>;

interface Mounted {
  path: string;
  middleware: number[];
}

/** A router that is mounted in more ways than this is mounted by mistake, or in a cycle. */
const MOST_MOUNTINGS = 32;
/** An event with more listeners than this says little about any of them. */
const MOST_RECEIVERS = 200;

function join(prefix: string, rest: string): string {
  if (!prefix || !rest) return prefix || rest;
  return `${prefix.replace(/\/+$/, '')}/${rest.replace(/^\/+/, '')}`;
}

const trimmed = (path: string): string => path.replace(/^\/+|\/+$/g, '');

class Composer {
  private readonly index = new Map<string, Fragment<number>[]>();

  constructor(files: readonly (readonly Fragment<number>[])[]) {
    for (const fragment of files.flat()) {
      const key =
        'child' in fragment
          ? fragment.child
          : 'key' in fragment
            ? fragment.key
            : 'channel' in fragment
              ? fragment.channel
              : 'router' in fragment
                ? fragment.router
                : '';
      if (typeof key !== 'string') continue;
      const list = this.index.get(`${fragment.kind} ${key}`);
      if (list) list.push(fragment);
      else this.index.set(`${fragment.kind} ${key}`, [fragment]);
    }
  }

  find<K extends Kind>(kind: K, key: string): Of<K>[] {
    return (this.index.get(`${kind} ${key}`) ?? []) as Of<K>[];
  }

  settle(text: string): string {
    return text.replace(SETTING_PART, (_, key: string, fallback: string) => {
      const [value, other] = new Set(this.find('setting', key).map((setting) => setting.value));
      return value === undefined
        ? fallback
        : other === undefined
          ? value.replace(SETTING_PART, UNKNOWN_PART)
          : UNKNOWN_PART;
    });
  }

  /** Adds to `found` each whole path that `below` has, going up from `router`. */
  private climb(
    router: Router,
    below: Mounted,
    trail: readonly string[],
    found: Mounted[],
    budget: { steps: number },
  ): void {
    if (trail.includes(router.id) || found.length >= MOST_MOUNTINGS || budget.steps-- < 0) return;
    const guards = this.find('middleware', router.id).filter(({ path }) =>
      `/${trimmed(below.path)}/`.startsWith(`/${trimmed(path.replace(/\*.*/, ''))}/`.replace('//', '/')),
    );
    const middleware = [...guards.flatMap(({ targets }) => targets), ...below.middleware];
    const own = this.find('prefix', router.id).find(
      ({ except }) => !except?.some((path) => trimmed(path) === trimmed(below.path)),
    );
    const path = join(this.settle(own?.prefix ?? ''), below.path);
    const all = this.find('mount', router.id).filter(({ parent }) => parent.id !== router.id);
    const strong = all.filter(({ isWeak }) => !isWeak);
    const before = found.length;
    for (const above of strong.length > 0 ? strong : all) {
      const next = {
        path: this.prefixed(above, above.replaces ? below.path : path),
        middleware: [...(above.middleware ?? []), ...middleware],
      };
      this.climb(above.parent, next, [...trail, router.id], found, budget);
    }
    if (found.length === before && router.alone !== 'nothing')
      found.push({ path: router.alone === 'root' ? path : join(UNKNOWN_PART, path), middleware });
  }

  private prefixed({ prefix, when, isRaw }: MountFragment<number>, path: string): string {
    if (when !== undefined && this.find('setting', when).length === 0) return path;
    return isRaw ? this.settle(prefix) + path : join(this.settle(prefix), path);
  }

  mountings({ router, path, middleware }: RouteFragment<number>): Mounted[] {
    const found: Mounted[] = [];
    this.climb(router, { path: this.settle(path), middleware }, [], found, { steps: 2000 });
    // The root of a mounted router is its prefix, without a slash after it, unless the framework joins them raw.
    const whole = found.map((mounted) => ({
      ...mounted,
      path: `/${(path === '/' ? trimmed(mounted.path) : mounted.path).replace(/^\/+/, '')}`,
    }));
    return [...new Map(whole.map((mounted) => [mounted.path, mounted])).values()];
  }
}

function composeRoutes(
  composer: Composer,
  file: number,
  fragment: RouteFragment<number>,
  { edges }: Composition,
): ComposedRoute[] {
  const { line, column, rule } = fragment;
  return composer.mountings(fragment).flatMap(({ path, middleware }) =>
    Array.from(new Set(fragment.methods), (method) => {
      const name = `${method} ${path}`;
      const from: ComposedRoute = { file, kind: 'route', name, qualifiedName: name, method, path, line, column };
      const link = (kind: EdgeKind, targets: readonly number[], why: string): void => {
        for (const to of new Set(targets)) edges.push({ file, kind, from, to, line, column, rule: why });
      };
      link('handles', fragment.handlers, rule);
      link('bridges', fragment.calls, 'runs-for-route');
      link('bridges', middleware, 'middleware');
      return from;
    }),
  );
}

export function compose(files: readonly (readonly Fragment<number>[])[]): Composition {
  const composer = new Composer(files);
  const made: Composition = { symbols: [], edges: [] };
  const all = files.flatMap((fragments, file) => fragments.map((fragment) => ({ file, fragment })));
  const routes = all.flatMap(({ file, fragment }) =>
    fragment.kind === 'route' ? composeRoutes(composer, file, fragment, made) : [],
  );
  const functions = new Map<string, ComposedSymbol[]>();
  for (const { file, fragment } of all) {
    if (fragment.kind !== 'function') continue;
    const { name, owner, channel, line, column } = fragment;
    const from: ComposedSymbol = { file, kind: 'function', name, qualifiedName: `${owner}.${name}`, line, column };
    functions.set(channel, [...(functions.get(channel) ?? []), from]);
    for (const to of new Set(fragment.calls))
      made.edges.push({ file, kind: 'bridges', from, to, line, column, rule: 'runs-for-function' });
  }
  made.symbols = [...routes, ...[...functions.values()].flat()];

  const serving = servingRoutes(routes);
  for (const { file, fragment } of all) {
    if (fragment.kind !== 'send' && fragment.kind !== 'request') continue;
    const { from, line, column } = fragment;
    const link = (kind: EdgeKind, targets: readonly (number | ComposedSymbol)[], rule: string): void => {
      if (targets.length <= MOST_RECEIVERS)
        for (const to of new Set(targets))
          if (to !== from) made.edges.push({ file, kind, from, to, line, column, rule });
    };
    if (fragment.kind === 'request')
      link('bridges', serving(fragment.method, composer.settle(fragment.url)), 'http-request');
    else if (!fragment.channel.includes(UNKNOWN_PART)) {
      const receivers = composer.find('receive', fragment.channel).flatMap(({ targets }) => targets);
      link(fragment.edge ?? 'bridges', [...receivers, ...(functions.get(fragment.channel) ?? [])], fragment.rule);
    }
  }
  return made;
}
