// What `from module import *` takes.
import type { SyntaxNode } from '../../extract/syntax.js';
import { stringOf } from './walk.js';

export interface Exports {
  /** The names in `__all__`. */
  listed?: string[];
  /** It is computed in part, and so may hold others too. */
  isOpen?: boolean;
}

const STATEMENT_HOLDERS = /^(module|block|\w+_(statement|clause))$/;

/** The values that are put into `__all__`, by assignment, `extend` or `append`. */
function additionsIn(node: SyntaxNode): (SyntaxNode | undefined)[] {
  if (STATEMENT_HOLDERS.test(node.type)) return node.children.flatMap(additionsIn);
  if (node.get('left')?.text === '__all__') return [node.get('right')];
  return node.get('function')?.get('object')?.text === '__all__' ? [node.get('arguments')?.first] : [];
}

/** Undefined stands for what is not written out. */
function namesIn(node: SyntaxNode | undefined): (string | undefined)[] {
  const isList = node && /^(list|tuple|expression_list|parenthesized_expression|binary_operator)$/.test(node.type);
  return isList ? node.children.flatMap(namesIn) : [node && stringOf(node)];
}

export function exportsOf(root: SyntaxNode): Exports | undefined {
  const additions = root.text.includes('__all__') ? additionsIn(root) : [];
  if (additions.length === 0) return undefined;
  const names = additions.flatMap(namesIn);
  return { listed: names.filter((name) => name !== undefined), isOpen: names.includes(undefined) };
}
