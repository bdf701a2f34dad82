// From expressions to terms. Whatever the resolver can decide is decided here, so terms hold only what is left open.
import { bare, operand } from '../facts/expressions.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  isClassLike,
  isFunction,
  isNamespace,
  isPrelude,
  isVariable,
  LiteralKind,
} from '../facts/vocabulary.js';
import { type MemberUse, type Named, optionsOf, type Resolver, type Type } from '../resolve/api.js';
import { isOpenParam, isOpenType, isOpenValue } from './open-types.js';
import { atPosition, HEIRS, slotOf, VALUE } from './slots.js';
import { NONE, TermList } from './term-list.js';

/** A longer chain of expressions is generated code. */
const DEEPEST_TERM = 40;

export const canonical = (resolver: Resolver, decl: Decl): Decl =>
  resolver.project.touch(resolver.rules(decl).canonical?.(resolver, decl) ?? resolver.principalOf(decl));

/** The key of a container's entry, if it is written out; otherwise ''. */
export function keyOf(key: Expr): string {
  const isKey = key.kind === 'literal' && (key.slot === LiteralKind.String || key.slot === LiteralKind.Integer);
  return isKey && !key.text.startsWith('-') ? key.text : '';
}

export const isOurs = (type: Type): boolean =>
  optionsOf(type).some((option) => option.tag === 'named' && option.decls.some(({ unit }) => !isPrelude(unit)));

/** What only the file's own body can tell. */
export interface BodyKnowledge {
  /** The identity of a declaration that is in no summary. */
  identify(decl: Decl): string;
  /** Asks for its description and its value to be among the file's constraints. */
  reveal(decl: Decl): void;
  /** What is put into the container that a local holds. */
  addedTo(local: Expr): number[];
}

export class Lowering {
  readonly list = new TermList();
  private readonly lowered = new Map<Expr, number>();
  private depth = 0;

  constructor(
    private readonly resolver: Resolver,
    private readonly body?: BodyKnowledge,
  ) {}

  /** Runs a piece of work that the resolver may give up. */
  attempt(work: () => void): void {
    this.depth = 0;
    this.resolver.attempt(work);
  }

  identify(decl: Decl): string | undefined {
    if (isPrelude(decl.unit)) return undefined;
    const meant = canonical(this.resolver, decl);
    return isPrelude(meant.unit) ? undefined : (this.resolver.project.identityOf(meant) ?? this.body?.identify(meant));
  }

  term(expr: Expr | undefined): number {
    if (!expr || expr.kind === 'literal' || expr.kind === 'unknown' || this.depth > DEEPEST_TERM) return NONE;
    let term = this.lowered.get(expr);
    if (term === undefined) {
      // A local that is assigned in a loop can lead back to itself.
      this.lowered.set(expr, NONE);
      this.depth++;
      term = this.lower(expr);
      this.depth--;
      this.lowered.set(expr, term);
    }
    return term;
  }

  /** The values that a name's meaning stands for. */
  meaning(type: Type): number {
    if (type.tag === 'union') return this.list.either(type.types.map((option) => this.meaning(option)));
    return type.tag === 'named' ? this.named(type) : this.constants(type);
  }

  /** The classes and instances that a type names. */
  constants(type: Type): number {
    if (type.tag === 'union') return this.list.either(type.types.map((option) => this.constant(option)));
    return this.constant(type);
  }

  slot(decl: Decl, part: number): number {
    const id = this.identify(decl);
    if (part === VALUE) this.body?.reveal(decl);
    return id ? this.list.leaf('slot', slotOf(id, part)) : NONE;
  }

  /** What a call does to its receiver, if that is a container or a function rather than one of the project's objects. */
  useOf(call: Expr): MemberUse | undefined {
    const use = this.useByName(call);
    return use && !isOurs(this.resolver.calleeOf(call)) ? use : undefined;
  }

  /** What it would do in that case. */
  useByName(call: Expr): MemberUse | undefined {
    const callee = bare(operand(call));
    const uses = callee.kind === 'member' ? this.resolver.rules(call).memberUses : undefined;
    return uses && Object.hasOwn(uses, callee.text) ? uses[callee.text] : undefined;
  }

  /** The arguments of a call from the operand `first` on, by their labels. Those after a spread have no position. */
  labelledArguments(call: Expr, first = 1): [label: string, value: Expr][] {
    const found: [string, Expr][] = [];
    let position = 0;
    for (let at = first; at < call.operands.length; at++) {
      const arg = operand(call, at);
      if (arg.kind === 'labelled') found.push([arg.text, operand(arg)]);
      else if (arg.kind === 'spread') position = Number.NaN;
      else if (!Number.isNaN(position)) found.push([atPosition(position++), arg]);
    }
    return found;
  }

  /** A call of whatever the callee turns out to be. */
  call(call: Expr): number {
    const { list } = this;
    const callee = bare(operand(call));
    const use = this.useOf(call);
    const isInvoked = use === 'invoke' || use === 'invokeOn';
    const target = list.either([this.term(callee), isInvoked ? this.term(operand(callee)) : NONE]);
    if (target === NONE) return NONE;
    const args = this.labelledArguments(call, use === 'invokeOn' ? 2 : 1);
    return list.around(
      'call',
      '',
      target,
      ...args.map(([label, arg]) => list.around('argument', label, this.term(arg))),
    );
  }

  private constant(type: Type): number {
    if (type.tag === 'intersection') return this.list.either(type.types.map((part) => this.constant(part)));
    if (type.tag === 'instance') return this.instance(type.decl);
    const decl = type.tag === 'named' && type.decls.find((one) => isClassLike(one) || isNamespace(one));
    return decl ? this.summarised('type', decl) : NONE;
  }

  private summarised(kind: 'type' | 'instance', decl: Decl): number {
    const { resolver } = this;
    const id = isPrelude(decl.unit) ? undefined : resolver.project.identityOf(resolver.principalOf(decl));
    return id ? this.list.leaf(kind, id) : NONE;
  }

  /** The solver cannot look into a body, so an object that is written in one is taken as a container of its members. */
  private instance(decl: Decl): number {
    const { resolver, list } = this;
    const known = this.summarised('instance', resolver.project.touch(decl));
    if (known !== NONE || decl.kind !== 'object' || isPrelude(decl.unit) || this.depth > DEEPEST_TERM) return known;
    const entries = resolver.project.allMembers(decl).map((member) => {
      const value = isFunction(member) ? this.function(member) : this.term(member.value);
      return list.around('container', member.name, value);
    });
    const inherited = decl.supers.map((expr) => (expr.kind === 'typeOf' ? operand(expr) : expr));
    return list.either([...entries, ...inherited.map((expr) => this.term(expr))]);
  }

  private function(decl: Decl): number {
    const id = this.identify(decl);
    this.body?.reveal(decl);
    return id ? this.list.leaf('function', id) : NONE;
  }

  private named(type: Named): number {
    const { resolver } = this;
    const code = type.decls.findLast(isFunction);
    const isRead = code ? type.isCalled || code.has(DeclFlag.AutoCall) : false;
    if (code && !isRead) return this.function(code);
    if (type.decls.some(isClassLike)) return this.constants(type);
    const holders = code ? [code] : type.decls.filter(isVariable);
    if (holders.length === 0) return this.constants(type);
    if (!holders.every((decl) => isOpenValue(resolver, decl))) return this.constants(resolver.asValue(type));
    return this.list.either(holders.map((decl) => this.slot(decl, VALUE)));
  }

  private member(expr: Expr): number {
    const { resolver, list } = this;
    const type = resolver.evaluate(expr);
    const object = operand(expr);
    const isUnknown = optionsOf(type).some(
      (option) => option.tag === 'unknown' || (option.tag === 'external' && option.isOpaque),
    );
    if (!isUnknown) return this.meaning(type);
    const heirs = object.kind === 'self' && object.slot === 0 ? this.slot(object.decl as Decl, HEIRS) : NONE;
    return list.either([this.meaning(type), list.around('member', expr.text, list.either([this.term(object), heirs]))]);
  }

  private parameter(expr: Expr): number {
    const { resolver } = this;
    const decl = expr.decl as Decl;
    if (!isOpenParam(resolver, decl, expr.slot)) return this.constants(resolver.valueFrom(expr));
    if (!decl.context) return this.slot(decl, expr.slot);
    // A lambda's parameter has the type that its context gives it.
    const { context } = decl;
    const isFed = (): boolean => context.kind !== 'argument' || this.feedsLambdas(operand(context));
    return this.unlessTyped(expr, () => (isFed() ? this.slot(decl, expr.slot) : NONE));
  }

  /** What a library passes to a lambda cannot be followed, unless it comes out of a container. */
  private feedsLambdas(call: Expr): boolean {
    return this.useOf(call) !== undefined || this.term(operand(call)) !== NONE;
  }

  /** The constants of the expression's type and, if that leaves it open or is a container, what `open` gives. */
  private unlessTyped(expr: Expr, open: () => number): number {
    const type = this.resolver.valueFrom(expr);
    const known = this.constants(type);
    return known !== NONE && !isOpenType(this.resolver, type, expr.unit) ? known : this.list.either([known, open()]);
  }

  private result(call: Expr): number {
    const { resolver, list } = this;
    const use = this.useOf(call);
    if (use === 'get' || use === 'same' || use === 'view')
      return list.either([this.used(use, operand(bare(operand(call))), keyOf(operand(call, 1))), this.call(call)]);
    const choices = resolver.choicesOf(call);
    const isDecided = choices.every(
      ({ made, signature, callee }) =>
        made ||
        (callee.tag === 'external' && !callee.isOpaque) ||
        (signature && (isPrelude(signature.unit) || !isOpenValue(resolver, signature))),
    );
    return isDecided && choices.length > 0 && !use ? this.constants(resolver.valueFrom(call)) : this.call(call);
  }

  private items(expr: Expr): number {
    const { list } = this;
    const hasSpread = expr.operands.some(({ kind }) => kind === 'spread');
    return list.either(
      expr.operands.map((item, position) => {
        if (item.kind === 'spread') return list.around('container', '', this.entry(operand(item), ''));
        const key = item.kind === 'labelled' ? item.text : hasSpread ? '' : String(position);
        return list.around('container', key, this.term(item));
      }),
    );
  }

  private entry(container: Expr, key: string): number {
    return this.list.around('entry', key, this.term(container));
  }

  private operator(expr: Expr): number {
    const { transparentOperators, operatorUses } = this.resolver.rules(expr);
    const use = transparentOperators?.includes(expr.text) ? 'same' : operatorUses?.[expr.text];
    if (use === 'collect') return this.list.around('container', '', this.term(expr.operands.at(-1)));
    return use ? this.used(use, operand(expr), keyOf(operand(expr, 1))) : NONE;
  }

  private used(use: 'get' | 'same' | 'view', receiver: Expr, key: string): number {
    if (use === 'same') return this.term(receiver);
    return use === 'get' ? this.entry(receiver, key) : this.list.around('container', '', this.entry(receiver, ''));
  }

  private lower(expr: Expr): number {
    const { resolver, list } = this;
    switch (expr.kind) {
      case 'name':
      case 'decl':
      case 'module':
        return this.meaning(resolver.evaluate(expr));
      case 'self':
        return this.constants(resolver.evaluate(expr));
      case 'member':
        return this.member(expr);
      case 'param':
        return this.parameter(expr);
      case 'call':
      case 'construct':
        return this.result(expr);
      case 'apply':
      case 'labelled':
      case 'await':
        return this.term(operand(expr));
      case 'either':
      case 'local':
        return list.either([...expr.operands.map((option) => this.term(option)), ...(this.body?.addedTo(expr) ?? [])]);
      case 'typed':
      case 'narrowed': {
        const type = resolver.valueFrom(expr);
        const value = expr.operands[expr.kind === 'typed' ? 1 : 0];
        return isOpenType(resolver, type, expr.unit) ? this.term(value) : this.constants(type);
      }
      case 'tuple':
        return this.items(expr);
      case 'dictionary':
        return list.either(
          expr.operands.map((value, at) =>
            at % 2 === 0 ? NONE : list.around('container', keyOf(operand(expr, at - 1)), this.term(value)),
          ),
        );
      case 'index':
        return this.unlessTyped(expr, () => this.entry(operand(expr), keyOf(operand(expr, 1))));
      case 'element':
        return this.unlessTyped(expr, () => this.entry(operand(expr), ''));
      case 'operator':
        return this.unlessTyped(expr, () => this.operator(expr));
      default:
        return NONE;
    }
  }
}
