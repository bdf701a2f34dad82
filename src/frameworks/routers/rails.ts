import { operand } from '../../facts/expressions.js';
import { UNKNOWN_PART } from '../../facts/fragments.js';
import { type Decl, type Expr, isClassLike, Space } from '../../facts/vocabulary.js';
import type { Call } from '../core/call.js';
import { type FileView, ROOT } from '../core/file-view.js';
import { capitalised, type Framework, VERBS } from '../core/framework.js';
import { plural, singular } from '../core/inflection.js';

/** What the blocks around a line of the routes file have set. */
interface Scope {
  path: string;
  module: string;
  controller: string;
  /** Directly inside `resources`: the paths of its collection and of one member. */
  resource?: { collection: string; member: string };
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

const join = (...parts: string[]): string =>
  parts
    .map((part) => part.replace(/^\/|\/$/g, ''))
    .filter(Boolean)
    .join('/');
const camelised = (word: string): string => word.split('_').map(capitalised).join('');
const blockOf = (call: Call): Decl | undefined => call.option('&')?.decl;

class RoutesFile {
  private readonly inBlock = new Map<Decl | undefined, Call[]>();
  private readonly concerns = new Map<string, Decl | undefined>();
  private depth = 0;

  constructor(private readonly file: FileView) {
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
    const spellings = [
      words,
      words.map((word, i) => (i < words.length - 1 && word.length <= 3 ? word.toUpperCase() : word)),
    ];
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
    isImplied = false,
  ): void {
    const type = this.controllerNamed(scope, controller);
    const handler = type && this.file.memberOf(this.file.links.canonical(type), action);
    // `resources` implies actions that most controllers leave out.
    if (handler || !isImplied)
      this.file.route({ rule: 'rails', router: ROOT, methods, path, handler, place: call.place });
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
    const base =
      on === 'member' ? scope.resource?.member : on === 'collection' ? scope.resource?.collection : scope.path;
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
    this.declare(call, scope, methods, join(base ?? scope.path, written), controller, meant);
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
    const [only, except] = [call.option('only'), file.texts(call.option('except'))];
    for (const [action, method, isMember, tail] of ACTIONS) {
      const isWanted =
        (!only || file.texts(only).includes(action)) && !except.includes(action) && !(isSingle && action === 'index');
      if (isWanted)
        this.declare(call, scope, [method], join(isMember ? member : collection, tail), controller, action, true);
    }
    const inner = {
      ...scope,
      controller,
      path: isSingle ? collection : join(stem, `:${singular(name)}_${key}`),
      resource: { collection, member },
    };
    for (const block of [
      blockOf(call),
      ...file.texts(call.option('concerns')).map((concern) => this.concerns.get(concern)),
    ])
      this.read(block, inner);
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
      this.read(block, {
        ...scope,
        path: join(scope.path, path),
        shallowPath: join(scope.shallowPath, path),
        module: join(scope.module, module),
        controller,
      });
    } else if (name === 'member' || name === 'collection')
      this.read(block, { ...scope, path: scope.resource?.[name] ?? scope.path });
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

export const rails: Framework = {
  families: ['ruby'],
  file(file) {
    if (!/(^|\/)config\/routes(\/.+)?\.rb$/.test(file.path)) return;
    const top = file.resolver.project.members(file.unit.file, '').find(({ kind }) => kind === 'package');
    new RoutesFile(file).read(top, { path: '', module: '', controller: '', shallowPath: '', isShallow: false });
  },
};
