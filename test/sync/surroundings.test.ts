// Files whose parsing depends on others: C's macros, and what it includes.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contentsOf, folder, freshContentsOf, opened, rowsOf, write } from './support.js';

/** The editions of each file. Null is its absence. */
const EDITIONS = {
  'words.h': ['#define TASK(n) int n(void)\n', '#define TASK(n) LONG_TASK(n)\n#include "more.h"\n', '\n', null],
  'more.h': ['#define LONG_TASK(n) int do_##n(void)\n#define own static\n', '#define LONG_TASK(n) void n(int)\n', null],
  'sub/words.h': ['#define TASK(n) int sub_##n(void)\n', null],
  'all.h': ['#include "words.h"\n', '#include "rows.def"\n', '\n'],
  'sub/a.c': ['#include "words.h"\nTASK(sweep) { return 0; }\nown int dust(void) { return 1; }\n', null],
  'b.c': [
    '#include "all.h"\nTASK(mop) { return sweep() + row(); }\n',
    '#include "rows.def"\n#define ROW(n) int n(void)\n',
  ],
  'rows.def': ['#include "deep.inc"\nROW(row) { return 0; }\n', 'int row(void) { return 1; }\n', null],
  'deep.inc': ['#include "rows.def"\nint deep(void) { return row(); }\n', null],
};

const edit = fc.constantFrom(
  ...Object.entries(EDITIONS).flatMap(([path, texts]) => texts.map((text) => ({ path, text }))),
);

test('any history of edits to macros and includes equals a rebuild', { timeout: 60_000 }, async () => {
  for (const history of fc.sample(fc.array(edit, { minLength: 12, maxLength: 12 }), { seed: 5, numRuns: 4 })) {
    const files = Object.fromEntries(Object.entries(EDITIONS).map(([path, [text]]) => [path, text]));
    const root = folder(files);
    const index = opened(root);
    await index.sync();
    for (const { path, text } of history) {
      if (text === null) {
        rmSync(join(root, path), { force: true });
        delete files[path];
      } else write(root, Object.assign(files, { [path]: text }));
      await index.sync();
      expect(contentsOf(index)).toEqual(await freshContentsOf(files));
    }
  }
});

test("a header's macro names the functions of its includers, and only they are parsed again", async () => {
  const root = folder({
    'words.h': '#define TASK(n) int n(void)\n',
    'user.c': '#include "words.h"\nTASK(sweep) { return 0; }\n',
    'idle.c': '#include "words.h"\nint idle;\n',
  });
  const index = opened(root);
  await index.sync();
  write(root, { 'words.h': '#define TASK(n) int task_##n(void)\n' });
  expect((await index.sync()).changed).toEqual(['user.c', 'words.h']);
  expect(rowsOf(index, "SELECT name FROM symbols WHERE name LIKE '%sweep'")).toEqual([{ name: 'task_sweep' }]);
});
