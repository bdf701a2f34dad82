import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { termsOf } from '../../src/search/words/terms.js';
import { indexed, write } from '../sync/support.js';
import { asker, project, SHOP, sharedShop } from './shop.js';

const shop = sharedShop();

test('words meet whatever their inflection and spelling', () => {
  for (const forms of [
    'create creates creating creation',
    'query queries',
    'render rendered renderer',
    'user_id userId UserIDs',
  ]) {
    expect(new Set(forms.split(' ').map((word) => termsOf(word).join())).size, forms).toBe(1);
  }
});

describe('context', () => {
  test('finds a function by the words of its body', async () => {
    const text = await shop.ask('context', { task: 'expired coupons still lower the price' });
    expect(text.split('\n')[1]).toMatch(/^src\/coupon\.ts:1-5 applyCoupon/);
    expect(text).toContain('if (coupon.expiresOn < Date.now()) return price;');
    expect(text).toMatch(/Matched nothing: .*"lower"/);
  });

  test('matches unspaced text against comments, and the identifiers inside it', async () => {
    expect((await shop.ask('context', { task: '优惠券过期的问题' })).split('\n')[1]).toContain('applyCoupon');
    expect((await shop.ask('context', { task: '修复drawBadge的错误' })).split('\n')[1]).toContain('drawBadge');
  });

  test('lists the main modules when nothing matches', async () => {
    expect(await shop.ask('context', { task: 'корзина' })).toMatch(/nothing matches.*src \(9\).*English/s);
  });

  test('takes one huge word in its stride', async () => {
    expect(await shop.ask('context', { task: 'a'.repeat(20_000) })).toContain('nothing matches');
  });

  test('keeps to any budget, and keeps the signature of what it cuts', async () => {
    const body = Array.from(
      { length: 400 },
      (_, n) => `  const part${n} = weigh(parcel, ${n === 300 ? 'customsFee' : n});\n`,
    ).join('');
    const { ask } = await project({ 'ship.ts': `export function shipParcel(parcel) {\n${body}}\n` });
    for (const maxTokens of [200, 500, 2000]) {
      const text = await ask('context', { task: 'customs fee of a parcel', maxTokens });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(maxTokens * 4);
      expect(text).toMatch(/export function shipParcel.*\.\..*customsFee/s);
    }
    expect(await ask('context', { task: 'customs fee', includeCode: false })).not.toContain('const part');
  });
});

describe('explore', () => {
  test('gives the flow in order for a question that names no symbol', async () => {
    const text = await shop.ask('explore', { query: 'how does a paid order get its mail delivered' });
    expect(text).toMatch(/1 postOrder.*2 Checkout\.pay.*MailNotifier\.notify.*deliverMail/s);
    expect(text).toContain("this.notifier.notify('order paid');");
  });

  test('joins the symbols that it is given', async () => {
    const text = await shop.ask('explore', { query: 'sum postOrder Invoice' });
    expect(text).toMatch(/1 postOrder.*2 Checkout\.pay.*3 Cart\.total.*4 sum/s);
    expect(text).toContain('export class Invoice {');
  });
});

test('after any history of edits, answers are those of a fresh index', async () => {
  const paths = Object.keys(SHOP).filter((path) => path.endsWith('.ts'));
  const edits = {
    remove: () => undefined,
    restore: (path) => SHOP[path],
    prepend: (path) => `// The price of an order.\nexport function couponTotal() {}\n${SHOP[path]}`,
    rename: (path) => SHOP[path].replaceAll('total', 'price'),
  };
  const questions = [
    ['context', { task: 'total price of an order with a coupon' }],
    ['explore', { query: 'how is an order paid' }],
    ['search', { query: 'total' }],
    ['callers', { symbol: 'runPlugin' }],
  ];
  const answers = (index) =>
    Promise.all(
      questions.flatMap((question) =>
        [false, true].map((json) => asker(index)(question[0], { ...question[1], json, sync: false })),
      ),
    );
  const step = fc.tuple(fc.constantFrom(...paths), fc.constantFrom(...Object.values(edits)));
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 8 }), async (steps) => {
      const files = { ...SHOP };
      const index = await indexed(files);
      for (const [path, edit] of steps) {
        await answers(index);
        const text = edit(path);
        if (text === undefined) delete files[path];
        else files[path] = text;
        if (text === undefined) rmSync(join(index.root, path), { force: true });
        else write(index.root, { [path]: text });
        await index.sync();
      }
      expect(await answers(index)).toEqual(await answers(await indexed(files)));
    }),
    { seed: 5, numRuns: 8 },
  );
});
