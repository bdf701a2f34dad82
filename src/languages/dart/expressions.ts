import type { SyntaxNode } from '../../extract/syntax.js';
import {
  apply,
  argument,
  awaited,
  binary,
  declared,
  elementOf,
  index,
  literal,
  member,
  self,
  spread,
  string,
  superOf,
  tuple,
  typed,
  typeOf,
} from '../../facts/expressions.js';
import type { Span } from '../../facts/source-text.js';
import { type Expr, enclosing, isClassLike, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { setterOf } from './keys.js';
import type { Operator } from './rules.js';
import { lowerBody, lowerFor, lowerIf, lowerStatement, lowerSwitch, promote } from './statements.js';
import type { Walk } from './tree.js';
import {
  lowerParameters,
  lowerType,
  lowerTypeArguments,
  lowerTypeName,
  lowerTypeParameters,
  readTypeArguments,
  recordOf,
} from './types.js';

/** An expression so far, with its last word if the use of that is still to be recorded. */
interface Reached {
  expr: Expr;
  name?: SyntaxNode;
}

function read({ facts }: Walk, { expr, name }: Reached): Expr {
  if (name) facts.read(expr.kind === 'apply' ? (expr.operands[0] ?? expr) : expr, name);
  return expr;
}

export function lowerCall(walk: Walk, callee: Expr, list: SyntaxNode | undefined, at: Span): Expr {
  const call = walk.facts.call(callee);
  for (const [i, arg] of (list?.children ?? []).entries()) {
    const value = lowerExpression(walk, arg.last, argument(call, i));
    call.operands.push(
      arg.type === 'named_argument'
        ? walk.facts.labelled(arg.first?.first?.text ?? '', value, arg.first?.first)
        : value,
    );
  }
  return walk.facts.use('call', call, at);
}

/** The annotations among `nodes`, as calls. */
export function lowerAnnotations(walk: Walk, nodes: readonly SyntaxNode[]): Expr[] {
  const { facts } = walk;
  return nodes.flatMap((node) => {
    const [name, args] = [node.type === 'annotation' && node.get('name'), node.find('arguments')];
    if (!name || name.text === 'override') return [];
    const [first = '', ...rest] = name.text.split('.');
    const path = rest.reduce((outer, word) => member(outer, word), facts.name(first));
    return args ? lowerCall(walk, path, args, name) : facts.call(facts.read(path, name));
  });
}

function lowerStep(walk: Walk, reached: Reached, written: SyntaxNode, isAssigned: boolean): Reached {
  const { facts } = walk;
  const step = written.type === 'selector' ? written.first : written;
  const part = step?.first;
  switch (step?.type) {
    case undefined:
      return reached;
    case 'type_arguments':
      return { ...reached, expr: apply(reached.expr, lowerTypeArguments(walk, step)) };
    case 'argument_part': {
      const hidden = reached.name && walk.hidden.get(reached.name.end);
      const types = hidden ? readTypeArguments(walk, hidden) : lowerTypeArguments(walk, step.find('type_arguments'));
      return { expr: lowerCall(walk, apply(reached.expr, types), step.find('arguments'), reached.name ?? step) };
    }
    case 'cascade_section': {
      const target = read(walk, reached);
      const [path, value] = step.children;
      const steps = path?.type === 'chain' ? path.children : path ? [path] : [];
      lowerExpression(walk, value, read(walk, lowerSteps(walk, { expr: target }, steps, value !== undefined)));
      return { expr: target };
    }
    default:
      if (part?.type !== 'identifier') return { expr: index(read(walk, reached), lowerExpression(walk, part?.first)) };
      if (part.text === 'new') return reached;
      return {
        expr: facts.scopedMember(read(walk, reached), isAssigned ? setterOf(part.text) : part.text),
        name: part,
      };
  }
}

function lowerSteps(walk: Walk, start: Reached, steps: readonly SyntaxNode[], isAssigned: boolean): Reached {
  return steps.reduce(
    (reached, step, i) => lowerStep(walk, reached, step, isAssigned && i === steps.length - 1),
    start,
  );
}

function lowerPath(walk: Walk, node: SyntaxNode | undefined, context: Expr | undefined, isAssigned = false): Reached {
  const { facts } = walk;
  if (node?.type === 'chain')
    return lowerSteps(walk, lowerPath(walk, node.first, context), node.children.slice(1), isAssigned);
  if (node?.type !== 'identifier' && node?.type !== 'identifier_dollar_escaped')
    return { expr: lowerExpression(walk, node, context) };
  const { text } = node;
  // `.name` was respelled for the parser.
  if (facts.source.text[node.start] === '.') {
    const type = facts.operator<Operator>('classOf', context ?? UNKNOWN_EXPR);
    return { expr: text === '_new' ? type : member(type, text.slice(1)), name: node };
  }
  return { expr: facts.locals.find(text) ?? facts.name(isAssigned ? setterOf(text) : text), name: node };
}

function lowerCollection(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const types = lowerTypeArguments(walk, node.find('type_arguments'));
  const written = node.children.filter(({ type }) => type !== 'type_arguments' && type !== 'const_builtin');
  const last = types.at(-1);
  const expected = (item: SyntaxNode): Expr | undefined =>
    context && (item.type === 'pair' ? index(context, UNKNOWN_EXPR) : elementOf(context));
  const items = written.map((item) => lowerExpression(walk, item, last ? typed(last) : expected(item)));
  const pair = items.find((_, i) => written[i]?.type === 'pair');
  const isMap = pair !== undefined || types.length === 2 || types.length + items.length === 0;
  const name = node.type === 'list_literal' ? 'List' : isMap ? 'Map' : 'Set';
  if (types.length === 0 && name !== 'Map') return tuple(items, name);
  const given = types.length > 0 ? types : (pair?.operands.map(typeOf) ?? []);
  return typed(apply(walk.facts.name(name, Space.Type), given), tuple(items));
}

function lowerLambda(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const decl = walk.facts.anonymous('lambda');
  decl.context = context;
  walk.facts.within(decl, () => {
    lowerTypeParameters(walk, node);
    lowerParameters(walk, node.find('formal_parameter_list'));
    lowerBody(walk, node.get('body'));
  });
  return declared(decl);
}

function lowerAssignment(walk: Walk, node: SyntaxNode): Expr {
  const left = node.get('left');
  const place = read(walk, lowerPath(walk, left?.first, undefined, true));
  const value = lowerExpression(walk, node.get('right'), place);
  if (left) walk.facts.store(place, value, left);
  return value;
}

/** `context` is a value of the type that is expected, for lambdas and shorthands. */
export function lowerExpression(walk: Walk, node: SyntaxNode | undefined, context?: Expr): Expr {
  if (!node) return UNKNOWN_EXPR;
  const { facts } = walk;
  const operands = (): SyntaxNode[] => node.children.filter(({ type }) => !type.endsWith('_operator'));
  switch (node.type) {
    case 'chain':
    case 'identifier':
    case 'identifier_dollar_escaped':
      return read(walk, lowerPath(walk, node, context));
    case 'this':
    case 'super': {
      const type = enclosing(facts.scope, isClassLike);
      return type ? (node.type === 'this' ? self : superOf)(type) : UNKNOWN_EXPR;
    }
    case 'type':
      return lowerType(walk, node);
    case 'new_expression':
    case 'const_object_expression':
    case 'constructor_invocation': {
      const { expr, name } = lowerTypeName(walk, node.find('type') ?? node);
      const named = node.find('identifier');
      return lowerCall(walk, named ? member(expr, named.text) : expr, node.find('arguments'), named ?? name);
    }
    case 'function_expression':
      return lowerLambda(walk, node, context);
    case 'assignment_expression':
    case 'assignment_expression_without_cascade':
      return lowerAssignment(walk, node);
    case 'parenthesized_expression':
    case 'assignable_expression':
    case 'unary_expression':
    case 'postfix_expression':
    case 'additive_expression':
    case 'multiplicative_expression': {
      const [first = UNKNOWN_EXPR, second] = operands().map((part) => lowerExpression(walk, part, context));
      return second ? binary(node.children[1]?.text ?? '', first, second) : first;
    }
    case 'await_expression':
      return awaited(lowerExpression(walk, node.first));
    case 'type_cast_expression':
      return typed(lowerType(walk, node.last?.find('type')), lowerExpression(walk, node.first));
    case 'equality_expression':
      lowerExpression(walk, node.last, lowerExpression(walk, node.first));
      return literal(LiteralKind.Boolean);
    case 'logical_and_expression':
    case 'logical_or_expression':
      facts.locals.scoped(() => {
        for (const part of operands()) {
          lowerExpression(walk, part);
          promote(walk, part, node.type === 'logical_and_expression');
        }
      });
      return literal(LiteralKind.Boolean);
    case 'conditional_expression': {
      lowerExpression(walk, node.first);
      const branch = (field: string, outcome: boolean): Expr =>
        facts.locals.scoped(() => {
          promote(walk, node.first, outcome);
          return lowerExpression(walk, node.get(field), context);
        });
      return facts.operator<Operator>('common', branch('consequence', true), branch('alternative', false));
    }
    case 'if_null_expression':
      return facts.operator<Operator>('common', ...node.children.map((part) => lowerExpression(walk, part, context)));
    case 'switch_statement':
    case 'switch_expression':
      return facts.operator<Operator>('common', ...lowerSwitch(walk, node).slice(0, 8));
    case 'if_statement':
    case 'if_element':
      return lowerIf(walk, node);
    case 'for_statement':
    case 'for_element':
      return lowerFor(walk, node);
    case 'list_literal':
    case 'set_or_map_literal':
      return lowerCollection(walk, node, context);
    case 'pair':
      return tuple([lowerExpression(walk, node.first), lowerExpression(walk, node.last, context)]);
    case 'spread_element':
      return spread(lowerExpression(walk, node.first));
    case 'record_literal':
      return recordOf(
        walk,
        node.children.map((field) => [field.find('label')?.first?.text, { value: lowerExpression(walk, field.last) }]),
      );
    case 'string_literal':
      for (const part of node.filter('template_substitution')) lowerStatement(walk, part);
      return string(facts.source.text.slice(node.start, node.end).replace(/^r?('''|"""|['"])([\s\S]*)\1$/, '$2'));
    case 'decimal_integer_literal':
    case 'hex_integer_literal':
      return literal(LiteralKind.Integer, node.text);
    case 'decimal_floating_point_literal':
      return literal(LiteralKind.Float, node.text);
    case 'true':
    case 'false':
      return literal(LiteralKind.Boolean, node.type);
    case 'null_literal':
    case 'throw_expression':
      lowerStatement(walk, node);
      return literal(LiteralKind.Null);
    default:
      lowerStatement(walk, node);
      return UNKNOWN_EXPR;
  }
}
