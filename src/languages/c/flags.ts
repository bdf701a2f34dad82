import { DeclFlag } from '../../facts/vocabulary.js';

/** A `const` member function. */
export const CONST = DeclFlag.Own;
/** A declaration whose body or value stands elsewhere. */
export const PROTOTYPE = DeclFlag.Own << 1;
/** Exists only in the files that include it: a macro, or something `static` in a header. */
export const TEXTUAL = DeclFlag.Own << 2;
/** An explicit constructor. */
export const EXPLICIT = DeclFlag.Own << 3;

/** The `slot` of a `module` that is included in angle brackets. */
export const ANGLED = 1;

export const isHeader = (path: string): boolean => /\.(h\w*|h\+\+|ipp|inl|tpp)$/i.test(path);
