// Eloquent: a model forwards to its query, a query to the model's scopes, and a relation is also a property.
import { lastName, operand } from '../../../facts/expressions.js';
import { pascalCase } from '../../../facts/inflection.js';
import { type Decl, type Expr, isFunction, Space } from '../../../facts/vocabulary.js';
import {
  type Choice,
  heirOf,
  instance,
  intersection,
  type Named,
  optionsOf,
  queriedBy,
  queryFor,
  type Resolver,
  type Type,
} from '../../../resolve/api.js';

const MODEL = /^Illuminate\.(Database\.Eloquent\.(Model|Relations\.\w*Pivot)|Foundation\.Auth\.User)$/;
const RELATION = /^(has(One|Many)(Through)?|belongsTo(Many)?|morph(One|Many|ToMany|edByMany))$/;
const TO_ONE = /^(hasOne(Through)?|belongsTo|morphOne)$/;
/** Variants that give what their plain form does. */
const VARIANT = /^(where|orWhere|orderBy|having|groupBy|with)(?=[A-Z])/;

/** Whether a written type is one of Eloquent's for a query, which does not say for which model. */
export const isQueryType = (type: Expr): boolean =>
  /^Illuminate\.Database\.Eloquent(\.Relations)?$/.test(operand(type).text) && !/^(Model|\w*Pivot)$/.test(type.text);

/** What a function with such a type returns, if that is known better. */
export function queryOrDeclared(resolver: Resolver, expr: Expr): Type {
  const value = resolver.speculate(() => resolver.valueFrom(operand(expr, 1)));
  const isKnown = (type: Type): boolean =>
    queriedBy(type) !== undefined || (type.tag === 'instance' && type.decl.name === 'ModelCollection');
  if (!optionsOf(value).every(isKnown)) return resolver.typeFrom(operand(expr));
  resolver.markInferred('eloquent');
  return value;
}

function methodOf(resolver: Resolver, receiver: Type, name: string, { unit }: Expr): Named | undefined {
  const found = resolver.findMember(receiver, name, Space.Callable, unit);
  return found?.tag === 'named' && found.decls.some(isFunction) ? found : undefined;
}

const isScope = (resolver: Resolver, decl: Decl | undefined): boolean =>
  decl !== undefined &&
  resolver.project.touch(decl).decorators.some((attribute) => lastName(operand(attribute)) === 'Scope');

function propertyOf(resolver: Resolver, receiver: Type, member: Expr): Type | undefined {
  const name = pascalCase(member.text);
  const accessor = methodOf(resolver, receiver, `get${name}Attribute`, member);
  if (accessor) return { ...accessor, isCalled: true };
  const attribute = methodOf(resolver, receiver, name.charAt(0).toLowerCase() + name.slice(1), member);
  if (attribute?.decls.some(({ type }) => type && lastName(type) === 'Attribute'))
    return { ...attribute, isCalled: true };
  const method = methodOf(resolver, receiver, member.text, member);
  // Eloquent calls any method that is named as a property, and throws unless it gives a relation.
  const written = method?.decls[0]?.type;
  const fits = !written || written.kind === 'operator';
  return method && fits && method.decls[0]?.params.length === 0 ? { ...method, isCalled: true } : undefined;
}

function queryMember(resolver: Resolver, query: Type, model: Type, member: Expr): Type | undefined {
  const own = methodOf(resolver, model, member.text, member);
  return (
    methodOf(resolver, model, `scope${pascalCase(member.text)}`, member) ??
    (isScope(resolver, own?.decls[0]) ? own : undefined) ??
    methodOf(resolver, query, member.text, member) ??
    methodOf(resolver, query, VARIANT.exec(member.text)?.[0] ?? '', member)
  );
}

export function eloquentMember(resolver: Resolver, receiver: Type, member: Expr): Type | undefined {
  const queried = queriedBy(receiver);
  const model = heirOf(resolver, queried ?? receiver, MODEL);
  if (!model) return undefined;
  const self = queried ?? { ...instance(model), isSelf: 'isSelf' in receiver ? receiver.isSelf : undefined };
  const isInstance = receiver.tag === 'intersection' || (receiver.tag === 'instance' && !queried);
  let found: Type | undefined;
  if (member.slot === Space.Variable) found = isInstance ? propertyOf(resolver, self, member) : undefined;
  else {
    const fluent = isInstance
      ? methodOf(resolver, resolver.builtin(member.unit, 'ModelInstance'), member.text, member)
      : undefined;
    found = fluent
      ? { ...fluent, receiver: self }
      : queryMember(resolver, queryFor(resolver, member.unit, self), self, member);
  }
  if (found) resolver.markInferred('eloquent');
  return found;
}

/** What a relation's definition or a scope gives. A relation to one model stands for that model too, as its property does. */
export function eloquentResult(resolver: Resolver, call: Expr, { callee, signature }: Choice): Type | undefined {
  const written = operand(call);
  if (written.kind !== 'member') return undefined;
  if (signature && callee.tag === 'named') {
    const isScoped =
      (signature.name.startsWith('scope') && !written.text.startsWith('scope')) || isScope(resolver, signature);
    const model = isScoped ? heirOf(resolver, callee.receiver, MODEL) : undefined;
    return model && queryFor(resolver, call.unit, instance(model));
  }
  if (!RELATION.test(written.text)) return undefined;
  const target = heirOf(resolver, resolver.valueFrom(operand(call, 1)), MODEL);
  if (!target) return undefined;
  resolver.markInferred('eloquent');
  const query = queryFor(resolver, call.unit, instance(target));
  return TO_ONE.test(written.text) ? intersection([instance(target), query]) : query;
}
