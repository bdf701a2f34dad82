// Procedures, functions and methods. A heading and its body are one symbol, which stands at the body.

import type { Site } from '../../facts/builder.js';
import { declared, local, member, param, self, typed } from '../../facts/expressions.js';
import { DeclFlag, type DeclKind, Draft, type Expr, isClassLike, ParamFlag, Space } from '../../facts/vocabulary.js';
import { docAbove, readAttributes, readDeclarations } from './declarations.js';
import { readExpression, readList } from './expressions.js';
import { bodyKey, FRAGMENT, HEADING_ONLY, OVERLOAD, OVERRIDE, signatureKey } from './keys.js';
import type { Reader } from './reader.js';
import type { Operator } from './rules.js';
import { readBlock } from './statements.js';
import { type Token, words } from './tokens.js';
import { addTypeParameters, readNames, readType, readTypeParameters, type TypeParameter } from './types.js';

const KEYWORDS = words('procedure function constructor destructor');
const DIRECTIVES =
  words(`abstract alias align assembler cdecl compilerproc cppdecl delayed deprecated dispid dynamic enumerator
  experimental export external far final forward inline interrupt iocheck library local message mwpascal near noinline
  noreturn nostackframe overload override pascal platform register reintroduce safecall softfloat static stdcall
  unimplemented unsafe varargs vectorcall virtual winapi`);
const PASSING_MODES = words('out constref');
const FLAGS: Readonly<Record<string, number>> = { overload: OVERLOAD, override: OVERRIDE, abstract: DeclFlag.Abstract };
/** A body is matched against this many headings of its name. */
const MOST_OVERLOADS = 100;

export function atRoutine(reader: Reader): boolean {
  let at = reader.peek().word === 'generic' ? 1 : 0;
  if (reader.at('class', at)) at++;
  const { type, word } = reader.peek(at);
  return (
    KEYWORDS.has(type) ||
    (word === 'operator' &&
      !reader.at(':', at + 1) &&
      !reader.at(',', at + 1) &&
      (!reader.at('=', at + 1) || reader.at('(', at + 2)))
  );
}

export function readParameters(reader: Reader, decl: Draft, close: string): void {
  while (!reader.at(close)) {
    readAttributes(reader);
    if (!(reader.take('const') ?? reader.take('var')) && reader.at('name', 1)) reader.takeWord(PASSING_MODES);
    readAttributes(reader);
    const names = readNames(reader);
    const type = reader.take(':') && readType(reader);
    const value = reader.take('=') && readExpression(reader);
    for (const { word } of names) decl.params.push({ name: word, flags: value ? ParamFlag.Optional : 0, type, value });
    if (!reader.take(';')) break;
  }
  reader.expect(close);
}

export function readSignature(reader: Reader, decl: Draft): void {
  if (reader.take('(')) readParameters(reader, decl, ')');
  // An operator may name its result.
  if (reader.at('name') && reader.at(':', 1)) reader.next();
  if (reader.take(':')) decl.type = readType(reader);
}

/** Reads the semicolon after a declaration, and the directives around it. */
export function readDirectives(reader: Reader): Set<string> {
  const found = new Set<string>();
  for (;;) {
    const hasEnded = reader.take(';');
    const isAlias = reader.peek().word === 'alias' && reader.at('text', 2);
    const isPublic = reader.peek().word === 'public' && (reader.at(';', 1) || reader.at('text', 2));
    if (!isAlias && !isPublic && !reader.atWord(DIRECTIVES)) {
      if (!hasEnded && !reader.at('end') && !reader.at(')')) reader.complain();
      return found;
    }
    found.add(reader.next().word);
    if (reader.take('(')) readList(reader, ')');
    while (!reader.atWord(DIRECTIVES) && /^(name|text|number|[.:+])$/.test(reader.peek().type)) reader.next();
  }
}

function readBody(reader: Reader, decl: Draft): void {
  const { locals } = reader.facts;
  if (decl.type && decl.kind !== 'constructor') locals.bind('result', local('result', typed(decl.type)));
  for (const [i, { name }] of decl.params.entries()) locals.bind(name, local(name, param(decl, i)));
  reader.nested(undefined, () => readDeclarations(reader));
  if (reader.at('begin') || reader.at('asm')) readBlock(reader);
  else reader.complain();
}

export function readLambda(reader: Reader): Expr {
  const decl = reader.facts.anonymous('lambda');
  reader.next();
  reader.facts.within(decl, () => {
    readSignature(reader, decl);
    while (reader.takeWord(DIRECTIVES));
    readBody(reader, decl);
  });
  return declared(decl);
}

interface Step {
  name: Token;
  generics: TypeParameter[];
}

export const typeKey = (outer: string, name: string, arity: number): string => `${outer}.${name}/${arity}`;

/** The class that a body's heading names: its declaration if this file has it, else a stand-in. */
function ownerOf(reader: Reader, path: Step[]): Draft {
  const { facts } = reader;
  const last = path.at(-1) as Step;
  const own = reader.types.get(typeKey(path.at(-2)?.name.word ?? '', last.name.word, last.generics.length));
  if (own) return own;
  const standIn = new Draft('extension', last.name.word, facts.file);
  for (const { name } of path)
    standIn.owner = standIn.owner ? member(standIn.owner, name.word, Space.Type) : facts.name(name.word, Space.Type);
  facts.spellings.set(standIn, reader.spelling(last.name));
  addTypeParameters(reader, standIn, last.generics);
  return standIn;
}

/** The heading that `body` completes. A body may leave out its parameters, or spell their types in another way. */
function takeHeading(reader: Reader, body: Draft): { decl: Draft; doc: string } | undefined {
  const waiting = reader.headings.get(body.parent as Draft)?.get(body.name) ?? [];
  const tests = [
    (decl: Draft): boolean => signatureKey(decl) === signatureKey(body),
    (decl: Draft): boolean =>
      decl.params.map(({ name }) => name).join() === body.params.map(({ name }) => name).join() && waiting.length === 1,
    (decl: Draft): boolean =>
      !decl.has(OVERLOAD) && (body.params.length === 0 || body.params.length === decl.params.length),
  ];
  for (const test of tests) {
    const at = waiting.findIndex(({ decl }) => test(decl));
    if (at >= 0) return waiting.splice(at, 1)[0];
  }
  return undefined;
}

function awaitBody(reader: Reader, decl: Draft, doc: string): void {
  const byName = reader.headings.get(decl.parent as Draft) ?? new Map();
  const waiting = byName.get(decl.name) ?? [];
  if (waiting.length < MOST_OVERLOADS) waiting.push({ decl, doc });
  reader.headings.set(decl.parent as Draft, byName.set(decl.name, waiting));
  decl.flags |= HEADING_ONLY;
}

/** A nested routine stands beside those of its name in the same routine. */
function bindNested({ facts }: Reader, decl: Draft): void {
  const earlier = facts.locals.find(decl.name, facts.locals.depth);
  const all = earlier?.decl?.kind === 'alias' ? earlier.decl.value : undefined;
  if (all) {
    if (all.operands.length < MOST_OVERLOADS) all.operands.push(declared(decl));
  } else if (earlier?.kind === 'decl') {
    const group = new Draft('alias', decl.name, facts.scope);
    group.value = facts.operator<Operator>('overloads', earlier, declared(decl));
    facts.locals.bind(decl.name, declared(group));
  } else facts.locals.bind(decl.name, declared(decl));
}

function enter(reader: Reader, decl: Draft, name: Token, site: Site): void {
  const { facts } = reader;
  const parent = decl.parent as Draft;
  facts.makeSymbol(decl, site);
  facts.spellings.set(decl, reader.spelling(name));
  if (parent.kind === 'file' && name.start >= reader.hiddenFrom) decl.flags |= DeclFlag.Hidden;
  if (parent.kind === 'file' || parent.kind === 'extension' || isClassLike(parent)) parent.members.push(decl);
  else bindNested(reader, decl);
  const needsNothing = decl.params.every(({ flags }) => flags & ParamFlag.Optional);
  if (decl.kind === 'constructor') decl.type = self(parent);
  if (decl.type && needsNothing) decl.flags |= DeclFlag.AutoCall;
}

/** With `isHeading`, as in a class or an interface section, no body follows. */
export function readRoutine(
  reader: Reader,
  isHeading: boolean,
  flags = 0,
  decorators: Expr[] = [],
  start = reader.peek().start,
): void {
  const { facts } = reader;
  reader.takeWord('generic');
  const isStatic = reader.take('class') !== undefined;
  const keyword = reader.next();
  const path: Step[] = [];
  do {
    const name = keyword.word === 'operator' && !reader.at('name') ? reader.next() : reader.expect('name');
    if (!name) return;
    if (name.type === '*' || name.type === '>') reader.take('*') ?? reader.take('<');
    path.push({ name, generics: readTypeParameters(reader) });
  } while (reader.take('.'));
  const { name, generics } = path.pop() as Step;
  if (reader.at('=') && path.length > 0) {
    // It only says which method stands for one of an interface.
    reader.skipTo(';');
    return;
  }
  const parent = path.length > 0 ? ownerOf(reader, path) : facts.scope;
  const isMember = isClassLike(parent) || parent.kind === 'extension';
  const kind: DeclKind = !isMember
    ? 'function'
    : keyword.type === 'constructor' && !isStatic
      ? 'constructor'
      : 'method';
  // Class constructors are never called by name, and must not hide those that are.
  const isInitialiser = isStatic && keyword.type.endsWith('structor');
  const written = new Draft(kind, isInitialiser ? `class ${name.word}` : name.word, parent);
  written.flags = flags | (isStatic ? DeclFlag.Static : 0) | (parent.kind === 'interface' ? DeclFlag.Abstract : 0);
  written.decorators = decorators;
  addTypeParameters(reader, written, generics);
  const firstReference = facts.references.length;
  facts.within(written, () => readSignature(reader, written));
  const headEnd = reader.end;
  const directives = readDirectives(reader);
  for (const word of directives) written.flags |= FLAGS[word] ?? 0;
  const hasBody = !isHeading && !directives.has('forward') && !directives.has('external');
  const heading = hasBody || directives.has('external') ? takeHeading(reader, written) : undefined;
  const decl = heading?.decl ?? written;
  const site = { name, whole: { start, end: reader.end }, headEnd, doc: heading?.doc || docAbove(reader, start) };
  if (heading) {
    facts.makeSymbol(decl, site);
    decl.flags &= ~HEADING_ONLY;
    // The types in a signature are used once, however often it is written.
    facts.references.length = firstReference;
  } else enter(reader, decl, name, site);
  for (const reference of facts.references.slice(firstReference)) reference.from = decl.symbol;
  if (!hasBody) {
    if (!decl.has(DeclFlag.Abstract) && !directives.has('external')) awaitBody(reader, decl, site.doc);
    return;
  }
  if (!heading && (parent.kind === 'extension' || (parent.kind === 'file' && parent.has(FRAGMENT))))
    facts.publish(bodyKey(decl), decl);
  facts.within(decl, () => readBody(reader, decl));
  site.whole.end = reader.end;
  reader.expect(';');
}
