import type { SourceLanguage } from '../extract/front-end.js';
import type { Rules } from '../resolve/api.js';

export interface LibraryHooks {
  /** Matches the origins of the library's types. */
  readonly supertypes: RegExp;
  readonly members: RegExp;
  /** Matches the names that it reads from a module. */
  readonly globals?: RegExp;
}

/** What is known of a language without loading its front end. Every command loads this, so it stays light. */
export interface Language extends SourceLanguage {
  /** Lower case, with the dot. */
  readonly extensions: readonly string[];
  /** Matches the paths of further source files, which no extension tells. */
  readonly sourcePaths?: RegExp;
  /** Matches the paths of files that pin dependencies. They are not indexed, but a change to one can break any test. */
  readonly lockFiles?: RegExp;
  /** Matches the paths of what the build, the test runner or the framework loads for every test of a package. */
  readonly configuration?: RegExp;
  /** Matches, among `testPaths`, the files that a test runner takes as an argument. By default, all of them. */
  readonly runnableTests?: RegExp;
  /** Templates that bear a common extension. They are plain text, unless a file in a folder above declares the framework. */
  readonly claims?: { paths: RegExp; declaredIn: readonly string[]; declaration: RegExp };
  /** Its files hold markup, in which a name of any language may be used. */
  readonly hasMarkup?: boolean;
  /** An import runs or takes in the whole imported file. */
  readonly runsImports?: boolean;
  /** Matches, globally and up to the module's name, the imports that are erased before anything runs. */
  readonly erasedImports?: RegExp;
  readonly ignoresCase?: boolean;
  /** Matches the decorators that hand their symbol to nobody. Any other may register it with a library. */
  readonly inertDecorators?: RegExp;
  /** Matches the names that the language or its runtime calls by itself. */
  readonly calledByConvention?: RegExp;
  /** Every name can be imported, so a library's interface is what its entry modules hand on or its manual names. */
  readonly publishesByEntry?: boolean;
  /** Where exporting is an assignment: matches the text up to the end of a line that only exports names. */
  readonly exportsByAssignment?: RegExp;
  /** A type fits a library's interface without saying so, so any public method may be called from outside. */
  readonly implementsImplicitly?: boolean;
  /** A method that overrides another says so, and one that does not is no library's to call. */
  readonly marksOverrides?: RegExp;
  /** The names that a library looks for. Under a supertype of any other library, every member may be one. */
  readonly libraryHooks?: readonly LibraryHooks[];
  rules(): Promise<Rules>;
}
