// Finds the values that reach each open call. It starts from the calls, so a slot that none depends on is never read.
//
// It always starts from empty and takes files in order of path, so its answer depends on nothing but what it reads.
import type { Description, PlaceAddress, StoredConstraints, Term, Write } from '../facts/constraints.js';
import type { SymbolAddress } from '../facts/graph.js';
import type { Resolver } from '../resolve/api.js';
import { Declarations, type Lowered } from './declarations.js';
import { isParameter, parameterFor, partsOfSlot, pathOf, slotOf, storesTo, VALUE } from './slots.js';
import { NONE } from './term-list.js';
import { type Origin, Propagation, Value, ValueSet } from './value-sets.js';

/** A result is worked out for each call apart through this many calls, so that `identity(x)` gives only its own `x`. */
const DEEPEST_FRAME = 2;

export interface FlowProject {
  /** In order of path. */
  files: readonly StoredConstraints[];
  isTest(path: string): boolean;
}

/** A term that goes into a slot. */
export interface Source extends Lowered {
  place?: PlaceAddress;
  linked?: string[];
  /** Set if it goes in as an entry of a container. */
  key?: string;
}

/** A list of terms, and what they have come to. */
interface Scope {
  terms: readonly Term[];
  sets: Map<number, ValueSet>;
  /** Where a function's result is worked out for one call: the arguments of that call, by the slots that they fill. */
  given?: ReadonlyMap<string, ValueSet>;
  /** There, the terms that depend on them. The others are the same for every call. */
  relative?: ReadonlySet<number>;
  depth: number;
}

interface Returns {
  returned: readonly Lowered[];
  relative: ReadonlySet<number> | undefined;
}

/** The terms of a function's results that depend on its parameters; undefined if none does. */
function relativeTerms(code: string, returned: readonly Lowered[]): Set<number> | undefined {
  const relative = new Set<number>();
  const seen = new Set<number>();
  const visit = (terms: readonly Term[], position: number): void => {
    if (seen.has(position)) return;
    seen.add(position);
    const [kind, text, operands] = terms[position] as Term;
    for (const operand of operands) visit(terms, operand);
    const isOwn = kind === 'slot' && text.startsWith(`${code} `) && isParameter(text);
    if (isOwn || operands.some((operand) => relative.has(operand))) relative.add(position);
  };
  for (const { terms, term } of returned) visit(terms, term);
  return relative.size > 0 ? relative : undefined;
}

export class Solver {
  /** The slots, and the identities, of which the files' constraints were asked. */
  readonly asked = new Set<string>();
  private readonly work = new Propagation();
  private readonly declarations: Declarations;
  /** By slot, the files' writes. Few are ever asked for, so each is one number, made of its position and its file's. */
  private readonly written = new Map<string, number | number[]>();
  private readonly sources = new Map<string, Source[]>();
  private readonly locals = new Map<string, Description<number>>();
  private readonly slots = new Map<string, ValueSet>();
  private readonly scopes = new Map<readonly Term[], Scope>();
  private readonly returns = new Map<string, Returns>();
  private readonly storedNames = new Set<string>();
  private readonly values = new Map<string, Value>();

  constructor(
    resolver: Resolver,
    private readonly project: FlowProject,
  ) {
    this.declarations = new Declarations(resolver);
    project.files.forEach(({ constraints: { writes, locals } }, file) => {
      for (const id in locals) this.locals.set(id, locals[id] as Description<number>);
      writes.forEach(({ slot }, position) => {
        const write = position * project.files.length + file;
        const known = this.written.get(slot);
        if (typeof known === 'object') known.push(write);
        else this.written.set(slot, known === undefined ? write : [known, write]);
      });
    });
  }

  run(): void {
    for (const { path, constraints } of this.project.files)
      for (const { term, place } of constraints.sites)
        this.passArguments(constraints.terms, term, { path, key: place });
    this.work.run();
  }

  /** After `run`, for a term that it has met. */
  valuesOf({ terms, term }: Lowered): [Value, Origin | undefined][] {
    const set = this.scopes.get(terms)?.sets.get(term);
    return !set || set.hasOverflowed ? [] : set.values.map((value, at) => [value, set.origins[at]]);
  }

  sourcesOf(slot: string): readonly Source[] {
    this.asked.add(slot);
    return this.listOf(slot);
  }

  /** The functions that the resolver has itself linked a variable to. */
  linkedTo(slot: string): Set<string> {
    const own = this.declarations.linked(partsOfSlot(slot).id) ?? [];
    return new Set([...own, ...this.sourcesOf(slot).flatMap(({ linked }) => linked ?? [])]);
  }

  describe(id: string): Description<SymbolAddress | number> | undefined {
    this.asked.add(id);
    return this.locals.get(id) ?? this.declarations.describe(id);
  }

  /** The identity of what a call of `value` is linked to. */
  targetOf({ kind, text }: Value): string | undefined {
    if (kind === 'type') return this.declarations.construction(text)?.target;
    if (kind !== 'instance') return kind === 'function' ? text : undefined;
    const { terms = [], term = NONE } = this.declarations.callMember(text) ?? {};
    return terms[term]?.[0] === 'function' ? terms[term][1] : undefined;
  }

  private listOf(slot: string): Source[] {
    let list = this.sources.get(slot);
    if (!list) {
      const { files } = this.project;
      list = [this.written.get(slot) ?? []].flat().map((write) => {
        const { path, constraints } = files[write % files.length] as StoredConstraints;
        const { term, place, linked } = constraints.writes[Math.floor(write / files.length)] as Write;
        return { terms: constraints.terms, term, linked, place: place === undefined ? place : { path, key: place } };
      });
      this.sources.set(slot, list);
    }
    return list;
  }

  private codeOf(value: Value): string | undefined {
    return value.kind === 'type' ? this.declarations.construction(value.text)?.code : this.targetOf(value);
  }

  private value(kind: Value['kind'], id: string): Value {
    const key = `${kind} ${id}`;
    if (!this.values.has(key)) this.values.set(key, new Value(kind, id, this.project.isTest(pathOf(id))));
    return this.values.get(key) as Value;
  }

  private scopeOf(terms: readonly Term[]): Scope {
    if (!this.scopes.has(terms)) this.scopes.set(terms, { terms, sets: new Map(), depth: 0 });
    return this.scopes.get(terms) as Scope;
  }

  private setOf({ terms, term }: Lowered): ValueSet {
    return this.evaluate(this.scopeOf(terms), term);
  }

  /** Calls `pass` with each argument of a call that the function `id` has a parameter for. */
  private match(id: string, terms: readonly Term[], call: number, pass: (slot: string, arg: Source) => void): void {
    const args = terms[call]?.[2].slice(1) ?? [];
    const params = args.length > 0 ? this.describe(id)?.params : undefined;
    for (const arg of args) {
      const [, label, [term = NONE]] = terms[arg] as Term;
      const param = params && parameterFor(params, label);
      if (param) pass(slotOf(id, param.position), { terms, term, key: param.key });
    }
  }

  private passArguments(terms: readonly Term[], call: number, place: PlaceAddress): void {
    const callee = this.setOf({ terms, term: terms[call]?.[2][0] ?? NONE });
    this.work.listen(callee, undefined, (value) => {
      const code = this.codeOf(value);
      if (code) this.match(code, terms, call, (slot, arg) => this.write(slot, { ...arg, place }));
    });
  }

  private write(slot: string, source: Source): void {
    this.listOf(slot).push(source);
    const set = this.slots.get(slot);
    if (set) this.work.later(() => this.fill(slot, set, source));
  }

  private fill(slot: string, set: ValueSet, source: Source): void {
    const { work } = this;
    const { place, key } = source;
    // A test's doubles would lead from the product into its tests.
    const takesTests = this.project.isTest(pathOf(slot));
    work.listen(this.setOf(source), set, (value, origin) => {
      if (value.isTest && !takesTests) return;
      const isKept = origin?.value === value.core && (origin.place !== undefined || place === undefined);
      const first = isKept || (origin && !place) ? origin : { value: value.core, slot, place };
      work.add(set, key === undefined ? value : value.heldUnder(key), first);
    });
  }

  private slot(slot: string): ValueSet {
    const known = this.slots.get(slot);
    if (known) return known;
    const set = new ValueSet();
    this.slots.set(slot, set);
    const sources = [...this.sourcesOf(slot)];
    this.work.later(() => {
      const { id, part } = partsOfSlot(slot);
      const own = Number.isNaN(part) ? undefined : this.declarations.content(id, part);
      if (own && own.term !== NONE) this.write(slot, own);
      for (const source of sources) this.fill(slot, set, source);
      if (part === VALUE) this.findStores(this.describe(id)?.name ?? '');
    });
    return set;
  }

  /** Directs the assignments to members of this name to the slots that they turn out to mean. */
  private findStores(name: string): void {
    if (this.storedNames.has(name)) return;
    this.storedNames.add(name);
    for (const { terms, term, place } of this.sourcesOf(storesTo(name))) {
      const [object = NONE, value = NONE] = terms[term]?.[2] ?? [];
      this.work.listen(this.setOf({ terms, term: object }), undefined, (owner) => {
        const member = this.memberOf(owner, name);
        const [kind, slot = ''] = member?.terms[member.term] ?? [];
        if (kind === 'slot') this.write(slot, { terms, term: value, place });
      });
    }
  }

  /** A member that its class does not declare may still be assigned, and so has a slot. */
  private memberOf({ kind, text }: Value, name: string): Lowered | undefined {
    if (kind !== 'instance' && kind !== 'type') return undefined;
    const declared = this.declarations.member(kind, text, name);
    if (declared) return declared;
    if (!this.storedNames.has(name)) this.work.later(() => this.findStores(name));
    const isAssigned = this.sourcesOf(storesTo(name)).length > 0;
    return isAssigned ? { terms: [['slot', `${text} .${encodeURIComponent(name)}`, []]], term: 0 } : undefined;
  }

  private entryOf(container: Value, key: string, origin: Origin | undefined, into: ValueSet): void {
    const { kind, text, inner } = container;
    if (kind === 'container' && (!key || !text || key === text)) this.work.add(into, inner, origin);
    // Where an array has the type of its elements, what fills it is taken as its value.
    else if (kind === 'function') this.work.add(into, container, origin);
    const entries = kind === 'instance' ? this.declarations.entries(text, key) : undefined;
    if (entries) this.work.include(this.setOf(entries), into, origin);
  }

  private resultOf(callee: Value, scope: Scope, call: number, origin: Origin | undefined, into: ValueSet): void {
    const { work } = this;
    const code = this.targetOf(callee);
    if (!code) return;
    if (callee.kind === 'type') {
      work.add(into, this.value('instance', callee.text), origin);
      return;
    }
    const { returned, relative } = this.returnsOf(code);
    if (!relative || scope.depth >= DEEPEST_FRAME) {
      work.include(this.slot(slotOf(code, VALUE)), into, origin);
      return;
    }
    const given = this.argumentsOf(code, scope, call);
    const frame = { terms: (returned[0] as Lowered).terms, sets: new Map(), given, relative, depth: scope.depth + 1 };
    for (const { term } of returned) work.include(this.evaluate(frame, term), into, origin);
  }

  private returnsOf(code: string): Returns {
    let returns = this.returns.get(code);
    if (!returns) {
      const own = this.declarations.content(code, VALUE);
      const returned =
        own && own.term !== NONE ? [own] : this.sourcesOf(slotOf(code, VALUE)).filter(({ place }) => !place);
      const [first] = returned;
      const relative =
        first && returned.every(({ terms }) => terms === first.terms) ? relativeTerms(code, returned) : undefined;
      returns = { returned, relative };
      this.returns.set(code, returns);
    }
    return returns;
  }

  private argumentsOf(code: string, scope: Scope, call: number): Map<string, ValueSet> {
    const { work } = this;
    const given = new Map((this.describe(code)?.params ?? []).map((_, at) => [slotOf(code, at), new ValueSet()]));
    this.match(code, scope.terms, call, (slot, { term, key }) => {
      const set = given.get(slot) as ValueSet;
      work.listen(this.evaluate(scope, term), set, (value, origin) =>
        work.add(set, key === undefined ? value : value.heldUnder(key), origin),
      );
    });
    return given;
  }

  private evaluate(scope: Scope, position: number): ValueSet {
    const term = scope.terms[position];
    if (!term) return new ValueSet();
    if (scope.relative && !scope.relative.has(position)) return this.evaluate(this.scopeOf(scope.terms), position);
    let set = scope.sets.get(position);
    if (!set) {
      const [kind, text] = term;
      const made = kind === 'slot' ? (scope.given?.get(text) ?? this.slot(text)) : new ValueSet();
      if (kind !== 'slot') this.work.later(() => this.connect(scope, position, made));
      set = made;
      scope.sets.set(position, set);
    }
    return set;
  }

  private connect(scope: Scope, position: number, set: ValueSet): void {
    const { work } = this;
    const [kind, text, operands] = scope.terms[position] as Term;
    if (kind === 'function' || kind === 'instance' || kind === 'type') {
      work.add(set, this.value(kind, text), undefined);
      return;
    }
    if (kind === 'either') {
      for (const option of operands) work.include(this.evaluate(scope, option), set);
      return;
    }
    work.listen(this.evaluate(scope, operands[0] ?? NONE), set, (value, origin) => {
      if (kind === 'container') work.add(set, value.heldUnder(text), origin);
      else if (kind === 'entry') this.entryOf(value, text, origin, set);
      else if (kind === 'call') this.resultOf(value, scope, position, origin, set);
      else if (value.kind === 'container') work.add(set, value.text === text ? value.inner : undefined, origin);
      else {
        const member = this.memberOf(value, text);
        if (member) work.include(this.setOf(member), set, origin);
      }
    });
  }
}
