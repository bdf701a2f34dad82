import { DeclFlag } from '../../facts/vocabulary.js';

/** A `const` member function. */
export const CONST = DeclFlag.Own;
/** A declaration whose body or value stands elsewhere. */
export const PROTOTYPE = DeclFlag.Own << 1;
/** Exists only in the files that include it: a macro, or something `static` in a header. */
export const TEXTUAL = DeclFlag.Own << 2;
/** An explicit constructor. */
export const EXPLICIT = DeclFlag.Own << 3;

/** A macro that gives a function another name, under only some conditions. */
export const RENAMES = DeclFlag.Own << 4;

/** The `slot` of a `module` that is included in angle brackets. */
export const ANGLED = 1;

/** Whatever is not compiled by itself is included. */
export const isHeader = (path: string): boolean => !/\.(c|cc|cpp|cxx|c\+\+|cu|m|mm|ino)$/i.test(path);

/** Such as `commands.def`, which is C only because C includes it. */
export const hasOtherExtension = (path: string): boolean =>
  isHeader(path) && !/\.(h|hh|hpp|hxx|h\+\+|ipp|inl|tpp)$/i.test(path);

export const STANDARD_HEADER =
  /^(sys\/\w+|assert|ctype|errno|fcntl|float|limits|locale|math|poll|pthread|signal|std\w+|string|strings|time|unistd|windows)\.h$|^\w+$/;
