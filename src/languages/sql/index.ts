import type { Language } from '../language.js';

export const sql: Language = {
  name: 'sql',
  family: 'sql',
  extensions: ['.sql', '.ddl'],
  testPaths: /(^|\/)(tests?|testdata|fixtures?)\//,
  // It is read when the program or its tests start, and nothing imports it.
  configuration: /\.(sql|ddl)$/,
  // No runner takes one.
  runnableTests: /^$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => ({}),
};
