// `instanceof` and type guards, applied to locals and to short paths such as `this.widget`.

import type { SyntaxNode } from '../../extract/syntax.js';
import { member, narrowed, typed } from '../../facts/expressions.js';
import { type Expr, Space } from '../../facts/vocabulary.js';
import { impliedTests } from '../shared/narrowing.js';
import type { Operator } from './rules.js';
import type { Walk } from './walk.js';

const LONGEST_PATH = 60;
const CONDITION_PARTS = new Set([
  'parenthesized_expression',
  'binary_expression',
  'unary_expression',
  'ternary_expression',
]);

export function mayBeGuard(call: SyntaxNode): boolean {
  const subject = call.get('arguments')?.first?.type;
  return (subject === 'identifier' || subject === 'member_expression') && CONDITION_PARTS.has(call.parent?.type ?? '');
}

export function narrowedPath(walk: Walk, node: SyntaxNode): Expr | undefined {
  return walk.hasNarrowedPaths && node.end - node.start <= LONGEST_PATH ? walk.facts.locals.find(node.text) : undefined;
}

/** A name or a path as an expression, without recording its use again. */
function pathOf(walk: Walk, node: SyntaxNode | undefined): Expr | undefined {
  if (node?.type === 'this') return walk.self;
  if (node?.type === 'identifier') return walk.facts.lookUp(node.text, Space.Value);
  if (node?.type !== 'member_expression' || node.end - node.start > LONGEST_PATH) return undefined;
  const [object, name] = [pathOf(walk, node.get('object')), node.get('property')];
  return narrowedPath(walk, node) ?? (object && name && member(object, name.text, Space.Value));
}

function rebind(walk: Walk, subject: SyntaxNode | undefined, test: Expr | undefined, holds: boolean): void {
  const before = pathOf(walk, subject);
  if (!subject || !before || !test || subject.type === 'this' || before.kind === 'name' || before.kind === 'decl')
    return;
  // Assignments must still find a local that is typed by them.
  if (!holds && walk.untyped.has(before)) return;
  walk.hasNarrowedPaths ||= subject.type === 'member_expression';
  walk.facts.locals.bind(subject.text, narrowed(before, test, holds));
}

/** Rebinds, in the current scope of locals, what is known once `condition` holds or fails. */
export function narrow(walk: Walk, condition: SyntaxNode | undefined, outcome: boolean): void {
  for (const [test, holds] of impliedTests(condition, outcome)) {
    if (test.type === 'call_expression') {
      const call = walk.tests.get(test);
      rebind(walk, test.get('arguments')?.first, call && walk.facts.operator<Operator>('guarded', call), holds);
    } else if (test.has('instanceof')) {
      const type = pathOf(walk, test.get('right'));
      rebind(walk, test.get('left'), type && typed(type), holds);
    }
  }
}
