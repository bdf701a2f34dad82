import type { Language } from '../language.js';
import { javascript } from '../typescript/index.js';

export const svelte: Language = {
  ...javascript,
  name: 'svelte',
  extensions: ['.svelte'],
  hasMarkup: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
};
