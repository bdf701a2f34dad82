import { operand } from '../../facts/expressions.js';
import { nearest } from '../../facts/published.js';
import { type Decl, DeclFlag, type Expr, isFunction, isPrelude, Space, type Unit } from '../../facts/vocabulary.js';
import {
  type Choice,
  constantText,
  deferred,
  external,
  Fit,
  instance,
  mapOptions,
  type Named,
  NOTHING,
  named,
  type Resolver,
  type Rules,
  type Type,
  UNKNOWN,
  union,
} from '../../resolve/api.js';
import { ANNOTATED, ambientModuleKey, COMMON_JS, PREDICATE, REQUIRED } from './flags.js';
import { declaredUnder, emittedBy, ownerOfTemplate, signalValue } from './libraries/angular.js';
import { locatedService } from './libraries/injection.js';
import { implicitName } from './libraries/nuxt.js';
import { storeResult } from './libraries/stores.js';
import { findModule, isRelative } from './module-paths.js';

const ASSET =
  /\.(?![cm]?[jt]sx?$|vue$|svelte$|astro$)(s?css|less|json|svg|png|jpe?g|gif|webp|woff2?|ttf|wasm|html|md|txt|node|ya?ml|graphql)(\?.*)?$/;

function moduleOf(resolver: Resolver, expr: Expr): Type {
  const paths = isPrelude(expr.unit) ? [] : findModule(resolver, expr.unit, expr.text);
  const files = paths.flatMap((path) => resolver.project.file(path) ?? []);
  if (files.length > 0)
    return union(
      files.map((file) => (expr.slot === REQUIRED && file.value ? resolver.evaluate(file.value) : named([file]))),
    );
  if (isRelative(expr.text)) return ASSET.test(expr.text) ? external(expr.text) : UNKNOWN;
  const name = expr.text.replace(/^node:/, '');
  // The project's own `declare module` mostly adds to a package, whose other members are then unknown to it.
  const described = resolver
    .publishedUnder(expr.unit, ambientModuleKey(name))
    .filter((module) => isPrelude(module.unit));
  return described.length > 0 ? named(described) : external(name);
}

function moduleMember(resolver: Resolver, module: Decl, name: string, space: number): Type | undefined {
  const whole = module.value && resolver.evaluate(module.value);
  if (name === 'default')
    return whole ?? (module.has(COMMON_JS) || module.kind === 'module' ? named([module]) : undefined);
  return whole && resolver.findMember(whole, name, space, module.unit);
}

function awaited(resolver: Resolver, from: Unit, type: Type): Type {
  return mapOptions(type, (option) => {
    if (option.tag === 'external')
      return emittedBy(option) ?? (option.isOpaque ? option : external(option.origin, true));
    const inner = option.tag === 'variable' ? undefined : resolver.argumentAs(from, option, 'PromiseLike');
    return inner ? mapOptions(inner, (value) => resolver.argumentAs(from, value, 'PromiseLike') ?? value) : option;
  });
}

function elementOf(resolver: Resolver, expr: Expr): Type {
  return deferred([resolver.valueFrom(operand(expr))], ([collection = UNKNOWN]) =>
    mapOptions(
      collection,
      (option) =>
        resolver.argumentAs(expr.unit, option, 'Iterable') ??
        (option.tag === 'external' ? external(`${option.origin}[]`, true) : UNKNOWN),
    ),
  );
}

/** The utility types that need more than a declaration. */
function utilityType(resolver: Resolver, { decls: [decl], typeArguments }: Named): Type | undefined {
  if (!decl || !typeArguments || !isPrelude(decl.unit) || decl.kind !== 'type') return undefined;
  const apply = (change: (type: Type) => Type): Type =>
    deferred(typeArguments.slice(0, 1), ([type = UNKNOWN]) => mapOptions(type, change));
  if (decl.name === 'Awaited') return apply((type) => awaited(resolver, decl.unit, type));
  if (decl.name === 'FlatArray') return apply((type) => resolver.argumentAs(decl.unit, type, 'Array') ?? type);
  if (decl.name === 'AwaitedEach') {
    return apply((list) => {
      const whole = resolver.builtin(
        decl.unit,
        'Array',
        awaited(resolver, decl.unit, resolver.argumentAs(decl.unit, list, 'Iterable') ?? UNKNOWN),
      );
      return list.tag === 'tuple'
        ? { tag: 'tuple', items: list.items.map((item) => awaited(resolver, decl.unit, item)), whole }
        : whole;
    });
  }
  if (decl.name !== 'ReturnType' && decl.name !== 'InstanceType') return undefined;
  return apply((type) => {
    const signature = resolver.signatureOf(type, decl.unit);
    return signature ? resolver.resultOfNamed(signature) : UNKNOWN;
  });
}

function callResult(resolver: Resolver, call: Expr, choice: Choice): Type | undefined {
  const { callee } = choice;
  const written = operand(call);
  if (
    written.kind === 'member' &&
    (written.text === 'bind' || written.text === 'call' || written.text === 'apply') &&
    callee.tag === 'external'
  ) {
    const target = resolver.valueFrom(operand(written));
    if (target.tag === 'named' && target.decls.some(isFunction))
      return written.text === 'bind' ? target : resolver.resultOfNamed(target);
  }
  return (
    locatedService(resolver, call, callee) ?? signalValue(resolver, call, callee) ?? storeResult(resolver, call, choice)
  );
}

function fit(resolver: Resolver, argument: Type, parameter: Type, expr: Expr): number | undefined {
  const wanted = parameter.tag === 'named' ? parameter.decls[0] : undefined;
  if (wanted?.has(PREDICATE))
    return resolver.signatureOf(argument, expr.unit)?.decls[0]?.has(PREDICATE) ? Fit.Same : Fit.No;
  const [given, required] = [constantText(argument), constantText(parameter)];
  if (given && required) return given === required ? Fit.Same : Fit.No;
  // Types are structural: only a built-in type rules an argument out.
  const isOurs = (type: Type): boolean =>
    type.tag === 'instance' && !isPrelude(type.decl.unit) && type.decl.kind !== 'class';
  return isOurs(parameter) && !(argument.tag === 'instance' && isPrelude(argument.decl.unit)) ? Fit.Unknown : undefined;
}

const operators = {
  /** What a call tests its first argument for, if it is to a type guard. */
  guarded(resolver, expr) {
    const call = operand(expr);
    return resolver.speculate(() => resolver.choicesOf(call)[0]?.signature?.has(PREDICATE))
      ? resolver.evaluate(call)
      : NOTHING;
  },
  promise: (resolver, expr) => resolver.builtin(expr.unit, 'Promise', resolver.valueFrom(operand(expr))),
  unref: (resolver, expr) =>
    mapOptions(resolver.valueFrom(operand(expr)), (type) => resolver.argumentAs(expr.unit, type, 'VueRef') ?? type),
  declared: declaredUnder,
  owner: ownerOfTemplate,
  jsx: () => external('JSX.Element'),
  function(resolver, expr) {
    const target = resolver.evaluate(operand(expr));
    return target.tag === 'named' && target.decls.some(isFunction) ? target : NOTHING;
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  module: moduleOf,
  moduleMember,
  missingName: implicitName,
  openPackages: [''],
  prefer: (_, decls, from) => nearest(decls, from),
  literalTypes: ['String', 'Number', 'Number', 'Boolean'],
  extensions: true,
  separateStatics: true,
  asType: (resolver, name) =>
    name.decls[0]?.kind === 'function' && resolver.project.allMembers(name.decls[0]).length > 0
      ? instance(name.decls[0])
      : utilityType(resolver, name),
  callResult,
  fit,
  asyncOf: (resolver, result, owner) =>
    owner.type ? result : resolver.builtin(owner.unit, 'Promise', awaited(resolver, owner.unit, result)),
  restOf: (resolver, element, owner) => resolver.builtin(owner.unit, 'Array', element),
  undeclaredType(resolver, decl) {
    const signature = decl.has(ANNOTATED) && !decl.has(DeclFlag.Async) ? resolver.expectedSignature(decl) : undefined;
    return signature && resolver.resultOfNamed(signature);
  },
  missingMember(resolver, receiver, { text, unit }) {
    const maker = text === 'prototype' && receiver.tag === 'named' ? receiver.decls[0] : undefined;
    if (maker) return isFunction(maker) ? instance(maker) : resolver.asType(named([maker]));
    // A template unwraps a ref.
    const held = unit.language === 'vue' ? resolver.argumentAs(unit, receiver, 'VueRef') : undefined;
    if (held) return resolver.findMember(held, text, Space.Value, unit) ?? UNKNOWN;
    // A record's entries can be read as members.
    const entry =
      receiver.tag === 'instance' && receiver.decl.kind === 'object'
        ? resolver.findMember(receiver, '[]', Space.Any, unit)
        : undefined;
    return entry && resolver.asValue(entry);
  },
  memberUses: {
    push: 'add',
    unshift: 'add',
    add: 'add',
    set: 'put',
    get: 'get',
    at: 'get',
    pop: 'get',
    shift: 'get',
    find: 'get',
    slice: 'view',
    filter: 'view',
    values: 'view',
    reverse: 'view',
    sort: 'view',
    bind: 'same',
    forEach: 'each',
    map: 'each',
    some: 'each',
    every: 'each',
    call: 'invokeOn',
    apply: 'invokeOn',
  },
  functionTypes: /^Function$/,
  hasOpenSelf: ({ unit }) => unit.language === 'javascript',
  element: elementOf,
  await: (resolver, expr) => awaited(resolver, expr.unit, resolver.valueFrom(operand(expr))),
  binary(resolver, expr) {
    const left = resolver.valueFrom(operand(expr));
    return left.tag === 'instance' ? { ...left, constant: undefined } : UNKNOWN;
  },
  operators,
};
