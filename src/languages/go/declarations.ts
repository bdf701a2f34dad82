// Functions, types and package-level variables.

import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder, Site } from '../../facts/builder.js';
import {
  apply,
  builtinType,
  declared,
  either,
  lastName,
  local,
  member,
  param,
  tuple,
  typed,
} from '../../facts/expressions.js';
import {
  DeclFlag,
  type Draft,
  type Expr,
  isNamespace,
  ParamFlag,
  type Role,
  Space,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { lowerExpression, lowerStatement, lowerValues } from './bodies.js';
import { interfaceKey } from './keys.js';

/** Enough of a value to recognise it by. */
const SHOWN_VALUE = 80;

function visibility(facts: FactsBuilder, name: string): number {
  return /^\p{Lu}/u.test(name) && !/(^|\/)internal\//.test(facts.path) ? 0 : DeclFlag.Private;
}

/** A declaration's doc stands above its keyword, unless it is one of a group. */
function siteOf(name: SyntaxNode, node: SyntaxNode, headEnd = node.get('body')?.start ?? node.end): Site {
  const { parent } = node;
  const isSole = parent?.type.endsWith('_declaration') && parent.children.length === 1 && parent.end === node.end;
  return { name, whole: parent && isSole ? parent : node, headEnd };
}

function lowerTypeParameters(facts: FactsBuilder, owner: Draft, node: SyntaxNode): void {
  for (const group of node.get('type_parameters')?.children ?? []) {
    const bound = lowerType(facts, group.get('type'));
    for (const name of group.all('name')) facts.typeParameter(owner, name.text).supers.push(bound);
  }
}

function lowerResults(facts: FactsBuilder, result: SyntaxNode | undefined): Expr | undefined {
  if (result?.type !== 'parameter_list') return result && lowerType(facts, result);
  const types = result.children.flatMap((group) => {
    const type = lowerType(facts, group.get('type'));
    const names = group.all('name');
    for (const { text } of names) facts.locals.bind(text, local(text, typed(type)));
    return names.length > 0 ? names.map(() => type) : [type];
  });
  return types.length === 1 ? types[0] : tuple(types.map((type) => typed(type)));
}

/** A function, a method, a literal or a function type. */
export function lowerFunction(facts: FactsBuilder, decl: Draft, node: SyntaxNode): Expr {
  facts.within(decl, () => {
    lowerTypeParameters(facts, decl, node);
    const bound: [string, Expr][] = [];
    for (const group of node.get('parameters')?.children ?? []) {
      const type = lowerType(facts, group.get('type'));
      const flags = group.type === 'variadic_parameter_declaration' ? ParamFlag.Rest : 0;
      const names = group.all('name').map(({ text }) => text);
      for (const name of names.length > 0 ? names : [''])
        bound.push([name, param(decl, decl.params.push({ name, flags, type, value: undefined }) - 1)]);
    }
    decl.type = lowerResults(facts, node.get('result'));
    for (const [name, value] of bound) facts.locals.bind(name, value);
    lowerStatement(facts, node.get('body'));
  });
  return declared(decl);
}

function lowerMethod(facts: FactsBuilder, node: SyntaxNode, name: SyntaxNode): void {
  const receiver = node.get('receiver')?.first;
  const written = receiver?.get('type');
  const type = written?.type === 'pointer_type' ? written.first : written;
  const extension = facts.extension(undefined, (type?.get('type') ?? type)?.text ?? '');
  for (const parameter of type?.get('type_arguments')?.children ?? []) facts.typeParameter(extension, parameter.text);
  facts.within(extension, () => {
    const method = facts.declare('method', name.text, {
      site: siteOf(name, node),
      flags: visibility(facts, name.text),
    });
    const owner = facts.within(method, () => lowerType(facts, type));
    extension.owner = apply(facts.name(extension.name, Space.Type), extension.typeParameters.map(declared));
    const self = receiver?.get('name')?.text;
    if (self) facts.locals.bind(self, local(self, typed(owner)));
    lowerFunction(facts, method, node);
  });
}

function lowerFields(facts: FactsBuilder, struct: Draft, node: SyntaxNode): void {
  const isSymbol = struct.symbol >= 0 || struct.parent?.kind === 'variable';
  for (const field of node.first?.children ?? []) {
    const [names, written] = [field.all('name'), field.get('type')];
    if (names.length === 0) {
      const embedded = lowerType(facts, written, 'extends');
      struct.supers.push(embedded);
      facts.declare('property', lastName(embedded), { parent: struct }).type = embedded;
      continue;
    }
    const site = (name: SyntaxNode): Site | undefined =>
      isSymbol ? { name, whole: field, headEnd: written?.end } : undefined;
    const decls = names.map((name) =>
      facts.declare('property', name.text, { site: site(name), flags: visibility(facts, name.text), parent: struct }),
    );
    const type = facts.within(decls[0] as Draft, () => lowerType(facts, written));
    for (const decl of decls) decl.type = type;
  }
}

function lowerInterface(facts: FactsBuilder, decl: Draft, node: SyntaxNode): void {
  for (const element of node.children) {
    const name = element.type === 'method_elem' ? element.get('name') : undefined;
    if (!name) {
      decl.supers.push(lowerType(facts, element, 'extends'));
      continue;
    }
    const flags = DeclFlag.Abstract | visibility(facts, name.text);
    lowerFunction(
      facts,
      facts.declare('method', name.text, { site: siteOf(name, element), flags, parent: decl }),
      element,
    );
  }
  // The longest name is likely the rarest.
  const [rarest] = decl.members.map(({ name }) => name).sort((a, b) => b.length - a.length);
  if (rarest) facts.publish(interfaceKey(rarest), decl);
}

function lowerTypeSpec(facts: FactsBuilder, spec: SyntaxNode): void {
  const [name, written] = [spec.get('name'), spec.get('type')];
  if (!name || !written) return;
  const isAlias = spec.type === 'type_alias';
  const shape = isAlias
    ? undefined
    : written.type === 'struct_type'
      ? 'struct'
      : written.type === 'interface_type'
        ? 'interface'
        : undefined;
  const site = siteOf(name, spec, shape ? written.start + shape.length : spec.end);
  const decl = facts.declare(shape ?? (isAlias ? 'type' : 'struct'), name.text, {
    site,
    flags: visibility(facts, name.text),
    symbolKind: shape ?? 'type',
  });
  facts.within(decl, () => {
    lowerTypeParameters(facts, decl, spec);
    if (shape === 'struct') lowerFields(facts, decl, written);
    else if (shape === 'interface') lowerInterface(facts, decl, written);
    else if (isAlias) decl.type = lowerType(facts, written);
    else decl.supers.push(lowerType(facts, written));
  });
}

function lowerValueSpec(facts: FactsBuilder, spec: SyntaxNode): void {
  const names = spec.all('name');
  if (!isNamespace(facts.scope)) {
    const type = spec.get('type') && lowerType(facts, spec.get('type'));
    const values = lowerValues(facts, spec.get('value'), names.length);
    for (const [i, { text }] of names.entries())
      facts.locals.bind(text, local(text, type ? typed(type, values[i]) : (values[i] ?? UNKNOWN_EXPR)));
    return;
  }
  const headEnd = (name: SyntaxNode): number =>
    spec.end - name.end <= SHOWN_VALUE ? spec.end : (spec.get('type') ?? name).end;
  const decls = names.map((name) => {
    const site = name.text === '_' ? undefined : siteOf(name, spec, headEnd(name));
    return facts.declare(spec.type === 'const_spec' ? 'constant' : 'variable', name.text, {
      site,
      flags: visibility(facts, name.text),
    });
  });
  // A constant without a value repeats the one before it.
  const previous =
    spec.get('value') || spec.type !== 'const_spec' ? undefined : facts.scope.members.at(-1 - decls.length);
  facts.within(decls[0] ?? facts.scope, () => {
    const type = spec.get('type') ? lowerType(facts, spec.get('type')) : previous?.type;
    const values = lowerValues(facts, spec.get('value'), names.length);
    for (const [i, decl] of decls.entries()) Object.assign(decl, { type, value: values[i] });
  });
}

export function lowerDeclaration(facts: FactsBuilder, node: SyntaxNode): void {
  const name = node.get('name');
  switch (node.type) {
    case 'function_declaration':
      if (name)
        lowerFunction(
          facts,
          facts.declare('function', name.text, { site: siteOf(name, node), flags: visibility(facts, name.text) }),
          node,
        );
      break;
    case 'method_declaration':
      if (name) lowerMethod(facts, node, name);
      break;
    case 'type_spec':
    case 'type_alias':
      lowerTypeSpec(facts, node);
      break;
    case 'var_spec':
    case 'const_spec':
      lowerValueSpec(facts, node);
      break;
    case 'type_declaration':
    case 'var_declaration':
    case 'var_spec_list':
    case 'const_declaration':
    case 'ERROR':
      for (const child of node.children) lowerDeclaration(facts, child);
      break;
    default:
      lowerExpression(facts, node);
  }
}

function anonymousType(facts: FactsBuilder, node: SyntaxNode): Expr {
  const decl = facts.anonymous('object');
  facts.within(decl, () =>
    node.type === 'struct_type' ? lowerFields(facts, decl, node) : lowerInterface(facts, decl, node),
  );
  return declared(decl);
}

/** A pointer is taken as what it points to. Without a role, the use of the name is left to the caller. */
export function lowerType(facts: FactsBuilder, node: SyntaxNode | undefined, role: Role | null = 'type'): Expr {
  const used = (expr: Expr, at: SyntaxNode): Expr => (role ? facts.use(role, expr, at) : expr);
  const container = (name: string, ...parts: (SyntaxNode | undefined)[]): Expr =>
    builtinType(name, ...parts.map((part) => lowerType(facts, part)));
  switch (node?.type) {
    case 'type_identifier':
    case 'identifier': {
      const bound = facts.locals.find(node.text);
      return used(bound?.kind === 'decl' ? bound : facts.name(node.text, Space.Type), node);
    }
    case 'qualified_type':
    case 'selector_expression':
      return used(
        member(facts.name(node.first?.text ?? '', Space.Type), node.last?.text ?? '', Space.Type),
        node.last ?? node,
      );
    case 'generic_type':
      return apply(
        lowerType(facts, node.get('type'), role),
        node.get('type_arguments')?.children.map((type) => lowerType(facts, type)) ?? [],
      );
    case 'slice_type':
    case 'array_type':
    case 'implicit_length_array_type':
      lowerExpression(facts, node.get('length'));
      return container('slice', node.get('element'));
    case 'map_type':
      return container('table', node.get('key'), node.get('value'));
    case 'channel_type':
      return container('channel', node.get('value'));
    case 'function_type':
      return lowerFunction(facts, facts.anonymous('lambda'), node);
    case 'struct_type':
    case 'interface_type':
      return node.children.length > 0 ? anonymousType(facts, node) : UNKNOWN_EXPR;
    default:
      return either(node?.children.map((part) => lowerType(facts, part, role)) ?? []);
  }
}
