import type { FrontEnd, Surroundings } from '../../extract/front-end.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { lowerUnit } from '../c/front-end.js';
import { parseUnit } from '../c/parse.js';
import { Walk } from '../c/walk.js';
import { Classes } from './classes.js';
import { lowerExpressionOf, lowerTypeOf } from './messages.js';
import { respell } from './respell.js';

async function lower(facts: FactsBuilder, surroundings?: Surroundings): Promise<void> {
  const { root, directives, found: markers } = await parseUnit(facts, surroundings, 'objc', respell);
  const walk = new Walk(facts, false, new Map());
  const classes = new Classes(walk, markers);
  walk.lowerOther = (node) => classes.lower(node) ?? lowerExpressionOf(walk, node);
  walk.lowerOtherType = (node) => lowerTypeOf(walk, node);
  facts.language = 'objc';
  lowerUnit(walk, root, directives);
}

export const frontEnd: FrontEnd = { lower };
