// `django.conf.settings` has the names of the module that DJANGO_SETTINGS_MODULE names.
import type { FactsBuilder } from '../../../facts/builder.js';
import { operand } from '../../../facts/expressions.js';
import { nearest } from '../../../facts/published.js';
import { Draft, type Expr } from '../../../facts/vocabulary.js';
import { type Resolver, type Type, union } from '../../../resolve/api.js';

const VARIABLE = 'DJANGO_SETTINGS_MODULE';
/** Where `startproject` sets it. */
const ENTRY = /(^|\/)(manage|[aw]sgi)\.py$/;

export function publishSettingsModule(facts: FactsBuilder): void {
  for (const { role, expr } of ENTRY.test(facts.path) ? facts.references : []) {
    if (role !== 'call' || operand(expr, 1).text !== VARIABLE || operand(expr, 2).kind !== 'literal') continue;
    const decl = new Draft('variable', VARIABLE, facts.file);
    decl.value = facts.module(operand(expr, 2).text);
    facts.publish(VARIABLE, decl);
  }
}

export function settingOf(resolver: Resolver, receiver: Type, { text, slot, unit }: Expr): Type | undefined {
  if (receiver.tag !== 'external' || receiver.origin !== 'django.conf.settings' || !/^[A-Z]/.test(text))
    return undefined;
  const found = nearest(resolver.publishedUnder(unit, VARIABLE), unit).flatMap(
    (entry) => resolver.findMember(resolver.typeOfDecl(entry), text, slot, unit) ?? [],
  );
  if (found.length === 0) return undefined;
  resolver.markInferred('django-settings');
  return union(found);
}
