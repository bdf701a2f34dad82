import { expect, test } from 'vitest';
import { project } from './shop.js';

const lines = (...all: string[]) => `${all.join('\n')}\n`;
const SHOP = {
  'db/schema.sql': lines('CREATE TABLE orders (', '  id int', ');', 'CREATE TABLE notes (id int);'),
  'db/migrations/2_add.sql': 'CREATE TABLE orders (id int);\nCREATE TABLE drafts (id int);\n',
  'db/migrations/10_drop.sql': 'DROP TABLE drafts;\n',
  'shop/store.py': lines(
    'orders = []',
    'def place(db): db.execute("INSERT INTO orders VALUES (1)")',
    'def count(db): return db.execute("SELECT count(*) FROM orders")',
    'def checkout(db): place(db)',
  ),
};

test('a table is one symbol, in any letter case, whose reads and writes are told apart', async () => {
  const { ask } = await project(SHOP);
  const writes = await ask('callers', { symbol: 'table:ORDERS', access: 'write' });
  expect(writes).toMatch(/^callers table:orders \(db\/schema.sql:1\): 1 write \(1 inferred\); complete/);
  expect(writes).toContain('shop/store.py:2  place');
  expect(writes).not.toContain('count(db)');
  expect(await ask('impact', { symbol: 'table:orders' })).toContain('checkout');
  expect(await ask('node', { symbol: 'table:orders' })).toContain('id int');
  expect(await ask('node', { symbol: 'orders' })).toContain('orders = []');
  expect(await ask('overview', {})).toContain('2 tables, by files: orders (1), notes (0)');
  await expect(ask('callers', { symbol: 'table:drafts' })).rejects.toThrow('No table matches');
});

test('a computed name, or a builder that is not read, keeps the uses from being complete', async () => {
  const { ask } = await project({
    ...SHOP,
    'shop/purge.py': lines(
      'def purge(db, name): db.execute(f"DELETE FROM {name}")',
      'def old(db): db.table("orders").drop()',
    ),
  });
  const writes = await ask('callers', { symbol: 'table:orders', access: 'write' });
  expect(writes).toContain('2 more possible');
  expect(writes).toMatch(/purge.py:1 .* its table is not known/);
  expect(await ask('callers', { symbol: 'table:orders', access: 'read' })).toContain('1 more possible');
});

test("a model's name selects its table, whose uses are never called complete, and no model is unused", async () => {
  const { ask } = await project({
    'schema.prisma': lines(
      'model BlogPost {',
      '  id Int @id',
      '  @@map("posts")',
      '}',
      'model Tag {',
      '  id Int @id',
      '}',
    ),
    'app.ts': 'prisma.blogPost.create({});\n',
  });
  expect(await ask('callers', { symbol: 'table:blogpost', access: 'write' })).toMatch(
    /table:posts .*1 write .*1 more possible/,
  );
  expect(JSON.parse(await ask('unused', { json: true })).unused).toEqual([]);
});

test('a changed schema selects the tests that may load it', async () => {
  const { ask } = await project({
    ...SHOP,
    'tests/test_store.py': 'from shop.store import place\ndef test_place(db): place(db)\n',
  });
  expect(await ask('affected', { files: ['db/migrations/2_add.sql'] })).toContain('tests/test_store.py');
});
