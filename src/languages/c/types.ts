// Types and declarators. A pointer, a reference or an array is taken as what it holds.

import type { SyntaxNode } from '../../extract/syntax.js';
import { apply, builtinType, declared, literal, member, typeOf } from '../../facts/expressions.js';
import {
  type Draft,
  type Expr,
  LiteralKind,
  ParamFlag,
  type Role,
  Space,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { lowerExpression } from './bodies.js';
import { lowerRecord } from './declarations.js';
import type { Walk } from './walk.js';

export interface Declarator {
  name: SyntaxNode | undefined;
  /** The parameters, if it declares a function; or those of the function that it points to. */
  signature: SyntaxNode | undefined;
  isFunction: boolean;
  isPointer: boolean;
  value: SyntaxNode | undefined;
}

export function readDeclarator(node: SyntaxNode | undefined): Declarator {
  const found: Declarator = {
    name: undefined,
    signature: undefined,
    isFunction: false,
    isPointer: false,
    value: undefined,
  };
  for (let at = node; at; ) {
    if (at.type === 'operator_cast')
      return { ...readDeclarator(at.get('declarator')), name: at.get('type'), isFunction: true };
    if (!at.type.endsWith('declarator') || at.type === 'structured_binding_declarator') return { ...found, name: at };
    if (at.type === 'init_declarator') found.value = at.get('value');
    else if (at.type.endsWith('function_declarator')) Object.assign(found, { signature: at, isFunction: true });
    else if (/pointer|array/.test(at.type)) Object.assign(found, { isPointer: true, isFunction: false });
    at =
      at.get('declarator') ??
      (/parenthesized|reference|attributed|variadic/.test(at.type)
        ? at.children.find(({ type }) => !/modifier|attribute_|qualifier/.test(type))
        : undefined);
  }
  return found;
}

function templateArguments(walk: Walk, node: SyntaxNode): Expr[] {
  return (
    node
      .get('arguments')
      ?.children.map((arg) => (arg.type === 'type_descriptor' ? lowerType(walk, arg) : lowerExpression(walk, arg))) ??
    []
  );
}

/** A name with its qualifiers and template arguments, and the node of its last word, whose use is left to the caller. */
export function lowerPath(
  walk: Walk,
  node: SyntaxNode | undefined,
  space: number,
  scope?: Expr,
): { expr: Expr; name?: SyntaxNode } {
  const { facts } = walk;
  if (!node) return { expr: UNKNOWN_EXPR };
  if (node.type === 'qualified_identifier' || node.type === 'nested_namespace_specifier') {
    const written = node.type === 'qualified_identifier' ? node.get('scope') : node.first;
    const outer = lowerPath(walk, written, Space.Type, scope);
    if (outer.name) facts.use('type', outer.expr, outer.name);
    return lowerPath(walk, node.last, space, written ? outer.expr : facts.packageNamed(''));
  }
  if (node.type.startsWith('template_')) {
    const { expr, name } = lowerPath(walk, node.get('name'), space, scope);
    return { expr: apply(expr, templateArguments(walk, node)), name };
  }
  if (node.type === 'dependent_name') return lowerPath(walk, node.first, space, scope);
  if (node.type === 'decltype') return { expr: lowerType(walk, node) };
  const text = nameOf(node);
  if (scope) return { expr: member(scope, text, space), name: node };
  const bound = facts.locals.find(text);
  return {
    expr: bound && (space !== Space.Type || bound.kind === 'decl') ? bound : facts.name(text, space),
    name: node,
  };
}

export function nameOf(node: SyntaxNode): string {
  return node.type === 'operator_name' || node.type === 'destructor_name' ? node.text.replace(/\s/g, '') : node.text;
}

function primitiveOf(walk: Walk, text: string, isPointer: boolean): Expr {
  if (text === 'void') return isPointer ? UNKNOWN_EXPR : literal(LiteralKind.Null);
  if (!walk.isCpp) return UNKNOWN_EXPR;
  if (text === 'char') return builtinType(isPointer ? '__text' : '__char');
  return builtinType(
    text === 'bool' ? '__bool' : text === 'int' ? '__int' : /float|double/.test(text) ? '__float' : '__wide',
  );
}

export function isAuto(node: SyntaxNode | undefined): boolean {
  return node?.type === 'placeholder_type_specifier' || node?.type === 'auto';
}

export function lowerType(
  walk: Walk,
  node: SyntaxNode | undefined,
  role: Role | null = 'type',
  isPointer = false,
): Expr {
  switch (node?.type) {
    case undefined:
      return UNKNOWN_EXPR;
    case 'primitive_type':
    case 'sized_type_specifier':
      return primitiveOf(walk, node.text, isPointer);
    case 'type_descriptor':
      return declaredType(
        walk,
        lowerType(walk, node.get('type'), role, readDeclarator(node.get('declarator')).isPointer),
        readDeclarator(node.get('declarator')),
      );
    case 'struct_specifier':
    case 'union_specifier':
    case 'class_specifier':
    case 'enum_specifier':
      return node.get('body') ? declared(lowerRecord(walk, node)) : lowerType(walk, node.get('name'), role);
    case 'type_identifier':
    case 'identifier':
    case 'qualified_identifier':
    case 'template_type': {
      const { expr, name } = lowerPath(walk, node, Space.Type);
      return role && name ? walk.facts.use(role, expr, name) : expr;
    }
    case 'dependent_type':
    case 'trailing_return_type':
      return lowerType(walk, node.first, role);
    case 'decltype':
      return typeOf(lowerExpression(walk, node.first));
    default:
      return (node && walk.lowerOtherType?.(node)) ?? UNKNOWN_EXPR;
  }
}

export function lowerParameters(walk: Walk, owner: Draft, list: SyntaxNode | undefined): void {
  for (const node of list?.children ?? []) {
    const declarator = readDeclarator(node.get('declarator'));
    const written = node.get('type');
    if (written?.text === 'void' && !node.get('declarator')) continue;
    const type = declaredType(walk, lowerType(walk, written, 'type', declarator.isPointer), declarator);
    const fallback = node.get('default_value');
    const flags = (node.type.startsWith('variadic') ? ParamFlag.Rest : 0) | (fallback ? ParamFlag.Optional : 0);
    const name = node.type === 'identifier' ? node.text : (declarator.name?.text ?? '');
    owner.params.push({
      name,
      flags,
      type: isAuto(written) ? undefined : type,
      value: fallback && lowerExpression(walk, fallback),
    });
  }
  if (list?.has('...')) owner.params.push({ name: '', flags: ParamFlag.Rest, type: undefined, value: undefined });
}

/** The type that a declarator makes of `base`: a function type, if it has parameters. */
export function declaredType(walk: Walk, base: Expr, { signature }: Declarator): Expr {
  if (!signature) return base;
  const type = walk.facts.anonymous('lambda');
  type.type = base;
  lowerParameters(walk, type, signature.get('parameters'));
  return declared(type);
}

/** Gives `owner` the parameters of the innermost pending `template`. */
export function adoptTemplate(walk: Walk, owner: Draft, list = walk.templates.pop()): void {
  for (const node of list?.children ?? []) {
    const name = node.get('name') ?? node.find('type_identifier') ?? readDeclarator(node.get('declarator')).name;
    const parameter = walk.facts.typeParameter(owner, name?.text ?? '');
    const fallback = node.get('default_type');
    if (fallback) parameter.type = walk.facts.heading(owner, () => lowerType(walk, fallback));
  }
}
