// Injection containers, known by the package that a call's origin starts with.
import { operand } from '../../../facts/expressions.js';
import type { Expr } from '../../../facts/vocabulary.js';
import type { Resolver, Type } from '../../../resolve/api.js';

const CONTAINER = /(^|[@/])(inversify|tsyringe|typedi|awilix|injection-js|nestjs|angular|adonisjs|loopback|vue)\b/;
const LOOK_UP = /\.(get|getNamed|resolve|inject)$/;

/** A container that is asked for one type gives a value of it: `container.get(Service)`, `inject<Service>(id)`. */
export function locatedService(resolver: Resolver, call: Expr, callee: Type): Type | undefined {
  if (callee.tag !== 'external' || call.kind !== 'call') return undefined;
  if (!LOOK_UP.test(callee.origin) || !CONTAINER.test(callee.origin)) return undefined;
  const token = operand(call, 1);
  const asked = !callee.typeArguments && token.kind === 'name' ? resolver.evaluate(token) : undefined;
  const isClass = asked?.tag === 'named' && asked.decls.some((decl) => decl.kind === 'class');
  const [only, ...others] = isClass ? [resolver.asType(asked)] : (callee.typeArguments ?? []);
  if (only?.tag !== 'instance' || others.length > 0) return undefined;
  resolver.markInferred('located-service');
  return only;
}
