import type { Language } from '../language.js';
import { javascript } from '../typescript/index.js';

export const astro: Language = {
  ...javascript,
  name: 'astro',
  extensions: ['.astro'],
  hasMarkup: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
};
