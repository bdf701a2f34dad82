import { SERVICE_LANGUAGE } from '../../facts/services.js';
import type { Language } from '../language.js';

export const protobuf: Language = {
  name: SERVICE_LANGUAGE,
  family: SERVICE_LANGUAGE,
  extensions: ['.proto'],
  testPaths: /(^|\/)(tests?|testdata)\//,
  // No runner takes one.
  runnableTests: /^$/,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => ({}),
};
