import type { Decl, Expr } from '../../facts/vocabulary.js';
import type { Call } from './call.js';
import type { FileView } from './file-view.js';

/** A framework asks the resolver what values are and where they came from, and emits fragments. It never sees text. */
export interface Framework {
  /** The families of languages in which it is used. */
  families: readonly string[];
  /** It reads test files too, where it may send and make requests. */
  inTests?: boolean;
  /** By the last word of what is called. Other calls cost it nothing. */
  calls?: Readonly<Record<string, (call: Call, file: FileView) => void>>;
  /** By the last word of a decorator, an annotation or an attribute. */
  decorators?: Readonly<Record<string, (decorator: Call, decl: Decl, file: FileView) => void>>;
  /** For every file of those families. */
  file?(file: FileView): void;
  /** The text of a value that it knows to be a setting. */
  text?(expr: Expr, file: FileView): string | undefined;
  /** Describes its routers, so that they are followed into the functions that they are passed to. */
  routers?: RouterStyle;
}

export interface RouterStyle {
  /** Matches the first word of the origin of anything that is the framework's. */
  module: RegExp;
  /** Matches the origin of any value that is one of its routers. */
  origin: RegExp;
  /** Matches the origins of those that are whole applications unless they are mounted. */
  root: RegExp;
  /** Methods that make a new router. Any other method gives its receiver back. */
  groups: readonly string[];
}

/** The same handler under several names. */
export function each<T>(names: readonly string[], handler: T): Record<string, T> {
  return Object.fromEntries(names.map((name) => [name, handler]));
}

export const VERBS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];
export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
