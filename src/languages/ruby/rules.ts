import { operand } from '../../facts/expressions.js';
import { baseNameOf, folderOf, joinPath, sharedFolders } from '../../facts/published.js';
import { QUERY_TYPE } from '../../facts/tables.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  enclosing,
  isClassLike,
  isPrelude,
  Space,
  type Unit,
} from '../../facts/vocabulary.js';
import {
  external,
  instance,
  type Layer,
  mapOptions,
  named,
  type Resolver,
  type Rules,
  type Type,
  UNKNOWN,
  union,
} from '../../resolve/api.js';
import { builtBy, modelMember, modelOperators } from './libraries/active-record.js';
import { testHelpersOf } from './libraries/testing.js';
import { isHelperFile, viewHelper } from './libraries/view-helpers.js';
import { wholeName } from './walk.js';

function required(resolver: Resolver, { unit, text }: Expr): Type {
  const name = text.replace(/(\.rb)?$/, '.rb');
  const isRelative = text.startsWith('./');
  const onLoadPath = (path: string): boolean =>
    `/${path}`.endsWith(`/${name}`) && /(^|\/)(lib|test|spec|app\/\w+)\/$|^$/.test(path.slice(0, -name.length));
  const candidates = isRelative
    ? [joinPath(folderOf(unit.path), name) ?? '']
    : resolver.project.filesNamed(baseNameOf(name)).filter(onLoadPath);
  const [path] = candidates.sort((a, b) => sharedFolders(b, unit.path) - sharedFolders(a, unit.path));
  const file = path ? resolver.project.file(path) : undefined;
  return file ? named([file]) : isRelative ? UNKNOWN : external(text);
}

const layersOf = (resolver: Resolver, type: Decl): readonly Layer[] =>
  resolver.hierarchyOf(resolver.principalOf(type)).layers;

/** A constant of a class, or of one of its ancestors. */
export function constantIn(resolver: Resolver, type: Decl, name: string, from: Unit): Type | undefined {
  const own = resolver.packageMember(wholeName(type), name, Space.Any, from);
  if (own) return own;
  for (const layer of layersOf(resolver, type).slice(1)) {
    const found = resolver.packageMember(wholeName(layer.type.decl), name, Space.Any, from);
    if (found) return found;
  }
  return undefined;
}

function mixedIn(resolver: Resolver, { holders }: Layer, how: string): Type[] {
  return holders.flatMap(({ opens }) =>
    opens.filter(({ names }) => names[0] === how).map(({ target }) => resolver.typeFrom(target)),
  );
}

/** A method that a class has through `extend`, or through the `ClassMethods` of a module that it includes. */
function extendedWith(resolver: Resolver, receiver: Type, type: Decl, { text, unit }: Expr): Type | undefined {
  for (const layer of layersOf(resolver, type)) {
    const companion =
      layer.type.decl.kind === 'trait'
        ? resolver.packageMember(wholeName(layer.type.decl), 'ClassMethods', Space.Type, unit)
        : undefined;
    for (const module of [
      ...mixedIn(resolver, layer, 'extend'),
      ...(companion?.tag === 'named' ? companion.decls.map((decl) => instance(decl)) : []),
    ]) {
      const found = resolver.findMember(module, text, Space.Callable, unit);
      if (found?.tag === 'named') return { ...found, receiver };
    }
  }
  return undefined;
}

function missingMember(resolver: Resolver, receiver: Type, member: Expr): Type | undefined {
  const { text, unit } = member;
  const type = receiver.tag === 'named' ? receiver.decls.find(isClassLike) : undefined;
  const inType =
    type &&
    (/^[A-Z]/.test(text) ? constantIn(resolver, type, text, unit) : extendedWith(resolver, receiver, type, member));
  if (inType) return inType;
  // What the top level defines, every object has, privately.
  const isImplicit = operand(member).kind === 'self' || operand(member).text === 'main';
  const helper = isImplicit && isHelperFile(unit.path) ? viewHelper(resolver, member) : undefined;
  if (helper) return helper;
  const global = isImplicit ? resolver.packageMember('', text, Space.Callable, unit) : undefined;
  return global ?? (type && resolver.findMember(resolver.builtin(unit, 'Object'), text, Space.Callable, unit));
}

/** A member that the language finds, or else one that a library makes. */
function anyMember(resolver: Resolver, receiver: Type, member: Expr): Type | undefined {
  const onClass = (type: Type): Type | undefined =>
    resolver.findMember(type, member.text, member.slot, member.unit) ?? missingMember(resolver, type, member);
  return missingMember(resolver, receiver, member) ?? modelMember(resolver, receiver, member, onClass);
}

function memberOrder(resolver: Resolver, _: Decl, layers: readonly Layer[]): readonly Layer[] {
  const prepended = layers[0] ? mixedIn(resolver, layers[0], 'prepend') : [];
  const isPrepended = ({ type }: Layer): boolean =>
    prepended.some((module) => module.tag === 'instance' && module.decl === type.decl);
  return prepended.length === 0
    ? layers
    : [...layers.filter(isPrepended), ...layers.filter((layer) => !isPrepended(layer))];
}

/** An instance variable also holds what the class's ancestors put in it. */
function undeclaredType(resolver: Resolver, decl: Decl): Type | undefined {
  const owner =
    decl.kind === 'property' && decl.name.startsWith('@') && !decl.has(DeclFlag.Static) ? decl.parent : undefined;
  if (!owner || !decl.value || !isClassLike(owner)) return undefined;
  const inherited = resolver
    .supersOf(resolver.principalOf(owner))
    .flatMap((base) => resolver.findMember(base, decl.name, Space.Any, decl.unit) ?? []);
  if (inherited.length === 0) return undefined;
  resolver.markInferred('assigned-value');
  return union([resolver.valueFrom(decl.value), ...inherited.map((found) => resolver.asValue(found))]);
}

function implicitSupers(resolver: Resolver, decl: Decl): Type[] {
  if (decl.kind !== 'class' || (isPrelude(decl.unit) && decl.name === 'Object')) return [];
  return [...testHelpersOf(resolver, decl), resolver.builtin(decl.unit, 'Object')];
}

const operators = {
  ...modelOperators,
  main: () => external('main'),
  class: (resolver, expr) =>
    mapOptions(resolver.valueFrom(operand(expr)), (type) =>
      type.tag === 'instance' ? { ...named([type.decl]), isSelf: type.isSelf } : UNKNOWN,
    ),
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  module: required,
  openPackages: [''],
  separateStatics: true,
  extensions: true,
  linksInheritedConstructors: true,
  literalTypes: ['String', 'Integer'],
  // The parts of a class are all kept, wherever they stand.
  prefer: (_, decls) => decls,
  scopeMember: (resolver, scope, { text, unit }) =>
    isClassLike(scope) ? resolver.packageMember(wholeName(scope), text, Space.Any, unit) : undefined,
  missingName(resolver, { decl, text, unit }) {
    const type = enclosing(decl, isClassLike);
    return type && constantIn(resolver, type, text, unit);
  },
  missingMember: anyMember,
  callResult: builtBy,
  memberOrder,
  implicitSupers,
  undeclaredType,
  callee(resolver, call) {
    // `block.call` runs the block.
    const callee = operand(call);
    const target = callee.kind === 'member' && callee.text === 'call' ? resolver.valueFrom(operand(callee)) : undefined;
    return target?.tag === 'named' && target.decls[0]?.kind === 'lambda' ? target : resolver.evaluate(callee);
  },
  memberUses: {
    '<<': 'add',
    push: 'add',
    unshift: 'add',
    add: 'add',
    '[]=': 'put',
    store: 'put',
    '[]': 'get',
    fetch: 'get',
    first: 'get',
    last: 'get',
    pop: 'get',
    shift: 'get',
    dup: 'same',
    clone: 'same',
    freeze: 'same',
    values: 'view',
    compact: 'view',
    reverse: 'view',
    to_a: 'view',
    each: 'each',
    each_value: 'each',
    each_with_index: 'each',
    reverse_each: 'each',
    map: 'each',
    flat_map: 'each',
    select: 'each',
    reject: 'each',
    find: 'each',
    'any?': 'each',
    'all?': 'each',
    call: 'invoke',
  },
  hasOpenSelf: () => true,
  iterables: ['Array', QUERY_TYPE],
  operators,
};
