import { c } from '../c/index.js';
import type { Language } from '../language.js';

export const objc: Language = {
  ...c,
  name: 'objc',
  extensions: ['.m', '.mm'],
  lockFiles: /(^|\/)(Podfile(\.lock)?|Cartfile(\.resolved)?|[^/]+\.podspec)$/,
  testPaths: /(^|\/)\w*Tests?\/|(Tests?|Spec)\.\w+$/,
  runnableTests: /(Tests?|Spec)\.mm?$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
