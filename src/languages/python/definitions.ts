// Functions and classes.
import type { SyntaxNode } from '../../extract/syntax.js';
import type { Site } from '../../facts/builder.js';
import { declared, lastName, param, self } from '../../facts/expressions.js';
import { DeclFlag, type DeclKind, type Draft, type Expr, ParamFlag } from '../../facts/vocabulary.js';
import { lowerAnnotation, lowerExpression } from './expressions.js';
import { PROTOCOLS_KEY, protocolKey } from './flags.js';
import { noteTableKeyword } from './libraries/sqlmodel.js';
import { lowerBlock } from './statements.js';
import { lastWord, privacyOf, stringOf, type Walk } from './walk.js';

const PROPERTY_DECORATORS = /^(\w*property|setter|getter|deleter|reify|cached_attribute)$/;
const IMPLICIT_CLASS_METHODS = new Set(['__new__', '__init_subclass__', '__class_getitem__']);

function siteOf(name: SyntaxNode, node: SyntaxNode, whole: SyntaxNode): Site {
  const body = node.get('body');
  const headEnd = (node.get('return_type') ?? node.get('parameters') ?? node.get('superclasses') ?? name).end;
  return { name, whole, headEnd, doc: stringOf(body?.first?.first) ?? '' };
}

function declare(walk: Walk, kind: DeclKind, name: string, flags: number, site?: Site): Draft {
  const decl = walk.facts.declare(kind, name, { site, flags: flags | privacyOf(name), local: !walk.container });
  return walk.container ? walk.remember(decl) : decl;
}

function lowerTypeParameters(walk: Walk, owner: Draft, list: SyntaxNode | undefined): void {
  for (const { first } of list?.children ?? []) {
    const isBounded = first?.type === 'constrained_type';
    const parameter = walk.facts.typeParameter(
      owner,
      (isBounded ? first.first : first)?.text.replace(/^\*+/, '') ?? '',
    );
    if (isBounded) parameter.supers.push(lowerAnnotation(walk, first.last));
  }
}

/** Lowers the parameters, and gives the name to which each is bound. `receiver` takes the first. */
function lowerParameters(walk: Walk, owner: Draft, list: SyntaxNode | undefined, receiver?: Expr): Map<string, Expr> {
  const bound = new Map<string, Expr>();
  let labelOnly = 0;
  for (const node of list?.children ?? []) {
    const pattern = node.get('name') ?? (node.type === 'typed_parameter' ? node.first : node);
    if (node.type === 'keyword_separator') labelOnly = ParamFlag.LabelOnly;
    if (!pattern || node.type.endsWith('separator')) continue;
    const isRest = pattern.type.endsWith('splat_pattern');
    const name = (isRest ? pattern.first : pattern)?.text ?? '';
    const [written, fallback] = [node.get('type'), node.get('value')];
    const type = written && lowerAnnotation(walk, written);
    const value = fallback && lowerExpression(walk, fallback);
    if (receiver && bound.size === 0 && !isRest) {
      bound.set(name, receiver);
      continue;
    }
    if (pattern.type === 'dictionary_splat_pattern') labelOnly = ParamFlag.LabelOnly;
    const flags = labelOnly | (isRest ? ParamFlag.Rest : 0) | (value ? ParamFlag.Optional : 0);
    bound.set(name, param(owner, owner.params.push({ name, flags, type, value }) - 1));
    if (isRest) labelOnly = ParamFlag.LabelOnly;
  }
  return bound;
}

function lowerBody(
  walk: Walk,
  code: Draft,
  body: SyntaxNode | undefined,
  bound: Map<string, Expr>,
  method: Walk['method'],
): void {
  const { facts, container, globals, annotated, deferred, method: outerMethod } = walk;
  Object.assign(walk, {
    container: undefined,
    globals: new Set(),
    annotated: new Set(),
    deferred: [],
    method: method ?? outerMethod,
  });
  facts.within(code, () => {
    for (const [name, value] of bound) facts.locals.bind(name, value);
    lowerBlock(walk, body);
    walk.runDeferred();
  });
  Object.assign(walk, { container, globals, annotated, deferred, method: outerMethod });
}

function lowerFunction(walk: Walk, node: SyntaxNode, name: SyntaxNode, whole: SyntaxNode, words: string[]): Draft {
  const { facts, container } = walk;
  const owner = container?.kind === 'class' ? container : undefined;
  const isProperty = owner !== undefined && words.some((word) => PROPERTY_DECORATORS.test(word));
  const isClassMethod =
    words.includes('classmethod') || words.includes('classproperty') || IMPLICIT_CLASS_METHODS.has(name.text);
  const isStatic = isClassMethod || words.includes('staticmethod');
  const isOverload = words.includes('overload');
  const flags =
    (owner && isStatic ? DeclFlag.Static : 0) |
    (isOverload || words.includes('abstractmethod') ? DeclFlag.Abstract : 0);
  const kind = isProperty ? 'property' : !owner ? 'function' : name.text === '__init__' ? 'constructor' : 'method';

  // Overloads share the symbol of their implementation, and a setter that of its property.
  const earlier = container && walk.memberNamed(container, name.text);
  const isAccessor = earlier?.kind === 'property' && (words.includes('setter') || words.includes('deleter'));
  const decl = isAccessor ? earlier : declare(walk, kind, name.text, flags);
  const follows = earlier?.kind === kind && earlier.decorators.some((decorator) => lastName(decorator) === 'overload');
  if (follows) decl.symbol = earlier.symbol;
  if (!isAccessor && !(follows && isOverload)) facts.makeSymbol(decl, siteOf(name, node, whole));

  const code = isProperty ? facts.within(decl, () => facts.anonymous('lambda')) : decl;
  if (isProperty && !isAccessor) decl.value = facts.call(declared(code));
  code.flags |= DeclFlag.Flow | (node.has('async') ? DeclFlag.Async : 0);
  const receiver = owner && !words.includes('staticmethod') ? self(owner, isClassMethod) : undefined;
  const inCode = <T>(run: () => T): T => (code === decl ? run() : facts.within(decl, run));
  const bound = inCode(() =>
    facts.within(code, () => {
      lowerTypeParameters(walk, code, node.get('type_parameters'));
      const result = node.get('return_type');
      code.type = result && lowerAnnotation(walk, result);
      return lowerParameters(walk, code, node.get('parameters'), receiver);
    }),
  );
  walk.deferred.push(() =>
    inCode(() => lowerBody(walk, code, node.get('body'), bound, owner && receiver && { owner, receiver })),
  );
  return decl;
}

/** The type variables in a class's bases are its parameters, in order of first appearance. */
function adoptTypeVariables(walk: Walk, decl: Draft, base: Expr): void {
  for (const argument of base.kind === 'apply' ? base.operands.slice(1) : []) {
    const variable = argument.kind === 'name' ? walk.memberNamed(walk.facts.file, argument.text) : undefined;
    if (variable?.kind === 'typeParameter' && !decl.typeParameters.includes(variable))
      decl.typeParameters.push(variable);
    adoptTypeVariables(walk, decl, argument);
  }
}

function publishProtocol({ facts }: Walk, protocol: Draft): void {
  facts.publish(PROTOCOLS_KEY);
  for (const member of protocol.members) if (member.kind === 'method') facts.publish(protocolKey(member.name), member);
}

function lowerClass(walk: Walk, node: SyntaxNode, name: SyntaxNode, whole: SyntaxNode): Draft {
  const { facts, container } = walk;
  // A class may take the name of its own base.
  const shadowed = container ? undefined : facts.locals.find(name.text);
  const decl = declare(walk, 'class', name.text, 0, siteOf(name, node, whole));
  facts.within(decl, () => {
    if (shadowed) facts.locals.bind(name.text, shadowed);
    lowerTypeParameters(walk, decl, node.get('type_parameters'));
    for (const base of node.get('superclasses')?.children ?? []) {
      noteTableKeyword(facts, decl, base);
      if (base.type === 'keyword_argument') lowerExpression(walk, base);
      else if (!/^((typing|t|abc)\.)?(object|ABC)$/.test(base.text))
        decl.supers.push(lowerAnnotation(walk, base, 'extends'));
    }
  });
  const isMarker = (base: Expr): boolean => lastName(base) === 'Generic' || lastName(base) === 'Protocol';
  for (const base of [...decl.supers.filter(isMarker), ...decl.supers]) adoptTypeVariables(walk, decl, base);
  if (decl.supers.some((base) => lastName(base) === 'Protocol')) decl.flags |= DeclFlag.Structural;
  decl.supers = decl.supers.filter((base) => !isMarker(base));
  walk.container = decl;
  facts.within(decl, () => lowerBlock(walk, node.get('body')));
  walk.container = container;
  if (decl.has(DeclFlag.Structural)) publishProtocol(walk, decl);
  return decl;
}

export function lowerDefinition(walk: Walk, whole: SyntaxNode): void {
  const node = whole.get('definition') ?? whole;
  const name = node.get('name');
  if (!name) return;
  const written = whole.filter('decorator').map((decorator) => decorator.first);
  // Decorators are evaluated before the name is bound, but belong to what they decorate.
  const { references } = walk.facts;
  const first = references.length;
  const decorators = written.map((decorator) => lowerExpression(walk, decorator));
  const uses = references.slice(first);
  const decl =
    node.type === 'class_definition'
      ? lowerClass(walk, node, name, whole)
      : lowerFunction(walk, node, name, whole, written.map(lastWord));
  decl.decorators.push(...decorators);
  for (const use of uses) use.from = decl.symbol;
}

export function lowerLambda(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const { facts, container } = walk;
  const lambda = facts.anonymous('lambda');
  lambda.context = context;
  facts.within(lambda, () => {
    for (const [name, value] of lowerParameters(walk, lambda, node.get('parameters'))) facts.locals.bind(name, value);
    walk.container = undefined;
    facts.returns(lowerExpression(walk, node.get('body')), lambda);
    walk.container = container;
  });
  return declared(lambda);
}

/** `type Pair[T] = tuple[T, T]`. */
export function lowerTypeAlias(walk: Walk, node: SyntaxNode): void {
  const head = node.first?.first;
  const name = head?.type === 'generic_type' ? head.first : head;
  if (!name) return;
  const decl = declare(walk, 'type', name.text, 0, { name, whole: node, headEnd: node.end });
  walk.facts.within(decl, () => {
    lowerTypeParameters(walk, decl, head?.find('type_parameter'));
    decl.type = lowerAnnotation(walk, node.last);
  });
}
