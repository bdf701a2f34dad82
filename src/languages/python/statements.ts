import type { SyntaxNode } from '../../extract/syntax.js';
import { member, typed } from '../../facts/expressions.js';
import { DeclFlag, type Expr, OpenFlag, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { assign, lowerAssignment } from './assignments.js';
import { lowerDefinition, lowerTypeAlias } from './definitions.js';
import { exportsOf } from './exports.js';
import { impliedCall, iterate, lowerExpression, narrow } from './expressions.js';
import type { Operator } from './rules.js';
import type { Walk } from './walk.js';

function bindImport(walk: Walk, name: string, target: Expr): void {
  if (walk.container) walk.remember(walk.facts.alias(name, target, 0));
  else walk.facts.locals.bind(name, target);
}

function isOwnPackage(path: string, specifier: string): boolean {
  const own = `/${path}`.replace(/\/__init__\.pyi?$/, '/');
  return own.endsWith(specifier === '.' ? '/' : `/${specifier.replaceAll('.', '/')}/`);
}

function lowerImport(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const source = node.get('module_name');
  const from = source && facts.use('import', facts.module(source.text.replace(/\s/g, '')), source);
  if (from && node.find('wildcard_import'))
    facts.file.opens.unshift({ target: from, flags: OpenFlag.Inside | OpenFlag.Outside, names: [] });
  for (const item of node.all('name')) {
    const [name, alias] = [item.get('name') ?? item, item.get('alias')];
    const target = facts.use('import', from ? member(from, name.text) : facts.module(name.text), name);
    // A package that imports its own submodule by name would otherwise be an alias of itself.
    if (from && !alias && walk.container && isOwnPackage(facts.path, from.text)) continue;
    const head = name.first?.text ?? name.text;
    if (alias || from) bindImport(walk, alias?.text ?? name.text, target);
    else if (walk.memberNamed(facts.scope, head)?.kind !== 'alias') bindImport(walk, head, facts.module(head));
  }
}

/** Walks statements in order. False if control never reaches their end. */
export function lowerBlock(walk: Walk, block: SyntaxNode | undefined): boolean {
  let goesOn = true;
  for (const statement of block?.children ?? []) if (!lowerStatement(walk, statement)) goesOn = false;
  return goesOn;
}

function branch(walk: Walk, walks: (() => boolean)[], exhaustive: boolean): boolean {
  let goesOn = !exhaustive;
  const watched = walks.map((run) => (): boolean => {
    const ends = run();
    goesOn ||= ends;
    return ends;
  });
  walk.facts.locals.branches(watched, exhaustive);
  return goesOn;
}

/** An `elif` chain is walked flat, so that its length costs no stack. */
function lowerIf(walk: Walk, node: SyntaxNode): boolean {
  const clauses = [node, ...node.all('alternative')];
  const first = node.get('condition');
  lowerExpression(walk, first);
  const walks = clauses.map((clause) => (): boolean => {
    const condition = clause.get('condition');
    if (clause !== node) {
      narrow(walk, first, false);
      lowerExpression(walk, condition);
    }
    narrow(walk, condition, true);
    return lowerBlock(walk, clause.get('consequence') ?? clause.get('body'));
  });
  const otherwise = (): boolean => {
    narrow(walk, first, false);
    return true;
  };
  return branch(walk, node.last?.type === 'else_clause' ? walks : [...walks, otherwise], true);
}

function lowerHandler(walk: Walk, clause: SyntaxNode): boolean {
  const caught = clause.children.find((child) => child.type !== 'block');
  const type = lowerExpression(walk, caught?.type === 'as_pattern' ? caught.first : caught);
  const name = caught?.get('alias')?.first ?? clause.get('alias');
  if (name?.type === 'identifier')
    walk.facts.locals.bind(name.text, type.kind === 'tuple' ? UNKNOWN_EXPR : typed(type));
  return lowerBlock(walk, clause.find('block'));
}

function lowerTry(walk: Walk, node: SyntaxNode): boolean {
  const reachesEnd = lowerBlock(walk, node.get('body'));
  const handlers = node.children
    .filter(({ type }) => type.startsWith('except'))
    .map((clause) => () => lowerHandler(walk, clause));
  const goesOn = branch(
    walk,
    [() => lowerBlock(walk, node.find('else_clause')?.get('body')) && reachesEnd, ...handlers],
    true,
  );
  return lowerBlock(walk, node.find('finally_clause')?.find('block')) && goesOn;
}

function lowerLoop(walk: Walk, node: SyntaxNode): void {
  const { facts } = walk;
  const over = lowerExpression(walk, node.get('right') ?? node.get('condition'));
  const body = (): boolean => {
    const target = node.get('left');
    if (target)
      assign(walk, target, iterate(walk, over, node.get('right') ?? target, node.has('async')), undefined, true);
    else narrow(walk, node.get('condition'), true);
    lowerBlock(walk, node.get('body'));
    return true;
  };
  facts.locals.branches([body], false);
  lowerBlock(walk, node.get('alternative')?.get('body'));
}

function lowerWith(walk: Walk, node: SyntaxNode): boolean {
  for (const item of node.find('with_clause')?.children ?? []) {
    const value = item.get('value');
    const manager = lowerExpression(walk, value?.type === 'as_pattern' ? value.first : value);
    for (const method of node.has('async') ? ['__aenter__', '__aexit__'] : ['__enter__', '__exit__'])
      impliedCall(walk, manager, method, item);
    const target = value?.get('alias')?.first;
    if (target)
      assign(walk, target, walk.facts.operator<Operator>(node.has('async') ? 'asyncEnter' : 'enter', manager));
  }
  // A manager may swallow what its body raises.
  return lowerBlock(walk, node.get('body')) || node.get('body')?.last?.type === 'raise_statement';
}

/** Raising a class makes an instance of it. */
function lowerRaise(walk: Walk, node: SyntaxNode): void {
  const [raised] = node.children.map((child) => lowerExpression(walk, child));
  if (node.first && (raised?.kind === 'name' || raised?.kind === 'member' || raised?.kind === 'decl'))
    walk.facts.use('implied', walk.facts.call(raised), node.first.get('attribute') ?? node.first);
}

function bindCasePattern(walk: Walk, node: SyntaxNode, subject: SyntaxNode | undefined): void {
  const { facts } = walk;
  if (node.type === 'dotted_name' && node.children.length === 1) facts.locals.bind(node.text, UNKNOWN_EXPR);
  else if (node.type === 'dotted_name') lowerExpression(walk, node);
  else if (node.type === 'class_pattern') {
    const type = lowerExpression(walk, node.first);
    if (subject?.type === 'identifier') facts.locals.bind(subject.text, typed(type));
    for (const part of node.children.slice(1)) bindCasePattern(walk, part, undefined);
  } else if (node.type === 'identifier' && node.parent?.type !== 'keyword_pattern')
    facts.locals.bind(node.text, UNKNOWN_EXPR);
  else
    for (const part of node.children)
      bindCasePattern(walk, part, node.type === 'case_pattern' || node.type === 'as_pattern' ? subject : undefined);
}

function lowerMatch(walk: Walk, node: SyntaxNode): void {
  const subject = node.get('subject');
  lowerExpression(walk, subject);
  const walks = (node.get('body')?.children ?? []).map((clause) => (): boolean => {
    for (const pattern of clause.filter('case_pattern')) bindCasePattern(walk, pattern, subject);
    lowerExpression(walk, clause.get('guard')?.first);
    return lowerBlock(walk, clause.get('consequence'));
  });
  walk.facts.locals.branches(walks, false);
}

export function lowerStatement(walk: Walk, node: SyntaxNode): boolean {
  switch (node.type) {
    case 'expression_statement':
    case 'block':
    case 'ERROR':
      return lowerBlock(walk, node);
    case 'assignment':
      lowerAssignment(walk, node);
      return true;
    case 'function_definition':
    case 'class_definition':
    case 'decorated_definition':
      lowerDefinition(walk, node);
      return true;
    case 'return_statement':
      if (node.first) walk.facts.returns(lowerExpression(walk, node.first));
      return false;
    case 'raise_statement':
      lowerRaise(walk, node);
      return false;
    case 'continue_statement':
      return false;
    case 'if_statement':
      return lowerIf(walk, node);
    case 'try_statement':
      return lowerTry(walk, node);
    case 'with_statement':
      return lowerWith(walk, node);
    case 'for_statement':
    case 'while_statement':
      lowerLoop(walk, node);
      return true;
    case 'match_statement':
      lowerMatch(walk, node);
      return true;
    case 'import_statement':
    case 'import_from_statement':
      lowerImport(walk, node);
      return true;
    case 'assert_statement':
      for (const child of node.children) lowerExpression(walk, child);
      narrow(walk, node.first, true);
      return true;
    case 'global_statement':
      for (const name of node.children) walk.globals.add(name.text);
      return true;
    case 'type_alias_statement':
      lowerTypeAlias(walk, node);
      return true;
    case 'future_import_statement':
    case 'nonlocal_statement':
      return true;
    default:
      lowerExpression(walk, node);
      return true;
  }
}

export function lowerModule(walk: Walk, root: SyntaxNode): void {
  const { file } = walk.facts;
  lowerBlock(walk, root);
  walk.runDeferred();
  const exports = exportsOf(root);
  walk.facts.data = exports;
  const names = exports?.listed ?? [];
  for (const decl of file.members) if (names.includes(decl.name)) decl.flags &= ~DeclFlag.Private;
}
