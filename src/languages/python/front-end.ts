import type { FrontEnd } from '../../extract/front-end.js';
import { parseFile } from '../../extract/parser.js';
import { readManifest } from './manifests.js';
import { lowerModule } from './statements.js';
import { Walk } from './walk.js';

export const frontEnd: FrontEnd = {
  async lower(facts) {
    lowerModule(new Walk(facts), await parseFile(facts, 'python'));
  },
  readManifest,
};
