import type { Span } from '../facts/source-text.js';

const NO_NODES: SyntaxNode[] = [];

/** A node of a syntax tree, copied out of the parser so that walking it never crosses into WebAssembly. */
export class SyntaxNode implements Span {
  /** The named children, without comments. */
  children = NO_NODES;
  /** Keywords and operators. Round and curly brackets, commas, semicolons and quotes are left out. */
  tokens = NO_NODES;

  constructor(
    readonly type: string,
    /** The field that it fills in its parent, or ''. */
    readonly field: string,
    readonly start: number,
    readonly end: number,
    readonly parent: SyntaxNode | undefined,
    private readonly source: string,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get first(): SyntaxNode | undefined {
    return this.children[0];
  }

  get last(): SyntaxNode | undefined {
    return this.children[this.children.length - 1];
  }

  /** The first child or token in `field`. */
  get(field: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.field === field) return child;
    for (const token of this.tokens) if (token.field === field) return token;
    return undefined;
  }

  all(field: string): SyntaxNode[] {
    return this.children.filter((child) => child.field === field);
  }

  /** The first child of `type`. */
  find(type: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.type === type) return child;
    return undefined;
  }

  filter(type: string): SyntaxNode[] {
    return this.children.filter((child) => child.type === type);
  }

  /** Whether this keyword or operator stands directly in it. */
  has(token: string): boolean {
    for (const own of this.tokens) if (own.type === token) return true;
    return false;
  }

  /** The tree as text, for whoever writes a front end. */
  outline(indent = ''): string {
    const tokens = this.tokens.map((token) => ` ${token.field && `${token.field}:`}"${token.type}"`).join('');
    const leaf = this.children.length === 0 ? ` = ${JSON.stringify(this.text.slice(0, 40))}` : '';
    const below = this.children.map((child) => child.outline(`${indent} `)).join('');
    return `${indent}${this.field && `${this.field}: `}${this.type}${tokens}${leaf}\n${below}`;
  }
}

export interface SyntaxTree {
  root: SyntaxNode;
  comments: Span[];
  /** The nodes that tell the file's layout, in order of their start. */
  marked: SyntaxNode[];
  /** What did not parse, and tokens that are missing. */
  errors: Span[];
  /** Where nesting first went past the limit; what lies deeper is left out. */
  tooDeepAt: number | undefined;
}

/** Nodes take their text from `original`, of which `text` may be a respelled copy. */
export type Parse = (text: string, original?: string) => SyntaxTree;

/** The parser ran out of steps. It can be used again. */
export class StuckError extends Error {}
