import { expect, test } from 'vitest';
import { project, SHOP, sharedShop } from '../doors/shop.js';

const shop = sharedShop();
const first = (text: string) => text.split('\n')[1];

test("the title counts, and a form's words and a dump of versions do not", async () => {
  const task = `Expired coupon is still applied
<!-- Please draw the badge and round up the total of the cart before you notify us by mail -->
### Deliver mail with the notifier
It was yesterday's.
drawBadge: 1.2.3
roundUp==0.4.1
`;
  const text = await shop.ask('context', { task });
  expect(first(text)).toContain('applyCoupon');
  expect(text).not.toMatch(/^\S+ (drawBadge|deliverMail)/m);
});

test.each([
  'at Object.<anonymous> (/home/someone/shop/src/money.ts:6:10)',
  'at x (C:\\Users\\someone\\shop\\src\\money.ts:6:10)',
  'File "/srv/shop/src/money.ts", line 90, in roundUp',
  'https://example.com/shop/blob/main/src/money.ts#L6',
])('a place given as "%s" comes first', async (frame) => {
  const text = await shop.ask('context', { task: `It crashes\n\`\`\`\n${frame}\n\`\`\`` });
  expect(first(text)).toMatch(/roundUp \(in the stack trace/);
});

test('what a named function calls is a place, whatever its words', async () => {
  expect(await shop.ask('context', { task: '`drawBadge` is off by one' })).toMatch(/^src\/money\.ts:5-7 roundUp/m);
});

test('the best function is whole, though weaker ones have more of the words', async () => {
  const lines = Array.from({ length: 70 }, (_, n) => `  step${n}(parcel);\n`).join('');
  const rivals = Array.from(
    { length: 60 },
    (_, n) => `export function other${n}() {\n${'  log(customs, fee, wrong);\n'.repeat(9)}}\n`,
  );
  const { ask } = await project({
    ...SHOP,
    'fee.ts': `export function customsFee(parcel) {\n${lines}}\n`,
    'other.ts': rivals.join(''),
  });
  const text = await ask('context', { task: 'customsFee is wrong' });
  expect(text.match(/step\d+\(parcel\)/g)).toHaveLength(70);
});

test('a text of 200,000 characters is read to its end', async () => {
  const log = Array.from({ length: 30_000 }, (_, n) => `zq${n}x${n % 9 ? ' ' : '\n'}`).join('');
  const task = `${`It fails\n${log}`.slice(0, 199_900)}\n  at /app/src/coupon.ts:3:1 the coupon expires`;
  expect(first(await shop.ask('context', { task }))).toContain('applyCoupon');
});
