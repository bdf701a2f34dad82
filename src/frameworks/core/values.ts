// Where a value came from: through locals, constants, imports, fields of literals and the variables of loops.
import { bare, operand } from '../../facts/expressions.js';
import { UNKNOWN_PART } from '../../facts/fragments.js';
import {
  type Decl,
  type Expr,
  isClassLike,
  isFunction,
  isPrelude,
  isVariable,
  LiteralKind,
} from '../../facts/vocabulary.js';
import { constantText, optionsOf, type Resolver, type Type } from '../../resolve/api.js';
import { Call, isCall } from './call.js';

/** Constants that are defined by each other. */
const LONGEST_CHAIN = 24;
const LOOP_METHODS = new Set(['forEach', 'map', 'each', 'flatMap', 'ForEach']);

const isNull = (expr: Expr): boolean => expr.kind === 'literal' && expr.slot === LiteralKind.Null;

export class Values {
  /** What the variables of loops stand for in the round being read. */
  private readonly round = new Map<Expr, Expr>();
  /** Supplies the text of a value that a framework knows to be a setting. */
  readonly textRules: ((expr: Expr) => string | undefined)[] = [];

  constructor(readonly resolver: Resolver) {}

  /** The declarations that a name, a member or a local leads to. */
  declsOf(expr: Expr | undefined): Decl[] {
    return expr
      ? optionsOf(this.resolver.evaluate(expr)).flatMap((type) => (type.tag === 'named' ? type.decls : []))
      : [];
  }

  /** One step towards where a value was written. */
  step(expr: Expr, depth = 0): Expr | undefined {
    if (this.round.has(expr)) return this.round.get(expr);
    switch (expr.kind) {
      case 'labelled':
      case 'await':
        return expr.operands[0];
      case 'typed':
        return expr.operands[1];
      case 'local':
        return expr.operands.find((value) => !isNull(value));
      case 'operator':
        return this.resolver.rules(expr).transparentOperators?.includes(expr.text) ? expr.operands[0] : undefined;
      case 'index': {
        const [whole, key] = [this.follow(operand(expr), depth + 1), operand(expr, 1)];
        return whole.kind === 'tuple'
          ? whole.operands[Number(key.text || Number.NaN)]
          : this.field(whole, key.text, depth + 1);
      }
      case 'member':
      case 'name':
      case 'decl': {
        const own = expr.kind === 'member' ? this.field(operand(expr), expr.text, depth + 1) : undefined;
        const value = own ?? this.declsOf(expr).find((decl) => isVariable(decl) && decl.value)?.value;
        // A record's field that starts as "" is filled in later, as one that starts as null is.
        const isOfRecord = !own && expr.kind === 'member' && ['local', 'param'].includes(operand(expr).kind);
        const isBlank = isOfRecord && value?.kind === 'literal' && value.text === '';
        return value && !isNull(value) && !isBlank ? value : undefined;
      }
      default:
        return undefined;
    }
  }

  /** The expression that a value was written as; the last name, if that leads to nothing more. */
  follow(expr: Expr, depth = 0): Expr {
    let at = expr;
    for (let steps = depth; steps < LONGEST_CHAIN; steps++) {
      const next = this.step(at, steps);
      if (!next) break;
      at = next;
    }
    return at;
  }

  /** The entry of an object literal, a dictionary or a struct's literal. */
  entry(object: Expr | undefined, name: string, depth = 0): Decl | Expr | undefined {
    const whole = object && this.follow(object, depth);
    if (whole?.kind === 'decl' && whole.decl?.kind === 'object')
      return this.resolver.project.members(whole.decl, name)[0];
    const at =
      whole?.kind === 'dictionary' ? whole.operands.findIndex((key, i) => i % 2 === 0 && key.text === name) : -1;
    return at >= 0
      ? whole?.operands[at + 1]
      : whole?.operands.find(({ kind, text }) => kind === 'labelled' && text === name)?.operands[0];
  }

  field(object: Expr | undefined, name: string, depth = 0): Expr | undefined {
    const entry = this.entry(object, name, depth);
    return !entry || 'operands' in entry ? entry : isFunction(entry) ? undefined : entry.value;
  }

  /** The items of a list, with spreads and joins opened; anything else is a list of one. */
  items(expr: Expr | undefined, depth = 0): Expr[] {
    if (!expr || depth > LONGEST_CHAIN / 4) return [];
    const list = this.follow(expr);
    if (list.kind === 'spread') return this.items(operand(list), depth + 1);
    const isJoin =
      list.kind === 'binary' && list.text === '+' && list.operands.some((part) => this.follow(part).kind === 'tuple');
    if (isJoin) return list.operands.flatMap((part) => this.items(part, depth + 1));
    return list.kind === 'tuple'
      ? list.operands.flatMap((item) => (item.kind === 'spread' ? this.items(item, depth + 1) : [item]))
      : [expr];
  }

  /** The text of a string, with what cannot be known marked as such. */
  text(expr: Expr | undefined, depth = 0): string {
    if (!expr) return '';
    if (depth > LONGEST_CHAIN / 4) return UNKNOWN_PART;
    const value = this.follow(expr);
    const parts = (list: readonly Expr[]): string[] => list.map((part) => this.text(part, depth + 1));
    if (value.kind === 'literal') return value.slot === LiteralKind.Null ? '' : value.text;
    if (value.kind === 'concat' || (value.kind === 'binary' && value.text === '+'))
      return parts(value.operands).join('').slice(0, 500);
    // `env.PREFIX || '/api'` is taken at its default.
    if (value.kind === 'either') return parts(value.operands).find((text) => text !== UNKNOWN_PART) ?? UNKNOWN_PART;
    if (isCall(value) && /^(getenv|get|env)$/.test(new Call(value).name) && value.operands[2]?.kind === 'literal')
      return this.text(value.operands[2], depth + 1);
    for (const rule of this.textRules) {
      const text = rule(value);
      if (text !== undefined) return text;
    }
    return constantText(this.resolver.valueFrom(value)) || UNKNOWN_PART;
  }

  texts(expr: Expr | undefined): string[] {
    return this.items(expr).map((item) => this.text(item));
  }

  /** Whether a value is a string, as far as can be told. */
  isText(expr: Expr | undefined): boolean {
    if (!expr) return false;
    const value = this.follow(expr);
    const type = this.resolver.valueFrom(value);
    return (
      value.kind === 'concat' ||
      (value.kind === 'literal'
        ? value.slot === LiteralKind.String
        : type.tag === 'instance' && /^(str|string|String)$/.test(type.decl.name))
    );
  }

  private originOfType(type: Type): string {
    if (type.tag === 'union' || type.tag === 'intersection')
      return type.types.map((part) => this.originOfType(part)).find(Boolean) ?? '';
    if (type.tag === 'instance')
      return (
        this.resolver
          .hierarchyOf(type.decl)
          .rest.map((parent) => (parent.tag === 'external' ? parent.origin : ''))
          .find(Boolean) ?? ''
      );
    return type.tag === 'external' ? type.origin : '';
  }

  /** Where a value comes from outside the project, such as `express.Router()`; for a subclass, where its base does. */
  origin(expr: Expr | undefined): string {
    return expr ? this.originOfType(this.resolver.valueFrom(this.round.size > 0 ? this.follow(expr) : expr)) : '';
  }

  /** The origins of the outside types that a class inherits from. */
  basesOf(decl: Decl): string[] {
    return this.resolver.hierarchyOf(decl).rest.flatMap((parent) => (parent.tag === 'external' ? [parent.origin] : []));
  }

  inherits(decl: Decl | undefined, base: RegExp): boolean {
    return decl !== undefined && isClassLike(decl) && this.basesOf(decl).some((origin) => base.test(origin));
  }

  /** The project's class that a value is an instance of. */
  classOf(expr: Expr | undefined): Decl | undefined {
    const options = expr ? optionsOf(this.resolver.valueFrom(expr)) : [];
    const type = options.find((option) => option.tag === 'instance')?.decl;
    return type && isClassLike(type) && !isPrelude(type.unit) ? type : undefined;
  }

  /** The project's class that a value is itself. */
  classNamedBy(expr: Expr | undefined): Decl | undefined {
    const type = expr && this.resolver.valueFrom(expr);
    const found = type?.tag === 'named' ? type.decls.find(isClassLike) : undefined;
    return found && this.resolver.principalOf(found);
  }

  /** The list that `expr` is the variable of a loop over. */
  private loopedList(expr: Expr): Expr | undefined {
    if (expr.kind === 'element') return operand(expr);
    const loop =
      expr.kind === 'param' && expr.slot === 0 && expr.decl?.context?.kind === 'argument'
        ? new Call(operand(expr.decl.context))
        : undefined;
    return loop && LOOP_METHODS.has(loop.name) ? loop.receiver : undefined;
  }

  private loopIn(expr: Expr, depth: number): [variable: Expr, items: Expr[]] | undefined {
    const list = this.round.has(expr) ? undefined : this.loopedList(expr);
    if (list) return this.follow(list).kind === 'tuple' ? [expr, this.items(list)] : undefined;
    for (const part of depth < 5 && !isCall(bare(expr)) ? expr.operands : []) {
      const found = this.loopIn(part, depth + 1);
      if (found) return found;
    }
    return undefined;
  }

  /** Runs `read` once or, if a call's arguments come from a loop over a literal list, once for each item. */
  inEachRound(call: Call, read: () => void): void {
    const [variable, items] = (this.round.size < 2 && call.all.map((arg) => this.loopIn(arg, 0)).find(Boolean)) || [];
    if (!variable || !items) {
      read();
      return;
    }
    try {
      for (const item of items) {
        this.round.set(variable, item);
        this.inEachRound(call, read);
      }
    } finally {
      this.round.delete(variable);
    }
  }
}
