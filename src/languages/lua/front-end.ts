import type { FrontEnd } from '../../extract/front-end.js';
import { Lowering } from './lowering.js';
import { Parser } from './parser.js';
import { Tokens } from './tokens.js';

export const frontEnd: FrontEnd = {
  async lower(facts) {
    new Lowering(facts).file(new Parser(new Tokens(facts)).file());
  },
};
