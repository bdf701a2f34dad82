import { bare, elementOf, local, typed } from '../../facts/expressions.js';
import { UNKNOWN_EXPR } from '../../facts/vocabulary.js';
import { readDesignator, readExpression } from './expressions.js';
import { WITH } from './keys.js';
import type { Reader } from './reader.js';
import { words } from './tokens.js';
import { readNames, readType, readTypeName } from './types.js';

/** Besides what closes a block, what can only begin a declaration: an unclosed block ends there. */
const BLOCK_ENDS = words(`end until except finally finalization initialization implementation
  procedure function constructor destructor class`);
const ASSIGNMENTS = words(':= += -= *= /=');

export function readStatements(reader: Reader): void {
  reader.facts.locals.scoped(() =>
    reader.repeat(
      () => BLOCK_ENDS.has(reader.peek().type),
      // The `else` is that of a `case` or of an `except`.
      () => reader.take(';') ?? reader.take('else') ?? readStatement(reader),
    ),
  );
}

/** From `begin` or `asm` to its `end`. */
export function readBlock(reader: Reader): void {
  if (reader.next().type === 'asm')
    while ((!reader.at('end') || reader.at('@', -1)) && !reader.at('eof')) reader.next();
  else readStatements(reader);
  reader.expect('end');
}

function readInlineVariable(reader: Reader): void {
  const names = readNames(reader);
  const type = reader.take(':') && readType(reader);
  const joint = reader.take(':=') ?? reader.take('=') ?? reader.take('in');
  const value = joint ? readExpression(reader) : UNKNOWN_EXPR;
  const held = joint?.type === 'in' ? elementOf(value) : value;
  for (const { word } of names) reader.facts.locals.bind(word, local(word, type ? typed(type, held) : held));
}

function readFor(reader: Reader): void {
  if (reader.take('var')) readInlineVariable(reader);
  else if (reader.expect('name') && (reader.take(':=') ?? reader.expect('in'))) readExpression(reader);
  if (reader.take('to') ?? reader.take('downto')) readExpression(reader);
  reader.expect('do');
  readStatement(reader);
}

function readWith(reader: Reader): void {
  const scope = reader.facts.anonymous('object');
  scope.flags = WITH;
  scope.context = readExpression(reader);
  reader.facts.within(scope, () => {
    if (reader.take(',')) reader.nested(undefined, () => readWith(reader));
    else if (reader.expect('do')) readStatement(reader);
  });
}

function readCase(reader: Reader): void {
  readExpression(reader);
  reader.expect('of');
  reader.repeat(
    () => BLOCK_ENDS.has(reader.peek().type) || reader.at('else') || reader.takeWord('otherwise') !== undefined,
    () => {
      if (reader.take(';')) return;
      do readExpression(reader);
      while (reader.take(','));
      if (reader.expect(':')) readStatement(reader);
    },
  );
  readStatements(reader);
  reader.expect('end');
}

function readHandler(reader: Reader): void {
  const name = reader.at(':', 1) ? reader.next() : undefined;
  reader.take(':');
  const type = readTypeName(reader);
  if (name) reader.facts.locals.bind(name.word, local(name.word, typed(type)));
  reader.expect('do');
  readStatement(reader);
}

function readSimple(reader: Reader): void {
  const { facts } = reader;
  const before = facts.references.length;
  const place = readDesignator(reader, 'statement');
  if (!ASSIGNMENTS.has(reader.peek().type)) return;
  const sign = reader.next();
  const target = facts.references.slice(before).find(({ expr }) => bare(expr) === bare(place));
  if (target) target.access = sign.type === ':=' ? 'write' : 'update';
  const isAddress = reader.at('@') && reader.at('name', 1) && reader.at(';', 2);
  const routine = isAddress ? facts.lookUp(reader.peek(1).word) : undefined;
  const value = readExpression(reader);
  const held = routine ?? value;
  if (place.kind === 'local' && place.text === 'result') facts.returns(value);
  else facts.store(place, held, sign);
}

function readStatement(reader: Reader): void {
  reader.nested(undefined, () => {
    const { locals, layout } = reader.facts;
    while ((reader.at('name') || reader.at('number')) && reader.at(':', 1)) reader.position += 2;
    // A chain of `else if` costs no depth.
    while (reader.at('if')) {
      const { start } = reader.next();
      readExpression(reader);
      reader.expect('then');
      const head = { start, end: reader.peek(-1).end };
      readStatement(reader);
      layout.guard(head, reader.peek(-1).end);
      if (!reader.take('else')) return;
    }
    if (reader.at('begin') || reader.at('asm')) readBlock(reader);
    else if (reader.take('for')) locals.scoped(() => readFor(reader));
    else if (reader.take('with')) readWith(reader);
    else if (reader.take('case')) readCase(reader);
    else if (reader.take('var') ?? reader.take('const')) readInlineVariable(reader);
    else if (reader.take('goto')) reader.next();
    else if (reader.take('while')) {
      readExpression(reader);
      if (reader.expect('do')) readStatement(reader);
    } else if (reader.take('repeat')) {
      readStatements(reader);
      if (reader.expect('until')) readExpression(reader);
    } else if (reader.take('try')) {
      readStatements(reader);
      if (reader.take('except') ?? reader.expect('finally')) readStatements(reader);
      reader.expect('end');
    } else if (reader.take('raise')) {
      if (reader.at('name') || reader.at('(')) readExpression(reader);
      if (reader.takeWord('at'))
        do readExpression(reader);
        while (reader.take(','));
    } else if (reader.at('name', 1) && reader.takeWord('on')) locals.scoped(() => readHandler(reader));
    else if (reader.at('name') || reader.at('inherited') || reader.at('(') || reader.take('@')) {
      const { start } = reader.peek();
      readSimple(reader);
      layout.statement({ start, end: reader.peek(-1).end });
    }
  });
}
