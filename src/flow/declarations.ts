// What the solver asks of summaries. They are lowered only on demand, since few of them ever meet an open call.
import type { Description, Term } from '../facts/constraints.js';
import type { SymbolAddress } from '../facts/graph.js';
import {
  CALL_MEMBER,
  type Decl,
  Expr,
  isClassLike,
  isFunction,
  isPrelude,
  isVariable,
  Space,
  UNKNOWN_EXPR,
} from '../facts/vocabulary.js';
import { instance, named, optionsOf, type Resolver, type Type } from '../resolve/api.js';
import { Lowering } from './lowering.js';
import { isOpenValue } from './open-types.js';
import { VALUE } from './slots.js';
import { NONE } from './term-list.js';

/** A term with the list that it stands in. */
export interface Lowered {
  terms: readonly Term[];
  term: number;
}

export const paramsOf = (decl: Decl): Description<unknown>['params'] =>
  decl.params.map(({ name, flags }) => [name, flags]);

export function describe(resolver: Resolver, decl: Decl): Description<SymbolAddress> {
  const { name, symbol, unit } = resolver.project.touch(decl);
  return { name, symbol: symbol < 0 ? undefined : { path: unit.path, symbol }, params: paramsOf(decl) };
}

export function linkedFunctions(resolver: Resolver, lowering: Lowering, value: Expr | undefined): string[] | undefined {
  const functions = value ? resolver.functionsNamedBy(value) : [];
  return functions.length > 0 ? functions.flatMap((decl) => lowering.identify(decl) ?? []) : undefined;
}

export class Declarations {
  private readonly answers = new Map<string, unknown>();

  constructor(private readonly resolver: Resolver) {}

  describe(id: string): Description<SymbolAddress> | undefined {
    return this.ask('describe', id, (decl) => describe(this.resolver, decl));
  }

  /** What the declaration itself puts into one of its slots. */
  content(id: string, part: number): Lowered | undefined {
    const { resolver } = this;
    return this.lower(`content ${part}`, id, (decl, lowering) => {
      if (part >= 0)
        return lowering.list.either([lowering.term(decl.params[part]?.value), this.inherited(decl, part, lowering)]);
      if (part !== VALUE) return NONE;
      return isOpenValue(resolver, decl) ? lowering.term(decl.value) : lowering.constants(resolver.typeOfDecl(decl));
    });
  }

  /** The functions that the resolver has linked a variable to by its initialiser. */
  linked(id: string): string[] | undefined {
    const { resolver } = this;
    return this.ask('linked', id, (decl) => linkedFunctions(resolver, new Lowering(resolver), decl.value));
  }

  /** Undefined if the receiver has no such member. */
  member(kind: 'instance' | 'type', id: string, name: string): Lowered | undefined {
    return this.lower(`member ${kind} ${name}`, id, (decl, lowering) => {
      const found = this.find(kind === 'type' ? named([decl]) : instance(decl), decl, name);
      return found && lowering.meaning(found);
    });
  }

  /** What runs when an instance is called. */
  callMember(id: string): Lowered | undefined {
    const name = this.ask('call', id, (decl) => this.resolver.rules(decl).callMember ?? CALL_MEMBER);
    return name === undefined ? undefined : this.member('instance', id, name);
  }

  /** The value under `key` of an object that is used as a table; without a key, all of them. */
  entries(id: string, key: string): Lowered | undefined {
    const { project } = this.resolver;
    return this.lower(`entries ${key}`, id, (decl, lowering) => {
      if (decl.kind !== 'object') return NONE;
      const members = key ? project.members(decl, key) : project.allMembers(decl);
      return lowering.list.either(members.map((member) => lowering.meaning(named([member]))));
    });
  }

  /** The constructor that runs when the class is called, and what the call is linked to. */
  construction(id: string): { code: string | undefined; target: string } | undefined {
    const { resolver } = this;
    return this.ask('construction', id, (decl) => {
      if (!isClassLike(decl)) return undefined;
      const [first, rival] = resolver.constructorsOf(instance(decl))?.decls ?? [];
      const code = first && !rival && !isPrelude(first.unit) ? resolver.project.identityOf(first) : undefined;
      const isLinked = first?.parent === decl || resolver.rules(decl).linksInheritedConstructors;
      return { code, target: code && isLinked && (first?.symbol ?? -1) >= 0 ? code : id };
    });
  }

  private find(receiver: Type, { unit }: Decl, name: string): Type | undefined {
    const { resolver } = this;
    const member = Object.assign(new Expr('member', name, [UNKNOWN_EXPR], undefined, Space.Any), { unit });
    const found =
      resolver.findMember(receiver, name, Space.Any, unit) ??
      resolver.rules(member).missingMember?.(resolver, receiver, member);
    // Where there are overloads, a method's name alone does not say that it is meant.
    const isOverloaded = found?.tag === 'named' && found.decls.some(isFunction) && resolver.rules(member).overloads;
    return isOverloaded ? undefined : found;
  }

  /** A call of a method may run its override, which then gets the same arguments. */
  private inherited(decl: Decl, position: number, lowering: Lowering): number {
    const { resolver } = this;
    const { parent } = decl;
    if (!parent || !isClassLike(parent) || isVariable(decl) || decl.kind === 'lambda') return NONE;
    const overridden = resolver.supersOf(resolver.principalOf(parent)).flatMap((base) => {
      if (base.tag !== 'instance') return [];
      const found =
        resolver.findMember(base, decl.name, Space.Any, decl.unit) ??
        resolver.findMember(named([base.decl]), decl.name, Space.Any, decl.unit);
      return (found ? optionsOf(found) : []).flatMap((option) => (option.tag === 'named' ? option.decls : []));
    });
    // A constructor need not take what its base's takes.
    const isSame = (base: Decl): boolean =>
      decl.kind !== 'constructor' || base.params[position]?.name === decl.params[position]?.name;
    return lowering.list.either(
      overridden.filter((base) => isFunction(base) && isSame(base)).map((base) => lowering.slot(base, position)),
    );
  }

  private lower(
    question: string,
    id: string,
    work: (decl: Decl, lowering: Lowering) => number | undefined,
  ): Lowered | undefined {
    return this.ask(question, id, (decl) => {
      const lowering = new Lowering(this.resolver);
      const term = work(decl, lowering);
      return term === undefined ? undefined : { terms: lowering.list.terms, term };
    });
  }

  private ask<T>(question: string, id: string, work: (decl: Decl) => T): T | undefined {
    const { resolver, answers } = this;
    const key = `${question} ${id}`;
    if (!answers.has(key)) {
      answers.set(key, undefined);
      resolver.attempt(() => {
        const decl = resolver.project.identified(id);
        if (decl) answers.set(key, work(decl));
      });
    }
    return answers.get(key) as T | undefined;
  }
}
