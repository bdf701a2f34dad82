// ASP.NET Core: controllers, minimal APIs, Razor Pages and the service container.
import { type Router, settingPart } from '../../facts/fragments.js';
import { type Decl, DeclFlag } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import { type FileView, ROOT } from '../core/file-view.js';
import { capitalised, each, type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { linkProvider } from '../core/injection.js';
import { idOfArgument, idOfCall, idOfDecl, mount, routerOf } from '../core/routers.js';

const routers: RouterStyle = {
  module: /WebApplication|IEndpointRouteBuilder|RouteGroupBuilder/,
  origin:
    /^([\w.]*\.)?(WebApplication(\.Create(Slim)?Builder\(\)\.Build\(\)|\.Create\(\))?|IEndpointRouteBuilder|RouteGroupBuilder)(\.\w+\(\))*$/,
  root: /WebApplication|IEndpointRouteBuilder/,
  groups: ['MapGroup'],
};
const VERB_ATTRIBUTES = VERBS.map((verb) => `Http${capitalised(verb)}`);
const CONVENTION = 'aspnet conventional route';

/** These methods exist on nothing else, so a receiver of unknown type, as in `UseEndpoints(e => ...)`, is the application. */
const routerAt = (file: FileView, call: Call): Router => routerOf(file, call.receiver, routers) ?? ROOT;
const templateOf = (file: FileView, attribute: Call): string | undefined =>
  attribute.arg(0, 'template') && file.text(attribute.arg(0, 'template'));

function readAction(file: FileView, controller: Decl, action: Decl, outer: (name: string) => Call[]): void {
  const verbs = file.decoratorsOf(action, ...VERB_ATTRIBUTES);
  const methodOf = (verb: Call): string => verb.name.slice('Http'.length);
  const untemplated = verbs.filter((verb) => templateOf(file, verb) === undefined).map(methodOf);
  const methods = untemplated.length > 0 ? untemplated : ['ANY'];
  const routes = [
    ...verbs.flatMap((verb) =>
      templateOf(file, verb) === undefined ? [] : [{ methods: [methodOf(verb)], template: templateOf(file, verb) }],
    ),
    ...file.decoratorsOf(action, 'Route').map((route) => ({ methods, template: templateOf(file, route) })),
  ];
  if (routes.length === 0 || (untemplated.length > 0 && file.decoratorsOf(action, 'Route').length === 0))
    routes.push({ methods, template: undefined });
  const tokens: Record<string, string> = {
    controller: controller.name.replace(/Controller$/, ''),
    action: file.text(file.decoratorsOf(action, 'ActionName')[0]?.args[0]) || action.name.replace(/Async$/, ''),
    area: file.text(outer('Area')[0]?.args[0]),
  };
  const prefixes = outer('Route').map((route) => templateOf(file, route));
  for (const { methods: verbsOfRoute, template } of routes) {
    for (const prefix of prefixes.length > 0 && !/^~?\//.test(template ?? '') ? prefixes : [undefined]) {
      const conventional = `${settingPart(CONVENTION, '')}/[area]/[controller]/[action]`;
      const written =
        prefix === undefined && template === undefined
          ? conventional
          : [prefix, template?.replace(/^~/, '')].filter(Boolean).join('/');
      const path = written
        .replace(/\[(controller|action|area)\]/gi, (_, token: string) => tokens[token.toLowerCase()] ?? '')
        .replace(/\/+/g, '/');
      file.route({
        rule: 'aspnet',
        router: ROOT,
        methods: verbsOfRoute,
        path,
        handler: action,
        place: file.placeOf(action.unit === file.unit ? action : controller),
      });
    }
  }
}

function readClass(file: FileView, type: Decl): void {
  const holders = file.resolver.hierarchyOf(type).layers.flatMap((layer) => layer.holders);
  const bases = file.basesOf(type);
  const [, area, page] = /(?:^|\/)(?:Areas\/([^/]+)\/)?Pages\/(.*)\.cshtml\.cs$/.exec(file.path) ?? [];
  const methods = holders
    .flatMap((holder) => file.resolver.project.allMembers(holder))
    .filter(
      (member) => member.kind === 'method' && !member.has(DeclFlag.Private | DeclFlag.Static | DeclFlag.Abstract),
    );
  if (page !== undefined && bases.some((base) => base.endsWith('PageModel'))) {
    const path = [area, page.replace(/(^|\/)Index$/, '')].filter(Boolean).join('/');
    file.route({
      rule: 'razor-pages',
      router: ROOT,
      methods: ['PAGE'],
      path,
      handler: type,
      also: methods.filter(({ name }) => /^On[A-Z]/.test(name)),
      place: file.placeOf(type),
    });
    return;
  }
  const outer = (name: string): Call[] =>
    holders.map((holder) => file.decoratorsOf(holder, name)).find((found) => found.length > 0) ?? [];
  const isController = outer('ApiController').length > 0 || bases.some((base) => /(^|\.)Controller(Base)?$/.test(base));
  const isFirst = (method: Decl): boolean =>
    !methods.some(
      (other) =>
        other.name === method.name &&
        other.params.length === method.params.length &&
        holders.indexOf(other.parent as Decl) < holders.indexOf(method.parent as Decl),
    );
  for (const action of methods.filter(isFirst)) {
    const isMarked = file.decoratorsOf(action, 'Route', ...VERB_ATTRIBUTES).length > 0;
    const isHidden = file.decoratorsOf(action, 'NonAction').length > 0 || /^(OnAction|Dispose)/.test(action.name);
    if ((isController || isMarked) && !isHidden) readAction(file, type, action, outer);
  }
}

/** The resolver cannot tell that an extension applies to a value that came out of the framework. */
function followExtension(file: FileView, call: Call): void {
  const router = routerOf(file, call.receiver, routers);
  if (!router || file.calleeOf(call.expr)) return;
  const extension = file.resolver
    .rules(file)
    .extensionsInSight?.(file.resolver, call.callee)
    .flat()
    .find(({ owner }) => routers.origin.test(file.origin(owner)));
  if (!extension) return;
  mount(file, router, idOfArgument(file, extension, -1), '');
  file.send(call, `extension ${idOfDecl(extension)}`, 'router-extension');
  file.receive(`extension ${idOfDecl(extension)}`, extension);
}

export const aspnet: Framework = {
  families: ['dotnet'],
  routers,
  calls: {
    ...each(
      ['Map', 'MapMethods', ...['get', 'post', 'put', 'patch', 'delete'].map((verb) => `Map${capitalised(verb)}`)],
      (call, file) => {
        const [path, handler] = [call.arg(0, 'pattern'), call.option('handler') ?? call.args.at(-1)];
        if (
          call.all.length < 2 ||
          file.calleeOf(call.expr) ||
          (call.name === 'Map' && !routerOf(file, call.receiver, routers))
        )
          return;
        const methods =
          call.name === 'MapMethods' ? file.texts(call.args[1]) : [call.name.slice('Map'.length) || 'ANY'];
        file.route({
          rule: 'aspnet',
          router: routerAt(file, call),
          methods,
          path: file.text(path),
          handler,
          place: call.place,
        });
      },
    ),
    MapGroup: (call, file) => mount(file, routerAt(file, call), idOfCall(call.expr), file.text(call.arg(0, 'prefix'))),
    MapControllerRoute(call, file) {
      const [, prefix] = /^([^{]*)\{controller/.exec(file.text(call.arg(1, 'pattern'))) ?? [];
      if (prefix !== undefined) file.emit({ kind: 'setting', key: CONVENTION, value: prefix });
    },
    ...each(
      ['Scoped', 'Transient', 'Singleton'].flatMap((life) => [`Add${life}`, `TryAdd${life}`, `AddKeyed${life}`]),
      (call, file) => {
        const [token, given] = [...call.typeArguments, ...call.args].map((expr) => file.codeOf(expr));
        const provider = given?.kind === 'lambda' ? file.codeOf(given.value) : given;
        if (provider) linkProvider(file, token, provider, call.place);
      },
    ),
  },
  file(file) {
    const isMarked = (decl: Decl): boolean =>
      file.decoratorsOf(decl, 'ApiController', 'Route', ...VERB_ATTRIBUTES).length > 0;
    const mayServe = (decl: Decl): boolean =>
      decl.name.endsWith('Controller') ||
      file.path.endsWith('.cshtml.cs') ||
      isMarked(decl) ||
      file.resolver.project.allMembers(decl).some(isMarked);
    for (const { decl } of file.body.declared) {
      if (
        decl.kind === 'class' &&
        !decl.has(DeclFlag.Abstract) &&
        mayServe(decl) &&
        file.links.canonical(decl) === decl
      )
        readClass(file, decl);
    }
    if ([...file.links.outside].some((origin) => routers.module.test(origin)))
      for (const call of file.calls) followExtension(file, call);
  },
};
