import { MOST_OPTIONS, operand } from '../../facts/expressions.js';
import {
  type Decl,
  type Expr,
  INDEX_MEMBER,
  isFunction,
  Space,
  UNKNOWN_EXPR,
  type Unit,
} from '../../facts/vocabulary.js';
import { asType, asValue, evaluate, typeFrom, valueFrom } from '../../resolve/evaluate.js';
import { hierarchyOf, principalOf } from '../../resolve/hierarchy.js';
import type { Links } from '../../resolve/links.js';
import { findMember } from '../../resolve/members.js';
import { meaningOf, nearest, publishedUnder } from '../../resolve/names.js';
import type { Resolver } from '../../resolve/resolver.js';
import type { Rules } from '../../resolve/rules.js';
import {
  external,
  instance,
  intersection,
  mapOptions,
  NOTHING,
  optionsOf,
  type Type,
  UNKNOWN,
  union,
} from '../../resolve/types.js';
import { addedKey, HAS_METHODS, METATABLE } from './keys.js';
import { requiredModule } from './modules.js';

/** A table with a name, and an object that inherits from it, have the same members. */
function asInstance(resolver: Resolver, type: Type): Type {
  return mapOptions(type, (option) => {
    const table = option.tag === 'named' ? option.decls.find((decl) => decl.kind === 'class') : undefined;
    return table ? instance(principalOf(resolver, table)) : option;
  });
}

const tableFrom = (resolver: Resolver, expr: Expr): Type => asInstance(resolver, valueFrom(resolver, expr));

/** Where a table with this metatable looks for the members that it lacks. */
function prototypeOf(resolver: Resolver, expr: Expr): Type {
  return mapOptions(tableFrom(resolver, operand(expr)), (meta) => {
    if (meta.tag !== 'instance') return meta;
    const index = meaningOf(resolver, resolver.project.members(meta.decl, '__index'), Space.Any);
    if (!index) return meta.decl.has(HAS_METHODS) || meta.decl.supers.length > 0 ? meta : NOTHING;
    const found = asInstance(resolver, asValue(resolver, index));
    return found.tag === 'named' ? UNKNOWN : found;
  });
}

/** Some value of a table. */
function entryOf(resolver: Resolver, table: Type, from: Unit): Type {
  if (table.tag === 'tuple') return union(table.items);
  if (table.tag === 'external') return external(`${table.origin}[]`, true);
  const indexer = findMember(resolver, table, INDEX_MEMBER, Space.Any, from);
  if (indexer || table.tag !== 'instance') return indexer ? asValue(resolver, indexer) : UNKNOWN;
  const entries = table.decl.has(HAS_METHODS) ? [] : resolver.project.allMembers(table.decl);
  if (entries.length > MOST_OPTIONS) return UNKNOWN;
  resolver.doubt('table-entry');
  const meanings = entries.flatMap((entry) =>
    entry.name === METATABLE ? [] : (meaningOf(resolver, [entry], Space.Any) ?? []),
  );
  return asValue(resolver, union(meanings));
}

/** A member that some file adds to a table which it does not make. */
function addedMember(resolver: Resolver, receiver: Type, { text, unit }: Expr): Type | undefined {
  const table = asInstance(resolver, receiver);
  // What a table inherits from one of several others is found only on an instance.
  const inherited = table === receiver ? undefined : findMember(resolver, table, text, Space.Any, unit);
  if (inherited || (table.tag !== 'instance' && table.tag !== 'external')) return inherited;
  const isOwner = (owner: Type): boolean =>
    table.tag === 'external'
      ? owner.tag === 'external' && !owner.isOpaque && owner.origin === table.origin
      : owner.tag === 'instance' &&
        hierarchyOf(resolver, table.decl).layers.some(({ type }) => type.decl === owner.decl);
  const added = publishedUnder(resolver, unit, addedKey(text)).filter((decl) => {
    // A library's own function is meant even where some file replaces it for a while.
    if (table.tag === 'external' && decl.unit !== unit && decl.parent?.parent?.kind !== 'file') return false;
    const owner = resolver.tracker.aside(() => tableFrom(resolver, decl.parent?.owner ?? UNKNOWN_EXPR));
    return optionsOf(owner).some(isOwner);
  });
  if (added.length > 0 && table.tag === 'external') resolver.doubt('added-member');
  return meaningOf(resolver, nearest(added, unit), Space.Any, undefined, receiver);
}

/** A table that is called runs its metatable's `__call`, unless it is a class, which makes an instance. */
function calledTable(resolver: Resolver, call: Expr): Type | undefined {
  const callee = evaluate(resolver, operand(call));
  const table: Decl | undefined =
    callee.tag === 'instance' ? callee.decl : callee.tag === 'named' ? callee.decls[0] : undefined;
  if (!table || (table.kind !== 'class' && table.kind !== 'object')) return undefined;
  if (callee.tag === 'named' && table.has(HAS_METHODS)) return callee;
  const meta = meaningOf(resolver, resolver.project.members(table, METATABLE), Space.Any);
  const run = meta && findMember(resolver, asValue(resolver, meta), '__call', Space.Any, call.unit);
  return run ?? (callee.tag === 'named' && table.supers.length === 0 ? UNKNOWN : callee);
}

/** A call on a value of a written type leads to that type's field. The class that is used as the type has the body. */
function linkImplementation(resolver: Resolver, decl: Decl, links: Links): void {
  const table = decl.parent;
  if (!isFunction(decl) || table?.kind !== 'class') return;
  const namesake = meaningOf(resolver, resolver.project.members(decl.unit.file, table.name), Space.Type);
  for (const type of [table.context && valueFrom(resolver, table.context), namesake && asType(resolver, namesake)]) {
    const found = type && findMember(resolver, type, decl.name, Space.Any, decl.unit);
    const field = found?.tag === 'named' ? found.decls.find((one) => one.kind === 'property' && one.type) : undefined;
    if (field) links.add('dispatches', decl, 'object-implements', field, true);
  }
}

export const rules: Rules = {
  module: requiredModule,
  openPackages: [''],
  callMember: '__call',
  literalTypes: ['string'],
  missingMember: addedMember,
  callee: calledTable,
  link: linkImplementation,
  prefer: (_, decls, from) => nearest(decls, from),
  overrides: (_, member, inherited) => member.kind === 'method' && isFunction(inherited),
  operators: {
    exports: (resolver, expr) =>
      mapOptions(evaluate(resolver, operand(expr)), (module) =>
        module.tag === 'named' ? evaluate(resolver, module.decls[0]?.value ?? UNKNOWN_EXPR) : module,
      ),
    instance: (resolver, expr) => tableFrom(resolver, operand(expr)),
    prototype: prototypeOf,
    type: (resolver, expr) => typeFrom(resolver, operand(expr)),
    // A method's own table has the bodies of what the type of `self` only declares.
    receiver: (resolver, expr) =>
      intersection([valueFrom(resolver, operand(expr, 1)), valueFrom(resolver, operand(expr))]),
    entry: (resolver, expr) =>
      mapOptions(tableFrom(resolver, operand(expr)), (table) => entryOf(resolver, table, expr.unit)),
  },
};
