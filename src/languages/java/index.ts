import type { Language } from '../language.js';

export const java: Language = {
  name: 'java',
  family: 'jvm',
  extensions: ['.java'],
  lockFiles: /(^|\/)(pom\.xml|[^/]*\.gradle|gradle\.(lockfile|properties)|[^/]*\.versions\.toml)$/,
  testPaths: /(^|\/)src\/(test\w*|it|\w+Tests?)\/|^(tests?|javatests)\/|[a-z0-9](Tests?|IT)\.java$/,
  runnableTests: /(Tests?|TestCase|IT)\.java$|(^|\/)Test[A-Z][^/]*\.java$/,
  generatedPaths: /(^|\/)generated(-sources)?\//,
  inertDecorators:
    /^(Override|Deprecated|Suppress\w*|SafeVarargs|Nullable|Non[Nn]ull|NotNull|VisibleForTesting|CanIgnoreReturnValue|CheckReturnValue|Transactional)$/,
  calledByConvention:
    /^(main|toString|equals|hashCode|clone|finalize|(read|write)(Object|Resolve|Replace)|serialVersionUID)$/,
  marksOverrides: /@Override\b/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
