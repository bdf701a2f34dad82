import {
  apply,
  binary,
  concat,
  either,
  literal,
  member,
  param,
  self,
  superOf,
  tuple,
  typed,
} from '../../facts/expressions.js';
import {
  DeclFlag,
  type Draft,
  type Expr,
  enclosing,
  isClassLike,
  isFunction,
  LiteralKind,
  Space,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { OVERLOAD } from './keys.js';
import type { Reader } from './reader.js';
import { readLambda } from './routines.js';
import type { Operator } from './rules.js';
import { type Token, words } from './tokens.js';
import { readTypeArguments, readTypeName } from './types.js';

const COMPARISONS = words('= <> < > <= >= in is');
const OPERATORS = words('+ - * / div mod and or xor shl shr ..');
const PREFIXES = words('not - +');
const IN_TYPE_ARGUMENTS = words('name , . < >');
const AFTER_TYPE_ARGUMENTS = words('. ( ) ; , end');
const LONGEST_TYPE_ARGUMENTS = 40;
const MOST_UNIT_WORDS = 6;

const isOwner = (decl: Draft): boolean => isClassLike(decl) || decl.kind === 'extension';
export const methodAround = (scope: Draft): Draft | undefined =>
  enclosing(scope, (decl) => isFunction(decl) && decl.parent !== undefined && isOwner(decl.parent));

/** With `isBeforeEquals`, as in the bounds of a constant's type, it ends at a comparison. */
export function readExpression(reader: Reader, isBeforeEquals = false): Expr {
  return reader.nested(UNKNOWN_EXPR, () => {
    const parts: Expr[] = [];
    const seen = new Set<string>();
    for (;;) {
      while (PREFIXES.has(reader.peek().type)) reader.next();
      let part = readFactor(reader);
      while (reader.take('as')) part = typed(readTypeName(reader), part);
      parts.push(part);
      if (reader.at('not') && (reader.at('in', 1) || reader.at('is', 1))) reader.next();
      const { type } = reader.peek();
      if (!OPERATORS.has(type) && (isBeforeEquals || !COMPARISONS.has(type))) break;
      seen.add(COMPARISONS.has(reader.next().type) ? '=' : type);
      if (type === '*') reader.take('*');
    }
    if (parts.length === 1) return parts[0] as Expr;
    if (seen.has('=')) return literal(LiteralKind.Boolean);
    if (seen.has('/')) return literal(LiteralKind.Float);
    const isText = ({ kind, slot }: Expr): boolean =>
      kind === 'literal' && (slot === LiteralKind.String || slot === LiteralKind.Character);
    return parts.some(isText) && !seen.has('..') ? concat(parts) : binary('', ...parts.slice(0, 4));
  });
}

/** Arguments, indexes or items, up to `close`. Colons and semicolons occur in `Write` and in a record's constant. */
export function readList(reader: Reader, close: string, items: Expr[] = []): Expr[] {
  while (!reader.at(close)) {
    if (reader.at('name') && reader.at(':=', 1)) reader.position += 2;
    items.push(readExpression(reader));
    while (reader.take(':')) readExpression(reader);
    if (!reader.take(',')) break;
  }
  reader.expect(close);
  return items;
}

/** The value of a typed constant or of a variable, which may list the fields of records. */
export function readInitialiser(reader: Reader): Expr {
  if (!reader.at('(')) return readExpression(reader);
  return reader.nested(UNKNOWN_EXPR, () => {
    const items: Expr[] = [];
    reader.next();
    while (!reader.at(')')) {
      if (reader.at('name') && reader.at(':', 1)) reader.position += 2;
      items.push(readInitialiser(reader));
      if (!(reader.take(',') ?? reader.take(';'))) break;
    }
    reader.expect(')');
    if (!OPERATORS.has(reader.peek().type)) return tuple(items);
    reader.next();
    return readExpression(reader);
  });
}

function readFactor(reader: Reader): Expr {
  const token = reader.peek();
  switch (token.type) {
    case 'number':
      reader.next();
      return readSuffixes(
        reader,
        literal(/^\d+[.e]/i.test(token.word) ? LiteralKind.Float : LiteralKind.Integer, token.word),
      );
    case 'text':
      reader.next();
      return readSuffixes(
        reader,
        literal(token.word.length === 1 ? LiteralKind.Character : LiteralKind.String, token.word),
      );
    case 'nil':
      reader.next();
      return literal(LiteralKind.Null);
    case '^':
      while (reader.take('^')) reader.next();
      reader.take('text');
      return literal(LiteralKind.Character);
    case '[':
      reader.next();
      return tuple(readList(reader, ']'), 'tarray');
    case '@':
      while (reader.take('@'));
      readDesignator(reader, 'address');
      return UNKNOWN_EXPR;
    case 'procedure':
    case 'function':
      return readLambda(reader);
    case 'if': {
      reader.next();
      readExpression(reader);
      return either(['then', 'else'].map((word) => (reader.expect(word) ? readExpression(reader) : UNKNOWN_EXPR)));
    }
    default:
      return readDesignator(reader, 'value');
  }
}

/** What becomes of a designator's last name if no brackets follow it. */
type Purpose = 'value' | 'statement' | 'address';

/** A used unit's dotted name, where it qualifies another. */
export function takeDottedUnit(reader: Reader): Expr | undefined {
  let found: [Expr, number] | undefined;
  let name = reader.peek().word;
  for (let at = 2; at < 2 * MOST_UNIT_WORDS && reader.at('.', at - 1) && reader.at('.', at + 1); at += 2) {
    name += `.${reader.peek(at).word}`;
    const unit = reader.dottedUnits.get(name);
    if (unit) found = [unit, at + 1];
  }
  reader.position += found?.[1] ?? 0;
  return found?.[0];
}

export function readDesignator(reader: Reader, purpose: Purpose): Expr {
  const { facts } = reader;
  if (reader.take('(')) {
    const items = readList(reader, ')');
    return readSuffixes(reader, items.length === 1 ? (items[0] as Expr) : tuple(items), undefined, purpose);
  }
  if (reader.at('inherited')) {
    const keyword = reader.next();
    const method = methodAround(facts.scope);
    const parent = method?.parent ? superOf(method.parent) : UNKNOWN_EXPR;
    const name = reader.take('name');
    if (name) return readSuffixes(reader, member(parent, name.word), name, purpose);
    if (!method) return UNKNOWN_EXPR;
    return facts.use(
      'call',
      facts.call(
        member(parent, method.name),
        method.params.map((_, i) => param(method, i)),
      ),
      keyword,
    );
  }
  if (reader.at('name', 1)) reader.takeWord('specialize');
  const unit = takeDottedUnit(reader);
  if (unit) return readSuffixes(reader, unit, undefined, purpose);
  const name = reader.expect('name');
  if (!name) return UNKNOWN_EXPR;
  const method = name.word === 'self' ? methodAround(facts.scope) : undefined;
  if (method?.parent) return readSuffixes(reader, self(method.parent, method.has(DeclFlag.Static)), undefined, purpose);
  // Inside a function, its name without arguments is its result.
  const own = reader.at('(')
    ? undefined
    : enclosing(facts.scope, (decl) => isFunction(decl) && decl.name === name.word);
  const isResult =
    own?.type &&
    own.kind !== 'constructor' &&
    ((purpose === 'value' && !own.has(OVERLOAD)) || reader.at(':=') || reader.at('.') || reader.at('['));
  if (isResult && facts.locals.find(name.word)?.kind !== 'local')
    return readSuffixes(reader, typed(own.type as Expr), undefined, purpose);
  return readSuffixes(reader, facts.lookUp(name.word), name, purpose);
}

function atTypeArguments(reader: Reader): boolean {
  if (!reader.at('<')) return false;
  for (let [at, depth] = [1, 1]; at < LONGEST_TYPE_ARGUMENTS && IN_TYPE_ARGUMENTS.has(reader.peek(at).type); at++) {
    depth += Number(reader.at('<', at)) - Number(reader.at('>', at));
    if (depth === 0) return AFTER_TYPE_ARGUMENTS.has(reader.peek(at + 1).type);
  }
  return false;
}

/** `pending` is the name of `start`, whose use is recorded once it shows whether it is called. */
function readSuffixes(reader: Reader, start: Expr, pending?: Token, purpose: Purpose = 'value'): Expr {
  const { facts } = reader;
  let [expr, name] = [start, pending];
  const settle = (): Expr => {
    if (name) reader.use('value', expr, name);
    name = undefined;
    return expr;
  };
  const call = (at: Token): Expr => facts.use('call', facts.call(name ? reader.spelled(expr, name) : expr), name ?? at);
  for (;;) {
    if (name && atTypeArguments(reader)) expr = apply(expr, readTypeArguments(reader));
    else if (reader.at('(')) {
      const made = call(reader.next());
      readList(reader, ')', made.operands);
      // With one argument it may be a cast, which uses the type.
      if (name && made.operands.length === 2 && expr.kind === 'name')
        facts.use('type', facts.operator<Operator>('cast', expr), name);
      [expr, name] = [made, undefined];
    } else if (reader.take('[')) {
      expr = facts.operator<Operator>('index', settle());
      readList(reader, ']');
    } else if (reader.take('^')) settle();
    else if (reader.at('.') && reader.at('name', 1)) {
      const object = settle();
      reader.next();
      if (reader.at('name', 1)) reader.takeWord('specialize');
      name = reader.next();
      expr = member(object, name.word, Space.Any);
    } else break;
  }
  if (name && purpose === 'address') return reader.use('type', expr, name);
  const isAssigned = /^[:+\-*/]=?$/.test(reader.peek().type);
  return name && purpose === 'statement' && !isAssigned ? call(name) : settle();
}
