// Branches of `#if` that cannot stand one after another are parsed in turns. What a later turn finds in its own
// branches is added to the first turn's tree.
import { byStart, moved } from '../../extract/moving.js';
import { contains, nodesWithin } from '../../extract/recovery.js';
import type { SyntaxNode, SyntaxTree } from '../../extract/syntax.js';
import type { Span } from '../../facts/source-text.js';
import { readDeclarator } from './types.js';

const HOLDS_ITEMS = /^(translation_unit|declaration_list|field_declaration_list|compound_statement)$/;
const IS_CODE = /_(expression|statement)$|^(declaration|condition_clause|identifier|initializer_list)$/;

function holderOf(node: SyntaxNode, place: Span, found = node): SyntaxNode {
  const child = node.children.find((inner) => contains(inner, place));
  return child ? holderOf(child, place, HOLDS_ITEMS.test(child.type) ? child : found) : found;
}

const nameOf = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  node?.type === 'function_definition' ? readDeclarator(node.get('declarator')).name : undefined;

function codeIn(node: SyntaxNode): SyntaxNode[] {
  return IS_CODE.test(node.type) || nameOf(node) ? [node] : node.children.flatMap(codeIn);
}

export function addBranch(tree: SyntaxTree, other: SyntaxTree, branch: Span): void {
  const holder = holderOf(tree.root, branch);
  const found = nodesWithin(other.root, branch);
  // Two headings may share one body. Under another name, it is another function.
  const headed = found
    .map(({ parent }) => parent)
    .find((parent) => nameOf(parent) && contains(branch, nameOf(parent) as Span));
  const isKnown = holder.children.some(
    (node) => node.end === headed?.end && nameOf(node)?.text === nameOf(headed)?.text,
  );
  const added = headed ? (isKnown ? [] : [headed]) : found.flatMap(codeIn);
  const copies = added.map((node) => moved(node, holder, { place: (span) => span, marked: tree.marked }));
  holder.children = [...holder.children, ...copies].sort(byStart);
  tree.comments = [...tree.comments, ...other.comments.filter((comment) => contains(branch, comment))].sort(byStart);
  tree.marked.sort(byStart);
}
