import type { FrontEnd } from '../../extract/front-end.js';
import { parseFile } from '../../extract/parser.js';
import { publishModels } from './libraries/django-models.js';
import { publishSettingsModule } from './libraries/django-settings.js';
import { publishForTemplates } from './libraries/templates.js';
import { readManifest, readSetupScript } from './manifests.js';
import { lowerModule } from './statements.js';
import { Walk } from './walk.js';

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const root = await parseFile(facts, 'python');
    lowerModule(new Walk(facts), root);
    publishModels(facts);
    publishSettingsModule(facts);
    publishForTemplates(facts);
    if (/(^|\/)setup\.py$/.test(facts.path)) facts.data ??= readSetupScript(root);
  },
  readManifest,
};
