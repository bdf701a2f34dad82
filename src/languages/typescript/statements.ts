import type { SyntaxNode } from '../../extract/syntax.js';
import { awaited, elementOf, string } from '../../facts/expressions.js';
import { DeclFlag, type Draft, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerClass, lowerEnum, lowerInterface, lowerTypeAlias } from './classes.js';
import { lowerExpression } from './expressions.js';
import { ambientModuleKey } from './flags.js';
import { lowerFunction } from './functions.js';
import { lowerExport, lowerImport, lowerImportAlias } from './imports.js';
import { narrow } from './narrowing.js';
import { bindPattern, hoistVariable, lowerVariable } from './variables.js';
import { siteOf, stringOf, type Walk } from './walk.js';

const DECLARED_KINDS = {
  function_declaration: 'function',
  generator_function_declaration: 'function',
  function_signature: 'function',
  class_declaration: 'class',
  abstract_class_declaration: 'class',
  interface_declaration: 'interface',
  type_alias_declaration: 'type',
  enum_declaration: 'enum',
} as const;

/** Declares a function or a type before its block is walked. Overloads share a symbol, and like-named types merge. */
function hoistDeclaration(walk: Walk, node: SyntaxNode, kind: Draft['kind'], flags: number): void {
  const { facts, atTop } = walk;
  const name = node.get('name');
  if (!name) return;
  const earlier = atTop ? walk.membersNamed(facts.scope, name.text) : [];
  const isSignature = node.type === 'function_signature';
  const decl = facts.declare(kind, name.text, { flags: flags | (isSignature ? DeclFlag.Abstract : 0), local: !atTop });
  const overload =
    kind === 'function'
      ? earlier.find((other) => other.kind === 'function' && other.has(DeclFlag.Abstract))
      : undefined;
  if (overload) decl.symbol = overload.symbol;
  if (!overload || !isSignature) facts.makeSymbol(decl, siteOf(name, node));
  const merges = (other: Draft): boolean => other.kind === 'interface' || other.kind === 'class';
  const parts = merges(decl)
    ? earlier.filter((other) => merges(other) && (other.kind === 'interface' || kind === 'interface'))
    : [];
  if (parts.length > 0 || (kind === 'interface' && facts.scope.kind === 'package'))
    for (const part of [decl, ...parts]) part.flags |= DeclFlag.Partial;
  walk.hoisted.set(node, decl);
}

function hoist(walk: Walk, node: SyntaxNode, flags: number): void {
  if (node.type === 'export_statement') {
    const declaration = node.get('declaration');
    if (declaration) hoist(walk, declaration, node.has('default') ? DeclFlag.Hidden | DeclFlag.Exported : 0);
  } else if (node.type === 'ambient_declaration' || node.type === 'ERROR') {
    for (const child of node.children) hoist(walk, child, flags);
  } else if (node.type === 'lexical_declaration' || node.type === 'variable_declaration') {
    for (const declarator of node.children) hoistVariable(walk, declarator, flags);
  } else if (Object.hasOwn(DECLARED_KINDS, node.type)) {
    hoistDeclaration(walk, node, DECLARED_KINDS[node.type as keyof typeof DECLARED_KINDS], flags);
  }
}

/** The statements of a block, in the current scope of locals. */
export function lowerStatements(walk: Walk, block: SyntaxNode): void {
  const flags = walk.atTop ? walk.unexported : 0;
  for (const statement of block.children) hoist(walk, statement, flags);
  for (const statement of block.children) lowerStatement(walk, statement);
}

function lowerMembers(walk: Walk, container: Draft, body: SyntaxNode | undefined, isAmbient: boolean): void {
  const { facts, memberDepth, functionDepth, unexported } = walk;
  facts.within(container, () => {
    walk.memberDepth = walk.functionDepth = facts.locals.depth;
    walk.unexported = isAmbient ? 0 : unexported;
    if (body) lowerStatements(walk, body);
  });
  Object.assign(walk, { memberDepth, functionDepth, unexported });
}

function lowerNamespace(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const name = node.get('name');
  if (!name) return;
  const specifier = stringOf(name);
  const site = siteOf(name, node);
  const isExported = site.whole !== node && (site.whole as SyntaxNode).type === 'export_statement';
  let module: Draft | undefined;
  for (const part of specifier === undefined ? name.text.split('.') : [`"${specifier}"`]) {
    const flags = isExported || module ? 0 : walk.unexported;
    module = facts.declare('module', part.trim(), { site, flags, parent: module, local: !module && !walk.atTop });
  }
  if (!module) return;
  if (specifier !== undefined) facts.publish(ambientModuleKey(specifier), module);
  lowerMembers(walk, module, node.get('body'), node.parent?.type === 'ambient_declaration');
}

const EXITS = new Set(['return_statement', 'throw_statement', 'continue_statement', 'break_statement']);

function exits(node: SyntaxNode | undefined): boolean {
  return node !== undefined && (EXITS.has(node.type) || (node.type === 'statement_block' && exits(node.last)));
}

function lowerIf(walk: Walk, node: SyntaxNode): void {
  const condition = node.get('condition');
  const [consequence, alternative] = [node.get('consequence'), node.get('alternative')?.first];
  lowerExpression(walk, condition);
  for (const [branch, holds] of [
    [consequence, true],
    [alternative, false],
  ] as const) {
    if (!branch) continue;
    walk.facts.locals.scoped(() => {
      narrow(walk, condition, holds);
      lowerStatement(walk, branch);
    });
  }
  if (!walk.atTop && exits(consequence) !== exits(alternative)) narrow(walk, condition, !exits(consequence));
}

function lowerForEach(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const collection = lowerExpression(walk, node.get('right'));
  const element = elementOf(collection);
  const value = node.get('operator')?.type === 'in' ? string('') : node.has('await') ? awaited(element) : element;
  facts.locals.scoped(() => {
    const [left, body] = [node.get('left'), node.get('body')];
    if (left) bindPattern(walk, left, value);
    if (body) lowerStatement(walk, body);
  });
}

function lowerDeclaration(walk: Walk, node: SyntaxNode): void {
  if (!walk.hoisted.has(node)) hoist(walk, node, 0);
  const decl = walk.hoisted.get(node);
  if (!decl) return;
  if (decl.kind === 'function') lowerFunction(walk, decl, node);
  else if (decl.kind === 'class') lowerClass(walk, decl, node);
  else if (decl.kind === 'interface') lowerInterface(walk, decl, node);
  else if (decl.kind === 'type') lowerTypeAlias(walk, decl, node);
  else lowerEnum(walk, decl, node);
}

export function lowerStatement(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  switch (node.type) {
    case 'lexical_declaration':
    case 'variable_declaration':
      for (const declarator of node.children) lowerVariable(walk, declarator);
      break;
    case 'return_statement':
      if (node.first) facts.returns(lowerExpression(walk, node.first, walk.expectedResult));
      break;
    case 'if_statement':
      lowerIf(walk, node);
      break;
    case 'statement_block':
    case 'switch_case':
    case 'switch_default':
    case 'for_statement':
      facts.locals.scoped(() => lowerStatements(walk, node));
      break;
    case 'for_in_statement':
      lowerForEach(walk, node);
      break;
    case 'catch_clause':
      facts.locals.scoped(() => {
        const [parameter, body] = [node.get('parameter'), node.get('body')];
        if (parameter) bindPattern(walk, parameter, UNKNOWN_EXPR);
        if (body) lowerStatements(walk, body);
      });
      break;
    case 'import_statement':
      lowerImport(walk, node);
      break;
    case 'import_alias':
      lowerImportAlias(walk, node);
      break;
    case 'export_statement':
      lowerExport(walk, node);
      break;
    case 'internal_module':
    case 'module':
      lowerNamespace(walk, node);
      break;
    case 'ambient_declaration':
      if (node.has('global')) lowerMembers(walk, facts.package(''), node.find('statement_block'), true);
      else for (const child of node.children) lowerStatement(walk, child);
      break;
    case 'expression_statement':
    case 'while_statement':
    case 'do_statement':
    case 'switch_statement':
    case 'switch_body':
    case 'try_statement':
    case 'finally_clause':
    case 'throw_statement':
    case 'labeled_statement':
    case 'with_statement':
    case 'ERROR':
      for (const child of node.children) lowerStatement(walk, child);
      break;
    default:
      if (Object.hasOwn(DECLARED_KINDS, node.type)) lowerDeclaration(walk, node);
      else lowerExpression(walk, node);
  }
}
