// What an expression evaluates to. Types are immutable, and shared freely.
import { MOST_OPTIONS } from '../facts/expressions.js';
import type { Decl } from '../facts/vocabulary.js';

/** What type parameters stand for. */
export type Bindings = ReadonlyMap<Decl, Type>;
export const NO_BINDINGS: Bindings = new Map();

/** The declarations that a name leads to. As a value it is a function, a class or a module; see `valueOf` for variables. */
export interface Named {
  readonly tag: 'named';
  readonly decls: readonly Decl[];
  readonly bindings: Bindings;
  /** What it was found as a member of. */
  readonly receiver?: Type;
  readonly typeArguments?: readonly Type[];
  /** Stands for the class itself even where a type is expected: `typeof C`. */
  readonly isMeta?: boolean;
  /** Naming it calls it here, whatever its declaration says: a getter of another language. */
  readonly isCalled?: boolean;
  /** The class of whichever receiver is in hand. */
  readonly isSelf?: boolean;
}

export interface Instance {
  readonly tag: 'instance';
  readonly decl: Decl;
  readonly bindings: Bindings;
  /** Whichever receiver is in hand: it is replaced by the real one when a member is used. */
  readonly isSelf?: boolean;
  /** The text of a literal. */
  readonly constant?: string;
}

/** Something from outside the project. */
export interface External {
  readonly tag: 'external';
  /** How it was reached, such as `express.Router().get`. */
  readonly origin: string;
  /** It came out of outside code, and so could be anything, one of the project's own objects included. */
  readonly isOpaque: boolean;
  /** `origin` names its type, as a declaration wrote it, rather than the member that holds it. */
  readonly isType?: boolean;
  readonly typeArguments?: readonly Type[];
}

export type Type =
  | Named
  | Instance
  | External
  | { readonly tag: 'unknown' }
  /** Null, void or never: it has no members, and adds nothing to a union. */
  | { readonly tag: 'nothing' }
  | { readonly tag: 'package'; readonly name: string }
  | { readonly tag: 'variable'; readonly decl: Decl }
  | { readonly tag: 'union'; readonly types: readonly Type[] }
  | { readonly tag: 'intersection'; readonly types: readonly Type[] }
  /** `whole` is the list type that gives it its members. */
  | { readonly tag: 'tuple'; readonly items: readonly Type[]; readonly whole: Type }
  /** A type that is worked out from others once they are no longer type parameters: `T[K]`, `T::Item`. */
  | { readonly tag: 'deferred'; readonly types: readonly Type[]; readonly settle: (types: readonly Type[]) => Type };

export const UNKNOWN: Type = { tag: 'unknown' };
export const NOTHING: Type = { tag: 'nothing' };

/** Origins of long chains keep their head, which says whose they are, and their tail. */
const LONGEST_ORIGIN = 160;

export function external(origin: string, isOpaque = false): External {
  const short = origin.length > LONGEST_ORIGIN ? `${origin.slice(0, 60)}…${origin.slice(-60)}` : origin;
  return { tag: 'external', origin: short, isOpaque };
}

export function named(decls: readonly Decl[], bindings: Bindings = NO_BINDINGS, receiver?: Type): Named {
  return { tag: 'named', decls, bindings, receiver };
}

export function instance(decl: Decl, bindings: Bindings = NO_BINDINGS): Instance {
  return { tag: 'instance', decl, bindings };
}

/** Type arguments by position. */
export function bind(decl: Decl, types: readonly Type[], outer: Bindings = NO_BINDINGS): Bindings {
  if (decl.typeParameters.length === 0 || types.length === 0) return outer;
  const bindings = new Map(outer);
  for (const [i, parameter] of decl.typeParameters.entries()) if (types[i]) bindings.set(parameter, types[i]);
  return bindings;
}

/** Both, with `inner` winning. */
export function merged(outer: Bindings, inner: Bindings): Bindings {
  if (outer === inner || outer.size === 0) return inner;
  return inner.size === 0 ? outer : new Map([...outer, ...inner]);
}

export function typeArgumentsOf(type: Type): readonly Type[] {
  if (type.tag === 'tuple') return typeArgumentsOf(type.whole);
  if (type.tag === 'external') return type.typeArguments ?? [];
  return type.tag === 'instance'
    ? type.decl.typeParameters.map((parameter) => type.bindings.get(parameter) ?? UNKNOWN)
    : [];
}

export function optionsOf(type: Type): readonly Type[] {
  return type.tag === 'union' ? type.types : [type];
}

/** Past this depth two types are taken to differ, which only makes a union longer. */
const DEEPEST_COMPARISON = 4;

export function sameType(a: Type, b: Type, depth = 0): boolean {
  if (a === b) return true;
  if (a.tag !== b.tag || depth > DEEPEST_COMPARISON) return false;
  const sameAll = (left: readonly Type[], right: readonly Type[]): boolean =>
    left.length === right.length && left.every((type, i) => sameType(type, right[i] as Type, depth + 1));
  switch (a.tag) {
    case 'instance':
      return (
        a.decl === (b as Instance).decl && sameAll([...a.bindings.values()], [...(b as Instance).bindings.values()])
      );
    case 'named': {
      const { decls, bindings } = b as Named;
      return (
        a.decls.length === decls.length &&
        a.decls[0] === decls[0] &&
        sameAll([...a.bindings.values()], [...bindings.values()])
      );
    }
    case 'external':
      return a.origin === (b as External).origin && sameAll(typeArgumentsOf(a), typeArgumentsOf(b));
    case 'package':
      return a.name === (b as typeof a).name;
    case 'variable':
      return a.decl === (b as typeof a).decl;
    case 'tuple':
      return sameAll(a.items, (b as typeof a).items);
    case 'union':
    case 'intersection':
      return sameAll(a.types, (b as typeof a).types);
    default:
      return a.tag !== 'deferred';
  }
}

export function union(types: readonly Type[]): Type {
  if (types.length === 1) return types[0] as Type;
  const distinct: Type[] = [];
  for (const type of types) {
    for (const option of optionsOf(type)) {
      if (option.tag === 'nothing') continue;
      const at = distinct.findIndex((known) => sameType(known, option));
      const known = distinct[at];
      if (!known) distinct.push(distinct.length < MOST_OPTIONS ? option : UNKNOWN);
      else if (known.tag === 'instance' && known.constant !== (option as Instance).constant)
        distinct[at] = instance(known.decl, known.bindings);
      if (distinct.length > MOST_OPTIONS) return { tag: 'union', types: distinct };
    }
  }
  return distinct.length > 1
    ? { tag: 'union', types: distinct }
    : (distinct[0] ?? (types.length > 0 ? NOTHING : UNKNOWN));
}

export function intersection(types: readonly Type[]): Type {
  const parts = [...new Set(types.flatMap((type) => (type.tag === 'intersection' ? type.types : type)))];
  const known = parts.filter((type) => type.tag !== 'nothing').slice(0, MOST_OPTIONS);
  return known.length > 1 ? { tag: 'intersection', types: known } : (known[0] ?? UNKNOWN);
}

export function mapOptions(type: Type, change: (option: Type) => Type): Type {
  return type.tag === 'union' ? union(type.types.map(change)) : change(type);
}

/** `settle` of the types: now, or after substitution if one of them is still a type parameter. */
export function deferred(types: readonly Type[], settle: (types: readonly Type[]) => Type): Type {
  return types.some((type) => type.tag === 'variable' || type.tag === 'deferred')
    ? { tag: 'deferred', types, settle }
    : settle(types);
}

export function constantText(type: Type): string | undefined {
  return type.tag === 'instance' ? type.constant : undefined;
}

/** `decl` seen from inside: each type parameter stands for itself. */
export function ownInstance(decl: Decl): Instance {
  return instance(
    decl,
    bind(
      decl,
      decl.typeParameters.map((parameter): Type => ({ tag: 'variable', decl: parameter })),
    ),
  );
}

/** Whether two parameter types are the same but for the names of type parameters. */
export function isAlike(a: Type, b: Type): boolean {
  if (a.tag === 'instance' && b.tag === 'instance') return a.decl === b.decl;
  if (a.tag === 'external' && b.tag === 'external') return a.origin === b.origin;
  return a.tag === b.tag;
}

export interface Layer {
  /** The type or ancestor, in terms of the type parameters of the type whose layer this is. */
  type: Instance;
  /** The declarations that hold its members. */
  holders: readonly Decl[];
  /** How many steps of inheritance away it is. */
  distance: number;
}

export interface Hierarchy {
  layers: readonly Layer[];
  /** Supertypes that are no declared types: external and unknown ones, type parameters, unions. */
  rest: readonly Type[];
}

/** One thing that a call may run. */
export interface Choice {
  /** The callee, once variables are seen through: functions, or something external or unknown. */
  callee: Type;
  /** The function whose signature applies. */
  signature?: Decl;
  /** What the edge leads to. Several are variants of one function, or, if `isAmbiguous`, rival overloads. */
  targets: readonly Decl[];
  isAmbiguous?: boolean;
  /** The instance that a construction makes. */
  made?: Instance;
}

/** How well an argument suits a parameter. Between `Converted` and `Same` lie ever nearer supertypes. */
export enum Fit {
  No = -1,
  Unknown = 0,
  Generic = 20,
  Converted = 40,
  Same = 100,
}

export function withoutConstant(type: Type): Type {
  return type.tag === 'instance' ? instance(type.decl, type.bindings) : type;
}
