import { DeclFlag } from '../../facts/vocabulary.js';

/** The function is a type guard: its `type` is what it vouches for. */
export const PREDICATE = DeclFlag.Own;
/** The function's context is a written type, which then decides its result too. */
export const ANNOTATED = DeclFlag.Own << 1;
/** The file assigns to `module.exports` or `exports`. */
export const COMMON_JS = DeclFlag.Own << 2;

/** The `slot` of a module that is required: it stands for `module.exports`. */
export const REQUIRED = 1;

export const ambientModuleKey = (specifier: string): string => `ambient ${specifier}`;
export const packageNameKey = (name: string): string => `npm ${name}`;
export const autoImportKey = (component: string): string => `component ${component}`;
export const BUNDLER_CONFIG_KEY = 'bundler config';
