import { SCHEMA_LANGUAGE } from '../../facts/tables.js';
import type { Language } from '../language.js';

export const prisma: Language = {
  name: SCHEMA_LANGUAGE,
  family: 'javascript',
  extensions: ['.prisma'],
  testPaths: /(^|\/)(tests?|__tests__|fixtures?)\//,
  // It is read when the program or its tests start, and nothing imports it.
  configuration: /\.prisma$/,
  // No runner takes one.
  runnableTests: /^$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => ({}),
};
