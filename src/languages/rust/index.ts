import type { Language } from '../language.js';

export const rust: Language = {
  name: 'rust',
  family: 'rust',
  extensions: ['.rs'],
  manifests: /(^|\/)Cargo\.toml$/,
  lockFiles: /(^|\/)Cargo\.lock$/,
  configuration: /(^|\/)(?<!src\/)(build\.rs|rust-toolchain(\.toml)?)$/,
  testPaths: /(^|\/)(tests|benches)\/|(^|\/|_)tests?\.rs$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
