// The text of a URL, through helpers and format strings. What only a caller or an heir can know is left open.
import { lastName, operand } from '../../facts/expressions.js';
import { type Arguments, CHOICE_PART, choicePart, OPEN_PART, openPart, UNKNOWN_PART } from '../../facts/fragments.js';
import { type Decl, type Expr, isFunction, isVariable, LiteralKind } from '../../facts/vocabulary.js';
import { Call, nameOf } from '../core/call.js';
import type { FileView } from '../core/file-view.js';
import { isClient } from './client-classes.js';

/** The arguments of the helpers that are being read, each with the scope in which it was written. */
type Scope = ReadonlyMap<Decl, readonly ({ expr: Expr; scope: Scope } | undefined)[]>;

const NO_SCOPE: Scope = new Map();
/** A URL that takes more steps than this to read is computed, not written. */
const MOST_STEPS = 300;
const MOST_OPTIONS = 4;
const QUERY = /(?<!\{)\?[^⟪⟫⟮⟯]*$/;
const DEEPEST = 40;
const LONGEST_TEXT = 500;
const PLACEHOLDER = /%(\(\w+\))?[sdv]|\{\w*\}/g;
/** What a test puts before a path: the address of the server that it has started. */
const SERVER_ADDRESS = /^URL$|(base|server)_?ur[li]$|^(host|origin)$/i;
/** Calls that give back their receiver, and their first argument, as far as a URL's path goes. */
const KEEPS_RECEIVER = /^(toString|to_s|trim|replace|strip|rstrip|freeze)$/;
const KEEPS_ARGUMENT = /^(URL|Uri|String|str|encodeURI|Request|[lr]?trim)$/;
/** `http.MethodGet`, `HttpMethod.GET` or `Request::METHOD_GET`. */
const METHOD_CONSTANT = /Method[._]?(get|post|put|patch|delete|head|options)$/i;
/** The options of a request that a wrapper may pass on. */
const OPTIONS = ['url', 'path', 'endpoint', 'method'];

const isKnown = (text: string): boolean => text !== UNKNOWN_PART;
const isNull = (expr: Expr): boolean => expr.kind === 'literal' && expr.slot === LiteralKind.Null;

export class UrlReader {
  private steps = 0;

  /** The parameters of the symbol at position `owner` stay open. */
  constructor(
    private readonly file: FileView,
    private readonly owner: number,
  ) {}

  text(expr: Expr | undefined): string {
    this.steps = 0;
    return expr ? this.read(expr, NO_SCOPE, 0) : '';
  }

  /** What a function gives for arguments that are not known, or else the value of a variable. */
  valueOf(decl: Decl): string {
    this.steps = 0;
    const code = isFunction(decl) ? decl : this.functionIn(decl.value);
    return this.text((code ?? decl).value) || UNKNOWN_PART;
  }

  /** One entry of a request's options, which may be spread from a parameter or be one. */
  option(options: Expr | undefined, name: string, depth = 0): string {
    const value = options && this.file.follow(options.kind === 'typeOf' ? operand(options) : options);
    if (!value || depth > 3) return '';
    const own = this.file.field(value, name);
    if (own) return this.text(own);
    if (this.isOpen(value)) return openPart(`${value.slot}.${name}`, name === 'method' ? '' : UNKNOWN_PART);
    const spread = value.kind === 'either' ? value.operands : value.decl?.kind === 'object' ? value.decl.supers : [];
    return spread.map((part) => this.option(part, name, depth + 1)).findLast(Boolean) ?? '';
  }

  argumentsOf(call: Call, callee: Decl | undefined): Arguments {
    const positions = callee && this.file.resolver.matchArguments(callee, call.expr);
    const options = this.file.family === 'javascript' ? OPTIONS : [];
    const entries = call.all.flatMap((arg, i) => {
      const position = positions?.[i] ?? i;
      const whole: [string, string] = [`${position}`, this.text(arg)];
      return [whole, ...options.map((name): [string, string] => [`${position}.${name}`, this.option(arg, name)])];
    });
    return Object.fromEntries(entries.filter(([key, text]) => text && (isKnown(text) || !key.includes('.'))));
  }

  private isOpen({ kind, decl }: Expr): boolean {
    return kind === 'param' && decl?.symbol === this.owner && decl.unit === this.file.unit;
  }

  private functionIn(expr: Expr | undefined): Decl | undefined {
    return expr && this.file.declsOf(this.file.follow(expr)).find(isFunction);
  }

  private read(expr: Expr, scope: Scope, depth: number): string {
    if (this.steps++ > MOST_STEPS || depth > DEEPEST) return UNKNOWN_PART;
    const read = (part: Expr): string => this.read(part, scope, depth + 1);
    const text = this.readOwn(expr, scope, read, depth)?.slice(0, LONGEST_TEXT);
    if (text !== undefined) return text;
    const next = this.file.step(expr);
    const found = next ? read(next) : this.file.text(expr);
    return !isKnown(found) && this.file.isTest && SERVER_ADDRESS.test(nameOf(expr)) ? '' : found;
  }

  /** Undefined for what reads as it does anywhere else. */
  private readOwn(expr: Expr, scope: Scope, read: (part: Expr) => string, depth: number): string | undefined {
    switch (expr.kind) {
      case 'concat':
        return expr.operands.map(read).join('');
      case 'binary':
        if (expr.text === '%') return read(operand(expr)).replace(PLACEHOLDER, UNKNOWN_PART);
        return expr.text === '+' ? expr.operands.map(read).join('') : UNKNOWN_PART;
      case 'either':
        return this.oneOf(expr.operands.map(read), scope);
      case 'local':
        return (
          this.readAppended(expr, scope, read) ??
          (expr.operands.length > 1 ? this.oneOf(expr.operands.map(read), scope) : undefined)
        );
      case 'param':
        return this.readParam(expr, scope, depth);
      case 'member':
        return this.readMember(expr, read);
      case 'call':
      case 'construct':
        return this.readCall(new Call(expr), scope, read, depth);
      default:
        return undefined;
    }
  }

  /** `env.BASE || '/api'` is taken at its default. Which way a helper goes depends on its caller, and is not known. */
  private oneOf(texts: readonly string[], scope: Scope): string {
    const known = [...new Set(texts.filter(isKnown).map((text) => text.replace(QUERY, '')))];
    if (known.length === 1) return known[0] || (texts.every(isKnown) ? '' : UNKNOWN_PART);
    const isChoice = known.length > 1 && known.length <= MOST_OPTIONS && scope.size === 0;
    return isChoice && !known.some((text) => CHOICE_PART.test(text)) ? choicePart(known) : UNKNOWN_PART;
  }

  /** `url += part` counts unless the part needs an argument that was left out. */
  private readAppended(
    { operands: [first, ...later] }: Expr,
    scope: Scope,
    read: (part: Expr) => string,
  ): string | undefined {
    const isAbsent = (part: Expr): boolean => {
      const args = part.kind === 'param' && part.decl ? scope.get(part.decl) : undefined;
      if (!args) return part.kind === 'concat' && part.operands.some(isAbsent);
      const given = args[part.slot];
      return !given || isNull(given.expr) || lastName(given.expr) === 'undefined';
    };
    const added = later.flatMap((value) =>
      value.kind === 'concat' && value.operands[0] === first ? [operand(value, 1)] : [],
    );
    return first && added.length > 0
      ? [first, ...added.filter((part) => !isAbsent(part))].map(read).join('')
      : undefined;
  }

  private readParam(expr: Expr, scope: Scope, depth: number): string | undefined {
    const owner = expr.decl && this.file.resolver.project.touch(expr.decl);
    const args = owner && scope.get(owner);
    const given = args?.[expr.slot];
    if (given) return this.read(given.expr, given.scope, depth + 1);
    if (!args && !this.isOpen(expr)) return undefined;
    const preset = owner?.params[expr.slot]?.value;
    const fallback = (preset && this.file.text(preset)) ?? UNKNOWN_PART;
    return args ? fallback : openPart(`${expr.slot}`, this.plain(fallback) || UNKNOWN_PART);
  }

  private readMember(expr: Expr, read: (part: Expr) => string): string | undefined {
    const object = operand(expr);
    if (expr.text === 'href') return read(object);
    const [, method] = METHOD_CONSTANT.exec(`${nameOf(object)}.${expr.text}`) ?? [];
    if (method) return method;
    const whole = this.file.follow(object);
    if (this.isOpen(whole) && OPTIONS.includes(expr.text))
      return openPart(`${whole.slot}.${expr.text}`, expr.text === 'method' ? '' : UNKNOWN_PART);
    if (!this.isOwnClient(object)) return undefined;
    const declared = this.file.step(expr);
    const text = declared && read(declared);
    return openPart(`.${expr.text}`, text && text.search(OPEN_PART) < 0 ? this.plain(text) : UNKNOWN_PART);
  }

  /** A fallback holds no other parts. */
  private plain(text: string): string {
    return /[⟦⟪⟮|]/.test(text) ? UNKNOWN_PART : text;
  }

  private isOwnClient({ kind, slot, decl }: Expr): boolean {
    return kind === 'self' && slot === 0 && decl !== undefined && isClient(this.file, decl);
  }

  /** `['a', b].join('/')`, `'/'.join([…])` or `implode('/', […])`. */
  private readJoined(values: readonly (Expr | undefined)[], read: (part: Expr) => string): string | undefined {
    const list = values.find((value) => value && this.file.follow(value).kind === 'tuple');
    const isSlash = values.some((value) => value?.kind === 'literal' && value.text === '/');
    return list && isSlash ? this.file.items(list).map(read).join('/') : undefined;
  }

  private readCall(call: Call, scope: Scope, read: (part: Expr) => string, depth: number): string | undefined {
    const { file } = this;
    const { name, receiver, args } = call;
    const helper = call.expr.kind === 'call' ? (this.functionIn(call.callee) ?? file.calleeOf(call.expr)) : undefined;
    const isField =
      receiver && this.isOwnClient(receiver) && (!helper?.value || file.declsOf(call.callee).some(isVariable));
    if (isField) return openPart(`.${name}`);
    if (helper?.value && helper.unit.path !== '' && !scope.has(helper)) {
      const positions = file.resolver.matchArguments(helper, call.expr);
      const given: { expr: Expr; scope: Scope }[] = [];
      for (const [i, expr] of call.all.entries()) given[positions?.[i] ?? i] = { expr, scope };
      return this.read(helper.value, new Map(scope).set(file.resolver.project.touch(helper), given), depth + 1);
    }
    if (receiver && KEEPS_RECEIVER.test(name)) return read(receiver);
    if (args[0] && KEEPS_ARGUMENT.test(name)) return read(args[0]);
    if (name === 'url' && file.family === 'php' && args[0]) return `/${read(args[0]).replace(/^\//, '')}`;
    if (/^(join|implode)$/.test(name)) return this.readJoined([receiver, ...args], read);
    if (!/^(format|formatted|sprintf)$/i.test(name)) return undefined;
    const [format, ...values] = file.isText(receiver) && receiver ? [receiver, ...args] : args;
    return format && read(format).replace(PLACEHOLDER, () => (values[0] ? read(values.shift() as Expr) : UNKNOWN_PART));
  }
}
