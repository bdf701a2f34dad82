import { DeclFlag } from '../../facts/vocabulary.js';

/** Members of this name that a file adds to tables which it does not make. */
export const addedKey = (name: string): string => `added ${name}`;

/** The table is used as a class: it has methods, or an `__index`. */
export const HAS_METHODS = DeclFlag.Own;

/** Under this name a table keeps its metatable. */
export const METATABLE = '{metatable}';

/** The slots of `module` expressions. */
export const ModuleForm = { Text: 0, Instance: 1, File: 2 } as const;

/** Published by Rojo's project files. */
export const PROJECT_KEY = 'rojo project';

/** What a manifest says: prefixes, the longer first, and the paths that they stand for. */
export type Mounts = [prefix: string, path: string][];
