import type { Language } from '../language.js';
import { libraryHooks } from './libraries/hooks.js';

export const php: Language = {
  name: 'php',
  family: 'php',
  extensions: ['.php', '.phtml', '.module', '.install', '.theme'],
  sourcePaths: /\.routing\.yml$|(^|\/)config\/routes(\/[^/]+)?\.ya?ml$/,
  lockFiles: /(^|\/)composer\.(json|lock)$/,
  configuration:
    /(^|\/)(phpunit[\w.]*\.xml[\w.]*|phpunit\.dist\.xml|tests\/Pest\.php)$|^(config|bootstrap|database\/migrations)\/.*\.php$/,
  testPaths: /(^|\/)[Tt]ests?\/|Test\.php$/,
  runnableTests: /Test\.php$/,
  inertDecorators: /^(Override|Deprecated|ReturnTypeWillChange|Pure)$/,
  calledByConvention: /^__(?!construct$)\w+$/,
  libraryHooks,
  frontEnd: async () => (await import('./front-end.js')).frontEnd,
  rules: async () => (await import('./rules.js')).rules,
};
