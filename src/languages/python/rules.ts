import { operand } from '../../facts/expressions.js';
import { folderOf } from '../../facts/published.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  isFunction,
  isPrelude,
  ParamFlag,
  Space,
  type Unit,
} from '../../facts/vocabulary.js';
import {
  type Choice,
  deferred,
  external,
  intersection,
  type Layer,
  mapOptions,
  named,
  type Resolver,
  type Rules,
  type Type,
  UNKNOWN,
  union,
} from '../../resolve/api.js';
import { ASSIGNED } from './flags.js';
import {
  annotatedQuery,
  fieldsOfKeyword,
  modelFieldType,
  modelMember,
  shortcutResult,
} from './libraries/django-models.js';
import { settingOf } from './libraries/django-settings.js';
import { fixtureValue, linkFixtures } from './libraries/pytest.js';
import { linkMethodField } from './libraries/rest-framework.js';
import { findModule, inNamespacePackage, moduleAt, wildcardTakes } from './module-paths.js';
import { fieldValue, linkProtocols, protocolFit } from './protocols.js';

/** Standard modules whose names projects often give to modules of their own. */
const STANDARD = new Set(
  'abc argparse array ast asyncio base64 calendar code collections contextlib copy csv dataclasses datetime decimal email enum functools glob hashlib html http importlib inspect io itertools json locale logging math numbers operator os pathlib pickle platform profile queue random re secrets select shutil signal socket ssl statistics string struct subprocess sys tempfile test threading time token traceback types typing unittest urllib uuid warnings weakref xml'.split(
    ' ',
  ),
);
/** Modules whose types the prelude declares. */
const DESCRIBED = /^(typing|typing_extensions|collections|collections\.abc|copy|builtins)\.(\w+)$/;

function moduleOf(resolver: Resolver, expr: Expr): Type {
  const found = findModule(resolver, expr.unit, expr.text, STANDARD.has(expr.text.split('.')[0] ?? ''));
  return found ?? (expr.text.startsWith('.') ? UNKNOWN : external(expr.text));
}

function missingMember(resolver: Resolver, receiver: Type, { text, unit }: Expr): Type | undefined {
  if (receiver.tag === 'package') return inNamespacePackage(resolver, receiver.name.slice(1), text) ?? UNKNOWN;
  if (receiver.tag === 'instance' && text === '__class__')
    return { ...named([receiver.decl], receiver.bindings), isSelf: receiver.isSelf };
  return receiver.tag === 'external' && DESCRIBED.test(`${receiver.origin}.${text}`)
    ? resolver.preludeMember(unit, text, Space.Any)
    : undefined;
}

/** The C3 order of method resolution. */
function memberOrder(resolver: Resolver, decl: Decl, layers: readonly Layer[]): readonly Layer[] {
  const bases = resolver.supersOf(decl).flatMap((base) => (base.tag === 'instance' ? [base.decl] : []));
  if (bases.length < 2) return layers;
  let lists = [...bases.map((base) => resolver.hierarchyOf(base).layers.map((layer) => layer.type.decl)), bases];
  const order = [decl];
  while (lists.some((list) => list.length > 0)) {
    const rest = lists.filter((list) => list.length > 0);
    const next = rest.map((list) => list[0] as Decl).find((head) => rest.every((list) => list.indexOf(head) < 1));
    if (!next) return layers;
    order.push(next);
    lists = rest.map((list) => list.filter((entry) => entry !== next));
  }
  return order.flatMap((entry) => layers.find((layer) => layer.type.decl === entry) ?? []);
}

/** `super(Other, self)`: the classes that follow `Other` in the receiver's order. */
function ancestorsAfter(resolver: Resolver, expr: Expr): Type {
  const [start, receiver] = expr.operands.map((part) => resolver.typeFrom(part));
  if (start?.tag !== 'instance' || receiver?.tag !== 'instance') return UNKNOWN;
  const order = resolver.hierarchyOf(receiver.decl).layers.map((layer) => layer.type);
  const at = order.findIndex((type) => type.decl === start.decl);
  return at < 0 ? UNKNOWN : intersection(order.slice(at + 1));
}

/** What a special method gives for a value of `type`. */
function viaProtocol(resolver: Resolver, from: Unit, type: Type, method: string): Type | undefined {
  const found = resolver.findMember(type, method, Space.Any, from);
  return found?.tag === 'named' && found.decls.some(isFunction) ? resolver.resultOfNamed(found) : undefined;
}

const opaque = (type: Type): Type => (type.tag === 'external' ? external(type.origin, true) : UNKNOWN);

function eachOption(resolver: Resolver, expr: Expr, change: (type: Type) => Type | undefined): Type {
  return mapOptions(resolver.valueFrom(operand(expr)), (type) => change(type) ?? opaque(type));
}

function elementOf(resolver: Resolver, from: Unit, type: Type): Type | undefined {
  const iterator =
    viaProtocol(resolver, from, type, '__iter__') ??
    viaProtocol(resolver, from, type, '__aiter__') ??
    annotatedQuery(resolver, type, from) ??
    type;
  return resolver.argumentAs(from, iterator, 'Iterable') ?? viaProtocol(resolver, from, iterator, '__next__');
}

const awaited = (resolver: Resolver, from: Unit, type: Type): Type | undefined =>
  resolver.argumentAs(from, type, 'Awaitable');

function entered(resolver: Resolver, expr: Expr, method: string): Type {
  return eachOption(resolver, expr, (type) => {
    // A generator is entered only when `contextmanager` has wrapped it.
    const value = viaProtocol(resolver, expr.unit, type, method) ?? resolver.argumentAs(expr.unit, type, 'Iterator');
    return value && (awaited(resolver, expr.unit, value) ?? value);
  });
}

const OPERATOR_METHODS: Record<string, string> = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'truediv',
  '%': 'mod',
  '|': 'or',
  '&': 'and',
  '^': 'xor',
};

function binary(resolver: Resolver, expr: Expr): Type {
  return eachOption(resolver, expr, (left) => {
    const whole = left.tag === 'tuple' ? left.whole : left;
    if (whole.tag !== 'instance' || !isPrelude(whole.decl.unit))
      return viaProtocol(resolver, expr.unit, left, `__${OPERATOR_METHODS[expr.text]}__`);
    return { ...whole, constant: undefined };
  });
}

/** The same member of the nearest base that has one. */
function inheritedMember(resolver: Resolver, decl: Decl): Type | undefined {
  if (decl.parent?.kind !== 'class') return undefined;
  for (const base of resolver.supersOf(decl.parent)) {
    const found = resolver.findMember(base, decl.name, Space.Any, decl.unit);
    if (found) return found;
  }
  return undefined;
}

/** An attribute keeps the type that a base declares for it. */
function undeclaredType(resolver: Resolver, decl: Decl): Type | undefined {
  const inherited = decl.kind === 'property' ? inheritedMember(resolver, decl) : undefined;
  const [base] = inherited?.tag === 'named' ? inherited.decls : [];
  if (!inherited || !base || isFunction(base)) return undefined;
  if (base.type && decl.has(ASSIGNED)) return resolver.asValue(inherited);
  if (!decl.has(ASSIGNED) || !decl.value) return undefined;
  resolver.markInferred('assigned-value');
  return union([resolver.valueFrom(decl.value), resolver.typeOfDecl(base)]);
}

/** A parameter keeps the type that the overridden method declares for it. */
function undeclaredParam(resolver: Resolver, owner: Decl, position: number): Type | undefined {
  const inherited = owner.kind === 'method' ? inheritedMember(resolver, owner) : undefined;
  const base = inherited?.tag === 'named' ? inherited.decls.at(-1) : undefined;
  const param = base?.params[position];
  return base && param?.type && param.name === owner.params[position]?.name
    ? resolver.paramTypeOf(base, position)
    : undefined;
}

function callResult(resolver: Resolver, call: Expr, { callee }: Choice): Type | undefined {
  if (callee.tag !== 'external' || callee.origin !== 'type' || call.operands.length !== 2) return undefined;
  return mapOptions(resolver.valueFrom(operand(call, 1)), (type) =>
    type.tag === 'instance' ? { ...named([type.decl]), isSelf: type.isSelf } : UNKNOWN,
  );
}

/** `Box[int]()` makes a `Box`, although it is written as an index. */
function callee(resolver: Resolver, call: Expr): Type | undefined {
  const written = operand(call);
  const base = written.kind === 'index' ? resolver.evaluate(operand(written)) : undefined;
  if (
    base?.tag !== 'named' ||
    !base.decls.some(({ kind, typeParameters }) => kind === 'class' && typeParameters.length > 0)
  )
    return undefined;
  const key = operand(written, 1);
  return {
    ...base,
    typeArguments: (key.kind === 'tuple' ? key.operands : [key]).map((type) => resolver.typeFrom(type)),
  };
}

const operators = {
  enter: (resolver, expr) => entered(resolver, expr, '__enter__'),
  asyncEnter: (resolver, expr) => entered(resolver, expr, '__aenter__'),
  slice: (resolver, expr) =>
    eachOption(resolver, expr, (type) =>
      type.tag === 'tuple' ? type.whole : type.tag === 'instance' ? { ...type, constant: undefined } : undefined,
    ),
  after: ancestorsAfter,
  collection: (resolver, expr) =>
    resolver.builtin(expr.unit, operand(expr).text, ...expr.operands.slice(1).map((part) => resolver.valueFrom(part))),
  class: (resolver, expr) =>
    deferred([resolver.typeFrom(operand(expr))], ([type = UNKNOWN]) =>
      mapOptions(type, (option) =>
        option.tag === 'instance'
          ? { ...named([option.decl], option.bindings), isMeta: true, isSelf: option.isSelf }
          : opaque(option),
      ),
    ),
  annotated: (resolver, expr) => resolver.typeFrom(operand(expr)),
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  copyMembers: ['_replace'],
  module: moduleOf,
  wildcardTakes,
  moduleMember: (resolver, { unit }, name) =>
    /(^|\/)__init__\.pyi?$/.test(unit.path)
      ? moduleAt(resolver, `${folderOf(unit.path)}/${name}`.replace(/^\//, ''))
      : undefined,
  // A package's own code sees the submodules that it has imported.
  missingName: (resolver, { unit, text }) => resolver.findMember(named([unit.file]), text, Space.Any, unit),
  literalTypes: ['str', 'int', 'float', 'bool'],
  callMember: '__call__',
  indexMember: '__getitem__',
  memberOrder,
  missingMember: (resolver, receiver, member) =>
    missingMember(resolver, receiver, member) ??
    modelMember(resolver, receiver, member) ??
    settingOf(resolver, receiver, member),
  undeclaredType: (resolver, decl) => modelFieldType(resolver, decl) ?? undeclaredType(resolver, decl),
  fieldsOfLabel: fieldsOfKeyword,
  undeclaredParam: (resolver, owner, position) =>
    undeclaredParam(resolver, owner, position) ?? fixtureValue(resolver, owner, position),
  callResult: (resolver, call, choice) => callResult(resolver, call, choice) ?? shortcutResult(resolver, call, choice),
  callee,
  callsInheritedConstructors: true,
  fieldValue,
  fit: protocolFit,
  link(resolver, decl, links) {
    linkFixtures(resolver, decl, links);
    linkProtocols(resolver, decl, links);
    linkMethodField(resolver, decl, links);
  },
  overrides: (_, member) =>
    member.has(ASSIGNED) ? false : member.kind === 'property' && member.has(DeclFlag.Abstract) ? true : undefined,
  asyncOf: (resolver, result, owner) =>
    resolver.argumentAs(owner.unit, result, 'Iterator') ? result : resolver.builtin(owner.unit, 'Awaitable', result),
  restOf: (resolver, element, { unit }, { flags }) =>
    flags & ParamFlag.LabelOnly
      ? resolver.builtin(unit, 'dict', resolver.builtin(unit, 'str'), element)
      : resolver.builtin(unit, 'tuple', element),
  memberUses: {
    append: 'add',
    appendleft: 'add',
    add: 'add',
    insert: 'add',
    put: 'add',
    put_nowait: 'add',
    setdefault: 'put',
    get: 'get',
    get_nowait: 'get',
    pop: 'get',
    popleft: 'get',
    values: 'view',
    copy: 'same',
  },
  operatorUses: { slice: 'view', collection: 'collect' },
  functionTypes: /\b(Callable|[tT]ype)$/,
  hasOpenSelf: () => true,
  transparentOperators: ['annotated'],
  element: (resolver, expr) => eachOption(resolver, expr, (type) => elementOf(resolver, expr.unit, type)),
  await: (resolver, expr) => eachOption(resolver, expr, (type) => awaited(resolver, expr.unit, type)),
  binary,
  operators,
};
