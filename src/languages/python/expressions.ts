import type { SyntaxNode } from '../../extract/syntax.js';
import {
  apply,
  argument,
  awaited,
  binary,
  concat,
  declared,
  dictionary,
  either,
  elementOf,
  index,
  literal,
  mayHoldValues,
  member,
  memberPath,
  narrowed,
  self,
  spread,
  string,
  superOf,
  tuple,
  typed,
} from '../../facts/expressions.js';
import { type Expr, LiteralKind, type Role, UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { impliedTests } from '../shared/narrowing.js';
import { assign } from './assignments.js';
import { lowerLambda } from './definitions.js';
import type { Operator } from './rules.js';
import { lowerStatement } from './statements.js';
import { lastWord, stringOf, type Walk } from './walk.js';

const LONGEST_PATH = 60;
/** The values of a larger dictionary are data. */
const LARGEST_TABLE = 64;
const COMPREHENSIONS: Record<string, string> = {
  list_comprehension: 'list',
  set_comprehension: 'set',
  generator_expression: 'Iterator',
};

/** A class's body sees the names that it has bound so far; its methods do not. */
function lookUp(walk: Walk, name: string): Expr {
  const { facts, container } = walk;
  const own = container?.kind === 'class' ? walk.memberNamed(container, name) : undefined;
  if (own) return declared(own);
  return walk.globals.has(name) ? facts.name(name) : facts.lookUp(name);
}

/** A name or an attribute, without recording the use of its last word. */
function lowerPath(walk: Walk, node: SyntaxNode | undefined): { expr: Expr; name?: SyntaxNode } {
  if (node?.type === 'identifier') return { expr: lookUp(walk, node.text), name: node };
  const name = node?.type === 'attribute' ? node.get('attribute') : undefined;
  return name
    ? { expr: member(lowerExpression(walk, node?.get('object')), name.text), name }
    : { expr: lowerExpression(walk, node) };
}

function lowerCall(walk: Walk, node: SyntaxNode): Expr {
  const { facts, method } = walk;
  const [callee, list] = [node.get('function'), node.get('arguments')];
  const args = list?.type === 'argument_list' ? list.children : list ? [list] : [];
  const word = lastWord(callee);
  if (word === 'super' && callee?.type === 'identifier' && method) {
    const named = args[0]?.text;
    if (!named || named === method.owner.name) return superOf(method.owner, method.receiver.slot === 1);
    return facts.operator<Operator>('after', lowerExpression(walk, args[0]), method.receiver);
  }
  if (word === 'cast' && args.length === 2 && /^((typing|t)\.)?cast$/.test(callee?.text ?? ''))
    return typed(lowerAnnotation(walk, args[0]), lowerExpression(walk, args[1]));
  const { expr, name } = lowerPath(walk, callee);
  const call = facts.call(expr);
  for (const arg of args) call.operands.push(lowerExpression(walk, arg, argument(call, call.operands.length - 1)));
  return facts.use('call', call, name ?? callee ?? node);
}

/** A special method that a statement calls. */
export function impliedCall({ facts }: Walk, object: Expr, method: string, at: SyntaxNode): Expr {
  const call = facts.call(member(object, method));
  return mayHoldValues(object) && object.kind !== 'tuple' ? facts.use('implied', call, at) : call;
}

export function iterate(walk: Walk, iterable: Expr, at: SyntaxNode, isAsync: boolean): Expr {
  const iterator = impliedCall(walk, iterable, isAsync ? '__aiter__' : '__iter__', at);
  impliedCall(walk, iterator, isAsync ? '__anext__' : '__next__', at);
  return elementOf(iterable);
}

function lowerComprehension(walk: Walk, node: SyntaxNode): Expr {
  const { facts, container } = walk;
  return facts.locals.scoped(() => {
    for (const clause of node.children.slice(1)) {
      const [left, right] = [clause.get('left'), clause.get('right')];
      const value = lowerExpression(walk, right ?? clause.first);
      walk.container = undefined;
      if (left) assign(walk, left, iterate(walk, value, right ?? left, clause.has('async')), undefined, true);
      else narrow(walk, clause.first, true);
    }
    const body = node.get('body');
    const items = body?.type === 'pair' ? [body.get('key'), body.get('value')] : [body];
    const made = facts.operator<Operator>(
      'collection',
      string(COMPREHENSIONS[node.type] ?? 'dict'),
      ...items.map((item) => lowerExpression(walk, item)),
    );
    walk.container = container;
    return made;
  });
}

function lowerDictionary(walk: Walk, node: SyntaxNode): Expr {
  const entries = node.children.map(
    (entry) =>
      [lowerExpression(walk, entry.get('key')), lowerExpression(walk, entry.get('value') ?? entry.first)] as const,
  );
  const kept = entries.length > LARGEST_TABLE ? [] : entries;
  return dictionary(kept.flat(), 'dict');
}

function lowerString(walk: Walk, node: SyntaxNode): Expr {
  const plain = stringOf(node);
  if (plain !== undefined) return string(plain);
  const parts = node.children.filter(({ type }) => type !== 'string_start' && type !== 'string_end');
  return concat(
    parts.map((part) =>
      part.type === 'string_content'
        ? string(part.text)
        : lowerExpression(walk, part.type === 'interpolation' ? part.first : part),
    ),
  );
}

function narrowedIn(walk: Walk, condition: SyntaxNode | undefined, holds: boolean, node: SyntaxNode | undefined): Expr {
  return walk.facts.locals.scoped(() => {
    narrow(walk, condition, holds);
    return lowerExpression(walk, node);
  });
}

/** Rebinds, in the current scope of locals, what `isinstance` shows once `condition` holds or fails. */
export function narrow(walk: Walk, condition: SyntaxNode | undefined, outcome: boolean): void {
  const { facts } = walk;
  for (const [test, holds] of impliedTests(condition, outcome, { not: 'not', and: 'and', or: 'or' })) {
    if (test.type !== 'call' || test.get('function')?.text !== 'isinstance') continue;
    const [subject, tested] = test.get('arguments')?.children ?? [];
    const isPath = subject?.type === 'attribute' && subject.end - subject.start <= LONGEST_PATH && holds;
    if (!subject || !tested || (!isPath && !facts.locals.find(subject.text))) continue;
    const count = facts.references.length;
    const types = (tested.type === 'tuple' ? tested.children : [tested]).map((type) =>
      typed(lowerExpression(walk, type)),
    );
    const before = lowerExpression(walk, subject);
    facts.references.length = count;
    if (before.kind === 'self') continue;
    walk.hasNarrowedPaths ||= isPath;
    facts.locals.bind(subject.text, narrowed(before, either(types), holds));
  }
}

/** An annotation in quotes, of which names, subscripts and unions are understood. */
function quotedType(walk: Walk, text: string, depth = 0): Expr {
  const split = (whole: string, mark: string): string[] => {
    const parts = [''];
    let open = 0;
    for (const letter of whole) {
      open += Number(letter === '[') - Number(letter === ']');
      if (letter === mark && open === 0) parts.push('');
      else parts[parts.length - 1] += letter;
    }
    return parts;
  };
  const options = split(text, '|');
  if (options.length > 1) return either(options.map((option) => typed(quotedType(walk, option, depth))));
  const [, path, inner] = /^\s*([\p{L}\p{N}_.]+)\s*(?:\[(.*)\])?\s*$/su.exec(text) ?? [];
  if (!path || depth > 8) return UNKNOWN_EXPR;
  if (path === 'None') return literal(LiteralKind.Null);
  const [head = '', ...rest] = path.split('.');
  const types = inner ? split(inner, ',').map((part) => quotedType(walk, part, depth + 1)) : [];
  if (/\b(Optional|Union)$/.test(path)) return either(types.map((type) => typed(type)));
  return apply(memberPath(walk.facts.lookUp(head), rest), types);
}

function subscripted(walk: Walk, base: SyntaxNode | undefined, args: readonly SyntaxNode[], role: Role): Expr {
  const { facts } = walk;
  const word = lastWord(base);
  const [first, second] = args.map((arg) => (arg.type === 'type' ? (arg.first ?? arg) : arg));
  if (word === 'Literal') return lowerExpression(walk, first);
  if (word === 'Annotated') {
    const type = lowerAnnotation(walk, first);
    return facts.operator<Operator>(
      'annotated',
      type,
      ...args.slice(1).map((note) => lowerExpression(walk, note.type === 'type' ? note.first : note)),
    );
  }
  if (word === 'Callable') {
    const signature = facts.anonymous('lambda');
    for (const item of first?.type === 'list' ? first.children : [])
      signature.params.push({ name: '', flags: 0, type: lowerAnnotation(walk, item), value: undefined });
    signature.type = lowerAnnotation(walk, second);
    return declared(signature);
  }
  const types = args.map((arg) => lowerAnnotation(walk, arg));
  if (word === 'Optional' || word === 'Union') return either(types.map((type) => typed(type)));
  if (/^(ClassVar|Final|Required|NotRequired|ReadOnly|Mapped)$/.test(word)) return types[0] ?? UNKNOWN_EXPR;
  if (word === 'type' || word === 'Type') return facts.operator<Operator>('class', types[0] ?? UNKNOWN_EXPR);
  const isFixedTuple = (word === 'tuple' || word === 'Tuple') && second?.type !== 'ellipsis';
  return isFixedTuple
    ? tuple(
        types.map((type) => typed(type)),
        'tuple',
      )
    : apply(lowerAnnotation(walk, base, role), types);
}

/** An expression where a type is expected. */
export function lowerAnnotation(walk: Walk, node: SyntaxNode | undefined, role: Role = 'type'): Expr {
  const { facts } = walk;
  switch (node?.type) {
    case 'type':
    case 'parenthesized_expression':
      return lowerAnnotation(walk, node.first, role);
    case 'identifier':
    case 'attribute': {
      const word = lastWord(node);
      const owner = walk.container?.kind === 'class' ? walk.container : walk.method?.owner;
      if (word === 'Self' && owner) return self(owner);
      if (word === 'Any' || word === 'object') return UNKNOWN_EXPR;
      const { expr, name } = lowerPath(walk, node);
      // In `date: date`, and `def list(self) -> list`, the member is not the type.
      const meant =
        expr.kind === 'decl' && expr.decl?.parent === walk.container && expr.decl?.kind !== 'class'
          ? facts.lookUp(word)
          : expr;
      return name && meant.kind !== 'local' && meant.kind !== 'param' ? facts.use(role, meant, name) : meant;
    }
    case 'subscript':
      return subscripted(walk, node.get('value'), node.all('subscript'), role);
    case 'generic_type':
      return subscripted(walk, node.first, node.last?.children ?? [], role);
    case 'binary_operator':
    case 'union_type':
      return either(node.children.map((option) => typed(lowerAnnotation(walk, option))));
    case 'string': {
      const type = quotedType(walk, (stringOf(node) ?? '').slice(0, 400));
      return type.kind === 'name' || type.kind === 'member'
        ? facts.use(role, type, node.find('string_content') ?? node)
        : type;
    }
    default:
      return lowerExpression(walk, node);
  }
}

/** `context` is a value of the type that is expected here, which types a lambda's parameters. */
export function lowerExpression(walk: Walk, node: SyntaxNode | undefined, context?: Expr): Expr {
  const { facts } = walk;
  if (!node) return UNKNOWN_EXPR;
  switch (node.type) {
    case 'identifier':
    case 'attribute': {
      const { expr, name } = lowerPath(walk, node);
      if (name) facts.read(expr, name);
      const isPath = walk.hasNarrowedPaths && node.type === 'attribute' && node.end - node.start <= LONGEST_PATH;
      return (isPath ? facts.locals.find(node.text) : undefined) ?? expr;
    }
    case 'dotted_name':
      return facts.read(
        memberPath(
          lookUp(walk, node.first?.text ?? ''),
          node.children.slice(1).map((part) => part.text),
        ),
        node.last ?? node,
      );
    case 'call':
      return lowerCall(walk, node);
    case 'keyword_argument':
      return walk.facts.labelled(
        node.get('name')?.text ?? '',
        lowerExpression(walk, node.get('value'), context),
        node.get('name'),
      );
    case 'list_splat':
    case 'dictionary_splat':
      return spread(lowerExpression(walk, node.first));
    case 'string':
    case 'concatenated_string':
      return lowerString(walk, node);
    case 'integer':
      return literal(LiteralKind.Integer, node.text);
    case 'float':
      return literal(LiteralKind.Float, node.text);
    case 'true':
    case 'false':
      return literal(LiteralKind.Boolean, node.type);
    case 'none':
      return literal(LiteralKind.Null);
    case 'list':
    case 'set':
    case 'tuple':
    case 'expression_list':
      return tuple(
        node.children.map((item) => lowerExpression(walk, item)),
        node.type === 'expression_list' ? 'tuple' : node.type,
      );
    case 'dictionary':
      return lowerDictionary(walk, node);
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression':
      return lowerComprehension(walk, node);
    case 'subscript': {
      if (lastWord(node.get('value')) === 'Annotated') return lowerAnnotation(walk, node);
      const object = lowerExpression(walk, node.get('value'));
      const [key = UNKNOWN_EXPR] = node.all('subscript').map((part) => lowerExpression(walk, part));
      return node.get('subscript')?.type === 'slice' ? facts.operator<Operator>('slice', object) : index(object, key);
    }
    case 'parenthesized_expression':
      return lowerExpression(walk, node.first, context);
    case 'await':
      return awaited(lowerExpression(walk, node.first));
    case 'lambda':
      return lowerLambda(walk, node, context);
    case 'conditional_expression': {
      const [chosen, condition, otherwise] = node.children;
      lowerExpression(walk, condition);
      return either([narrowedIn(walk, condition, true, chosen), narrowedIn(walk, condition, false, otherwise)]);
    }
    case 'boolean_operator': {
      const left = lowerExpression(walk, node.first);
      const right = narrowedIn(walk, node.first, node.has('and'), node.last);
      return node.has('and') ? right : either([left, right]);
    }
    case 'binary_operator':
      return binary(
        node.get('operator')?.type ?? '',
        lowerExpression(walk, node.first),
        lowerExpression(walk, node.last),
      );
    case 'named_expression': {
      const value = lowerExpression(walk, node.get('value'));
      if (node.first) assign(walk, node.first, value, undefined, true);
      return value;
    }
    case 'yield': {
      const value = lowerExpression(walk, node.first);
      facts.returns(
        facts.operator<Operator>('collection', string('Iterator'), node.has('from') ? elementOf(value) : value),
      );
      return UNKNOWN_EXPR;
    }
    default:
      for (const child of node.children) lowerStatement(walk, child);
      return UNKNOWN_EXPR;
  }
}
