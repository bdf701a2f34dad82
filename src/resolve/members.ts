// Finding a member of a value, a type, a module or a package.
import { operand } from '../facts/expressions.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  INDEX_MEMBER,
  isClassLike,
  isFunction,
  isNamespace,
  isPrelude,
  isType,
  isVariable,
  Space,
  type Unit,
} from '../facts/vocabulary.js';
import { resultOfNamed } from './calls.js';
import type { Engine } from './engine.js';
import { asType, asValue, evaluate, selfOf, valueFrom } from './evaluate.js';
import { bindingsIn, boundsOf, hierarchyOf, holdersWith, layersWith, principalOf } from './hierarchy.js';
import { meaningOf, moduleMember, packageMember } from './names.js';
import { layerType, substitute } from './substitution.js';
import {
  type Bindings,
  bind,
  constantText,
  deferred,
  external,
  type Instance,
  instance,
  type Layer,
  mapOptions,
  merged,
  type Named,
  NO_BINDINGS,
  NOTHING,
  named,
  optionsOf,
  type Type,
  UNKNOWN,
  union,
} from './types.js';

interface Search {
  name: string;
  space: number;
  from: Unit;
  /** What the member will be used on, which may be more than the type that is being searched. */
  receiver: Type;
  depth: number;
  /** Shared by all branches of one search. */
  budget: { steps: number };
}

/** Bounds, spreads and variables can lead back to themselves. */
const DEEPEST_SEARCH = 12;
/** Where several lead back at each level, depth alone allows billions of steps. */
const MOST_STEPS = 5000;

const searchFor = (name: string, space: number, from: Unit, receiver: Type): Search => ({
  name,
  space,
  from,
  receiver,
  depth: 0,
  budget: { steps: MOST_STEPS },
});

function firstIn(resolver: Engine, types: readonly Type[], search: Search): Type | undefined {
  for (const type of types) {
    const found = searchType(resolver, type, { ...search, depth: search.depth + 1 });
    if (found) return found;
  }
  return undefined;
}

/** Where there are overloads, those of every part count. */
function searchParts(resolver: Engine, parts: readonly Type[], search: Search): Type | undefined {
  if (!resolver.rules({ unit: search.from }).overloads) return firstIn(resolver, parts, search);
  const [first, ...others] = parts.flatMap((part) => firstIn(resolver, [part], search) ?? []);
  const isFunctions = (type: Type | undefined): type is Named => type?.tag === 'named' && type.decls.every(isFunction);
  if (!isFunctions(first)) return first;
  return others
    .filter(isFunctions)
    .reduce(
      (all, more) =>
        named([...new Set([...all.decls, ...more.decls])], merged(more.bindings, all.bindings), all.receiver),
      first,
    );
}

function searchLayers(
  resolver: Engine,
  type: Instance,
  layers: readonly Layer[],
  isStatic: boolean,
  search: Search,
): Type | undefined {
  if (layers.length === 0) return undefined;
  const { separateStatics } = resolver.rules(type.decl);
  const { overloads, preferMembers } = resolver.rules({ unit: search.from });
  let functions: Named | undefined;
  for (const layer of layers) {
    let decls: Decl[] | undefined;
    let bindings: Bindings = NO_BINDINGS;
    for (const holder of holdersWith(resolver, layer, search.name)) {
      for (const decl of resolver.project.members(holder, search.name)) {
        if (separateStatics && !isType(decl) && decl.has(DeclFlag.Static) !== isStatic) continue;
        if (overloads && decl.kind === 'constructor' && search.name === holder.name) continue;
        decls = decls ? [...decls, decl] : [decl];
        bindings = merged(bindings, bindingsIn(resolver, holder, layerType(layer, type)));
      }
    }
    const chosen = decls && (preferMembers?.(resolver, decls, type, search.from) ?? decls);
    const found = chosen && meaningOf(resolver, chosen, search.space, bindings, search.receiver);
    if (!found) continue;
    if (!overloads || found.tag !== 'named' || !found.decls.every(isFunction)) return functions ?? found;
    functions = functions
      ? named([...functions.decls, ...found.decls], merged(bindings, functions.bindings), search.receiver)
      : found;
  }
  return functions;
}

function searchInstance(
  resolver: Engine,
  type: Instance,
  isStatic: boolean,
  search: Search,
  skip = 0,
): Type | undefined {
  const { layers, rest } = hierarchyOf(resolver, type.decl);
  return (
    searchLayers(
      resolver,
      type,
      skip ? layers.slice(skip) : layersWith(resolver, type.decl, layers, search.name),
      isStatic,
      search,
    ) ??
    (rest.length > 0 && !isStatic
      ? firstIn(
          resolver,
          rest.map((parent) => substitute(parent, type.bindings)),
          search,
        )
      : undefined)
  );
}

function searchNamed(resolver: Engine, type: Named, search: Search): Type | undefined {
  const arity = type.typeArguments?.length ?? 0;
  const sized =
    type.decls.length > 1 && type.decls.every(isClassLike)
      ? type.decls.filter((decl) => decl.typeParameters.length === arity)
      : [];
  for (const decl of sized.length > 0 ? sized : type.decls) {
    let found: Type | undefined;
    if (isNamespace(decl)) found = moduleMember(resolver, decl, search.name, search.space);
    else if (isVariable(decl) || decl.has(DeclFlag.AutoCall)) {
      const value = asValue(resolver, type);
      found =
        meaningOf(resolver, resolver.project.members(decl, search.name), search.space) ??
        firstIn(resolver, [value], { ...search, receiver: value });
    } else if (isClassLike(decl) || isFunction(decl)) {
      const bindings = bind(decl, type.typeArguments ?? [], type.bindings);
      found = searchInstance(resolver, instance(principalOf(resolver, decl), bindings), true, search);
    } else if (isType(decl)) {
      const meant = asType(resolver, { ...type, decls: [decl], isMeta: false });
      found =
        meant.tag === 'instance' ? searchInstance(resolver, meant, true, search) : firstIn(resolver, [meant], search);
    }
    if (found) return found;
  }
  return undefined;
}

function searchType(resolver: Engine, type: Type, search: Search): Type | undefined {
  if (search.depth > DEEPEST_SEARCH || search.budget.steps-- <= 0) return undefined;
  switch (type.tag) {
    case 'instance':
      return searchInstance(resolver, type, false, search);
    case 'named':
      return searchNamed(resolver, type, search);
    case 'package':
      return packageMember(resolver, type.name, search.name, search.space, search.from);
    case 'variable':
      return firstIn(resolver, boundsOf(resolver, type.decl), search);
    case 'intersection':
      return searchParts(resolver, type.types, search);
    case 'tuple':
      return searchType(resolver, type.whole, search);
    case 'deferred':
      return firstIn(resolver, [settleByBounds(resolver, type)], search);
    case 'union': {
      const found = type.types.flatMap((option) => firstIn(resolver, [option], { ...search, receiver: option }) ?? []);
      return found.length > 0 ? union(found) : undefined;
    }
    default:
      return undefined;
  }
}

/** A deferred type, with each type parameter taken as its bound. */
export function settleByBounds(resolver: Engine, type: Type): Type {
  if (type.tag === 'variable') return boundsOf(resolver, type.decl)[0] ?? UNKNOWN;
  return type.tag === 'deferred' ? type.settle(type.types.map((part) => settleByBounds(resolver, part))) : type;
}

export function findMember(
  resolver: Engine,
  receiver: Type,
  name: string,
  space: number,
  from: Unit,
): Type | undefined {
  return searchType(resolver, receiver, searchFor(name, space, from, receiver));
}

export function undeclaredMember(resolver: Engine, receiver: Type, name: string, depth = 0): Type {
  const firstOf = (types: readonly Type[]): Type => {
    const all = depth > DEEPEST_SEARCH ? [] : types.map((type) => undeclaredMember(resolver, type, name, depth + 1));
    return all.some((type) => type.tag === 'unknown') ? UNKNOWN : (all[0] ?? UNKNOWN);
  };
  switch (receiver.tag) {
    case 'external':
      return external(`${receiver.origin}.${name}`, receiver.isOpaque);
    case 'package':
      return external(receiver.name ? `${receiver.name}.${name}` : name);
    case 'instance': {
      const { layers, rest } = hierarchyOf(resolver, receiver.decl);
      if (rest.length > 0) return firstOf(rest);
      // Every class may have the prelude's root among its layers; that alone does not make a member external.
      const outside = layers.find(
        (layer) =>
          isPrelude(layer.type.decl.unit) && (layer.distance === 0 || layer.type.decl.typeParameters.length > 0),
      );
      return outside ? external(`${outside.type.decl.name}.${name}`) : UNKNOWN;
    }
    case 'named': {
      const value = asValue(resolver, receiver);
      const decl = receiver.decls[0];
      if (value.tag !== 'named' || value.decls[0] !== decl) return firstOf(optionsOf(value));
      if (decl && isClassLike(decl)) return firstOf([instance(decl)]);
      return decl && (isFunction(decl) || isPrelude(decl.unit)) ? external(`${decl.name}.${name}`) : UNKNOWN;
    }
    case 'tuple':
      return firstOf([receiver.whole]);
    case 'variable':
      return firstOf(boundsOf(resolver, receiver.decl));
    case 'intersection':
      return firstOf(receiver.types);
    default:
      return UNKNOWN;
  }
}

/** The member that `expr` names, on any receiver: declared, supplied by the language, external or unknown. */
export function memberOf(resolver: Engine, receiver: Type, expr: Expr): Type {
  return mapOptions(receiver, (option) => {
    if (option.tag === 'nothing' && receiver !== option) return NOTHING;
    return (
      findMember(resolver, option, expr.text, expr.slot, expr.unit) ??
      resolver.rules(expr).missingMember?.(resolver, option, expr) ??
      undeclaredMember(resolver, option, expr.text)
    );
  });
}

function inheritedMember(resolver: Engine, inside: Expr, expr: Expr): Type {
  const receiver = selfOf(resolver, inside.decl as Decl);
  if (receiver.tag !== 'instance') return UNKNOWN;
  const skip = hierarchyOf(resolver, receiver.decl).layers.findIndex((layer) => layer.distance === 0) + 1;
  const search = searchFor(expr.text, expr.slot, expr.unit, receiver);
  return (
    searchInstance(resolver, receiver, inside.slot === 1, search, skip) ??
    undeclaredMember(resolver, receiver, expr.text)
  );
}

export function evaluateMember(resolver: Engine, expr: Expr): Type {
  const object = operand(expr);
  if (object.kind === 'super') return inheritedMember(resolver, object, expr);
  const found = memberOf(
    resolver,
    mapOptions(evaluate(resolver, object), (option) => asReceiver(resolver, option, expr)),
    expr,
  );
  if (!resolver.rules(expr).callsOnAccess?.(expr)) return found;
  return mapOptions(found, (option) => (option.tag === 'named' ? { ...option, isCalled: true } : option));
}

/** A variable stands for its value, unless a namespace shares its name or members were declared on it. */
function asReceiver(resolver: Engine, type: Type, expr: Expr): Type {
  if (type.tag !== 'named' || expr.slot === Space.Type || type.decls.some(isNamespace)) return type;
  return type.decls.some((decl) => isVariable(decl) && resolver.project.members(decl, expr.text).length > 0)
    ? type
    : asValue(resolver, type);
}

/** A table of more entries than this is data; its entries say little about one of them. */
const LARGEST_TABLE = 32;

function entryOf(resolver: Engine, object: Type, key: Type, expr: Expr): Type {
  const constant = constantText(key);
  if (object.tag === 'tuple' && constant) {
    const item = object.items.at(/^-?\d+$/.test(constant) ? Number(constant) : object.items.length);
    if (item) return item;
  }
  const { indexMember = INDEX_MEMBER } = resolver.rules(expr);
  const byName =
    constant && indexMember === INDEX_MEMBER ? findMember(resolver, object, constant, Space.Any, expr.unit) : undefined;
  if (byName) return byName;
  const indexer = findMember(resolver, object, indexMember, Space.Any, expr.unit);
  if (indexer)
    return mapOptions(indexer, (found) =>
      found.tag === 'named' && found.decls.some(isFunction) ? resultOfNamed(resolver, found) : asValue(resolver, found),
    );
  if (object.tag === 'external') return external(`${object.origin}[]`, true);
  const entries =
    object.tag === 'instance' && object.decl.kind === 'object' && !constant
      ? resolver.project.allMembers(object.decl)
      : [];
  if (object.tag !== 'instance' || entries.length === 0 || entries.length > LARGEST_TABLE) return UNKNOWN;
  resolver.markInferred('table-entry');
  return union(entries.map((entry) => asValue(resolver, named([entry], object.bindings))));
}

export function evaluateIndex(resolver: Engine, expr: Expr): Type {
  const object = valueFrom(resolver, operand(expr));
  const key = resolver.speculate(() => valueFrom(resolver, operand(expr, 1)));
  const settle = ([whole = UNKNOWN, which = UNKNOWN]: readonly Type[]): Type =>
    mapOptions(whole, (option) => entryOf(resolver, option, which, expr));
  return deferred([object, key], settle);
}
