import type { Language } from '../language.js';

/** One front end reads both dialects, since Luau is often kept in `.lua` files. */
export const luau: Language = {
  name: 'luau',
  family: 'lua',
  extensions: ['.luau'],
  manifests: /(^|\/)(\.luaurc|[^/]+\.project\.json)$/,
  lockFiles: /(^|\/)(wally|pesde)\.(toml|lock)$/,
  runsImports: true,
  testPaths: /(^|\/)(tests?|spec|__tests__)\/|[_.](test|spec)\.luau$/,
  runnableTests: /[_.](test|spec)\.luau$/,
  generatedPaths: /\.d\.luau$/,
  frontEnd: async () => ({
    ...(await import('../lua/front-end.js')).frontEnd,
    readManifest: (await import('./manifests.js')).readManifest,
  }),
  rules: async () => (await import('../lua/rules.js')).rules,
};
