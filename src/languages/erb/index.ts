import type { Language } from '../language.js';
import { ruby } from '../ruby/index.js';

export const erb: Language = {
  ...ruby,
  name: 'erb',
  extensions: ['.erb', '.jbuilder', '.builder'],
  hasMarkup: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
