import { DeclFlag } from '../../facts/vocabulary.js';

/** A closure that names no parameters, and so takes any number of them. */
export const SHORTHAND = DeclFlag.Own;
/** A member that only its own file can use. */
export const FILE_PRIVATE = DeclFlag.Own << 1;
export const ASYNC = DeclFlag.Own << 2;

export const SUBSCRIPT = 'subscript';

/** The name under which a file keeps an import. No identifier can be mistaken for it. */
export const importOf = (module: string): string => `import ${module}`;
export const targetKey = (module: string): string => `target ${module}`;
export const reexportKey = (module: string): string => `exported import ${module}`;
