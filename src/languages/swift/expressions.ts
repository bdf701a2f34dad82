import type { SyntaxNode } from '../../extract/syntax.js';
import {
  argument,
  binary,
  builtinType,
  declared,
  elementOf,
  literal,
  local,
  member,
  param,
  self,
  string,
  superOf,
  tuple,
  typed,
  typeOf,
} from '../../facts/expressions.js';
import { type Expr, LAST_LABEL, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { SHORTHAND, SUBSCRIPT } from './keys.js';
import type { Operator } from './rules.js';
import { lowerBody, lowerStatement } from './statements.js';
import { lowerType, lowerTypeName, tupleOf, typeIn } from './types.js';
import { inOrder, isTypeNode, type Walk, wordOf } from './walk.js';

/** An expression, with its last word if the use of that is still to be recorded. */
interface Reached {
  expr: Expr;
  name?: SyntaxNode;
}

const STATEMENTS =
  /^(statements|catch_block|(if|switch|guard|for|while|repeat_while|control_transfer)_statement)$|_declaration$/;
const BINARY =
  /^(additive|multiplicative|comparison|equality|conjunction|disjunction|range|infix)_expression$|^bitwise_operation$/;

const read = ({ facts }: Walk, { expr, name }: Reached): Expr => (name ? facts.read(expr, name) : expr);
const spaceFor = (word: string, space: number): number => (/^[A-Z]/.test(word) ? Space.Any : space);
const isKeyPath = (node: SyntaxNode | undefined): boolean => node?.text.startsWith('\\') ?? false;

function lowerName(walk: Walk, node: SyntaxNode, space: number): Reached {
  const { facts } = walk;
  const word = wordOf(node);
  if (word === 'Self' && walk.type) return { expr: self(walk.type, true), name: node };
  if (word === '_') return { expr: UNKNOWN_EXPR };
  if (/^\$\d/.test(word))
    return {
      expr: facts.scope.kind === 'lambda' ? local(word, param(facts.scope, Number(word.slice(1)))) : UNKNOWN_EXPR,
    };
  return { expr: facts.lookUp(word, spaceFor(word, space)), name: node };
}

function lowerMember(walk: Walk, object: Reached, name: SyntaxNode, space: number): Reached {
  const word = wordOf(name);
  if (word === 'self') return object;
  const expr = read(walk, object);
  return { expr: word === 'init' ? expr : walk.facts.scopedMember(expr, word, spaceFor(word, space)), name };
}

/** What stands before a `.` or a `(`. The grammar puts operators inside it that really apply to the whole. */
function lowerPath(walk: Walk, node: SyntaxNode | undefined, space: number, context?: Expr): Reached {
  if (!node) return { expr: UNKNOWN_EXPR };
  if (BINARY.test(node.type)) {
    const left = lowerExpression(walk, node.first);
    return lowerPath(walk, node.last, space, left);
  }
  switch (node.type) {
    case 'simple_identifier':
      return lowerName(walk, node, space);
    case 'user_type':
      return lowerTypeName(walk, node);
    case 'navigation_expression': {
      const name = node.get('suffix')?.last;
      const object = lowerPath(walk, node.first, Space.Variable, context);
      return name && !isKeyPath(node) ? lowerMember(walk, object, name, space) : { expr: UNKNOWN_EXPR };
    }
    case 'prefix_expression':
      if (!node.has('.') || !node.last) return lowerPath(walk, node.last, space, context);
      return lowerMember(
        walk,
        { expr: walk.facts.operator<Operator>('classOf', context ?? UNKNOWN_EXPR) },
        node.last,
        space,
      );
    case 'postfix_expression':
    case 'directly_assignable_expression':
      return lowerPath(walk, node.first, space, context);
    case 'try_expression':
    case 'await_expression':
      return lowerPath(walk, node.last, space, context);
    default:
      return { expr: lowerExpression(walk, node, context) };
  }
}

function addArguments(walk: Walk, call: Expr, suffixes: readonly SyntaxNode[]): void {
  const add = (label: string | undefined, node: SyntaxNode | undefined, at?: SyntaxNode): void => {
    const value = lowerExpression(walk, node, argument(call, call.operands.length - 1));
    call.operands.push(label ? walk.facts.labelled(label, value, at) : value);
  };
  let label = LAST_LABEL;
  for (const part of suffixes.flatMap(({ children }) => children)) {
    if (part.type === 'simple_identifier') label = wordOf(part);
    else if (part.type === 'lambda_literal') add(label, part);
    else {
      for (const arg of part.filter('value_argument')) {
        const name = arg.find('value_argument_label');
        add(name && wordOf(name), arg.get('value'), name);
      }
    }
  }
}

function lowerCall(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const { facts } = walk;
  const suffixes = node.children.slice(-1);
  const list = node.last?.find('value_arguments');
  let callee = node.first;
  // After `try` or `await`, the grammar takes a trailing closure for a call of its own.
  let inner = callee;
  while (inner?.type === 'try_expression' || inner?.type === 'await_expression') inner = inner.last;
  if (!list && inner?.type === 'call_expression' && inner.last && !inner.last.find('lambda_literal')) {
    suffixes.unshift(inner.last);
    callee = inner.first;
  }
  // `!(x)` and `-(x)` are no calls.
  if (callee && callee.end - callee.start === 1 && /[!-]/.test(callee.text))
    return lowerExpression(walk, list?.first?.last, context);
  if (callee?.text === 'defer') return lowerExpression(walk, node.last?.find('lambda_literal')?.find('statements'));
  const isSubscript = list?.has('[');
  const reached = lowerPath(walk, callee, isSubscript ? Space.Variable : Space.Callable, context);
  const call = facts.call(isSubscript ? member(read(walk, reached), SUBSCRIPT, Space.Callable) : reached.expr);
  addArguments(walk, call, suffixes);
  if (callee?.type === 'array_literal' && !isSubscript)
    return builtinType('Array', reached.expr.operands[0] ?? UNKNOWN_EXPR);
  if (callee?.type === 'dictionary_literal' && !isSubscript) return reached.expr;
  return facts.use('call', call, (isSubscript ? list : reached.name) ?? node.last ?? node);
}

function lowerClosure(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const { facts } = walk;
  const decl = facts.anonymous('lambda');
  const head = node.get('type');
  const captures = (node.get('captures')?.children ?? []).filter((item) => item.has('='));
  const captured = captures.map((item) => [item.get('name')?.text ?? '', lowerExpression(walk, item.last)] as const);
  decl.context = context;
  decl.flags = head ? 0 : SHORTHAND;
  facts.within(decl, () => {
    for (const [name, value] of captured) facts.locals.bind(name, value);
    for (const written of head?.find('lambda_function_type_parameters')?.children ?? []) {
      const type = typeIn(written) && lowerType(walk, typeIn(written));
      const position = decl.params.push({ name: '', flags: 0, type, value: undefined }) - 1;
      const name = wordOf(written.filter('simple_identifier').at(-1) ?? written);
      facts.locals.bind(name, local(name, param(decl, position)));
    }
    decl.type = typeIn(head) && lowerType(walk, typeIn(head));
    lowerBody(walk, node.find('statements'));
  });
  return declared(decl);
}

function lowerTuple(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const parts = inOrder(node).filter(({ field }) => field);
  if (parts.length === 1) return lowerExpression(walk, parts[0], context);
  const items: Parameters<typeof tupleOf>[1] = [];
  for (const [i, part] of parts.entries()) {
    const label = parts[i - 1]?.field === 'name' ? parts[i - 1]?.text : undefined;
    const expected = context && member(context, String(items.length), Space.Variable);
    if (part.field === 'value') items.push([label, { value: lowerExpression(walk, part, expected) }]);
  }
  return tupleOf(walk, items);
}

/** `context` is a value of the type that is expected, for closures and for `.member`. */
export function lowerExpression(walk: Walk, node: SyntaxNode | undefined, context?: Expr): Expr {
  if (!node) return UNKNOWN_EXPR;
  const { facts } = walk;
  switch (node.type) {
    case 'simple_identifier':
    case 'navigation_expression':
    case 'prefix_expression':
    case 'postfix_expression':
    case 'directly_assignable_expression':
    case 'try_expression':
    case 'await_expression':
      return read(walk, lowerPath(walk, node, Space.Variable, context));
    case 'self_expression':
      return walk.self ?? UNKNOWN_EXPR;
    case 'super_expression':
      return walk.type ? superOf(walk.type, walk.self?.slot === 1) : UNKNOWN_EXPR;
    case 'call_expression':
    case 'constructor_expression':
      return lowerCall(walk, node, context);
    case 'macro_invocation':
      addArguments(walk, facts.call(UNKNOWN_EXPR), node.filter('call_suffix'));
      return UNKNOWN_EXPR;
    case 'lambda_literal':
      return lowerClosure(walk, node, context);
    case 'tuple_expression':
      return lowerTuple(walk, node, context);
    case 'assignment': {
      const place = lowerExpression(walk, node.first);
      const value = lowerExpression(walk, node.get('result'), place);
      facts.store(place, value, node);
      return UNKNOWN_EXPR;
    }
    case 'as_expression': {
      const type = lowerType(walk, typeIn(node));
      return typed(type, lowerExpression(walk, node.first, typed(type)));
    }
    case 'ternary_expression':
    case 'nil_coalescing_expression': {
      lowerExpression(walk, node.get('condition'));
      const first = lowerExpression(walk, node.get('if_true') ?? node.get('value'), context);
      const second = lowerExpression(walk, node.get('if_false') ?? node.get('if_nil'), context ?? first);
      return facts.operator<Operator>('firstKnown', first, second);
    }
    case 'array_literal': {
      const expected = context && elementOf(context);
      return tuple(
        node.children.map((item) => lowerExpression(walk, item, expected)),
        'Array',
      );
    }
    case 'dictionary_literal': {
      const parts = node.children.map((part) => lowerExpression(walk, part));
      return builtinType('Dictionary', ...parts.slice(0, 2).map(typeOf));
    }
    case 'line_string_literal':
    case 'multi_line_string_literal':
    case 'raw_string_literal':
      for (const part of node.all('interpolation')) lowerExpression(walk, part.last);
      return string(node.text.replace(/^#*"+|"+#*$/g, ''));
    case 'integer_literal':
      return literal(LiteralKind.Integer, node.text);
    case 'real_literal':
      return literal(LiteralKind.Float, node.text);
    case 'boolean_literal':
      return literal(LiteralKind.Boolean, node.text);
    case 'nil':
      return literal(LiteralKind.Null);
    case 'key_path_expression':
    case 'availability_condition':
    case 'value_argument_label':
      return UNKNOWN_EXPR;
  }
  if (isTypeNode(node)) return lowerType(walk, node);
  if (STATEMENTS.test(node.type) && node.type !== 'macro_declaration') return lowerStatement(walk, node, context);
  if (!BINARY.test(node.type)) {
    for (const child of node.children) lowerStatement(walk, child);
    return UNKNOWN_EXPR;
  }
  const left = lowerExpression(walk, node.first);
  const right = node.children.length > 1 ? lowerExpression(walk, node.last, left) : UNKNOWN_EXPR;
  return /^(add|mul)/.test(node.type) ? binary(node.has('+') ? '+' : '', left, right) : UNKNOWN_EXPR;
}
