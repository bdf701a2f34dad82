// Items: functions, types, traits, `impl`s and modules. Those inside a function are members of it.

import type { SyntaxNode } from '../../extract/syntax.js';
import { draftOf } from '../../facts/builder.js';
import { apply, declared, labelled, lastName, local, param, self, typed } from '../../facts/expressions.js';
import type { SymbolKind } from '../../facts/graph.js';
import { joinPath } from '../../facts/published.js';
import type { Span } from '../../facts/source-text.js';
import { DeclFlag, Draft, type Expr, isClassLike, isFunction, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerAttributes, marksTest } from './attributes.js';
import { lowerExpression } from './expressions.js';
import { lowerExternCrate, lowerModuleLink, lowerUse, pathsIn } from './imports.js';
import { ANY_TYPE, ASSOCIATED, EXPORTED_MACRO, FOR_REFERENCE, macroKey } from './keys.js';
import { lowerItemMacro } from './macros.js';
import { bindPattern, partsOf } from './patterns.js';
import type { Operator } from './rules.js';
import { lowerRules, lowerTemplateItem } from './templates.js';
import { lowerBounds, lowerGenerics, lowerType, withBounds } from './types.js';
import { type Walk, wordOf } from './walk.js';

/** A node with the attributes that stand before it. */
interface Item {
  node: SyntaxNode;
  attributes: SyntaxNode[];
  whole: Span;
}

/** Enough of a constant to recognise it by. */
const SHOWN_VALUE = 80;
/** Derived traits whose methods give a value of the type. */
const DERIVED = /\b(Clone|Default)\b/g;
const BUILT_IN_OWNERS: Record<string, string> = { array_type: 'Slice', pointer_type: 'RawPointer' };

function itemsIn(nodes: readonly SyntaxNode[]): Item[] {
  const items: Item[] = [];
  let attributes: SyntaxNode[] = [];
  let start: number | undefined;
  for (const node of nodes) {
    start ??= node.start;
    if (node.type === 'attribute_item') attributes.push(node.first ?? node);
    else {
      if (node.type !== 'inner_attribute_item') items.push({ node, attributes, whole: { start, end: node.end } });
      [attributes, start] = [[], undefined];
    }
  }
  return items;
}

function declare({ facts }: Walk, kind: SymbolKind, item: Item, flags = 0, headEnd?: number): Draft {
  const { node, attributes, whole } = item;
  const { scope } = facts;
  const name = node.get('name') ?? node;
  const sharesVisibility =
    ['trait', 'enum', 'enum_member'].includes(scope.kind) || (scope.kind === 'extension' && scope.supers.length > 0);
  const isPublic = sharesVisibility || (node.find('visibility_modifier')?.text === 'pub' && !isFunction(scope));
  const decl = facts.declare(kind, wordOf(name), {
    parent: scope,
    site: name.text === '_' ? undefined : { name, whole, headEnd: headEnd ?? node.get('body')?.start ?? node.end },
    flags: flags | (isPublic ? 0 : DeclFlag.Private) | (attributes.some(marksTest) ? DeclFlag.Test : 0),
  });
  decl.decorators = lowerAttributes(facts, attributes);
  return decl;
}

/** Declares and binds the parameters of the function or the closure that is the current scope. */
export function lowerParameters(walk: Walk, list: SyntaxNode | undefined): void {
  const { facts } = walk;
  const decl = facts.scope;
  for (const written of list ? partsOf(list) : []) {
    if (written.type === 'attribute_item') continue;
    const isTyped = written.type === 'parameter';
    const pattern = isTyped ? written.get('pattern') : written;
    const type = isTyped ? withBounds(lowerType(walk, written.get('type'))) : undefined;
    if (written.type === 'self_parameter' || pattern?.type === 'self') {
      facts.locals.bind('self', local('self', typed(type ?? walk.self ?? UNKNOWN_EXPR)));
      decl.flags &= ~DeclFlag.Static;
      continue;
    }
    const name = pattern?.type === 'identifier' ? wordOf(pattern) : '';
    bindPattern(walk, pattern, param(decl, decl.params.push({ name, flags: 0, type, value: undefined }) - 1));
  }
}

function lowerFunction(walk: Walk, item: Item): void {
  const { facts } = walk;
  const { node } = item;
  const [body, result] = [node.get('body'), node.get('return_type')];
  const isMethod = facts.scope.kind === 'extension' || facts.scope.kind === 'trait';
  const flags =
    (isMethod ? DeclFlag.Static : 0) |
    (body ? 0 : DeclFlag.Abstract) |
    (node.find('function_modifiers')?.has('async') ? DeclFlag.Async : 0);
  const headEnd = (node.find('where_clause') ?? body)?.start;
  const decl = declare(walk, isMethod ? 'method' : 'function', item, flags, headEnd);
  facts.within(decl, () => {
    lowerGenerics(walk, node);
    lowerParameters(walk, node.get('parameters'));
    decl.type = result && lowerType(walk, result);
    const tail = lowerExpression(walk, body);
    if (tail !== UNKNOWN_EXPR) facts.returns(tail);
  });
}

function lowerFields(walk: Walk, body: SyntaxNode | undefined): void {
  const { facts } = walk;
  if (body?.type === 'ordered_field_declaration_list') {
    for (const [i, type] of body.all('type').entries())
      facts.declare('property', String(i), { parent: facts.scope }).type = lowerType(walk, type);
    return;
  }
  for (const item of itemsIn(body?.children ?? [])) {
    if (item.node.type !== 'field_declaration') continue;
    const field = declare(walk, 'property', item);
    field.type = facts.within(field, () => lowerType(walk, item.node.get('type')));
  }
}

function lowerData(outer: Walk, item: Item): void {
  const { facts } = outer;
  const { node } = item;
  const body = node.get('body');
  const isTuple = body?.type === 'ordered_field_declaration_list';
  const decl = declare(outer, node.type === 'enum_item' ? 'enum' : 'struct', item, 0, isTuple ? body.end : undefined);
  const walk = { ...outer, self: declared(decl) };
  for (const { text } of item.attributes.filter(({ first }) => first?.text === 'derive'))
    for (const [trait] of text.matchAll(DERIVED)) decl.supers.push(facts.name(trait, Space.Type));
  facts.within(decl, () => {
    lowerGenerics(walk, node);
    if (decl.kind === 'struct') return lowerFields(walk, body);
    for (const variant of itemsIn(body?.children ?? []).filter(({ node }) => node.type === 'enum_variant')) {
      const member = declare(walk, 'enum_member', variant, DeclFlag.Static, variant.node.end);
      member.type = walk.self;
      facts.within(member, () => {
        lowerFields(walk, variant.node.get('body'));
        lowerExpression(walk, variant.node.get('value'));
      });
    }
  });
}

/** A trait's associated types are further type parameters of it, which each `impl` supplies by name. */
function lowerTrait(outer: Walk, item: Item): void {
  const { facts } = outer;
  const { node } = item;
  const decl = declare(outer, 'trait', item);
  const associated = new Map<string, Expr>();
  const walk = { ...outer, self: self(decl), associated };
  const body = node.get('body');
  facts.within(decl, () => {
    lowerGenerics(walk, node);
    for (const type of body?.filter('associated_type') ?? []) {
      const parameter = facts.typeParameter(decl, `Self::${type.get('name')?.text}`);
      parameter.flags = ASSOCIATED;
      associated.set(type.get('name')?.text ?? '', declared(parameter));
    }
    decl.supers = lowerBounds(walk, node.get('bounds'), 'extends');
    lowerItems(walk, body?.children ?? []);
  });
}

function lowerImpl(outer: Walk, { node, attributes }: Item): void {
  const { facts } = outer;
  const written = node.get('type');
  let inner = written;
  while (inner?.type === 'reference_type' || inner?.type === 'dynamic_type') inner = inner.last;
  const base = inner?.type === 'generic_type' ? inner.first : inner;
  const word = BUILT_IN_OWNERS[inner?.type ?? ''] ?? (base?.get('name') ?? base)?.text ?? '';
  const isBlanket = node.get('type_parameters')?.children.some((parameter) => parameter.get('name')?.text === word);
  const nearby = facts.scope.members.findLast(({ name }) => name === word);
  // An `impl` is found by its type's own name, whatever this file calls it.
  const renamed = nearby?.kind === 'type' ? nearby.type : nearby?.kind === 'alias' ? nearby.value : undefined;
  const extension = facts.extension(undefined, isBlanket ? ANY_TYPE : (renamed && lastName(renamed)) || word);
  extension.name = /^\w+$/.test(word) ? word : '';
  extension.flags = (inner === written ? 0 : FOR_REFERENCE) | (attributes.some(marksTest) ? DeclFlag.Test : 0);
  extension.decorators = lowerAttributes(facts, attributes);
  const associated = new Map<string, Expr>();
  const lower = (): void =>
    facts.within(extension, () => {
      lowerGenerics(outer, node);
      extension.owner = lowerType(outer, written);
      const walk = { ...outer, self: extension.owner, associated };
      const trait = node.get('trait') && !node.has('!') ? lowerType(walk, node.get('trait'), 'implements') : undefined;
      if (trait) extension.supers.push(trait);
      const items = itemsIn(node.get('body')?.children ?? []);
      for (const item of items) if (item.node.type === 'type_item') lowerItem(walk, item);
      for (const type of extension.members) associated.set(type.name, declared(type));
      const supplied = extension.members.map(({ name, type }) => labelled(name, type ?? UNKNOWN_EXPR));
      if (trait && supplied.length > 0) extension.supers = [facts.operator<Operator>('bound', trait, ...supplied)];
      for (const item of items) if (item.node.type !== 'type_item') lowerItem(walk, item);
    });
  // What the heading uses is put down to the type, where that is a symbol of this file.
  if (nearby && isClassLike(nearby)) facts.within(nearby, lower);
  else lower();
}

function lowerModule(walk: Walk, item: Item): void {
  const [name, body] = [item.node.get('name'), item.node.get('body')];
  if (name && !body) lowerModuleLink(walk, name, item.attributes);
  if (!name || !body) return;
  const decl = declare(walk, 'module', item);
  const folders = walk.folders.flatMap((folder) => joinPath(folder, pathsIn(item.attributes)[0] ?? decl.name) ?? []);
  walk.facts.within(decl, () => lowerItems({ ...walk, folders }, body.children));
}

/** Macros have names of their own, so they are found by key and not as members. */
function lowerMacroDefinition(walk: Walk, { node, attributes, whole }: Item): void {
  const { facts } = walk;
  const name = node.get('name');
  if (!name) return;
  const decl = new Draft('macro', wordOf(name), facts.scope);
  decl.flags = attributes.some(({ text }) => text.startsWith('macro_export')) ? EXPORTED_MACRO : DeclFlag.Private;
  facts.makeSymbol(decl, { name, whole });
  facts.publish(macroKey(decl.name), decl);
  lowerRules(walk, decl, node);
}

/** False if it is no item. */
function lowerItem(walk: Walk, item: Item): boolean {
  const { facts } = walk;
  const { node } = item;
  if (walk.template && lowerTemplateItem(walk, node)) return true;
  switch (node.type) {
    case 'function_item':
    case 'function_signature_item':
      lowerFunction(walk, item);
      break;
    case 'struct_item':
    case 'union_item':
    case 'enum_item':
      lowerData(walk, item);
      break;
    case 'trait_item':
      lowerTrait(walk, item);
      break;
    case 'impl_item':
      lowerImpl(walk, item);
      break;
    case 'mod_item':
      lowerModule(walk, item);
      break;
    case 'type_item':
    case 'associated_type': {
      const decl = declare(walk, 'type', item);
      const parameter = node.type === 'associated_type' ? walk.associated?.get(decl.name) : undefined;
      facts.within(decl, () => {
        lowerGenerics(walk, node);
        draftOf(parameter)?.supers.push(...lowerBounds(walk, node.get('bounds')));
        decl.type = parameter ?? lowerType(walk, node.get('type'));
      });
      break;
    }
    case 'const_item':
    case 'static_item': {
      const headEnd = node.end - node.start <= SHOWN_VALUE ? node.end : node.get('type')?.end;
      const decl = declare(walk, node.find('mutable_specifier') ? 'variable' : 'constant', item, 0, headEnd);
      facts.within(decl, () => {
        const type = lowerType(walk, node.get('type'));
        decl.type = walk.staticsIn ? apply(facts.name(walk.staticsIn, Space.Type), [type]) : type;
        decl.value = lowerExpression(walk, node.get('value'));
      });
      break;
    }
    case 'use_declaration':
      lowerUse(walk, node.get('argument'));
      break;
    case 'extern_crate_declaration':
      lowerExternCrate(walk, node);
      break;
    case 'foreign_mod_item':
      lowerItems(walk, node.get('body')?.children ?? []);
      break;
    case 'macro_definition':
      lowerMacroDefinition(walk, item);
      break;
    default: {
      const inner = node.type === 'expression_statement' ? node.first : node;
      if (inner?.type !== 'macro_invocation' || (isFunction(facts.scope) && !/^thread_local\b/.test(inner.text)))
        return false;
      lowerItemMacro(walk, inner);
    }
  }
  return true;
}

/** Items and statements. Gives the value of the last, if that is an expression. */
export function lowerItems(walk: Walk, nodes: readonly SyntaxNode[]): Expr {
  let value = UNKNOWN_EXPR;
  for (const item of itemsIn(nodes)) if (!lowerItem(walk, item)) value = lowerExpression(walk, item.node);
  return value;
}
