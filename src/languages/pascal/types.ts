// Types where they are used, and the bodies of classes, records, interfaces and enumerations.
import { apply, declared, member, typeOf } from '../../facts/expressions.js';
import {
  DeclFlag,
  type DeclKind,
  type Draft,
  type Expr,
  isFunction,
  type Role,
  Space,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { readMembers } from './declarations.js';
import { readExpression, readList, takeDottedUnit } from './expressions.js';
import type { Reader } from './reader.js';
import { readSignature } from './routines.js';
import { type Token, words } from './tokens.js';

const STRUCTURES: Readonly<Record<string, DeclKind>> = {
  class: 'class',
  object: 'struct',
  record: 'struct',
  interface: 'interface',
  dispinterface: 'interface',
};
const CLASS_MODIFIERS = words('abstract sealed');
const IN_BOUNDS = words('.. ( + - * div');

export function readNames(reader: Reader): Token[] {
  const names: Token[] = [];
  do {
    const name = reader.expect('name');
    if (name) names.push(name);
  } while (reader.take(','));
  return names;
}

function closeAngle(reader: Reader): void {
  if (reader.at('>=')) reader.peek().type = '=';
  else reader.expect('>');
}

export function readTypeArguments(reader: Reader): Expr[] {
  const types: Expr[] = [];
  if (!reader.take('<')) return types;
  do types.push(readType(reader));
  while (reader.take(','));
  closeAngle(reader);
  return types;
}

export interface TypeParameter {
  name: Token;
  bounds: Expr[];
}

export function readTypeParameters(reader: Reader): TypeParameter[] {
  const parameters: TypeParameter[] = [];
  if (!reader.take('<')) return parameters;
  do {
    reader.take('const');
    const bounds: Expr[] = [];
    for (const name of readNames(reader)) parameters.push({ name, bounds });
    if (reader.take(':'))
      do {
        if (reader.at('name')) bounds.push(readTypeName(reader));
        else reader.next();
      } while (reader.take(','));
  } while (reader.take(';'));
  closeAngle(reader);
  return parameters;
}

export function addTypeParameters({ facts }: Reader, owner: Draft, parameters: TypeParameter[]): void {
  for (const { name, bounds } of parameters) facts.typeParameter(owner, name.word).supers = bounds;
}

export function readTypeName(reader: Reader, role: Role = 'type'): Expr {
  const { facts } = reader;
  if (reader.at('name', 1)) reader.takeWord('specialize');
  let type = takeDottedUnit(reader);
  let name: Token | undefined;
  do {
    if (type) reader.next();
    name = reader.expect('name');
    if (!name) return UNKNOWN_EXPR;
    const local = facts.locals.find(name.word);
    const own = local?.kind === 'decl' ? local : facts.name(name.word, Space.Type);
    type = apply(type ? member(type, name.word, Space.Type) : own, readTypeArguments(reader));
  } while (reader.at('.') && reader.at('name', 1));
  return reader.use(role, type, name);
}

/** The kind of the class, record, interface or enumeration whose body starts here. */
export function structureAt(reader: Reader): DeclKind | undefined {
  if (reader.at('(')) return 'enum';
  if (reader.at('type') && reader.peek(1).word === 'helper') return 'extension';
  const kind = reader.at('of', 1) ? undefined : STRUCTURES[reader.peek().type];
  const isHelper = reader.peek(1).word === 'helper' && (reader.at('for', 2) || reader.at('(', 2));
  return kind && isHelper ? 'extension' : kind;
}

function readEnumeration(reader: Reader, decl: Draft): void {
  const { facts } = reader;
  const { scope } = facts;
  do {
    const name = reader.expect('name');
    if (!name) break;
    const item = facts.within(decl, () => reader.declare('enum_member', name, { name, whole: name }));
    item.type = declared(decl);
    // Its values are also known without its name.
    if (!isFunction(scope))
      facts.alias(name.word, declared(item), name.start >= reader.hiddenFrom ? DeclFlag.Hidden : 0);
    else facts.locals.bind(name.word, declared(item));
    if (reader.take('=') ?? reader.take(':=')) readExpression(reader);
  } while (reader.take(','));
  reader.expect(')');
}

/** Reads the body that `structureAt` found. Gives the end of its heading. */
export function readStructure(reader: Reader, decl: Draft): number {
  const { facts } = reader;
  if (reader.next().type === '(') {
    const { end } = reader;
    readEnumeration(reader, decl);
    return end - 1;
  }
  if (decl.kind === 'extension') reader.next();
  while (reader.atWord(CLASS_MODIFIERS)) if (reader.next().word === 'abstract') decl.flags |= DeclFlag.Abstract;
  facts.heading(decl, () => {
    if (reader.take('(')) {
      do decl.supers.push(readTypeName(reader, decl.supers.length > 0 ? 'implements' : 'extends'));
      while (reader.take(','));
      reader.expect(')');
    }
    if (reader.take('for')) decl.owner = readTypeName(reader);
  });
  const headEnd = reader.end;
  if (reader.at(';')) return headEnd;
  if (decl.kind === 'interface' && reader.take('[')) readList(reader, ']');
  facts.within(decl, () => readMembers(reader, decl));
  reader.expect('end');
  return headEnd;
}

export function readType(reader: Reader): Expr {
  return reader.nested(UNKNOWN_EXPR, () => {
    const { facts } = reader;
    const arrayOf = (item: Expr): Expr => apply(facts.name('tarray', Space.Type), [item]);
    reader.take('packed') ?? reader.takeWord('bitpacked');
    const kind = structureAt(reader);
    if (kind) {
      const decl = facts.anonymous(kind);
      readStructure(reader, decl);
      return declared(decl);
    }
    // A pointer has the members of what it points to.
    if (reader.take('^') ?? reader.take('type')) return readType(reader);
    if (reader.take('class')) return reader.expect('of') ? typeOf(readTypeName(reader)) : UNKNOWN_EXPR;
    if (reader.take('array') ?? reader.take('set') ?? reader.take('file')) {
      if (reader.take('[')) readList(reader, ']');
      return reader.take('of') && !reader.take('const') ? arrayOf(readType(reader)) : arrayOf(UNKNOWN_EXPR);
    }
    if (reader.at('to', 1)) reader.position += 2;
    if (reader.take('procedure') ?? reader.take('function')) {
      const lambda = facts.anonymous('lambda');
      facts.within(lambda, () => readSignature(reader, lambda));
      if (reader.take('of') ?? reader.take('is')) reader.next();
      return declared(lambda);
    }
    if (!reader.at('name') || IN_BOUNDS.has(reader.peek(1).type)) return typeOf(readExpression(reader, true));
    const type = readTypeName(reader);
    if (reader.take('[')) readList(reader, ']');
    return type;
  });
}
