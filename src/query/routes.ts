import type { Confidence } from '../facts/graph.js';
import { compareText, type GraphSymbol } from '../store/rows.js';
import type { Graph } from './ask.js';
import { type UnreadFramework, unreadFrameworks } from './unread-frameworks.js';

/** `:id`, `{id}`, `<int:id>`, `[id]`, `(?P<id>...)`, `$id` and `*`, as the frameworks spell them. */
const PARAMETER =
  /\((?:[^()]|\([^()]*\))*\)[?*+]?|\{(?:[^{}]|\{[^{}]*\})*\}|<[^>]*>|\[+[^\]]*\]+|[:$]\w+[?*+]?|\.?\*+\w*/g;
const TAKES_THE_REST = /\*|\.\.\.|path:|:path\}|\.\+/;

export function looksLikeRoute(text: string): boolean {
  return /^([A-Za-z]+ +)?(\/|https?:\/\/)/.test(text);
}

function split(name: string): { method: string; path: string } {
  const [, method = '', path = ''] = name.match(/^(?:([A-Za-z]+) +)?(.*)$/s) ?? [];
  return { method: method.toUpperCase(), path };
}

function trimmed(path: string): string {
  return path.replace(/^\/?\^?\/?|\/?\$?$/g, '');
}

/** How many literal characters of the route's path a URL matches, or -1 if it does not fit. */
function literalsMatched(path: string, url: string): number {
  const template = trimmed(path);
  const literals = template.split(PARAMETER);
  const parameters = template.match(PARAMETER) ?? [];
  // Reachable positions in the URL, kept as a set so that no URL takes more than quadratic time.
  let positions = new Set([0]);
  for (const [i, literal] of literals.entries()) {
    const plain = literal.replaceAll('\\', '');
    const parameter = parameters[i];
    const isOptional = parameter !== undefined && /\?\}?$|^\[\[|^\(\.|\*/.test(parameter);
    const next = new Set<number>();
    for (const at of positions) {
      if (isOptional && url.slice(at) === plain.replace(/\/$/, '')) next.add(url.length);
      if (!url.startsWith(plain, at)) continue;
      const start = at + plain.length;
      if (parameter === undefined || isOptional) next.add(start);
      if (parameter === undefined) continue;
      const crosses = TAKES_THE_REST.test(parameter);
      for (let end = start; end < url.length && (crosses || url[end] !== '/'); end++) next.add(end + 1);
    }
    positions = next;
  }
  return positions.has(url.length) ? literals.join('').length : -1;
}

/** The routes that a name or a concrete URL means: those spelled so, else the most specific that fit. */
export function routesAmong<T extends { name: string }>(all: readonly T[], text: string): T[] {
  const wanted = split(text);
  const url = trimmed(wanted.path.replace(/^https?:\/\/[^/]*/, ''));
  const routes = all.filter((route) => {
    const { method } = split(route.name);
    const answers = method === wanted.method || method === 'ANY' || (method === 'PAGE' && wanted.method === 'GET');
    return !wanted.method || answers;
  });
  const named = routes.filter((route) => route.name === text);
  if (named.length > 0) return named;
  const shape = (path: string): string => trimmed(path).replace(PARAMETER, ':');
  const alike = routes.filter((route) => shape(split(route.name).path) === shape(url));
  if (alike.length > 0) return alike;
  const concrete = trimmed(url.replace(/[?#].*/, '')).slice(0, 500);
  const fits = routes.map((route) => literalsMatched(split(route.name).path, concrete));
  const best = fits.reduce((a, b) => Math.max(a, b), 0);
  return routes.filter((_, i) => fits[i] === best);
}

export interface RouteEntry {
  route: GraphSymbol;
  handlers: { symbol: GraphSymbol; confidence: Confidence }[];
}

export interface RoutesResult {
  routes: RouteEntry[];
  unreadFrameworks: UnreadFramework[];
}

/** The route table. `filter` is a part of a route's name or file, or a concrete URL. */
export function listRoutes(graph: Graph, filter = ''): RoutesResult {
  const fitting = new Set(looksLikeRoute(filter) ? routesAmong(graph.reader.routes(), filter) : []);
  const part = filter.toLowerCase();
  const routes = graph.reader
    .routes()
    .filter((route) => fitting.has(route) || `${route.name} ${route.file}`.toLowerCase().includes(part))
    .sort((a, b) => compareText(split(a.name).path, split(b.name).path) || compareText(a.name, b.name))
    .map((route) => ({
      route,
      handlers: graph.reader
        .outgoing(route)
        .filter((edge) => edge.kind === 'handles')
        .map(({ to, confidence }) => ({ symbol: to, confidence })),
    }));
  return { routes, unreadFrameworks: unreadFrameworks(graph) };
}
