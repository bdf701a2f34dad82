import { bare, operand } from '../../facts/expressions.js';
import { type Decl, DeclFlag, type Expr, enclosing, IN_HEADING, isClassLike, Space } from '../../facts/vocabulary.js';
import {
  type Choice,
  external,
  mapOptions,
  named,
  ownInstance,
  type Resolver,
  type Rules,
  substitute,
  type Type,
  UNKNOWN,
  union,
  withoutConstant,
} from '../../resolve/api.js';
import { extensionMember } from './extensions.js';
import { libraryAt, libraryOf } from './modules.js';

/** For the name of a setter, that of the variable that may stand in its place. */
const variableFor = (name: string): string | undefined => /^([\w$]+)=$/.exec(name)?.[1];

/** A type's own members are in scope, and a part sees all that its library does. What is inherited comes last. */
function scopeMember(resolver: Resolver, scope: Decl, expr: Expr): Type | undefined {
  const { text, slot } = expr;
  if (scope.kind === 'file') {
    const library = libraryOf(resolver, scope);
    return library === scope || library.value ? undefined : resolver.nameIn(library, text, expr.slot & ~IN_HEADING);
  }
  if (!isClassLike(scope)) return undefined;
  const declaredAs = (name: string | undefined): Type | undefined => {
    const own = name ? resolver.project.members(scope, name).filter(({ kind }) => kind !== 'constructor') : [];
    return resolver.meaningOf(own, slot & ~IN_HEADING);
  };
  return declaredAs(text) ?? declaredAs(variableFor(text));
}

function memberBeyond(resolver: Resolver, receiver: Type, expr: Expr): Type | undefined {
  const variable = variableFor(expr.text);
  const held = variable && resolver.findMember(receiver, variable, Space.Any, expr.unit);
  if (held) return held;
  // A standard library under a prefix.
  if (receiver.tag === 'external' && /^dart:\w+$/.test(receiver.origin))
    return resolver.preludeMember(expr.unit, expr.text, Space.Any);
  if (expr.text === 'call' && receiver.tag === 'named') return receiver;
  return extensionMember(resolver, receiver, expr.text, expr);
}

function missingName(resolver: Resolver, expr: Expr): Type | undefined {
  const variable = variableFor(expr.text);
  const type =
    (expr.slot & ~IN_HEADING) === Space.Type || /^[A-Z]/.test(expr.text)
      ? undefined
      : enclosing(expr.decl, isClassLike);
  const self = type && resolver.selfOf(type);
  const found =
    self && (resolver.findMember(self, expr.text, Space.Any, expr.unit) ?? memberBeyond(resolver, self, expr));
  return found ?? (variable ? resolver.nameIn(expr.decl, variable, expr.slot & ~IN_HEADING) : undefined);
}

function superclassOf(resolver: Resolver, type: Decl | undefined): Type {
  const written = type && resolver.project.touch(type).type;
  return written ? resolver.typeFrom(written) : external('Object');
}

/** Calling a class runs its unnamed constructor. */
function callee(resolver: Resolver, call: Expr): Type | undefined {
  const written = operand(call);
  const found = written.kind === 'super' ? superclassOf(resolver, written.decl) : resolver.evaluate(written);
  const first = found.tag === 'named' ? found.decls[0] : undefined;
  if (written.kind !== 'super' && !(first && (isClassLike(first) || first.kind === 'type'))) return undefined;
  const type = resolver.asType(found);
  if (type.tag !== 'instance') return type;
  const own = resolver.project.members(type.decl, type.decl.name);
  const itself = named([type.decl], type.bindings);
  return own.length > 0 ? named(own, type.bindings, itself) : itself;
}

function callResult(resolver: Resolver, call: Expr, choice: Choice): Type | undefined {
  const { made, signature, callee: runs } = choice;
  if (made && signature?.parent === made.decl)
    return substitute(ownInstance(made.decl), resolver.bindingsOfCall(call, choice));
  if (runs.tag === 'named' && signature?.has(DeclFlag.AutoCall)) {
    const held = resolver.signatureOf(resolver.resultOfNamed(runs), call.unit);
    return held ? resolver.resultOfNamed(held) : UNKNOWN;
  }
  // A capitalised name that is called is a class.
  const isClass = runs.tag === 'external' && !runs.isOpaque && /^[A-Z]/.test(bare(operand(call)).text);
  return isClass ? runs : undefined;
}

/** The type of an expression with several branches: the nearest class that they share. */
function common(resolver: Resolver, expr: Expr): Type {
  const all = union(expr.operands.map((branch) => resolver.valueFrom(branch)));
  const [first, ...others] = all.tag === 'union' ? all.types : [];
  if (first?.tag !== 'instance') return all;
  const shared = resolver
    .hierarchyOf(first.decl)
    .layers.find(({ type }) => others.every((other) => resolver.upcast(other, type.decl)));
  return (shared && resolver.upcast(first, shared.type.decl)) ?? all;
}

function superParameter(resolver: Resolver, expr: Expr): Type {
  const parent = superclassOf(resolver, operand(expr).decl);
  if (parent.tag !== 'instance') return resolver.undeclaredMember(parent, operand(expr, 1).text);
  for (const made of resolver.project.constructors(parent.decl)) {
    const at = made.params.findIndex(({ name }) => name === operand(expr, 1).text);
    if (at >= 0) return substitute(resolver.paramTypeOf(made, at), parent.bindings);
  }
  return UNKNOWN;
}

function awaited(resolver: Resolver, expr: Expr, value: Type): Type {
  return mapOptions(value, (type) => resolver.argumentAs(expr.unit, type, 'Future') ?? type);
}

const operators = {
  common,
  superParameter,
  classOf: (resolver, expr) =>
    mapOptions(resolver.valueFrom(operand(expr)), (type) =>
      type.tag === 'instance' ? named([type.decl], type.bindings) : type,
    ),
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  copyMembers: ['copyWith'],
  module: libraryAt,
  scopeMember,
  missingName,
  missingMember: memberBeyond,
  literalTypes: ['String', 'int', 'double', 'bool'],
  separateStatics: true,
  callMember: 'call',
  callee,
  callResult,
  asyncOf: (resolver, result, owner) =>
    resolver.builtin(owner.unit, 'Future', resolver.argumentAs(owner.unit, result, 'Future') ?? result),
  overrides: (_, member) => (member.has(DeclFlag.Static) || member.parent?.owner ? false : undefined),
  iterables: ['Iterable', 'Stream'],
  await: (resolver, expr) => awaited(resolver, expr, resolver.valueFrom(operand(expr))),
  binary(resolver, expr) {
    const left = resolver.valueFrom(operand(expr));
    const method = resolver.findMember(left, expr.text, Space.Any, expr.unit);
    if (method?.tag === 'named') return resolver.resultOfNamed(method);
    return withoutConstant(left);
  },
  operators,
};
