// The meanings of imports, patterns and comprehensions.
import { operand } from '../../facts/expressions.js';
import { type Decl, DeclFlag, type Expr, isClassLike, isFunction, isType, Space } from '../../facts/vocabulary.js';
import {
  bind,
  instance,
  type Named,
  NOTHING,
  named,
  ownInstance,
  type Resolver,
  type Rules,
  substitute,
  type Type,
  UNKNOWN,
  union,
} from '../../resolve/api.js';
import { JVM, overloadable } from '../managed/conversions.js';
import { JVM_PRIMITIVES } from '../managed/flags.js';
import { partOf } from '../managed/members.js';
import { appliedHolder } from './calls.js';
import { APPLY, PACKAGE_OBJECT } from './flags.js';

function firstWord(resolver: Resolver, expr: Expr): Type {
  const [word, scope] = [operand(expr).text, expr.decl as Decl];
  const lookIn = (type: Type): Type | undefined => resolver.findMember(type, word, Space.Any, expr.unit);
  let found = scope.kind === 'package' ? resolver.packageMember(scope.name, word, Space.Any, expr.unit) : undefined;
  if (isClassLike(scope)) found = lookIn(resolver.selfOf(scope));
  for (const earlier of expr.operands.slice(2)) found ??= lookIn(resolver.evaluate(earlier));
  return found ?? resolver.evaluate(operand(expr, 1));
}

/** What a wildcard opens. An enum's cases come with its companion. */
function imported(resolver: Resolver, expr: Expr): Type {
  const target = resolver.evaluate(operand(expr));
  const inherited =
    target.tag === 'package' && resolver.packageMember(target.name, PACKAGE_OBJECT, Space.Type, expr.unit);
  if (inherited) return union([target, resolver.asType(inherited)]);
  const enums = target.tag === 'named' ? target.decls.filter(({ kind }) => kind === 'enum') : [];
  return enums.length > 0 ? union([resolver.asValue(target), named(enums)]) : resolver.asValue(target);
}

/** An instance of the class that a pattern names, with the type arguments that the subject gives it. */
function matched(resolver: Resolver, expr: Expr): Type {
  const extractor = resolver.evaluate(operand(expr));
  const types = extractor.tag === 'named' ? extractor.decls.filter(isType) : [];
  const type = types.length > 0 ? resolver.asType(named(types)) : UNKNOWN;
  const subject = resolver.valueFrom(operand(expr, 1));
  if (type.tag !== 'instance') return subject;
  const found = new Map<Decl, Type>(type.decl.typeParameters.map((parameter) => [parameter, UNKNOWN]));
  const known = new Map<Decl, Type>();
  resolver.infer(ownInstance(type.decl), subject, known);
  return instance(type.decl, new Map([...found, ...known]));
}

function extracted(resolver: Resolver, expr: Expr): Type {
  const [position = 0, count] = expr.operands.slice(2).map(({ text }) => Number(text));
  const extractor = resolver.evaluate(operand(expr));
  const object = resolver.asValue(extractor);
  const [single, several] = ['unapply', 'unapplySeq'].map((name) =>
    object.tag === 'instance' ? resolver.findMember(object, name, Space.Callable, expr.unit) : undefined,
  );
  const method = single ?? several;
  const decl = method?.tag === 'named' ? method.decls[0] : undefined;
  if (!decl)
    return extractor.tag === 'named' && extractor.decls.some(isType)
      ? partOf(resolver, matched(resolver, expr), position)
      : UNKNOWN;
  const found = new Map<Decl, Type>();
  resolver.infer(resolver.paramTypeOf(decl, 0), resolver.valueFrom(operand(expr, 1)), found);
  const result =
    resolver.argumentAs(expr.unit, substitute(resolver.typeOfDecl(decl), found), 'scala.Option') ?? UNKNOWN;
  if (!single) return resolver.argumentAs(expr.unit, result, `${JVM_PRIMITIVES}.Elements`) ?? UNKNOWN;
  return count === 1 ? result : partOf(resolver, result, position);
}

const paramsOf = (resolver: Resolver, { decls: [decl], bindings }: Named): Type[] =>
  decl?.params.map((_, i) => substitute(resolver.paramTypeOf(decl, i), bindings)) ?? [];

/** What a generator runs over: whatever the function that its source's `map` or `foreach` takes is given. */
export function element(resolver: Resolver, expr: Expr): Type {
  const source = resolver.valueFrom(operand(expr));
  for (const name of ['map', 'foreach']) {
    const method = resolver.findMember(source, name, Space.Callable, expr.unit);
    const [taken] = method?.tag === 'named' ? paramsOf(resolver, method) : [];
    const signature = taken && resolver.signatureOf(taken, expr.unit);
    if (signature) return paramsOf(resolver, signature)[0] ?? UNKNOWN;
  }
  return resolver.argumentAs(expr.unit, source, `${JVM_PRIMITIVES}.Elements`) ?? UNKNOWN;
}

/** A comprehension is taken to give its first source's kind of container. */
function yielded(resolver: Resolver, expr: Expr): Type {
  const source = resolver.valueFrom(operand(expr));
  const held = source.tag === 'instance' ? source.decl.typeParameters.at(-1) : undefined;
  if (source.tag !== 'instance' || !held) return UNKNOWN;
  return instance(source.decl, new Map(source.bindings).set(held, resolver.valueFrom(operand(expr, 1))));
}

/** `name[T]` without arguments: a method's result, or that of an object's `apply`. */
function instantiated(resolver: Resolver, expr: Expr): Type {
  const written = resolver.evaluate(operand(expr));
  if (written.tag !== 'named') return written.tag === 'external' ? { ...written, isOpaque: true } : UNKNOWN;
  const method = written.decls.some(isFunction)
    ? written
    : resolver.findMember(resolver.asValue(written), APPLY, Space.Callable, expr.unit);
  const decl = method?.tag === 'named' ? method.decls.find((one) => one.has(DeclFlag.AutoCall)) : undefined;
  if (!decl || method?.tag !== 'named') return method ?? UNKNOWN;
  return resolver.resultOfNamed(
    named([decl], bind(decl, written.typeArguments ?? [], method.bindings), method.receiver),
  );
}

export const operators = {
  'first word': firstWord,
  imported,
  matched,
  extracted,
  yield: yielded,
  instantiated,
  /** Holds parts that are only walked for their references. */
  unknown: () => UNKNOWN,
  /** Holds a call with the arguments of a further parameter list. */
  'next list': () => UNKNOWN,
  overloadable: (resolver, expr) => overloadable(resolver, JVM, expr),
  part: (resolver, expr) => partOf(resolver, resolver.valueFrom(operand(expr)), Number(operand(expr, 1).text)),
  result: (resolver, expr) => resolver.typeOfDecl(operand(expr).decl as Decl),
  applied: (resolver, expr) => appliedHolder(resolver, operand(expr)) ?? NOTHING,
  // Cases that stand for a function of several parameters match a tuple of them.
  subject(resolver, expr) {
    const expected = expr.decl && resolver.expectedSignature(expr.decl);
    const items = expected ? paramsOf(resolver, expected) : [];
    return items.length > 1 ? { tag: 'tuple', items, whole: UNKNOWN } : resolver.evaluate(operand(expr));
  },
} satisfies Rules['operators'];
export type Operator = keyof typeof operators;
