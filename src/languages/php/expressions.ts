// Statements and expressions.

import type { SyntaxNode } from '../../extract/syntax.js';
import { draftOf } from '../../facts/builder.js';
import {
  argument,
  concat,
  either,
  elementOf,
  index,
  integer,
  labelled,
  literal,
  local,
  member,
  narrowed,
  self,
  spread,
  string,
  tuple,
  typed,
} from '../../facts/expressions.js';
import { DeclFlag, type Expr, LiteralKind, Space, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { impliedTests } from '../shared/narrowing.js';
import {
  declareConstants,
  declareFunction,
  lowerClass,
  lowerFunction,
  lowerImports,
  TYPE_KINDS,
} from './declarations.js';
import { docType } from './doc-types.js';
import { noteView } from './libraries/views.js';
import type { Walk } from './walk.js';

const CLASS_NAMES = new Set(['name', 'qualified_name', 'relative_name', 'relative_scope']);
const LONGEST_PATH = 60;

function lowerClassOperand(walk: Walk, node: SyntaxNode | undefined): Expr {
  return node && CLASS_NAMES.has(node.type) ? walk.useClass(node, 'value') : lowerExpression(walk, node);
}

export function lowerArguments(walk: Walk, call: Expr, list: SyntaxNode | undefined): Expr {
  for (const arg of list?.children ?? []) {
    const [label, value] = [arg.get('name'), lowerExpression(walk, arg.last)];
    const lambda = draftOf(value);
    if (value.kind === 'decl' && lambda?.kind === 'lambda') lambda.context = argument(call, call.operands.length - 1);
    call.operands.push(label ? walk.facts.labelled(label.text, value, label) : value);
  }
  return call;
}

/** A member after `->` or `::`, without recording its use. */
function lowerAccess(walk: Walk, node: SyntaxNode, space: number): { expr: Expr; name?: SyntaxNode } {
  const name = node.get('name') ?? node.last;
  const object = node.get('object') ? lowerExpression(walk, node.get('object')) : lowerClassOperand(walk, node.first);
  const isStaticProperty = node.type === 'scoped_property_access_expression';
  if (name && (name.type === 'name' || isStaticProperty))
    return { expr: member(object, name.text.replace(/^\$/, ''), space), name };
  lowerExpression(walk, name);
  return { expr: UNKNOWN_EXPR };
}

function lowerCall(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const written = node.get('function');
  const isNamed = written && CLASS_NAMES.has(written.type);
  const { expr, name } = !written
    ? lowerAccess(walk, node, Space.Callable)
    : {
        expr: isNamed ? walk.valueNamed(written.text, Space.Callable) : lowerExpression(walk, written),
        name: written.last ?? written,
      };
  // `f(...)` makes a closure of f.
  if (node.get('arguments')?.first?.type === 'variadic_placeholder') return facts.read(expr, name ?? node);
  const call = lowerArguments(walk, facts.call(expr), node.get('arguments'));
  noteView(walk, call);
  return facts.use('call', call, name ?? node);
}

function lowerConstruction(walk: Walk, node: SyntaxNode): Expr {
  const { facts } = walk;
  const written = node.first;
  if (written?.type === 'anonymous_class')
    return lowerArguments(walk, facts.construct(lowerClass(walk, written)), written.find('arguments'));
  const type =
    written && CLASS_NAMES.has(written.type) ? walk.classNamed(written.text) : lowerExpression(walk, written);
  return facts.use(
    'call',
    lowerArguments(walk, facts.construct(type), node.find('arguments')),
    written?.last ?? written ?? node,
  );
}

function assign(walk: Walk, target: SyntaxNode | undefined, value: Expr): void {
  if (target?.type === 'variable_name') walk.facts.locals.bind(target.text, local(target.text, value));
  else if (target?.type === 'by_ref') assign(walk, target.first, value);
  else if (target?.type === 'list_literal')
    for (const [i, item] of target.children.entries()) assign(walk, item, index(value, integer(i)));
  else {
    const isElement = target?.type === 'subscript_expression';
    const place = isElement ? target.first : target;
    const held = isElement ? tuple([spread(tuple([value], 'PhpList'))], 'PhpList') : value;
    lowerExpression(walk, target);
    const isOwn = /^(\$this|self|static)$/.test(place?.first?.text.slice(0, 10) ?? '');
    const property =
      isOwn && walk.type ? walk.untyped.get(walk.type)?.get(place?.last?.text.replace(/^\$/, '') ?? '') : undefined;
    if (property) {
      property.flags |= DeclFlag.Flow;
      property.value = either([
        held,
        ...(property.value?.kind === 'either' ? property.value.operands : property.value ? [property.value] : []),
      ]);
    } else if (isElement && place?.type === 'variable_name') {
      const before = walk.facts.locals.find(place.text, walk.depth);
      if (before?.kind === 'local' && before.operands[0]?.kind === 'tuple' && before.operands.length < 4)
        before.operands.push(held);
    }
  }
}

/** Rebinds what `instanceof` shows once `condition` holds or fails. */
function narrow(walk: Walk, condition: SyntaxNode | undefined, outcome: boolean): void {
  for (const [test, holds] of impliedTests(condition, outcome)) {
    const [left, right] = [test.get('left'), test.get('right')];
    if (!holds || !test.has('instanceof') || !left || !right) continue;
    if (!CLASS_NAMES.has(right.type) || left.end - left.start > LONGEST_PATH) continue;
    const before = walk.facts.locals.find(left.text, walk.depth) ?? UNKNOWN_EXPR;
    walk.facts.locals.bind(left.text, narrowed(before, typed(walk.classNamed(right.text))));
  }
}

function goesOn(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'compound_statement' || node?.type === 'colon_block') return goesOn(node.last);
  return !/^(return|continue)_statement$/.test(node?.type ?? '') && node?.first?.type !== 'throw_expression';
}

function lowerIf(walk: Walk, node: SyntaxNode): void {
  const first = node.get('condition');
  lowerExpression(walk, first);
  const walks = [node, ...node.all('alternative')].map((clause) => (): boolean => {
    if (clause !== node) {
      narrow(walk, first, false);
      lowerExpression(walk, clause.get('condition'));
    }
    narrow(walk, clause.get('condition'), true);
    lowerExpression(walk, clause.get('body'));
    return goesOn(clause.get('body'));
  });
  const otherwise = (): boolean => {
    narrow(walk, first, false);
    return true;
  };
  walk.facts.locals.branches(node.last?.type === 'else_clause' ? walks : [...walks, otherwise], true);
}

function narrowedIn(walk: Walk, condition: SyntaxNode | undefined, holds: boolean, node: SyntaxNode | undefined): Expr {
  let value = UNKNOWN_EXPR;
  const run = (): boolean => {
    narrow(walk, condition, holds);
    value = lowerExpression(walk, node);
    return false;
  };
  walk.facts.locals.branches([run], false);
  return value;
}

function lowerBinary(walk: Walk, node: SyntaxNode): Expr {
  const operator = node.get('operator')?.type;
  const left = lowerExpression(walk, node.get('left'));
  if (operator === '&&' || operator === '||') narrowedIn(walk, node.get('left'), operator === '&&', node.get('right'));
  else if (operator === 'instanceof') lowerClassOperand(walk, node.get('right'));
  else {
    const right = lowerExpression(walk, node.get('right'));
    if (operator === '.' || operator === '??') return operator === '.' ? concat([left, right]) : either([left, right]);
  }
  return UNKNOWN_EXPR;
}

function lowerArray(walk: Walk, node: SyntaxNode): Expr {
  const items = node.children.map(({ first, last }) => {
    const [key, value] = [first === last ? undefined : lowerExpression(walk, first), lowerExpression(walk, last)];
    // `Name::class` is the class's whole name.
    if (key?.kind === 'member' && key.operands[0]?.kind === 'package' && first?.text.endsWith('::class'))
      return labelled(`${key.operands[0].text}.${key.text}`, value);
    return key?.kind === 'literal' ? labelled(key.text, value) : value;
  });
  const [object, name] = items;
  // `[$this, 'handle']` is a callable.
  const isCallable =
    items.length === 2 &&
    name?.kind === 'literal' &&
    /^\w+$/.test(name.text) &&
    (object?.kind === 'self' || node.first?.text.endsWith('::class'));
  if (object && isCallable && node.last) walk.facts.use('value', member(object, name.text, Space.Callable), node.last);
  return tuple(items, 'PhpList');
}

export function lowerExpression(walk: Walk, node: SyntaxNode | undefined): Expr {
  const { facts } = walk;
  if (!node) return UNKNOWN_EXPR;
  switch (node.type) {
    case 'variable_name':
      return walk.variable(node.text) ?? (node.text === '$this' && walk.type ? self(walk.type) : UNKNOWN_EXPR);
    case 'name':
    case 'qualified_name':
      return node.text === '__DIR__'
        ? string('.')
        : facts.read(walk.valueNamed(node.text, Space.Variable), node.last ?? node);
    case 'member_call_expression':
    case 'nullsafe_member_call_expression':
    case 'scoped_call_expression':
    case 'function_call_expression':
      return lowerCall(walk, node);
    case 'member_access_expression':
    case 'nullsafe_member_access_expression':
    case 'scoped_property_access_expression':
    case 'class_constant_access_expression': {
      if (node.last?.text === 'class' && node.type.startsWith('class')) return lowerClassOperand(walk, node.first);
      const { expr, name } = lowerAccess(walk, node, Space.Variable);
      if (name) facts.use('value', expr, name);
      return (node.end - node.start <= LONGEST_PATH && facts.locals.find(node.text, walk.depth)) || expr;
    }
    case 'object_creation_expression':
      return lowerConstruction(walk, node);
    case 'assignment_expression':
    case 'reference_assignment_expression':
    case 'augmented_assignment_expression': {
      const left = node.get('left');
      const value = lowerExpression(walk, node.get('right'));
      const noted =
        node.parent?.type === 'expression_statement' && left?.type === 'variable_name'
          ? docType(walk, node, 'var', left.text)
          : undefined;
      if (node.type.startsWith('augmented') && !node.has('??=')) return lowerExpression(walk, left);
      assign(walk, left, noted ? typed(noted, value) : value);
      return value;
    }
    case 'anonymous_function':
    case 'arrow_function':
      return lowerFunction(walk, facts.anonymous('lambda'), node);
    case 'if_statement':
      lowerIf(walk, node);
      return UNKNOWN_EXPR;
    case 'foreach_statement': {
      const [over, target, ...body] = node.children;
      assign(walk, target?.type === 'pair' ? target.last : target, elementOf(lowerExpression(walk, over)));
      if (target?.type === 'pair') assign(walk, target.first, UNKNOWN_EXPR);
      for (const statement of body) lowerExpression(walk, statement);
      return UNKNOWN_EXPR;
    }
    case 'catch_clause':
      assign(
        walk,
        node.get('name'),
        either(
          node.get('type')?.children.flatMap(({ first }) => (first ? [typed(walk.useClass(first, 'type'))] : [])) ?? [],
        ),
      );
      return lowerExpression(walk, node.get('body'));
    case 'return_statement':
      if (node.first) facts.returns(lowerExpression(walk, node.first));
      return UNKNOWN_EXPR;
    case 'binary_expression':
      return lowerBinary(walk, node);
    case 'conditional_expression': {
      const condition = node.get('condition');
      const tested = lowerExpression(walk, condition);
      return either([
        node.get('body') ? narrowedIn(walk, condition, true, node.get('body')) : tested,
        narrowedIn(walk, condition, false, node.get('alternative')),
      ]);
    }
    case 'subscript_expression':
      return index(
        lowerExpression(walk, node.first),
        node.children[1] ? lowerExpression(walk, node.last) : UNKNOWN_EXPR,
      );
    case 'parenthesized_expression':
    case 'clone_expression':
      return lowerExpression(walk, node.first);
    case 'variadic_unpacking':
      return spread(lowerExpression(walk, node.first));
    case 'array_creation_expression':
      return lowerArray(walk, node);
    case 'string':
    case 'encapsed_string':
      if (node.children.every(({ type }) => type === 'string_content' || type === 'escape_sequence'))
        return string(node.text.slice(1, -1));
      return concat(
        node.children.map((part) => (part.type === 'string_content' ? string(part.text) : lowerExpression(walk, part))),
      );
    case 'integer':
      return literal(LiteralKind.Integer, node.text);
    case 'null':
    case 'boolean':
      return literal(LiteralKind.Null);
    case 'require_expression':
    case 'require_once_expression':
    case 'include_expression':
    case 'include_once_expression': {
      const path = lowerExpression(walk, node.first);
      const parts = path.kind === 'concat' ? path.operands : [path];
      const module = parts.every(({ kind }) => kind === 'literal')
        ? facts.use('import', facts.module(parts.map(({ text }) => text).join('')), node)
        : undefined;
      // Where it stands matters to a framework, so it is a call too.
      return module
        ? facts.use('call', facts.call(facts.name('require', Space.Callable), [module]), node)
        : UNKNOWN_EXPR;
    }
    case 'namespace_use_declaration':
      lowerImports(walk, node);
      return UNKNOWN_EXPR;
    case 'function_definition':
      declareFunction(walk, node);
      return UNKNOWN_EXPR;
    case 'const_declaration':
      declareConstants(walk, node);
      return UNKNOWN_EXPR;
    case 'declare_statement':
      return UNKNOWN_EXPR;
    default:
      if (Object.hasOwn(TYPE_KINDS, node.type)) return lowerClass(walk, node);
      for (const child of node.children) lowerExpression(walk, child);
      return UNKNOWN_EXPR;
  }
}
