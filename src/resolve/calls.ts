// What a call runs, what it gives, and what it expects of its arguments.

import { lambdaIn, operand } from '../facts/expressions.js';
import {
  CALL_MEMBER,
  CONSTRUCT_MEMBER,
  type Decl,
  DeclFlag,
  type Expr,
  isClassLike,
  isFunction,
  isPrelude,
  isType,
  isVariable,
  Space,
  type Unit,
} from '../facts/vocabulary.js';
import { paramTypeOf, typeOfDecl } from './declarations.js';
import type { Engine } from './engine.js';
import { asType, asValue, evaluate, valueFrom } from './evaluate.js';
import { infer } from './generics.js';
import { bindingsIn, hierarchyOf, ownerOf, principalOf } from './hierarchy.js';
import { findMember, settleByBounds } from './members.js';
import { bestOverloads, matchArguments } from './overloads.js';
import { isOpen, layerType, substitute } from './substitution.js';
import {
  type Bindings,
  bind,
  type Choice,
  external,
  type Instance,
  instance,
  merged,
  type Named,
  named,
  optionsOf,
  ownInstance,
  sameType,
  type Type,
  UNKNOWN,
  union,
} from './types.js';

/** Variables that hold each other. */
const LONGEST_INDIRECTION = 8;

function chooseFunction(resolver: Engine, callee: Named, functions: readonly Decl[], call: Expr): Choice {
  if (functions.length === 1) return { callee, signature: functions[0], targets: functions };
  const best = bestOverloads(resolver, callee, functions, call);
  if (!resolver.rules(call).overloads) return { callee, signature: best[0] ?? functions[0], targets: functions };
  const fitting = best.length > 0 ? best : functions.filter((decl) => matchArguments(resolver, decl, call));
  const targets = fitting.length > 0 ? fitting : functions;
  if (best.length === 0 && targets.length === 1) resolver.markInferred('argument-count');
  return { callee, signature: targets[0], targets, isAmbiguous: targets.length > 1 };
}

/** The constructors of a type: its own, or those of the nearest supertype that declares any. */
export function constructorsOf(resolver: Engine, type: Instance): Named | undefined {
  for (const layer of hierarchyOf(resolver, type.decl).layers) {
    const all = layer.holders.flatMap((holder) => resolver.project.constructors(holder));
    if (all[0]?.parent) return named(all, bindingsIn(resolver, all[0].parent, layerType(layer, type)), type);
  }
  return undefined;
}

function chooseConstructor(resolver: Engine, callee: Named, decl: Decl, call: Expr): Choice {
  const principal = principalOf(resolver, decl);
  const isBound =
    callee.typeArguments !== undefined || principal.typeParameters.some((parameter) => callee.bindings.has(parameter));
  const open = isBound
    ? instance(principal, bind(principal, callee.typeArguments ?? [], callee.bindings))
    : ownInstance(principal);
  const made = callee.isSelf ? { ...open, isSelf: true } : open;
  const constructors = constructorsOf(resolver, made);
  if (!constructors) return { callee, targets: [principal], made };
  // Type parameters that still stand for themselves are left to the arguments.
  const bindings = new Map(
    [...constructors.bindings].filter(([parameter, type]) => type.tag !== 'variable' || type.decl !== parameter),
  );
  // Labels that no written constructor has belong to one that the type is given.
  if (resolver.rules(call).strictLabels && !constructors.decls.some((one) => matchArguments(resolver, one, call)))
    return { callee, targets: [principal], made };
  const choice = chooseFunction(resolver, { ...constructors, bindings }, constructors.decls, call);
  const [first] = choice.targets;
  const isOwn = hierarchyOf(resolver, principal).layers.some(
    (layer) => layer.distance === 0 && layer.holders.includes(first?.parent as Decl),
  );
  const linksToIt =
    (isOwn || resolver.rules(call).linksInheritedConstructors) && first && first.symbol >= 0 && !isPrelude(first.unit);
  // Whichever of several constructors runs, it is this type that is made.
  if (choice.isAmbiguous) return { ...choice, targets: [principal], made };
  return linksToIt ? { ...choice, made } : { ...choice, targets: [principal], isAmbiguous: false, made };
}

function chooseNamed(resolver: Engine, callee: Named, call: Expr, depth: number): Choice[] {
  const functions = callee.decls.filter(isFunction);
  const variables = callee.decls.filter(isVariable);
  const arity = callee.typeArguments?.length ?? 0;
  const classes = callee.decls.filter(
    (decl) => isClassLike(decl) && (decl.kind !== 'interface' || functions.length + variables.length === 0),
  );
  const type = classes.find((decl) => decl.typeParameters.length === arity) ?? classes[0];
  if (type && (call.kind === 'construct' || functions.length === 0))
    return [chooseConstructor(resolver, callee, type, call)];
  const [first] = functions;
  if (first) {
    const choice = chooseFunction(resolver, callee, functions, call);
    if (first.kind === 'constructor' && first.parent && isClassLike(first.parent) && callee.receiver?.tag === 'named') {
      return [{ ...choice, made: instance(principalOf(resolver, first.parent), callee.bindings) }];
    }
    return [call.kind === 'construct' && first.kind !== 'lambda' ? { ...choice, made: instance(first) } : choice];
  }
  if (variables.length > 0) {
    const value = asValue(resolver, callee);
    const behind = choicesFor(
      resolver,
      value.tag === 'named' ? { ...value, typeArguments: callee.typeArguments ?? value.typeArguments } : value,
      call,
      depth + 1,
    );
    const holders = variables.filter((decl) => decl.symbol >= 0);
    return holders.length > 0 ? behind.map((choice) => ({ ...choice, targets: holders, isAmbiguous: false })) : behind;
  }
  const meant = callee.decls.some(isType) ? asType(resolver, { ...callee, isMeta: false }) : UNKNOWN;
  if (meant.tag === 'instance')
    return [chooseConstructor(resolver, named([meant.decl], meant.bindings), meant.decl, call)];
  return [{ callee: meant.tag === 'external' ? meant : UNKNOWN, targets: [] }];
}

function choicesFor(resolver: Engine, callee: Type, call: Expr, depth: number): Choice[] {
  if (depth > LONGEST_INDIRECTION) return [{ callee: UNKNOWN, targets: [] }];
  switch (callee.tag) {
    case 'named':
      return chooseNamed(resolver, callee, call, depth);
    case 'union':
      return callee.types.flatMap((option) => choicesFor(resolver, option, call, depth + 1));
    case 'nothing':
      return [];
    case 'variable':
    case 'deferred':
      return choicesFor(resolver, settleByBounds(resolver, callee), call, depth + 1);
    case 'intersection': {
      const each = callee.types.map((part) => choicesFor(resolver, part, call, depth + 1));
      return each.find(([choice]) => choice?.signature ?? choice?.made) ?? each[0] ?? [];
    }
    case 'instance': {
      const name = call.kind === 'construct' ? CONSTRUCT_MEMBER : (resolver.rules(call).callMember ?? CALL_MEMBER);
      const member =
        findMember(resolver, callee, name, Space.Any, call.unit) ??
        hierarchyOf(resolver, callee.decl).rest.find((type) => type.tag === 'named');
      return choicesFor(resolver, member ?? UNKNOWN, call, depth + 1);
    }
    default:
      return [{ callee: callee.tag === 'external' ? callee : UNKNOWN, targets: [] }];
  }
}

export function calleeOf(resolver: Engine, call: Expr): Type {
  const { callee } = resolver.rules(call);
  if (!callee) return evaluate(resolver, operand(call));
  const { tracker } = resolver;
  const cached = call.calleeCache;
  // A cycle is left to end at the call's choices, or at one of its operands.
  if (tracker.isOpen(cached)) return callee(resolver, call) ?? evaluate(resolver, operand(call));
  if (tracker.reuse(cached)) return cached.value as Type;
  const memo = tracker.start(call.isShared);
  call.calleeCache = memo;
  return tracker.finish(memo, callee(resolver, call) ?? evaluate(resolver, operand(call)));
}

export function choicesOf(resolver: Engine, call: Expr): readonly Choice[] {
  const { tracker } = resolver;
  const cached = call.callCache;
  if (tracker.reuse(cached)) return (cached.value as Choice[] | undefined) ?? [];
  const memo = tracker.start(call.isShared);
  call.callCache = memo;
  return tracker.finish(memo, choicesFor(resolver, calleeOf(resolver, call), call, 0));
}

/** The type arguments of a call: written, or inferred. Lambdas from position `before` on are not consulted. */
export function bindingsOfCall(resolver: Engine, call: Expr, choice: Choice, before = call.operands.length): Bindings {
  const { callee, signature } = choice;
  if (callee.tag !== 'named' || !signature) return new Map();
  const given = choice.made ? callee.bindings : bind(signature, callee.typeArguments ?? [], callee.bindings);
  const found = new Map(given);
  if (!callee.typeArguments) for (const parameter of signature.typeParameters) found.delete(parameter);
  if (signature.owner && callee.receiver) infer(resolver, ownerOf(resolver, signature), callee.receiver, found);
  const args = call.operands.slice(1);
  const positions = matchArguments(resolver, signature, call) ?? args.map((_, i) => i);
  for (const wantsLambdas of [false, true]) {
    for (const [i, arg] of args.entries()) {
      if ((lambdaIn(arg) !== undefined) !== wantsLambdas || (i >= before && (wantsLambdas || i === before))) continue;
      const written = paramTypeOf(resolver, signature, positions[i] ?? -1);
      // An inherited constructor speaks of its own class's type parameters.
      const pattern = choice.made ? substitute(written, given) : written;
      if (isOpen(pattern) && !(pattern.tag === 'variable' && found.has(pattern.decl)))
        infer(resolver, pattern, valueFrom(resolver, arg), found);
    }
  }
  for (const parameter of signature.typeParameters) {
    if (!found.has(parameter) && parameter.type)
      found.set(parameter, substitute(typeOfDecl(resolver, parameter), found));
  }
  return found;
}

function isGeneric(signature: Decl, result: Type): boolean {
  return signature.typeParameters.length > 0
    ? isOpen(result)
    : result.tag === 'variable' ||
        (result.tag !== 'named' && isOpen(result) && (result.tag !== 'instance' || result.decl.kind !== 'object'));
}

function resultOfChoice(resolver: Engine, call: Expr, choice: Choice): Type {
  const { callee, signature, made } = choice;
  if (callee.tag === 'external')
    return {
      ...external(`${callee.origin}()`, callee.isOpaque || call.kind !== 'construct'),
      typeArguments: callee.typeArguments,
    };
  if (made)
    return made.bindings.size > 0 && signature ? substitute(made, bindingsOfCall(resolver, call, choice)) : made;
  if (callee.tag !== 'named' || !signature) return UNKNOWN;
  const result = typeOfDecl(resolver, signature);
  if (choice.isAmbiguous && !choice.targets.every((rival) => sameType(typeOfDecl(resolver, rival), result)))
    resolver.markInferred('likely-overload');
  return substitute(
    result,
    isGeneric(signature, result) ? bindingsOfCall(resolver, call, choice) : callee.bindings,
    callee.receiver,
  );
}

export function resultOfCall(resolver: Engine, call: Expr): Type {
  const rules = resolver.rules(call);
  return union(
    choicesOf(resolver, call).map(
      (choice) => rules.callResult?.(resolver, call, choice) ?? resultOfChoice(resolver, call, choice),
    ),
  );
}

export function resultOfNamed(resolver: Engine, callee: Named): Type {
  const decl = callee.decls.find(isFunction);
  if (!decl) return asType(resolver, { ...callee, isMeta: false });
  return substitute(typeOfDecl(resolver, decl), callee.bindings, callee.receiver);
}

export function signatureOf(resolver: Engine, type: Type, from: Unit): Named | undefined {
  for (const option of type.tag === 'intersection' ? type.types.flatMap(optionsOf) : optionsOf(type)) {
    let found: Type | undefined = option;
    if (option.tag === 'variable') found = settleByBounds(resolver, option);
    if (found.tag === 'instance') {
      const rules = resolver.rules({ unit: from });
      found =
        rules.functionOf?.(resolver, found) ??
        findMember(resolver, found, rules.callMember ?? CALL_MEMBER, Space.Any, from);
    }
    if (
      found?.tag === 'named' &&
      found.decls.some((decl) => isFunction(decl) || (isClassLike(decl) && !decl.has(DeclFlag.Abstract)))
    )
      return found;
  }
  return undefined;
}

/** The type that `call` expects of the argument at `position`. */
export function expectedArgument(resolver: Engine, call: Expr, position: number): Type {
  const expected = choicesOf(resolver, call).map((choice) => {
    const { callee, signature } = choice;
    if (callee.tag !== 'named' || !signature) return UNKNOWN;
    const type = paramTypeOf(resolver, signature, matchArguments(resolver, signature, call)?.[position] ?? position);
    if (choice.isAmbiguous) resolver.markInferred('likely-overload');
    const isInferred = isOpen(type) && (signature.typeParameters.length > 0 || choice.made?.bindings.size);
    return substitute(
      type,
      isInferred ? merged(callee.bindings, bindingsOfCall(resolver, call, choice, position)) : callee.bindings,
      callee.receiver,
    );
  });
  return union(expected);
}
