import type { Language } from '../language.js';
import { python } from '../python/index.js';

export const notebook: Language = {
  ...python,
  name: 'notebook',
  extensions: ['.ipynb'],
  manifests: undefined,
  generatedPaths: /(^|\/)\.ipynb_checkpoints\//,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
};
