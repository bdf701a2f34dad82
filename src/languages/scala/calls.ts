// What a name with arguments calls: a method, a value's `apply`, or a class's constructor.
import { bare, isOperator, operand } from '../../facts/expressions.js';
import { DeclFlag, type Expr, isFunction, isType, isVariable, Space } from '../../facts/vocabulary.js';
import { type Choice, type Named, named, type Resolver, type Type } from '../../resolve/api.js';
import { JVM } from '../managed/conversions.js';
import {
  applies,
  asFunctions,
  delegatedConstructor,
  orInherited,
  outsideInstance,
  withTypeArguments,
} from '../managed/members.js';
import { APPLY, NO_PARAMETER_LIST, TAKES_IMPLICITS } from './flags.js';
import { convertedMember, extensionOf } from './implicits.js';
import type { Operator } from './operators.js';

/** The variables, objects or parameterless methods in `found`, if it has no method that takes arguments. */
function holderIn(found: Type): Named | undefined {
  if (found.tag !== 'named' || found.decls.some((decl) => isFunction(decl) && !decl.has(NO_PARAMETER_LIST)))
    return undefined;
  const decls = found.decls.filter((decl) => isVariable(decl) || isFunction(decl));
  return decls.length > 0 ? { ...found, decls, typeArguments: undefined } : undefined;
}

/** The value whose `apply` a call runs, where the call's own edge leads past it. */
export function appliedHolder(resolver: Resolver, call: Expr): Type | undefined {
  const holder = holderIn(resolver.evaluate(operand(call)));
  const meant = holder && callee(resolver, call);
  return meant?.tag === 'named' && meant.decls[0] !== holder?.decls[0] && meant.decls.some(isFunction)
    ? holder
    : undefined;
}

function applyOf(resolver: Resolver, found: Named, holder: Named, call: Expr): Type {
  const value = resolver.asValue(holder);
  const methods = asFunctions(
    value.tag === 'named' ? value : resolver.findMember(value, APPLY, Space.Callable, call.unit),
  );
  const types = found.decls.filter(isType);
  // A case class's own `apply` is its constructor.
  if (types.length > 0 && !(methods && applies(resolver, methods, call))) return { ...found, decls: types };
  const isMethod = holder.decls.some(isFunction);
  return methods && (isMethod || value.tag !== 'named') ? withTypeArguments(methods, found.typeArguments) : holder;
}

/** Leaves out the methods whose second parameter list does not suit the arguments that follow. */
function suitingNextList(resolver: Resolver, found: Type, written: Expr): Type {
  const next = written.operands.at(-1);
  if (found.tag !== 'named' || found.decls.length < 2 || !next || !isOperator<Operator>(next, 'next list'))
    return found;
  const decls = found.decls.filter((decl) => {
    const list = isFunction(decl) && decl.type?.kind === 'decl' ? decl.type.decl : undefined;
    return (
      list?.kind !== 'lambda' ||
      resolver.applicableOverloads(named([resolver.project.touch(list)], found.bindings), [list], operand(next))
        .length > 0
    );
  });
  return decls.length > 0 ? { ...found, decls } : found;
}

export function callee(resolver: Resolver, call: Expr): Type {
  const written = operand(call);
  const meant =
    delegatedConstructor(resolver, call) ?? resolver.evaluate(written.kind === 'super' ? operand(written) : written);
  const found = suitingNextList(resolver, meant, written);
  if (found.tag !== 'named' || call.kind === 'construct' || written.kind === 'super') return found;
  const holder = holderIn(found);
  if (holder) return applyOf(resolver, found, holder, call);
  const [at, methods] = [bare(written), asFunctions(found)];
  const isLent = found.decls.some((decl) => decl.owner);
  if (at.kind !== 'member' || !at.decl || !methods || (!isLent && applies(resolver, methods, call)))
    return orInherited(resolver, JVM, found, call);
  // An extension is chosen by its arguments too, and stands in for a member that does not suit them.
  const receiver = resolver.valueFrom(operand(at));
  const lent = asFunctions(extensionOf(resolver, receiver, at, call) ?? convertedMember(resolver, receiver, at));
  return lent && applies(resolver, lent, call)
    ? withTypeArguments(lent, found.typeArguments)
    : orInherited(resolver, JVM, found, call);
}

export function callResult(resolver: Resolver, call: Expr, choice: Choice): Type | undefined {
  const written = operand(call);
  // Implicit arguments that are written out leave the result as it is.
  const isAfterCall = written.kind === 'call' || written.kind === 'construct';
  if (
    isAfterCall &&
    !choice.signature &&
    resolver.choicesOf(written).some(({ signature }) => signature?.has(TAKES_IMPLICITS))
  )
    return resolver.valueFrom(written);
  const { signature } = choice;
  if (
    signature?.has(NO_PARAMETER_LIST) &&
    !signature.has(TAKES_IMPLICITS) &&
    signature.has(DeclFlag.AutoCall) &&
    call.operands.length > 1
  )
    return { tag: 'unknown' };
  return outsideInstance(call, choice);
}
