import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { GuardedResolver } from '../../src/sync/guarded-resolver.js';
import { contentsOf, indexed, rowsOf, write } from './support.js';

const SHOP = {
  'cart.py': 'class Cart:\n    def total(self):\n        pass\n',
  'pay.py': 'def pay(basket):\n    basket.total()\n',
  'main.py': 'from cart import Cart\nfrom pay import pay\npay(Cart())\n',
};

const originsOf = (index) =>
  rowsOf(index, 'SELECT line, origin FROM edges WHERE origin NOT NULL').map(({ line, origin }) => `${line}: ${origin}`);

async function edited(index, files) {
  write(index.root, files);
  await index.sync();
  return originsOf(index);
}

test('an edge says where its value came from, and follows both lines without solving again', async () => {
  const index = await indexed(SHOP);
  expect(originsOf(index)).toEqual(['2: passed a Cart at main.py:3']);
  const solve = vi.spyOn(GuardedResolver.prototype, 'solve');
  const unrelated = 'def note(thing):\n    pass\nnote(Cart())\n';
  expect(await edited(index, { 'main.py': `\n${SHOP['main.py']}${unrelated}` })).toEqual([
    '2: passed a Cart at main.py:4',
  ]);
  expect(await edited(index, { 'pay.py': `\n\n${SHOP['pay.py']}` })).toEqual(['4: passed a Cart at main.py:4']);
  expect(solve).not.toHaveBeenCalled();
  solve.mockRestore();
});

test('an edge goes with the argument, the method or the file that it rests on', async () => {
  const index = await indexed(SHOP);
  expect(await edited(index, { 'main.py': SHOP['main.py'].replace('Cart())', '1)') })).toEqual([]);
  expect(await edited(index, SHOP)).toHaveLength(1);
  expect(await edited(index, { 'cart.py': SHOP['cart.py'].replace('total', 'sum') })).toEqual([]);
  expect(await edited(index, SHOP)).toHaveLength(1);
  rmSync(join(index.root, 'main.py'));
  expect(await edited(index, {})).toEqual([]);
});

test('too many values link nothing, until enough are taken away', async () => {
  const baskets = (count) =>
    `from pay import pay\n${Array.from({ length: count }, (_, n) => `class B${n}:\n    def total(self): pass\npay(B${n}())\n`).join('')}`;
  const index = await indexed({ ...SHOP, 'main.py': baskets(100) });
  expect(originsOf(index)).toEqual([]);
  expect(await edited(index, { 'main.py': baskets(3) })).toHaveLength(3);
});

test('threads make no difference', async () => {
  expect(contentsOf(await indexed(SHOP, { workers: 2 }))).toEqual(contentsOf(await indexed(SHOP)));
});
