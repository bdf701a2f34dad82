// All that a language, a framework or a later stratum may ask of the resolver.
//
// Every answer records what it read of other files, hit or miss, so that an update equals a rebuild. That holds as long
// as a client keeps results only through `remember`, and passes to `project.touch` any declaration that it reached
// through an expression rather than by asking. Where a method takes `from`, that is the file which asks.
import type { Place } from '../facts/fragments.js';
import type { EdgeKind, SymbolAddress } from '../facts/graph.js';
import type { Decl, Expr, Reference, Unit } from '../facts/vocabulary.js';
import type { Rules } from './rules.js';
import type { Bindings, Choice, Hierarchy, Instance, Layer, Named, Type } from './types.js';

export { heirOf, queriedBy, queryFor } from './models.js';
export type { MemberUse, Rules } from './rules.js';
export { isOpen, layerType, substitute } from './substitution.js';
export * from './types.js';

export interface Resolver extends Names, Declarations, Expressions, Calls {
  readonly project: Project;
  /** The rules of the language in which an expression or a declaration is written. */
  rules(of: { unit: Unit }): Rules;
  /** `compute`, once for this declaration and key; without a declaration, once for the key. `onCycle` cuts a cycle. */
  remember<T>(decl: Decl | undefined, key: string, onCycle: T, compute: () => T): T;
  /** Like `remember`, where a declaration would have a key for each name. */
  rememberIn<T>(decl: Decl, table: string, name: string, onCycle: T, compute: () => T): T;
  /** Marks what is being worked out, and all that uses it, as `inferred` by this rule. */
  markInferred(rule: string): void;
  /** Runs `work` without letting its inferences mark what is being worked out. */
  speculate<T>(work: () => T): T;
  /** Runs a piece of work that is part of no other, and gives it up if evaluation goes too deep. */
  attempt(work: () => void): void;
}

/** Files and their declarations, as they are written. */
export interface Project {
  hasFile(path: string): boolean;
  /** Whether any indexed file is at or below this folder. */
  hasFolder(folder: string): boolean;
  hasPackage(from: Unit, name: string): boolean;
  /** The declaration of a source file. */
  file(path: string): Decl | undefined;
  filesNamed(baseName: string): readonly string[];
  filesIn(folder: string): readonly string[];
  /** The paths, sorted, of the files and manifests in `from`'s family that publish `key`. */
  publishers(from: Unit, key: string): readonly string[];
  /** What the manifest at `path` says, in the shape that its language's `readManifest` gave. */
  manifest<T>(path: string): T | undefined;
  /** The members of one declaration that bear `name`, hidden ones included. */
  members(container: Decl, name: string): readonly Decl[];
  allMembers(container: Decl): readonly Decl[];
  constructors(container: Decl): readonly Decl[];
  /** Records that `decl` is being read. Look-ups do it for what they find. */
  touch(decl: Decl): Decl;
  /** A name for a declaration that holds until its own key changes, and so can be stored. None outside a summary. */
  identityOf(decl: Decl): string | undefined;
  identified(identity: string): Decl | undefined;
}

/** What a name means. `space` is a `Space`; undefined says that there is no such name. */
interface Names {
  nameIn(scope: Decl | undefined, name: string, space: number): Type | undefined;
  moduleNamed(from: Unit, specifier: string): Type;
  moduleMember(module: Decl, name: string, space: number): Type | undefined;
  packageMember(packageName: string, name: string, space: number, from: Unit): Type | undefined;
  preludeMember(from: Unit, name: string, space: number): Type | undefined;
  /** A declared or inherited member. */
  findMember(receiver: Type, name: string, space: number, from: Unit): Type | undefined;
  /** A member that `findMember` lacks: external if it may come from outside the project, and otherwise unknown. */
  undeclaredMember(receiver: Type, name: string): Type;
  /** Declarations of one name, with aliases followed. */
  meaningOf(decls: readonly Decl[], space: number, bindings?: Bindings, receiver?: Type): Type | undefined;
  /** The declarations that files of `from`'s family publish under `key`, in order of path. */
  publishedUnder(from: Unit, key: string): readonly Decl[];
}

/** What a declaration's heading means, in its own type parameters. */
interface Declarations {
  /** The type of a variable, the result of a function, or what a type alias stands for. */
  typeOfDecl(decl: Decl): Type;
  paramTypeOf(decl: Decl, position: number): Type;
  /** The receiver inside a type, an extension, or a function with a receiver. */
  selfOf(decl: Decl): Type;
  ownerOf(extension: Decl): Type;
  /** The declarations of a type that is declared in several places, and the one by which it is known. */
  partsOf(decl: Decl): readonly Decl[];
  principalOf(decl: Decl): Decl;
  supersOf(decl: Decl): readonly Type[];
  boundsOf(typeParameter: Decl): readonly Type[];
  hierarchyOf(decl: Decl): Hierarchy;
  /** Those of a layer's holders that may have a member of this name. */
  holdersWith(layer: Layer, name: string): readonly Decl[];
  /** The bindings of `type`, with those that one of its parts or extensions names for itself. */
  bindingsIn(holder: Decl, type: Instance): Bindings;
}

interface Expressions {
  /** As it is written: a name gives the declarations that it leads to. */
  evaluate(expr: Expr): Type;
  /** Variables give way to their types. `valueFrom` evaluates first. */
  asValue(type: Type): Type;
  valueFrom(expr: Expr): Type;
  /** Classes give way to their instances, and type aliases to what they stand for. `typeFrom` evaluates first. */
  asType(type: Type): Type;
  typeFrom(expr: Expr): Type;
  /** A prelude's type, by its dotted path: an instance of it, and its declaration. */
  builtin(from: Unit, path: string, ...typeArguments: Type[]): Type;
  builtinDecl(from: Unit, path: string): Decl | undefined;
  /** `type` as an instance of its ancestor, if it is one. */
  upcast(type: Type, ancestor: Decl): Instance | undefined;
  /** A type argument of `type`, seen as the prelude's type `path`: the `T` of whatever is an `Iterable<T>`. */
  argumentAs(from: Unit, type: Type, path: string, position?: number): Type | undefined;
  /** The named functions that `value` is, as it is written. A variable that is given it is linked to them. */
  functionsNamedBy(value: Expr): Decl[];
  /** Adds to `found` what the type parameters in `pattern` must be for `actual` to match it. */
  infer(pattern: Type, actual: Type, found: Map<Decl, Type>): void;
}

interface Calls {
  /** What is called, before an overload is chosen, and each thing that the call may then run. */
  calleeOf(call: Expr): Type;
  choicesOf(call: Expr): readonly Choice[];
  /** The type arguments of a call: written, or inferred. */
  bindingsOfCall(call: Expr, choice: Choice): Bindings;
  constructorsOf(type: Instance): Named | undefined;
  /** The function that a value of `type` is, or that a lambda must be to stand for one. */
  signatureOf(type: Type, from: Unit): Named | undefined;
  /** The function type that is expected where a lambda stands. */
  expectedSignature(lambda: Decl): Named | undefined;
  /** What the first function of `callee` gives, or the class makes, whatever the arguments. */
  resultOfNamed(callee: Named): Type;
  /** The position of the parameter that takes each argument, or undefined if they cannot be matched. */
  matchArguments(decl: Decl, call: Expr): number[] | undefined;
  /** A `Fit`. */
  fitOf(argument: Type, parameter: Type, expr: Expr): number;
  /** Those of `decls` that every argument fits at `least` so well, and those that suit the call best. */
  applicableOverloads(callee: Named, decls: readonly Decl[], call: Expr, least?: number): Decl[];
  bestOverloads(callee: Named, decls: readonly Decl[], call: Expr): Decl[];
}

/** The edges of the file that is being resolved. */
export interface Links {
  /** An edge from the site's own symbol, or from `source`. False if an end is no symbol. */
  add(kind: EdgeKind, target: Decl, rule: string, source?: Decl, isInferred?: boolean): boolean;
  /** Says that the call at `place`, if it was left unresolved, goes to a library: `origin`. */
  settleOutside(place: Place, origin: string): void;
  /** Records that `place`, inside the symbol `from`, uses something computed that goes by `name`. */
  missAt(place: Place, from: number, name: string): void;
  /** The declaration that stands for `decl` in the graph. */
  canonical(decl: Decl): Decl;
  /** Undefined for what is no symbol of the project. */
  addressOf(decl: Decl): SymbolAddress | undefined;
  /** The symbol that stands for the one at this position in the file's list. */
  symbolAt(position: number): SymbolAddress;
  /** The calls that are left unresolved, wholly or in part, with what they are linked to. For when the sites are done. */
  readonly undecided: ReadonlyMap<Reference, SymbolAddress[]>;
  /** The first words of the origins of all that the file uses from outside the project. For when its sites are done. */
  readonly outside: ReadonlySet<string>;
}
