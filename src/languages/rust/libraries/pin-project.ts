// The methods that the macros of pin-project add to a struct.
import type { Expr } from '../../../facts/vocabulary.js';
import type { Resolver } from '../../../resolve/api.js';
import { dependsOn } from '../modules.js';

/** Whether the method that `at` names gives a view with the fields of the pinned value. */
export function isPinProjection(resolver: Resolver, at: Expr): boolean {
  return /^project(_ref)?$/.test(at.text) && dependsOn(resolver, at.unit, ['pin_project', 'pin_project_lite']);
}
