import type { Language } from '../language.js';

export const kotlin: Language = {
  name: 'kotlin',
  family: 'jvm',
  extensions: ['.kt', '.kts'],
  lockFiles: /\.gradle\.kts$/,
  testPaths: /(^|\/)src\/(test\w*|\w+Tests?)\/|^tests?\/|[a-z0-9]Tests?\.kt$/,
  runnableTests: /(Tests?|Spec|IT)\.kt$/,
  generatedPaths: /(^|\/)generated(-sources)?\//,
  inertDecorators:
    /^(Deprecated|Suppress\w*|Jvm\w+|Throws|OptIn|VisibleForTesting|Volatile|Synchronized|Composable|Stable|Immutable|Transactional)$/,
  calledByConvention:
    /^(main|toString|equals|hashCode|invoke|[gs]etValue|provideDelegate|component\d+|iterator|compareTo|contains|(plus|minus|times|div|rem)(Assign)?|unary(Plus|Minus)|rangeTo)$/,
  marksOverrides: /\boverride\b/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
