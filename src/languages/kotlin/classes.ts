// Classes, objects and what they hold.
import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, declared, param, self, superOf, typed } from '../../facts/expressions.js';
import { DeclFlag, type Draft, type Expr, isFunction, ParamFlag, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { COMPANION, FINAL, JVM_PRIMITIVES } from '../managed/flags.js';
import { declareEnumMembers, decorate, ownConstructor, twinOf, type Walk } from '../managed/walk.js';
import { lowerAnnotations, lowerArguments, lowerExpression } from './expressions.js';
import { forgetCasts } from './locals.js';
import {
  addParameter,
  flagsOf,
  hasModifier,
  initializerOf,
  lowerFunctionDeclaration,
  lowerParameters,
  lowerProperty,
  siteOf,
} from './members.js';
import { lowerType, lowerTypeParameters, nameOf, typeIn } from './types.js';

/** Binds the constructor's plain parameters, which only initialisers can see. */
type InitialLocals = () => void;
const NO_LOCALS: InitialLocals = () => {};

function lowerPrimaryConstructor(walk: Walk, type: Draft, node: SyntaxNode): InitialLocals {
  const { facts } = walk;
  const primary = node.find('primary_constructor');
  if (!primary) return NO_LOCALS;
  const decl = facts.declare('constructor', type.name, { flags: flagsOf(walk, primary) });
  const written = primary.find('class_parameters')?.filter('class_parameter') ?? [];
  const plain = new Map<string, Expr>();
  facts.within(decl, () => {
    decorate(decl, lowerAnnotations(walk, primary));
    for (const part of written) addParameter(walk, decl, part, hasModifier(part, 'vararg'), initializerOf(part));
  });
  for (const [i, part] of written.entries()) {
    const name = part.find('identifier') ?? part;
    const decorators = lowerAnnotations(walk, part);
    if (!part.has('val') && !part.has('var')) plain.set(nameOf(name), param(decl, i));
    else {
      const site = { name, whole: part, headEnd: typeIn(part)?.end };
      Object.assign(facts.declare('property', nameOf(name), { site, flags: flagsOf(walk, part) }), {
        decorators,
        value: param(decl, i),
      });
    }
  }
  if (hasModifier(node, 'data')) {
    // No source declares it, so calls of it lead to the class.
    const copy = Object.assign(twinOf(decl, 'method', 'copy'), { symbol: type.symbol, type: self(type), flags: 0 });
    copy.params = decl.params.map((each) => ({ ...each, flags: ParamFlag.Optional }));
    type.members.push(copy);
  }
  return () => {
    for (const [name, value] of plain) facts.locals.bind(name, value);
  };
}

function lowerSupertypes(walk: Walk, decl: Draft, node: SyntaxNode, initialLocals: InitialLocals): void {
  const { facts } = walk;
  const code = facts.anonymous('lambda');
  for (const specifier of node.find('delegation_specifiers')?.children ?? []) {
    const part = specifier.find('constructor_invocation') ?? specifier.find('explicit_delegation') ?? specifier;
    const isClass = part.type === 'constructor_invocation';
    const role = isClass || decl.kind === 'interface' ? 'extends' : 'implements';
    const type = facts.heading(decl, () => lowerType(walk, typeIn(part), decl.symbol < 0 ? 'type' : role));
    decl.supers[isClass ? 'unshift' : 'push'](type);
    // The arguments see the constructor's parameters, but not yet the object.
    facts.within(decl.symbol < 0 || decl.has(DeclFlag.Singleton) ? code : decl, () => {
      initialLocals();
      if (isClass)
        facts.use('call', lowerArguments(walk, facts.call(superOf(decl)), part.find('value_arguments')), part);
      else if (part.type === 'explicit_delegation') lowerExpression(walk, part.last);
    });
  }
}

/** The supertypes and the members of any class or object. */
export function lowerTemplate(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  facts.heading(decl, () => {
    decorate(decl, lowerAnnotations(walk, node));
    lowerTypeParameters(walk, decl, node);
  });
  const initialLocals = facts.within(decl, () => lowerPrimaryConstructor(walk, decl, node));
  lowerSupertypes(walk, decl, node, initialLocals);
  facts.within(decl, () => {
    facts.locals.bind(`@${decl.name}`, self(decl));
    forgetCasts(walk, 'this');
    lowerMembers(walk, (node.find('class_body') ?? node.find('enum_class_body'))?.children ?? [], initialLocals);
  });
}

function lowerClass(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const name = node.get('name');
  const kind = node.has('interface') ? 'interface' : hasModifier(node, 'enum') ? 'enum' : 'class';
  const isObject = node.type !== 'class_declaration';
  const isOpen = kind === 'interface' || ['open', 'abstract', 'sealed'].some((word) => hasModifier(node, word));
  const decl = facts.declare(kind, name ? nameOf(name) : 'Companion', {
    site: siteOf(name ?? node.tokens.find((token) => token.type === 'object') ?? node, node),
    flags: flagsOf(walk, node) | (isOpen ? 0 : FINAL) | (isObject ? DeclFlag.Singleton : 0),
  });
  if (isFunction(facts.scope)) walk.bindType(decl.name, declared(decl));
  if (isObject) decl.type = declared(decl);
  if (node.type === 'companion_object') facts.alias(COMPANION, declared(decl));
  lowerTemplate(walk, decl, node);
  if (kind !== 'enum') return;
  declareEnumMembers(walk, decl);
  const all = apply(walk.builtin(JVM_PRIMITIVES, 'Array'), [declared(decl)]);
  facts.declare('constant', 'entries', { parent: decl, flags: DeclFlag.Static }).type = all;
}

function lowerEnumEntry(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const [name = node, list] = [node.find('identifier'), node.find('value_arguments')];
  const type = declared(facts.scope);
  const decl = facts.declare('enum_member', nameOf(name), { site: siteOf(name, node), flags: DeclFlag.Static });
  decl.type = type;
  facts.within(decl, () => {
    if (list) facts.use('call', lowerArguments(walk, facts.construct(type), list), name);
    const body = facts.anonymous('class');
    body.flags = DeclFlag.Private;
    body.supers.push(type);
    lowerTemplate(walk, body, node);
  });
}

function lowerSecondaryConstructor(walk: Walk, node: SyntaxNode): void {
  const { facts, type } = walk;
  const keyword = node.tokens.find((token) => token.type === 'constructor') ?? node;
  const decl = facts.declare('constructor', type?.name ?? '', {
    site: siteOf(keyword, node),
    flags: flagsOf(walk, node),
  });
  facts.within(decl, () => {
    decorate(decl, lowerAnnotations(walk, node));
    lowerParameters(walk, decl, node);
    const delegation = node.find('constructor_delegation_call');
    const callee = !type ? UNKNOWN_EXPR : delegation?.has('this') ? ownConstructor(type) : superOf(type);
    if (delegation) facts.use('call', lowerArguments(walk, facts.call(callee), delegation.first), delegation);
    lowerExpression(walk, node.find('block'));
  });
}

function lowerTypeAlias(walk: Walk, node: SyntaxNode): void {
  const name = node.find('identifier') ?? node;
  const decl = walk.facts.declare('type', nameOf(name), { site: siteOf(name, node), flags: flagsOf(walk, node) });
  walk.facts.within(decl, () => {
    lowerTypeParameters(walk, decl, node);
    decl.type = lowerType(walk, typeIn(node));
  });
}

/** False if `node` is no declaration that can also stand in a function. */
export function lowerDeclaration(walk: Walk, node: SyntaxNode): boolean {
  const name = node.get('name');
  if (/^(class_declaration|object_declaration|companion_object)$/.test(node.type)) lowerClass(walk, node);
  else if (node.type === 'function_declaration' && name) lowerFunctionDeclaration(walk, node, name);
  else if (node.type === 'type_alias') lowerTypeAlias(walk, node);
  else return false;
  return true;
}

export function lowerMembers(walk: Walk, nodes: readonly SyntaxNode[], initialLocals = NO_LOCALS): void {
  const { facts } = walk;
  for (const node of nodes) {
    const variable = node.type === 'property_declaration' ? node.find('variable_declaration') : undefined;
    if (variable) lowerProperty(walk, node, variable, initialLocals);
    else if (node.type === 'enum_entry') lowerEnumEntry(walk, node);
    else if (node.type === 'secondary_constructor') lowerSecondaryConstructor(walk, node);
    else if (node.type === 'ERROR' || node.type === 'class_body') lowerMembers(walk, node.children, initialLocals);
    else if (!lowerDeclaration(walk, node))
      facts.within(facts.anonymous('lambda'), () => {
        initialLocals();
        lowerExpression(walk, node);
      });
  }
}

export function lowerObjectLiteral(walk: Walk, node: SyntaxNode): Expr {
  const type = walk.facts.anonymous('class');
  type.flags = DeclFlag.Private;
  lowerTemplate(walk, type, node);
  return typed(declared(type));
}
