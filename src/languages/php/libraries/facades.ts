// Laravel's facades: a static call runs the method of what the container holds.
import type { FactsBuilder } from '../../../facts/builder.js';
import { lastName, operand } from '../../../facts/expressions.js';
import { type Decl, Draft, type Expr, Space } from '../../../facts/vocabulary.js';
import { constantText, heirOf, optionsOf, type Resolver, type Type, union } from '../../../resolve/api.js';

const FACADE = /^Illuminate\.Support\.Facades\.Facade$/;
const REAL_TIME = 'Facades.';
/** Its declared type says only that it gives a name. */
export const ACCESSOR = 'getFacadeAccessor';

const bindingKey = (name: string): string => `container binding ${name}`;

/** Publishes what a service provider binds to names, by its calls and by its lists. */
export function publishBindings(facts: FactsBuilder, provider: Draft, firstReference: number): void {
  if (!provider.supers.some((base) => lastName(base).endsWith('ServiceProvider'))) return;
  const publish = (name: string, value: Expr): void => {
    const decl = new Draft('variable', bindingKey(name), provider);
    decl.value = value.decl?.kind === 'lambda' && value.kind === 'decl' ? facts.call(value) : value;
    facts.publish(bindingKey(name), decl);
  };
  for (const list of provider.members.filter(({ name }) => name === 'singletons' || name === 'bindings'))
    for (const entry of list.value?.operands ?? []) if (entry.kind === 'labelled') publish(entry.text, operand(entry));
  for (const { role, expr } of facts.references.slice(firstReference)) {
    const isBinding = role === 'call' && /^(singleton|bind|scoped|instance)(If)?$/.test(lastName(operand(expr)));
    if (isBinding && operand(expr, 1).kind === 'literal') publish(operand(expr, 1).text, operand(expr, 2));
  }
}

function rootOf(resolver: Resolver, facade: Decl, receiver: Type): Type | undefined {
  const accessor = resolver.findMember(receiver, ACCESSOR, Space.Callable, facade.unit);
  const value = accessor?.tag === 'named' ? accessor.decls[0]?.value : undefined;
  const given = value && resolver.valueFrom(value);
  const name = given && constantText(given);
  if (name === undefined) return given && resolver.asType(given);
  const bound = resolver.publishedUnder(facade.unit, bindingKey(name));
  return union(bound.map((decl) => resolver.asType(resolver.typeOfDecl(decl))));
}

export function facadeMember(resolver: Resolver, receiver: Type, { text, slot, unit }: Expr): Type | undefined {
  let found: Type | undefined;
  if (receiver.tag === 'external' && receiver.origin.startsWith(REAL_TIME))
    found = resolver.packageMember(receiver.origin.slice(REAL_TIME.length), text, slot, unit);
  const facade = receiver.tag === 'named' ? heirOf(resolver, receiver, FACADE) : undefined;
  const root = facade && rootOf(resolver, facade, receiver);
  if (root && optionsOf(root).length === 1) found = resolver.findMember(root, text, slot, unit);
  if (found) resolver.markInferred('laravel-facade');
  return found;
}
