// Code that a grammar, or our respelling for it, trips over.
import { expect, test } from 'vitest';
import { indexed, rowsOf } from '../sync/support.js';

test('a Kotlin file with several annotations of its own parses whole', async () => {
  const index = await indexed({
    'Tools.kt': '@file:JvmName("Tools")\n@file:Suppress("unused")\n\npackage tools\n\nfun sharpen() {}\n',
  });
  expect(rowsOf(index, 'SELECT state, reason FROM files')).toEqual([{ state: 'indexed', reason: null }]);
});

test.each(['ts', 'js'])('a variable named `using` parses in a .%s file, and so does the keyword', async (extension) => {
  const text = `const using = new Map();
using.clear();
const size = (using.get(1)?.length ?? 0);
console.log(using, [using], { using });
`;
  const index = await indexed({ [`name.${extension}`]: text, [`keyword.${extension}`]: 'using file = open();\n' });
  expect(rowsOf(index, "SELECT path, reason FROM files WHERE state != 'indexed'")).toEqual([]);
});

test.each(['@Mark', '@Mark(a, b)', '@Mark(a)\n', '@Mark(a b'])('a Kotlin file may end in %j', async (end) => {
  const index = await indexed({ 'Cut.kt': `fun whole() {}\nval last = 1\n${end}` });
  expect(rowsOf(index, "SELECT line FROM symbols WHERE name = 'whole'")).toEqual([{ line: 1 }]);
});
