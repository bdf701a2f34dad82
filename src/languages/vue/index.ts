import type { Language } from '../language.js';
import { javascript } from '../typescript/index.js';

export const vue: Language = {
  ...javascript,
  name: 'vue',
  extensions: ['.vue'],
  hasMarkup: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
};
