import type { Language } from '../language.js';

export const dart: Language = {
  name: 'dart',
  family: 'dart',
  extensions: ['.dart'],
  manifests: /(^|\/)pubspec\.yaml$/,
  lockFiles: /(^|\/)pubspec\.lock$/,
  testPaths: /(^|\/)(test|integration_test|test_driver)\/|^(?!(.*\/)?lib\/).*_test\.dart$/,
  runnableTests: /_test\.dart$/,
  generatedPaths: /\.(g|freezed|gr|mocks|pb\w*)\.dart$/,
  inertDecorators: /^(override|protected|deprecated|Deprecated|immutable|internal|mustCallSuper|visibleForTesting)$/,
  calledByConvention: /^(main|toString|hashCode|noSuchMethod|toJson|call)$/,
  marksOverrides: /\boverride\b/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
