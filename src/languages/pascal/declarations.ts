// Sections of constants, types and variables, in a unit, a routine or a class.
import { lastName, local, member, self, spread, typed } from '../../facts/expressions.js';
import { extensionKey } from '../../facts/published.js';
import {
  DeclFlag,
  type Draft,
  type Expr,
  INDEX_MEMBER,
  isFunction,
  Space,
  UNKNOWN_EXPR,
} from '../../facts/vocabulary.js';
import { readExpression, readInitialiser, readList } from './expressions.js';
import type { Reader } from './reader.js';
import { atRoutine, readDirectives, readParameters, readRoutine, typeKey } from './routines.js';
import { words } from './tokens.js';
import {
  addTypeParameters,
  readNames,
  readStructure,
  readType,
  readTypeName,
  readTypeParameters,
  structureAt,
} from './types.js';

const SECTIONS = words('const resourcestring type var threadvar');
const VISIBILITIES = words('strict private protected public published automated');
const ACCESSORS = words('read write stored implements add remove');
const PROPERTY_VALUES = words('index default dispid');
const HINTS = words('deprecated experimental library platform');
const TEST_ATTRIBUTES = words('test testcase testfixture');
const DECLARATION_ENDS = words('begin asm end implementation initialization finalization uses');
const CLASS_ENDS = words('end begin implementation initialization');
const MOST_LABEL_TOKENS = 64;

export function docAbove({ facts }: Reader, start: number): string {
  return facts.source.docAbove(start).replace(/\s*\}$/, '');
}

export function readAttributes(reader: Reader): Expr[] {
  const attributes: Expr[] = [];
  while (reader.take('[')) {
    do {
      const call = reader.facts.call(readTypeName(reader));
      if (reader.take('(')) readList(reader, ')', call.operands);
      else if (reader.take(':')) readExpression(reader);
      attributes.push(call);
    } while (reader.take(','));
    reader.expect(']');
  }
  return attributes;
}

/** What stands before a declaration's name. */
interface Lead {
  start: number;
  flags: number;
  decorators: Expr[];
}

function readLead(reader: Reader, flags: number): Lead {
  const { start } = reader.peek();
  const decorators = readAttributes(reader);
  const isTest = decorators.some(({ operands }) => TEST_ATTRIBUTES.has(lastName(operands[0] ?? UNKNOWN_EXPR)));
  return { start, decorators, flags: flags | (isTest ? DeclFlag.Test : 0) };
}

function readTypeDeclaration(reader: Reader, { start, flags, decorators }: Lead): void {
  const { facts } = reader;
  if (reader.at('name', 1)) reader.takeWord('generic');
  const name = reader.next();
  const generics = readTypeParameters(reader);
  if (!reader.expect('=')) return;
  reader.take('packed') ?? reader.takeWord('bitpacked');
  const kind = structureAt(reader);
  if (kind && reader.at(';', 1)) {
    reader.position += 2;
    return;
  }
  const site = { name, whole: { start, end: start }, headEnd: name.end, doc: docAbove(reader, start) };
  const decl = reader.declare(kind ?? 'type', name, undefined, flags);
  facts.makeSymbol(decl, site, kind === 'extension' ? 'class' : undefined);
  decl.decorators = decorators;
  addTypeParameters(reader, decl, generics);
  if (kind) {
    reader.types.set(typeKey(facts.scope.name, name.word, generics.length), decl);
    site.headEnd = reader.nested(name.end, () => readStructure(reader, decl));
    if (decl.owner) facts.publish(extensionKey(lastName(decl.owner)), decl);
    if (decl.supers.some((parent) => lastName(parent) === 'ttestcase')) decl.flags |= DeclFlag.Test;
  } else {
    decl.type = facts.within(decl, () => readType(reader));
    site.headEnd = reader.end;
  }
  site.whole.end = reader.end;
  readDirectives(reader);
}

function readVariables(reader: Reader, isConstant: boolean, { start, flags, decorators }: Lead): void {
  const { facts } = reader;
  const { scope } = facts;
  const names = readNames(reader);
  const kind = isConstant ? 'constant' : scope.kind === 'file' ? 'variable' : 'property';
  const extent = { whole: { start, end: start }, doc: docAbove(reader, start) };
  const sites = names.map((name) => ({ name, headEnd: name.end, ...extent }));
  const decls = isFunction(scope)
    ? []
    : sites.map((site) =>
        reader.declare(kind, site.name, scope.name || scope.kind === 'file' ? site : undefined, flags),
      );
  const firstReference = facts.references.length;
  const type = reader.take(':') && readType(reader);
  if (reader.takeWord('absolute')) readExpression(reader);
  const value = reader.take('=') && (type ? readInitialiser(reader) : readExpression(reader));
  if (!type && !value) reader.complain();
  extent.whole.end = reader.end;
  for (const site of sites) site.headEnd = reader.end;
  for (const decl of decls)
    Object.assign(decl, { type, value: type && value?.kind === 'tuple' ? undefined : value, decorators });
  const user = decls[0]?.symbol ?? -1;
  if (user >= 0) for (const reference of facts.references.slice(firstReference)) reference.from = user;
  if (decls.length === 0)
    for (const { word } of names) facts.locals.bind(word, local(word, type ? typed(type) : (value ?? UNKNOWN_EXPR)));
  readDirectives(reader);
  if (reader.at(';', 1) && reader.takeWord('cvar')) readDirectives(reader);
}

function readProperty(reader: Reader, { start, flags, decorators }: Lead, methods: ReadonlySet<string>): void {
  const { facts } = reader;
  const owner = facts.scope;
  const name = reader.expect('name');
  if (!name || !(reader.at(':') || reader.at('['))) {
    // Without a type, it only changes the visibility of an inherited one.
    reader.skipTo(';');
    return;
  }
  const site = { name, whole: { start, end: start }, headEnd: name.end, doc: docAbove(reader, start) };
  const decl = reader.declare('property', name, site, flags);
  decl.decorators = decorators;
  facts.within(decl, () => {
    if (reader.take('[')) readParameters(reader, decl, ']');
    decl.type = reader.expect(':') && readType(reader);
    site.headEnd = reader.end;
    while (reader.at('name')) {
      const { word } = reader.next();
      const accessor = ACCESSORS.has(word) ? reader.peek() : undefined;
      if (accessor && methods.has(accessor.word)) {
        const callee =
          owner.kind === 'file' ? facts.name(accessor.word) : member(self(owner), accessor.word, Space.Callable);
        facts.use('call', facts.call(callee, [spread(UNKNOWN_EXPR)]), reader.next());
      } else if ((accessor || PROPERTY_VALUES.has(word)) && !reader.at(';')) readExpression(reader);
    }
  });
  site.whole.end = reader.end;
  reader.expect(';');
  if (reader.takeWord('default')) facts.declare('property', INDEX_MEMBER).type = decl.type;
  while (reader.take(';') ?? reader.takeWord(HINTS) ?? reader.take('text'));
}

function readEntry(reader: Reader, section: string, lead: Lead): void {
  if (!reader.at('name')) return;
  if (section === 'type') readTypeDeclaration(reader, lead);
  else readVariables(reader, section === 'const' || section === 'resourcestring', lead);
}

/** The variant part of a record only lays its fields over one another. */
function skipVariantMark(reader: Reader): boolean {
  if (reader.take(')') ?? reader.take(';')) return true;
  if (reader.take('case')) {
    if (reader.at(':', 1)) {
      const name = reader.next();
      reader.next();
      reader.declare('property', name, { name, whole: name }).type = readType(reader);
    }
    reader.skipTo('of');
    reader.take('of');
    return true;
  }
  return false;
}

/** Passes over the labels of a variant, up to its opening bracket. */
function skipVariantLabels(reader: Reader): boolean {
  let at = 0;
  while (at < MOST_LABEL_TOKENS && !reader.at(':', at) && !reader.at(';', at) && !reader.at('end', at)) at++;
  if (!reader.at(':', at) || !reader.at('(', at + 1)) return false;
  reader.position += at + 2;
  return true;
}

export function readMembers(reader: Reader, owner: Draft): void {
  const methods = new Set<string>();
  let [section, visibility, storage, isVariant] = ['var', 0, 0, false];
  reader.repeat(
    () => CLASS_ENDS.has(reader.peek().type),
    () => {
      isVariant ||= reader.at('case');
      if (skipVariantMark(reader) || (isVariant && skipVariantLabels(reader))) return;
      if (reader.atWord(VISIBILITIES)) {
        [section, storage, visibility] = ['var', 0, reader.next().word === 'private' ? DeclFlag.Private : 0];
        return;
      }
      const lead = readLead(reader, visibility);
      if (atRoutine(reader)) {
        readRoutine(reader, true, lead.flags, lead.decorators, lead.start);
        methods.add(owner.members.at(-1)?.name ?? '');
        [section, storage] = ['var', 0];
        return;
      }
      const ofClass = reader.take('class') ? DeclFlag.Static : 0;
      if (reader.take('property')) readProperty(reader, { ...lead, flags: lead.flags | ofClass }, methods);
      else if (SECTIONS.has(reader.peek().type)) [section, storage] = [reader.next().type, ofClass];
      else readEntry(reader, section, { ...lead, flags: lead.flags | storage });
    },
  );
}

/** Declarations up to the next block or section of a unit. With `isInterface`, routines have no bodies. */
export function readDeclarations(reader: Reader, isInterface = false): void {
  let section = 'var';
  reader.repeat(
    () => DECLARATION_ENDS.has(reader.peek().type),
    () => {
      if (reader.take(';')) return;
      const lead = readLead(reader, 0);
      if (atRoutine(reader)) readRoutine(reader, isInterface, lead.flags, lead.decorators, lead.start);
      else if (SECTIONS.has(reader.peek().type)) section = reader.next().type;
      else if (reader.take('property')) readProperty(reader, lead, new Set());
      else if (reader.take('label')) reader.skipTo(';');
      else if (reader.take('exports'))
        do {
          const name = reader.expect('name');
          if (name) reader.use('type', reader.facts.lookUp(name.word), name);
          reader.skipTo(',');
        } while (reader.take(','));
      else readEntry(reader, section, lead);
    },
  );
}
