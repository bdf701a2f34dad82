// Views name controllers and view components without their namespaces.
import type { FactsBuilder } from '../../../facts/builder.js';
import { lastName } from '../../../facts/expressions.js';
import { helperKey } from '../../../facts/templates.js';

export function publishForViews(facts: FactsBuilder): void {
  for (const type of facts.symbolDecls().filter(({ kind }) => kind === 'class')) {
    for (const role of ['Controller', 'ViewComponent']) {
      if (type.name.endsWith(role)) facts.publish(helperKey(role, type.name.slice(0, -role.length)), type);
      else if (type.supers.some((base) => lastName(base) === role)) facts.publish(helperKey(role, type.name), type);
    }
  }
}
