import type { Language } from '../language.js';

export const rust: Language = {
  name: 'rust',
  family: 'rust',
  extensions: ['.rs'],
  manifests: /(^|\/)Cargo\.toml$/,
  lockFiles: /(^|\/)Cargo\.lock$/,
  configuration: /(^|\/)(?<!src\/)(build\.rs|rust-toolchain(\.toml)?)$/,
  testPaths: /(^|\/)(tests|benches)\/|(^|\/|_)tests?\.rs$/,
  inertDecorators:
    /^(inline|cfg(_attr)?|allow|expect|deny|warn|doc|derive|deprecated|must_use|track_caller|cold|repr|non_exhaustive|instrument)$/,
  calledByConvention: /^main$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
