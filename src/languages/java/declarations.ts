// Types and their members.
import type { SyntaxNode } from '../../extract/syntax.js';
import type { Site } from '../../facts/builder.js';
import { apply, declared, typed } from '../../facts/expressions.js';
import {
  DeclFlag,
  type DeclKind,
  type Draft,
  type Expr,
  isClassLike,
  isFunction,
  ParamFlag,
  Space,
} from '../../facts/vocabulary.js';
import { FINAL, TYPE_PRIVATE } from '../managed/flags.js';
import { declareEnumMembers, decorate, twinOf, type Walk } from '../managed/walk.js';
import { lowerAnnotations, lowerArguments, lowerExpression } from './expressions.js';
import { arrayOf, lowerType, lowerTypeParameters, primitive } from './types.js';

export const TYPE_KINDS = new Map<string, DeclKind>([
  ['class_declaration', 'class'],
  ['record_declaration', 'class'],
  ['interface_declaration', 'interface'],
  ['annotation_type_declaration', 'interface'],
  ['enum_declaration', 'enum'],
]);

function flagsOf(walk: Walk, node: SyntaxNode): number {
  const modifiers = node.find('modifiers');
  const has = (word: string): boolean => modifiers?.has(word) ?? false;
  const isOpen = has('public') || has('protected') || (walk.facts.scope.kind === 'interface' && !has('private'));
  return (
    (isOpen ? 0 : DeclFlag.Private) |
    (has('private') ? TYPE_PRIVATE : 0) |
    (has('static') ? DeclFlag.Static : 0) |
    (has('abstract') ? DeclFlag.Abstract : 0) |
    (has('final') ? FINAL : 0)
  );
}

function siteOf(name: SyntaxNode, node: SyntaxNode): Site {
  return { name, whole: node, headEnd: node.get('body')?.start ?? node.end };
}

export function lowerParameters(walk: Walk, owner: Draft, list: SyntaxNode | undefined): void {
  for (const node of list?.children ?? []) {
    if (node.type === 'receiver_parameter') continue;
    lowerAnnotations(walk, node);
    const isRest = node.type === 'spread_parameter';
    const name = node.type === 'identifier' ? node : (node.find('variable_declarator') ?? node).get('name');
    const written = isRest ? node.children.find((child) => child.type !== 'modifiers') : node.get('type');
    const type =
      written && written.text !== 'var' ? arrayOf(walk, lowerType(walk, written), [node.get('dimensions')]) : undefined;
    walk.addParam(owner, { name: name?.text ?? '', type, flags: isRest ? ParamFlag.Rest : 0 });
  }
}

function lowerMethod(walk: Walk, node: SyntaxNode, name: SyntaxNode): void {
  const { facts } = walk;
  const body = node.get('body');
  const result = node.get('type');
  const kind = !result ? 'constructor' : isClassLike(facts.scope) ? 'method' : 'function';
  const isAbstract = !body && !node.find('modifiers')?.has('native');
  const flags = flagsOf(walk, node) | (isAbstract ? DeclFlag.Abstract : 0);
  const decl = facts.declare(kind, name.text, { site: siteOf(name, node), flags });
  facts.within(decl, () => {
    decorate(decl, lowerAnnotations(walk, node));
    lowerTypeParameters(walk, decl, node);
    decl.type = result && arrayOf(walk, lowerType(walk, result), [node.get('dimensions')]);
    // A compact constructor has its record's parameters.
    const header = node.type === 'compact_constructor_declaration' ? node.parent?.parent : node;
    lowerParameters(walk, decl, header?.get('parameters'));
    for (const type of node.find('throws')?.children ?? []) lowerType(walk, type);
    walk.returning(decl, () => lowerExpression(walk, body ?? node.get('value')));
  });
}

function lowerFields(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const flags = flagsOf(walk, node) | (node.type === 'constant_declaration' ? DeclFlag.Static | FINAL : 0);
  const kind = flags & DeclFlag.Static && flags & FINAL ? 'constant' : 'property';
  let shared: { type: Expr; decorators: Expr[] } | undefined;
  for (const declarator of node.all('declarator')) {
    const name = declarator.get('name') ?? declarator;
    const decl = facts.declare(kind, name.text, { site: { name, whole: node, headEnd: name.end }, flags });
    facts.within(decl, () => {
      shared ??= { decorators: lowerAnnotations(walk, node), type: lowerType(walk, node.get('type')) };
      decorate(decl, shared.decorators);
      decl.type = arrayOf(walk, shared.type, [declarator.get('dimensions')]);
      const value = declarator.get('value');
      decl.value = value && lowerExpression(walk, value, typed(decl.type));
    });
  }
}

function lowerBody(walk: Walk, type: Draft, body: SyntaxNode | undefined): void {
  const { facts } = walk;
  facts.within(type, () => {
    // A field hides a local of the function around its class.
    for (const declarator of body?.filter('field_declaration').flatMap((field) => field.all('declarator')) ?? []) {
      const name = declarator.get('name')?.text ?? '';
      if (facts.locals.find(name)) facts.locals.bind(name, facts.name(name, Space.Variable));
    }
    for (const node of body?.children ?? []) lowerMember(walk, node);
  });
}

export function lowerAnonymousClass(walk: Walk, base: Expr, body: SyntaxNode): Draft {
  const type = walk.facts.anonymous('class');
  type.flags = DeclFlag.Private;
  type.supers.push(base);
  lowerBody(walk, type, body);
  return type;
}

function lowerEnumConstant(walk: Walk, node: SyntaxNode, name: SyntaxNode): void {
  const { facts } = walk;
  const type = declared(facts.scope);
  const decl = facts.declare('enum_member', name.text, { site: siteOf(name, node), flags: DeclFlag.Static });
  decl.type = type;
  facts.within(decl, () => {
    decorate(decl, lowerAnnotations(walk, node));
    const [list, body] = [node.get('arguments'), node.get('body')];
    if (list) facts.use('call', lowerArguments(walk, facts.construct(type), list), name);
    if (body) lowerAnonymousClass(walk, type, body);
  });
}

/** A record's components are its fields, and its accessors and constructor where it does not write those out. */
function lowerComponents(walk: Walk, record: Draft, list: SyntaxNode): void {
  const { facts } = walk;
  const written = [...record.members];
  const canonical = facts.anonymous('constructor');
  canonical.name = record.name;
  facts.within(canonical, () => lowerParameters(walk, canonical, list));
  const nodes = list.children.filter((node) => node.type !== 'receiver_parameter');
  for (const [i, { name, type, flags }] of canonical.params.entries()) {
    const node = nodes[i] ?? list;
    const field = facts.declare('property', name, { site: { name: node.get('name') ?? node, whole: node } });
    field.type = type && flags & ParamFlag.Rest ? apply(primitive(walk, 'array'), [type]) : type;
    if (!written.some((decl) => decl.kind === 'method' && decl.name === name && decl.params.length === 0))
      record.members.push(twinOf(field, 'method'));
  }
  // Of two constructors with the same parameters the first is chosen, which is the written one.
  record.members.push(canonical);
}

function lowerTypeDeclaration(walk: Walk, node: SyntaxNode, name: SyntaxNode, kind: DeclKind): void {
  const { facts } = walk;
  const decl = facts.declare(kind, name.text, { site: siteOf(name, node), flags: flagsOf(walk, node) });
  if (decl.parent && isFunction(decl.parent)) walk.bindType(name.text, declared(decl));
  facts.heading(decl, () => {
    decorate(decl, lowerAnnotations(walk, node));
    lowerTypeParameters(walk, decl, node);
    const extended = (node.get('superclass') ?? node.find('extends_interfaces')?.first)?.children ?? [];
    for (const type of extended) decl.supers.push(lowerType(walk, type, 'extends'));
    for (const type of node.get('interfaces')?.first?.children ?? [])
      decl.supers.push(lowerType(walk, type, 'implements'));
    for (const type of node.get('permits')?.first?.children ?? []) lowerType(walk, type);
    // `super` means the first supertype, which is never an interface.
    if (kind === 'class' && extended.length === 0 && decl.supers.length > 0)
      decl.supers.unshift(walk.builtin('java.lang', 'Object'));
  });
  lowerBody(walk, decl, node.get('body'));
  const components = node.get('parameters');
  if (components) facts.within(decl, () => lowerComponents(walk, decl, components));
  if (kind === 'enum') declareEnumMembers(walk, decl);
}

export function lowerMember(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const name = node.get('name');
  const kind = TYPE_KINDS.get(node.type);
  if (kind && name) lowerTypeDeclaration(walk, node, name, kind);
  else if (node.type === 'enum_constant' && name) lowerEnumConstant(walk, node, name);
  else if (/(method|constructor|element)_declaration$/.test(node.type) && name) lowerMethod(walk, node, name);
  else if (node.type === 'field_declaration' || node.type === 'constant_declaration') lowerFields(walk, node);
  else if (node.type === 'enum_body_declarations' || node.type === 'ERROR')
    for (const child of node.children) lowerMember(walk, child);
  else if (node.type !== 'module_declaration')
    facts.within(facts.anonymous('lambda'), () => lowerExpression(walk, node));
}
