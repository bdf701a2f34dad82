// How Angular's templates find components, directives and pipes, and what a signal holds.
import { lastName, operand } from '../../../facts/expressions.js';
import { nearest } from '../../../facts/published.js';
import { helperKey } from '../../../facts/templates.js';
import type { Expr } from '../../../facts/vocabulary.js';
import { external, named, optionsOf, type Resolver, type Type, UNKNOWN, union } from '../../../resolve/api.js';

export const selectorKey = (selector: string): string => helperKey('selector', selector);
export const pipeKey = (name: string): string => helperKey('pipe', name);
/** Published by the components whose template is at this path. */
export const ownerKey = (path: string): string => helperKey('owner', path);

/** What is published under one of the keys that the operands give. The last operand names the rule. */
export function declaredUnder(resolver: Resolver, { operands, unit }: Expr): Type {
  const keys = operands.slice(0, -1);
  const found = nearest(
    keys.flatMap(({ text }) => resolver.publishedUnder(unit, text)),
    unit,
  );
  if (found.length === 0) return external('');
  resolver.markInferred(operands.at(-1)?.text ?? '');
  return union(found.map((decl) => named([decl])));
}

/** The component of a template: the operand, or those that are published under it. */
export function ownerOfTemplate(resolver: Resolver, expr: Expr): Type {
  const given = operand(expr);
  resolver.markInferred('angular-template');
  if (given.kind === 'self') return resolver.evaluate(given);
  const owners = resolver.publishedUnder(expr.unit, given.text);
  return owners.length > 0 ? union(owners.map((owner) => resolver.asType(named([owner])))) : UNKNOWN;
}

/** What the `async` pipe, which is lowered to `await`, takes from an observable. */
export function emittedBy(type: Type): Type | undefined {
  return type.tag === 'external' && /^rxjs\b.*(Observable|Subject)$/.test(type.origin)
    ? type.typeArguments?.[0]
    : undefined;
}

const SIGNAL = /^@angular\/core(\/rxjs-interop)?\.(signal|input|model|computed|linkedSignal|toSignal|viewChild)\b/;

/** Calling a field that holds a signal gives the type that was written for it, or that of its first value. */
export function signalValue(resolver: Resolver, call: Expr, callee: Type): Type | undefined {
  if (callee.tag !== 'external' || !callee.origin.startsWith('@angular/core') || call.operands.length > 1)
    return undefined;
  if (/\.(Writable|Input|Model)?Signal$/.test(callee.origin)) return callee.typeArguments?.[0];
  const [field] = optionsOf(resolver.evaluate(operand(call))).flatMap((type) =>
    type.tag === 'named' ? type.decls : [],
  );
  const made = field?.value;
  const maker = made?.kind === 'call' ? resolver.evaluate(operand(made)) : undefined;
  if (!made || maker?.tag !== 'external' || !SIGNAL.test(maker.origin)) return undefined;
  if (operand(made).kind === 'apply') return resolver.typeFrom(operand(operand(made), 1));
  const given = resolver.valueFrom(operand(made, 1));
  if (lastName(operand(made)) === 'computed') return given.tag === 'named' ? resolver.resultOfNamed(given) : undefined;
  return /\.(signal|input|model)$/.test(maker.origin) && given.tag === 'instance'
    ? { ...given, constant: undefined }
    : undefined;
}
