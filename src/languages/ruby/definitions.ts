// Classes, modules, methods, constants, and the calls that declare: `include`, `attr_reader` and their kin.

import type { SyntaxNode } from '../../extract/syntax.js';
import type { Site } from '../../facts/builder.js';
import { declared, either, index, integer, local, member, param, self, typed } from '../../facts/expressions.js';
import { memberKey } from '../../facts/published.js';
import { DeclFlag, type DeclKind, type Draft, type Expr, ParamFlag, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerConstant, lowerExpression } from './expressions.js';
import { opensClassMethods } from './libraries/active-support.js';
import { definesHelper } from './libraries/testing.js';
import { type Walk, wholeName, wordOf } from './walk.js';

/** The package that `A::B` is declared in. Without resolving `A`, it is taken to be where it is written, or around it. */
function homeOf(walk: Walk, name: SyntaxNode): Draft {
  const around = walk.type ? wholeName(walk.type).split('.') : [];
  const written = name.type === 'scope_resolution' ? (name.get('scope')?.text ?? '').split('::').filter(Boolean) : [];
  const at = name.text.startsWith('::') ? 0 : around.indexOf(written[0] ?? '');
  return walk.package([...around.slice(0, at < 0 ? undefined : at), ...written].join('.'));
}

export function declareConstant(
  walk: Walk,
  kind: DeclKind,
  written: SyntaxNode,
  whole: SyntaxNode,
  headEnd: number,
): Draft {
  const name = written.get('name') ?? written;
  const parent = homeOf(walk, written);
  const flags = kind === 'constant' ? 0 : DeclFlag.Partial;
  const decl = walk.facts.declare(kind, name.text, {
    site: { name, whole, headEnd },
    parent,
    flags,
    symbolKind: kind === 'trait' ? 'module' : undefined,
  });
  // The builder publishes only what the outermost packages hold.
  if (walk.type) walk.facts.publish(memberKey(parent.name, decl.name), decl);
  return decl;
}

export function lowerTypeBody(walk: Walk, decl: Draft, body: SyntaxNode | undefined): void {
  const { facts } = walk;
  facts.within(decl, () =>
    walk.with({ type: decl, method: undefined, isStatic: true, defaults: 0, depth: facts.locals.depth }, () =>
      lowerExpression(walk, body),
    ),
  );
  // A module is mostly opened only to hold a class; the part with methods is the one to show.
  if (!decl.members.some(({ kind }) => kind !== 'package') && decl.supers.length === 0) decl.flags |= DeclFlag.Abstract;
}

export function lowerType(walk: Walk, node: SyntaxNode): Expr {
  const [name, base] = [node.get('name'), node.get('superclass')?.first];
  if (!name) return UNKNOWN_EXPR;
  const decl = declareConstant(walk, node.type === 'module' ? 'trait' : 'class', name, node, (base ?? name).end);
  if (base) decl.supers.push(walk.facts.heading(decl, () => lowerConstant(walk, base, 'extends')));
  lowerTypeBody(walk, decl, node.get('body'));
  return declared(decl);
}

export function lowerParameters(walk: Walk, owner: Draft, list: SyntaxNode | undefined): void {
  const { locals } = walk.facts;
  for (const node of list?.children ?? []) {
    const name = (node.get('name') ?? node).text;
    if (node.type === 'block_parameter' || node.field === 'locals') {
      locals.bind(name, local(name, UNKNOWN_EXPR));
      continue;
    }
    const value = node.get('value') && lowerExpression(walk, node.get('value'));
    const isLabelled = node.type === 'keyword_parameter' || node.type === 'hash_splat_parameter';
    const flags =
      (value ? ParamFlag.Optional : 0) |
      (/splat|forward/.test(node.type) ? ParamFlag.Rest : 0) |
      (isLabelled ? ParamFlag.LabelOnly : 0);
    const bound = param(owner, owner.params.push({ name, flags, type: undefined, value }) - 1);
    if (node.type !== 'destructured_parameter') locals.bind(name, bound);
    else for (const [i, { text }] of node.children.entries()) locals.bind(text, local(text, index(bound, integer(i))));
  }
}

function declareMethod(
  walk: Walk,
  name: string,
  site: Site | undefined,
  flags: number,
  symbolKind?: 'property',
): Draft {
  const kind = !walk.type ? 'function' : name === 'initialize' && !(flags & DeclFlag.Static) ? 'constructor' : 'method';
  return walk.facts.declare(kind, name, {
    site,
    flags: flags | DeclFlag.Flow,
    parent: walk.type ?? walk.package(''),
    symbolKind,
  });
}

export function lowerCode(walk: Walk, decl: Draft, node: SyntaxNode, depth?: number): void {
  const { facts } = walk;
  facts.within(decl, () =>
    walk.with({ method: decl, isStatic: decl.has(DeclFlag.Static), depth: depth ?? facts.locals.depth }, () => {
      lowerParameters(walk, decl, node.get('parameters'));
      facts.returns(lowerExpression(walk, node.get('body')), decl);
    }),
  );
}

export function lowerMethod(walk: Walk, node: SyntaxNode): Expr {
  const [name, object] = [node.get('name'), node.get('object')];
  if (!name) return UNKNOWN_EXPR;
  const site = { name, whole: node, headEnd: node.get('parameters')?.end };
  // A method on one object, or in a block that makes an unnamed class, is no method of the class around it.
  const isForeign =
    (object && object.type !== 'self' && object.text !== walk.type?.name) ||
    (walk.method !== undefined && walk.facts.scope.kind === 'lambda');
  if (!isForeign) {
    lowerCode(walk, declareMethod(walk, name.text, site, object ? DeclFlag.Static : walk.defaults), node);
    return UNKNOWN_EXPR;
  }
  const decl = Object.assign(walk.facts.anonymous('method'), { name: name.text });
  walk.facts.makeSymbol(decl, site);
  lowerCode(walk, decl, node);
  return UNKNOWN_EXPR;
}

export function declareAlias(walk: Walk, name: SyntaxNode | undefined, original: SyntaxNode | undefined): void {
  if (!name || !original || !walk.type) return;
  const flags = walk.defaults & DeclFlag.Static;
  const target = member(self(walk.type, flags !== 0), wordOf(original) ?? original.text);
  walk.facts.declare('alias', wordOf(name) ?? name.text, { parent: walk.type, flags }).value = walk.facts.use(
    'value',
    target,
    original,
  );
}

/** Adds to what an instance variable, or a variable of the class, may hold. */
export function assignVariable(walk: Walk, name: string, value: Expr): void {
  if (!walk.type) return;
  const isStatic = walk.isStatic || name.startsWith('@@');
  const known = walk.variables.get(walk.type) ?? new Map<string, Draft>();
  const flags = DeclFlag.Flow | (isStatic ? DeclFlag.Static : 0);
  const decl = known.get(`${isStatic}${name}`) ?? walk.facts.declare('property', name, { parent: walk.type, flags });
  walk.variables.set(walk.type, known.set(`${isStatic}${name}`, decl));
  decl.value = either([
    ...(decl.value?.kind === 'either' ? decl.value.operands : decl.value ? [decl.value] : []),
    value,
  ]);
}

export function declareAttributes(walk: Walk, type: Draft, word: string, args: readonly SyntaxNode[]): void {
  for (const arg of args) {
    const name = wordOf(arg);
    if (!name) continue;
    const reader = declareMethod(
      walk,
      word.endsWith('writer') ? `${name}=` : name,
      { name: arg, whole: arg },
      walk.defaults,
      'property',
    );
    reader.value = member(self(type, reader.has(DeclFlag.Static)), `@${name}`);
    if (word.endsWith('reader')) continue;
    const writer = word.endsWith('writer') ? reader : declareMethod(walk, `${name}=`, undefined, walk.defaults);
    writer.symbol = reader.symbol;
    writer.params.push({ name, flags: 0, type: undefined, value: undefined });
    walk.facts.store(reader.value, param(writer, 0), arg);
  }
}

/** A call without a receiver in a class's body that shapes the class. False for any other. */
export function lowerDirective(
  walk: Walk,
  type: Draft,
  word: string,
  args: readonly SyntaxNode[],
  block: SyntaxNode | undefined,
): boolean {
  const { facts } = walk;
  const [first, second] = args;
  const mixIn = (how: string, target: Expr): unknown => type.opens.unshift({ target, flags: 0, names: [how] });
  if (word === 'include' || word === 'prepend' || word === 'extend') {
    for (const arg of args.toReversed()) {
      const module = arg.type === 'self' ? declared(type) : lowerConstant(walk, arg, 'implements');
      if (word === 'extend' || walk.defaults & DeclFlag.Static) mixIn('extend', module);
      else type.supers.unshift(module);
      if (word === 'prepend') mixIn(word, module);
    }
  } else if (/^attr_(reader|writer|accessor)$/.test(word)) declareAttributes(walk, type, word, args);
  else if (word === 'alias_method') declareAlias(walk, first, second);
  else if (/^(private|protected|public|module_function)$/.test(word)) {
    const defaults = (walk.defaults & DeclFlag.Static) | (word === 'private' ? DeclFlag.Private : 0);
    if (word === 'module_function') mixIn('extend', declared(type));
    if (!first) walk.defaults = defaults;
    for (const arg of args) walk.with({ defaults }, () => lowerExpression(walk, arg));
  } else if ((word === 'define_method' || definesHelper(word, facts.path)) && first && block && wordOf(first)) {
    lowerCode(
      walk,
      declareMethod(walk, wordOf(first) ?? '', { name: first, whole: block.parent ?? block }, walk.defaults),
      block,
      walk.depth,
    );
  } else if (opensClassMethods(word, type) && block)
    walk.with({ defaults: DeclFlag.Static }, () => lowerExpression(walk, block.get('body')));
  // The prelude's way of saying that a class holds values of one type, which `__element` then stands for.
  else if (word === '__holds_elements')
    facts.locals.bind('__element', typed(declared(facts.typeParameter(type, 'Element'))));
  else return false;
  return true;
}
