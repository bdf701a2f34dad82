import type { FrontEnd } from '../../extract/front-end.js';
import { parseFile } from '../../extract/parser.js';
import { lowerExpression } from './expressions.js';
import { publishForViews } from './libraries/action-view.js';
import { Walk } from './walk.js';

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const root = await parseFile(facts, 'ruby');
    const walk = new Walk(facts);
    facts.within(walk.package(''), () => lowerExpression(walk, root));
    publishForViews(facts);
  },
};
