import type { SyntaxNode } from '../../extract/syntax.js';
import type { Site } from '../../facts/builder.js';
import { declared, lastName, param } from '../../facts/expressions.js';
import { DeclFlag, type Draft, type Expr, isClassLike, OpenFlag, Space } from '../../facts/vocabulary.js';
import { lowerExpression, lowerInitialiser, lowerLocals, lowerStatement } from './bodies.js';
import { CONST, EXPLICIT, isHeader, PROTOTYPE } from './flags.js';
import type { MacroFunction } from './macros.js';
import type { Operator } from './rules.js';
import {
  adoptTemplate,
  type Declarator,
  declaredType,
  isAuto,
  lowerParameters,
  lowerPath,
  lowerType,
  nameOf,
  readDeclarator,
} from './types.js';
import type { Walk } from './walk.js';

const RECORDS = new Set(['struct_specifier', 'union_specifier', 'class_specifier', 'enum_specifier']);
/** Test macros whose first argument is a class from which the test inherits. */
const FIXTURE_TESTS = /^(TYPED_TEST(_P)?|TEST_[FP]|TEST_CASE_METHOD|TEST_CASE_FIXTURE)$/;

function siteOf(name: SyntaxNode, node: SyntaxNode, headEnd: number): Site {
  let whole = node;
  while (whole.parent && /^(template_declaration|type_definition)$/.test(whole.parent.type)) whole = whole.parent;
  return { name, whole, headEnd };
}

export function hasStorage(node: SyntaxNode, word: string): boolean {
  return node.children.some((child) => child.type === 'storage_class_specifier' && child.text === word);
}

function linkageOf(walk: Walk, node: SyntaxNode): number {
  if (!hasStorage(node, 'static')) return walk.access;
  return walk.access | (walk.facts.scope.kind === 'package' ? walk.internal : DeclFlag.Static);
}

/** Runs `lower` inside an extension of what qualifies `written`, if anything does, with the last word of the name. */
function inQualifier<T>(walk: Walk, written: SyntaxNode, lower: (name: SyntaxNode) => T): T {
  const { facts } = walk;
  const scopes: SyntaxNode[] = [];
  let name = written;
  for (; name.type === 'qualified_identifier' && name.last; name = name.last) scopes.push(...name.all('scope'));
  if (name.type.startsWith('template_')) name = name.get('name') ?? name;
  const last = scopes.at(-1);
  if (!last) return lower(name);
  const extension = facts.extension(undefined, (last.get('name') ?? last).text);
  if (scopes.some(({ type }) => type === 'template_type')) adoptTemplate(walk, extension, walk.templates.shift());
  facts.heading(extension, () => {
    for (const scope of scopes) {
      const { expr, name: at } = lowerPath(walk, scope, Space.Type, extension.owner);
      extension.owner = at ? facts.use('type', expr, at) : expr;
    }
  });
  return facts.within(extension, () => lower(name));
}

/** The parameters, the result and the body of a function or a lambda. */
export function lowerCode(walk: Walk, decl: Draft, node: SyntaxNode, declarator: Declarator, result?: Expr): void {
  const { facts, access } = walk;
  walk.access = 0;
  facts.within(decl, () => {
    const written = declarator.signature?.find('trailing_return_type') ?? node.get('type');
    if (written && !isAuto(written)) decl.type = result ?? lowerType(walk, written, 'type', declarator.isPointer);
    lowerParameters(walk, decl, declarator.signature?.get('parameters'));
    if (node.type !== 'function_definition' && node.type !== 'lambda_expression') return;
    for (const [i, { name }] of decl.params.entries()) facts.locals.bind(name, param(decl, i));
    for (const initialiser of node.find('field_initializer_list')?.children ?? []) {
      const { expr, name } = lowerPath(walk, initialiser.first, Space.Any, facts.operator<Operator>('this'));
      const args = initialiser.last?.children.map((arg) => lowerExpression(walk, arg)) ?? [];
      if (name && /^[A-Z]/.test(name.text))
        facts.use('call', facts.construct(lowerPath(walk, initialiser.first, Space.Type).expr, args), name);
      else if (name) facts.use('value', expr, name);
    }
    lowerStatement(walk, node.get('body') ?? node.find('try_statement'));
  });
  walk.access = access;
}

function lowerFunction(walk: Walk, node: SyntaxNode, declarator: Declarator, written: SyntaxNode, result?: Expr): void {
  const { facts } = walk;
  inQualifier(walk, written, (at) => {
    const { scope } = facts;
    const name = nameOf(at.get('type') ?? at);
    const isMember = isClassLike(scope) || scope.kind === 'extension';
    const kind = !isMember ? 'function' : name === scope.name ? 'constructor' : 'method';
    const hasBody = node.type === 'function_definition';
    const isPure = node.get('default_value') !== undefined || node.find('pure_virtual_clause') !== undefined;
    const flags =
      linkageOf(walk, node) |
      (isPure ? DeclFlag.Abstract : hasBody ? 0 : PROTOTYPE | DeclFlag.Abstract) |
      (declarator.signature?.find('type_qualifier') ? CONST : 0) |
      (node.find('explicit_function_specifier') ? EXPLICIT : 0);
    const decl = facts.declare(kind, name, { site: siteOf(at, node, declarator.signature?.end ?? at.end), flags });
    adoptTemplate(walk, decl);
    lowerCode(walk, decl, node, declarator, result);
  });
}

function lowerMacroFunction(walk: Walk, node: SyntaxNode, { macro, args, start, end }: MacroFunction): void {
  const { facts } = walk;
  const [first = '', second] = args.map((arg) => arg.replace(/^"|"$/g, ''));
  const isTest = /TEST|SCENARIO/.test(macro);
  const hasFixture = FIXTURE_TESTS.test(macro) && /^\w+$/.test(first);
  const name =
    (isTest && second && /^\w+$/.test(first) ? (hasFixture ? second : `${first}.${second}`) : first) || macro;
  facts.within(hasFixture ? facts.extension(facts.name(first, Space.Type)) : facts.scope, () => {
    // Its name is the macro's to make, so nothing finds it by this one.
    const decl = facts.anonymous(hasFixture ? 'method' : 'function');
    decl.name = name.slice(0, 100);
    decl.flags = DeclFlag.Private | (isTest ? DeclFlag.Test : 0);
    facts.makeSymbol(decl, { name: { start, end }, whole: node });
    lowerCode(walk, decl, node, readDeclarator(undefined));
  });
}

function lowerVariable(walk: Walk, node: SyntaxNode, declarator: Declarator, written: SyntaxNode, base: Expr): void {
  const { facts } = walk;
  inQualifier(walk, written, (name) => {
    const value = declarator.value ?? node.get('default_value');
    const isMember = facts.scope.kind !== 'package';
    const isConstant =
      !declarator.isPointer && node.filter('type_qualifier').some(({ text }) => text.startsWith('const'));
    const flags = linkageOf(walk, node) | (hasStorage(node, 'extern') && !value ? PROTOTYPE : 0);
    const decl = facts.declare(isMember ? 'property' : isConstant ? 'constant' : 'variable', name.text, {
      site: siteOf(name, node, declarator.signature?.end ?? name.end),
      flags,
    });
    facts.within(decl, () => {
      if (!isAuto(node.get('type'))) decl.type = declaredType(walk, base, declarator);
      const initial = value && lowerInitialiser(walk, value, decl.type, node.get('type'));
      if (!decl.type || declarator.signature || initial?.kind === 'name') decl.value = initial;
    });
  });
}

function lowerDeclaration(walk: Walk, node: SyntaxNode): void {
  const written = node.get('type');
  const declarators = node
    .all('declarator')
    .filter(({ start, end }) => start < end)
    .map(readDeclarator);
  if (declarators.length === 0 && written && RECORDS.has(written.type)) {
    const record = written.get('body') && lowerRecord(walk, written);
    // The members of an unnamed struct or union are its container's.
    if (record && !record.name && record.kind !== 'enum') walk.facts.scope.supers.push(declared(record));
    return;
  }
  let base: Expr | undefined;
  for (const declarator of declarators) {
    const { name } = declarator;
    if (!name || name.start === name.end) continue;
    // A function's result may name its template parameters, so it is lowered inside the function.
    if (declarator.isFunction) lowerFunction(walk, node, declarator, name, base);
    else {
      base ??= lowerType(walk, written, 'type', declarator.isPointer);
      lowerVariable(walk, node, declarator, name, base);
    }
  }
}

function lowerEnumerators(walk: Walk, decl: Draft, node: SyntaxNode): void {
  const { facts } = walk;
  const isScoped = node.has('class') || node.has('struct');
  for (const item of node.get('body')?.children ?? []) {
    const name = item.get('name');
    if (!name) continue;
    const site = { name, whole: item, headEnd: item.end };
    const value = facts.declare('enum_member', name.text, {
      site,
      flags: walk.access | hiddenInSource(walk),
      parent: isScoped ? decl : undefined,
    });
    if (!isScoped) decl.members.push(value);
    value.type = declared(decl);
    lowerExpression(walk, item.get('value'));
  }
}

/** In C, what a source file declares other than functions and variables is its own. */
function hiddenInSource(walk: Walk): number {
  return !walk.isCpp && !isHeader(walk.facts.path) ? DeclFlag.Hidden : 0;
}

/** A struct, a class, a union or an enum with a body. `given` names one that a typedef names. */
export function lowerRecord(walk: Walk, node: SyntaxNode, given?: SyntaxNode): Draft {
  const { facts, access } = walk;
  const written = node.get('name') ?? given;
  const kind = node.type === 'enum_specifier' ? 'enum' : node.type === 'class_specifier' ? 'class' : 'struct';
  const body = node.get('body');
  const make = (name: SyntaxNode): Draft => {
    // In C a tag declared inside a struct belongs to the file.
    const parent = !walk.isCpp && isClassLike(facts.scope) ? walk.namespace : undefined;
    const flags = access | (facts.scope.kind === 'package' || parent ? hiddenInSource(walk) : 0);
    return facts.declare(kind, name.text, {
      site: siteOf(name, node, name === given ? name.end : (body?.start ?? name.end)),
      flags,
      parent,
    });
  };
  const decl = written ? inQualifier(walk, written, make) : facts.anonymous(kind);
  if (kind === 'enum') {
    lowerEnumerators(walk, decl, node);
    return decl;
  }
  adoptTemplate(walk, decl);
  facts.heading(decl, () => {
    for (const base of node.find('base_class_clause')?.children ?? [])
      if (base.type !== 'access_specifier') decl.supers.push(lowerType(walk, base, 'extends'));
  });
  walk.access = kind === 'class' ? DeclFlag.Private : 0;
  facts.within(decl, () => {
    for (const item of body?.children ?? []) lowerItem(walk, item);
  });
  walk.access = access;
  return decl;
}

function declareAlias(walk: Walk, node: SyntaxNode, name: SyntaxNode, lower: () => Expr): void {
  const flags = walk.access | (walk.facts.scope.kind === 'package' && !isHeader(walk.facts.path) ? DeclFlag.Hidden : 0);
  const decl = walk.facts.declare('type', name.text, { site: siteOf(name, node, node.end), flags });
  adoptTemplate(walk, decl);
  decl.type = walk.facts.within(decl, lower);
}

function lowerTypedef(walk: Walk, node: SyntaxNode): void {
  const written = node.get('type');
  const declarators = node.all('declarator').map(readDeclarator);
  const isRecord = written !== undefined && RECORDS.has(written.type);
  const record = isRecord && written.get('body') ? lowerRecord(walk, written, declarators[0]?.name) : undefined;
  const tag = record?.name ?? (isRecord ? written.get('name')?.text : undefined);
  for (const declarator of declarators) {
    const { name } = declarator;
    if (!name || name.text === tag) continue;
    declareAlias(walk, node, name, () =>
      declaredType(
        walk,
        record ? declared(record) : lowerType(walk, written, 'type', declarator.isPointer),
        declarator,
      ),
    );
  }
}

function lowerNamespace(walk: Walk, node: SyntaxNode, names: readonly string[]): void {
  const { facts, access } = walk;
  const [name, ...rest] = names;
  if (name === undefined) {
    if (!node.get('name')) walk.access |= walk.internal;
    for (const item of node.get('body')?.children ?? []) lowerItem(walk, item);
    walk.access = access;
    return;
  }
  const outer = walk.namespace?.name;
  const whole = outer ? `${outer}.${name}` : name;
  // A namespace that is opened again sees what it kept to this file before.
  const earlier = facts.scope.members.findLast((decl) => decl.kind === 'package' && decl.name === whole);
  facts.within(earlier ?? facts.package(whole), () => lowerNamespace(walk, node, rest));
}

function lowerUsing(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const { expr, name } = lowerPath(walk, node.last, node.has('namespace') ? Space.Type : Space.Any);
  if (node.has('namespace')) facts.scope.opens.push({ target: expr, flags: OpenFlag.Inside, names: [] });
  else if (name && !isClassLike(facts.scope)) bindAlias(walk, lastName(expr), facts.use('import', expr, name));
}

function bindAlias(walk: Walk, name: string, target: Expr): void {
  const { facts } = walk;
  if (!walk.inFunction) facts.alias(name, target, isHeader(facts.path) ? 0 : DeclFlag.Hidden);
  else facts.declare('alias', name).value = target;
}

/** Anything that can stand in a file, a namespace or a class. */
export function lowerItem(walk: Walk, node: SyntaxNode): void {
  const name = node.get('name');
  switch (node.type) {
    case 'function_definition': {
      const made = walk.macroFunctions.get(node.get('type')?.start ?? -1);
      if (made) lowerMacroFunction(walk, node, made);
      else if (walk.inFunction || !readDeclarator(node.get('declarator')).isFunction)
        lowerStatement(walk, node.get('body'));
      else lowerDeclaration(walk, node);
      break;
    }
    case 'declaration':
    case 'field_declaration':
      if (walk.inFunction) lowerLocals(walk, node);
      else lowerDeclaration(walk, node);
      break;
    case 'type_definition':
      lowerTypedef(walk, node);
      break;
    case 'alias_declaration':
      if (name) declareAlias(walk, node, name, () => lowerType(walk, node.get('type')));
      break;
    case 'template_declaration':
      walk.templates.push(...node.all('parameters'));
      if (node.last) lowerItem(walk, node.last);
      walk.templates = [];
      break;
    case 'namespace_definition':
      // What an inline namespace holds is its parent's.
      lowerNamespace(
        walk,
        node,
        name && !node.has('inline') ? name.text.replace(/\s/g, '').split('::').slice(0, 20) : [],
      );
      break;
    case 'namespace_alias_definition':
      if (name) bindAlias(walk, name.text, lowerPath(walk, node.last, Space.Type).expr);
      break;
    case 'using_declaration':
      lowerUsing(walk, node);
      break;
    case 'access_specifier':
      walk.access = node.text === 'private' ? DeclFlag.Private : 0;
      break;
    case 'friend_declaration':
      if (node.first?.type === 'function_definition') lowerItem(walk, node.first);
      break;
    case 'linkage_specification':
    case 'declaration_list':
    case 'ERROR':
      for (const child of node.children) lowerItem(walk, child);
      break;
    default:
      if (!RECORDS.has(node.type)) lowerStatement(walk, node, false);
      else if (node.get('body')) lowerRecord(walk, node);
  }
}
