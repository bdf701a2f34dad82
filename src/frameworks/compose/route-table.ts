// Which route serves a URL of which only parts are known.
import { NAMED_PART, UNKNOWN_PART } from '../../facts/fragments.js';
import { sharedFolders } from '../../facts/published.js';
import { addTo } from './fragment-index.js';
import type { ComposedRoute } from './routes.js';

/** A literal, or a parameter between the literals `before` and `after`. */
type Segment = string | { before: string; after: string };

interface Pattern {
  route: ComposedRoute;
  segments: Segment[];
  takesTheRest: boolean;
}

/** Marks a parameter in a route, and an unknown part in a URL. */
const HOLE = '\0';
/** `(?P<id>...)`, `{id}`, `<int:id>`, `[id]`, `:id`, `$id` and `*`, as the frameworks spell them. */
const PARAMETER =
  /\((?:[^()]|\([^()]*\))*\)[?*+]?|\{(?:[^{}]|\{[^{}]*\})*\}|<[^>]*>|\[+[^\]]*\]+[*+]?|[:$]\w+[?*+]?|\.?\*+\w*/g;
const TAKES_THE_REST = /(\*\w*\}?|\.\.\.\w*[\]}]+|<path:\w+>|:path\}|\.[*+]\))\/?$/;
/** `(/:page)`, `(:title)`, `/:page?` and `/{page?}`. */
const OPTIONAL = /\((\/[^()]*|:\w+)\)|(\/:\w+)\?|(\/\{\w+\?\})(?<!\/\{\?\})/;
const FORMAT = /\.(json|xml|rss|atom|csv|html)$/;
const OWN_HOST = /^(https?:)?\/\/(localhost|127\.0\.0\.1|testserver|\0)[^/]*/;
/** A sample application, near the root: further down, such a folder is part of a package's name. */
const SAMPLES = /^((?!src\/)[^/]+\/)?(examples|samples|demos)\/[^/]*/;

const segmentsOf = (path: string): string[] => path.toLowerCase().split('/').filter(Boolean);

/** A path with and without each of its optional parts. */
function variantsOf(path: string, depth = 0): string[] {
  if (depth > 3 || !OPTIONAL.test(path)) return [path];
  const kept = path.replace(OPTIONAL, (_, ...parts) => parts.find(Boolean).replace('?}', '}'));
  return [kept, path.replace(OPTIONAL, '')].flatMap((variant) => variantsOf(variant, depth + 1));
}

function patternOf(route: ComposedRoute, path: string): Pattern {
  const plain = path
    .replace(/\(\.:format\)/, '')
    .replace(PARAMETER, HOLE)
    .replace(/[\\^$?]/g, '');
  const segments = segmentsOf(plain).map((segment): Segment => {
    const literals = segment.split(HOLE);
    return literals.length === 1 ? segment : { before: literals[0] ?? '', after: literals.at(-1) ?? '' };
  });
  return { route, segments, takesTheRest: TAKES_THE_REST.test(path) };
}

/** How well a URL fits, or 0: more literals are better, and then earlier ones. An unknown part fits only a parameter. */
function agreement({ segments, takesTheRest }: Pattern, url: readonly string[]): number {
  if (segments.length !== url.length && !(takesTheRest && url.length > segments.length)) return 0;
  let score = Number(url.length === 0);
  for (const [i, segment] of segments.entries()) {
    const part = url[i] ?? '';
    if (typeof segment === 'string') {
      if (segment !== part) return 0;
      score += 1 + 2 ** -(i + 2);
    } else if (!part.startsWith(segment.before) || !part.endsWith(segment.after)) return 0;
    else if (segment.before || segment.after) score += 0.5;
  }
  return score;
}

function best<T>(items: readonly T[], scoreOf: (item: T) => number): T[] {
  const scores = items.map(scoreOf);
  const most = scores.reduce((a, b) => Math.max(a, b), 0);
  return most > 0 ? items.filter((_, i) => scores[i] === most) : [];
}

const answers = (route: ComposedRoute, method: string): boolean =>
  route.method === method || route.method === 'ANY' || method === 'ANY';

export class RouteTable {
  private readonly patterns: Pattern[];
  private readonly byName = new Map<string, ComposedRoute[]>();
  private readonly byPath = new Map<string, ComposedRoute[]>();
  private readonly known = new Map<string, ComposedRoute[]>();

  constructor(all: readonly ComposedRoute[]) {
    const routes = all.filter(({ method }) => method !== 'PAGE');
    // Past its prefix, an unknown part of a route is no parameter: it fits one URL, and we cannot say which.
    const known = routes.filter(({ path }) => path.lastIndexOf(UNKNOWN_PART) <= 1);
    this.patterns = known.flatMap((route) => variantsOf(route.path).map((path) => patternOf(route, path)));
    for (const route of routes) {
      addTo(this.byPath, route.path, route);
      for (const name of route.names) addTo(this.byName, name, route);
    }
  }

  /** The routes that a request from the file `source` means. Of several applications, it means the nearest. */
  serving(method: string, url: string, source: string): ComposedRoute[] {
    const key = `${method} ${url}`;
    const routes = this.known.get(key) ?? [...new Set(this.named(method, url) ?? this.fitting(method, url))];
    this.known.set(key, routes);
    const inSight = routes.filter((route) => source.startsWith(SAMPLES.exec(route.source)?.[0] ?? ''));
    return best(inSight, (route) => 1 + sharedFolders(route.source, source));
  }

  /** A name stands for a path, among whose routes the method chooses. */
  private named(method: string, url: string): ComposedRoute[] | undefined {
    const [part, name = ''] = NAMED_PART.exec(url) ?? [];
    if (!part) return undefined;
    const [bearers, rest] = [this.byName.get(name) ?? [], url.slice(part.length)];
    if (/^\/?[\w-]/.test(rest))
      return bearers.flatMap(({ path }) => this.fitting(method, path.replace(PARAMETER, UNKNOWN_PART) + rest));
    const own = bearers.filter((route) => answers(route, method));
    if (own.length > 0) return own;
    return bearers.flatMap(({ path }) => this.byPath.get(path) ?? []).filter((route) => answers(route, method));
  }

  private fitting(method: string, written: string): ComposedRoute[] {
    const path = written
      .replaceAll(UNKNOWN_PART, HOLE)
      .replace(OWN_HOST, '')
      .replace(/[?#].*/s, '')
      .replace(/(?<=\w)\0+$/, '');
    // An unknown base may be a host, or a host and a prefix.
    const hasBase = path.startsWith(HOLE);
    const url = segmentsOf(path.replace(/^\0+/, ''));
    if (/^(\w+:)?\/\//.test(path) || (url.length === 0 && path !== '/')) return [];
    const patterns = this.patterns.filter(({ route }) => answers(route, method));
    const plain = FORMAT.test(path) ? segmentsOf(path.replace(/^\0+/, '').replace(FORMAT, '')) : undefined;
    const whole = best(
      patterns,
      (pattern) => agreement(pattern, url) || (plain ? agreement(pattern, plain) - 0.01 : 0),
    );
    // A route may be declared both with and without a slash at its end.
    const alike = best(whole, ({ route }) => 1 + Number(route.path.endsWith('/') === path.endsWith('/')));
    if (whole.length > 0 || !hasBase) return alike.map(({ route }) => route);
    const tails = best(patterns, (pattern) =>
      agreement({ ...pattern, segments: pattern.segments.slice(-url.length) }, url),
    );
    return tails.length === 1 ? tails.map(({ route }) => route) : [];
  }
}
