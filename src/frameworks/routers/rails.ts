import { operand } from '../../facts/expressions.js';
import { NAMESPACE_PART, namedPart, type Router, UNKNOWN_PART } from '../../facts/fragments.js';
import { plural, singular } from '../../facts/inflection.js';
import { baseNameOf } from '../../facts/published.js';
import { type Decl, type Expr, isClassLike, Space } from '../../facts/vocabulary.js';
import { Call, isCall } from '../core/call.js';
import { type FileView, ROOT } from '../core/file-view.js';
import { capitalised, type Framework, VERBS } from '../core/framework.js';
import { mount } from '../core/routers.js';

type Level = 'member' | 'collection';

/** What the blocks around a line of the routes file have set. */
interface Scope {
  path: string;
  module: string;
  controller: string;
  /** Directly inside `resources`: the paths and names of its collection and of one member. */
  resource?: Record<Level, { path: string; name: string }>;
  /** Inside `member` or `collection`. */
  level?: Level;
  /** What the names of routes start with. */
  name: string;
  shallowName: string;
  shallowPath: string;
  isShallow: boolean;
}

const ACTIONS = [
  ['index', 'GET', false, ''],
  ['create', 'POST', false, ''],
  ['new', 'GET', false, 'new'],
  ['edit', 'GET', true, 'edit'],
  ['show', 'GET', true, ''],
  ['update', 'PATCH', true, ''],
  ['update', 'PUT', true, ''],
  ['destroy', 'DELETE', true, ''],
] as const;
const DEEPEST = 24;
const MOST_SPELLINGS = 16;
const ROUTES_FILE = /(^|\/)config\/routes(\/.+)?\.rb$/;

const join = (...parts: string[]): string =>
  parts
    .map((part) => part.replace(/^\/|\/$/g, ''))
    .filter(Boolean)
    .join('/');
const camelised = (word: string): string => word.split('_').map(capitalised).join('');
const underscored = (...parts: (string | undefined)[]): string =>
  parts.filter(Boolean).join('_').replace(`${NAMESPACE_PART}_`, NAMESPACE_PART);
/** A file that is drawn is read once for each module that it may be drawn in. */
const drawnRouter = (path: string, module: string): Router => ({ id: `rails ${path} in ${module}`, alone: 'nothing' });
const NOWHERE = drawnRouter('', '');
const blockOf = (call: Call): Decl | undefined => call.option('&')?.decl;

class RoutesFile {
  private readonly inBlock = new Map<Decl | undefined, Call[]>();
  private readonly concerns = new Map<string, Decl | undefined>();
  private depth = 0;
  /** Those that the file names, with their modules. */
  readonly controllers = new Set<string>();

  constructor(
    private readonly file: FileView,
    private readonly router: Router,
  ) {
    for (const call of file.calls)
      this.inBlock.set(call.expr.decl, [...(this.inBlock.get(call.expr.decl) ?? []), call]);
  }

  read(block: Decl | undefined, scope: Scope): void {
    if (!block || this.depth++ > DEEPEST) return;
    for (const call of this.inBlock.get(block) ?? []) this.file.inEachRound(call, () => this.readCall(call, scope));
    this.depth--;
  }

  private text(call: Call, label: string): string | undefined {
    return call.option(label) && this.file.text(call.option(label));
  }

  private controllerNamed(scope: Scope, name: string): Decl | undefined {
    const words = (name.startsWith('/') ? join(name) : join(scope.module, name)).split('/').map(camelised);
    const { resolver, unit } = this.file;
    // An inflection may make an acronym of any word, as in API.
    const spellings = words
      .slice(0, -1)
      .reduceRight<string[][]>(
        (tails, word) =>
          [...new Set([word, word.toUpperCase()])]
            .flatMap((own) => tails.map((tail) => [own, ...tail]))
            .slice(0, MOST_SPELLINGS),
        [words.slice(-1)],
      );
    const found = spellings.map((parts) =>
      resolver.packageMember(parts.slice(0, -1).join('.'), `${parts.at(-1)}Controller`, Space.Type, unit),
    );
    return found.flatMap((type) => (type?.tag === 'named' ? type.decls.filter(isClassLike) : []))[0];
  }

  private declare(
    call: Call,
    scope: Scope,
    methods: string[],
    path: string,
    controller: string,
    action: string,
    name: string,
    isImplied = false,
  ): void {
    this.controllers.add(join(scope.module, controller));
    const type = this.controllerNamed(scope, controller);
    const handler = type && this.file.memberOf(this.file.links.canonical(type), action);
    // `resources` implies actions that most controllers leave out.
    if (handler || !isImplied)
      this.file.route({ rule: 'rails', router: this.router, methods, path, names: [name], handler, place: call.place });
  }

  private readVerb(call: Call, scope: Scope): void {
    const { file } = this;
    const pair =
      call.args.length === 0
        ? call.all.find(({ text }) => !/^(to|as|controller|action|via|on|&)$/.test(text))
        : undefined;
    const isRoot = call.name === 'root';
    const written = isRoot ? '' : (pair?.text ?? this.text(call, 'path') ?? file.text(call.args[0]));
    const target = call.option('to') ?? (isRoot ? call.args[0] : pair && operand(pair));
    const [named, action] = target ? file.text(target).split('#') : [];
    const on = this.text(call, 'on');
    const level = on === 'member' || on === 'collection' ? on : scope.level;
    const owner = level && scope.resource?.[level];
    const base = on ? owner?.path : scope.path;
    const implied = (call.args[0] ? file.text(call.args[0]) : written).split('/').filter(Boolean);
    const controller =
      (action !== undefined && named) ||
      this.text(call, 'controller') ||
      scope.controller ||
      implied.slice(0, -1).join('/');
    const methods = call.name === 'match' ? file.texts(call.option('via')) : [isRoot ? 'GET' : call.name];
    const meant =
      action ??
      (named === UNKNOWN_PART ? '' : named) ??
      this.text(call, 'action') ??
      implied.at(-1)?.replaceAll('-', '_') ??
      '';
    const spelled = /^[\w/-]+$/.test(written) ? join(written).replace(/[/-]/g, '_') : '';
    const own = this.text(call, 'as') ?? (isRoot ? 'root' : spelled);
    const isNamed = own !== '' || call.option('as') !== undefined;
    const name = owner ? underscored(own, owner.name) : underscored(scope.name, own);
    this.declare(call, scope, methods, join(base ?? scope.path, written), controller, meant, isNamed ? name : '');
  }

  private readResource(call: Call, outer: Scope, name: string): void {
    const { file } = this;
    const isSingle = call.name === 'resource';
    const scope = {
      ...outer,
      module: join(outer.module, this.text(call, 'module') ?? ''),
      isShallow: outer.isShallow || this.text(call, 'shallow') === 'true',
    };
    const controller = this.text(call, 'controller') ?? (isSingle ? plural(name) : name);
    const [segment, key] = [this.text(call, 'path') ?? name, this.text(call, 'param') ?? 'id'];
    const collection = join(scope.path, segment);
    const stem = scope.isShallow && !isSingle ? join(scope.shallowPath, segment) : collection;
    const member = isSingle ? collection : join(stem, `:${key}`);
    const many = this.text(call, 'as') ?? name;
    const one = isSingle ? many : singular(many);
    const memberName = underscored(scope.isShallow && !isSingle ? scope.shallowName : scope.name, one);
    const collectionName = underscored(scope.name, many, !isSingle && one === many ? 'index' : '');
    const nameOf = (isMember: boolean, tail: string): string => {
      if (isMember) return underscored(tail, memberName);
      return tail ? underscored(tail, scope.name, one) : collectionName;
    };
    const [only, except] = [call.option('only'), file.texts(call.option('except'))];
    for (const [action, method, isMember, tail] of ACTIONS) {
      const isWanted =
        (!only || file.texts(only).includes(action)) && !except.includes(action) && !(isSingle && action === 'index');
      if (isWanted)
        this.declare(
          call,
          scope,
          [method],
          join(isMember ? member : collection, tail),
          controller,
          action,
          nameOf(isMember, tail),
          true,
        );
    }
    const inner = {
      ...scope,
      controller,
      path: isSingle ? collection : join(stem, `:${singular(name)}_${key}`),
      name: memberName,
      level: undefined,
      resource: { collection: { path: collection, name: collectionName }, member: { path: member, name: memberName } },
    };
    for (const block of [
      blockOf(call),
      ...file.texts(call.option('concerns')).map((concern) => this.concerns.get(concern)),
    ])
      this.read(block, inner);
  }

  private draw(name: string, { path, module, name: start }: Scope): void {
    const drawn = this.file.path.replace(ROUTES_FILE, `$1config/routes/${name}.rb`);
    const namespace = start.replace(NAMESPACE_PART, '');
    mount(this.file, this.router, drawnRouter(drawn, module).id, path, [], namespace && `${namespace}_`);
    if (module) mount(this.file, NOWHERE, drawnRouter(drawn, '').id, '');
  }

  private readCall(call: Call, scope: Scope): void {
    const { name, args } = call;
    const [first] = args.map((arg: Expr) => this.file.text(arg));
    const block = blockOf(call);
    if (VERBS.includes(name) || name === 'match' || name === 'root') this.readVerb(call, scope);
    else if (name === 'resources' || name === 'resource')
      for (const arg of args) this.readResource(call, scope, this.file.text(arg));
    else if (name === 'namespace' || name === 'scope') {
      const [path, module] = [
        this.text(call, 'path') ?? first ?? '',
        this.text(call, 'module') ?? (name === 'namespace' ? first : '') ?? '',
      ];
      const controller = this.text(call, 'controller') ?? scope.controller;
      const as = this.text(call, 'as') ?? (name === 'namespace' ? first : '');
      this.read(block, {
        ...scope,
        name: underscored(scope.name, as),
        shallowName: underscored(scope.shallowName, as),
        path: join(scope.path, path),
        shallowPath: join(scope.shallowPath, path),
        module: join(scope.module, module),
        controller,
      });
    } else if (name === 'member' || name === 'collection')
      this.read(block, { ...scope, level: name, path: scope.resource?.[name].path ?? scope.path });
    else if (name === 'draw' && first) this.draw(first, scope);
    else if (name === 'concern') this.concerns.set(first ?? '', block);
    else if (name === 'concerns')
      for (const concern of args.flatMap((arg) => this.file.texts(arg))) this.read(this.concerns.get(concern), scope);
    else if (name !== 'direct' && name !== 'resolve')
      this.read(block, {
        ...scope,
        controller: name === 'controller' ? (first ?? '') : scope.controller,
        isShallow: scope.isShallow || name === 'shallow',
      });
  }
}

/** Gives the controllers that the file names. */
function readRoutes(file: FileView, router: Router, module: string): Set<string> {
  const top = file.resolver.project.members(file.unit.file, '').find(({ kind }) => kind === 'package');
  const routes = new RoutesFile(file, router);
  const names = { name: NAMESPACE_PART, shallowName: NAMESPACE_PART };
  routes.read(top, { path: '', module, controller: '', shallowPath: '', isShallow: false, ...names });
  return routes.controllers;
}

/** The modules in which the project has a controller of this name. */
function modulesWith(file: FileView, controller: string): string[] {
  const tail = `/${controller}_controller.rb`;
  return file.resolver.project
    .filesNamed(baseNameOf(tail))
    .flatMap((path) => (path.endsWith(tail) && /controllers\/(.+)/.exec(path.slice(0, -tail.length))?.[1]) || []);
}

export const rails: Framework = {
  families: ['ruby'],
  file(file) {
    if (!ROUTES_FILE.test(file.path)) return;
    const isDrawn = !file.path.endsWith('config/routes.rb');
    const router = isDrawn ? drawnRouter(file.path, '') : ROOT;
    const controllers = readRoutes(file, router, '');
    if (!isDrawn) return;
    file.emit({ kind: 'mount', parent: ROOT, child: router.id, prefix: '', isWeak: true });
    for (const module of new Set([...controllers].flatMap((controller) => modulesWith(file, controller))))
      readRoutes(file, drawnRouter(file.path, module), module);
  },
  text(expr, file) {
    const [, name] = (isCall(expr) && /^(\w+)_(path|url)$/.exec(new Call(expr).name)) || [];
    return name && !file.calleeOf(expr) ? namedPart(name) : undefined;
  },
};
