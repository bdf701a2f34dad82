import { csharp } from '../csharp/index.js';
import type { Language } from '../language.js';

export const razor: Language = {
  ...csharp,
  name: 'razor',
  extensions: ['.cshtml', '.razor'],
  manifests: undefined,
  hasMarkup: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
