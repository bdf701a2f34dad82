import type { FrontEnd } from '../../extract/front-end.js';
import type { Mend } from '../../extract/mending.js';
import { parseFile } from '../../extract/parser.js';
import { blank } from '../../extract/respelling.js';
import { lowerExpression } from './expressions.js';
import { publishForViews } from './libraries/action-view.js';
import { Walk } from './walk.js';

/** The grammar lacks an anonymous block that ends a call without parentheses: `tag.div class: "a", &`. */
const MENDS: readonly Mend[] = [[/,\s*&(?=[ \t]*(#.*)?\r?$)/gm, blank]];

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const root = await parseFile(facts, 'ruby', facts.source.text, { mends: MENDS });
    const walk = new Walk(facts);
    facts.within(walk.package(''), () => lowerExpression(walk, root));
    publishForViews(facts);
  },
};
