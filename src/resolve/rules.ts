import type { Access } from '../facts/graph.js';
import type { Decl, Expr, Param, Unit } from '../facts/vocabulary.js';
import type { Links, Resolver } from './api.js';
import type { Choice, Instance, Layer, Named, Type } from './types.js';

/**
 * Where languages differ. Every rule has a default, and a hook that gives undefined leaves the matter to it.
 * The rules that apply are those of the file in which the expression or the declaration stands.
 */
export interface Rules extends NameRules, TypeRules, ExpressionRules, CallRules, FlowRules, EdgeRules {}

interface NameRules {
  /** What a `module` expression means. Unknown says that it should be in the project and is not. */
  module?(resolver: Resolver, expr: Expr): Type;
  /** A member that a file or a module has without declaring it, such as a submodule. */
  moduleMember?(resolver: Resolver, module: Decl, name: string, space: number): Type | undefined;
  /** Whether a wildcard import of `module` brings in this name. By default, any. */
  wildcardTakes?(resolver: Resolver, module: Decl, name: string): boolean;
  /** A bare name inside a type can mean one of its members. */
  implicitSelf?: boolean;
  /** Asked for each scope around a name, innermost first, before that scope's own names. */
  scopeMember?(resolver: Resolver, scope: Decl, name: Expr): Type | undefined;
  /** Names in a module do not see those of the modules around it. */
  closedModules?: boolean;
  /** Packages that every file sees, after its own scopes. '' is the global one. */
  openPackages?: readonly string[];
  /** A name that no scope has and the prelude lacks. By default it is external. */
  missingName?(resolver: Resolver, name: Expr): Type | undefined;
  /** Chooses among declarations of one name in one package. By default, of types, the nearest by path. */
  prefer?(resolver: Resolver, decls: readonly Decl[], from: Unit): readonly Decl[];
  /** The extensions that bear a member's name and are in sight of it, from the nearest scope outwards. */
  extensionsInSight?(resolver: Resolver, member: Expr): Decl[][];
}

interface TypeRules {
  /** What a declaration means where a type is expected, for special forms such as `Optional[T]`. */
  asType?(resolver: Resolver, name: Named): Type | undefined;
  /** The type of a variable, or the result of a function, that declares none. */
  undeclaredType?(resolver: Resolver, decl: Decl): Type | undefined;
  /** The type of a parameter that declares none and is given none by its context. */
  undeclaredParam?(resolver: Resolver, owner: Decl, position: number): Type | undefined;
  /** What an `Async` function gives, and what a `Rest` parameter holds. */
  asyncOf?(resolver: Resolver, result: Type, owner: Decl): Type;
  restOf?(resolver: Resolver, element: Type, owner: Decl, param: Param): Type;
  /** Types can get members from `extension` declarations in other places. */
  extensions?: boolean;
  /** Static members are found only on the type, and the others only on its instances. */
  separateStatics?: boolean;
  /** Supertypes that `decl` has without naming them. */
  implicitSupers?(resolver: Resolver, decl: Decl): readonly Type[];
  /** Reorders a type's layers. By default: depth first, a shared ancestor after all that inherit from it. */
  memberOrder?(resolver: Resolver, decl: Decl, layers: readonly Layer[]): readonly Layer[];
  /** Chooses among the members of one name that a type's parts and extensions declare. */
  preferMembers?(resolver: Resolver, decls: readonly Decl[], owner: Instance, from: Unit): readonly Decl[];
  /** A member that the receiver does not have: an extension in sight, a member behind a smart pointer. */
  missingMember?(resolver: Resolver, receiver: Type, member: Expr): Type | undefined;
  /** Whether naming this member calls it, if it is a function. */
  callsOnAccess?(member: Expr): boolean;
  /** What reading a field of an instance gives, where that is not what the field holds. */
  fieldValue?(resolver: Resolver, field: Decl, held: Type): Type;
  /** The members that make an instance callable, and indexable. */
  callMember?: string;
  indexMember?: string;
}

type Evaluation = (resolver: Resolver, expr: Expr) => Type;

interface ExpressionRules {
  /** Names, in the prelude, of the types of literals, by `LiteralKind`. */
  literalTypes?: readonly (string | undefined)[];
  /** The prelude's types whose first type argument is what a loop meets. */
  iterables?: readonly string[];
  /** What an `element` or a `spread` is, where `iterables` cannot say. */
  element?: Evaluation;
  await?: Evaluation;
  /** The type of a `binary`; by default, that of its first operand. Joined strings get their text afterwards. */
  binary?: Evaluation;
  /** What only this language has. Export their names as the type `Operator`, for the front end. */
  operators?: Readonly<Record<string, Evaluation>>;
  /** Those of the `operators` that pass on their first operand, so that a value can be followed through them. */
  transparentOperators?: readonly string[];
}

interface CallRules {
  /** Functions of one name are told apart by their arguments, inherited ones too. Otherwise they are variants. */
  overloads?: boolean;
  /** A list of just the type that a rest parameter holds is passed as it is, although it could be one of its elements. */
  passesListAsRest?: boolean;
  /** A constructor is found in a supertype, and linked to, where the type declares none. */
  linksInheritedConstructors?: boolean;
  /** Where it is not, the construction links to the type and also calls the inherited constructor. */
  callsInheritedConstructors?: boolean;
  /** What a call's callee means, where that depends on its arguments. */
  callee?(resolver: Resolver, call: Expr): Type | undefined;
  /** Members that copy their receiver, and take new values for its fields by name. */
  copyMembers?: readonly string[];
  /** The fields that an argument's label names for a library, and what the call does to them. */
  fieldsOfLabel?(resolver: Resolver, call: Expr, label: string): { fields: Decl[]; access: Access } | undefined;
  /** Whether an argument's label, or its lack of one, rules out the parameter at its position. */
  strictLabels?: boolean;
  /** How well an argument suits a parameter, as a `Fit`. */
  fit?(resolver: Resolver, argument: Type, parameter: Type, expr: Expr): number | undefined;
  /** The function that a lambda stands for where this type is expected: an interface's single method. */
  functionOf?(resolver: Resolver, expected: Instance): Type | undefined;
  /** The result of a call, where the language knows better than the callee's declaration. */
  callResult?(resolver: Resolver, call: Expr, choice: Choice): Type | undefined;
}

/** What a library's member does with its receiver, which is a container or a function. */
export type MemberUse =
  /** Holds its last argument: under no key, or under its first argument. */
  | 'add'
  | 'put'
  /** Gives what it holds, under its first argument if it has one. */
  | 'get'
  /** Gives the receiver or a copy of it; or some of what it holds, in other places. */
  | 'same'
  | 'view'
  /** Passes what it holds to the function that is its last argument. */
  | 'each'
  /** Calls it: with all the arguments, or with all but the first. */
  | 'invoke'
  | 'invokeOn';

/** How values pass through what the project does not declare. */
interface FlowRules {
  memberUses?: Readonly<Record<string, MemberUse>>;
  /** `collect` makes a container of its last operand. The others act on the first, as a member would. */
  operatorUses?: Readonly<Record<string, 'get' | 'same' | 'view' | 'collect'>>;
  /** The names of library types whose values are functions. */
  functionTypes?: RegExp;
  /** Whether the ancestors of this class may use members of `self` that only it declares. */
  hasOpenSelf?(heir: Decl): boolean;
}

interface EdgeRules {
  /** The declaration that stands for `decl` in the graph: a prototype's body. By default, a type's first part. */
  canonical?(resolver: Resolver, decl: Decl): Decl | undefined;
  /** Whether `member` overrides `inherited`, a member of the same name. By default, unless their parameters differ. */
  overrides?(resolver: Resolver, member: Decl, inherited: Decl): boolean | undefined;
  /** Further edges from a symbol of the file being resolved, such as to the interfaces that it satisfies. */
  link?(resolver: Resolver, decl: Decl, links: Links): void;
}
