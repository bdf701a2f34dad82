import type { SyntaxNode } from '../../extract/syntax.js';
import {
  apply,
  argument,
  awaited,
  binary,
  builtinType,
  concat,
  declared,
  either,
  elementOf,
  index,
  labelled,
  literal,
  member,
  spread,
  string,
  superOf,
  tuple,
  typed,
} from '../../facts/expressions.js';
import { DeclFlag, type Expr, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { lowerAssignment, lowerPrototypeCall } from './assignments.js';
import { lowerClass } from './classes.js';
import { REQUIRED } from './flags.js';
import { lowerLambda } from './functions.js';
import { isStoreMiddleware } from './libraries/stores.js';
import { mayBeGuard, narrow, narrowedPath } from './narrowing.js';
import { lowerObject } from './objects.js';
import type { Operator } from './rules.js';
import { lowerStatement } from './statements.js';
import { lowerType, lowerTypeArguments } from './types.js';
import { siteOf, stringOf, type Walk } from './walk.js';

/** What is called, with the node of its name if it has one. The use itself is left to the caller to record. */
export function lowerCallee(walk: Walk, node: SyntaxNode | undefined): { expr: Expr; name?: SyntaxNode } {
  switch (node?.type) {
    case 'identifier':
      return { expr: walk.facts.lookUp(node.text, Space.Value), name: node };
    case 'member_expression': {
      const name = node.get('property');
      const object = lowerExpression(walk, node.get('object'));
      return name ? { expr: member(object, name.text, Space.Value), name } : { expr: UNKNOWN_EXPR };
    }
    case 'non_null_expression':
      return lowerCallee(walk, node.first);
    case 'super':
      return { expr: lowerExpression(walk, node), name: node };
    default:
      return { expr: lowerExpression(walk, node) };
  }
}

function lowerModuleCall(walk: Walk, callee: SyntaxNode | undefined, first: SyntaxNode | undefined): Expr | undefined {
  const { facts } = walk;
  const isRequire = callee?.type === 'identifier' && callee.text === 'require';
  const specifier = isRequire || callee?.type === 'import' ? stringOf(first) : undefined;
  if (specifier === undefined || !first) return undefined;
  const module = facts.use('import', facts.module(specifier), first);
  return isRequire ? facts.module(specifier, REQUIRED) : facts.operator<Operator>('promise', module);
}

function lowerCall(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const { facts } = walk;
  const isNew = node.type === 'new_expression';
  let callee = node.get(isNew ? 'constructor' : 'function');
  const args = node.get('arguments');
  const special = isNew
    ? undefined
    : (lowerModuleCall(walk, callee, args?.first) ?? lowerPrototypeCall(walk, callee, args));
  if (special) return special;
  // The grammar reads `await f<T>()` as a call of `await f`.
  const isAwaited = callee?.type === 'await_expression';
  if (isAwaited) callee = callee?.first;
  const { expr, name } = lowerCallee(walk, callee);
  const target = apply(expr, lowerTypeArguments(walk, node));
  const call = isNew || expr.kind === 'super' ? facts.construct(target) : facts.call(target);
  for (const arg of args?.type === 'arguments' ? args.children : args ? [args] : []) {
    const outer = call.operands.length === 1 && isStoreMiddleware(facts, expr) ? context : undefined;
    call.operands.push(lowerExpression(walk, arg, outer ?? argument(call, call.operands.length - 1)));
  }
  if (callee?.type !== 'import') facts.use('call', call, name ?? callee ?? node);
  // `f.call(x)` and `f.apply(x)` call `f`.
  if (expr.kind === 'member' && (expr.text === 'call' || expr.text === 'apply'))
    recordForwardedCall(walk, callee?.get('object'), expr);
  if (mayBeGuard(node)) walk.tests.set(node, call);
  return isAwaited ? awaited(call) : call;
}

function recordForwardedCall(walk: Walk, written: SyntaxNode | undefined, forwarder: Expr): void {
  const [target] = forwarder.operands;
  const isNamed = target && (target.kind === 'name' || target.kind === 'member' || target.kind === 'decl');
  if (written && isNamed)
    walk.facts.use(
      'call',
      walk.facts.call(walk.facts.operator<Operator>('function', target)),
      written.get('property') ?? written,
    );
}

/** A tag is a call whose first argument stands for its props; attributes follow under their labels, then children. */
function lowerElement(walk: Walk, tag: SyntaxNode, children: readonly SyntaxNode[]): Expr {
  const { facts } = walk;
  const written = tag.get('name');
  const isComponent =
    written &&
    (written.type === 'member_expression' || (written.type === 'identifier' && !/^[a-z]/.test(written.text)));
  const { expr, name } = isComponent ? lowerCallee(walk, written) : { expr: UNKNOWN_EXPR, name: undefined };
  const call = facts.call(apply(expr, lowerTypeArguments(walk, tag)), [UNKNOWN_EXPR]);
  const props = isComponent ? argument(call, 0) : undefined;
  for (const attribute of tag.all('attribute')) {
    const [key, value] = attribute.type === 'jsx_attribute' ? attribute.children : [undefined, attribute];
    const prop = props && key && member(props, key.text);
    const lowered = value ? lowerExpression(walk, value, prop) : literal(LiteralKind.Boolean, 'true');
    if (key && props) call.operands.push(labelled(key.text, lowered));
    if (key && prop) facts.use('value', prop, key);
  }
  for (const child of children) {
    const lowered = child.field ? UNKNOWN_EXPR : lowerExpression(walk, child, props && member(props, 'children'));
    if (lowered.kind === 'operator' || lowered.kind === 'tuple') call.operands.push(lowered);
  }
  if (name) facts.use('render', call, name);
  // What an element is has nothing to do with what its component returns.
  return isComponent ? facts.operator<Operator>('jsx', call) : tuple(call.operands.slice(2));
}

function lowerBranch(
  walk: Walk,
  condition: SyntaxNode | undefined,
  holds: boolean,
  node: SyntaxNode | undefined,
  context: Expr | undefined,
): Expr {
  return walk.facts.locals.scoped(() => {
    narrow(walk, condition, holds);
    return lowerExpression(walk, node, context);
  });
}

const isText = (expr: Expr): boolean =>
  expr.kind === 'concat' || (expr.kind === 'literal' && expr.slot === LiteralKind.String);

function lowerBinary(walk: Walk, node: SyntaxNode, context: Expr | undefined): Expr {
  const [written, operator] = [node.get('left'), node.get('operator')?.type];
  const isChoice = operator === '||' || operator === '??';
  const left = lowerExpression(walk, written, isChoice ? context : undefined);
  if (operator === '&&') return lowerBranch(walk, written, true, node.get('right'), context);
  if (isChoice) return either([left, lowerBranch(walk, written, false, node.get('right'), context)]);
  const right = lowerExpression(walk, node.get('right'));
  if (operator === '+') return isText(left) || isText(right) ? concat([left, right]) : binary('+', left, right);
  return literal(/^[-*/%&|^]|<<|>>/.test(operator ?? '') ? LiteralKind.Float : LiteralKind.Boolean);
}

function lowerCast(
  walk: Walk,
  value: SyntaxNode | undefined,
  written: SyntaxNode | undefined,
  keepsOwnType: boolean,
): Expr {
  const type = lowerType(walk, written);
  const lowered = lowerExpression(walk, value, typed(type));
  return keepsOwnType ? lowered : typed(type, lowered);
}

function lowerClassExpression(walk: Walk, node: SyntaxNode): Expr {
  const decl = walk.facts.anonymous('class');
  const name = node.get('name');
  if (name) {
    decl.name = name.text;
    decl.flags = DeclFlag.Private;
    walk.facts.makeSymbol(decl, siteOf(name, node));
  }
  lowerClass(walk, decl, node);
  return declared(decl);
}

/** `context` is a value of the type that is expected here, which types a lambda's parameters. */
export function lowerExpression(walk: Walk, node: SyntaxNode | undefined, context?: Expr): Expr {
  const { facts } = walk;
  if (!node) return UNKNOWN_EXPR;
  switch (node.type) {
    case 'identifier':
    case 'shorthand_property_identifier':
      return facts.read(facts.lookUp(node.text, Space.Value), node);
    case 'member_expression': {
      const { expr, name } = lowerCallee(walk, node);
      if (name) facts.use('value', expr, name);
      return narrowedPath(walk, node) ?? expr;
    }
    case 'call_expression':
    case 'new_expression':
      return lowerCall(walk, node, context);
    case 'this':
      return walk.self;
    case 'super':
      return walk.self.kind === 'self' && walk.self.decl ? superOf(walk.self.decl, walk.self.slot === 1) : UNKNOWN_EXPR;
    case 'string':
      return string(node.text.slice(1, -1));
    case 'template_string':
      return concat(
        node.children.map((part) =>
          part.type === 'template_substitution' ? lowerExpression(walk, part.first) : string(part.text),
        ),
      );
    case 'number':
      return literal(LiteralKind.Float, node.text);
    case 'true':
    case 'false':
      return literal(LiteralKind.Boolean, node.type);
    case 'null':
    case 'undefined':
      return literal(LiteralKind.Null);
    case 'regex':
      return builtinType('RegExp');
    case 'arrow_function':
    case 'function_expression':
    case 'generator_function':
      return lowerLambda(walk, node, context);
    case 'object':
      return lowerObject(walk, node, context);
    case 'array': {
      const each = context && elementOf(context);
      return tuple(
        node.children.map((item) => lowerExpression(walk, item, each)),
        'Array',
      );
    }
    case 'spread_element':
      return spread(lowerExpression(walk, node.first));
    case 'binary_expression':
      return lowerBinary(walk, node, context);
    case 'ternary_expression': {
      const condition = node.get('condition');
      lowerExpression(walk, condition);
      return either([
        lowerBranch(walk, condition, true, node.get('consequence'), context),
        lowerBranch(walk, condition, false, node.get('alternative'), context),
      ]);
    }
    case 'assignment_expression':
    case 'augmented_assignment_expression':
      return lowerAssignment(walk, node);
    case 'await_expression':
      return awaited(lowerExpression(walk, node.first));
    case 'subscript_expression':
      return index(lowerExpression(walk, node.get('object')), lowerExpression(walk, node.get('index')));
    case 'parenthesized_expression':
    case 'non_null_expression':
    case 'jsx_expression':
      return lowerExpression(walk, node.first, context);
    case 'sequence_expression':
      return node.children.map((part) => lowerExpression(walk, part)).at(-1) ?? UNKNOWN_EXPR;
    case 'as_expression':
    case 'satisfies_expression':
      if (node.children.length < 2) return lowerExpression(walk, node.first, context);
      return lowerCast(walk, node.first, node.last, node.type === 'satisfies_expression');
    case 'type_assertion':
      return lowerCast(walk, node.last, node.first?.first, false);
    case 'instantiation_expression':
      return apply(lowerExpression(walk, node.first), lowerTypeArguments(walk, node));
    case 'jsx_element':
      return lowerElement(walk, node.get('open_tag') ?? node, node.children);
    case 'jsx_self_closing_element':
      return lowerElement(walk, node, []);
    case 'class':
      return lowerClassExpression(walk, node);
    default:
      for (const child of node.children) lowerStatement(walk, child);
      return UNKNOWN_EXPR;
  }
}
