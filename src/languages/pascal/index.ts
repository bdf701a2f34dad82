import type { Language } from '../language.js';

export const pascal: Language = {
  name: 'pascal',
  family: 'pascal',
  extensions: ['.pas', '.pp', '.dpr', '.dpk', '.lpr', '.inc'],
  lockFiles: /\.(dproj|lpi|lpk)$|(^|\/)boss(-lock)?\.json$/,
  testPaths: /(^|\/)([Uu]nit)?[Tt]ests?\/|(Tests?|[._]tests?)\.(pas|pp|dpr|lpr)$/,
  runnableTests: /[Tt]est[^/]*\.(pas|pp|dpr|lpr)$/,
  generatedPaths: /_TLB\.pas$/i,
  ignoresCase: true,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
