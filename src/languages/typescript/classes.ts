// Classes, interfaces, enums and type aliases, and the members that they share with object literals.
import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, declared, self, typed } from '../../facts/expressions.js';
import {
  CALL_MEMBER,
  CONSTRUCT_MEMBER,
  DeclFlag,
  type Draft,
  type Expr,
  INDEX_MEMBER,
} from '../../facts/vocabulary.js';
import { lowerCallee, lowerExpression } from './expressions.js';
import { lowerFunction } from './functions.js';
import { lowerStatement } from './statements.js';
import { lowerType, lowerTypeArguments, lowerTypeParameters } from './types.js';
import { headEndOf, lowerInitialised } from './variables.js';
import { functionIn, keyOf, outermost, siteOf, type Walk } from './walk.js';

export function lowerDecorators(walk: Walk, nodes: readonly SyntaxNode[]): Expr[] {
  return nodes.filter((node) => node.type === 'decorator').map((node) => lowerExpression(walk, node.first));
}

function flagsOf(node: SyntaxNode, name: SyntaxNode): number {
  const isPrivate =
    name.type === 'private_property_identifier' || node.find('accessibility_modifier')?.text === 'private';
  const isAbstract = node.type.endsWith('signature') || node.has('abstract');
  return (
    (node.has('static') ? DeclFlag.Static : 0) |
    (isPrivate ? DeclFlag.Private : 0) |
    (isAbstract ? DeclFlag.Abstract : 0)
  );
}

function lowerAccessor(walk: Walk, property: Draft, node: SyntaxNode, receiver: Expr): void {
  const { facts } = walk;
  facts.within(property, () => {
    const code = facts.anonymous('lambda');
    lowerFunction(walk, code, node, receiver);
    if (node.has('get')) property.value = facts.call(declared(code));
  });
}

/** A method, an accessor or a signature of `container`. Overloads share a symbol, and so do a getter and its setter. */
export function lowerMethod(walk: Walk, container: Draft, node: SyntaxNode, start = node.start): Draft | undefined {
  const { facts } = walk;
  const name = node.get('name');
  if (!name) return undefined;
  if (name.type === 'computed_property_name') lowerExpression(walk, name.first);
  const [key, flags] = [keyOf(name), flagsOf(node, name)];
  const isAccessor = node.has('get') || node.has('set');
  const kind = isAccessor ? 'property' : key === 'constructor' && container.kind === 'class' ? 'constructor' : 'method';
  const twin = walk
    .membersNamed(container, key)
    .find((other) => other.kind === kind && other.has(DeclFlag.Static) === node.has('static'));
  const decl = twin && isAccessor ? twin : facts.declare(kind, key, { flags, parent: container });
  if (twin) decl.symbol = twin.symbol;
  const isPlace = !twin || (!isAccessor && node.get('body') !== undefined);
  if (isPlace && walk.typeMembers !== 'none')
    facts.makeSymbol(decl, { ...siteOf(name, node), whole: { start, end: node.end } });
  const receiver = self(container, node.has('static'));
  if (isAccessor) lowerAccessor(walk, decl, node, receiver);
  else {
    decl.context = container.context && facts.scopedMember(container.context, key);
    lowerFunction(walk, decl, node, receiver);
  }
  return decl;
}

function declareField(walk: Walk, container: Draft, node: SyntaxNode): Draft | undefined {
  const name = node.get('name') ?? node.get('property');
  if (!name) return undefined;
  const code = functionIn(node.get('value'));
  const isCallable = node.get('type')?.first?.type === 'function_type';
  const isSymbol =
    container.kind !== 'object' || walk.typeMembers === 'all' || (walk.typeMembers === 'callable' && isCallable);
  const site = code ? siteOf(name, node, code) : { name, whole: node, headEnd: headEndOf(node, name) };
  return walk.facts.declare(code ? 'method' : 'property', keyOf(name), {
    site: isSymbol ? site : undefined,
    flags: flagsOf(node, name),
    parent: container,
  });
}

function lowerField(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const outerSelf = walk.self;
  if (decl.parent?.kind === 'class') walk.self = self(decl.parent, decl.has(DeclFlag.Static));
  lowerInitialised(walk, decl, node);
  walk.self = outerSelf;
}

function lowerIndexSignature(walk: Walk, container: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  const clause = node.find('mapped_type_clause');
  const keys = clause?.get('type');
  // A type mapped over the keys of another is taken to have that one's members.
  const source = keys?.type === 'index_type_query' ? lowerType(walk, keys.first) : undefined;
  if (!source) lowerType(walk, keys);
  const key = clause?.get('name')?.text;
  if (key) facts.typeParameter(container, key);
  const type = lowerType(walk, node.get('type'));
  if (source && node.get('type')?.first?.type === 'lookup_type') container.supers.push(source);
  else facts.declare('property', INDEX_MEMBER, { parent: container }).type = type;
}

const FIELDS = new Set(['public_field_definition', 'field_definition', 'property_signature']);
const METHODS = new Set(['method_definition', 'method_signature', 'abstract_method_signature']);

/** The members of a class, an interface or an object type. */
export function lowerMembers(walk: Walk, container: Draft, body: SyntaxNode | undefined): void {
  const { facts } = walk;
  const nodes = body?.children ?? [];
  // Fields come first, so that an assignment in a method finds them.
  const fields = nodes.map((node) => (FIELDS.has(node.type) ? declareField(walk, container, node) : undefined));
  for (const [i, field] of fields.entries())
    if (field && field.kind === 'property') lowerField(walk, field, nodes[i] as SyntaxNode);
  let decorators: SyntaxNode[] = [];
  for (const [i, node] of nodes.entries()) {
    let decl = fields[i];
    if (node.type === 'decorator') {
      decorators.push(node);
      continue;
    }
    if (decl?.kind === 'method') lowerField(walk, decl, node);
    else if (METHODS.has(node.type)) decl = lowerMethod(walk, container, node, decorators[0]?.start);
    else if (node.type === 'index_signature') lowerIndexSignature(walk, container, node);
    else if (node.type === 'call_signature' || node.type === 'construct_signature') {
      const name = node.type === 'call_signature' ? CALL_MEMBER : CONSTRUCT_MEMBER;
      lowerFunction(walk, facts.declare('lambda', name, { parent: container }), node);
    } else if (!decl) {
      const outerSelf = walk.self;
      walk.self = self(container, true);
      lowerStatement(walk, node.get('body') ?? node);
      walk.self = outerSelf;
    }
    const own = [...decorators, ...node.filter('decorator')];
    if (decl && own.length > 0) decl.decorators = facts.within(decl, () => lowerDecorators(walk, own));
    decorators = [];
  }
}

function lowerBaseClass(walk: Walk, decl: Draft, clause: SyntaxNode): void {
  const written = clause.type === 'extends_clause' ? clause.get('value') : clause;
  const { expr, name } = lowerCallee(walk, written);
  decl.supers.push(apply(name ? walk.facts.use('extends', expr, name) : expr, lowerTypeArguments(walk, clause)));
}

export function lowerClass(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const { facts, typeMembers } = walk;
  facts.within(decl, () => {
    const ownName = node.type === 'class' ? node.get('name') : undefined;
    if (ownName) facts.locals.bind(ownName.text, declared(decl));
    const decorators = [...new Set([outermost(node), node])].flatMap((holder) => holder.filter('decorator'));
    decl.decorators = lowerDecorators(walk, decorators);
    for (const decorator of decorators) walk.classDecorators.push([decl, decorator]);
    lowerTypeParameters(walk, decl, node);
    for (const clause of node.find('class_heritage')?.children ?? []) {
      if (clause.type !== 'implements_clause') lowerBaseClass(walk, decl, clause);
      else for (const type of clause.children) decl.supers.push(lowerType(walk, type, 'implements'));
    }
    walk.typeMembers = 'callable';
    lowerMembers(walk, decl, node.get('body'));
  });
  walk.typeMembers = typeMembers;
}

function lowerNamedType(walk: Walk, decl: Draft, node: SyntaxNode, lowerRest: () => void): void {
  const { typeMembers } = walk;
  walk.typeMembers = 'all';
  walk.facts.within(decl, () => {
    lowerTypeParameters(walk, decl, node);
    lowerRest();
  });
  walk.typeMembers = typeMembers;
}

export function lowerInterface(walk: Walk, decl: Draft, node: SyntaxNode): void {
  lowerNamedType(walk, decl, node, () => {
    for (const type of node.find('extends_type_clause')?.children ?? [])
      decl.supers.push(lowerType(walk, type, 'extends'));
    lowerMembers(walk, decl, node.get('body'));
  });
}

export function lowerTypeAlias(walk: Walk, decl: Draft, node: SyntaxNode): void {
  lowerNamedType(walk, decl, node, () => {
    decl.type = lowerType(walk, node.get('value'));
  });
}

export function lowerEnum(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  facts.within(decl, () => {
    for (const item of node.get('body')?.children ?? []) {
      const name = item.get('name') ?? item;
      const value = facts.declare('enum_member', keyOf(name), {
        site: { name, whole: item, headEnd: item.end },
        flags: DeclFlag.Static,
      });
      value.value = item.get('value') ? lowerExpression(walk, item.get('value')) : typed(declared(decl));
    }
  });
}
