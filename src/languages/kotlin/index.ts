import type { Language } from '../language.js';

export const kotlin: Language = {
  name: 'kotlin',
  family: 'jvm',
  extensions: ['.kt', '.kts'],
  lockFiles: /\.gradle\.kts$/,
  testPaths: /(^|\/)src\/(test\w*|\w+Tests?)\/|^tests?\/|[a-z0-9]Tests?\.kt$/,
  runnableTests: /(Tests?|Spec|IT)\.kt$/,
  generatedPaths: /(^|\/)generated(-sources)?\//,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
