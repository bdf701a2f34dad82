// A fault in one statement costs no other statement and no other member.
import { expect, test } from 'vitest';
import { indexed, rowsOf } from '../sync/support.js';

/** A class whose middle method holds the fault between two calls. */
const braced = (open, method, call, close = '}') => `${open}
  ${method('first')} {
  }
  ${method('middle')} {
    ${call('first')}
    FAULT
    ${call('last')}
  }
  ${method('last')} {
    ${call('first')}
  }
${close}
`;
const typed = (name) => `void ${name}()`;
const plain = (name) => `${name}();`;
const own = (name) => `self.${name}();`;

const SOURCES = {
  'a.ts': braced(
    'class Box {',
    (name) => `${name}()`,
    (name) => `this.${name}();`,
  ),
  'a.java': braced('class Box {', typed, plain),
  'a.cs': braced('class Box {', typed, plain),
  'a.dart': braced('class Box {', typed, plain),
  'a.cc': braced('class Box {', typed, plain, '};'),
  'a.kt': braced('class Box {', (name) => `fun ${name}()`, plain),
  'a.scala': braced('class Box {', (name) => `def ${name}(): Unit =`, plain),
  'a.swift': braced('class Box {', (name) => `func ${name}()`, plain),
  'a.rs': braced('struct Box;\nimpl Box {', (name) => `fn ${name}(&self)`, own),
  'a.php': braced(
    '<?php\nclass Box {',
    (name) => `function ${name}()`,
    (name) => `$this->${name}();`,
  ),
  'a.m': braced(
    '@implementation Box',
    (name) => `- (void)${name}`,
    (name) => `[self ${name}];`,
    '@end',
  ).replace(/^ {2}/gm, ''),
  'a.py': braced('class Box:', (name) => `def ${name}(self):`, own, '')
    .replace(/ \{\n {2}\}/, ' pass')
    .replace(/ \{| {2}\}/g, ''),
  'a.rb': braced('class Box', (name) => `def ${name}`, plain, 'end')
    .replaceAll(' {', '')
    .replaceAll('}', 'end'),
};
const FAULTS = ['x := ?? class ) @', 'open(a, [', 'if (a) {', 'say("half'];

test.each(Object.entries(SOURCES))('in %s', async (path, source) => {
  for (const fault of FAULTS) {
    const index = await indexed({ [path]: source.replace('FAULT', fault) });
    const calls = rowsOf(
      index,
      `SELECT a.qualified_name || ' ' || b.name AS call FROM edges
       JOIN symbols a ON a.id = source JOIN symbols b ON b.id = target WHERE edges.kind = 0 ORDER BY edges.line`,
    );
    expect(
      calls.map(({ call }) => call),
      fault,
    ).toEqual(['Box.middle first', 'Box.middle last', 'Box.last first']);
    expect(rowsOf(index, 'SELECT state FROM files'), fault).toEqual([{ state: 'partial' }]);
  }
});

test('the fault is reported at its own line', async () => {
  const index = await indexed({ 'a.java': SOURCES['a.java'].replace('FAULT', 'if (a) {') });
  expect(rowsOf(index, 'SELECT reason FROM files')).toEqual([{ reason: 'syntax error at line 6' }]);
});
