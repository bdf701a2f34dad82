// Django's URL patterns, and the routers of Django REST framework.
import { lastName, operand } from '../../facts/expressions.js';
import { namedPart, type Router, settingPart, UNKNOWN_PART } from '../../facts/fragments.js';
import { type Decl, type Expr, enclosing, isClassLike, isFunction, isVariable } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { type Framework, type RouterStyle, VERBS } from '../core/framework.js';
import { idOfCall, idOfDecl, routerOf } from '../core/routers.js';

const restRouters: RouterStyle = {
  module: /^rest_framework/,
  origin: /^rest_framework\w*\.routers\.\w+Router(\(\))?$/,
  root: /./,
  groups: [],
};
const PATTERN = /^django\.(urls|conf\.urls)(\.conf)?\.(path|re_path|url)$/;
const patternsOf = (path: string): Router => ({ id: `urls ${path}`, alone: 'root' });

/** Each action with its method, whether it is about one object, and the bases that supply it. */
const ACTIONS = [
  ['list', 'GET', false, /ListModelMixin|ModelViewSet/],
  ['create', 'POST', false, /CreateModelMixin|\.ModelViewSet/],
  ['retrieve', 'GET', true, /RetrieveModelMixin|ModelViewSet/],
  ['update', 'PUT', true, /UpdateModelMixin|\.ModelViewSet/],
  ['partial_update', 'PATCH', true, /UpdateModelMixin|\.ModelViewSet/],
  ['destroy', 'DELETE', true, /DestroyModelMixin|\.ModelViewSet/],
] as const;

/** By default, the name of the model in `queryset = Model.objects…`. */
function basenameOf(file: FileView, call: Call, queryset: Expr | undefined): string {
  let model = queryset;
  while (model && lastName(model) !== 'objects') model = model.operands[0];
  return file.text(call.arg(2, 'basename')) || (model ? lastName(operand(model)).toLowerCase() : UNKNOWN_PART);
}

function registerViewSet(call: Call, file: FileView): void {
  const router = routerOf(file, call.receiver, restRouters);
  const viewSet = router && file.codeOf(call.arg(1, 'viewset'));
  if (!router || !viewSet || !call.receiver) return;
  file.emit({ kind: 'mount', parent: patternsOf(file.path), child: router.id, prefix: '', isWeak: true, isRaw: true });
  const made = file.follow(call.receiver);
  const slash = isCall(made) && new Call(made).option('trailing_slash')?.text === 'false' ? '' : '/';
  const members = file.membersOf(viewSet);
  const key = file.text((members.get('lookup_url_kwarg') ?? members.get('lookup_field'))?.value) || 'pk';
  const basename = basenameOf(file, call, members.get('queryset')?.value);
  const declare = (methods: string[], isDetail: boolean, tail: string, name: string, handler: Decl): void => {
    const parts = [file.text(call.arg(0, 'prefix')), isDetail ? `<${key}>` : '', tail].filter(Boolean);
    file.route({
      rule: 'django-rest-framework',
      router,
      methods,
      path: parts.length > 0 ? parts.join('/') + slash : '',
      names: [`${basename}-${name}`],
      handler,
      place: call.place,
    });
  };
  for (const [name, method, isDetail, supplier] of ACTIONS) {
    const own = members.get(name);
    if (own || file.basesOf(viewSet).some((base) => supplier.test(base)))
      declare([method], isDetail, '', isDetail ? 'detail' : 'list', own ?? viewSet);
  }
  for (const member of members.values()) {
    // `@other.mapping.patch` serves another method at the path of the action `other`.
    const mapping = file.decoratorsOf(member, ...VERBS).find(({ receiver }) => receiver?.text === 'mapping');
    const owner = (mapping?.receiver && members.get(lastName(operand(mapping.receiver)))) || member;
    for (const action of file.decoratorsOf(owner, 'action')) {
      const methods = mapping ? [mapping.name] : file.texts(action.arg(0, 'methods'));
      declare(
        methods.length > 0 ? methods : ['GET'],
        action.arg(1, 'detail')?.text === 'true',
        file.text(action.option('url_path')) || owner.name,
        file.text(action.option('url_name')) || owner.name.replaceAll('_', '-'),
        member,
      );
    }
  }
}

function restRouterOf(file: FileView, urls: Expr): Router | undefined {
  const value = urls.kind === 'spread' ? operand(urls) : urls;
  return value.kind === 'member' && value.text === 'urls' ? routerOf(file, operand(value), restRouters) : undefined;
}

/** The patterns in a list belong to `home`, and so do those of a router whose `urls` are unpacked or added to it. */
function placeItems(file: FileView, list: Expr, home: Router, homes: Map<Expr, Router>): void {
  for (const item of file.items(list)) {
    const rest = restRouterOf(file, item);
    if (rest) file.emit({ kind: 'mount', parent: home, child: rest.id, prefix: '', isRaw: true });
    else homes.set(item, home);
  }
}

function namespaceOf(file: FileView, include: Call | undefined): string | undefined {
  const [written] = include?.args ?? [];
  const application = written?.kind === 'tuple' && written.text === 'tuple' ? written.operands[1] : undefined;
  const name = file.text(include?.arg(1, 'namespace') ?? application);
  return name ? `${name}:` : undefined;
}

/** What `include(...)` brings: a module's patterns, a router's, a named list, or a list written in place. */
function included(file: FileView, include: Call, homes: Map<Expr, Router>): string | undefined {
  const written = include.args[0];
  const target = written?.kind === 'tuple' && written.text === 'tuple' ? written.operands[0] : written;
  if (!target) return undefined;
  const rest = restRouterOf(file, target);
  if (rest) return rest.id;
  const found = file.isText(target) ? file.resolver.moduleNamed(file.unit, file.text(target)) : undefined;
  const [decl] = found?.tag === 'named' ? found.decls : file.declsOf(target);
  if (decl) return decl.kind === 'file' || decl.name === 'urlpatterns' ? patternsOf(decl.unit.path).id : idOfDecl(decl);
  placeItems(file, target, { id: idOfCall(include.expr), alone: 'root' }, homes);
  return idOfCall(include.expr);
}

/** An admin site of the project's own gives its patterns through `get_urls`. */
function siteUrls(file: FileView, site: Expr): string | undefined {
  const type = file.resolver.valueFrom(site);
  const method = type.tag === 'instance' ? file.memberOf(type.decl, 'get_urls') : undefined;
  return method && idOfDecl(method);
}

function declareView(file: FileView, pattern: Call, router: Router, path: string, view: Expr): void {
  const code = file.codeOf(view);
  const members = code && isClassLike(code) ? file.membersOf(code) : undefined;
  const common = { rule: 'django', router, path, names: [file.text(pattern.arg(3, 'name'))], place: pattern.place };
  const actions = isCall(view) && members ? new Call(view).args[0] : undefined;
  const mapped = VERBS.filter((verb) => file.field(actions, verb));
  for (const verb of mapped)
    file.route({ ...common, methods: [verb], handler: members?.get(file.text(file.field(actions, verb))) ?? code });
  const also = [...VERBS, 'dispatch', '__call__'].map((name) => members?.get(name));
  if (mapped.length === 0)
    file.route({
      ...common,
      methods: ['ANY'],
      handler: code,
      also,
      middleware: code && isFunction(code) ? code.decorators : [],
    });
}

function readPatterns(file: FileView): void {
  const patterns = file.calls.filter(
    ({ name, callee }) => /^(path|re_path|url)$/.test(name) && PATTERN.test(file.origin(callee)),
  );
  const homes = new Map<Expr, Router>();
  for (const { decl } of patterns.length > 0 ? file.body.declared : []) {
    if (!isVariable(decl) || !decl.value) continue;
    if (decl.name === 'app_name')
      file.emit({
        kind: 'prefix',
        router: patternsOf(file.path).id,
        prefix: '',
        namespace: `${file.text(decl.value)}:`,
      });
    if (decl.name === 'urlpatterns') placeItems(file, decl.value, patternsOf(file.path), new Map());
    if (decl.name === 'urlpatterns' || decl.value.kind !== 'tuple') continue;
    file.emit({
      kind: 'mount',
      parent: patternsOf(file.path),
      child: idOfDecl(decl),
      prefix: '',
      isWeak: true,
      isRaw: true,
    });
    placeItems(file, decl.value, { id: idOfDecl(decl), alone: 'root' }, homes);
  }
  // Outer patterns come last among the calls, and say where the inner ones belong.
  for (const pattern of patterns.toReversed()) {
    file.inEachRound(pattern, () => {
      const site = enclosing(pattern.expr.decl, ({ name }) => name === 'get_urls');
      const router =
        homes.get(pattern.expr) ?? (site ? { id: idOfDecl(site), alone: 'unknown' } : patternsOf(file.path));
      const path = file.text(pattern.arg(0, 'route')).replace(/^\^|\$$/g, '');
      const view = pattern.arg(1, 'view');
      const include = view && isCall(view) && new Call(view).name === 'include' ? new Call(view) : undefined;
      const child = include
        ? included(file, include, homes)
        : view?.text === 'urls'
          ? siteUrls(file, operand(view))
          : undefined;
      // `urlpatterns = [path("", include((urlpatterns, "app")))]` names the patterns above it, and not those below.
      if (child === router.id)
        for (const namespace of ['', namespaceOf(file, include)])
          file.emit({ kind: 'prefix', router: child, prefix: '', namespace });
      else if (child)
        file.emit({
          kind: 'mount',
          parent: router,
          child,
          prefix: path,
          isRaw: true,
          namespace: namespaceOf(file, include),
        });
      else if (view && view.text !== 'urls') declareView(file, pattern, router, path, view);
    });
  }
}

export const django: Framework = {
  families: ['python'],
  calls: { register: registerViewSet },
  file(file) {
    if (file.links.outside.has('django')) readPatterns(file);
    for (const { decl } of /(^|\/)settings(\/\w+)?\.py$/.test(file.path) ? file.body.declared : []) {
      if (/^[A-Z_]*(URL|PATH|PREFIX)$/.test(decl.name) && decl.value)
        file.emit({ kind: 'setting', key: `django ${decl.name}`, value: file.text(decl.value) });
    }
  },
  text(expr, file) {
    if (expr.kind === 'member' && file.origin(operand(expr)) === 'django.conf.settings')
      return settingPart(`django ${expr.text}`);
    const call = isCall(expr) ? new Call(expr) : undefined;
    const isReverse =
      call && /^reverse(_lazy)?$/.test(call.name) && /^(django|rest_framework)\./.test(file.origin(call.callee));
    return isReverse ? namedPart(file.text(call.arg(0, 'viewname'))) : undefined;
  },
};
