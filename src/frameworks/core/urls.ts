// Which route serves a URL of which only parts are known.
import { UNKNOWN_PART } from '../../facts/fragments.js';

interface Served {
  method: string;
  path: string;
}

const isParameter = (segment: string): boolean => /[:{<[(*$]/.test(segment);
const takesTheRest = (segment: string | undefined): boolean => /\*|\.\.\.|path:|:path\}/.test(segment ?? '');
const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);

/** How many literal segments agree, or -1. An unknown part of the URL fits only a parameter. */
function agreement(route: readonly string[], url: readonly string[]): number {
  if (route.length !== url.length && !(takesTheRest(route.at(-1)) && url.length > route.length)) return -1;
  let literals = 0;
  for (const [i, segment] of route.entries()) {
    if (isParameter(segment)) continue;
    if (segment.toLowerCase() !== url[i]?.toLowerCase()) return -1;
    literals++;
  }
  return literals;
}

export function servingRoutes<T extends Served>(all: readonly T[]): (method: string, url: string) => T[] {
  const routes = all
    .filter(({ method }) => method !== 'PAGE')
    .map((route) => ({ route, segments: segmentsOf(route.path) }));
  return (method, written) => {
    const path = written
      .replaceAll(UNKNOWN_PART, '\0')
      .replace(/^https?:\/\/(localhost|127\.0\.0\.1|\0)[^/]*|[?#].*/g, '')
      .replace(/(?<=\w)\0$/, '');
    if (/^\w+:\/\//.test(path)) return [];
    // An unknown base may be a host, or a host and a prefix.
    const hasBase = path.startsWith('\0');
    const url = segmentsOf(path.replace(/^\0+/, ''));
    const fitting = routes.filter(({ route }) => route.method === method || route.method === 'ANY');
    const best = (skips: boolean): T[] => {
      const scores = fitting.map(({ segments }) => agreement(skips ? segments.slice(-url.length) : segments, url));
      const most = scores.reduce((a, b) => Math.max(a, b), 1);
      return fitting.filter((_, i) => scores[i] === most).map(({ route }) => route);
    };
    const whole = best(false);
    const tails = whole.length === 0 && hasBase ? best(true) : [];
    return tails.length === 1 ? tails : whole;
  };
}
