// How well an argument suits a parameter, where Swift knows more or less than the types say.
import { bare, isOperator, operand } from '../../facts/expressions.js';
import { type Decl, type Expr, isPrelude, Space } from '../../facts/vocabulary.js';
import { Fit, type Instance, type Resolver, type Type } from '../../resolve/api.js';
import { SHORTHAND } from './keys.js';
import { anyMember, classOf, extensionsOf } from './members.js';
import type { Operator } from './rules.js';

/** The `.name` that an argument starts with. */
function implicitMemberIn(argument: Expr): Expr | undefined {
  for (let expr = bare(argument); expr.kind === 'call' || expr.kind === 'member'; expr = operand(expr))
    if (expr.kind === 'member' && isOperator<Operator>(operand(expr), 'classOf')) return expr;
  return undefined;
}

function literalFit(resolver: Resolver, own: Decl, parameter: Instance): number | undefined {
  const isWritable = (type: Type): boolean => type.tag === 'external' && type.origin.startsWith('ExpressibleBy');
  const isNumber = own.name === 'Int' && parameter.decl.name === 'Double';
  const isSet = own.name === 'Array' && parameter.decl.name === 'Set';
  return isNumber || isSet || resolver.hierarchyOf(parameter.decl).rest.some(isWritable) ? Fit.Converted : undefined;
}

export function fit(resolver: Resolver, argument: Type, parameter: Type, expr: Expr): number | undefined {
  if (argument.tag === 'named' && argument.decls[0]?.has(SHORTHAND))
    return resolver.signatureOf(parameter, expr.unit) ? Fit.Converted : undefined;
  const isOurs = parameter.tag === 'instance' && !isPrelude(parameter.decl.unit);
  const implicit = argument.tag === 'unknown' ? implicitMemberIn(expr) : undefined;
  if (implicit) {
    const found = anyMember(resolver, classOf(resolver, parameter), { ...implicit, slot: Space.Any });
    return found ? Fit.Same : isOurs ? Fit.No : undefined;
  }
  if (parameter.tag !== 'instance') return undefined;
  // An outside type is one of the project's only by an extension that says so.
  if (argument.tag === 'external' && argument.isType && isOurs) {
    const conforms = extensionsOf(resolver, argument, expr.unit).some(({ supers }) =>
      supers.some((written) => resolver.upcast(resolver.typeFrom(written), parameter.decl)),
    );
    return conforms ? Fit.Converted : parameter.decl.kind === 'interface' ? Fit.Unknown : Fit.No;
  }
  const own = argument.tag === 'tuple' ? argument.whole : argument;
  const isLiteral = bare(expr).kind === 'literal' || bare(expr).kind === 'tuple' || bare(expr).kind === 'builtin';
  return isLiteral && own.tag === 'instance' && own.decl !== parameter.decl
    ? literalFit(resolver, own.decl, parameter)
    : undefined;
}
