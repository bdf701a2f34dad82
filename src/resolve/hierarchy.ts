// A type as a stack of layers: its own parts and extensions, then those of its supertypes.

import { extensionKey, memberKey } from '../facts/published.js';
import { type Decl, DeclFlag, isClassLike, isFunction, isPrelude, UNKNOWN_EXPR } from '../facts/vocabulary.js';
import type { Engine } from './engine.js';
import { typeFrom } from './evaluate.js';
import { infer } from './generics.js';
import { publishedUnder } from './names.js';
import { layerType, substitute, substituteAll } from './substitution.js';
import {
  type Bindings,
  bind,
  type Hierarchy,
  type Instance,
  instance,
  type Layer,
  merged,
  optionsOf,
  ownInstance,
  type Type,
  typeArgumentsOf,
} from './types.js';

/** Deeper hierarchies are generated or cyclic. */
const MOST_LAYERS = 200;

export function partsOf(resolver: Engine, decl: Decl): readonly Decl[] {
  const { parent } = decl;
  if (!decl.has(DeclFlag.Partial) || !parent) return [decl];
  return resolver.remember(decl, 'parts', [decl], () => {
    const namesakes =
      parent.kind === 'package'
        ? publishedUnder(resolver, decl.unit, memberKey(parent.name, decl.name))
        : partsOf(resolver, parent).flatMap((part) => resolver.project.members(part, decl.name));
    const isPart = (other: Decl): boolean =>
      other.has(DeclFlag.Partial) &&
      isClassLike(other) === isClassLike(decl) &&
      isPrelude(other.unit) === isPrelude(decl.unit) &&
      (other.typeParameters.length === decl.typeParameters.length || !resolver.rules(decl).overloads);
    return namesakes.includes(decl) ? namesakes.filter(isPart) : [decl];
  });
}

/** The one declaration by which a type is known. */
export function principalOf(resolver: Engine, decl: Decl): Decl {
  if (!decl.has(DeclFlag.Partial)) return decl;
  const parts = partsOf(resolver, decl);
  return parts.find((part) => !part.has(DeclFlag.Abstract) && part.kind !== 'interface') ?? parts[0] ?? decl;
}

export function ownerOf(resolver: Engine, extension: Decl): Type {
  return typeFrom(resolver, resolver.project.touch(extension).owner ?? UNKNOWN_EXPR);
}

function holdersOf(resolver: Engine, decl: Decl): readonly Decl[] {
  const parts = partsOf(resolver, decl);
  if (!resolver.rules(decl).extensions || !decl.name) return parts;
  const extend = (type: Type): boolean =>
    type.tag === 'instance' ? type.decl === decl : type.tag === 'named' && type.decls.includes(decl);
  const extensions = publishedUnder(resolver, decl.unit, extensionKey(decl.name));
  return [...parts, ...extensions.filter((extension) => optionsOf(ownerOf(resolver, extension)).some(extend))];
}

export function bindingsIn(resolver: Engine, holder: Decl, type: Instance): Bindings {
  if (holder === type.decl || holder.typeParameters.length === 0) return type.bindings;
  if (holder.kind !== 'extension') return bind(holder, typeArgumentsOf(type), type.bindings);
  const found = new Map<Decl, Type>();
  infer(resolver, ownerOf(resolver, holder), type, found);
  return merged(type.bindings, found);
}

function flattened(type: Type): readonly Type[] {
  if (type.tag === 'intersection') return type.types.flatMap(flattened);
  if (type.tag === 'tuple') return [type.whole];
  // A function can be a class: it is given as a supertype by its name.
  const maker = type.tag === 'named' && type.decls.find((decl) => isFunction(decl) && decl.kind !== 'lambda');
  return [maker ? instance(maker) : type];
}

/** The supertypes that `decl`, its parts and its extensions name, and those that the language adds. */
export function supersOf(resolver: Engine, decl: Decl): readonly Type[] {
  return resolver.remember(decl, 'supers', [], () => {
    const own = ownInstance(decl);
    const written = holdersOf(resolver, decl).flatMap((holder) =>
      holder.supers.map((expr) => {
        const type = typeFrom(resolver, expr);
        return holder === decl ? type : substitute(type, bindingsIn(resolver, holder, own));
      }),
    );
    return [...written, ...(resolver.rules(decl).implicitSupers?.(resolver, decl) ?? [])].flatMap(flattened);
  });
}

function buildHierarchy(resolver: Engine, decl: Decl): Hierarchy {
  const inherited = new Map<Decl, Layer>();
  const rest: Type[] = [];
  for (const parent of supersOf(resolver, decl)) {
    if (parent.tag !== 'instance') {
      if (parent.tag !== 'nothing') rest.push(parent);
      continue;
    }
    const above = hierarchyOf(resolver, parent.decl);
    for (const { type, holders, distance } of above.layers) {
      const earlier = inherited.get(type.decl);
      const bindings = type.decl === parent.decl ? parent.bindings : substituteAll(type.bindings, parent.bindings);
      inherited.delete(type.decl);
      if (type.decl === decl || inherited.size >= MOST_LAYERS) continue;
      const nearest = Math.min(distance + 1, earlier?.distance ?? MOST_LAYERS);
      inherited.set(type.decl, { type: earlier?.type ?? instance(type.decl, bindings), holders, distance: nearest });
    }
    for (const type of above.rest) if (rest.length < MOST_LAYERS) rest.push(substitute(type, parent.bindings));
  }
  const layers = [{ type: ownInstance(decl), holders: holdersOf(resolver, decl), distance: 0 }, ...inherited.values()];
  return { layers: resolver.rules(decl).memberOrder?.(resolver, decl, layers) ?? layers, rest };
}

const NO_HIERARCHY: Hierarchy = { layers: [], rest: [] };

export function hierarchyOf(resolver: Engine, decl: Decl): Hierarchy {
  return resolver.remember(decl, 'hierarchy', NO_HIERARCHY, () => buildHierarchy(resolver, decl));
}

/** Up to here, asking each holder beats a table. */
const FEW_HOLDERS = 8;

export function holdersWith(resolver: Engine, { type, holders }: Layer, name: string): readonly Decl[] {
  if (holders.length <= FEW_HOLDERS) return holders;
  const table = resolver.remember(type.decl, 'holders', undefined, () => {
    const byName = new Map<string, Decl[]>();
    for (const holder of holdersOf(resolver, type.decl)) {
      for (const own of resolver.project.memberNames(holder)) byName.set(own, [...(byName.get(own) ?? []), holder]);
    }
    return byName;
  });
  return table ? (table.get(name) ?? []) : holders;
}

/** Up to here, asking each layer beats remembering which have a name. */
const FEW_LAYERS = 2;

/** Those of the layers of `decl` that may have a member of this name. */
export function layersWith(resolver: Engine, decl: Decl, layers: readonly Layer[], name: string): readonly Layer[] {
  if (layers.length <= FEW_LAYERS) return layers;
  const hasName = (layer: Layer): boolean =>
    holdersWith(resolver, layer, name).some((holder) => resolver.project.members(holder, name).length > 0);
  return resolver.rememberIn(decl, 'layers', name, layers, () => hierarchyOf(resolver, decl).layers.filter(hasName));
}

/** What a type parameter is known to be. */
export function boundsOf(resolver: Engine, parameter: Decl): readonly Type[] {
  return resolver.remember(parameter, 'bounds', [], () => {
    const bounds = parameter.supers.map((expr) => typeFrom(resolver, expr));
    return bounds.flatMap((bound) => (bound.tag === 'variable' ? boundsOf(resolver, bound.decl) : [bound]));
  });
}

export function upcast(resolver: Engine, type: Type, ancestor: Decl): Instance | undefined {
  if (type.tag === 'tuple') return upcast(resolver, type.whole, ancestor);
  if (type.tag === 'instance') {
    if (type.decl === ancestor) return type;
    const layer = hierarchyOf(resolver, type.decl).layers.find((candidate) => candidate.type.decl === ancestor);
    return layer && layerType(layer, type);
  }
  const parts = type.tag === 'variable' ? boundsOf(resolver, type.decl) : type.tag === 'intersection' ? type.types : [];
  for (const part of parts) {
    const found = upcast(resolver, part, ancestor);
    if (found) return found;
  }
  return undefined;
}
