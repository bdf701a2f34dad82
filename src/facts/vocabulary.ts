// The language-neutral facts of one file: declarations, a graph of expressions, and references into that graph.
// Types are expressions too. Locals are already bound, so the resolver meets only free names.
import { type Access, SYMBOL_KINDS } from './graph.js';

export const DECL_KINDS = [
  ...SYMBOL_KINDS,
  /** An import or an export under a name. `value` is what it stands for. */
  'alias',
  /** A namespace that any file may add to. `name` is whole and dotted; the global one is named ''. */
  'package',
  /** Members declared away from their type (`impl`, a Go method, `A::f`). `owner` is the type, `name` its last word. */
  'extension',
  /** An anonymous function, or a function type. */
  'lambda',
  /** An object literal, or an anonymous type with members. */
  'object',
  /** `supers` are its bounds, `type` its default. */
  'typeParameter',
] as const;
export type DeclKind = (typeof DECL_KINDS)[number];

// Flags are enums, whose members the bundler replaces by numbers.
export enum DeclFlag {
  /** Found only from inside its container: not exported, `static` in C, an import. */
  Hidden = 1,
  /** Found only from outside its container: `export { a as b }`. */
  ExportOnly = 1 << 1,
  Static = 1 << 2,
  /** Has no body. */
  Abstract = 1 << 3,
  /** Not public API. It does not affect look-up. */
  Private = 1 << 4,
  /** One of several declarations of a type, which share their members. */
  Partial = 1 << 5,
  /** Calling it gives its result wrapped in the language's `async` operator. */
  Async = 1 << 6,
  /** Naming it calls it: no parentheses are needed. */
  AutoCall = 1 << 7,
  /** Test code, whatever the file is. */
  Test = 1 << 8,
  /** `value` is a guess at the type by the flow of values, not what a compiler would take it to be. */
  Flow = 1 << 9,
  /** Public API although `Hidden`: it is exported by another declaration. */
  Exported = 1 << 10,
  /** A type that others have by having its members, without naming it. */
  Structural = 1 << 11,
  /** As a value its name means the one object of its `type`, although a class bears that name too. */
  Singleton = 1 << 15,
  /** The first of the bits, up to 1 << 30, that a language may use for its own rules. */
  Own = 1 << 16,
}

export enum ParamFlag {
  Optional = 1,
  /** Takes all further arguments; `type` is that of one of them. */
  Rest = 2,
  /** Can only be passed by its label. With `Rest`, takes all further labels. */
  LabelOnly = 4,
  Own = 1 << 8,
}

export interface Param {
  /** The label by which an argument can be passed to it. */
  name: string;
  flags: number;
  type: Expr | undefined;
  /** Its default. */
  value: Expr | undefined;
}

export enum OpenFlag {
  /** The names are visible inside the scope: a wildcard import. */
  Inside = 1,
  /** The names are members of the scope, seen from outside: a wildcard re-export. */
  Outside = 2,
  /** `names` lists what is left out, rather than what is taken. */
  Except = 4,
}

/** All the members of `target`, brought into a scope. */
export interface Open {
  target: Expr;
  flags: number;
  /** Empty for all. */
  names: string[];
}

/** Member names with a meaning of their own. */
export const CALL_MEMBER = '()';
export const CONSTRUCT_MEMBER = 'new()';
export const INDEX_MEMBER = '[]';
/** The label of an argument that goes to the last parameter, whichever are left out before it. */
export const LAST_LABEL = '{}';

/** A declaration, as all but its own front end see it. Its members are reached through the resolver, which records that. */
export interface Decl {
  readonly kind: DeclKind;
  readonly name: string;
  readonly parent: Decl | undefined;
  readonly unit: Unit;
  readonly flags: number;
  /** Position in the file's list of symbols, or -1. Several declarations may share one. */
  readonly symbol: number;
  readonly typeParameters: readonly Decl[];
  /** Without the receiver. */
  readonly params: readonly Readonly<Param>[];
  /** The declared type; a function's declared result; what a type alias stands for. */
  readonly type: Expr | undefined;
  /** The initialiser; what a function returns, if it declares no type; what a file exports as a whole. */
  readonly value: Expr | undefined;
  /** Supertypes, in look-up order. Of an object literal, the types of what is spread into it. */
  readonly supers: readonly Expr[];
  /** The type that an extension, or a function with a receiver, belongs to. */
  readonly owner: Expr | undefined;
  /** For a lambda or an object literal, a value of the type that is expected where it stands. */
  readonly context: Expr | undefined;
  readonly decorators: readonly Expr[];
  readonly opens: readonly Readonly<Open>[];
  has(flag: number): boolean;
}

/** A declaration that is being written, by a front end or by the decoder. */
export class Draft implements Decl {
  flags = 0;
  symbol = -1;
  /** What can be found in it by name. Locals are not members. */
  members: Draft[] = [];
  typeParameters: Draft[] = [];
  params: Param[] = [];
  type: Expr | undefined = undefined;
  value: Expr | undefined = undefined;
  supers: Expr[] = [];
  owner: Expr | undefined = undefined;
  context: Expr | undefined = undefined;
  decorators: Expr[] = [];
  opens: Open[] = [];
  /** Hash of the name under which a change to it is announced; 0 outside the summary. */
  bucket = 0;
  /** Set when the facts are decoded. */
  unit = undefined as unknown as Unit;
  /** These belong to the resolver. In a `WeakMap`, they would keep the declaration alive through minor collections. */
  cache: unknown = undefined;
  byName: Map<string, Decl[]> | undefined = undefined;

  constructor(
    public kind: DeclKind,
    public name: string,
    public parent: Draft | undefined,
  ) {}

  has(flag: number): boolean {
    return (this.flags & flag) !== 0;
  }
}

export const EXPR_KINDS = [
  'unknown',
  /** The free name `text`, looked up from the scope `decl`, in the `Space` `slot`. */
  'name',
  /** `decl` itself: a local function or class, a lambda, an object literal. */
  'decl',
  /** Parameter `slot` of `decl`. */
  'param',
  /** The receiver inside the type or extension `decl`; the type itself when `slot` is 1. */
  'self',
  /** Like `self`, but look-up starts after `decl`. */
  'super',
  /** Member `text` of operand 0, in the `Space` `slot`. `decl`, if set, is the scope. */
  'member',
  /** The module that the specifier `text` names, seen from `decl`. `slot` is for the language. */
  'module',
  /** The package whose whole name is `text`. */
  'package',
  /** Operand 0 called with the others. `decl` is the scope; `slot` counts the calls of its name in the nearest named one. */
  'call',
  /** Like `call`, where the syntax says that operand 0 is a type. */
  'construct',
  /** Operand 0 with the others as type arguments. */
  'apply',
  /** Operand 0, passed under the label `text`. Around a name that is used or called, `text` is its spelling. */
  'labelled',
  /** The elements of operand 0, as arguments or as items. */
  'spread',
  /** Some value of the type operand 0. Operand 1, if any, is the value that was cast or assigned. */
  'typed',
  /** The type of the value operand 0. */
  'typeOf',
  /** A constant `text` of the language's type named by the `LiteralKind` `slot`. */
  'literal',
  /** Strings joined. */
  'concat',
  /** Items by position: a list literal, or a tuple type. `text` names the language's type for it. */
  'tuple',
  /** Any one of the operands: a conditional, several assignments, a union type. */
  'either',
  /** All of the operands at once: an intersection type. */
  'both',
  /** Operand 0 indexed by operand 1. */
  'index',
  /** The prelude's type at the path `text`, with the operands as its type arguments. */
  'builtin',
  /** Keys and values in turn. `text` names the language's type for it. */
  'dictionary',
  /** Arithmetic on the operands. `text` is its sign, such as `+`, or '' where that is not one sign. */
  'binary',
  /** Any one of the values that a loop over operand 0 meets. */
  'element',
  /** What awaiting operand 0 gives. */
  'await',
  /** Operand 0, known to be what operand 1 is a value of or, with `slot` 1, known not to be. */
  'narrowed',
  /** One of the language's own `operators`, named `text`, on the operands. `decl` is the scope. */
  'operator',
  /** The local `text`, which holds any of the operands. With `slot` 1 it only renames its operand. */
  'local',
  /** A value of the type that the call operand 0 expects for its argument `slot`. */
  'argument',
] as const;
export type ExprKind = (typeof EXPR_KINDS)[number];

/** Which declarations a name can mean. */
export enum Space {
  Any = 0,
  Type = 1,
  Value = 2,
  Callable = 3,
  Variable = 4,
}

/** Added to a name's space where it stands in its scope's heading, and so cannot mean a member of it. */
export const IN_HEADING = 8;

export enum LiteralKind {
  String = 0,
  Integer = 1,
  Float = 2,
  Boolean = 3,
  Null = 4,
  Character = 5,
}

/** One shape for every kind keeps the engine's call sites monomorphic and the encoding trivial. */
export class Expr {
  /** Set when the facts are decoded. */
  unit = undefined as unknown as Unit;
  /** False in a body, which no other file sees. */
  isShared = true;
  /** These belong to the resolver. */
  cache: unknown = undefined;
  callCache: unknown = undefined;
  calleeCache: unknown = undefined;

  constructor(
    public kind: ExprKind,
    public text: string,
    public operands: Expr[],
    public decl: Decl | undefined,
    public slot: number,
  ) {}
}

export const UNKNOWN_EXPR = new Expr('unknown', '', [], undefined, 0);

export const ROLES = [
  /** A `call` or a `construct`. */
  'call',
  /** A component's tag: a `call`. */
  'render',
  /** A name or a member used as a value. */
  'value',
  'type',
  'import',
  'extends',
  'implements',
  /** A `tuple` of a place and the value that is put there. */
  'store',
  /** The label of an argument: a `labelled` around the call. */
  'label',
  /** A `call` that the language makes unasked, such as of an iterator's methods. It is linked if it can be, and never missed. */
  'implied',
  /** A key of a literal: a `labelled` around what the literal is expected to be. */
  'key',
  /** A table's name in SQL: see `tables.ts`. */
  'table',
] as const;
export type Role = (typeof ROLES)[number];

export interface Reference {
  role: Role;
  expr: Expr;
  line: number;
  column: number;
  /** Position of the enclosing symbol in the file's list. */
  from: number;
  access: Access;
}

/** A source file or a manifest. */
export interface Unit {
  readonly path: string;
  readonly pathHash: number;
  readonly language: string;
  readonly file: Decl;
}

/** A file's summary, decoded. */
export interface DecodedUnit extends Unit {
  decls: Draft[];
  exprs: Expr[];
  /** Declarations that other files find by a key rather than through an import. */
  published: Map<string, Decl[]>;
  /** What a manifest says. */
  data: unknown;
  /** Belongs to the resolver. */
  byBucket: Map<number, Decl[]> | undefined;
}

/** A declaration that is a symbol, with the place of its name. */
export interface Placed {
  decl: Decl;
  line: number;
  column: number;
}

/** The rest of a file's facts, decoded. */
export interface Body {
  references: Reference[];
  declared: Placed[];
  /** What named functions return, whether or not they declare a type. */
  returned: [owner: Decl, value: Expr][];
}

// Called millions of times: comparing with literals is several times quicker than a set.
export const isClassLike = ({ kind }: Decl): boolean =>
  kind === 'class' || kind === 'interface' || kind === 'struct' || kind === 'trait' || kind === 'enum';
export const isFunction = ({ kind }: Decl): boolean =>
  kind === 'method' || kind === 'function' || kind === 'lambda' || kind === 'constructor' || kind === 'macro';
export const isVariable = ({ kind }: Decl): boolean =>
  kind === 'property' || kind === 'variable' || kind === 'constant' || kind === 'enum_member';
export const isType = (decl: Decl): boolean =>
  isClassLike(decl) || decl.kind === 'type' || decl.kind === 'typeParameter';
export const isNamespace = (decl: Decl): boolean =>
  decl.kind === 'file' || decl.kind === 'module' || decl.kind === 'package';

/** The nearest of `decl` and its containers that passes `test`. */
export function enclosing<T extends Decl & { parent: T | undefined }>(
  decl: T | undefined,
  test: (decl: T) => boolean,
): T | undefined {
  let found = decl;
  while (found && !test(found)) found = found.parent;
  return found;
}

/** A prelude describes a language's standard library, and has no path. */
export const isPrelude = (unit: Unit): boolean => unit.path === '';
