import type { Language } from '../language.js';

export const go: Language = {
  name: 'go',
  family: 'go',
  extensions: ['.go'],
  manifests: /(^|\/)go\.(mod|work)$/,
  lockFiles: /(^|\/)go\.(work\.)?sum$/,
  testPaths: /_test\.go$|(^|\/)testdata\//,
  runnableTests: /_test\.go$/,
  generatedPaths: /\.pb(\.gw)?\.go$|(^|\/)zz_generated[^/]*$/,
  calledByConvention: /^(main|init|String|GoString|Error|Unwrap|(M|Unm)arshal\w+|ServeHTTP)$/,
  implementsImplicitly: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
