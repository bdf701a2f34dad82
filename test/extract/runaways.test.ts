// Half-written code on which parsing or resolving would never end by itself.
import { expect, onTestFinished, test } from 'vitest';
import { parserFor } from '../../src/extract/parser.js';
import { setTimeLimit } from '../../src/extract/time-limit.js';
import { indexed, rowsOf } from '../sync/support.js';

// Found by the mutation test. Small changes to it let the parser finish.
const ENDLESS_RECOVERY =
  '{m//\no\n# ver.open() //   \n        val played = mutableLi  cover.open() //   \n        val played = mutableListOf<String>()\n        play // \n        val record = Album() //  \n        record.open() //   \n        record.share() //  \n        cover.open() //   \n        val played = mutableListOf<String>()\n        pla';

test('error recovery that goes round in circles costs one file', async () => {
  const index = await indexed({ 'Garbled.kt': ENDLESS_RECOVERY, 'Sound.kt': 'fun sound() {}\n' });
  expect(rowsOf(index, 'SELECT state, reason FROM files ORDER BY path')).toEqual([
    { state: 'skipped', reason: expect.stringContaining('no way past a syntax error') },
    { state: 'indexed', reason: null },
  ]);
});

test('a scanner that loops is stopped in the calling thread, and the next parse works', async () => {
  const parse = await parserFor('kotlin');
  onTestFinished(() => setTimeLimit(10_000));
  setTimeLimit(200);
  expect(() => parse('val last = 1\n@Mark')).toThrow('timed out');
  setTimeLimit(10_000);
  expect(parse('fun sound() {}\n').errors).toEqual([]);
});

test('a search for a member ends where many declarations lead back to one another', async () => {
  const circles = 'type A = class of B; type B = class of A;\n'.repeat(6);
  const text = `program P;\n${circles}procedure Sound; begin end;\nvar X: A;\nbegin X.Missing; A.Missing; Sound; end.\n`;
  const index = await indexed({ 'p.dpr': text });
  const called = 'SELECT name FROM edges JOIN symbols ON symbols.id = target WHERE edges.kind = 0';
  expect(rowsOf(index, called)).toEqual([{ name: 'Sound' }]);
});
