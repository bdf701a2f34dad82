// Associated types, and what the language builds on them: dereferencing, awaiting and iterating.
import { operand } from '../../facts/expressions.js';
import { type Decl, type Expr, Space, type Unit } from '../../facts/vocabulary.js';
import {
  deferred,
  external,
  type Instance,
  layerType,
  mapOptions,
  optionsOf,
  type Resolver,
  type Type,
  UNKNOWN,
} from '../../resolve/api.js';

/** Longer chains of `Deref` are cyclic. */
const MOST_DEREFS = 8;

const associatedIn = (trait: Decl, name: string): Decl | undefined =>
  trait.typeParameters.find((parameter) => parameter.name === `Self::${name}`);

/** `Trait<Name = Type>`. */
export function boundTrait(resolver: Resolver, expr: Expr): Type {
  const trait = resolver.typeFrom(operand(expr));
  if (trait.tag !== 'instance') return trait;
  const bindings = new Map(trait.bindings);
  for (const given of expr.operands.slice(1)) {
    const parameter = associatedIn(trait.decl, given.text);
    if (parameter) bindings.set(parameter, resolver.typeFrom(given));
  }
  return { ...trait, bindings };
}

/** The declared types that a value of `type` is known to be. */
export function instancesOf(resolver: Resolver, type: Type): readonly Instance[] {
  if (type.tag === 'instance') return [type];
  if (type.tag === 'tuple') return instancesOf(resolver, type.whole);
  const parts = type.tag === 'variable' ? resolver.boundsOf(type.decl) : type.tag === 'intersection' ? type.types : [];
  return parts.flatMap((part) => instancesOf(resolver, part));
}

function associatedOf(resolver: Resolver, type: Type, name: string): Type | undefined {
  let open: Type | undefined;
  for (const known of instancesOf(resolver, type)) {
    for (const layer of resolver.hierarchyOf(known.decl).layers) {
      const parameter = associatedIn(layer.type.decl, name);
      const given = parameter && layerType(layer, known).bindings.get(parameter);
      if (given) return given;
      if (parameter) open ??= { tag: 'variable', decl: parameter };
    }
  }
  return open;
}

/** `T::Name`. */
export function projection(resolver: Resolver, base: Type, name: string): Type {
  const settle = ([actual = UNKNOWN]: readonly Type[]): Type => {
    const behind = (type: Type): Type | undefined => {
      const from = type.tag === 'instance' ? type.decl.unit : undefined;
      return from && firstBehind(resolver, from, type, (step) => associatedOf(resolver, step, name));
    };
    return associatedOf(resolver, actual, name) ?? behind(actual) ?? associatedOf(resolver, base, name) ?? UNKNOWN;
  };
  // A trait's `Self` is as open as a type parameter.
  return base.tag === 'instance' && base.isSelf ? { tag: 'deferred', types: [base], settle } : deferred([base], settle);
}

/** A type whose members can be searched: projections are taken by their bounds, and a unit struct's name as a value. */
export function settled(type: Type): Type {
  if (type.tag === 'deferred') return type.settle(type.types.map(settled));
  const decl = type.tag === 'named' ? type.decls.find(({ kind }) => kind === 'struct') : undefined;
  return decl ? { tag: 'instance', decl, bindings: new Map() } : type;
}

/** The associated type `name` that `type` gives to the prelude's `trait`. */
export function givenTo(resolver: Resolver, from: Unit, type: Type, trait: string, name: string): Type | undefined {
  const decl = resolver.builtinDecl(from, trait);
  const parameter = decl && associatedIn(decl, name);
  const match = decl && resolver.upcast(type, decl);
  return match && parameter && (match.bindings.get(parameter) ?? UNKNOWN);
}

/** The first answer for `type` or for what it dereferences to. Of `cfg` variants, the first is followed. */
export function firstBehind<T>(
  resolver: Resolver,
  from: Unit,
  type: Type,
  ask: (step: Type) => T | undefined,
): T | undefined {
  let step: Type | undefined = type;
  for (let depth = 0; step && depth < MOST_DEREFS; depth++) {
    step = settled(optionsOf(step)[0] ?? step);
    const answer = ask(step);
    if (answer !== undefined) return answer;
    step = givenTo(resolver, from, step, 'Deref', 'Target');
  }
  return undefined;
}

/** What is not known of a value from outside the project is from outside too. */
export const opaque = (type: Type, step: string): Type | undefined =>
  type.tag === 'external' ? external(`${type.origin}${step}`, true) : undefined;

/** The associated type `name` under the first of `traits` that `type` has. */
export function outputOf(resolver: Resolver, from: Unit, type: Type, name: string, ...traits: string[]): Type {
  const ask = (step: Type): Type | undefined => {
    for (const trait of traits) {
      const given = givenTo(resolver, from, step, trait, name);
      if (given) return given;
    }
    return opaque(step, `.${name}`);
  };
  return mapOptions(type, (option) => firstBehind(resolver, from, option, ask) ?? UNKNOWN);
}

export function fieldOf(resolver: Resolver, from: Unit, type: Type, name: string): Type | undefined {
  return firstBehind(resolver, from, type, (step) =>
    step.tag === 'tuple'
      ? step.items[Number(name)]
      : (resolver.findMember(step, name, Space.Variable, from) ?? opaque(step, `.${name}`)),
  );
}
