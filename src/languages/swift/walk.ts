import type { SyntaxNode } from '../../extract/syntax.js';
import type { FactsBuilder } from '../../facts/builder.js';
import type { Draft, Expr } from '../../facts/vocabulary.js';

/** Where the walk of one file stands. */
export interface Walk {
  readonly facts: FactsBuilder;
  /** The type or the extension around it. */
  readonly type?: Draft;
  /** What `self` is. */
  readonly self?: Expr;
  /** The flags of visibility that members have unless they say otherwise. */
  readonly access?: number;
  /** Whether what is declared here is local. */
  readonly isInBody?: boolean;
}

export const wordOf = ({ text }: SyntaxNode): string => (text.startsWith('`') ? text.slice(1, -1) : text);

export const isTypeNode = ({ type }: SyntaxNode): boolean => type.endsWith('_type') || type === 'metatype';

/** The children and the tokens of a node, in order. */
export const inOrder = (node: SyntaxNode): SyntaxNode[] =>
  [...node.children, ...node.tokens].sort((a, b) => a.start - b.start);
