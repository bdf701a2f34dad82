import { operand } from '../../facts/expressions.js';
import {
  type Decl,
  DeclFlag,
  type Expr,
  enclosing,
  IN_HEADING,
  isClassLike,
  isFunction,
  isPrelude,
  ParamFlag,
  Space,
  type Unit,
} from '../../facts/vocabulary.js';
import {
  external,
  Fit,
  type Instance,
  mapOptions,
  named,
  type Resolver,
  type Rules,
  type Type,
  UNKNOWN,
} from '../../resolve/api.js';
import { CONST, EXPLICIT } from './flags.js';
import { includedFile } from './includes.js';
import { linkVariants, soleBody, visibleAmong } from './linkage.js';

function resultOfMember(resolver: Resolver, from: Unit, type: Type, name: string): Type | undefined {
  const found = resolver.findMember(type, name, Space.Callable, from);
  return found?.tag === 'named' ? resolver.resultOfNamed(found) : undefined;
}

/** What an overloaded operator gives. A plain pointer, which is taken as what it points to, gives itself. */
function through(resolver: Resolver, expr: Expr): Type {
  const name = operand(expr, 1).text;
  return mapOptions(resolver.valueFrom(operand(expr)), (type) => {
    if (type.tag === 'external') return type.typeArguments ? external(type.origin, true) : type;
    if (type.tag === 'instance' && type.decl.name === '__text' && /[*[]/.test(name))
      return resolver.builtin(expr.unit, '__char');
    return resultOfMember(resolver, expr.unit, type, name) ?? type;
  });
}

const isNumber = ({ decl }: Instance): boolean =>
  decl.kind === 'enum' || (isPrelude(decl.unit) && /^__(int|wide|float|bool|char)$/.test(decl.name));

/** A conversion through a constructor ranks below any that the language makes by itself. */
const BY_CONSTRUCTOR = Fit.Generic - 5;

function convertsTo(resolver: Resolver, argument: Instance, wanted: Instance): boolean {
  return (resolver.constructorsOf(wanted)?.decls ?? []).some((maker) => {
    if (
      maker.has(EXPLICIT) ||
      maker.params.length === 0 ||
      maker.params.slice(1).some(({ flags }) => !(flags & ParamFlag.Optional))
    )
      return false;
    const taken = resolver.paramTypeOf(maker, 0);
    return (
      taken.tag !== 'instance' ||
      resolver.upcast(argument, taken.decl) !== undefined ||
      (isNumber(argument) && isNumber(taken))
    );
  });
}

function fit(resolver: Resolver, argument: Type, parameter: Type): number | undefined {
  if (argument.tag === 'named' && argument.decls.some(isFunction) && parameter.tag === 'instance')
    return isNumber(parameter) ? Fit.No : Fit.Unknown;
  if (argument.tag !== 'instance' || parameter.tag !== 'instance' || resolver.upcast(argument, parameter.decl))
    return undefined;
  if (isNumber(argument) && isNumber(parameter)) {
    if (parameter.decl.kind === 'enum') return Fit.No;
    const isWhole = ({ decl }: Instance): boolean => decl.kind === 'enum' || /int|wide/.test(decl.name);
    return Fit.Converted + (isWhole(argument) && isWhole(parameter) ? 10 : 0);
  }
  return convertsTo(resolver, argument, parameter) ? BY_CONSTRUCTOR : undefined;
}

/** A member that is defined outside its class still sees the classes and namespaces around that class. */
function scopeMember(resolver: Resolver, scope: Decl, name: Expr): Type | undefined {
  const self = scope.kind === 'extension' ? resolver.selfOf(scope) : undefined;
  const space = name.slot & ~IN_HEADING;
  if (self?.tag !== 'instance' || resolver.findMember(self, name.text, space, name.unit)) return undefined;
  for (
    let outer = self.decl.parent;
    outer && !(outer.kind === 'package' && outer.name === enclosing(scope, ({ kind }) => kind === 'package')?.name);
    outer = outer.parent
  ) {
    const isType = isClassLike(outer) || outer.kind === 'extension';
    const found =
      outer.kind === 'package'
        ? resolver.packageMember(outer.name, name.text, space, name.unit)
        : isType
          ? resolver.findMember(resolver.selfOf(outer), name.text, space, name.unit)
          : undefined;
    if (found) return found;
  }
  return undefined;
}

/** A qualified name may mean something that its own file keeps to itself. */
function keptToFile(resolver: Resolver, receiver: Type, { unit, text, slot }: Expr): Type | undefined {
  if (receiver.tag !== 'package') return undefined;
  let scopes: readonly Decl[] = resolver.project.members(unit.file, '');
  const words = receiver.name ? receiver.name.split('.') : [];
  for (const i of words.keys())
    scopes = scopes.flatMap((scope) => resolver.project.members(scope, words.slice(0, i + 1).join('.')));
  return resolver.meaningOf(
    scopes.flatMap((scope) => resolver.project.members(scope, text)),
    slot,
  );
}

/** A function that no scope has may stand in the namespace of an argument's type. */
function callee(resolver: Resolver, call: Expr): Type | undefined {
  const name = operand(call);
  if (
    call.unit.language !== 'cpp' ||
    name.kind !== 'name' ||
    /^[A-Z_\d]+$/.test(name.text) ||
    resolver.evaluate(name).tag !== 'external'
  )
    return undefined;
  for (const arg of call.operands.slice(1)) {
    const type = resolver.speculate(() => resolver.valueFrom(arg));
    const home = type.tag === 'instance' ? enclosing(type.decl, ({ kind }) => kind === 'package') : undefined;
    const found = home?.name ? resolver.packageMember(home.name, name.text, Space.Callable, call.unit) : undefined;
    if (found) return found;
  }
  return undefined;
}

export const operators = {
  through,
  this(resolver, expr) {
    const owner = enclosing(expr.decl, (decl) => isClassLike(decl) || decl.kind === 'extension');
    return owner ? resolver.selfOf(owner) : UNKNOWN;
  },
  field(resolver, expr) {
    const whole = resolver.valueFrom(operand(expr));
    const fields =
      whole.tag === 'instance'
        ? resolver.project
            .allMembers(whole.decl)
            .filter((decl) => decl.kind === 'property' && !decl.has(DeclFlag.Static))
        : [];
    const field = fields[Number(operand(expr, 1).text)];
    return field && whole.tag === 'instance' ? named([field], whole.bindings) : UNKNOWN;
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;

export const rules: Rules = {
  module: includedFile,
  implicitSelf: true,
  extensions: true,
  overloads: true,
  callMember: 'operator()',
  literalTypes: ['__text', '__int', '__float', '__bool', undefined, '__char'],
  prefer: visibleAmong,
  canonical: soleBody,
  link: linkVariants,
  scopeMember,
  missingMember: keptToFile,
  callee,
  fit,
  overrides: (_, member, inherited) =>
    !isFunction(member) ||
    member.has(DeclFlag.Static) ||
    inherited.has(DeclFlag.Static) ||
    member.has(CONST) !== inherited.has(CONST)
      ? false
      : undefined,
  element: (resolver, expr) =>
    mapOptions(resolver.valueFrom(operand(expr)), (type) => {
      const start = resultOfMember(resolver, expr.unit, type, 'begin');
      if (!start) return type.tag === 'external' ? external(type.origin, true) : type;
      return resultOfMember(resolver, expr.unit, start, 'operator*') ?? start;
    }),
  operators,
};
