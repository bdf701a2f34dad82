// A file's outline: its heading, its `uses` clauses, its sections and what it includes.
import type { FrontEnd } from '../../extract/front-end.js';
import { declared } from '../../facts/expressions.js';
import { OpenFlag } from '../../facts/vocabulary.js';
import { readDeclarations } from './declarations.js';
import { FRAGMENT, fragmentKey, INCLUDED, includerKey, unitKey } from './keys.js';
import { Reader } from './reader.js';
import { atRoutine } from './routines.js';
import { readBlock, readStatements } from './statements.js';
import { scan, type Token, words } from './tokens.js';

const HEADINGS = words('unit program library package');
const FRAGMENT_STARTS = words('const resourcestring type var threadvar uses begin interface implementation');
const PACKAGE_CLAUSES = words('requires contains');

function readUnitName(reader: Reader): Token | undefined {
  const first = reader.expect('name');
  let word = first?.word;
  while (first && reader.take('.')) word += `.${reader.next().word}`;
  return first && { ...first, word: word ?? '', end: reader.end };
}

function readUses(reader: Reader): void {
  const { facts } = reader;
  do {
    const name = reader.at('name') ? readUnitName(reader) : undefined;
    if (!name) continue;
    const path = reader.take('in') && reader.expect('text');
    const unit = facts.module(reader.spelling(name).replace(/\s/g, ''));
    // The path only chooses among units of one name.
    if (path) unit.operands = [facts.module(path.word.replaceAll('\\', '/'), INCLUDED)];
    facts.file.opens.push({ target: facts.use('import', unit, name), flags: OpenFlag.Inside, names: [] });
    if (name.word.includes('.')) reader.dottedUnits.set(name.word, unit);
    else facts.alias(name.word, unit);
  } while (reader.take(',') ?? (reader.at('name') && !reader.at(':', 1)));
  reader.expect(';');
}

function readSections(reader: Reader, startsAsInterface: boolean): void {
  let isInterface = startsAsInterface;
  reader.repeat(
    () => reader.at('.') || (reader.at('end') && reader.at('.', 1)),
    () => {
      if (reader.take('interface')) isInterface = true;
      else if (reader.take('implementation')) [isInterface, reader.hiddenFrom] = [false, reader.end];
      else if (reader.take('uses') ?? reader.takeWord(PACKAGE_CLAUSES)) readUses(reader);
      else if (reader.take('initialization') ?? reader.take('finalization')) readStatements(reader);
      else if (reader.at('begin') || reader.at('asm')) readBlock(reader);
      else readDeclarations(reader, isInterface);
    },
  );
}

export const frontEnd: FrontEnd = {
  async lower(facts) {
    const { file, path, source } = facts;
    const { tokens, comments, includes } = scan(source.text);
    const reader = new Reader(facts, tokens);
    source.comments = comments;
    for (const token of tokens) if (token.type === 'text') facts.layout.strings.push(token);
    const heading = reader.at('name', 1) ? reader.takeWord(HEADINGS) : undefined;
    const name = heading && readUnitName(reader);
    if (name) {
      if (heading.word === 'unit') facts.publish(unitKey(name.word), file);
      else reader.hiddenFrom = 0;
      if (name.word.includes('.')) reader.dottedUnits.set(name.word, declared(file));
      else if (heading.word === 'unit') facts.alias(name.word, declared(file));
      reader.skipTo(';');
      reader.take(';');
      readSections(reader, false);
    } else {
      file.flags |= FRAGMENT;
      facts.publish(fragmentKey(path), file);
      // Other languages use these extensions too, and an include may hold any run of tokens.
      const isPascal = FRAGMENT_STARTS.has(reader.peek().type) || atRoutine(reader);
      if (isPascal) readSections(reader, !tokens.some(({ type }) => type === 'begin' || type === 'asm'));
    }
    // The unit that is named last is searched first.
    file.opens.reverse();
    file.opens = [
      ...includes.map((include) => {
        facts.publish(includerKey(include.word), file);
        const target = facts.use('import', facts.module(include.word, INCLUDED), include);
        return {
          target,
          flags: OpenFlag.Inside | (include.start < reader.hiddenFrom ? OpenFlag.Outside : 0),
          names: [],
        };
      }),
      ...file.opens,
    ];
  },
};
