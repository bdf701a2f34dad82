import { operand } from '../../facts/expressions.js';
import { nearest } from '../../facts/published.js';
import { type Decl, DeclFlag, type Expr, isFunction, isType, isVariable, Space } from '../../facts/vocabulary.js';
import {
  Fit,
  type Instance,
  mapOptions,
  NOTHING,
  named,
  type Resolver,
  type Rules,
  type Type,
  typeArgumentsOf,
  UNKNOWN,
} from '../../resolve/api.js';
import { arithmetic, type Platform, platformFit, preludePath } from '../managed/conversions.js';
import { chooseExtensions } from '../managed/extensions.js';
import { OVERRIDE } from '../managed/flags.js';
import {
  accessible,
  applies,
  asFunctions,
  calledName,
  delegatedConstructor,
  orInherited,
  outsideInstance,
  outsideMember,
  partOf,
  rootSupers,
  withTypeArguments,
} from '../managed/members.js';
import { EXPLICIT, INDEXER, INVOKE, REST_SPAN, VALUE_TYPE, VARIANT } from './flags.js';
import { extensionsInSight, genericType, globallyUsed, outerName } from './usings.js';

const DOTNET: Platform = {
  root: 'System.Object',
  string: 'System.String',
  numberPackage: 'System',
  numbers: 'SByte Byte Int16 Char UInt16 Int32 UInt32 Int64 UInt64 Decimal Single Double'.split(' '),
  integer: 'Int32',
  boxes: new Map(),
};
const NULLABLE = 'System.Nullable';
/** An array is better taken as a type parameter than as a span, and better as that than as an object. */
const AS_SPAN = Fit.Generic - 0.5;
const SEQUENCE = 'System.Collections.Generic.IEnumerable';

const isValueType = (type: Type): boolean =>
  type.tag === 'variable'
    ? type.decl.has(VALUE_TYPE)
    : type.tag === 'instance' && (type.decl.kind === 'struct' || type.decl.kind === 'enum');

const isShape = (type: Type): boolean => type.tag === 'instance' && type.decl.kind === 'object';

const withoutNull = (type: Type): Type =>
  preludePath(type) === NULLABLE ? (typeArgumentsOf(type)[0] ?? UNKNOWN) : type;

/** Whether the type arguments differ where the generic type allows no difference. */
function isMismatched(resolver: Resolver, argument: Type, parameter: Instance): boolean {
  const given = resolver.upcast(argument, parameter.decl);
  return parameter.decl.typeParameters.some((decl) => {
    const [own, wanted] = [given?.bindings.get(decl), parameter.bindings.get(decl)];
    if (!own || wanted?.tag !== 'instance' || own.tag === 'nothing') return false;
    const isValue = [own, wanted].some((type) => isValueType(type) || preludePath(type) === NULLABLE || isShape(type));
    if (decl.has(VARIANT) && !isValue) return false;
    if (own.tag === 'variable') return true;
    if (isShape(own) && isShape(wanted)) return false;
    return own.tag === 'instance' && (own.decl !== wanted.decl || isMismatched(resolver, own, wanted));
  });
}

/** `[a, b]` has no type of its own. */
const isCollection = (expr: Expr): boolean =>
  expr.kind === 'typed' && operand(expr).kind === 'unknown' && operand(expr, 1).kind === 'tuple';

function fit(resolver: Resolver, argument: Type, parameter: Type, expr: Expr): number | undefined {
  if (isCollection(expr) && (parameter.tag === 'variable' || preludePath(parameter) === DOTNET.root)) return Fit.No;
  const isViewed =
    /^System\.(ArrayOf|Span)$/.test(preludePath(argument)) && /^System\.(ReadOnly)?Span$/.test(preludePath(parameter));
  if (isViewed && preludePath(argument) !== preludePath(parameter)) {
    const [given = UNKNOWN, wanted = UNKNOWN] = [argument, parameter].map((type) => typeArgumentsOf(type)[0]);
    return Math.min(resolver.fitOf(given, wanted, expr), AS_SPAN);
  }
  if (isShape(parameter) && argument.tag !== 'unknown' && argument.tag !== 'external' && argument.tag !== 'union')
    return isShape(argument) ? Fit.Same : Fit.No;
  if (parameter.tag === 'instance' && parameter.bindings.size > 0 && isMismatched(resolver, argument, parameter))
    return Fit.No;
  if (preludePath(parameter) === NULLABLE && argument.tag !== 'nothing' && preludePath(argument) !== NULLABLE) {
    const plain = resolver.fitOf(argument, withoutNull(parameter), expr);
    return plain > Fit.Unknown ? plain - 2 : plain;
  }
  if (
    parameter.tag === 'variable' &&
    parameter.decl.has(VALUE_TYPE) &&
    argument.tag === 'instance' &&
    !isValueType(argument)
  )
    return Fit.No;
  return platformFit(resolver, DOTNET, argument, parameter, expr);
}

function extensionFor(resolver: Resolver, receiver: Type, at: Expr, call?: Expr, mustBeSure = false): Type | undefined {
  if (receiver.tag === 'named' || receiver.tag === 'package') return undefined;
  const levels = extensionsInSight(resolver, at).map((level) =>
    call ? level.filter(isFunction) : level.filter(isVariable),
  );
  return chooseExtensions(resolver, { platform: DOTNET, receiver, at, call }, levels, mustBeSure);
}

/** Leaves out what only an interface leads to, and the head of a partial method whose body is there. */
function reachable(type: Type): Type {
  if (type.tag !== 'named' || type.decls.length < 2) return type;
  const isHead = (decl: Decl): boolean => decl.has(DeclFlag.Partial) && decl.has(DeclFlag.Abstract) && isFunction(decl);
  const decls = type.decls.filter((decl) => !decl.has(EXPLICIT) && !isHead(decl));
  // Of two that suit alike the first is taken, and a span is better than an array.
  const takesSpan = (decl: Decl): number => Number(decl.params.some(({ flags }) => flags & REST_SPAN));
  return decls.length > 0 ? { ...type, decls: decls.sort((a, b) => takesSpan(b) - takesSpan(a)) } : type;
}

/** A member that suits the arguments comes before any extension. */
function callee(resolver: Resolver, call: Expr): Type {
  const written = operand(call);
  const found = delegatedConstructor(resolver, call) ?? reachable(resolver.evaluate(written));
  const at = calledName(call);
  if (at?.kind !== 'member' || operand(at).kind === 'super' || extensionsInSight(resolver, at).length === 0)
    return orInherited(resolver, DOTNET, found, call);
  const methods = asFunctions(found);
  const isMeant = methods
    ? applies(resolver, accessible(methods, call), call)
    : found.tag === 'named' && resolver.signatureOf(resolver.asValue(found), call.unit);
  const receiver = resolver.valueFrom(operand(at));
  const extension = isMeant ? undefined : extensionFor(resolver, receiver, at, call, found.tag === 'named');
  const typeArguments = written.operands.slice(1).map((type) => resolver.typeFrom(type));
  if (!extension) return orInherited(resolver, DOTNET, found, call);
  return withTypeArguments(extension, written.kind === 'apply' ? typeArguments : undefined);
}

function awaited(resolver: Resolver, expr: Expr): Type {
  return mapOptions(resolver.valueFrom(operand(expr)), (task) => {
    const result = resolver.findMember(task, 'Result', Space.Any, expr.unit);
    return result ? resolver.asValue(result) : UNKNOWN;
  });
}

function part(resolver: Resolver, expr: Expr): Type {
  const position = Number(operand(expr, 1).text);
  const whole = resolver.valueFrom(operand(expr));
  const item = resolver.findMember(whole, `Item${position + 1}`, Space.Any, expr.unit);
  return item ? resolver.asValue(item) : partOf(resolver, whole, position);
}

const operators = {
  'outer name': outerName,
  part,
  nullable(resolver, expr) {
    const type = resolver.typeFrom(operand(expr));
    return isValueType(type) ? resolver.builtin(expr.unit, NULLABLE, type) : type;
  },
  present(resolver, expr) {
    const value = withoutNull(resolver.valueFrom(operand(expr)));
    return value.tag === 'nothing' ? resolver.valueFrom(operand(expr, 1)) : value;
  },
  class(resolver, expr) {
    const type = withoutNull(resolver.valueFrom(operand(expr)));
    return type.tag === 'instance' ? named([type.decl], type.bindings) : type;
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  implicitSelf: true,
  overloads: true,
  callMember: INVOKE,
  memberUses: {
    Add: 'add',
    Enqueue: 'add',
    Push: 'add',
    Dequeue: 'get',
    Pop: 'get',
    ForEach: 'each',
    [INVOKE]: 'invoke',
  },
  operatorUses: { present: 'same' },
  functionTypes: /\b(Action|Func|Predicate|Delegate|\w*EventHandler)$/,
  indexMember: INDEXER,
  extensionsInSight,
  literalTypes: ['System.String', 'System.Int32', 'System.Double', 'System.Boolean', undefined, 'System.Char'],
  scopeMember(resolver, scope, name) {
    if (scope.kind === 'package' && name.operands.length > 0) return genericType(resolver, scope, name);
    return scope.kind === 'file' ? globallyUsed(resolver, name) : undefined;
  },
  // Types of one name that differ in their number of type parameters are different types.
  prefer: (_, decls, from) =>
    decls.filter((decl) => {
      const twins = decls.filter((other) => other.typeParameters.length === decl.typeParameters.length);
      return !isType(decl) || decl.has(DeclFlag.Partial) || nearest(twins, from).includes(decl);
    }),
  iterables: [SEQUENCE],
  binary: (resolver, expr) => arithmetic(resolver, DOTNET, expr),
  await: awaited,
  operators,
  asyncOf: (resolver, result, owner) =>
    resolver.builtin(owner.unit, 'System.Threading.Tasks.Task', result.tag === 'nothing' ? NOTHING : result),
  restOf: (resolver, element, owner, { flags }) =>
    resolver.builtin(owner.unit, flags & REST_SPAN ? 'System.ReadOnlySpan' : 'System.ArrayOf', element),
  passesListAsRest: true,
  implicitSupers: (resolver, decl) => rootSupers(resolver, DOTNET, decl),
  missingMember: (resolver, receiver, expr) =>
    extensionFor(resolver, receiver, expr, undefined, true) ?? outsideMember(resolver, DOTNET, receiver, expr.text),
  callee,
  fit,
  functionOf: (resolver, expected) =>
    preludePath(expected) === 'System.Linq.Expressions.Expression'
      ? resolver.signatureOf(typeArgumentsOf(expected)[0] ?? UNKNOWN, expected.decl.unit)
      : undefined,
  callResult: (_, call, choice) => outsideInstance(call, choice),
  overrides(_, member, inherited) {
    const implementsIt = inherited.parent?.kind === 'interface' && member.parent?.kind !== 'interface';
    if (!member.has(OVERRIDE) && !implementsIt) return false;
    return isVariable(member) ? isVariable(inherited) : undefined;
  },
};
