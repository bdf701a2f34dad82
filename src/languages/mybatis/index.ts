import { MAPPER_LANGUAGE } from '../../facts/tables.js';
import type { Language } from '../language.js';

export const mybatis: Language = {
  name: MAPPER_LANGUAGE,
  family: 'jvm',
  extensions: [],
  looseSources: { paths: /\.xml$/, text: /<mapper\s+namespace\s*=/ },
  testPaths: /(^|\/)src\/test\//,
  // No runner takes one.
  runnableTests: /^$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => ({}),
};
