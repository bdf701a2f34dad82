import { type Router, UNKNOWN_PART } from '../../facts/fragments.js';
import type { Expr } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView, Handler } from '../core/file-view.js';
import { each, type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfParam, idOfRouter, mount, mountParameter, routerOf } from '../core/routers.js';

const routers: RouterStyle = {
  module: /^fastify$/,
  origin: /^fastify(\.default|\.fastify)?(\(\)|\.FastifyInstance)(\.\w+\(\))*$/,
  root: /^fastify(\.default|\.fastify)?\(\)/,
  groups: [],
};
const HOOKS = ['onRequest', 'preParsing', 'preValidation', 'preHandler'];

/** A plugin's first parameter is a router if the plugin is registered. */
function routerAt(file: FileView, receiver: Expr | undefined): Router | undefined {
  const known = routerOf(file, receiver, routers);
  const id = known || !receiver ? undefined : idOfRouter(file, receiver, routers);
  const base = id?.endsWith('(0)') && receiver ? file.follow(receiver) : undefined;
  return (
    known ??
    (id !== undefined && base
      ? { id, alone: base.decl?.params[0]?.name === 'fastify' ? 'unknown' : 'nothing' }
      : undefined)
  );
}

function declare(
  file: FileView,
  call: Call,
  methods: string[],
  path: string,
  handler: Handler,
  options: Expr | undefined,
): void {
  const router = handler && /^[/*{]|^$/.test(path) ? routerAt(file, call.receiver) : undefined;
  if (!router) return;
  const middleware = HOOKS.flatMap((hook): Handler[] =>
    file.field(options, hook) ? file.items(file.field(options, hook)) : [file.entry(options, hook)],
  );
  file.route({ rule: 'fastify', router, methods, path, handler, middleware, place: call.place });
  // What `@fastify/autoload` loads takes the folders below its directory as a prefix.
  const below = /^(.*?\broutes)\/(.*?)\/?[^/]*$/.exec(file.path);
  if (!below || router.alone === 'root') return;
  const prefix = below[2]?.replace(/(^|\/)_/g, '$1:') ?? UNKNOWN_PART;
  file.emit({
    kind: 'mount',
    parent: { id: `autoload ${below[1]}`, alone: 'nothing' },
    child: router.id,
    prefix,
    isWeak: true,
  });
}

function register(call: Call, file: FileView): void {
  const router = routerAt(file, call.receiver);
  const [plugin, options] = call.args;
  if (!router || !plugin) return;
  const value = file.follow(plugin);
  // `fastify-plugin` keeps a plugin in its parent's scope, prefix and all.
  const isShared = isCall(value) && file.origin(new Call(value).callee).startsWith('fastify-plugin');
  const prefix = isShared
    ? ''
    : file.text(file.field(options, 'prefix') ?? file.field(file.field(options, 'options'), 'prefix'));
  if (/^@fastify\/autoload/.test(file.origin(plugin))) {
    const folder = file.path.replace(/[^/]*$/, 'routes');
    const dir = file.field(options, 'dir');
    if (dir && file.follow(dir).operands.some(({ text }) => text.endsWith('routes')))
      mount(file, router, `autoload ${folder}`, prefix);
    return;
  }
  const imported =
    value.kind === 'operator' && value.text === 'promise' ? file.declsOf(value.operands[0])[0] : undefined;
  const code = imported ? file.exported('default', '', imported.unit.path) : isShared ? new Call(value).args[0] : value;
  if (imported && code && !('operands' in code)) mount(file, router, idOfParam(code, 0), prefix);
  else mountParameter(file, router, code, prefix);
}

export const fastify: Framework = {
  families: ['javascript'],
  routers,
  calls: {
    ...each([...VERBS, 'all'], (call, file) => {
      const [path, second, third] = call.args;
      if (second)
        declare(file, call, [call.name], file.text(path), third ?? file.entry(second, 'handler') ?? second, second);
    }),
    route(call, file) {
      const [options] = call.args;
      const path = file.field(options, 'url') ?? file.field(options, 'path');
      if (path)
        declare(
          file,
          call,
          file.texts(file.field(options, 'method')),
          file.text(path),
          file.entry(options, 'handler'),
          options,
        );
    },
    register,
    addHook(call, file) {
      const router = HOOKS.includes(file.text(call.args[0])) ? routerAt(file, call.receiver) : undefined;
      if (router)
        file.emit({ kind: 'middleware', router: router.id, path: '', targets: file.addressesOf(call.args.slice(1)) });
    },
  },
};
