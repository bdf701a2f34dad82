import type { Language } from '../language.js';

export const typescript: Language = {
  name: 'typescript',
  family: 'javascript',
  extensions: ['.ts', '.tsx', '.mts', '.cts'],
  manifests: /(^|\/)(package|[tj]sconfig[^/]*|[^/]*\.tsconfig|[^/]*[tj]sconfig[^/]*\/[^/]+)\.json$/,
  looseManifests: { paths: /\.jsonc?$/, text: /"compilerOptions"\s*:|"extends"\s*:\s*\[?\s*"[.@]/ },
  lockFiles: /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|bun\.lockb?)$/,
  configuration:
    /(^|\/)((vite|vitest|jest|karma|playwright|cypress|babel|nuxt|next|svelte|ava|wdio)[.-]([\w-]+\.)?(conf|config|setup|workspace)[\w.-]*|(setup-?tests|tests?[.-]?setup)\.\w+|\.(mocharc|babelrc|swcrc|taprc|borp)[\w.]*|angular\.json)$/i,
  testPaths:
    /(^|\/)(tests?|specs?|__tests__|__mocks__|e2e|cypress)\/|[.-](test|spec|test-d|tst|cy)\.\w+$|(^|\/)tests?\.\w+$/i,
  runnableTests:
    /[.-](test|spec|test-d|tst|cy)\.\w+$|(^|\/)(__tests__|tests?|specs?)\/(?!(.*\/)?(fixtures?|helpers?|(test-?)?utils?|mocks?|setup|\w+\.config)[/.])|(^|\/)tests?\.\w+$/i,
  runsImports: true,
  erasedImports: /^(import|export) type\s[^;='"]{1,4000}\bfrom\s*['"]/gm,
  generatedPaths: /\.(d|gen|generated)\.[cm]?[jt]sx?$/i,
  calledByConvention: /^(toJSON|toString|valueOf|then|\[Symbol\.\w+\])$/,
  publishesByEntry: true,
  exportsByAssignment: /(^|\n)((module\.)?exports\.\w+ = \w+|module\.exports = \{[\w\s,:]*\}?);?$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};

export const javascript: Language = {
  ...typescript,
  name: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  manifests: undefined,
  looseManifests: undefined,
};
