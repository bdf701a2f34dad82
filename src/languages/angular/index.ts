import type { Language } from '../language.js';
import { javascript } from '../typescript/index.js';

export const angular: Language = {
  ...javascript,
  name: 'angular',
  extensions: [],
  claims: {
    paths: /\.(component|page|ng)\.html$|(^|\/)src\/(app|lib)\/(?!(.*\/)?(assets\/|index\.html$)).*\.html$/,
    declaredIn: ['package.json'],
    declaration: /"@angular\/core"/,
  },
  hasMarkup: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
};
