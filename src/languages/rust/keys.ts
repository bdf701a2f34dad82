import { DeclFlag } from '../../facts/vocabulary.js';

/** The alias that `mod name;` or `extern crate name;` declares. */
export const MODULE_LINK = DeclFlag.Own;
/** An `impl` for a reference or a `dyn`, which yields to one for the type itself. */
export const FOR_REFERENCE = DeclFlag.Own << 1;
/** A macro that other crates can use. */
export const EXPORTED_MACRO = DeclFlag.Own << 2;
/** The type parameter that stands for a trait's associated type. */
export const ASSOCIATED = DeclFlag.Own << 3;

/** What a `module` expression names. */
export const ModuleSlot = {
  /** The first of the paths in its text, one a line, at which there is a file. */
  File: 0,
  Root: 1,
  Crate: 2,
  /** The first word of a `use` path. */
  Head: 3,
} as const;

/** Stands for the owner's name in `impl<T> Trait for T`. */
export const ANY_TYPE = '*';

export const moduleFileKey = (path: string): string => `mod ${path}`;
export const crateKey = (name: string): string => `crate ${name}`;
export const macroKey = (name: string): string => `macro ${name}`;
