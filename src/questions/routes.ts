import { listRoutes, type RouteEntry, type RoutesResult } from '../query/routes.js';
import { unreadLine } from '../render/reports.js';
import { count, some } from '../render/text.js';
import type { View } from '../render/view.js';
import { text } from './arguments.js';
import { question } from './question.js';

function routeRow(view: View, { route, handlers }: RouteEntry): string {
  const handled = some(handlers, 240, ({ symbol }) => view.named(symbol));
  return `${route.name}  ${view.at(route)}  -> ${handled || 'handler unknown'}`;
}

function renderRoutes({ routes, unreadFrameworks }: RoutesResult, view: View): string {
  const product = routes.filter(({ route }) => !route.isTest);
  const rows = view.includes('tests') ? [...product, ...routes.filter(({ route }) => route.isTest)] : product;
  return view.list({
    head: `routes: ${rows.length > 0 ? count(rows.length, 'route') : 'none found in the frameworks that are recognised'}`,
    rows,
    show: (entry) => routeRow(view, entry),
    noun: 'route',
    notes: [
      unreadLine(unreadFrameworks),
      rows.length < routes.length && `Hidden: ${routes.length - rows.length} in tests${view.hint('tests')}`,
    ],
  });
}

export default question({
  about: 'the routes, with their handlers',
  tool: { description: 'Routes and their handlers.', listed: ['filter'] },
  arguments: { filter: text('--filter <text>', "a part of a route's name or file, or a concrete URL") },
  answer: (graph, { filter }) => listRoutes(graph, filter),
  render: renderRoutes,
  lists: ['routes'],
});
