import { MOST_OPTIONS, operand } from '../../facts/expressions.js';
import { nearest } from '../../facts/published.js';
import {
  type Decl,
  type Expr,
  INDEX_MEMBER,
  isFunction,
  Space,
  UNKNOWN_EXPR,
  type Unit,
} from '../../facts/vocabulary.js';
import {
  external,
  instance,
  intersection,
  type Links,
  mapOptions,
  NOTHING,
  optionsOf,
  type Resolver,
  type Rules,
  type Type,
  UNKNOWN,
  union,
} from '../../resolve/api.js';
import { addedKey, HAS_METHODS, METATABLE } from './keys.js';
import { requiredModule } from './modules.js';

const STANDARD = new Set(
  'assert collectgarbage dofile error getmetatable ipairs load loadfile next pairs pcall print rawequal rawget rawlen rawset require select setmetatable tonumber tostring type xpcall'.split(
    ' ',
  ),
);

/** A table with a name, and an object that inherits from it, have the same members. */
function asInstance(resolver: Resolver, type: Type): Type {
  return mapOptions(type, (option) => {
    const table = option.tag === 'named' ? option.decls.find((decl) => decl.kind === 'class') : undefined;
    return table ? instance(resolver.principalOf(table)) : option;
  });
}

const tableFrom = (resolver: Resolver, expr: Expr): Type => asInstance(resolver, resolver.valueFrom(expr));

/** Where a table with this metatable looks for the members that it lacks. */
function prototypeOf(resolver: Resolver, expr: Expr): Type {
  return mapOptions(tableFrom(resolver, operand(expr)), (meta) => {
    if (meta.tag !== 'instance') return meta;
    const index = resolver.meaningOf(resolver.project.members(meta.decl, '__index'), Space.Any);
    if (!index) return meta.decl.has(HAS_METHODS) || meta.decl.supers.length > 0 ? meta : NOTHING;
    const found = asInstance(resolver, resolver.asValue(index));
    return found.tag === 'named' ? UNKNOWN : found;
  });
}

/** Some value of a table. */
function entryOf(resolver: Resolver, table: Type, from: Unit): Type {
  if (table.tag === 'tuple') return union(table.items);
  if (table.tag === 'external') return external(`${table.origin}[]`, true);
  const indexer = resolver.findMember(table, INDEX_MEMBER, Space.Any, from);
  if (indexer || table.tag !== 'instance') return indexer ? resolver.asValue(indexer) : UNKNOWN;
  const entries = table.decl.has(HAS_METHODS) ? [] : resolver.project.allMembers(table.decl);
  if (entries.length > MOST_OPTIONS) return UNKNOWN;
  resolver.markInferred('table-entry');
  const meanings = entries.flatMap((entry) =>
    entry.name === METATABLE ? [] : (resolver.meaningOf([entry], Space.Any) ?? []),
  );
  return resolver.asValue(union(meanings));
}

/** A member that some file adds to a table which it does not make. */
function addedMember(resolver: Resolver, receiver: Type, { text, unit }: Expr): Type | undefined {
  const table = asInstance(resolver, receiver);
  // What a table inherits from one of several others is found only on an instance.
  const inherited = table === receiver ? undefined : resolver.findMember(table, text, Space.Any, unit);
  if (inherited || (table.tag !== 'instance' && table.tag !== 'external')) return inherited;
  const isOwner = (owner: Type): boolean =>
    table.tag === 'external'
      ? owner.tag === 'external' && !owner.isOpaque && owner.origin === table.origin
      : owner.tag === 'instance' &&
        resolver.hierarchyOf(table.decl).layers.some(({ type }) => type.decl === owner.decl);
  const added = resolver.publishedUnder(unit, addedKey(text)).filter((decl) => {
    // A library's own function is meant even where some file replaces it for a while.
    if (table.tag === 'external' && decl.unit !== unit && decl.parent?.parent?.kind !== 'file') return false;
    const owner = resolver.speculate(() => tableFrom(resolver, decl.parent?.owner ?? UNKNOWN_EXPR));
    return optionsOf(owner).some(isOwner);
  });
  if (added.length > 0 && table.tag === 'external') resolver.markInferred('added-member');
  return resolver.meaningOf(nearest(added, unit), Space.Any, undefined, receiver);
}

/** A table that is called runs its metatable's `__call`, unless it is a class, which makes an instance. */
function calledTable(resolver: Resolver, call: Expr): Type | undefined {
  const callee = resolver.evaluate(operand(call));
  const table: Decl | undefined =
    callee.tag === 'instance' ? callee.decl : callee.tag === 'named' ? callee.decls[0] : undefined;
  if (!table || (table.kind !== 'class' && table.kind !== 'object')) return undefined;
  if (callee.tag === 'named' && table.has(HAS_METHODS)) return callee;
  const meta = resolver.meaningOf(resolver.project.members(table, METATABLE), Space.Any);
  const run = meta && resolver.findMember(resolver.asValue(meta), '__call', Space.Any, call.unit);
  return run ?? (callee.tag === 'named' && table.supers.length === 0 ? UNKNOWN : callee);
}

/** A call on a value of a written type leads to that type's field. The class that is used as the type has the body. */
function linkImplementation(resolver: Resolver, decl: Decl, links: Links): void {
  const table = decl.parent;
  if (!isFunction(decl) || table?.kind !== 'class') return;
  const namesake = resolver.meaningOf(resolver.project.members(decl.unit.file, table.name), Space.Type);
  for (const type of [table.context && resolver.valueFrom(table.context), namesake && resolver.asType(namesake)]) {
    const found = type && resolver.findMember(type, decl.name, Space.Any, decl.unit);
    const field = found?.tag === 'named' ? found.decls.find((one) => one.kind === 'property' && one.type) : undefined;
    if (field) links.add('dispatches', decl, 'object-implements', field, true);
  }
}

const operators = {
  // The front end looks into what `pairs` and `pcall` give; as values they are unknown.
  pairs: () => UNKNOWN,
  protected: () => UNKNOWN,
  exports: (resolver, expr) =>
    mapOptions(resolver.evaluate(operand(expr)), (module) =>
      module.tag === 'named' ? resolver.evaluate(module.decls[0]?.value ?? UNKNOWN_EXPR) : module,
    ),
  instance: (resolver, expr) => tableFrom(resolver, operand(expr)),
  prototype: prototypeOf,
  type: (resolver, expr) => resolver.typeFrom(operand(expr)),
  // A method's own table has the bodies of what the type of `self` only declares.
  receiver: (resolver, expr) => intersection([resolver.valueFrom(operand(expr, 1)), resolver.valueFrom(operand(expr))]),
  entry: (resolver, expr) =>
    mapOptions(tableFrom(resolver, operand(expr)), (table) => entryOf(resolver, table, expr.unit)),
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  module: requiredModule,
  openPackages: [''],
  callMember: '__call',
  literalTypes: ['string'],
  missingMember: addedMember,
  callee: calledTable,
  link: linkImplementation,
  // A script that replaces one of the standard functions seldom means to do so for the whole project.
  prefer: (_, decls, from) =>
    nearest(
      decls.filter(({ name, unit }) => unit === from || !STANDARD.has(name)),
      from,
    ),
  overrides: (_, member, inherited) => member.kind === 'method' && isFunction(inherited),
  operatorUses: { entry: 'get', instance: 'same', prototype: 'same' },
  operators,
};
