// Packages, imports and exports.

import type { SyntaxNode } from '../../extract/syntax.js';
import { member, string } from '../../facts/expressions.js';
import { DeclFlag, Expr, OpenFlag, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Walk } from '../managed/walk.js';
import { lowerMembers } from './classes.js';
import { HAS_IMPORTS, importedName, PACKAGE_OBJECT } from './flags.js';
import type { Operator } from './operators.js';
import { lowerParents, nameOf } from './types.js';

/** How many of the wildcards before an import are searched for its first word. */
const MOST_EARLIER = 8;

function withinPackage(walk: Walk, name: string, lower: () => void): void {
  const { facts } = walk;
  const outer = facts.scope.name;
  facts.within(facts.package(outer ? `${outer}.${name}` : name), lower);
}

export function lowerPackage(walk: Walk, node: SyntaxNode, body: readonly SyntaxNode[]): void {
  const { facts } = walk;
  const name = node.get('name');
  withinPackage(walk, name?.children.map(nameOf).join('.') || nameOf(name), () => {
    if (node.get('extend')) {
      const inherited = facts.declare('class', PACKAGE_OBJECT);
      inherited.supers = facts.heading(inherited, () => lowerParents(walk, node.get('extend')));
    }
    lowerPackageBody(walk, body);
  });
}

export function lowerPackageBody(walk: Walk, nodes: readonly SyntaxNode[]): void {
  const at = nodes.findIndex((node) => node.type === 'package_clause' && !node.get('body'));
  const clause = nodes[at];
  lowerMembers(walk, clause ? nodes.slice(0, at) : nodes);
  if (clause) lowerPackage(walk, clause, nodes.slice(at + 1));
}

/** The first word of an import, which sees only the imports before it. */
function firstWord(walk: Walk, word: string): Expr {
  const { facts } = walk;
  const { scope } = facts;
  if (word === '_root_') return facts.packageNamed('');
  const known = facts.locals.find(word) ?? facts.locals.find(importedName(word));
  const outer = new Expr('name', word, [], scope.parent, Space.Any);
  const earlier = scope.opens.slice(-MOST_EARLIER).map(({ target }) => target);
  return known ?? facts.operator<Operator>('first word', string(word), outer, ...earlier);
}

function bring(walk: Walk, isExport: boolean, target: Expr, word: SyntaxNode, name: string): void {
  const { facts } = walk;
  const { scope } = facts;
  facts.use('import', target, word);
  if (name === '_') return;
  facts.locals.bind(importedName(name), target);
  if (isExport || scope.kind === 'package') facts.alias(name, target, isExport ? 0 : DeclFlag.Hidden);
  else {
    scope.flags |= HAS_IMPORTS;
    facts.alias(importedName(name), target);
  }
}

function lowerSelectors(walk: Walk, isExport: boolean, from: Expr | undefined, selectors: readonly SyntaxNode[]): void {
  const names: string[] = [];
  for (const selector of selectors) {
    const word = selector.type.endsWith('renamed_identifier') ? selector.get('name') : selector;
    if (word?.type === 'namespace_wildcard' && from && word.text !== 'given') {
      const target = walk.facts.operator<Operator>('imported', from);
      walk.facts.scope.opens.push({ target, flags: OpenFlag.Inside | OpenFlag.Except, names });
    } else if (word?.type === 'identifier' || word?.type === 'operator_identifier') {
      const target = from ? member(from, nameOf(word)) : firstWord(walk, nameOf(word));
      if (selector !== word) names.push(nameOf(word));
      bring(walk, isExport, target, word, nameOf(selector.get('alias') ?? word));
    }
  }
}

/** One declaration may hold several paths, parted by commas. */
export function lowerImport(walk: Walk, node: SyntaxNode): void {
  const isExport = node.type === 'export_declaration';
  let from: Expr | undefined;
  for (const [i, part] of node.children.entries()) {
    const goesOn = walk.facts.source.text.slice(part.end, node.children[i + 1]?.start ?? part.end).includes('.');
    if (goesOn) from = from ? member(from, nameOf(part)) : firstWord(walk, nameOf(part));
    else {
      lowerSelectors(
        walk,
        isExport,
        from ?? (part.type === 'as_renamed_identifier' ? undefined : UNKNOWN_EXPR),
        part.type === 'namespace_selectors' ? part.children : [part],
      );
      from = undefined;
    }
  }
}
