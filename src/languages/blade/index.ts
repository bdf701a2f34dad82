import type { Language } from '../language.js';
import { php } from '../php/index.js';

export const blade: Language = {
  ...php,
  name: 'blade',
  extensions: ['.blade.php'],
  sourcePaths: undefined,
  manifests: undefined,
  hasMarkup: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
