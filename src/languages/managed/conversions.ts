// Which values can be passed as which types, beyond inheritance.
import { operand } from '../../facts/expressions.js';
import { type Decl, DeclFlag, type Expr, isFunction, isPrelude, isVariable, Space } from '../../facts/vocabulary.js';
import {
  type External,
  Fit,
  type Instance,
  instance,
  type Named,
  type Resolver,
  substitute,
  type Type,
  UNKNOWN,
} from '../../resolve/api.js';
import { ANY_ARITY, FINAL, GIVES_NOTHING, GIVES_VALUE, JVM_PRIMITIVES } from './flags.js';

export interface Platform {
  /** The paths of the type of all objects, and of strings. */
  root: string;
  string: string;
  /** The package of the types of numbers, and their names, each wider than those before it. */
  numberPackage: string;
  numbers: readonly string[];
  /** The narrowest type that arithmetic gives. */
  integer: string;
  /** The classes that wrap primitive types, by the paths of both. */
  boxes: ReadonlyMap<string, string>;
}

const BOXED = { Boolean: '', Byte: '', Short: '', Char: 'Character', Int: 'Integer', Long: '', Float: '', Double: '' };

export const JVM: Platform = {
  root: 'java.lang.Object',
  string: 'java.lang.String',
  numberPackage: JVM_PRIMITIVES,
  numbers: ['Byte', 'Short', 'Char', 'Int', 'Long', 'Float', 'Double'],
  integer: 'Int',
  boxes: new Map(Object.entries(BOXED).map(([name, box]) => [`${JVM_PRIMITIVES}.${name}`, `java.lang.${box || name}`])),
};

export const JVM_LITERALS = [
  JVM.string,
  `${JVM_PRIMITIVES}.Int`,
  `${JVM_PRIMITIVES}.Double`,
  `${JVM_PRIMITIVES}.Boolean`,
  undefined,
  `${JVM_PRIMITIVES}.Char`,
];

/** Joined anew, a name would be hashed again by each look-up. */
const preludePaths = new WeakMap<Decl, string>();

/** The whole name of a prelude's type; otherwise ''. */
export function preludePath(type: Type): string {
  if (type.tag !== 'instance' || !isPrelude(type.decl.unit)) return '';
  let path = preludePaths.get(type.decl);
  if (path === undefined) {
    path = `${type.decl.parent?.name}.${type.decl.name}`;
    preludePaths.set(type.decl, path);
  }
  return path;
}

/** The position of a number's type among the platform's; otherwise -1. */
export function widthOf(platform: Platform, type: Type): number {
  return type.tag === 'instance' && isPrelude(type.decl.unit) && type.decl.parent?.name === platform.numberPackage
    ? platform.numbers.indexOf(type.decl.name)
    : -1;
}

/** An outside type may be spelled whole or not, as it was imported. */
function simpleName({ origin }: External): string {
  return origin.slice(origin.lastIndexOf('.') + 1).replace('()', '');
}

function externalFit(argument: External, parameter: Type): number {
  if (!argument.isType) return Fit.Unknown;
  if (parameter.tag === 'external') return simpleName(argument) === simpleName(parameter) ? Fit.Same : Fit.Unknown;
  if (parameter.tag !== 'instance') return Fit.Unknown;
  return isPrelude(parameter.decl.unit) && !parameter.decl.has(FINAL) ? Fit.Unknown : Fit.No;
}

/** What a lambda would give as `signature`, if its body is only a path from a parameter, or a constant. */
function trialResult(resolver: Resolver, lambda: Decl, signature: Named, body: Expr | undefined): Type {
  const [wanted] = signature.decls;
  if (body?.kind === 'literal' || body?.kind === 'concat')
    return body.kind === 'literal'
      ? resolver.valueFrom(body)
      : resolver.builtin(body.unit, resolver.rules(body).literalTypes?.[0] ?? '');
  if (body?.kind === 'param' && body.decl === lambda && wanted)
    return substitute(resolver.paramTypeOf(wanted, body.slot), signature.bindings);
  if (body?.kind !== 'member') return UNKNOWN;
  const object = trialResult(resolver, lambda, signature, body.operands[0]);
  const found = resolver.findMember(object, body.text, Space.Variable, body.unit);
  return found?.tag === 'named' && found.decls.every(isVariable) ? resolver.asValue(found) : UNKNOWN;
}

function lambdaFit(resolver: Resolver, lambda: Decl, parameter: Type, expr: Expr): number | undefined {
  const signature = resolver.signatureOf(parameter, expr.unit);
  const wanted = signature?.decls[0];
  if (!wanted) return undefined;
  if (!lambda.has(ANY_ARITY) && wanted.params.length !== lambda.params.length) return Fit.No;
  const isVoid = resolver.typeOfDecl(wanted).tag === 'nothing';
  if (lambda.has(isVoid ? GIVES_VALUE : GIVES_NOTHING)) return Fit.No;
  if (isVoid) return Fit.Same - 2;
  const given = lambda.has(DeclFlag.Async) ? UNKNOWN : trialResult(resolver, lambda, signature, lambda.value);
  const result = resolver.fitOf(given, resolver.resultOfNamed(signature), expr);
  return result === Fit.No ? Fit.No : result === Fit.Same ? Fit.Same : Fit.Same - 1;
}

function functionFit(resolver: Resolver, given: Named, parameter: Type, expr: Expr): number | undefined {
  const [first] = given.decls;
  if (!first || !isFunction(first)) return undefined;
  if (first.kind === 'lambda') return lambdaFit(resolver, first, parameter, expr);
  const wanted = resolver.signatureOf(parameter, expr.unit)?.decls[0];
  if (!wanted) return parameter.tag === 'instance' ? Fit.No : undefined;
  // A method named by way of its class takes its receiver as one more argument.
  const takes = (decl: Decl): boolean =>
    decl.params.length === wanted.params.length ||
    (given.receiver?.tag === 'named' && !decl.has(DeclFlag.Static) && decl.params.length + 1 === wanted.params.length);
  return given.decls.some(takes) ? Fit.Same : Fit.Converted;
}

function boxingFit(
  resolver: Resolver,
  platform: Platform,
  argument: Instance,
  parameter: Type,
  expr: Expr,
): number | undefined {
  const box = platform.boxes.get(preludePath(argument));
  if (box && !platform.boxes.has(preludePath(parameter))) {
    const fit = resolver.fitOf(resolver.builtin(expr.unit, box), parameter, expr);
    return fit > Fit.Converted ? Fit.Converted + fit / 10 : fit;
  }
  if (box || !platform.boxes.has(preludePath(parameter))) return undefined;
  const primitive = [...platform.boxes].find(([, wrapper]) => wrapper === preludePath(argument))?.[0];
  const fit = primitive ? resolver.fitOf(resolver.builtin(expr.unit, primitive), parameter, expr) : Fit.No;
  return fit > Fit.Converted ? Fit.Generic - 5 + fit / 100 : fit;
}

/** The `fit` rule of a language that runs on `platform`. */
export function platformFit(
  resolver: Resolver,
  platform: Platform,
  argument: Type,
  parameter: Type,
  expr: Expr,
): number | undefined {
  if (argument.tag === 'unknown' || argument.tag === 'union' || parameter.tag === 'unknown') return undefined;
  if (argument.tag === 'nothing') {
    const isValue = platform.boxes.has(preludePath(parameter));
    return isValue || (parameter.tag === 'instance' && parameter.decl.kind === 'struct') ? Fit.No : Fit.Converted;
  }
  if (argument.tag === 'external' && !argument.isType) return Fit.Unknown;
  if (preludePath(parameter) === platform.root)
    return preludePath(argument) === platform.root ? Fit.Same : Fit.Generic - 1;
  if (parameter.tag === 'variable') return undefined;
  if (argument.tag === 'external') return externalFit(argument, parameter);
  if (argument.tag === 'named') return functionFit(resolver, argument, parameter, expr);
  if (argument.tag === 'variable')
    return parameter.tag === 'instance' && parameter.decl.has(FINAL) ? Fit.No : undefined;
  if (argument.tag !== 'instance') return undefined;
  const [from, to] = [widthOf(platform, argument), widthOf(platform, parameter)];
  if (from >= 0 && to >= 0)
    return from > to || (from < to && platform.numbers[to] === 'Char') ? Fit.No : Fit.Same - 3 * (to - from);
  const { rest } = resolver.hierarchyOf(argument.decl);
  if (parameter.tag === 'external') {
    if (preludePath(argument) === platform.root || (isPrelude(argument.decl.unit) && argument.decl.has(FINAL)))
      return Fit.No;
    return rest.some((type) => type.tag === 'external' && simpleName(type) === simpleName(parameter))
      ? Fit.Same - 10
      : undefined;
  }
  const boxing = boxingFit(resolver, platform, argument, parameter, expr);
  if (boxing !== undefined) return boxing;
  return parameter.tag === 'instance' && parameter.decl.has(FINAL) && parameter.decl !== argument.decl
    ? Fit.No
    : undefined;
}

/** The result of a sum or a product: a string, or the widest of the numbers. */
export function arithmetic(resolver: Resolver, platform: Platform, expr: Expr): Type {
  const values = expr.operands.map((part) => resolver.valueFrom(part));
  const text = values.find((value) => preludePath(value) === platform.string);
  if (text?.tag === 'instance') return instance(text.decl);
  const widths = values.map((value) => widthOf(platform, value));
  if (widths.includes(-1)) return UNKNOWN;
  const widest = platform.numbers[Math.max(platform.numbers.indexOf(platform.integer), ...widths)];
  return resolver.builtin(expr.unit, `${platform.numberPackage}.${widest}`);
}

/** Operand 0, the arithmetic, where that starts with a number or a string; otherwise operand 1, a method's call. */
export function overloadable(resolver: Resolver, platform: Platform, expr: Expr): Type {
  const left = preludePath(resolver.valueFrom(operand(operand(expr))));
  const plain = left === platform.string || platform.boxes.has(left) ? resolver.valueFrom(operand(expr)) : UNKNOWN;
  return plain.tag === 'unknown' ? resolver.valueFrom(operand(expr, 1)) : plain;
}
