// Valid code that a grammar, or our respelling for it, trips over.
import { expect, test } from 'vitest';
import { indexed, rowsOf } from '../sync/support.js';

test('a Kotlin file with several annotations of its own parses whole', async () => {
  const index = await indexed({
    'Tools.kt': '@file:JvmName("Tools")\n@file:Suppress("unused")\n\npackage tools\n\nfun sharpen() {}\n',
  });
  expect(rowsOf(index, 'SELECT state, reason FROM files')).toEqual([{ state: 'indexed', reason: null }]);
});
