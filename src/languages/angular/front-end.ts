import type { FrontEnd } from '../../extract/front-end.js';
import { string } from '../../facts/expressions.js';
import { baseNameOf } from '../../facts/published.js';
import { declareTemplate } from '../embedded/template.js';
import { ownerKey } from '../typescript/libraries/angular.js';
import type { Operator } from '../typescript/rules.js';
import { lowerTemplate } from './template.js';

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const template = declareTemplate(facts, baseNameOf(facts.path), facts.path);
    const component = facts.operator<Operator>('owner', string(ownerKey(facts.path)));
    await lowerTemplate(facts, template, component, { start: 0, end: facts.source.text.length });
  },
};
