// Branches of `#if` that cannot stand one after another are parsed in turns. What a later turn finds in its own
// branches is added to the first turn's tree.
import { byStart, moved } from '../../extract/moving.js';
import { contains, nodesWithin } from '../../extract/recovery.js';
import { Respelling } from '../../extract/respelling.js';
import type { SyntaxNode, SyntaxTree } from '../../extract/syntax.js';
import type { Span } from '../../facts/source-text.js';
import { type Preprocessed, preprocess } from './preprocess.js';

/** More branches than this are seldom written. */
const MOST_TURNS = 4;

/** What the nodes of one grammar are. */
export interface Shapes {
  /** Matches the types of lists of statements or declarations. */
  holder: RegExp;
  /** Matches the types that a front end can lower in such a list. */
  code: RegExp;
  /** Undefined for a node that defines no function. */
  functionName(node: SyntaxNode): SyntaxNode | undefined;
}

function holderOf(shapes: Shapes, node: SyntaxNode, place: Span, found = node): SyntaxNode {
  const child = node.children.find((inner) => contains(inner, place));
  return child ? holderOf(shapes, child, place, shapes.holder.test(child.type) ? child : found) : found;
}

function codeIn(shapes: Shapes, node: SyntaxNode): SyntaxNode[] {
  const isCode = shapes.code.test(node.type) || shapes.functionName(node);
  return isCode ? [node] : node.children.flatMap((child) => codeIn(shapes, child));
}

/** What `other` has in a branch, and `holder` lacks. */
function newIn(shapes: Shapes, holder: SyntaxNode, other: SyntaxTree, branch: Span): SyntaxNode[] {
  const found = nodesWithin(other.root, branch);
  const isNamedHere = (node: SyntaxNode | undefined): boolean => {
    const name = node && shapes.functionName(node);
    return name !== undefined && contains(branch, name);
  };
  const headed = found.map(({ parent }) => parent).find(isNamedHere);
  if (!headed) return found.flatMap((node) => codeIn(shapes, node));
  // Two headings may share one body. Under another name, it is another function.
  const name = shapes.functionName(headed)?.text;
  return holder.children.some((node) => node.end === headed.end && shapes.functionName(node)?.text === name)
    ? []
    : [headed];
}

function addBranch(shapes: Shapes, tree: SyntaxTree, other: SyntaxTree, branch: Span): void {
  const holder = holderOf(shapes, tree.root, branch);
  const move = { place: (span: Span) => span, marked: tree.marked };
  const copies = newIn(shapes, holder, other, branch).map((node) => moved(node, holder, move));
  holder.children = [...holder.children, ...copies].sort(byStart);
  tree.comments = [...tree.comments, ...other.comments.filter((comment) => contains(branch, comment))].sort(byStart);
  tree.marked.sort(byStart);
}

/** `code` without the top-level declarations that lie apart from the branches, which need no second parse. */
function onlyAround(branches: readonly Span[], code: string, { root }: SyntaxTree): string {
  const edits = new Respelling(code);
  for (const [at, { start, end }] of root.children.entries()) {
    const reach = { start: root.children[at - 1]?.end ?? 0, end: root.children[at + 1]?.start ?? code.length };
    if (!branches.some((branch) => branch.start < reach.end && reach.start < branch.end)) edits.replace(start, end);
  }
  return edits.toString();
}

/** `tree` is what the `first` turn gave. */
export function addOtherTurns(
  shapes: Shapes,
  tree: SyntaxTree,
  text: string,
  first: Preprocessed,
  parse: (turn: Preprocessed) => SyntaxTree,
): void {
  for (let turn = 1; turn < MOST_TURNS; turn++) {
    // Without a bracket, a branch neither calls nor defines a function.
    const conditionals = first.turns.filter(
      ({ [turn]: branch }) => branch && text.slice(branch.start, branch.end).includes('('),
    );
    if (conditionals.length === 0) continue;
    const branches = conditionals.flatMap((rivals) => rivals[turn] ?? []);
    const { code, ...rest } = preprocess(text, turn);
    const other = parse({ ...rest, code: onlyAround(conditionals.flat(), code, tree) });
    for (const branch of branches)
      if (!branches.some((outer) => outer !== branch && contains(outer, branch)))
        addBranch(shapes, tree, other, branch);
  }
}
