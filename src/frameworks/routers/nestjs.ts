import { type Router, settingPart, UNKNOWN_PART } from '../../facts/fragments.js';
import { type Decl, type Expr, isFunction } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { capitalised, each, type Framework, VERBS } from '../core/framework.js';
import { linkProvider } from '../core/injection.js';
import { idOfDecl, mount } from '../core/routers.js';

const isNest = (file: FileView, { callee }: Call): boolean => file.origin(callee).startsWith('@nestjs/');
const application = (file: FileView): Router => ({ id: `nest ${file.homeWith('package.json') ?? ''}`, alone: 'root' });
const GUARDS = ['UseGuards', 'UseInterceptors', 'UsePipes'];

function route(decorator: Call, decl: Decl, file: FileView): void {
  const [controller] = file.decoratorsOf(decl.parent, 'Controller');
  if (!controller || !decl.parent || !isNest(file, decorator)) return;
  const app = application(file);
  const [options] = controller.args;
  const isObject = options !== undefined && file.follow(options).decl?.kind === 'object';
  const prefixes = file.texts(isObject ? file.field(options, 'path') : options);
  const version =
    file.decoratorsOf(decl, 'Version')[0]?.args[0] ?? (isObject ? file.field(options, 'version') : undefined);
  const middleware = [decl.parent, decl].flatMap((guarded) =>
    file.decoratorsOf(guarded, ...GUARDS).flatMap(({ args }) => args),
  );
  for (const number of version ? file.texts(version) : [undefined]) {
    const router: Router = { id: `${idOfDecl(decl.parent)} ${number}`, alone: 'root' };
    const segment =
      number === undefined
        ? settingPart(`${app.id} default version`, '')
        : number === UNKNOWN_PART
          ? ''
          : settingPart(`${app.id} versions`) + number;
    file.emit({
      kind: 'mount',
      parent: app,
      child: `${router.id} versioned`,
      prefix: segment,
      when: `${app.id} versions`,
    });
    // A module may be given a path of its own; see `register`.
    const module: Router = { id: `${router.id} versioned`, alone: 'root' };
    mount(file, module, router.id, settingPart(`nest path of ${idOfDecl(decl.parent)}`, ''));
    for (const prefix of prefixes.length > 0 ? prefixes : ['']) {
      for (const path of decorator.args[0] ? file.texts(decorator.args[0]) : ['']) {
        const methods = [decorator.name === 'Sse' ? 'GET' : decorator.name];
        file.route({
          rule: 'nestjs',
          router,
          methods,
          path: [prefix, path].filter(Boolean).join('/').replace(/\/+/g, '/'),
          handler: decl,
          middleware,
          place: decorator.place,
        });
      }
    }
  }
}

/** `RouterModule.register([{ path, module, children }])`. */
function registerModules(file: FileView, list: Expr | undefined, above: string, depth: number): void {
  for (const entry of depth < 8 ? file.items(list) : []) {
    const path = `${above}/${file.text(file.field(entry, 'path'))}`;
    const [metadata] = file.decoratorsOf(file.codeOf(file.field(entry, 'module') ?? entry), 'Module');
    for (const controller of file
      .items(file.field(metadata?.args[0], 'controllers'))
      .flatMap((item) => file.codeOf(item) ?? [])) {
      file.emit({ kind: 'setting', key: `nest path of ${idOfDecl(controller)}`, value: path });
    }
    registerModules(file, file.field(entry, 'children'), path, depth + 1);
  }
}

function provide(decorator: Call, _: Decl, file: FileView): void {
  for (const provider of isNest(file, decorator) ? file.items(file.field(decorator.args[0], 'providers')) : []) {
    const token = file.field(provider, 'provide');
    const given = ['useClass', 'useExisting', 'useFactory']
      .map((key) => file.codeOf(file.entry(provider, key)))
      .find(Boolean);
    if (token && given) linkProvider(file, file.declsOf(token)[0], given, decorator.place);
    if (token && given) file.receive(`nest token ${tokenOf(file, token)}`, given);
  }
}

function tokenOf(file: FileView, token: Expr): string {
  const [decl] = file.declsOf(token);
  return decl && !file.isText(token) ? idOfDecl(decl) : file.text(token);
}

export const nestjs: Framework = {
  families: ['javascript'],
  decorators: {
    ...each([...VERBS, 'all', 'sse'].map(capitalised), route),
    Module: provide,
    Inject(decorator, _, file) {
      if (decorator.args[0] && isNest(file, decorator))
        file.send(decorator, `nest token ${tokenOf(file, decorator.args[0])}`, 'injected-provider');
    },
    OnEvent(decorator, decl, file) {
      if (isNest(file, decorator))
        for (const name of file.texts(decorator.args[0])) file.receive(`event @nestjs/event-emitter ${name}`, decl);
    },
  },
  calls: {
    setGlobalPrefix({ args: [prefix, options] }, file) {
      const except = file
        .items(file.field(options, 'exclude'))
        .map((entry) => file.text(file.field(entry, 'path') ?? entry));
      file.emit({ kind: 'prefix', router: application(file).id, prefix: file.text(prefix), except });
    },
    enableVersioning({ args: [options] }, file) {
      const [type, written, fallback] = ['type', 'prefix', 'defaultVersion'].map((key) => file.field(options, key));
      if (type && type.text !== 'URI') return;
      const [key, prefix] = [application(file).id, written ? file.text(written).replace(/^false$/, '') : 'v'];
      file.emit({ kind: 'setting', key: `${key} versions`, value: prefix });
      const [number] = file.texts(fallback);
      if (number && number !== UNKNOWN_PART)
        file.emit({ kind: 'setting', key: `${key} default version`, value: prefix + number });
    },
    register(call, file) {
      if (call.receiver?.text === 'RouterModule' && isNest(file, call)) registerModules(file, call.args[0], '', 0);
    },
    registerAs(call, file) {
      const factory = isNest(file, call) ? file.codeOf(call.args[1]) : undefined;
      const values = factory && isFunction(factory) ? factory.value?.decl : undefined;
      for (const { name, value } of values ? file.resolver.project.allMembers(values) : []) {
        const text = file.text(value);
        if (value && /prefix|path|base/i.test(name))
          file.emit({ kind: 'setting', key: `nest config ${file.text(call.args[0])}.${name}`, value: text });
      }
    },
  },
  text(expr, file) {
    const call = isCall(expr) ? new Call(expr) : undefined;
    // The service is mostly taken from the application, which leaves its type unknown.
    const isConfig = call && /^get(OrThrow)?$/.test(call.name) && /^@nestjs\//.test(file.origin(call.receiver));
    return isConfig ? settingPart(`nest config ${call.args[0]?.text}`) : undefined;
  },
};
