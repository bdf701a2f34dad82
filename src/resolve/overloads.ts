// Choosing among functions of one name by a call's arguments.

import { lambdaIn, operand } from '../facts/expressions.js';
import { type Decl, type Expr, isPrelude, LAST_LABEL, ParamFlag } from '../facts/vocabulary.js';
import { signatureOf } from './calls.js';
import { paramTypeOf } from './declarations.js';
import type { Engine } from './engine.js';
import { valueFrom } from './evaluate.js';
import { boundsOf, hierarchyOf, ownerOf } from './hierarchy.js';
import { substitute } from './substitution.js';
import { Fit, type Instance, isAlike, type Named, sameType, type Type, typeArgumentsOf, UNKNOWN } from './types.js';

/** Where labels are strict, a trailing block goes to the next parameter that needs it, or else that can take a function. */
function trailingPosition(resolver: Engine, decl: Decl, next: number, call: Expr): number {
  const isFree = (name: string, at: number): boolean =>
    at >= next && !call.operands.some((arg, i) => arg.kind === 'labelled' && arg.text === name && i > trailing);
  const trailing = call.operands.findIndex(({ kind, text }) => kind === 'labelled' && text === LAST_LABEL);
  const needed = decl.params.findIndex(
    ({ name, flags }, at) => isFree(name, at) && !(flags & (ParamFlag.Optional | ParamFlag.Rest)),
  );
  if (needed >= 0) return needed;
  return decl.params.findIndex(({ name }, at) => isFree(name, at) && paramTypeOf(resolver, decl, at).tag === 'named');
}

export function matchArguments(resolver: Engine, decl: Decl, call: Expr): number[] | undefined {
  const { params } = decl;
  const { strictLabels, overloads } = resolver.rules(call);
  const positions: number[] = [];
  let next = 0;
  let isSpread = false;
  for (let i = 1; i < call.operands.length; i++) {
    const arg = call.operands[i] as Expr;
    let label = arg.kind === 'labelled' ? arg.text : '';
    let at = next;
    if (strictLabels && (label === LAST_LABEL || (!label && positions.at(-1) === next))) {
      // Neither a trailing block nor a further argument of a rest parameter spells its label.
      if (label) at = trailingPosition(resolver, decl, next, call);
      label = params[at]?.name ?? '';
    } else if (strictLabels)
      while (
        params[at] &&
        params[at]?.name !== label &&
        (params[at]?.flags ?? 0) & (ParamFlag.Optional | ParamFlag.Rest)
      )
        at++;
    else if (label === LAST_LABEL) at = params.length > next ? params.length - 1 : -1;
    else if (label)
      at = params.findIndex(
        ({ name, flags }) => name === label || (flags & ParamFlag.Rest && flags & ParamFlag.LabelOnly),
      );
    const param = params[at];
    isSpread ||= arg.kind === 'spread';
    if (
      arg.kind === 'spread' &&
      overloads &&
      operand(arg).kind !== 'unknown' &&
      !((param?.flags ?? 0) & ParamFlag.Rest)
    )
      return undefined;
    if (!param && isSpread) continue;
    if (!param || (strictLabels ? param.name !== label : !label && param.flags & ParamFlag.LabelOnly)) return undefined;
    positions.push(at);
    if (at >= next && (strictLabels || at === next)) next = param.flags & ParamFlag.Rest ? at : at + 1;
  }
  const isMissing = params.some(
    ({ flags }, at) => !(flags & (ParamFlag.Optional | ParamFlag.Rest)) && !positions.includes(at),
  );
  return isMissing && !isSpread ? undefined : positions;
}

function instanceFit(resolver: Engine, argument: Instance, parameter: Type, expr: Expr): number {
  const { layers, rest } = hierarchyOf(resolver, argument.decl);
  if (parameter.tag === 'instance') {
    const layer = layers.find(({ type }) => type.decl === parameter.decl);
    if (layer) {
      const [given, wanted] = [typeArgumentsOf(substitute(layer.type, argument.bindings)), typeArgumentsOf(parameter)];
      const differs = (type: Type, i: number): boolean =>
        type.tag === 'instance' &&
        given[i]?.tag === 'instance' &&
        fitOf(resolver, given[i], type, expr) === Fit.No &&
        fitOf(resolver, type, given[i], expr) === Fit.No;
      return wanted.some(differs) ? Fit.No : Math.max(Fit.Converted + 1, Fit.Same - 5 * layer.distance);
    }
    // What lies outside the project cannot inherit from what is in it.
    const mayInherit = rest.some((type) => type.tag !== 'external' || isPrelude(parameter.decl.unit));
    return mayInherit || parameter.decl.kind === 'object' || argument.decl.kind === 'object' ? Fit.Unknown : Fit.No;
  }
  if (parameter.tag === 'external') {
    if (rest.some((type) => type.tag === 'external' && type.origin === parameter.origin)) return Fit.Same - 10;
    return rest.length > 0 || isPrelude(argument.decl.unit) ? Fit.Unknown : Fit.No;
  }
  return parameter.tag === 'named' && !signatureOf(resolver, argument, expr.unit) ? Fit.No : Fit.Unknown;
}

function bestFit(resolver: Engine, given: readonly Type[], wanted: readonly Type[], expr: Expr): number {
  let best: number = Fit.No;
  for (const argument of given)
    for (const parameter of wanted) best = Math.max(best, fitOf(resolver, argument, parameter, expr));
  return best;
}

export function fitOf(resolver: Engine, argument: Type, parameter: Type, expr: Expr): number {
  const special = resolver.rules(expr).fit?.(resolver, argument, parameter, expr);
  if (special !== undefined) return special;
  if (argument.tag === 'unknown' || argument.tag === 'nothing' || parameter.tag === 'unknown') return Fit.Unknown;
  if (sameType(argument, parameter)) return Fit.Same;
  if (argument.tag === 'union' || argument.tag === 'intersection')
    return bestFit(resolver, argument.types, [parameter], expr);
  if (parameter.tag === 'union') return bestFit(resolver, [argument], parameter.types, expr);
  if (parameter.tag === 'variable') {
    const isOutOfBounds = (bound: Type): boolean =>
      bound.tag === 'instance' &&
      argument.tag === 'instance' &&
      instanceFit(resolver, argument, bound, expr) === Fit.No;
    return boundsOf(resolver, parameter.decl).some(isOutOfBounds) ? Fit.No : Fit.Generic;
  }
  switch (argument.tag) {
    case 'instance':
      return instanceFit(resolver, argument, parameter, expr);
    case 'tuple':
      return parameter.tag === 'tuple' ? Fit.Converted : fitOf(resolver, argument.whole, parameter, expr);
    case 'variable': {
      const bounds = boundsOf(resolver, argument.decl).filter((bound) => bound.tag === 'instance');
      return bounds.length > 0 ? bestFit(resolver, bounds, [parameter], expr) : Fit.Unknown;
    }
    case 'external':
      if (argument.isOpaque) return Fit.Unknown;
      if (parameter.tag === 'external' && parameter.origin === argument.origin) return Fit.Same - 1;
      return Fit.Unknown;
    case 'named':
      return signatureOf(resolver, parameter, expr.unit) ? Fit.Converted : Fit.Unknown;
    default:
      return Fit.Unknown;
  }
}

function lambdaFit(resolver: Engine, lambda: Decl, parameter: Type, arg: Expr): number {
  const special = resolver
    .rules(arg)
    .fit?.(resolver, { tag: 'named', decls: [lambda], bindings: new Map() }, parameter, arg);
  if (special !== undefined) return special;
  const signature = signatureOf(resolver, parameter, arg.unit)?.decls[0];
  if (!signature) return parameter.tag === 'instance' ? Fit.No : Fit.Unknown;
  if (signature.params.length === lambda.params.length) return Fit.Same;
  return resolver.rules(arg).overloads ? Fit.No : Fit.Converted;
}

interface Candidate {
  decl: Decl;
  /** For the receiver of an extension, and for each argument. */
  fits: number[];
  types: Type[];
  /** Defaults and rest parameters that it needs. */
  slack: number;
}

function assess(resolver: Engine, callee: Named, decl: Decl, positions: number[], call: Expr): Candidate {
  const types = positions.map((at) => substitute(paramTypeOf(resolver, decl, at), callee.bindings));
  const fits = types.map((type, i) => {
    const arg = call.operands[i + 1] as Expr;
    const lambda = lambdaIn(arg);
    if (lambda) return lambdaFit(resolver, lambda, type, arg);
    const value = valueFrom(resolver, arg);
    const fit = fitOf(resolver, value, type, arg);
    // A list may stand for all the arguments of a rest parameter.
    const param = decl.params[positions[i] ?? -1];
    const isSole = param && param.flags & ParamFlag.Rest && positions.length === decl.params.length;
    const { restOf, passesListAsRest } = resolver.rules(decl);
    const list = isSole && (fit === Fit.No || passesListAsRest) && restOf?.(resolver, type, decl, param);
    const asList = list ? fitOf(resolver, value, list, arg) : Fit.No;
    return fit === Fit.No || asList === Fit.Same ? asList : fit;
  });
  const owner = decl.owner && callee.receiver && ownerOf(resolver, decl);
  const hasRest = decl.params.some(({ flags }) => flags & ParamFlag.Rest);
  fits.push(owner && callee.receiver ? fitOf(resolver, callee.receiver, owner, call) : Fit.Same);
  types.push(owner || UNKNOWN);
  return {
    decl,
    fits,
    types,
    slack:
      (hasRest ? 2 : 0) +
      (decl.params.length > positions.length ? 1 + (decl.params.length - positions.length) / 1000 : 0) +
      (decl.typeParameters.length > 0 ? 0.5 : 0),
  };
}

const total = ({ fits }: Candidate): number => fits.reduce((sum, fit) => sum + fit, 0);

/** Whether every call that `a` takes would suit `b` too. */
function isAsSpecific(resolver: Engine, a: Candidate, b: Candidate, call: Expr): boolean {
  const suits = (own: Type, other: Type, depth: number): boolean => {
    if (other.tag === 'variable' || sameType(own, other)) return true;
    if (!isAlike(own, other)) return fitOf(resolver, own, other, call) > Fit.Unknown;
    const [mine, theirs] = [typeArgumentsOf(own), typeArgumentsOf(other)];
    return depth > 2 || mine.every((type, i) => !theirs[i] || suits(type, theirs[i], depth + 1));
  };
  return a.types.every((type, i) => suits(type, b.types[i] as Type, 0));
}

interface Match {
  decl: Decl;
  positions: number[];
}

function matching(resolver: Engine, callee: Named, decls: readonly Decl[], call: Expr): Match[] {
  const typeCount = callee.typeArguments?.length;
  const matches: Match[] = [];
  for (const decl of decls) {
    const positions = matchArguments(resolver, decl, call);
    const takesTypes = !typeCount || decl.kind === 'constructor' || decl.typeParameters.length >= typeCount;
    if (positions && takesTypes) matches.push({ decl, positions });
  }
  return matches;
}

/** The functions among `decls` that every argument fits at `least` so well. It marks nothing as inferred. */
export function applicableOverloads(
  resolver: Engine,
  callee: Named,
  decls: readonly Decl[],
  call: Expr,
  least: number = Fit.Unknown,
): Decl[] {
  return resolver.speculate(() =>
    matching(resolver, callee, decls, call)
      .filter(({ decl, positions }) =>
        assess(resolver, callee, decl, positions, call).fits.every((fit) => fit >= least),
      )
      .map(({ decl }) => decl),
  );
}

/**
 * The functions among `decls` that suit `call` best: none if none applies, several if what is known of the
 * arguments does not decide. Of a function and its override, only the first is kept.
 */
export function bestOverloads(resolver: Engine, callee: Named, decls: readonly Decl[], call: Expr): Decl[] {
  const matched = matching(resolver, callee, decls, call);
  if (matched.length < 2) return matched.map(({ decl }) => decl);
  const assessed = matched.map(({ decl, positions }) => assess(resolver, callee, decl, positions, call));
  const applicable = assessed.filter(({ fits }) => !fits.includes(Fit.No));
  // Without overloading, these are the signatures of one function, and the first that applies is meant.
  if (!resolver.rules(call).overloads) return applicable.slice(0, 1).map(({ decl }) => decl);
  const ranked = applicable.sort((a, b) => total(b) - total(a) || a.slack - b.slack);
  const [first] = ranked;
  if (!first) return [];
  const isUndecided = (a: Candidate, b: Candidate): boolean =>
    a.fits.some((fit, i) => fit === Fit.Unknown && !isAlike(a.types[i] as Type, b.types[i] as Type));
  const beats = (a: Candidate, b: Candidate): boolean =>
    !isUndecided(a, b) && isAsSpecific(resolver, a, b, call) && !isAsSpecific(resolver, b, a, call);
  const tied = ranked.filter((other) => total(other) === total(first));
  const [best = first, ...others] = tied.filter(
    (one) => !tied.some((other) => other !== one && other.slack <= one.slack && beats(other, one)),
  );
  const isRival = (other: Candidate): boolean =>
    (other.slack === best.slack || isUndecided(other, best)) &&
    !other.types.every((type, i) =>
      (other.decl.parent === best.decl.parent ? sameType : isAlike)(type, best.types[i] as Type),
    );
  // A parameter that takes anything wins only for want of knowing that a narrower one does not apply.
  const mayBeat = (other: Candidate): boolean =>
    other.fits.some((fit, i) => fit === Fit.Unknown && fit < (best.fits[i] ?? 0) && (best.fits[i] ?? 0) <= Fit.Generic);
  if (ranked.some(mayBeat)) resolver.markInferred('likely-overload');
  return [best, ...others.filter(isRival)].map(({ decl }) => decl);
}
