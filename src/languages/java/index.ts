import type { Language } from '../language.js';

export const java: Language = {
  name: 'java',
  family: 'jvm',
  extensions: ['.java'],
  lockFiles: /(^|\/)(pom\.xml|[^/]*\.gradle|gradle\.(lockfile|properties)|[^/]*\.versions\.toml)$/,
  testPaths: /(^|\/)src\/(test\w*|it|\w+Tests?)\/|^(tests?|javatests)\/|[a-z0-9](Tests?|IT)\.java$/,
  runnableTests: /(Tests?|TestCase|IT)\.java$|(^|\/)Test[A-Z][^/]*\.java$/,
  generatedPaths: /(^|\/)generated(-sources)?\//,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
