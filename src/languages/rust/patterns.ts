import type { SyntaxNode } from '../../extract/syntax.js';
import { elementOf, local, member, string } from '../../facts/expressions.js';
import { type Expr, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import type { Operator } from './rules.js';
import { lowerPath } from './types.js';
import { type Walk, wordOf } from './walk.js';

/** The parts of a pattern in order, with each `_`. */
export function partsOf(node: SyntaxNode): SyntaxNode[] {
  const blanks = node.tokens.filter(({ type }) => type === '_');
  return blanks.length > 0 ? [...node.children, ...blanks].sort((a, b) => a.start - b.start) : node.children;
}

function usePath(walk: Walk, node: SyntaxNode | undefined): Expr {
  const { expr, name } = lowerPath(walk, node, Space.Any);
  return name ? walk.facts.read(expr, name) : expr;
}

function bindInOrder(walk: Walk, parts: readonly SyntaxNode[], fieldOf: (name: string) => Expr): void {
  const rest = parts.findIndex(({ type }) => type === 'remaining_field_pattern');
  for (const [i, part] of parts.entries())
    bindPattern(walk, part, rest >= 0 && i > rest ? UNKNOWN_EXPR : fieldOf(String(i)));
}

/** Binds the names in a pattern to the parts of `value`. */
export function bindPattern(walk: Walk, node: SyntaxNode | undefined, value: Expr): void {
  const { facts } = walk;
  if (!node) return;
  switch (node.type) {
    case 'identifier':
    case 'shorthand_field_identifier':
      // Only its spelling tells a constant or a variant from a new name.
      if (/^[A-Z]/.test(node.text)) usePath(walk, node);
      else facts.locals.bind(wordOf(node), value.kind === 'param' ? value : local(wordOf(node), value));
      break;
    case 'scoped_identifier':
      usePath(walk, node);
      break;
    case 'tuple_pattern': {
      const parts = partsOf(node);
      if (parts.length === 1 && !/,\s*\)$/.test(node.text)) bindPattern(walk, parts[0], value);
      else bindInOrder(walk, parts, (name) => member(value, name, Space.Variable));
      break;
    }
    case 'tuple_struct_pattern':
    case 'struct_pattern': {
      const shape = usePath(walk, node.get('type'));
      const fieldOf = (name: string): Expr => facts.operator<Operator>('field', value, shape, string(name));
      if (node.type === 'tuple_struct_pattern') bindInOrder(walk, partsOf(node).slice(1), fieldOf);
      for (const field of node.filter('field_pattern')) {
        const name = field.get('name') ?? field;
        bindPattern(walk, field.get('pattern') ?? name, fieldOf(wordOf(name)));
      }
      break;
    }
    case 'slice_pattern':
      for (const part of node.children)
        bindPattern(walk, part, part.type === 'captured_pattern' ? value : elementOf(value));
      break;
    default:
      for (const part of node.children) if (part.field !== 'condition') bindPattern(walk, part, value);
  }
}
