import { SCHEMA_LANGUAGE } from '../../facts/tables.js';
import type { Language } from '../language.js';

export const prisma: Language = {
  name: SCHEMA_LANGUAGE,
  family: 'javascript',
  extensions: ['.prisma'],
  testPaths: /(^|\/)(tests?|__tests__|fixtures?)\//,
  // No runner takes one.
  runnableTests: /^$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => ({}),
};
