// Gives a tree that was parsed from other text the positions of the file.
import type { Span } from '../facts/source-text.js';
import { tellsLayout } from './layout.js';
import { SyntaxNode, type SyntaxTree } from './syntax.js';

/** A node whose text does not stand at its place, such as a name that a macro makes. */
class SpelledNode extends SyntaxNode {
  spelling = '';

  override get text(): string {
    return this.spelling;
  }
}

export interface Move {
  place(span: Span): Span;
  /** The file's text. Without it, nodes keep the text that was parsed. */
  source?: string;
  /** Receives the copies that tell the file's layout. */
  marked?: SyntaxNode[];
}

export const shiftedBy =
  (by: number) =>
  ({ start, end }: Span): Span => ({ start: start + by, end: end + by });

export function moved(node: SyntaxNode, parent: SyntaxNode | undefined, move: Move): SyntaxNode {
  const { start, end } = move.place(node);
  const copy =
    move.source === undefined
      ? Object.assign(new SpelledNode(node.type, node.field, start, end, parent, ''), { spelling: node.text })
      : new SyntaxNode(node.type, node.field, start, end, parent, move.source);
  if (node.tokens.length > 0)
    copy.tokens = node.tokens.map((token) => moved(token, copy, { ...move, marked: undefined }));
  if (move.marked && tellsLayout(node.type)) move.marked.push(copy);
  if (node.children.length > 0) copy.children = node.children.map((child) => moved(child, copy, move));
  return copy;
}

export const byStart = (a: Span, b: Span): number => a.start - b.start;

export function movedTree({ root, comments, errors, tooDeepAt }: SyntaxTree, place: Move['place']): SyntaxTree {
  const marked: SyntaxNode[] = [];
  return {
    root: moved(root, undefined, { place, marked }),
    marked: marked.sort(byStart),
    comments: comments.map(place).sort(byStart),
    errors: errors.map(place),
    tooDeepAt: tooDeepAt === undefined ? undefined : place({ start: tooDeepAt, end: tooDeepAt }).start,
  };
}
