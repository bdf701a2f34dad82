import { namedPart, type Router } from '../../facts/fragments.js';
import { singular } from '../../facts/inflection.js';
import { folderOf, joinPath } from '../../facts/published.js';
import { type Decl, type Expr, enclosing, isClassLike, Space } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView, Handler } from '../core/file-view.js';
import { each, type Framework, VERBS } from '../core/framework.js';
import { idOfCall, mount } from '../core/routers.js';

const ACTIONS = [
  ['index', ['GET'], false, ''],
  ['create', ['GET'], false, '/create'],
  ['store', ['POST'], false, ''],
  ['show', ['GET'], true, ''],
  ['edit', ['GET'], true, '/edit'],
  ['update', ['PUT', 'PATCH'], true, ''],
  ['destroy', ['DELETE'], true, ''],
] as const;

const fileRouter = (path: string): Router => ({ id: `laravel ${path}`, alone: 'root' });
const isRoute = (file: FileView, call: Call): boolean =>
  /^(Illuminate\.Support\.Facades\.)?Route\.|^Illuminate\.Routing\.Router\./.test(file.origin(call.callee));

/** The calls of `group` around a call, innermost first. */
function groupsAround(call: Call): Call[] {
  const closure = enclosing(
    call.expr.decl,
    ({ context }) => context?.operands[0] !== undefined && new Call(context.operands[0]).name === 'group',
  );
  const group = closure?.context?.operands[0] && new Call(closure.context.operands[0]);
  return group ? [group, ...groupsAround(group)] : [];
}

function routerAround(file: FileView, call: Call): Router {
  const [group] = groupsAround(call);
  if (group) return { id: idOfCall(group.expr), alone: 'root' };
  // Unless a provider says otherwise, routes/api.php is served below /api.
  if (/(^|\/)routes\/api\.php$/.test(file.path))
    file.emit({ kind: 'mount', parent: fileRouter(''), child: fileRouter(file.path).id, prefix: 'api', isWeak: true });
  return fileRouter(file.path);
}

/** An attribute of a group or a route: set by a call in its chain, or in `group`'s array. */
function attribute(file: FileView, call: Call, name: string): Expr | undefined {
  const setter = [...file.chainOf(call), ...file.chainedTo(call)].find((link) => link.name === name);
  return (
    setter?.args[0] ?? (call.name === 'group' && call.args.length > 1 ? file.field(call.args[0], name) : undefined)
  );
}

function classNamed(file: FileView, call: Call, name: string): Decl | undefined {
  const spaces = groupsAround(call)
    .flatMap((group) => file.texts(attribute(file, group, 'namespace')))
    .reverse();
  for (const words of [[name], ['App\\Http\\Controllers', ...spaces, name], [...spaces, name]].map((parts) =>
    parts.join('\\').split('\\').filter(Boolean),
  )) {
    const found = file.resolver.packageMember(words.slice(0, -1).join('.'), words.at(-1) ?? '', Space.Type, file.unit);
    if (found?.tag === 'named') return found.decls[0];
  }
  return undefined;
}

const controllerOf = (file: FileView, call: Call, expr: Expr | undefined): Decl | undefined =>
  file.isText(expr) ? classNamed(file, call, file.text(expr)) : file.codeOf(expr);

function handlerOf(file: FileView, call: Call, written: Expr | undefined): Handler {
  const action = file.field(written, 'uses') ?? written;
  const [first, second] = file.items(action);
  const [text = '', afterAt] = file.isText(first) ? file.text(first).split('@') : [];
  const shared = groupsAround(call)
    .map((group) => attribute(file, group, 'controller'))
    .find(Boolean);
  const isMethodAlone = shared && text && afterAt === undefined && !second;
  const type = isMethodAlone
    ? controllerOf(file, call, shared)
    : text
      ? classNamed(file, call, text)
      : file.codeOf(first);
  return type && isClassLike(type)
    ? file.memberOf(type, isMethodAlone ? text : (afterAt ?? (second ? file.text(second) : '__invoke')))
    : type;
}

const middlewareOf = (file: FileView, call: Call): Handler[] =>
  file
    .items(attribute(file, call, 'middleware'))
    .flatMap((item) => file.codeOf(item) ?? [])
    .map((code) => file.memberOf(code, 'handle') ?? code);

function declare(
  file: FileView,
  call: Call,
  methods: readonly string[],
  path: string,
  handler: Handler,
  name = file.text(attribute(file, call, 'name')),
): void {
  const prefix = file.text(attribute(file, call, 'prefix'));
  const whole = [prefix, path]
    .map((part) => part.replace(/^\/|\/$/g, ''))
    .filter(Boolean)
    .join('/');
  file.route({
    rule: 'laravel',
    router: routerAround(file, call),
    methods,
    path: whole,
    names: [name],
    handler,
    middleware: middlewareOf(file, call),
    place: call.place,
  });
}

function resource(file: FileView, call: Call, name: string, written: Expr | undefined): void {
  const chain = file.chainedTo(call);
  const listed = (word: string): string[] =>
    [...chain.flatMap((link) => (link.name === word ? link.args : [])), file.field(call.args[2], word)].flatMap((arg) =>
      file.texts(arg),
    );
  const [only, except] = [
    listed('only'),
    [...listed('except'), ...(call.name.startsWith('api') ? ['create', 'edit'] : [])],
  ];
  const keyed = (part: string): string => `${part}/{${singular(part.replace(/.*\//, '')).replaceAll('-', '_')}}`;
  const parts = name.split('.');
  const own = parts.pop() ?? '';
  const collection = [...parts.map(keyed), own].join('/');
  const member = [...(chain.some((link) => link.name === 'shallow') ? [] : parts), own].map(keyed).join('/');
  const controller = controllerOf(file, call, written);
  const names = attribute(file, call, 'names') ?? file.field(call.args[2], 'names');
  const stem = file.isText(names) ? file.text(names) : name.replace(/.*\//, '');
  const nameOf = (action: string): string => file.text(file.field(names, action)) || `${stem}.${action}`;
  for (const [action, methods, isMember, tail] of ACTIONS) {
    const handler = controller && file.memberOf(controller, action);
    if ((only.length === 0 || only.includes(action)) && !except.includes(action) && (handler || !controller))
      declare(file, call, methods, (isMember ? member : collection) + tail, handler, nameOf(action));
  }
}

/** The file that `base_path('routes/x.php')` or `__DIR__ . '/x.php'` names. */
function fileNamed(file: FileView, written: Expr | undefined): string | undefined {
  const value = written && file.follow(written);
  if (!value || value.kind === 'decl') return undefined;
  const home = isCall(value) ? file.path.replace(/(^|\/)(app|bootstrap|routes)\/.*/, '') : folderOf(file.path);
  return joinPath(home, file.text(isCall(value) ? new Call(value).args[0] : value));
}

const ifRoute =
  (read: (call: Call, file: FileView) => void) =>
  (call: Call, file: FileView): void => {
    if (isRoute(file, call)) read(call, file);
  };

export const laravel: Framework = {
  families: ['php'],
  text(expr, file) {
    const call = isCall(expr) ? new Call(expr) : undefined;
    if (!call || !/^(route|url)$/.test(call.name) || !/^(route|url|.*URL\.route)$/.test(file.origin(call.callee)))
      return undefined;
    const text = file.text(call.arg(0, 'name', 'path'));
    return call.name === 'route' ? namedPart(text) : `/${text.replace(/^\//, '')}`;
  },
  calls: {
    ...each(
      [...VERBS, 'any'],
      ifRoute((call, file) =>
        declare(file, call, [call.name], file.text(call.args[0]), handlerOf(file, call, call.args[1])),
      ),
    ),
    match: ifRoute((call, file) =>
      declare(file, call, file.texts(call.args[0]), file.text(call.args[1]), handlerOf(file, call, call.args[2])),
    ),
    ...each(
      ['resource', 'apiResource'],
      ifRoute((call, file) => resource(file, call, file.text(call.args[0]), call.args[1])),
    ),
    ...each(
      ['resources', 'apiResources'],
      ifRoute((call, file) => {
        for (const entry of file.items(call.args[0])) resource(file, call, entry.text, entry);
      }),
    ),
    group: ifRoute((call, file) => {
      const path = fileNamed(file, call.args.at(-1));
      mount(
        file,
        routerAround(file, call),
        path === undefined ? idOfCall(call.expr) : fileRouter(path).id,
        file.text(attribute(file, call, 'prefix')),
        middlewareOf(file, call),
        file.text(attribute(file, call, 'name') ?? attribute(file, call, 'as')),
      );
    }),
    require(call, file) {
      const [loaded] = /(^|\/)routes\//.test(file.path) ? file.declsOf(call.args[0]) : [];
      if (loaded) mount(file, routerAround(file, call), fileRouter(loaded.unit.path).id, '');
    },
    withRouting(call, file) {
      const prefix = call.option('apiPrefix') ? file.text(call.option('apiPrefix')) : 'api';
      for (const path of file.items(call.option('api')).flatMap((item) => fileNamed(file, item) ?? []))
        mount(file, fileRouter(''), fileRouter(path).id, prefix);
    },
  },
};
