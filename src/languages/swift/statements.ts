import type { SyntaxNode } from '../../extract/syntax.js';
import { elementOf, local, typed } from '../../facts/expressions.js';
import { type Expr, isFunction, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { DECLARATIONS } from './declarations.js';
import { lowerExpression } from './expressions.js';
import { bindParts, bindPattern } from './patterns.js';
import type { Operator } from './rules.js';
import { lowerType, typeIn } from './types.js';
import { inOrder, type Walk, wordOf } from './walk.js';

/** A value of the type that the current function, closure or property gives. */
function expectedResult({ facts }: Walk): Expr | undefined {
  const { type, context } = facts.scope;
  return type ? typed(type) : context && facts.operator<Operator>('resultOf', context);
}

function give({ facts }: Walk, value: Expr): void {
  if (isFunction(facts.scope) && (facts.scope.type || facts.scope.kind === 'lambda')) facts.returns(value);
}

/** Gives the value of a sole statement, which is the value of its block. */
function lowerBlock(walk: Walk, node: SyntaxNode | undefined, context?: Expr): Expr {
  const statements = node?.children ?? [];
  const inner = walk.isInBody ? walk : { ...walk, isInBody: true };
  return walk.facts.locals.scoped(() => {
    if (statements.length === 1) return lowerStatement(inner, statements[0] as SyntaxNode, context);
    for (const statement of statements) lowerStatement(inner, statement);
    return UNKNOWN_EXPR;
  });
}

export function lowerBody(walk: Walk, statements: SyntaxNode | undefined): void {
  const value = lowerBlock(walk, statements, expectedResult(walk));
  if (value !== UNKNOWN_EXPR) give(walk, value);
}

/** One of the conditions that commas set apart. */
function lowerCondition(walk: Walk, parts: readonly SyntaxNode[]): void {
  const { facts } = walk;
  const equals = parts.findIndex(({ type }) => type === '=');
  const [first, name] = parts;
  if (first?.type === 'value_binding_pattern' && name) {
    const word = wordOf(name);
    const written = typeIn(parts.find(({ type }) => type === 'type_annotation'));
    const given = equals >= 0 ? lowerExpression(walk, parts[equals + 1]) : undefined;
    if (word === 'self') return;
    const value = given ?? facts.read(facts.lookUp(word, Space.Variable), name);
    if (name.type === 'pattern') bindParts(walk, parts.slice(1, equals), value, true);
    else facts.locals.bind(word, local(word, written ? typed(lowerType(walk, written)) : value));
  } else if (equals >= 0) bindParts(walk, parts.slice(1, equals), lowerExpression(walk, parts[equals + 1]), false);
  else for (const part of parts) lowerExpression(walk, part);
}

function lowerConditions(walk: Walk, node: SyntaxNode): void {
  const { text } = walk.facts.source;
  let parts: SyntaxNode[] = [];
  for (const part of inOrder(node)) {
    if (part.field !== 'condition' && part.field !== 'bound_identifier') continue;
    const previous = parts.at(-1);
    const isInPattern = parts[0]?.type === 'case' && !parts.some(({ type }) => type === '=');
    if (previous && !isInPattern && text.slice(previous.end, part.start).includes(',')) {
      lowerCondition(walk, parts);
      parts = [];
    }
    parts.push(part);
  }
  lowerCondition(walk, parts);
}

function lowerIf(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const otherwise = node.find('else')?.start ?? node.end;
  const blocks = node.children.filter(
    ({ type, field }) => !field && (type === 'statements' || type === 'if_statement'),
  );
  const [taken, other] = [blocks.find(({ start }) => start < otherwise), blocks.find(({ start }) => start > otherwise)];
  const value = walk.facts.locals.scoped(() => {
    lowerConditions(walk, node);
    return lowerBlock(walk, taken, context);
  });
  if (other) lowerStatement(walk, other, context);
  return value;
}

function lowerSwitch(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const subject = lowerExpression(walk, node.get('expr'));
  const values = node.filter('switch_entry').map((entry) =>
    walk.facts.locals.scoped(() => {
      for (const part of entry.children) {
        if (part.type === 'switch_pattern') bindPattern(walk, part.first, subject, false);
        else if (part.type !== 'statements') lowerExpression(walk, part);
      }
      return lowerBlock(walk, entry.find('statements'), context);
    }),
  );
  return values.find((value) => value !== UNKNOWN_EXPR) ?? UNKNOWN_EXPR;
}

/** Gives its value, where it has one. */
export function lowerStatement(walk: Walk, node: SyntaxNode, context?: Expr): Expr {
  const { facts } = walk;
  const declaration = DECLARATIONS[node.type];
  if (declaration) {
    declaration(walk, node);
    return UNKNOWN_EXPR;
  }
  switch (node.type) {
    case 'statements':
      return lowerBlock(walk, node, context);
    case 'if_statement':
    case 'while_statement':
    case 'repeat_while_statement':
      return lowerIf(walk, node, context);
    case 'switch_statement':
      return lowerSwitch(walk, node, context);
    case 'guard_statement': {
      // What the conditions bind is not in sight in the `else` block.
      lowerBlock(walk, node.find('statements'));
      lowerConditions(walk, node);
      break;
    }
    case 'for_statement':
      facts.locals.scoped(() => {
        const element = elementOf(lowerExpression(walk, node.get('collection')));
        bindPattern(walk, node.get('item'), element, true);
        lowerExpression(walk, node.find('where_clause'));
        lowerBlock(walk, node.find('statements'));
      });
      break;
    case 'catch_block':
      facts.locals.scoped(() => {
        facts.locals.bind('error', local('error', typed(facts.name('Error', Space.Type))));
        bindPattern(walk, node.get('error'), UNKNOWN_EXPR, false);
        lowerExpression(walk, node.find('where_clause'));
        lowerBlock(walk, node.find('statements'));
      });
      break;
    case 'control_transfer_statement':
      if (node.has('return') && node.first) give(walk, lowerExpression(walk, node.first, expectedResult(walk)));
      else if (node.text.startsWith('throw')) lowerExpression(walk, node.last);
      break;
    case 'import_declaration':
    case 'directive':
    case 'availability_condition':
    case 'operator_declaration':
    case 'precedence_group_declaration':
    case 'modifiers':
    case 'attribute':
      break;
    default:
      return lowerExpression(walk, node, context);
  }
  return UNKNOWN_EXPR;
}
