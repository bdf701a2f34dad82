import { bare, lastName, operand } from '../../facts/expressions.js';
import type { Fragment, Place, Router } from '../../facts/fragments.js';
import type { SymbolAddress } from '../../facts/graph.js';
import { folderOf, foldersUp, joinPath } from '../../facts/published.js';
import {
  type Body,
  type Decl,
  type Expr,
  isClassLike,
  isFunction,
  isPrelude,
  isVariable,
  Space,
  type Unit,
} from '../../facts/vocabulary.js';
import { type Links, ownInstance, type Resolver } from '../../resolve/api.js';
import { Call, isCall } from './call.js';
import { Values } from './values.js';

export type Handler = Expr | Decl | undefined;

export interface RouteSpec {
  rule: string;
  router: Router;
  methods: readonly string[];
  path: string;
  names?: readonly string[];
  handler: Handler;
  middleware?: readonly Handler[];
  /** Further code that runs for it, such as a page's loader. */
  also?: readonly Handler[];
  place: Place;
}

export interface FileKind {
  /** Of its language. */
  family: string;
  isTest: boolean;
}

export const ROOT: Router = { id: '', alone: 'root' };
/** Wrappers around wrappers. */
const DEEPEST_WRAPPING = 5;

/** One resolved file, as frameworks see it. */
export class FileView extends Values {
  readonly fragments: Fragment[] = [];
  readonly path: string;
  readonly family: string;
  readonly isTest: boolean;
  private readonly known = new Map<string, unknown>();
  private callList: Call[] | undefined;
  private callsByLambda: Map<Decl, Call[]> | undefined;
  private outerCalls: Map<Expr, Call> | undefined;

  constructor(
    resolver: Resolver,
    readonly unit: Unit,
    readonly body: Body,
    readonly links: Links,
    { family, isTest }: FileKind,
  ) {
    super(resolver);
    this.path = unit.path;
    this.family = family;
    this.isTest = isTest;
  }

  /** `compute`, once for this file. */
  once<T>(key: string, compute: () => T): T {
    if (!this.known.has(key)) this.known.set(key, compute());
    return this.known.get(key) as T;
  }

  /** Every call and tag, inner ones first. */
  get calls(): Call[] {
    this.callList ??= this.body.references
      .filter(({ role }) => role === 'call' || role === 'render')
      .map((use) => new Call(use.expr, use, use.from));
    return this.callList;
  }

  /** The calls that are chained onto `call`, in order. */
  chainedTo(call: Call): Call[] {
    this.outerCalls ??= new Map(
      this.calls.flatMap((outer) => (outer.receiver && isCall(outer.receiver) ? [[outer.receiver, outer]] : [])),
    );
    const chain: Call[] = [];
    for (let next = this.outerCalls.get(call.expr); next; next = this.outerCalls.get(next.expr)) chain.push(next);
    return chain;
  }

  /** `call`, and the calls that it is chained onto, innermost first. */
  chainOf(call: Call): Call[] {
    const chain = [call];
    for (let inner = call.receiver; inner && isCall(inner) && chain.length < 100; inner = chain[0]?.receiver)
      chain.unshift(new Call(inner, call.place, call.from));
    return chain;
  }

  placeOf(decl: Decl): Place {
    return this.body.declared.find((placed) => placed.decl.symbol === decl.symbol) ?? { line: 1, column: 0 };
  }

  /** Like `follow`, and on to what a constructor in this file puts in a field. */
  followField(expr: Expr): Expr {
    const value = this.follow(expr);
    if (value.kind !== 'member' || operand(value).kind !== 'self') return value;
    const stores = this.once('stores', () => this.body.references.filter(({ role }) => role === 'store'));
    const isSame = (place: Expr): boolean => place.text === value.text && operand(place).decl === operand(value).decl;
    const store = stores.find((use) => isSame(operand(use.expr)));
    return store ? this.follow(operand(store.expr, 1)) : value;
  }

  /** Where this file names the value of an entry. */
  placeOfUse(entry: Handler): Place | undefined {
    const value = entry && ('operands' in entry ? entry : entry.value);
    const used = value?.text === 'jsx' ? operand(value) : value;
    return entry && !('operands' in entry) && entry.symbol >= 0
      ? this.placeOf(entry)
      : this.body.references.findLast(({ expr }) => expr === used);
  }

  memberOf(type: Decl, name: string): Decl | undefined {
    const found = this.resolver.findMember(ownInstance(type), name, Space.Any, this.unit);
    return found?.tag === 'named' ? found.decls[0] : undefined;
  }

  /** A type's members by name, with those that it inherits from the project's other types. */
  membersOf(type: Decl): Map<string, Decl> {
    const { resolver } = this;
    const holders = resolver.hierarchyOf(type).layers.flatMap((layer) => layer.holders);
    const all = holders.flatMap((holder) => resolver.project.allMembers(holder));
    return new Map(all.toReversed().map((member) => [member.name, member]));
  }

  /** The folder of the nearest file above this one with any of these names. */
  homeWith(...names: string[]): string | undefined {
    const homes = names.flatMap((name) => this.resolver.project.filesNamed(name).map(folderOf));
    return homes.length === 0 ? undefined : foldersUp(folderOf(this.path)).find((folder) => homes.includes(folder));
  }

  /** What a module exports under `name`: this file, or the one at `path` from `folder`. */
  exported(name: string, folder?: string, path?: string): Decl | undefined {
    const module = path === undefined ? this.unit.file : this.resolver.project.file(joinPath(folder ?? '', path) ?? '');
    const found = module && this.resolver.moduleMember(module, name, Space.Value);
    return found?.tag === 'named' ? found.decls.find(({ kind }) => kind !== 'file') : undefined;
  }

  /** The project's function that a call runs. */
  calleeOf(call: Expr): Decl | undefined {
    return this.resolver
      .choicesOf(call)
      .map(({ signature }) => signature)
      .find((decl) => decl && !isPrelude(decl.unit));
  }

  /** The function, class or lambda behind a handler, through whatever wraps it. */
  codeOf(handler: Handler, depth = 0): Decl | undefined {
    if (!handler || depth > DEEPEST_WRAPPING) return undefined;
    if (!('operands' in handler))
      return handler.symbol >= 0 || !handler.value || isFunction(handler)
        ? handler
        : this.codeOf(handler.value, depth + 1);
    const written = this.follow(handler);
    const isOurs = (decl: Decl): boolean => !isPrelude(decl.unit) && (isFunction(decl) || isClassLike(decl));
    const direct = isCall(written) ? undefined : this.declsOf(bare(written)).find(isOurs);
    if (direct) return direct;
    if (written.kind === 'operator' && written.text === 'jsx') return this.codeOf(operand(operand(written)), depth + 1);
    const made = this.resolver.valueFrom(written);
    const inner = isCall(written)
      ? this.wrappedBy(new Call(written), made.tag === 'instance' && isOurs(made.decl) ? made.decl : undefined, depth)
      : undefined;
    // A constant that wraps a lambda is the symbol that its calls belong to.
    const holder = inner && inner.symbol >= 0 && inner !== this.calleeOf(written) ? undefined : this.holderOf(handler);
    return (
      (isCall(written) ? holder : undefined) ??
      inner ??
      (made.tag === 'instance' && isOurs(made.decl) ? made.decl : undefined)
    );
  }

  private holderOf(handler: Expr): Decl | undefined {
    const name = handler.kind === 'member' ? (this.field(operand(handler), handler.text) ?? handler) : handler;
    return this.declsOf(name).find((decl) => isVariable(decl) && decl.symbol >= 0);
  }

  private wrappedBy(call: Call, made: Decl | undefined, depth: number): Decl | undefined {
    if (call.receiver && /^(bind|as_view|as_asgi)$/.test(call.name)) return this.codeOf(call.receiver, depth + 1);
    const callee = this.calleeOf(call.expr);
    // Where types are written, a wrapper takes what it gives; any other function makes the handler itself.
    const gives = callee?.type && lastName(callee.type);
    const isFactory =
      gives &&
      /handler|middleware/i.test(gives) &&
      !callee.params.some(({ type }) => type && /handler/i.test(lastName(type)));
    for (const arg of isFactory ? [] : call.args.toReversed()) {
      const inner = this.codeOf(arg, depth + 1);
      if (inner && (isFunction(inner) || isVariable(inner) || (isCall(arg) && !made))) return inner;
    }
    return made ?? callee;
  }

  addressesOf(handlers: readonly Handler[]): SymbolAddress[] {
    return handlers.flatMap((handler) => {
      const code = this.codeOf(handler);
      const address = code && this.links.addressOf(code);
      return address ? [address] : code ? this.calledIn(code) : [];
    });
  }

  /** What the calls in an anonymous function of this file lead to. */
  private calledIn(lambda: Decl): SymbolAddress[] {
    if (!this.callsByLambda) {
      this.callsByLambda = new Map();
      for (const call of this.calls) {
        for (let scope = call.expr.decl; scope && scope.symbol < 0; scope = scope.parent) {
          const calls = this.callsByLambda.get(scope) ?? [];
          this.callsByLambda.set(scope, calls);
          calls.push(call);
        }
      }
    }
    const inside = this.callsByLambda.get(lambda) ?? [];
    return inside.flatMap(({ expr }) =>
      this.resolver
        .choicesOf(expr)
        .flatMap(({ targets, isAmbiguous }) =>
          isAmbiguous ? [] : targets.flatMap((target) => this.links.addressOf(target) ?? []),
        ),
    );
  }

  /** The symbol in which a call stands. */
  callerOf(call: Call): SymbolAddress {
    return { path: this.path, symbol: call.from };
  }

  emit(fragment: Fragment): void {
    this.fragments.push(fragment);
  }

  route({ rule, router, methods, path, names = [], handler, middleware = [], also = [], place }: RouteSpec): void {
    const code = this.codeOf(handler);
    const address = code && this.links.addressOf(code);
    this.emit({
      kind: 'route',
      rule,
      router,
      methods: methods.map((method) => method.toUpperCase().replace(/^(ALL|\*)$/, 'ANY')),
      path,
      names: names.some(Boolean) ? names.filter(Boolean) : undefined,
      source: this.path,
      handlers: address ? [address] : [],
      calls: this.addressesOf(address ? also : [code, ...also]),
      middleware: this.addressesOf(middleware),
      line: place.line,
      column: place.column,
    });
  }

  /** A call that is known to be a library's is no possible call of the project's functions of that name. */
  recognise(call: Call): void {
    this.links.settleOutside(call.place, this.origin(call.callee));
  }

  send(call: Call, channel: string | readonly string[], rule: string): void {
    if (channel.length === 0) return;
    this.recognise(call);
    this.emit({
      kind: 'send',
      rule,
      channels: [channel].flat(),
      from: this.callerOf(call),
      line: call.place.line,
      column: call.place.column,
    });
  }

  receive(channel: string, ...handlers: Handler[]): void {
    // What a test listens to is no part of the product.
    if (!this.isTest) this.emit({ kind: 'receive', channel, targets: this.addressesOf(handlers) });
  }

  /** For a call whose receivers are known, which therefore needs no channel. */
  link(call: Call, rule: string, ...handlers: Handler[]): void {
    const [targets, { line, column }] = [this.addressesOf(handlers), call.place];
    if (targets.length === 0) return;
    this.recognise(call);
    this.emit({ kind: 'link', rule, from: this.callerOf(call), targets, line, column });
  }

  /** Leads to the route with this name: for a link in a page, or a redirect. `methods` choose among several. */
  linkRouteNamed(call: Call, name: string, methods: string[] = []): void {
    const { line, column } = call.place;
    const site = { from: this.callerOf(call), source: this.path, line, column };
    this.emit({ kind: 'route-link', name, methods, ...site });
  }

  /** Whether the file imports something with such an origin: for libraries whose first word says little. */
  imports(origin: RegExp): boolean {
    const origins = this.once('imports', () =>
      this.body.references.flatMap(({ role, expr }) => (role === 'import' ? [this.origin(expr)] : [])),
    );
    return origins.some((found) => origin.test(found));
  }

  /** Whether the file uses anything of a library, known by the first word of its origins. */
  uses(module: RegExp): boolean {
    for (const origin of this.links.outside) if (module.test(origin)) return true;
    return false;
  }

  /** A declaration's decorators with one of these last words. */
  decoratorsOf(decl: Decl | undefined, ...names: string[]): Call[] {
    const all = decl ? this.resolver.project.touch(decl).decorators : [];
    return all
      .filter((expr) => names.includes(lastName(isCall(expr) ? operand(expr) : expr)))
      .map((expr) => new Call(expr));
  }
}
