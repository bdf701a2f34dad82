import type { SyntaxNode } from '../../extract/syntax.js';
import { declared, member, self, typeOf } from '../../facts/expressions.js';
import { DeclFlag, type Draft, type Expr, enclosing, isFunction, isVariable } from '../../facts/vocabulary.js';
import { lowerClass, lowerMethod } from './classes.js';
import { lowerExpression } from './expressions.js';
import { lowerFunction } from './functions.js';
import { functionIn, keyOf, siteOf, unwrapped, type Walk } from './walk.js';

/** In an object with more entries than this, the literal ones are data that nothing looks up for its type. */
const LARGEST_RECORD = 200;

export interface Entry {
  name: SyntaxNode;
  value: SyntaxNode;
  /** The pair or the assignment. */
  whole: SyntaxNode;
  flags?: number;
  /** Whether it is a symbol even if it is no function or class. */
  isSymbol?: boolean;
  key?: string;
}

/** Makes a member of `container` from a name and a value: a method, a class, or a property. */
export function declareEntry(
  walk: Walk,
  container: Draft,
  { name, value, whole, flags = 0, isSymbol, key = keyOf(name) }: Entry,
): Draft {
  const { facts } = walk;
  const isExport = container.kind === 'file';
  const context = container.kind === 'object' && container.context ? member(container.context, key) : undefined;
  const inner = unwrapped(value);
  const code = functionIn(value) ?? (inner?.type === 'class' ? inner : undefined);
  if (code) {
    const kind = code.type === 'class' ? 'class' : isExport ? 'function' : 'method';
    const decl = facts.declare(kind, key, { site: siteOf(name, whole, code), flags, parent: container });
    const lower = (): void =>
      kind === 'class' ? lowerClass(walk, decl, code) : lowerFunction(walk, decl, code, receiverIn(container, flags));
    decl.context = context;
    lower();
    return decl;
  }
  const isAlias = isExport && (inner?.type === 'identifier' || inner?.type === 'shorthand_property_identifier');
  if (isAlias) walk.exportedNames.add(inner.text);
  const site = isSymbol && !isAlias ? { name, whole } : undefined;
  const decl = facts.declare(isAlias ? 'alias' : isExport ? 'constant' : 'property', key, {
    site,
    flags,
    parent: container,
  });
  decl.value =
    site && !enclosing(facts.scope, isFunction)
      ? facts.within(decl, () => lowerExpression(walk, value, context))
      : lowerExpression(walk, value, context);
  return decl;
}

function receiverIn(container: Draft, flags: number): Expr {
  return container.kind === 'file' || isVariable(container)
    ? declared(container)
    : self(container, (flags & DeclFlag.Static) !== 0);
}

/** Makes the entries of an object literal members of `container`. */
export function lowerEntries(walk: Walk, container: Draft, node: SyntaxNode, flags = 0): void {
  const isLocal = enclosing(walk.facts.scope, isFunction) !== undefined;
  for (const entry of node.children) {
    if (entry.type === 'method_definition') {
      const method = lowerMethod(walk, container, entry);
      if (method) method.flags |= flags;
    } else if (entry.type === 'spread_element') {
      // What is spread later hides what was spread before.
      container.supers.unshift(typeOf(lowerExpression(walk, entry.first)));
    } else {
      const [name, value] = entry.type === 'pair' ? [entry.get('key'), entry.get('value')] : [entry, entry];
      if (
        !name ||
        !value ||
        (node.children.length > LARGEST_RECORD && (value.type === 'string' || value.type === 'number'))
      )
        continue;
      if (name.type === 'computed_property_name') lowerExpression(walk, name.first);
      else if (container.context && /identifier$/.test(name.type)) walk.facts.key(name.text, container.context, name);
      const isSymbol =
        !isLocal &&
        (container.kind === 'file' ||
          (value.type === 'call_expression' && container.parent?.symbol !== 0 && node.parent?.type !== 'arguments'));
      declareEntry(walk, container, { name, value, whole: entry, flags, isSymbol });
    }
  }
}

export function lowerObject(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const object = walk.facts.anonymous('object');
  object.context = context;
  lowerEntries(walk, object, node);
  return declared(object);
}
