import type { Language } from '../language.js';

export const lua: Language = {
  name: 'lua',
  family: 'lua',
  extensions: ['.lua'],
  lockFiles: /\.rockspec$|(^|\/)luarocks\.lock$/,
  runsImports: true,
  testPaths: /(^|\/)(tests?|spec|__tests__)\/|[_.](test|spec)\.lua$/,
  runnableTests: /[_.](test|spec)\.lua$|(^|\/)test_(?!helper)[^/]*\.lua$/,
  calledByConvention: /^__[a-z]+$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
