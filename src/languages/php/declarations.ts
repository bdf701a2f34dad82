import type { SyntaxNode } from '../../extract/syntax.js';
import type { Site } from '../../facts/builder.js';
import { declared, either, param, self } from '../../facts/expressions.js';
import { DeclFlag, type DeclKind, type Draft, type Expr, enclosing, ParamFlag, Space } from '../../facts/vocabulary.js';
import { declaredType, docType } from './doc-types.js';
import { lowerArguments, lowerExpression } from './expressions.js';
import { isQueryType } from './libraries/eloquent.js';
import { ACCESSOR, publishBindings } from './libraries/facades.js';
import type { Operator } from './rules.js';
import { byWholeName, type Walk } from './walk.js';

export const TYPE_KINDS: Readonly<Record<string, DeclKind>> = {
  class_declaration: 'class',
  interface_declaration: 'interface',
  trait_declaration: 'trait',
  enum_declaration: 'enum',
};

const siteOf = (name: SyntaxNode, node: SyntaxNode): Site => ({
  name,
  whole: node,
  headEnd: node.get('body')?.start ?? node.end,
});
const namespaceOf = ({ facts }: Walk): Draft | undefined => enclosing(facts.scope, ({ kind }) => kind === 'package');

function flagsOf(node: SyntaxNode): number {
  return (
    (node.find('static_modifier') ? DeclFlag.Static : 0) |
    (node.find('visibility_modifier')?.text === 'private' ? DeclFlag.Private : 0)
  );
}

function lowerAttributes(walk: Walk, node: SyntaxNode): Expr[] {
  return (node.get('attributes')?.children ?? []).flatMap(({ children }) =>
    children.flatMap((attribute) =>
      attribute.first
        ? [lowerArguments(walk, walk.facts.call(walk.useClass(attribute.first, 'type')), attribute.get('parameters'))]
        : [],
    ),
  );
}

export function lowerImports(walk: Walk, node: SyntaxNode): void {
  const prefix = node.find('namespace_name')?.text;
  for (const clause of (node.get('body') ?? node).filter('namespace_use_clause')) {
    const [written, kind] = [clause.first, (clause.get('type') ?? node.get('type'))?.type];
    if (!written) continue;
    const whole = prefix ? `${prefix}\\${written.text}` : written.text;
    const alias = clause.get('alias')?.text ?? whole.slice(whole.lastIndexOf('\\') + 1);
    walk.imports.set(kind ? ` ${alias}` : alias.toLowerCase(), whole);
    walk.facts.use('import', byWholeName(walk.facts, whole, kind ? Space.Any : Space.Type), written.last ?? written);
  }
}

function declareProperty(walk: Walk, name: SyntaxNode, node: SyntaxNode, type: Expr | undefined): Draft {
  const decl = walk.facts.declare('property', name.text.slice(1), {
    site: { name, whole: node },
    flags: flagsOf(node),
    parent: walk.type,
  });
  decl.type = type;
  if (!type && walk.type)
    walk.untyped.set(walk.type, (walk.untyped.get(walk.type) ?? new Map<string, Draft>()).set(decl.name, decl));
  return decl;
}

/** A function, a method or a closure. Only an arrow function sees the locals around it. */
export function lowerFunction(walk: Walk, decl: Draft, node: SyntaxNode): Expr {
  const { facts, depth } = walk;
  const captured = (node.find('anonymous_function_use_clause')?.children ?? [])
    .map(({ text }) => text.replace('&', ''))
    .map((name) => [name, facts.locals.find(name, depth)] as const);
  decl.flags |= DeclFlag.Flow;
  facts.within(decl, () => {
    if (node.type !== 'arrow_function') walk.depth = facts.locals.depth;
    for (const [name, value] of captured) if (value) facts.locals.bind(name, value);
    decl.decorators = lowerAttributes(walk, node);
    for (const parameter of node.get('parameters')?.children ?? []) {
      const name = parameter.get('name')?.find('variable_name') ?? parameter.get('name');
      if (!name) continue;
      const type = declaredType(walk, parameter.get('type'), () => docType(walk, node, 'param', name.text));
      const value = parameter.get('default_value') && lowerExpression(walk, parameter.get('default_value'));
      const flags = (value ? ParamFlag.Optional : 0) | (parameter.type === 'variadic_parameter' ? ParamFlag.Rest : 0);
      facts.locals.bind(name.text, param(decl, decl.params.push({ name: name.text.slice(1), flags, type, value }) - 1));
      if (parameter.type === 'property_promotion_parameter') declareProperty(walk, name, parameter, type);
    }
    decl.type = declaredType(walk, node.get('return_type'), () => docType(walk, node, 'return'));
    const result = lowerExpression(walk, node.get('body'));
    if (node.type === 'arrow_function') facts.returns(result, decl);
    if (decl.name === ACCESSOR) decl.type = undefined;
    else if (decl.type && isQueryType(decl.type))
      decl.type = facts.operator<Operator>('query', decl.type, either([...facts.returnedBy(decl)]));
  });
  walk.depth = depth;
  return declared(decl);
}

export function declareFunction(walk: Walk, node: SyntaxNode): void {
  const name = node.get('name');
  if (name)
    lowerFunction(
      walk,
      walk.facts.declare('function', name.text, { site: siteOf(name, node), parent: namespaceOf(walk) }),
      node,
    );
}

export function declareConstants(walk: Walk, node: SyntaxNode): void {
  for (const element of node.filter('const_element')) {
    if (!element.first) continue;
    const decl = walk.facts.declare('constant', element.first.text, {
      site: { name: element.first, whole: node },
      flags: flagsOf(node) | DeclFlag.Static,
      local: false,
    });
    decl.value = walk.facts.within(decl, () => lowerExpression(walk, element.last));
  }
}

function lowerTraitUse(walk: Walk, type: Draft, node: SyntaxNode): void {
  const traits = node.children
    .filter((child) => child.type !== 'use_list')
    .map((name) => walk.useClass(name, 'implements'));
  type.supers.unshift(...traits);
  for (const { first, last } of node.find('use_list')?.filter('use_as_clause') ?? []) {
    const trait = first?.first ? walk.classNamed(first.first.text) : traits[0];
    if (trait && first && last?.type === 'name' && last !== first)
      walk.facts.alias(last.text, walk.facts.scopedMember(trait, (first.last ?? first).text, Space.Callable), 0);
  }
}

function lowerMember(walk: Walk, type: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  const name = node.get('name');
  if (node.type === 'method_declaration' && name) {
    const flags = flagsOf(node) | (node.get('body') ? 0 : DeclFlag.Abstract);
    lowerFunction(
      walk,
      facts.declare(name.text === '__construct' ? 'constructor' : 'method', name.text, {
        site: siteOf(name, node),
        flags,
      }),
      node,
    );
  } else if (node.type === 'property_declaration') {
    for (const element of node.filter('property_element')) {
      const variable = element.get('name');
      if (!variable) continue;
      const decl = declareProperty(
        walk,
        variable,
        node,
        declaredType(walk, node.get('type'), () => docType(walk, node, 'var', variable.text)),
      );
      decl.value =
        element.get('default_value') && facts.within(decl, () => lowerExpression(walk, element.get('default_value')));
    }
  } else if (node.type === 'enum_case' && name)
    facts.declare('enum_member', name.text, { site: siteOf(name, node), flags: DeclFlag.Static }).type = self(type);
  else if (node.type === 'use_declaration') lowerTraitUse(walk, type, node);
  else lowerExpression(walk, node);
}

/** A class, an interface, a trait, an enum, or an anonymous class. */
export function lowerClass(walk: Walk, node: SyntaxNode): Expr {
  const { facts, type: outer } = walk;
  const name = node.get('name');
  const decl = name
    ? facts.declare(TYPE_KINDS[node.type] ?? 'class', name.text, {
        site: siteOf(name, node),
        parent: namespaceOf(walk),
      })
    : facts.anonymous('class');
  facts.within(decl, () => {
    for (const [, parameter = ''] of facts.source.commentAbove(node.start).matchAll(/@template\S*[ \t]+(\w+)/g))
      facts.typeParameter(decl, parameter);
    decl.decorators = lowerAttributes(walk, node);
    for (const base of node.find('base_clause')?.children ?? []) decl.supers.push(walk.useClass(base, 'extends'));
    for (const contract of node.find('class_interface_clause')?.children ?? [])
      decl.supers.push(walk.useClass(contract, 'implements'));
    walk.type = decl;
    const members = node.get('body')?.children ?? [];
    const firstReference = facts.references.length;
    // Properties come first, so that an assignment in a method finds them.
    for (const isMethod of [false, true])
      for (const item of members) if ((item.type === 'method_declaration') === isMethod) lowerMember(walk, decl, item);
    publishBindings(facts, decl, firstReference);
  });
  walk.type = outer;
  return declared(decl);
}
