import type { Language } from '../language.js';

export const sql: Language = {
  name: 'sql',
  family: 'sql',
  extensions: ['.sql', '.ddl'],
  testPaths: /(^|\/)(tests?|testdata|fixtures?)\//,
  // No runner takes one.
  runnableTests: /^$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => ({}),
};
