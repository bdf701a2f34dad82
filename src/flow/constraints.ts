// What one resolved file says about the flow of values: its writes to slots, and the calls that wait for values.
import type { Constraints, FileFlow, FlowPlace, Write } from '../facts/constraints.js';
import { bare, mayHoldValues, operand } from '../facts/expressions.js';
import type { SymbolAddress } from '../facts/graph.js';
import { hashText, mix } from '../facts/keys.js';
import {
  type Body,
  type Decl,
  DeclFlag,
  type Expr,
  enclosing,
  isClassLike,
  isFunction,
  isPrelude,
  isVariable,
  type Reference,
  type Unit,
} from '../facts/vocabulary.js';
import {
  type Choice,
  instance,
  type Links,
  type MemberUse,
  named,
  optionsOf,
  type Resolver,
  type Type,
} from '../resolve/api.js';
import { describe, linkedFunctions, paramsOf } from './declarations.js';
import { type BodyKnowledge, keyOf, Lowering } from './lowering.js';
import { isOpenParam, isOpenValue } from './open-types.js';
import { atPosition, HEIRS, parameterFor, slotOf, storesTo, VALUE } from './slots.js';
import { NONE } from './term-list.js';

/** `value` goes into `place`: straight, or under the `keys` of containers within containers, innermost first. */
interface Assignment {
  place: Expr;
  keys: string[];
  value: Expr;
  at: Reference;
}

const declsOf = (type: Type): Decl[] =>
  optionsOf(type).flatMap((option) => (option.tag === 'named' ? option.decls : []));

const mayAdd = (use: MemberUse | undefined): boolean => use === 'add' || use === 'put';

class FileConstraints implements BodyKnowledge {
  private readonly lowering: Lowering;
  private readonly constraints: Constraints;
  private readonly places: FlowPlace[] = [];
  private readonly counts = new Map<string, number>();
  private readonly locals = new Map<Decl, string>();
  private readonly revealed = new Set<Decl>();
  private readonly heldCalls = new Set<number>();
  private readonly assignments: Assignment[] = [];
  private readonly localAssignments = new Map<Expr, Assignment[]>();

  constructor(
    private readonly resolver: Resolver,
    private readonly unit: Unit,
    private readonly links: Links,
  ) {
    this.lowering = new Lowering(resolver, this);
    this.constraints = { terms: this.lowering.list.terms, writes: [], sites: [], locals: {} };
  }

  identify(decl: Decl): string {
    let id = this.locals.get(decl);
    if (!id) {
      const scope = `~${hashText(enclosing(decl, ({ name }) => name !== '')?.name ?? '')}`;
      id = `${this.unit.path}#${scope}.${this.next(scope)}`;
      this.locals.set(decl, id);
    }
    return id;
  }

  reveal(decl: Decl): void {
    if (this.locals.has(decl)) this.revealed.add(decl);
  }

  addedTo(local: Expr): number[] {
    return this.localAssignments.get(local)?.map((assignment) => this.assigned(assignment)) ?? [];
  }

  gather({ references, declared, returned }: Body): FileFlow | undefined {
    const { lowering, resolver, constraints } = this;
    const calls = references.filter(({ role }) => role === 'call' || role === 'render' || role === 'implied');
    // Assignments come first, since a local's term includes what is added to it.
    for (const at of references)
      if (at.role === 'store') lowering.attempt(() => this.assign(operand(at.expr), [], operand(at.expr, 1), at));
    for (const at of calls) if (mayAdd(lowering.useByName(at.expr))) lowering.attempt(() => this.noteAddition(at));
    for (const assignment of this.assignments) lowering.attempt(() => this.store(assignment));
    for (const at of calls) lowering.attempt(() => this.call(at));
    for (const { decl, line, column } of declared)
      if (isClassLike(decl) || decl.decorators.length > 0)
        lowering.attempt(() => this.declaration(decl, { line, column, from: decl.symbol }));
    // A summary keeps what a function returns only if it declares no type.
    for (const [owner, value] of returned)
      if (owner.type)
        lowering.attempt(() => isOpenValue(resolver, owner) && this.write(owner, VALUE, lowering.term(value)));
    for (const decl of this.revealed) lowering.attempt(() => this.local(decl));
    const isEmpty = constraints.writes.length + constraints.sites.length === 0;
    return isEmpty ? undefined : { constraints, places: this.places };
  }

  private next(counter: string): number {
    const count = this.counts.get(counter) ?? 0;
    this.counts.set(counter, count + 1);
    return count;
  }

  private place(counter: string, { line, column, from }: Site): number {
    const key = mix(hashText(counter), this.next(counter));
    this.places.push({ key, line, column, from: this.links.symbolAt(from) });
    return key;
  }

  private add(slot: string, term: number, at?: Site, linked?: Write['linked']): void {
    if (term !== NONE) this.constraints.writes.push({ slot, term, place: at && this.place(slot, at), linked });
  }

  private write(decl: Decl, part: number, term: number, at?: Site, linked?: Write['linked']): void {
    const id = term === NONE ? undefined : this.lowering.identify(decl);
    if (id) this.add(slotOf(id, part), term, at, linked);
  }

  private local(decl: Decl): void {
    const { lowering, resolver } = this;
    this.constraints.locals[this.identify(decl)] = describe(resolver, decl);
    this.write(decl, VALUE, lowering.term(decl.value), undefined, linkedFunctions(resolver, lowering, decl.value));
    for (const [position, { value }] of decl.params.entries()) this.write(decl, position, lowering.term(value));
  }

  /** Each decorator is passed what the one below it gives. A library's is taken to give what it was passed. */
  private decorate(decl: Decl, at: Site): void {
    const { lowering } = this;
    const { list } = lowering;
    let value: number | undefined;
    for (const decorator of decl.decorators.toReversed()) {
      const applied = lowering.term(decorator);
      if (applied === NONE) continue;
      value ??= lowering.meaning(named([decl]));
      value = list.around('call', '', applied, list.around('argument', atPosition(0), value));
      this.constraints.sites.push({ term: value, place: this.place('', at), kind: 'references', linked: [] });
    }
  }

  private declaration(decl: Decl, at: Site): void {
    const { lowering, resolver } = this;
    if (!isVariable(decl)) this.decorate(decl, at);
    if (!isClassLike(decl) || !resolver.rules(decl).hasOpenSelf?.(decl)) return;
    const heir = lowering.constants(instance(decl));
    for (const { type, distance } of resolver.hierarchyOf(resolver.principalOf(decl)).layers)
      if (distance > 0) this.write(type.decl, HEIRS, heir, at);
  }

  /** Follows `place` out through the containers that it is an entry of. */
  private assign(place: Expr, keys: string[], value: Expr, at: Reference): void {
    if (!mayHoldValues(value)) return;
    const isFetched = place.kind === 'call' && this.lowering.useOf(place) === 'get';
    if (place.kind === 'index' || isFetched) {
      const container = isFetched ? operand(bare(operand(place))) : operand(place);
      this.assign(container, [...keys, keyOf(operand(place, 1))], value, at);
      return;
    }
    const assignment = { place, keys, value, at };
    if (place.kind !== 'local') this.assignments.push(assignment);
    else if (this.localAssignments.has(place)) this.localAssignments.get(place)?.push(assignment);
    else this.localAssignments.set(place, [assignment]);
  }

  private noteAddition(at: Reference): void {
    const call = at.expr;
    const use = this.lowering.useOf(call);
    const value = call.operands.length > 1 ? call.operands.at(-1) : undefined;
    if (!value || !mayAdd(use)) return;
    this.assign(operand(bare(operand(call))), [use === 'put' ? keyOf(operand(call, 1)) : ''], value, at);
  }

  private assigned({ keys, value }: Assignment): number {
    const { lowering } = this;
    return keys.reduce((inner, key) => lowering.list.around('container', key, inner), lowering.term(value));
  }

  private store(assignment: Assignment): void {
    const { lowering, resolver } = this;
    const { place, keys, value, at } = assignment;
    if (place.kind === 'param') {
      if (isOpenParam(resolver, place.decl as Decl, place.slot))
        this.write(place.decl as Decl, place.slot, this.assigned(assignment), at);
      return;
    }
    const meaning = resolver.evaluate(place);
    const linked = keys.length === 0 ? linkedFunctions(resolver, lowering, value) : undefined;
    for (const holder of declsOf(meaning))
      if (isVariable(holder) && isOpenValue(resolver, holder))
        this.write(holder, VALUE, this.assigned(assignment), at, linked);
    if (meaning.tag !== 'unknown' || place.kind !== 'member') return;
    const stored = this.assigned(assignment);
    if (stored === NONE) return;
    this.add(
      storesTo(place.text),
      lowering.list.around('store', place.text, lowering.term(operand(place)), stored),
      at,
    );
  }

  private call(at: Reference): void {
    const call = at.expr;
    const callee = this.resolver.calleeOf(call);
    const use = this.lowering.useOf(call);
    if (use === 'each') this.iterate(at);
    const sole = callee.tag === 'named' && callee.decls.length === 1 ? callee.decls[0] : undefined;
    if (sole && isVariable(sole) && this.addHeldCall(at, sole)) return;
    const linked = this.links.undecided.get(at) ?? (use === 'invoke' || use === 'invokeOn' ? [] : undefined);
    if (linked && !(linked.length === 0 && !use && this.isRuledOut(call)) && this.addSite(at, linked)) return;
    if (callee.tag === 'external' || !call.operands.some((arg, i) => i > 0 && mayHoldValues(arg))) return;
    // Choosing among one function would be wasted.
    if (sole && isFunction(sole) && sole.kind !== 'constructor') this.pass(at, { callee, signature: sole });
    else for (const choice of this.resolver.choicesOf(call)) this.pass(at, choice);
  }

  /** Whether the resolver found a method by its name, and did not link it. */
  private isRuledOut(call: Expr): boolean {
    const callee = bare(operand(call));
    return callee.kind === 'member' && declsOf(this.resolver.evaluate(callee)).some(isFunction);
  }

  private addSite(at: Reference, linked: SymbolAddress[], isHolder?: true): boolean {
    const term = this.lowering.call(at.expr);
    if (term === NONE) return false;
    // Links start from the variable, so a further call of it says nothing, unless by its arguments.
    if (isHolder && this.heldCalls.has(term)) return true;
    if (isHolder) this.heldCalls.add(term);
    const kind = at.role === 'render' ? 'renders' : 'calls';
    this.constraints.sites.push({ term, place: this.place('', at), kind, linked, isHolder });
    return true;
  }

  private addHeldCall(at: Reference, variable: Decl): boolean {
    const holder = isOpenValue(this.resolver, variable) ? this.links.addressOf(variable) : undefined;
    return holder !== undefined && at.role !== 'implied' && this.addSite(at, [holder], true);
  }

  /** `items.forEach(item => ...)`. */
  private iterate(at: Reference): void {
    const { lowering, resolver } = this;
    const { kind, decl } = bare(at.expr.operands.at(-1) as Expr);
    if (kind !== 'decl' || !decl || !isFunction(decl) || !isOpenParam(resolver, decl, 0)) return;
    this.write(decl, 0, lowering.list.around('entry', '', lowering.term(operand(bare(operand(at.expr))))));
  }

  /** Arguments to the parameters of a function that the resolver has found. */
  private pass(at: Reference, { signature, callee, made }: Omit<Choice, 'targets'>): void {
    const { lowering, resolver } = this;
    if (!signature || isPrelude(signature.unit)) return;
    // `Base.method(self, x)` passes the receiver itself.
    const isOnClass = callee.tag === 'named' && callee.receiver?.tag === 'named' && !signature.has(DeclFlag.Static);
    const passesSelf = isOnClass && operand(at.expr, 1).kind === 'self' && (signature.kind === 'method' || made);
    const params = paramsOf(signature);
    for (const [label, arg] of lowering.labelledArguments(at.expr, passesSelf ? 2 : 1)) {
      const param = mayHoldValues(arg) ? parameterFor(params, label) : undefined;
      if (!param || !isOpenParam(resolver, signature, param.position)) continue;
      // A lambda that the parameter's type describes can be linked to nothing, and only counts as one more callback.
      const isDescribed = arg.kind === 'decl' && arg.decl?.kind === 'lambda' && signature.params[param.position]?.type;
      const value = isDescribed ? lowering.list.leaf('function', `${this.unit.path}#~`) : lowering.term(arg);
      const passed = param.key === undefined ? value : lowering.list.around('container', param.key, value);
      this.write(signature, param.position, passed, at);
    }
  }
}

type Site = Pick<Reference, 'line' | 'column' | 'from'>;

/** To be called when the file's sites are linked. It never reads the results of flow. */
export function findConstraints(resolver: Resolver, unit: Unit, body: Body, links: Links): FileFlow | undefined {
  return new FileConstraints(resolver, unit, links).gather(body);
}
