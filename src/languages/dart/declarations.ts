// Types and their members, and what a library declares.
import type { SyntaxNode } from '../../extract/syntax.js';
import type { Declaration } from '../../facts/builder.js';
import { apply, declared, member, self, superOf, typed } from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { DeclFlag, type DeclKind, type Draft, type Expr, isClassLike, Space } from '../../facts/vocabulary.js';
import { lowerAnnotations, lowerCall, lowerExpression } from './expressions.js';
import { extensionMemberKey, setterOf } from './keys.js';
import { lowerBody } from './statements.js';
import type { Walk } from './tree.js';
import { lowerFunctionType, lowerParameters, lowerType, lowerTypeName, lowerTypeParameters } from './types.js';

/** The nodes that make up one declaration, which the grammar leaves side by side. */
interface Written {
  nodes: SyntaxNode[];
  whole: Span;
  isStatic: boolean;
}

/** Enough of a value to recognise it by. */
const SHOWN_VALUE = 80;
const TYPE_KINDS: Record<string, DeclKind> = {
  class_definition: 'class',
  mixin_declaration: 'trait',
  enum_declaration: 'enum',
  extension_declaration: 'class',
};
const LEADING = new Set(['annotation', 'type', 'inferred_type', 'final_builtin', 'const_builtin']);

function declare(
  walk: Walk,
  kind: DeclKind,
  name: string,
  written: Written,
  at: Span,
  headEnd: number,
  flags = 0,
): Draft {
  const { facts } = walk;
  const options: Declaration = {
    site: { name: at, whole: written.whole, headEnd },
    flags: flags | (name.startsWith('_') ? DeclFlag.Private : 0) | (written.isStatic ? DeclFlag.Static : 0),
    symbolKind: flags & DeclFlag.AutoCall && kind === 'method' ? 'property' : undefined,
  };
  const decl = facts.declare(kind, name, options);
  decl.decorators = facts.heading(decl, () => lowerAnnotations(walk, written.nodes));
  if (facts.scope.owner && !written.isStatic) facts.publish(extensionMemberKey(name), decl);
  return decl;
}

function lowerInitializer(walk: Walk, type: Draft, node: SyntaxNode): void {
  const [args, name] = [node.find('arguments'), node.find('identifier')];
  const field = node.find('field_initializer');
  if (args) {
    const base = node.find('super') ? superOf(type, true) : self(type, true);
    lowerCall(walk, name ? member(base, name.text) : base, args, name ?? node.first ?? node);
  } else if (field) {
    const [target, ...values] = field.children.filter((child, i) => i > 0 || child.type !== 'this');
    const place = target && walk.facts.use('value', member(self(type), target.text), target);
    for (const value of values) lowerExpression(walk, value, place);
  } else lowerExpression(walk, node);
}

function lowerConstructor(walk: Walk, signature: SyntaxNode, written: Written): void {
  const { facts } = walk;
  const type = facts.scope;
  const list = signature.find('formal_parameter_list');
  const names = signature.filter('identifier').filter(({ start }) => start < (list?.start ?? 0));
  const name = names.at(-1) ?? signature;
  const text = name.text === 'new' ? type.name : name.text;
  const decl = declare(walk, 'constructor', text, written, name, list?.end ?? name.end, DeclFlag.Static);
  decl.type = apply(declared(type), type.typeParameters.map(declared));
  facts.within(decl, () => {
    lowerParameters(walk, list);
    const redirected = signature.find('type');
    if (redirected) {
      const { expr, name: last } = lowerTypeName(walk, redirected);
      const named = signature.last?.type === 'identifier' ? signature.last : undefined;
      facts.use('call', facts.call(named ? member(expr, named.text) : expr), named ?? last);
    }
    for (const node of written.nodes) {
      if (node.type === 'redirection') lowerInitializer(walk, type, node);
      else if (node.type === 'initializers') for (const entry of node.children) lowerInitializer(walk, type, entry);
      else if (node.type === 'function_body') lowerBody(walk, node);
    }
  });
}

function lowerFunction(walk: Walk, signature: SyntaxNode, written: Written): void {
  const { facts } = walk;
  const [list, result] = [signature.find('formal_parameter_list'), signature.find('type')];
  const body = written.nodes.find(({ type }) => type === 'function_body');
  const keyword = signature.tokens.find(({ type }) => type === 'operator');
  const name = signature.get('name') ?? { start: keyword?.end ?? signature.start, end: list?.start ?? signature.end };
  const word = facts.source.text.slice(name.start, name.end).trim();
  const isAccessor = signature.type === 'getter_signature' || signature.type === 'setter_signature';
  const isNegation = word === '-' && !list?.first;
  const text = signature.type === 'setter_signature' ? setterOf(word) : isNegation ? 'unary-' : word;
  const flags = (isAccessor ? DeclFlag.AutoCall : 0) | (body ? 0 : DeclFlag.Abstract);
  const decl = declare(
    walk,
    isClassLike(facts.scope) ? 'method' : 'function',
    text,
    written,
    name,
    signature.end,
    flags,
  );
  facts.within(decl, () => {
    lowerTypeParameters(walk, signature);
    decl.type = result && lowerType(walk, result);
    lowerParameters(walk, list);
    lowerBody(walk, body);
  });
}

function lowerVariables(walk: Walk, list: SyntaxNode, written: Written): void {
  const { facts } = walk;
  const typeNode = written.nodes.find(({ type }) => type === 'type');
  const isConstant = written.nodes.some(({ type }) => type === 'const_builtin');
  const kind = isConstant ? 'constant' : isClassLike(facts.scope) ? 'property' : 'variable';
  let type: Expr | undefined;
  for (const entry of list.children) {
    const [name = entry, value] = entry.children;
    const decl = declare(
      walk,
      kind,
      name.text,
      written,
      name,
      entry.end - name.end <= SHOWN_VALUE ? entry.end : name.end,
    );
    facts.within(decl, () => {
      type ??= typeNode && lowerType(walk, typeNode);
      decl.type = type;
      decl.value = value && lowerExpression(walk, value, type && typed(type));
    });
  }
}

function lowerEnumConstant(walk: Walk, node: SyntaxNode, written: Written): void {
  const { facts } = walk;
  const type = declared(facts.scope);
  const [name = node, named] = node.filter('identifier');
  const decl = declare(walk, 'enum_member', name.text, written, name, name.end, DeclFlag.Static);
  const args = (node.find('argument_part') ?? node).find('arguments');
  decl.type = type;
  if (args) facts.within(decl, () => lowerCall(walk, named ? member(type, named.text) : type, args, named ?? name));
}

/** Mixins come before the superclass, the last of them first. The superclass is kept in `type`. */
function lowerSupers(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const typesIn = (list: SyntaxNode | undefined, role: 'extends' | 'implements'): Expr[] =>
    list?.filter('type').map((type) => lowerType(walk, type, role)) ?? [];
  const parent = node.find('superclass') ?? node.find('mixin_application') ?? node;
  const bases = typesIn(parent, 'extends');
  const mixins = typesIn(parent.find('mixins'), 'extends').reverse();
  decl.type = bases[0];
  decl.supers = [...mixins, ...bases, ...typesIn(node.find('interfaces') ?? parent.find('interfaces'), 'implements')];
}

function lowerTypeDeclaration(walk: Walk, outer: SyntaxNode, kind: DeclKind, written: Written): void {
  const { facts } = walk;
  const node = outer.find('mixin_application_class') ?? outer;
  const name = node.find('identifier');
  const body = node.get('body') ?? node.find('class_body');
  const flags = node.find('abstract') || node.find('sealed') ? DeclFlag.Abstract : 0;
  const annotated = { ...written, nodes: [...written.nodes, ...outer.filter('annotation')] };
  const decl = name
    ? declare(walk, kind, name.text, annotated, name, body?.start ?? node.end, flags)
    : facts.declare(kind, '', { flags: DeclFlag.Private });
  facts.heading(decl, () => {
    lowerTypeParameters(walk, node);
    // An extension is a class of its own with an owner, since it has a name and static members.
    if (node.type === 'extension_declaration') decl.owner = lowerType(walk, node.find('type'));
    else lowerSupers(walk, decl, node);
  });
  if (kind === 'enum') {
    const values = facts.declare('constant', 'values', { parent: decl, flags: DeclFlag.Static });
    values.type = apply(facts.name('List', Space.Type), [declared(decl)]);
  }
  facts.within(decl, () => lowerMembers(walk, body?.children ?? []));
}

function lowerTypeAlias(walk: Walk, node: SyntaxNode, written: Written): void {
  const types = node.filter('type');
  const isOldForm = !node.has('=');
  const name = (isOldForm ? types.at(-1) : types[0]) ?? node;
  const decl = declare(walk, 'type', name.text, written, name, node.end);
  walk.facts.within(decl, () => {
    lowerTypeParameters(walk, node);
    decl.type = isOldForm ? lowerFunctionType(walk, node, types[0]) : lowerType(walk, types[1]);
  });
}

function lowerMember(walk: Walk, written: Written): void {
  for (const node of written.nodes) {
    const { type } = node;
    const kind = TYPE_KINDS[type];
    if (kind) lowerTypeDeclaration(walk, node, kind, written);
    else if (type.endsWith('constructor_signature')) lowerConstructor(walk, node, written);
    else if (type.endsWith('_signature')) lowerFunction(walk, node, written);
    else if (/^(static_final_declaration|initialized_identifier|identifier)_list$/.test(type))
      lowerVariables(walk, node, written);
    else if (type === 'enum_constant') lowerEnumConstant(walk, node, written);
    else if (type === 'type_alias') lowerTypeAlias(walk, node, written);
    else if (type === 'ERROR' || type === 'lambda_expression') lowerMembers(walk, node.children);
  }
}

/** The members of a library or of a type, or a local function. */
export function lowerMembers(walk: Walk, siblings: readonly SyntaxNode[]): void {
  let group: SyntaxNode[] = [];
  for (const [i, node] of siblings.entries()) {
    group.push(node);
    if (LEADING.has(node.type) || siblings[i + 1]?.type === 'function_body') continue;
    const isWrapper = ({ type }: SyntaxNode): boolean => type === 'declaration' || type === 'method_signature';
    lowerMember(walk, {
      nodes: group.flatMap((part) => (isWrapper(part) ? part.children : part)),
      whole: { start: group[0]?.start ?? node.start, end: node.end },
      isStatic: group.some((part) => part.has('static')),
    });
    group = [];
  }
}
