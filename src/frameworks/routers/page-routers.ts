// Routers that are configured as trees of pages: React Router, Vue Router and TanStack Router.
import { operand } from '../../facts/expressions.js';
import type { Place, Router } from '../../facts/fragments.js';
import { type Decl, type Expr, enclosing } from '../../facts/vocabulary.js';
import { componentOf } from '../components.js';
import { Call, isCall } from '../core/call.js';
import { type FileView, type Handler, ROOT } from '../core/file-view.js';
import { each, type Framework } from '../core/framework.js';
import { idOfCall, idOfDecl, mount } from '../core/routers.js';

const DEEPEST = 12;
const isFrom = (file: FileView, call: Call, module: RegExp): boolean => module.test(file.origin(call.callee));
const REACT_ROUTER = /^(react-router|@remix-run\/react)/;

const below = (above: string, path: string): string =>
  path.startsWith('/') ? path : `${above.replace(/\/$/, '')}/${path}`.replace(/(?<=.)\/$/, '');

function page(
  file: FileView,
  rule: string,
  path: string,
  component: Handler,
  place: Place,
  also: Handler[] = [],
  router = ROOT,
): void {
  const handler = componentOf(file, component);
  if (handler) file.route({ rule, router, methods: ['PAGE'], path, handler, also, place });
}

/** The routes that a component shows lie below the route that shows the component. */
function routerAround(scope: Decl | undefined): Router {
  const component = enclosing(scope, ({ symbol }) => symbol > 0);
  return component ? { id: `routes in ${idOfDecl(component)}`, alone: 'root' } : ROOT;
}

function mountDescendants(file: FileView, router: Router, path: string, component: Handler): void {
  const shown = path.endsWith('*') ? componentOf(file, component) : undefined;
  if (shown) mount(file, router, routerAround(shown).id, path.replace(/\/?\*$/, ''));
}

/** A parent with an index child is only a layout: the child is the page at its path. */
function readObjects(
  file: FileView,
  rule: string,
  list: Expr | undefined,
  above: string,
  place: Place,
  router = ROOT,
  layouts: Handler[] = [],
): void {
  for (const entry of layouts.length < DEEPEST ? file.items(list) : []) {
    const [written, children] = [file.field(entry, 'path'), file.field(entry, 'children')];
    const path = below(above, file.text(written));
    const component =
      ['element', 'Component', 'component', 'lazy'].map((key) => file.entry(entry, key)).find(Boolean) ??
      file.entry(file.field(entry, 'components'), 'default');
    const isIndex = (child: Expr): boolean =>
      file.field(child, 'index') !== undefined || file.field(child, 'path')?.text === '';
    const also = [...layouts, ...['loader', 'action', 'beforeEnter'].map((key) => file.entry(entry, key))];
    const own = written?.unit === file.unit ? file.placeOfUse(component) : undefined;
    if ((written || isIndex(entry)) && !file.items(children).some(isIndex))
      page(file, rule, path, component, own ?? place, also, router);
    mountDescendants(file, router, path, component);
    readObjects(file, rule, children, path, place, router, [...layouts, componentOf(file, component)]);
  }
}

const tagsIn = (call: Call): Call[] =>
  call.args.flatMap(function tags(child): Call[] {
    return child.kind === 'tuple'
      ? child.operands.flatMap(tags)
      : child.text === 'jsx'
        ? [new Call(operand(child))]
        : [];
  });

/** `<Route>` elements: the outermost of a nest reads them all. */
function readElement(
  file: FileView,
  placed: ReadonlyMap<Expr, Call>,
  route: Call,
  above: string,
  layouts: Handler[],
): void {
  const children = tagsIn(route).flatMap(({ expr }) => placed.get(expr) ?? []);
  const router = routerAround(route.expr.decl);
  const written = route.option('path');
  const path = below(above, file.text(written));
  const component =
    route.option('element', 'component', 'Component', 'lazy', 'render') ??
    (children.length === 0 ? route.args.find(({ text }) => text === 'jsx') : undefined);
  if ((written || route.option('index')) && !children.some((child) => child.option('index')))
    page(file, 'react-router', path, component, route.place, [...layouts, route.option('loader')], router);
  mountDescendants(file, router, path, component);
  for (const child of children) readElement(file, placed, child, path, [...layouts, componentOf(file, component)]);
}

/** TanStack's paths have segments that only group (`_auth`, `(shop)`), and a trailing `_` that only un-nests. */
const visible = (path: string): string =>
  `/${path
    .split('/')
    .filter((part) => part && !/^[_(]/.test(part))
    .map((part) => part.replace(/_$/, ''))
    .join('/')}`;

function tanstackRoute(file: FileView, call: Call, options: Expr | undefined, path: string, router?: Router): void {
  page(
    file,
    'tanstack-router',
    path,
    file.entry(options, 'component'),
    call.place,
    [file.entry(options, 'loader'), file.entry(options, 'beforeLoad')],
    router,
  );
}

export const pageRouters: Framework = {
  families: ['javascript'],
  calls: {
    ...each(['createBrowserRouter', 'createHashRouter', 'createMemoryRouter', 'useRoutes'], (call, file) => {
      if (isFrom(file, call, REACT_ROUTER))
        readObjects(
          file,
          'react-router',
          call.args[0],
          file.text(file.field(call.args[1], 'basename')),
          call.place,
          routerAround(call.expr.decl),
        );
    }),
    ...each(['createRouter', 'VueRouter', 'Router'], (call, file) => {
      if (isFrom(file, call, /^(vue-router|@ionic\/vue-router)/))
        readObjects(file, 'vue-router', file.field(call.args[0], 'routes'), '', call.place);
    }),
    ...each(['createFileRoute', 'createLazyFileRoute'], (call, file) => {
      const path = file.text(call.args[0]);
      const outer = isFrom(file, call, /^@tanstack\//)
        ? file.calls.find(({ callee }) => callee === call.expr)
        : undefined;
      if (outer && !/\/_[^/]*$/.test(path)) tanstackRoute(file, call, outer.args[0], visible(path));
    }),
    createRoute(call, file) {
      if (!isFrom(file, call, /^@tanstack\//)) return;
      const [options] = call.args;
      const getParent = file.entry(options, 'getParentRoute') as Decl | undefined;
      const parent = getParent?.value && file.follow(getParent.value);
      const router: Router = { id: idOfCall(call.expr), alone: 'root' };
      mount(
        file,
        parent && isCall(parent) ? { id: idOfCall(parent), alone: 'root' } : ROOT,
        router.id,
        file.text(file.field(options, 'path')),
      );
      if (file.field(options, 'path')) tanstackRoute(file, call, options, '/', router);
    },
  },
  file(file) {
    if (!file.uses(REACT_ROUTER)) return;
    const routes = file.calls.filter((call) => call.name === 'Route' && isFrom(file, call, REACT_ROUTER));
    const nested = new Set(routes.flatMap(tagsIn).map(({ expr }) => expr));
    const placed = new Map(routes.map((route) => [route.expr, route]));
    for (const route of routes)
      if (!nested.has(route.expr)) file.inEachRound(route, () => readElement(file, placed, route, '', []));
  },
};
