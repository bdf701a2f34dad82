// Methods, properties, fields and their like.

import type { SyntaxNode } from '../../extract/syntax.js';
import type { Site } from '../../facts/builder.js';
import { awaited, local, superOf, typed } from '../../facts/expressions.js';
import { DeclFlag, type DeclKind, type Draft, type Expr, ParamFlag, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { FINAL, OVERRIDE, TYPE_PRIVATE } from '../managed/flags.js';
import { decorate, ownConstructor, twinOf, type Walk } from '../managed/walk.js';
import { lowerArguments, lowerAttributes, lowerExpression } from './expressions.js';
import { EXPLICIT, extensionMemberKey, INDEXER, REST_SPAN } from './flags.js';
import { lowerType, lowerTypeParameters, writtenType } from './types.js';

const MODIFIER_FLAGS = new Map([
  ['static', DeclFlag.Static],
  ['const', DeclFlag.Static],
  ['abstract', DeclFlag.Abstract],
  ['partial', DeclFlag.Partial],
  ['sealed', FINAL],
  ['override', OVERRIDE],
  ['file', DeclFlag.Hidden],
]);

export const hasModifier = (node: SyntaxNode, word: string): boolean =>
  node.children.some((child) => child.type === 'modifier' && child.text === word);

/** The nodes, with those of every branch of `#if` in its place, and without other directives. */
export function unconditional(nodes: readonly SyntaxNode[]): readonly SyntaxNode[] {
  if (!nodes.some((node) => node.type.startsWith('preproc_'))) return nodes;
  return nodes.flatMap((node) => {
    if (!node.type.startsWith('preproc_')) return [node];
    const isBranch = /^preproc_(if|elif|else)/.test(node.type);
    return isBranch ? unconditional(node.children.filter((child) => child.field !== 'condition')) : [];
  });
}

export function flagsOf(walk: Walk, node: SyntaxNode): number {
  const words = node.filter('modifier').map((modifier) => modifier.text);
  const flags = words.reduce((all, word) => all | (MODIFIER_FLAGS.get(word) ?? 0), 0);
  if (node.find('explicit_interface_specifier')) return flags | EXPLICIT;
  const { kind } = walk.facts.scope;
  const isOpenByDefault = (kind === 'interface' || kind === 'enum') && !words.includes('private');
  if (isOpenByDefault || words.includes('public') || words.includes('protected')) return flags;
  return flags | DeclFlag.Private | (words.includes('internal') || kind === 'package' ? 0 : TYPE_PRIVATE);
}

export function siteOf(walk: Walk, name: SyntaxNode, node: SyntaxNode): Site {
  const rest = node.find('constructor_initializer') ?? node.get('body') ?? node.get('accessors') ?? node.get('value');
  const comment = walk.facts.source.commentAbove(node.start).slice(0, 2000);
  const summary =
    /<summary>([\s\S]*?)(<\/summary>|$)/.exec(comment)?.[1] ?? (comment.includes('/// <') ? '' : undefined);
  const doc = summary?.replace(/<\w+ \w+="([^"]*)"\s*\/>/g, '$1').replace(/\/\/\/|<[^<>]*>/g, '');
  return { name, whole: node, headEnd: rest?.start ?? node.end, doc };
}

export function lowerParameters(walk: Walk, owner: Draft, list: SyntaxNode | undefined): void {
  for (const node of list?.children ?? []) {
    if (node.type === 'parameter') {
      lowerAttributes(walk, node);
      const type = writtenType(walk, node.get('type'));
      const value = node.has('=') ? lowerExpression(walk, node.last) : undefined;
      walk.addParam(owner, { name: node.get('name')?.text ?? '', type, value, flags: value ? ParamFlag.Optional : 0 });
    } else if (node.field === 'name') {
      // The grammar gives `params` no node of its own.
      const written = list?.get('type');
      const whole = written?.type === 'nullable_type' ? written.get('type') : written;
      const flags = ParamFlag.Rest | (/^[\w.]*Span</.test(whole?.text ?? '') ? REST_SPAN : 0);
      walk.addParam(owner, { name: node.text, type: lowerType(walk, whole).operands[1] ?? UNKNOWN_EXPR, flags });
    }
  }
}

function lowerCode(walk: Walk, code: Draft, node: SyntaxNode, body: SyntaxNode | undefined): void {
  walk.returning(code, () => {
    if (walk.expectedResult && hasModifier(node, 'async')) walk.expectedResult = awaited(walk.expectedResult);
    lowerExpression(walk, body, walk.expectedResult);
  });
}

/** Publishes `decl` as a member of `owner`, for the files that use its class's namespace. */
function extend(walk: Walk, decl: Draft, owner: Expr | undefined): Draft {
  const twin = twinOf(decl);
  twin.owner = owner ?? UNKNOWN_EXPR;
  walk.facts.publish(extensionMemberKey(decl.name), twin);
  return twin;
}

/** The signature and the body of a method or of a local function. */
export function lowerFunction(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const { facts, type } = walk;
  const list = node.get('parameters');
  facts.within(decl, () => {
    decorate(decl, lowerAttributes(walk, node));
    lowerTypeParameters(walk, decl, node);
    decl.type = writtenType(walk, node.get('returns') ?? node.get('type'));
    lowerType(walk, node.find('explicit_interface_specifier')?.first);
    lowerParameters(walk, decl, list);
    const initializer = node.find('constructor_initializer');
    if (initializer && type) {
      const call = facts.call(initializer.has('this') ? ownConstructor(type) : superOf(type));
      facts.use('call', lowerArguments(walk, call, initializer.first), initializer.tokens.at(-1) ?? initializer);
    }
    for (const part of unconditional(node.children))
      if (part.field === 'body' || part.field === 'value') lowerCode(walk, decl, node, part);
    lowerAccessors(walk, decl, node);
  });
  if (list?.first && hasModifier(list.first, 'this'))
    extend(walk, decl, decl.params[0]?.type).params = decl.params.slice(1);
}

function lowerAccessors(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  for (const accessor of node.get('accessors')?.children ?? []) {
    const body = accessor.get('body');
    if (!body) continue;
    const code = facts.anonymous('lambda');
    code.type = decl.type;
    facts.within(code, () => {
      if (accessor.get('name')?.text !== 'get')
        facts.locals.bind('value', local('value', typed(decl.type ?? UNKNOWN_EXPR)));
      lowerCode(walk, code, accessor, body);
    });
  }
}

function lowerMethod(walk: Walk, node: SyntaxNode, kind: 'method' | 'constructor', name: string, at: SyntaxNode): void {
  const hasBody = node.get('body') ?? node.get('value') ?? node.get('accessors');
  const flags = flagsOf(walk, node) | (hasBody || hasModifier(node, 'extern') ? 0 : DeclFlag.Abstract);
  // A static constructor is never what `new` runs.
  const isInitializer = kind === 'constructor' && (flags & DeclFlag.Static) !== 0;
  const options = { site: siteOf(walk, at, node), flags, symbolKind: kind };
  const decl = walk.facts.declare(isInitializer ? 'method' : kind, name, options);
  if (isInitializer) decl.parent?.members.pop();
  lowerFunction(walk, decl, node);
}

function lowerProperty(walk: Walk, node: SyntaxNode, name: SyntaxNode, kind: DeclKind): void {
  const { facts } = walk;
  const flags = flagsOf(walk, node) | (kind === 'enum_member' ? DeclFlag.Static : 0);
  const decl = facts.declare(kind, name.text, { site: siteOf(walk, name, node), flags });
  if (facts.scope.kind === 'interface') decl.flags |= DeclFlag.Abstract;
  facts.within(decl, () => {
    decorate(decl, lowerAttributes(walk, node));
    decl.type = writtenType(walk, node.get('type'));
    lowerAccessors(walk, decl, node);
    const value = node.get('value');
    decl.value = value && lowerExpression(walk, value, decl.type && typed(decl.type));
  });
}

function lowerFields(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const variables = node.find('variable_declaration');
  const isFixed = hasModifier(node, 'const') || (hasModifier(node, 'static') && hasModifier(node, 'readonly'));
  let shared: { type: Expr; decorators: Expr[] } | undefined;
  for (const declarator of variables?.filter('variable_declarator') ?? []) {
    const name = declarator.get('name') ?? declarator;
    const site = { ...siteOf(walk, name, node), headEnd: name.end };
    const decl = facts.declare(isFixed ? 'constant' : 'property', name.text, { site, flags: flagsOf(walk, node) });
    facts.within(decl, () => {
      shared ??= { decorators: lowerAttributes(walk, node), type: lowerType(walk, variables?.get('type')) };
      decorate(decl, shared.decorators);
      decl.type = shared.type;
      if (declarator.has('=')) decl.value = lowerExpression(walk, declarator.last, typed(shared.type));
    });
  }
}

/** `extension(Receiver name) { … }`. */
function lowerExtensionBlock(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const block = facts.anonymous('object');
  const receiver = node.find('receiver_parameter');
  facts.within(block, () => {
    lowerTypeParameters(walk, block, node);
    const [owner, name] = [lowerType(walk, receiver?.get('type')), receiver?.get('name')?.text ?? ''];
    facts.locals.bind(name, local(name, typed(owner)));
    for (const child of node.find('extension_body')?.children ?? []) lowerMember(walk, child);
    for (const decl of block.members) extend(walk, decl, owner);
  });
}

/** False if `node` declares no member. */
export function lowerMember(walk: Walk, node: SyntaxNode): boolean {
  const name = node.get('name');
  const keyword = node.tokens.find(({ type }) => type === 'operator' || type === 'this') ?? node;
  switch (node.type) {
    case 'method_declaration':
    case 'constructor_declaration':
      if (name) lowerMethod(walk, node, node.type === 'method_declaration' ? 'method' : 'constructor', name.text, name);
      return true;
    case 'destructor_declaration':
      lowerMethod(walk, node, 'method', `~${name?.text ?? ''}`, name ?? node);
      return true;
    case 'operator_declaration':
    case 'conversion_operator_declaration':
      lowerMethod(walk, node, 'method', `operator ${(node.get('operator') ?? node.get('type'))?.text ?? ''}`, keyword);
      return true;
    case 'indexer_declaration':
      lowerMethod(walk, node, 'method', INDEXER, keyword);
      return true;
    case 'property_declaration':
    case 'event_declaration':
    case 'enum_member_declaration':
      if (name) lowerProperty(walk, node, name, node.type === 'enum_member_declaration' ? 'enum_member' : 'property');
      return true;
    case 'field_declaration':
    case 'event_field_declaration':
      lowerFields(walk, node);
      return true;
    case 'extension_declaration':
      lowerExtensionBlock(walk, node);
      return true;
    default:
      return false;
  }
}
