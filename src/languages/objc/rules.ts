import { operand } from '../../facts/expressions.js';
import { extensionKey } from '../../facts/published.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  isClassLike,
  isFunction,
  isPrelude,
  isVariable,
  Space,
  type Unit,
} from '../../facts/vocabulary.js';
import {
  bind,
  external,
  instance,
  mapOptions,
  named,
  type Resolver,
  type Rules,
  type Type,
  typeArgumentsOf,
  UNKNOWN,
} from '../../resolve/api.js';
import { PROTOTYPE } from '../c/flags.js';
import { soleBody, visibleAmong } from '../c/linkage.js';
import { operators as cOperators, rules as cRules } from '../c/rules.js';
import { categoryMemberKey } from './keys.js';

/** A method's body, or a property's first declaration, among the parts and categories of its class. */
function canonical(resolver: Resolver, decl: Decl): Decl | undefined {
  const { parent } = decl;
  if (decl.kind !== 'method' || !parent) return soleBody(resolver, decl);
  if (!decl.has(PROTOTYPE)) return undefined;
  const holders = [
    ...(isClassLike(parent) ? resolver.partsOf(parent) : []),
    ...resolver.publishedUnder(decl.unit, extensionKey(parent.name)),
  ];
  const self = parent.kind === 'extension' ? resolver.selfOf(parent) : undefined;
  if (self?.tag === 'instance') holders.push(...resolver.partsOf(self.decl));
  const isBody = (other: Decl): boolean =>
    other.kind === 'method' && !other.has(PROTOTYPE) && other.has(DeclFlag.Static) === decl.has(DeclFlag.Static);
  return holders.flatMap((holder) => resolver.project.members(holder, decl.name)).find(isBody);
}

/** A property's value, or a method's result. */
function valueOfMember(resolver: Resolver, found: Type): Type {
  return mapOptions(found, (type) => {
    if (type.tag === 'external') return external(type.origin, true);
    if (type.tag !== 'named') return type;
    const properties = type.decls.filter(isVariable);
    return properties.length > 0 ? resolver.asValue({ ...type, decls: properties }) : resolver.resultOfNamed(type);
  });
}

/** A category on a class of the platform may be on any ancestor of a receiver that is the platform's too. */
function inPlatformCategory(resolver: Resolver, receiver: Type, name: string, from: Unit): Type | undefined {
  const decl =
    receiver.tag === 'instance'
      ? receiver.decl
      : receiver.tag === 'named'
        ? receiver.decls.find(isClassLike)
        : undefined;
  const { layers = [], rest = [] } = decl ? resolver.hierarchyOf(decl) : {};
  const isPlatform =
    receiver.tag === 'external' ||
    rest.length > 0 ||
    layers.some(({ type }) => isPrelude(type.decl.unit) && type.decl.name !== 'NSObject');
  if (!isPlatform) return undefined;
  const isOnPlatform = ({ parent }: Decl): boolean => {
    const owner = parent && resolver.ownerOf(parent);
    return (
      owner?.tag === 'external' ||
      (owner?.tag === 'instance' && isPrelude(owner.decl.unit) && (receiver.tag === 'external' || rest.length > 0))
    );
  };
  const all = resolver.publishedUnder(from, categoryMemberKey(name)).filter(isOnPlatform);
  const origins = [receiver, ...rest].flatMap((type) => (type.tag === 'external' ? [type.origin] : []));
  const own = all.filter(({ parent }) => origins.includes(parent?.name ?? ''));
  if (own.length > 0) return named(own, undefined, receiver);
  if (new Set(all.map(({ parent }) => parent?.name)).size !== 1 || (receiver.tag === 'external' && receiver.isOpaque))
    return undefined;
  resolver.markInferred('platform-category');
  return named(all, undefined, receiver);
}

function missingMember(resolver: Resolver, receiver: Type, { text, unit }: Expr): Type | undefined {
  const [, initial = '', rest] = /^set([A-Z])(\w*):$/.exec(text) ?? [];
  const property =
    rest === undefined ? undefined : resolver.findMember(receiver, initial.toLowerCase() + rest, Space.Variable, unit);
  return property ?? inPlatformCategory(resolver, receiver, text, unit);
}

/** Inside a class, a bare name may be an instance variable: a declared one, or a property's. */
function scopeMember(resolver: Resolver, scope: Decl, { text, unit, slot }: Expr): Type | undefined {
  if ((scope.kind !== 'class' && scope.kind !== 'extension') || slot === Space.Type || !/^[a-z_]/.test(text))
    return undefined;
  const self = resolver.selfOf(scope);
  const find = (name: string): Type | undefined => resolver.findMember(self, name, Space.Variable, unit);
  return find(text) ?? (text.startsWith('_') ? find(text.slice(1)) : undefined);
}

const operators = {
  ...cOperators,
  read: (resolver, expr) => valueOfMember(resolver, resolver.evaluate(operand(expr))),
  sent(resolver, expr) {
    const selector = operand(operand(expr));
    const receiver = /^(alloc|new|init([A-Z]\w*)?:?|copy|mutableCopy)$/.test(selector.text.replace(/:.*/, ':'))
      ? resolver.valueFrom(operand(selector))
      : undefined;
    return receiver?.tag === 'external' ? receiver : valueOfMember(resolver, resolver.evaluate(selector));
  },
  class: (resolver, expr) =>
    mapOptions(resolver.valueFrom(operand(expr)), (type) =>
      type.tag === 'instance' ? { ...named([type.decl]), isSelf: type.isSelf } : type,
    ),
  collection(resolver, expr) {
    const [base = UNKNOWN, ...types] = expr.operands.map((type) => resolver.typeFrom(type));
    return base.tag === 'instance' ? instance(base.decl, bind(base.decl, types.slice(-1))) : base;
  },
  entry: (resolver, expr) =>
    mapOptions(
      resolver.valueFrom(operand(expr)),
      (type) => typeArgumentsOf(type)[0] ?? (type.tag === 'instance' && type.decl.kind === 'struct' ? type : UNKNOWN),
    ),
  likely(resolver, expr) {
    resolver.markInferred('own-selector');
    return resolver.valueFrom(operand(expr));
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  module: cRules.module,
  link: cRules.link,
  extensions: true,
  separateStatics: true,
  literalTypes: ['NSString'],
  // Prefix headers and modules bring in names that no import shows.
  prefer(resolver, decls, from) {
    const visible = visibleAmong(resolver, decls, from);
    return visible.length > 0 ? visible : decls;
  },
  canonical,
  scopeMember,
  missingMember,
  overrides: (_, member, inherited) =>
    !member.has(PROTOTYPE) && (isFunction(member) || inherited.has(DeclFlag.Abstract)),
  implicitSupers: (resolver, decl) =>
    decl.name === 'NSObject' || (decl.kind !== 'class' && decl.kind !== 'interface')
      ? []
      : [resolver.builtin(decl.unit, 'NSObject')],
  element: cRules.element,
  operators,
};
