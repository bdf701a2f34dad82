// Edges that start from declarations: from a method to its overrides, and from a variable to the function it holds.
import { bare, lastName, operand } from '../facts/expressions.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  isClassLike,
  isFunction,
  isPrelude,
  isVariable,
  Space,
} from '../facts/vocabulary.js';
import { paramTypeOf } from './declarations.js';
import type { Engine } from './engine.js';
import { evaluate, selfOf, typeFrom, valueFrom } from './evaluate.js';
import { hierarchyOf, supersOf } from './hierarchy.js';
import type { FileLinks } from './links.js';
import { findMember } from './members.js';
import { substitute } from './substitution.js';
import { type Bindings, isAlike, named, optionsOf, type Type } from './types.js';

function isOverride(resolver: Engine, member: Decl, inherited: Decl, bindings: Bindings): boolean {
  const rules = resolver.rules(member);
  const decided = rules.overrides?.(resolver, member, inherited);
  if (decided !== undefined) return decided;
  if (!isFunction(member) && !isFunction(inherited) && !inherited.has(DeclFlag.Abstract)) return false;
  if (!rules.overloads) return isFunction(inherited) || isVariable(inherited);
  const isSameParam = (i: number): boolean => {
    const [own, theirs] = [paramTypeOf(resolver, member, i), substitute(paramTypeOf(resolver, inherited, i), bindings)];
    const isLabelled = !rules.strictLabels || member.params[i]?.name === inherited.params[i]?.name;
    return (
      isLabelled &&
      (own.tag === 'unknown' || theirs.tag === 'unknown' || theirs.tag === 'variable' || isAlike(own, theirs))
    );
  };
  return member.params.length === inherited.params.length && member.params.every((_, i) => isSameParam(i));
}

/** Links to `member` from the nearest member of `parent` that it overrides. */
function linkOverride(resolver: Engine, member: Decl, parent: Type, rule: string, links: FileLinks): void {
  const found = findMember(resolver, parent, member.name, Space.Any, member.unit);
  for (const option of found ? optionsOf(found) : []) {
    if (option.tag !== 'named') continue;
    const inherited = option.decls.find(
      (decl) => decl !== member && isOverride(resolver, member, decl, option.bindings),
    );
    if (inherited && !links.add('dispatches', member, rule, inherited) && isPrelude(inherited.unit))
      links.noteUnlinked('overrides', inherited);
  }
}

function linkMember(resolver: Engine, member: Decl, container: Decl, links: FileLinks): void {
  if (container.kind === 'object') {
    if (container.context && isFunction(member))
      linkOverride(resolver, member, valueFrom(resolver, container.context), 'object-implements', links);
    return;
  }
  const self = isClassLike(container) || container.kind === 'extension' ? selfOf(resolver, container) : undefined;
  if (self?.tag !== 'instance' || member.kind === 'constructor') return;
  for (const parent of supersOf(resolver, self.decl)) {
    const side =
      member.has(DeclFlag.Static) && parent.tag === 'instance' ? named([parent.decl], parent.bindings) : parent;
    linkOverride(resolver, member, side, 'override', links);
  }
  if (links.count > 0 || member.has(DeclFlag.Private)) return;
  const supers =
    container.kind === 'extension'
      ? container.supers.map((expr) => typeFrom(resolver, expr))
      : hierarchyOf(resolver, self.decl).rest;
  const outside = supers.find((type) => type.tag === 'external');
  if (outside) links.noteOrigin('inherits', outside.origin);
}

/** A type may satisfy an interface with a method that it inherits from a class which knows nothing of it. */
function linkInheritedImplementations(resolver: Engine, type: Decl, links: FileLinks): void {
  const parents = supersOf(resolver, type).flatMap((parent) =>
    parent.tag === 'instance' && !isPrelude(parent.decl.unit) ? [parent] : [],
  );
  if (parents.length < 2 || type.kind === 'interface') return;
  const self = selfOf(resolver, type);
  for (const parent of parents) {
    const { layers } = hierarchyOf(resolver, parent.decl);
    for (const wanted of layers.flatMap(({ holders }) =>
      holders.flatMap((holder) => resolver.project.allMembers(holder)),
    )) {
      const found =
        isFunction(wanted) && wanted.has(DeclFlag.Abstract)
          ? findMember(resolver, self, wanted.name, Space.Any, type.unit)
          : undefined;
      const given =
        found?.tag === 'named'
          ? found.decls.find(
              (decl) => !decl.has(DeclFlag.Abstract) && isOverride(resolver, decl, wanted, parent.bindings),
            )
          : undefined;
      const home = given?.parent;
      if (!given || !home || home === type || !isClassLike(home)) continue;
      const knowsIt = hierarchyOf(resolver, home).layers.some(({ holders }) => holders.includes(wanted.parent as Decl));
      if (!knowsIt) links.add('dispatches', given, 'inherited-implementation', wanted);
    }
  }
}

const declsOf = (type: Type): Decl[] =>
  optionsOf(type).flatMap((option) => (option.tag === 'named' ? option.decls : []));

export function functionsNamedBy(resolver: Engine, value: Expr): Decl[] {
  const { kind } = bare(value);
  if (kind !== 'name' && kind !== 'member' && kind !== 'decl' && kind !== 'either') return [];
  return declsOf(evaluate(resolver, value)).filter(
    (decl) => isFunction(decl) && decl.symbol >= 0 && !decl.has(DeclFlag.AutoCall),
  );
}

/** Links a variable or a property to the named function that `value` puts in it. */
export function linkHeld(resolver: Engine, place: () => Type, value: Expr, links: FileLinks): void {
  const functions = functionsNamedBy(resolver, value);
  if (functions.length === 0) return;
  for (const holder of declsOf(place()).filter(isVariable)) {
    for (const held of functions) links.add('dispatches', held, 'holds-function', holder, holder.kind !== 'constant');
  }
}

export function linkDeclaration(resolver: Engine, decl: Decl, links: FileLinks): void {
  links.merge(decl);
  for (const decorator of decl.decorators)
    links.noteOrigin(
      'decorated',
      lastName(decorator.kind === 'call' || decorator.kind === 'construct' ? operand(decorator) : decorator),
    );
  if (isClassLike(decl)) {
    linkInheritedImplementations(resolver, decl, links);
    for (const type of hierarchyOf(resolver, decl).rest)
      if (type.tag === 'external') links.noteOrigin('inherits', type.origin);
  } else if (decl.parent && (isFunction(decl) || isVariable(decl))) linkMember(resolver, decl, decl.parent, links);
  if (isVariable(decl) && decl.value) linkHeld(resolver, () => named([decl]), decl.value, links);
  resolver.rules(decl).link?.(resolver, decl, links);
}
