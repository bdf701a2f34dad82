import type { Parse } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import type { Expr } from '../../facts/vocabulary.js';

/** Where the walk of one file stands. */
export interface Walk {
  readonly facts: FactsBuilder;
  readonly parse: Parse;
  /** What `Self` means. */
  readonly self?: Expr;
  /** What `Self::Name` means, for the associated types of the trait or the `impl` at hand. */
  readonly associated?: ReadonlyMap<string, Expr>;
  /** The folders in which the files of submodules may lie, likeliest first. */
  readonly folders: readonly string[];
  /** The type that a macro wraps the statics inside it in. */
  readonly staticsIn?: string;
  /** In the body of a `macro_rules!`: the file's text up to that macro's end, with the macro respelled as plain code. */
  readonly template?: string;
  /** How many macro invocations are around it. */
  readonly macroDepth: number;
}

/** An identifier without the mark that lets a keyword be one. */
export const wordOf = ({ text }: { text: string }): string => (text.startsWith('r#') ? text.slice(2) : text);
