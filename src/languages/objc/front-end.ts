import type { FrontEnd } from '../../extract/front-end.js';
import { parseFile } from '../../extract/parser.js';
import type { FactsBuilder } from '../../facts/builder.js';
import { lowerUnit } from '../c/front-end.js';
import { preprocess } from '../c/preprocess.js';
import { Walk } from '../c/walk.js';
import { Classes } from './classes.js';
import { lowerExpressionOf, lowerTypeOf } from './messages.js';
import { respell } from './respell.js';

async function lower(facts: FactsBuilder): Promise<void> {
  const { code, directives } = preprocess(facts.source.text);
  const respelled = respell(code);
  const root = await parseFile(facts, 'objc', respelled.code);
  const walk = new Walk(facts, false, new Map());
  const classes = new Classes(walk, respelled.markers);
  walk.lowerOther = (node) => classes.lower(node) ?? lowerExpressionOf(walk, node);
  walk.lowerOtherType = (node) => lowerTypeOf(walk, node);
  facts.language = 'objc';
  lowerUnit(walk, root, directives);
}

export const frontEnd: FrontEnd = { lower };
