// Namespaces, `using` directives and types.

import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, declared, member, param, string, superOf } from '../../facts/expressions.js';
import { DeclFlag, type DeclKind, type Draft, type Expr, Space } from '../../facts/vocabulary.js';
import { FINAL } from '../managed/flags.js';
import { decorate, type Walk } from '../managed/walk.js';
import { lowerArguments, lowerAttributes } from './expressions.js';
import { GLOBAL_USINGS_KEY, INVOKE } from './flags.js';
import { flagsOf, lowerMember, lowerParameters, siteOf, unconditional } from './members.js';
import type { Operator } from './rules.js';
import { lowerStatements } from './statements.js';
import { lowerType, lowerTypeParameters, typeArgumentsIn, wordIn } from './types.js';

const TYPE_KINDS = new Map<string, DeclKind>([
  ['class_declaration', 'class'],
  ['record_declaration', 'class'],
  ['delegate_declaration', 'class'],
  ['struct_declaration', 'struct'],
  ['interface_declaration', 'interface'],
  ['enum_declaration', 'enum'],
]);

/** A name in a `using` directive, which does not see the other directives. */
function usedName(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const [word, qualifier] = [wordIn(node).text, node.get('qualifier')];
  const outer = node.get('alias') ? facts.packageNamed('') : qualifier && usedName(walk, qualifier);
  const name = outer ? member(outer, word, Space.Type) : facts.operator<Operator>('outer name', string(word));
  return apply(name, typeArgumentsIn(walk, node));
}

function lowerUsing(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const [name, written] = [node.get('name'), node.last];
  if (!written) return;
  const isName = /name$|identifier/.test(written.type);
  const target = isName ? usedName(walk, written) : lowerType(walk, written);
  if (isName && (name || node.has('static'))) facts.use('import', target, wordIn(written));
  const bring = (): void => {
    if (!name || name === written) walk.open(target);
    else if (isName && target.kind !== 'apply') facts.alias(name.text, target);
    else facts.declare('type', name.text, { flags: DeclFlag.Hidden }).type = target;
  };
  if (!node.has('global')) bring();
  else {
    const holder = facts.anonymous('object');
    facts.publish(GLOBAL_USINGS_KEY, holder);
    facts.within(holder, bring);
  }
}

/** Each part of a dotted name is a scope of its own. */
function lowerNamespace(walk: Walk, node: SyntaxNode, body: readonly SyntaxNode[]): void {
  const { facts } = walk;
  let scope = facts.scope;
  for (const part of node.get('name')?.text.match(/[^.\s]+/g) ?? [])
    scope = facts.within(scope, () => facts.package(scope.name ? `${scope.name}.${part}` : part));
  facts.within(scope, () => lowerMembers(walk, body));
}

function lowerBases(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const bases = node.find('base_list')?.children.filter((base) => base.type !== 'argument_list') ?? [];
  for (const [i, base] of decl.kind === 'enum' ? [] : bases.entries()) {
    const type = base.get('type') ?? base;
    // Syntax does not tell a base class from an interface; convention does.
    const isInterface = i > 0 || decl.kind === 'struct' || /^I[A-Z]/.test(wordIn(type).text);
    decl.supers.push(lowerType(walk, type, isInterface && decl.kind !== 'interface' ? 'implements' : 'extends'));
  }
  if (decl.kind === 'enum') decl.supers.push(walk.builtin('System', 'Enum'));
}

/** Its parameters are a record's properties, and are in sight throughout any other type. */
function lowerPrimaryConstructor(walk: Walk, type: Draft, node: SyntaxNode, list: SyntaxNode): void {
  const { facts } = walk;
  const decl = facts.declare('constructor', type.name);
  const base = node.find('base_list');
  facts.within(decl, () => {
    lowerParameters(walk, decl, list);
    const args = base?.find('argument_list') ?? base?.first?.find('argument_list');
    if (args) facts.use('call', lowerArguments(walk, facts.call(superOf(type)), args), args);
  });
  const names = list.children.flatMap((child) => (child.field === 'name' ? child : (child.get('name') ?? [])));
  for (const [i, name] of names.entries()) {
    if (node.type !== 'record_declaration') facts.locals.bind(name.text, param(decl, i));
    else facts.declare('property', name.text, { site: { name, whole: name } }).value = param(decl, i);
  }
}

function lowerDelegate(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  const method = facts.declare('method', INVOKE);
  decl.flags |= FINAL;
  decl.supers.push(walk.builtin('System', 'Delegate'));
  facts.within(method, () => {
    method.type = lowerType(walk, node.get('type'));
    lowerParameters(walk, method, node.get('parameters'));
  });
}

function lowerTypeDeclaration(walk: Walk, node: SyntaxNode, name: SyntaxNode, written: DeclKind): void {
  const { facts } = walk;
  const kind = node.has('struct') ? 'struct' : written;
  const flags = flagsOf(walk, node) | (kind === 'struct' || kind === 'enum' ? FINAL : 0);
  const decl = facts.declare(kind, name.text, { site: siteOf(walk, name, node), flags });
  facts.heading(decl, () => {
    decorate(decl, lowerAttributes(walk, node));
    lowerTypeParameters(walk, decl, node);
    lowerBases(walk, decl, node);
  });
  facts.within(decl, () => {
    const list = node.find('parameter_list');
    if (node.type === 'delegate_declaration') lowerDelegate(walk, decl, node);
    else if (list) lowerPrimaryConstructor(walk, decl, node, list);
    lowerMembers(walk, node.get('body')?.children ?? []);
    // A struct can always be made without arguments.
    if (kind === 'struct' && decl.members.some((inner) => inner.kind === 'constructor'))
      facts.declare('constructor', decl.name, { flags: DeclFlag.Private });
  });
  if (kind === 'enum') for (const constant of decl.members) constant.type = declared(decl);
}

export function lowerMembers(walk: Walk, written: readonly SyntaxNode[]): void {
  const { facts } = walk;
  const nodes = unconditional(written);
  const statements: SyntaxNode[] = [];
  for (const [i, node] of nodes.entries()) {
    const [kind, name] = [TYPE_KINDS.get(node.type), node.get('name')];
    if (kind && name) lowerTypeDeclaration(walk, node, name, kind);
    else if (node.type === 'using_directive') lowerUsing(walk, node);
    else if (node.type === 'namespace_declaration') lowerNamespace(walk, node, node.get('body')?.children ?? []);
    else if (node.type === 'file_scoped_namespace_declaration' && !facts.scope.name) {
      lowerNamespace(walk, node, nodes.slice(i + 1));
      break;
    } else if (node.type === 'global_statement') statements.push(...node.children);
    else if (node.type === 'ERROR' || node.type === 'declaration_list') lowerMembers(walk, node.children);
    else if (!lowerMember(walk, node)) statements.push(node);
  }
  if (statements.length > 0) facts.within(facts.anonymous('lambda'), () => lowerStatements(walk, statements));
}
