import { DeclFlag } from '../../facts/vocabulary.js';

/** An import without a name of its own, filed under the name that its path suggests. */
export const UNNAMED = DeclFlag.Own;

/** A package is a folder. Its external tests are a package of their own. */
export const packageOf = (folder: string, isExternalTest = false): string =>
  `/${folder}${isExternalTest ? ' test' : ''}`;
export const clauseKey = (packageName: string, clause: string): string => `clause ${packageName} ${clause}`;
export const modulePathKey = (path: string): string => `module ${path}`;
/** An interface is filed under one of its methods, which whatever satisfies it must have. */
export const interfaceKey = (method: string): string => `interface with ${method}`;
