import { settingPart } from '../../facts/fragments.js';
import { type Decl, type Expr, isFunction } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView, Handler } from '../core/file-view.js';
import { each, type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfCall, idOfDecl, idOfRouter, mount, routerOf } from '../core/routers.js';

const routers: RouterStyle = {
  module: /^fastapi/,
  origin: /^fastapi(\.\w+)?\.(FastAPI|APIRouter)(\(\))?$/,
  root: /FastAPI(\(\))?$/,
  groups: [],
};

/** The providers in `Depends(provider)`, wherever it stands in a default, an annotation or a list. */
function providersIn(file: FileView, expr: Expr | undefined, depth = 0): Expr[] {
  if (!expr || depth > 4) return [];
  if (expr.kind === 'name' || expr.kind === 'member') return providersIn(file, file.declsOf(expr)[0]?.value, depth + 1);
  if (!isCall(expr))
    return expr.kind === 'decl' ? [] : expr.operands.flatMap((part) => providersIn(file, part, depth + 1));
  const call = new Call(expr);
  return /^fastapi.*\.(Depends|Security)$/.test(file.origin(call.callee))
    ? [call.arg(0, 'dependency') ?? []].flat()
    : [];
}

function declare(file: FileView, call: Call, handler: Handler): void {
  const router = routerOf(file, call.receiver, routers);
  const listed = VERBS.includes(call.name) ? [call.name] : file.texts(call.option('methods'));
  const middleware = providersIn(file, call.option('dependencies'));
  if (router)
    file.route({
      rule: 'fastapi',
      router,
      methods: listed.length > 0 ? listed : ['GET'],
      path: file.text(call.arg(0, 'path')),
      names: [file.text(call.option('name')) || (file.codeOf(handler)?.name ?? '')],
      handler,
      middleware,
      place: call.place,
    });
}

function linkDependencies(file: FileView, decl: Decl): void {
  const providers = decl.params.flatMap(({ type, value }) => [...providersIn(file, type), ...providersIn(file, value)]);
  if (providers.length === 0) return;
  file.send(
    new Call(providers[0] as Expr, file.placeOf(decl), decl.symbol),
    `depends ${idOfDecl(decl)}`,
    'injected-provider',
  );
  file.receive(`depends ${idOfDecl(decl)}`, ...providers);
}

const prefixKey = (type: Decl): string => `fastapi prefix of ${idOfDecl(type)}`;

/** A subclass of APIRouter has the prefix that it passes to its base, and then the one that it is given. */
function readSubclass(file: FileView, call: Call): void {
  const heir = call.name === '__init__' && call.receiver?.kind === 'super' ? call.receiver.decl : undefined;
  if (heir && file.inherits(heir, routers.origin)) {
    const passed = call.option('prefix');
    const parts = passed?.kind === 'concat' || passed?.kind === 'binary' ? passed.operands : [passed];
    const last = parts.at(-1);
    const isGiven = last?.kind === 'param' && last.decl?.params[last.slot]?.name === 'prefix';
    const own = (isGiven ? parts.slice(0, -1) : parts).map((part) => file.text(part));
    file.emit({ kind: 'setting', key: prefixKey(heir), value: own.join('') });
  }
  const type = /^[A-Z]/.test(call.name) ? file.classNamedBy(call.callee) : undefined;
  if (!type || !file.inherits(type, routers.origin)) return;
  const init = file.calleeOf(call.expr);
  const position = init?.params.findIndex(({ name }) => name === 'prefix') ?? -1;
  const given = call.arg(position, 'prefix') ?? init?.params[position]?.value;
  const inherited = file.resolver.hierarchyOf(type).layers.map((layer) => settingPart(prefixKey(layer.type.decl), ''));
  declareRouter(file, call, inherited.reverse().join('') + file.text(given));
}

function declareRouter(file: FileView, call: Call, prefix: string): void {
  const router = idOfCall(call.expr);
  const targets = file.addressesOf(providersIn(file, call.option('dependencies')));
  file.emit({ kind: 'prefix', router, prefix });
  file.emit({ kind: 'middleware', router, path: '', targets });
}

export const fastapi: Framework = {
  families: ['python'],
  routers,
  decorators: each([...VERBS, 'api_route', 'websocket'], (decorator, decl, file) => declare(file, decorator, decl)),
  calls: {
    add_api_route: (call, file) => declare(file, call, call.arg(1, 'endpoint')),
    ...each(['APIRouter', 'FastAPI'], (call, file) => {
      if (routers.origin.test(file.origin(call.callee))) declareRouter(file, call, file.text(call.option('prefix')));
    }),
    include_router(call, file) {
      const child = call.arg(0, 'router');
      // Only an application or a router has this method, whether or not its type is known.
      const parent = routerOf(file, call.receiver, routers) ?? {
        id: (call.receiver && idOfRouter(file, call.receiver, routers)) ?? '',
        alone: 'root',
      };
      mount(
        file,
        parent,
        child && idOfRouter(file, child, routers),
        file.text(call.option('prefix')),
        providersIn(file, call.option('dependencies')),
      );
    },
    mount(call, file) {
      const parent = routerOf(file, call.receiver, routers);
      if (parent) mount(file, parent, routerOf(file, call.arg(1, 'app'), routers)?.id, file.text(call.arg(0, 'path')));
    },
  },
  file(file) {
    if (!file.uses(routers.module)) return;
    for (const call of file.calls) readSubclass(file, call);
    for (const { decl } of file.body.declared) if (isFunction(decl)) linkDependencies(file, decl);
  },
};
