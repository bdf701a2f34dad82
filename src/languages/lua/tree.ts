// The syntax tree of Lua and Luau. Names are already bound to their locals.
import type { Span } from '../../facts/source-text.js';
import type { Token } from './tokens.js';

export interface Local {
  name: Token;
  type?: TypeNode;
  isReassigned: boolean;
}

export type TypeNode =
  | { kind: 'none' }
  | { kind: 'named'; name: Token; module?: Node; args: TypeNode[] }
  | { kind: 'typeof'; value: Node }
  | { kind: 'either' | 'both'; parts: TypeNode[] }
  /** A field without a name is the indexer. */
  | { kind: 'table'; fields: { name?: Token; type: TypeNode; end: number }[] }
  | { kind: 'function'; generics: Token[]; params: { name: string; type: TypeNode }[]; result: TypeNode };

export interface FunctionNode extends Span {
  kind: 'function';
  generics: Token[];
  /** With the `self` that a colon implies. */
  params: Local[];
  hasRest: boolean;
  result?: TypeNode;
  headEnd: number;
  body: Statement[];
}

export interface TableNode {
  kind: 'table';
  entries: ({ name?: Token; key?: Node; value: Node } & Span)[];
}

export interface CallNode {
  kind: 'call';
  callee: Node;
  args: Node[];
  open: Span;
}

export type Node =
  | FunctionNode
  | TableNode
  | CallNode
  | { kind: 'name'; name: Token; local?: Local }
  | { kind: 'field'; object: Node; name: Token; isMethod?: boolean }
  | { kind: 'index'; object: Node; key: Node }
  | { kind: 'literal'; token: Token }
  | { kind: 'cast'; value: Node; type: TypeNode }
  /** The value is one of `results`; `tests` are only evaluated. Arithmetic has no results. */
  | { kind: 'choice'; results: Node[]; tests: Node[] }
  | { kind: 'concat'; parts: Node[] };

export type Statement =
  | ({ kind: 'local'; locals: Local[]; values: Node[] } & Span)
  | ({ kind: 'assign'; targets: Node[]; values: Node[] } & Span)
  | ({ kind: 'type'; name: Token; generics: Token[]; type: TypeNode; isExported: boolean } & Span)
  | { kind: 'for'; locals: Local[]; values: Node[]; body: Statement[] }
  | ({ kind: 'return'; values: Node[] } & Span)
  | { kind: 'evaluate'; values: Node[] }
  | { kind: 'block'; body: Statement[] };

export const NO_TYPE: TypeNode = { kind: 'none' };
export const NO_NODE: Node = { kind: 'choice', results: [], tests: [] };

export function isGlobal(node: Node | undefined, name: string): boolean {
  return node?.kind === 'name' && !node.local && node.name.text === name;
}

export function stringIn(node: Node | undefined): Token | undefined {
  return node?.kind === 'literal' && node.token.type === 'string' ? node.token : undefined;
}

export function withoutCasts(node: Node): Node {
  return node.kind === 'cast' ? withoutCasts(node.value) : node;
}
