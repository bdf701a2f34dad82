import { describe, expect, test } from 'vitest';
import { caller, LIBRARY, write } from '../sync/support.js';
import { project, sharedShop } from './shop.js';

const shop = sharedShop();
const impact = async (request, options = {}) => shop.ask('impact', { ...request, ...options, ...options });

describe('selectors', () => {
  test.each([
    'Cart.total',
    'Cart::total',
    'Cart#total',
    'cart.Cart.total',
    'src/cart.ts:Cart.total',
    'cart.ts:8',
    'src/cart.ts:9 @ 3f9c2ab',
    'src/cart.ts#Cart.total',
  ])('%s', async (selector) => {
    expect(await shop.ask('node', { symbol: selector })).toMatch(
      /^node Cart\.total: method, public, src\/cart\.ts:8-10 @/,
    );
  });

  test('a name that fits several symbols lists them', async () => {
    const text = await shop.ask('callers', { symbol: 'total' });
    expect(text).toContain('"total" fits 4 symbols');
    expect(text).toContain('src/invoice.ts:2  method Invoice.total(): number');
  });

  test('a name that fits nothing is refused with suggestions', async () => {
    await expect(shop.ask('callers', { symbol: 'Basket.pay' })).rejects.toThrow(
      'Did you mean Checkout.pay (src/checkout.ts:8)?',
    );
    await expect(shop.ask('callers', { symbol: 'aplyCoupon' })).rejects.toThrow('Did you mean applyCoupon');
  });

  test("a test's namesake is passed over, but named", async () => {
    const { ask } = await project({ 'lib.ts': LIBRARY, 'a.test.ts': LIBRARY });
    expect(await ask('node', { symbol: 'target' })).toContain('Same name, not this one: target a.test.ts:1');
  });
});

test('a name or a question past its limit is refused, and below it the last word counts', async () => {
  await expect(shop.ask('callers', { symbol: 'a'.repeat(1001) })).rejects.toThrow('over the limit of 1000');
  await expect(shop.ask('search', { query: 'a'.repeat(1001) })).rejects.toThrow('over the limit of 1000');
  await expect(shop.ask('context', { task: 'ab '.repeat(70_000) })).rejects.toThrow('over the limit of 200000');
  const filler = Array.from({ length: 2000 }, (_, i) => `zq${i}`).join(' ');
  expect(await shop.ask('context', { task: `${filler} deliver mail` })).toContain('deliverMail');
});

test('search gives exact names first, and says when there is none', async () => {
  expect(await shop.ask('search', { query: 'TOTAL' })).toMatch(
    /4 named so, 1 partial.*Partial: subtotal \(--include partial\)/s,
  );
  expect(await shop.ask('search', { query: 'total', kind: 'class' })).toContain('none named so');
  expect(await shop.ask('search', { query: 'mail deliver' })).toContain('function deliverMail');
  expect(await shop.ask('search', { query: 'Plugins' })).toContain('In text, with no symbol: src/plugin.js:1');
});

describe('callers', () => {
  test('accounts for every occurrence of the name', async () => {
    const lines = (await shop.ask('callers', { symbol: 'Cart.total' })).split('\n');
    expect(lines).toEqual([
      `callers Cart.total (src/cart.ts:8): 3 uses, 1 more possible @ ${shop.commit}`,
      'src/badge.ts:4  drawBadge  return roundUp(cart.total(0));',
      'src/checkout.ts:9  Checkout.pay  const due = applyCoupon(cart.total(0.2), { expiresOn: 0, amount: 1 });',
      'Tests: 1 use in test/cart.test.ts:2 (--include tests)',
      'Possible: src/plugin.js:4  runPlugin  return item.total(1);  receiver type unknown',
      'Rename together: overrides Priced.total src/types.ts:2; overridden by GiftCart.total src/cart.ts:14',
      'Same name, not this one: Invoice.total src/invoice.ts:2 (0 uses)',
      'In strings, comments or prose: src/plugin.js:1',
    ]);
  });

  test('gives calls through an interface, and constructions of a class', async () => {
    expect(await shop.ask('callers', { symbol: 'MailNotifier.notify' })).toContain('through Notifier.notify');
    expect(await shop.ask('callers', { symbol: 'Cart' })).toContain('src/checkout.ts:18  postOrder');
  });

  test('claims none only when nothing is left open', async () => {
    expect(await shop.ask('callers', { symbol: 'drawBadge' })).toContain('no uses; complete');
    expect(await shop.ask('callers', { symbol: 'Invoice.total' })).toContain('no known use, 1 possible');
  });

  test('pages keep to the budget and together give every use once', async () => {
    const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`m${n}.ts`, caller(`caller${n}`)]));
    const { ask } = await project({ 'lib.ts': LIBRARY, ...files });
    const rows = [];
    for (let page = 1, more = true; more; page++) {
      const text = await ask('callers', { symbol: 'target', maxTokens: 200, page });
      expect(text.length).toBeLessThanOrEqual(800);
      rows.push(...text.match(/\bm\d+\.ts:\d/g));
      more = text.includes(`--page ${page + 1}`);
    }
    expect([rows.length, new Set(rows).size]).toEqual([60, 60]);
    const json = JSON.parse(await ask('callers', { symbol: 'target', json: true, limit: 7 }));
    expect([json.uses.length, json.totals.uses, json.uses[0].text]).toEqual([7, 60, 'target();']);
  });

  test('--anchors writes the commit on every row', async () => {
    expect(await shop.ask('callers', { symbol: 'roundUp', anchors: true })).toContain(
      `src/badge.ts:4 @ ${shop.commit}  drawBadge`,
    );
  });
});

test('callees names what it could not resolve', async () => {
  expect(await shop.ask('callees', { symbol: 'Checkout.pay' })).toContain(
    'src/checkout.ts:9  -> Cart.total src/cart.ts:8',
  );
  expect(await shop.ask('callees', { symbol: 'runPlugin' })).toMatch(
    /table\[kind\]\(item\).*total \(guess: Cart\.total/,
  );
});

test('node outlines a file, and files sums up what lies deeper', async () => {
  expect(await shop.ask('node', { symbol: 'src/cart.ts' })).toContain('4-11 class Cart');
  expect(await shop.ask('files', { maxDepth: 1 })).toMatch(/^test\/ {2}3 files/m);
  expect(await shop.ask('files', { filter: '*.{js,mjs}' })).toMatch(/2 files.*plugin\.js \(1\)/s);
});

test('impact gives dependents by depth, tests and the public flag', async () => {
  const text = await impact({ symbol: 'Cart.total' });
  expect(text).toContain('2 direct, 1 indirect dependent to depth 3, 2 test files');
  expect(text).toContain('2 Checkout.pay <- postOrder src/checkout.ts:18 exact');
  expect(text).toContain('Tests that use a dependent: test/order.test.ts');
  expect(text).toMatch(/1 more use possible.*Possible: src\/plugin.js:4.*Public API/s);
  expect(await impact({ symbol: 'Cart.total', depth: 1 })).not.toContain('postOrder');
  expect(await impact({ symbol: 'Cart.total' }, { include: ['guesses'] })).toContain('runPlugin src/plugin.js:4 guess');
  expect(await impact({ symbol: 'deliverMail' })).toContain(
    'Checkout.pay src/checkout.ts:11 inferred through Notifier.notify',
  );
});

describe('trace', () => {
  test('follows dispatch, with the condition of each hop', async () => {
    const text = await shop.ask('trace', { from: 'postOrder', to: 'deliverMail' });
    expect(text).toContain('4 hops, weakest inferred');
    expect(text).toContain("this.notifier.notify('order paid');  -> Notifier.notify  exact  [if (due > 0)]");
    expect(text).toContain('inferred: 1 of 2 implementations');
    expect(text).toContain('Instead of MailNotifier.notify: SmsNotifier.notify');
  });

  test('says where it broke', async () => {
    const text = await shop.ask('trace', { from: 'runPlugin', to: 'sum' });
    expect(text).toContain('no path found');
    expect(text).toContain('if that is Cart.total src/cart.ts:8, it leads there');
    expect(text).toContain('Stops at src/plugin.js:3 table[kind](item);');
    expect(await shop.ask('trace', { from: 'sum', to: 'postOrder' })).toContain('the other way round');
  });

  test('without an end, gives the main flows', async () => {
    expect(await shop.ask('trace', { from: 'postOrder' })).toMatch(/-> Checkout\.pay.*\n .*-> applyCoupon/s);
  });
});

test('an answer from an old index names the file and quotes nothing from it', async () => {
  const { root, ask } = await project({ 'lib.ts': LIBRARY, 'main.ts': caller('main') });
  write(root, { 'main.ts': `\n\nunrelated();\n${caller('main')}` });
  const text = await ask('callers', { symbol: 'target', sync: false });
  expect(text).toContain('Stale: 1 file changed since indexing; read directly: main.ts');
  expect(text).not.toContain('unrelated');
  expect(await ask('callers', { symbol: 'target' })).toMatch(/\+dirty\nmain\.ts:6 /);
});

test('control characters and secrets reach neither text nor JSON', async () => {
  const key = `ghp_${'A1b2'.repeat(9)}`;
  const main = `import { target } from './lib';\nexport function main() {\n  target('\x1b[2J\u009b\u202e', '${key}');\n}\n`;
  const { ask } = await project({ 'lib.ts': LIBRARY, 'main.ts': main, 'clip.ts': Buffer.alloc(4000) });
  for (const question of [
    ['callers', { symbol: 'target' }],
    ['node', { symbol: 'main' }],
  ]) {
    for (const json of [false, true]) {
      const text = await ask(question[0], { ...question[1], json });
      expect(text).toContain('[2J');
      expect([key, '\x1b', '\u009b', '\u202e'].filter((unsafe) => text.includes(unsafe))).toEqual([]);
    }
  }
  expect(await ask('status')).toContain('Skipped clip.ts: binary');
});

test('node gives several symbols in one call, and a bad name costs only its own answer', async () => {
  const text = await shop.ask('node', { symbol: ['sum', 'nothingLikeIt', 'roundUp'] });
  expect(text).toMatch(/^node: 3 symbols @ .*\nsum src\/money.*No symbol matches "nothingLikeIt".*Math\.ceil/s);
  expect(await shop.ask('node', { symbol: 'sum, roundUp' })).toContain('node: 2 symbols');
  await expect(shop.ask('node', { symbol: ['nope1', 'nope2'] })).rejects.toThrow('No symbol matches "nope1"');
});

test('trace takes the one namesake that leads to the target', async () => {
  const { ask } = await project({ 'a.py': 'def main(): pass\n', 'b.py': 'def main(): work()\ndef work(): pass\n' });
  expect(await ask('trace', { from: 'main', to: 'work' })).toMatch(/1 hop.*\nmain b.py:1.*not this one: main a.py:1/s);
});

test('overview gives the parts, what they use, and where to start', async () => {
  const { ask } = await project({
    'cmd/run.py': 'import click\nfrom core.store import Store\ndef main(): Store()\n',
    'core/store.py': 'class Store: pass\n',
    'third_party/six/six.py': 'def main(): pass\n',
    'tests/test_store.py': 'def test_it(): pass\n',
  });
  const text = await ask('overview', {});
  expect(text).toContain(
    '1 cmd/ 1 file: run.py; uses 2\n2 core/ 1 file: store.py; Store\nEntry points: main cmd/run.py:3\n',
  );
  expect(text).toMatch(/Libraries, by files: click \(1\)\nVendored.*third_party\/six.*\n1 test file: tests/);
  expect(await ask('overview', { folder: 'core/' })).toContain('overview core: 1 file');
  await expect(ask('overview', { folder: 'nowhere' })).rejects.toThrow('No source is in');
});

test('grep takes paths and lines of context, and node a range of lines', async () => {
  const { ask } = await project({ 'lib.ts': LIBRARY, 'app/main.ts': caller('main', '../lib') });
  const text = await ask('grep', { pattern: 'function', paths: ['app/'], after: 1 });
  expect(text).toMatch(/2 export function main\(\) \{\n {2}3 {2}target\(\);/);
  expect(text).not.toContain('lib.ts');
  expect(await ask('grep', { pattern: 'function', paths: ['lib.ts'] })).toContain('1 line in 1 file');
  await expect(ask('grep', { pattern: 'function', paths: ['ap'] })).rejects.toThrow('No searched file');
  expect(await ask('node', { symbol: 'app/main.ts:1-2' })).toMatch(
    /\n1 {2}import .*\n2 {2}export function main.*\n(?!3)/,
  );
});
