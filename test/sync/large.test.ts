import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { caller, callersOfTarget, contentsOf, freshContentsOf, indexed, LIBRARY, rowsOf, write } from './support.js';

const range = (length) => Array.from({ length }, (_, n) => n);
const padding = (bytes) => `/*\n${`${'-'.repeat(79)}\n`.repeat(bytes / 80)}*/\n`;
const indexesOf = (index) => rowsOf(index, "SELECT name FROM sqlite_schema WHERE type = 'index' ORDER BY name");

describe('a large update equals a first index', () => {
  const callers = (bytes, name) =>
    Object.fromEntries(range(8).map((n) => [`c${n}.ts`, caller(`${name}${n}`) + padding(bytes)]));

  test('when other threads resolve the many users of one file', async () => {
    const files = { 'lib.ts': 'export function other() {}\n', ...callers(400_000, 'use') };
    const index = await indexed(files);
    const indexes = indexesOf(index);
    write(index.root, { 'lib.ts': LIBRARY });
    expect(await index.sync()).toMatchObject({ changed: ['lib.ts'], resolved: Object.keys(files).sort() });
    expect(contentsOf(index)).toEqual(await freshContentsOf({ ...files, 'lib.ts': LIBRARY }));
    expect(indexesOf(index)).toEqual(indexes);

    write(index.root, { 'late.ts': caller('late') });
    expect((await index.sync()).resolved).toEqual(['late.ts']);
    expect(callersOfTarget(index)).toHaveLength(9);
  });

  test('when it starts from nothing, and still reports only what changed', async () => {
    const index = await indexed({ 'lib.ts': LIBRARY, 'gone.ts': caller('gone'), ...callers(160_000, 'use') });
    const edited = callers(160_000, 'renamed');
    write(index.root, { ...edited, 'new.ts': caller('added') });
    rmSync(join(index.root, 'gone.ts'));
    const report = await index.sync();
    expect(report).toMatchObject({ added: ['new.ts'], changed: Object.keys(edited), removed: ['gone.ts'] });
    expect(report.resolved).toContain('lib.ts');
    expect(contentsOf(index)).toEqual(
      await freshContentsOf({ 'lib.ts': LIBRARY, 'new.ts': caller('added'), ...edited }),
    );
    expect((await index.sync()).resolved).toEqual([]);
  });
});

describe('a barrel of many wildcards', () => {
  const MODULES = 300;
  const BARREL = {
    ...Object.fromEntries(range(MODULES).map((n) => [`m${n}.ts`, `export function f${n}() {}\n`])),
    'm100.ts': "export * from './deep';\n",
    'deep.ts': 'export function nested() {}\n',
    'm290.ts': LIBRARY,
    'lib.ts': range(MODULES)
      .map((n) => `export * from './m${n}';\n`)
      .join(''),
    'use.ts': caller('use'),
  };
  const homesOfTarget = (index) =>
    contentsOf(index)
      .edges.map((edge) => JSON.parse(edge))
      .flatMap(({ source, target }) => (source === 'use.ts#use' ? target : []));

  test('gives the first module that has the name, through edits', async () => {
    const index = await indexed(BARREL);
    expect(homesOfTarget(index)).toEqual(['m290.ts#target']);
    for (const path of ['m200.ts', 'deep.ts', 'm3.ts']) {
      write(index.root, { [path]: LIBRARY });
      await index.sync();
      expect(homesOfTarget(index)).toEqual([`${path}#target`]);
    }
  });

  test('is not searched again for each name', async () => {
    const names = range(40).map((n) => `f${n + 250}`);
    const index = await indexed({ ...BARREL, 'many.ts': `import { ${names} } from './lib';\n` });
    const keysOf = (path) =>
      rowsOf(index, 'SELECT length(keys) AS n FROM dependencies JOIN files USING (id) WHERE path = ?', path)[0].n;
    expect(keysOf('many.ts')).toBeLessThan(2 * keysOf('use.ts'));
  });
});
