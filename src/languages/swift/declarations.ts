// Types, extensions, functions and properties.
import type { SyntaxNode } from '../../extract/syntax.js';
import {
  apply,
  both,
  declared,
  labelled,
  lastName,
  local,
  param,
  self,
  typed,
  typeOf,
} from '../../facts/expressions.js';
import type { SymbolKind } from '../../facts/graph.js';
import type { Span } from '../../facts/source-text.js';
import { DeclFlag, type Draft, type Expr, ParamFlag, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerExpression } from './expressions.js';
import { ASYNC, FILE_PRIVATE, SUBSCRIPT } from './keys.js';
import { bindPattern } from './patterns.js';
import { lowerBody, lowerStatement } from './statements.js';
import { lowerGenerics, lowerType, lowerTypeName, typeIn } from './types.js';
import { inOrder, isTypeNode, type Walk, wordOf } from './walk.js';

/** Enough of a value to recognise it by. */
const SHOWN_VALUE = 80;
const TYPE_KINDS: Record<string, SymbolKind> = { struct: 'struct', enum: 'enum', protocol: 'interface' };
const SEQUENCES = /^(Sequence|Collection)$/;
const COMPILER_ATTRIBUTES = /^(available|discardableResult|inlinable|inline|usableFromInline|escaping|Sendable|_\w+)$/;

const hasModifier = (node: SyntaxNode, word: string): boolean =>
  node.has(word) || (node.find('modifiers')?.children.some(({ text }) => text === word) ?? false);

const isStatic = (node: SyntaxNode): boolean =>
  node.type !== 'class_declaration' && (hasModifier(node, 'static') || hasModifier(node, 'class'));

function accessOf(walk: Walk, node: SyntaxNode): number {
  if (hasModifier(node, 'public') || hasModifier(node, 'open')) return 0;
  if (hasModifier(node, 'private') || hasModifier(node, 'fileprivate')) return DeclFlag.Private | FILE_PRIVATE;
  return hasModifier(node, 'internal') ? DeclFlag.Private : (walk.access ?? DeclFlag.Private);
}

/** Attributes and property wrappers, as calls. */
function lowerAttributes(walk: Walk, node: SyntaxNode): Expr[] {
  const { facts } = walk;
  return (node.find('modifiers')?.filter('attribute') ?? []).flatMap((attribute) => {
    const [written, ...parts] = attribute.children;
    if (!written || COMPILER_ATTRIBUTES.test(written.text)) return [];
    const call = facts.call(lowerType(walk, written));
    let label = '';
    for (const part of parts) {
      const isLabel = facts.source.text[part.end] === ':';
      // What `@objc` is given is a selector, not code.
      const value = isLabel ? undefined : written.text === 'objc' ? facts.name(part.text) : lowerExpression(walk, part);
      if (value) call.operands.push(label ? labelled(label, value) : value);
      label = isLabel ? part.text : '';
    }
    return call;
  });
}

interface Head {
  name: Span & { text: string };
  end: number;
  flags?: number;
  symbolKind?: SymbolKind;
}

function declare(walk: Walk, kind: SymbolKind, node: SyntaxNode, { name, end, flags = 0, symbolKind }: Head): Draft {
  const { facts } = walk;
  const access = accessOf(walk, node);
  const isHidden = access & FILE_PRIVATE && facts.scope.kind === 'package';
  const decl = facts.declare(kind, name.text.replaceAll('`', ''), {
    site: { name, whole: node, headEnd: end },
    flags: flags | access | (isHidden ? DeclFlag.Hidden : 0) | (isStatic(node) ? DeclFlag.Static : 0),
    local: walk.isInBody === true,
    symbolKind,
  });
  decl.decorators = facts.heading(decl, () => lowerAttributes(walk, node));
  if (decl.decorators.some(({ operands: [path] }) => path && /^(Test|Suite)$/.test(lastName(path))))
    decl.flags |= DeclFlag.Test;
  return decl;
}

function bodyWalk(walk: Walk, decl: Draft): Walk {
  const isOnType = walk.type && decl.parent === walk.type && decl.has(DeclFlag.Static);
  return { ...walk, isInBody: true, self: isOnType && walk.type ? self(walk.type, true) : walk.self };
}

function lowerParameters(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const decl = facts.scope;
  const bound: [string, Expr][] = [];
  for (const part of inOrder(node)) {
    const last = decl.params.at(-1);
    if (part.type === 'parameter') {
      const [first = part, second] = part.filter('simple_identifier');
      const label = first.text === '_' || (decl.name === SUBSCRIPT && !second) ? '' : wordOf(first);
      const type = lowerType(walk, typeIn(part));
      const flags = part.has('...') ? ParamFlag.Rest : 0;
      bound.push([
        wordOf(second ?? first),
        param(decl, decl.params.push({ name: label, flags, type, value: undefined }) - 1),
      ]);
    } else if (last && part.type === '=') last.flags |= ParamFlag.Optional;
    else if (last && part.field === 'default_value')
      last.value = lowerExpression(walk, part, last.type && typed(last.type));
  }
  for (const [name, value] of bound)
    facts.locals.bind(name, decl.params[value.slot]?.name === name ? value : local(name, value));
}

/** A getter's body, or the blocks of `get`, `set`, `willSet` and `didSet`. */
function lowerAccessors(walk: Walk, node: SyntaxNode | undefined, value: Expr): void {
  const { locals } = walk.facts;
  for (const part of node?.children ?? []) {
    locals.scoped(() => {
      const named = part.type === 'statements' ? undefined : part.find('simple_identifier')?.text;
      for (const name of named ? [named] : ['newValue', 'oldValue']) locals.bind(name, local(name, value));
      lowerBody(walk, part.type === 'statements' ? part : part.find('statements'));
    });
  }
}

function lowerFunction(outer: Walk, node: SyntaxNode): void {
  const { facts } = outer;
  const keyword = node.tokens.find(({ type }) => type === SUBSCRIPT || type === 'deinit' || type === 'init');
  const name = keyword ?? inOrder(node).find(({ field }) => field === 'name');
  const body = node.get('body') ?? node.find('computed_property');
  if (!name) return;
  const kind = keyword?.type === 'init' ? 'constructor' : outer.type && !outer.isInBody ? 'method' : 'function';
  const isRequirement = !body || facts.scope.kind === 'interface';
  const flags = (isRequirement ? DeclFlag.Abstract : 0) | (node.has('async') ? ASYNC : 0);
  const decl = declare(outer, kind, node, {
    name,
    end: (node.find('type_constraints') ?? body)?.start ?? node.end,
    flags,
  });
  const walk = bodyWalk(outer, decl);
  facts.within(decl, () => {
    lowerGenerics(walk, node);
    decl.type = typeIn(node) && lowerType(walk, typeIn(node));
    lowerParameters(walk, node);
    if (body?.type === 'computed_property') lowerAccessors(walk, body, typed(decl.type ?? UNKNOWN_EXPR));
    else lowerBody(walk, body?.find('statements'));
  });
}

interface Binding {
  pattern: SyntaxNode;
  type?: SyntaxNode;
  value?: SyntaxNode;
  accessors?: SyntaxNode;
}

function bindingsIn(node: SyntaxNode): Binding[] {
  const bindings: Binding[] = [];
  for (const part of inOrder(node)) {
    const last = bindings.at(-1);
    if (part.type === 'pattern') bindings.push({ pattern: part });
    else if (last && part.type === 'type_annotation') last.type = typeIn(part);
    else if (last && part.field === 'value') last.value ??= part;
    else if (last && (part.type === 'computed_property' || part.type === 'willset_didset_block')) last.accessors = part;
  }
  return bindings;
}

function lowerProperty(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const isConstant = node.find('value_binding_pattern')?.text === 'let';
  for (const { pattern, type: written, value, accessors } of bindingsIn(node)) {
    const name = pattern.find('simple_identifier');
    if (walk.isInBody || !name) {
      const type = written && lowerType(walk, written);
      const given = lowerExpression(walk, value, type && typed(type));
      lowerAccessors(walk, accessors, given);
      bindPattern(walk, pattern, type ? typed(type, given) : given, true);
      continue;
    }
    const end = value && value.end - name.end <= SHOWN_VALUE ? value.end : (written ?? name).end;
    const flags = facts.scope.kind === 'interface' ? DeclFlag.Abstract : 0;
    const decl = declare(walk, walk.type ? 'property' : isConstant ? 'constant' : 'variable', node, {
      name,
      end,
      flags,
    });
    facts.within(decl, () => {
      const inner = bodyWalk(walk, decl);
      decl.type = written && lowerType(walk, written);
      decl.value = value && lowerExpression(inner, value, decl.type && typed(decl.type));
      lowerAccessors(inner, accessors, declared(decl));
    });
  }
}

/** A case with associated values is a function that makes its enum. */
function lowerCases(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const owner = facts.scope;
  for (const [i, name] of node.children.entries()) {
    if (name.field !== 'name') continue;
    const next = node.children[i + 1];
    const payload = next?.type === 'enum_type_parameters' ? next : undefined;
    const head: Head = { name, end: (payload ?? name).end, flags: DeclFlag.Static, symbolKind: 'enum_member' };
    const decl = declare({ ...walk, access: 0 }, payload ? 'method' : 'enum_member', node, head);
    decl.type = apply(declared(owner), owner.typeParameters.map(declared));
    facts.within(decl, () => {
      let label = '';
      for (const part of payload ? inOrder(payload) : []) {
        const last = decl.params.at(-1);
        if (part.type === '=' && last) last.flags |= ParamFlag.Optional;
        if (isTypeNode(part))
          decl.params.push({ name: label, flags: 0, type: lowerType(walk, part), value: undefined });
        if (part.type !== ':') label = part.type === 'simple_identifier' ? wordOf(part) : '';
      }
    });
  }
}

/** A struct that declares no initialiser has one that takes its stored properties. */
function declareMemberwise({ facts }: Walk, struct: Draft): void {
  if (struct.members.some(({ kind }) => kind === 'constructor')) return;
  const stored = struct.members.filter((member) => member.kind === 'property' && !member.has(DeclFlag.Static));
  const made = facts.declare('constructor', 'init', { parent: struct });
  made.params = stored.map((property) => ({
    name: property.name,
    flags: ParamFlag.Optional,
    type: property.type ?? typeOf(declared(property)),
    value: undefined,
  }));
}

/** What a sequence holds, as the members that make it one tell. */
function elementOf({ members }: Draft): Expr | undefined {
  const typeOfMember = (name: string): Expr | undefined => members.find((member) => member.name === name)?.type;
  const iterator = typeOfMember('makeIterator');
  return (
    typeOfMember('Element') ??
    typeOfMember(SUBSCRIPT) ??
    (iterator?.kind === 'apply' ? iterator.operands[1] : undefined)
  );
}

function lowerTypeBody(outer: Walk, decl: Draft, node: SyntaxNode, access: number | undefined): void {
  const { facts } = outer;
  const heading: Walk = { facts, type: decl, self: self(decl), access };
  const selfBound = facts.heading(decl, () => {
    const bound = lowerGenerics(heading, node);
    // Only the first name after a class can be its superclass.
    const roleAt = (i: number): 'extends' | 'implements' =>
      decl.kind === 'interface' || (decl.kind === 'class' && i === 0) ? 'extends' : 'implements';
    decl.supers = node.filter('inheritance_specifier').map((one, i) => lowerType(heading, typeIn(one), roleAt(i)));
    return bound;
  });
  decl.type = selfBound;
  const walk = selfBound ? { ...heading, self: both([self(decl), typed(selfBound)]) } : heading;
  facts.within(decl, () => {
    for (const member of node.get('body')?.children ?? []) lowerStatement(walk, member);
  });
  const element = elementOf(decl);
  decl.supers = decl.supers.map((one) =>
    element && one.kind === 'name' && SEQUENCES.test(one.text) ? apply(one, [element]) : one,
  );
}

function lowerTypeDeclaration(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const [name, keyword] = [node.get('name'), node.get('declaration_kind')?.type ?? ''];
  if (!name) return;
  if (keyword !== 'extension') {
    const decl = declare(walk, TYPE_KINDS[keyword] ?? 'class', node, {
      name,
      end: node.get('body')?.start ?? node.end,
    });
    lowerTypeBody(walk, decl, node, keyword === 'protocol' ? 0 : undefined);
    if (keyword === 'struct') declareMemberwise(walk, decl);
    return;
  }
  const owner = name.type === 'user_type' ? lowerTypeName(walk, name).expr : lowerType(walk, name);
  const word = owner.kind === 'builtin' ? owner.text : lastName(owner);
  const lower = (): void => lowerTypeBody(walk, extension, node, accessOf(walk, node));
  const extension = facts.extension(owner, word);
  // Its conformances are put down to the type, where that is a symbol of this file.
  const nearby = facts.scope.members.findLast((decl) => decl.name === name.text);
  if (nearby) facts.within(nearby, lower);
  else {
    facts.use('type', owner, name);
    lower();
  }
}

/** An associated type is taken as its bound. */
function lowerAlias(walk: Walk, node: SyntaxNode): void {
  const name = node.find('type_identifier');
  if (!name) return;
  const decl = declare(walk, 'type', node, { name, end: node.end });
  walk.facts.within(decl, () => {
    lowerGenerics(walk, node);
    decl.type = lowerType(walk, node.children.find(isTypeNode));
  });
}

export const DECLARATIONS: Readonly<Record<string, (walk: Walk, node: SyntaxNode) => void>> = {
  class_declaration: lowerTypeDeclaration,
  protocol_declaration: lowerTypeDeclaration,
  function_declaration: lowerFunction,
  protocol_function_declaration: lowerFunction,
  init_declaration: lowerFunction,
  deinit_declaration: lowerFunction,
  subscript_declaration: lowerFunction,
  property_declaration: lowerProperty,
  protocol_property_declaration: lowerProperty,
  enum_entry: lowerCases,
  typealias_declaration: lowerAlias,
  associatedtype_declaration: lowerAlias,
};
