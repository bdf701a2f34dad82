import { OWN_FLAG } from '../managed/flags.js';

/** A class or a function with aliases among its members, each under its `importedName`. */
export const HAS_IMPORTS = OWN_FLAG;
/** A method without a parameter list: arguments after its name go to its result. */
export const NO_PARAMETER_LIST = OWN_FLAG << 1;
/** A method or a constructor with a list that callers may leave out. That list is not among its parameters. */
export const TAKES_IMPLICITS = OWN_FLAG << 2;

export const APPLY = 'apply';
export const importedName = (name: string): string => `import ${name}`;
/** The member of a package that stands for what its package object inherits. */
export const PACKAGE_OBJECT = 'package';
export const CONVERSIONS_KEY = 'implicit conversions';
export const extensionMethodKey = (name: string): string => `extension method ${name}`;
