#!/usr/bin/env node
// Our routes and their handlers, against the route tables of real applications.
// Usage, after a build: routes.mjs CHECKOUT...
import { readFileSync } from 'node:fs';
import { dataFile, nameOf, printRow } from './lib/data.mjs';
import { ours } from './lib/tools.mjs';

const TEST_FILE = /(^|\/)(tests?|specs?|__tests__|e2e)\/|(^|\/)test_\w+\.py$|[._-](test|spec)s?\.\w+$/i;
const PARAMETER =
  /\((?![\w-]+\))(?:[^()]|\([^()]*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\}|<[^>]*>|\[+[^\]]*\]+|[:$]\w+|\.?\*\w*/g;

/** A route's name without what frameworks spell differently: parameters, outer slashes, anchors, escapes and case. */
function keyOf(name) {
  const [, method = 'ANY', path] = name.match(/^(?:([A-Z]+) )?(.*)$/s);
  const plain = path
    .replace('(.:format)', '')
    .replace(PARAMETER, ':')
    .replace(/:[:+]+/g, ':')
    .replace(/\\[AZz]\b|[\\^$?]/g, '');
  return `${method === 'PAGE' ? 'ANY' : method} /${plain.split('/').filter(Boolean).join('/')}`.toLowerCase();
}

function trueRoutes(checkout) {
  const [, ...lines] = readFileSync(dataFile(`routes/${nameOf(checkout)}.tsv`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => {
    const [methods, paths, files, ranges, [mark] = []] = line.split('\t').map((cell) => cell.split('|'));
    const places = ranges.map((range, i) => [files[i], ...range.split('-').map(Number)]);
    return {
      mark,
      keys: methods.flatMap((method) => paths.map((path) => keyOf(`${method} ${path}`))),
      holds: (symbol) =>
        places.some(([file, first, last]) => file === symbol.file && symbol.line >= first && symbol.line <= last),
    };
  });
}

function reportedRoutes(checkout) {
  ours.index(checkout);
  const { symbols, edges } = ours.graph(checkout);
  const links = edges.filter(({ kind, confidence }) => kind === 'handles' && confidence !== 'guess');
  const routes = [...symbols.values()]
    .filter(({ kind, file }) => kind === 'route' && !TEST_FILE.test(file))
    .map((route) => ({
      ...route,
      handlers: links.filter(({ from }) => from === route.id).map(({ to }) => symbols.get(to)),
    }));
  return [
    ...new Map(routes.map((route) => [`${route.name}>${route.handlers.map(({ id }) => id).sort()}`, route])).values(),
  ];
}

function score(truth, routes) {
  const found = new Set();
  let [right, wrong] = [0, 0];
  for (const route of routes) {
    const named = truth.filter(({ keys }) => keys.includes(keyOf(route.name)));
    const rows = named.filter(({ mark }) => mark !== 'optional');
    if (rows.length > 0 && route.handlers.every((handler) => rows.some((row) => row.holds(handler)))) {
      right++;
      // A closure may have no symbol of its own: then the route, declared at the same place, stands for it.
      for (const row of rows)
        if (route.handlers.some(row.holds) || (row.mark === 'inline' && row.holds(route))) found.add(row);
    } else if (rows.length === named.length) wrong++;
  }
  return [found.size, truth.filter(({ mark }) => mark !== 'optional').length, right, right + wrong];
}

const print = (name, [found, all, right, reported]) => printRow(name, `${found} of ${all}`, `${right} of ${reported}`);
let total = [0, 0, 0, 0];
printRow('Application', 'Routes found', 'Reported routes that are right');
for (const checkout of process.argv.slice(2)) {
  const counts = score(trueRoutes(checkout), reportedRoutes(checkout));
  print(nameOf(checkout), counts);
  total = total.map((sum, i) => sum + counts[i]);
}
print('All', total);
