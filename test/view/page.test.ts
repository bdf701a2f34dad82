import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { cli, project, SHOP, sharedShop } from '../doors/shop.js';
import { folder, write } from '../sync/support.js';
import { ODD, ODD_FOLDER, ODD_ROUTE, withBrowser } from './browser.js';

const { browserTest, open } = withBrowser('`codegraph view`');
const shop = sharedShop();

const LAYERS = {
  'package.json': '{ "dependencies": { "express": "5" } }\n',
  'web/server.ts': `import express from 'express';
import { placeOrder } from '../orders/place';
export function postOrder() {
  placeOrder();
}
express().post('/orders', postOrder);
`,
  'orders/place.ts': `import { save } from '../storage/save';
import { check } from './check';
export function placeOrder() {
  check();
  save();
  save();
}
`,
  'orders/check.ts': 'export function check() {}\n',
  'storage/save.ts': "import { check } from '../orders/check';\nexport function save() {\n  check();\n}\n",
  'test/place.test.ts': "import { placeOrder } from '../orders/place';\nplaceOrder();\n",
};

async function view(root, args = [], options = {}) {
  const { status, stdout, stderr } = cli(root, ['view', ...args]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const page = await open(pathToFileURL(stdout.trim()).href, options);
  await page.waitForSelector('.box');
  return page;
}

const soon = (read) => expect.poll(read, { timeout: 10_000 });
const titles = (page) => soon(() => page.locator('.box .title').allTextContents());
const rows = (page, section) => soon(() => page.locator(`section[aria-label="${section}"] li`).allTextContents());
const box = (page, title) => page.locator('.box', { has: page.getByText(title, { exact: true }) });

test('view writes one private file beside the index, the same bytes each time, and prints its path', () => {
  const path = join(shop.root, '.codegraph', 'view.html');
  expect(cli(join(shop.root, 'src'), ['view'])).toEqual({ status: 0, stdout: `${path}\n`, stderr: '' });
  const html = readFileSync(path, 'utf8');
  expect(html).toMatch(/Content-Security-Policy" content="default-src 'none'; script-src 'sha256-/);
  expect(html).toContain('Permission is hereby granted');

  const elsewhere = join(folder({ 'map.html': 'old' }), 'map.html');
  expect(JSON.parse(cli(shop.root, ['view', '--json', '--output', elsewhere]).stdout).path).toBe(elsewhere);
  expect(readFileSync(elsewhere, 'utf8')).toBe(html);
  if (process.platform !== 'win32')
    for (const file of [path, elsewhere]) expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('view says what is wrong with a symbol, a revision or an output, and writes nothing', () => {
  const out = folder();
  const failure = (...args) => {
    const { status, stdout, stderr } = cli(shop.root, ['view', '--output', join(out, 'a.html'), ...args]);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    return stderr;
  };
  expect(failure('total')).toMatch(/fits \d symbols: .*Cart\.total src\/cart\.ts:8/);
  expect(failure('nowhere')).toContain('nowhere');
  expect(failure('--since', 'no-branch')).toContain('no-branch');
  expect(failure('--output', out)).toContain('not a regular file');
  expect(failure('--output', join(out, 'missing', 'a.html'))).toContain('its folder does not exist');
  expect(readdirSync(out)).toEqual([]);
});

browserTest('the page opens on layered folders, drills down, follows an edge and searches', async () => {
  const page = await view((await project(LAYERS)).root);
  await titles(page).toEqual(['web/', 'orders/', 'storage/']);
  await rows(page, 'Cycles').toEqual([expect.stringContaining('orders/ ⇄ storage/')]);
  expect(await box(page, 'storage/').getAttribute('aria-label')).toContain('in a cycle');
  expect(await box(page, 'web/').getAttribute('aria-label')).not.toContain('in a cycle');
  await rows(page, 'Entry points').toEqual(['POST /ordersweb/server.ts:6']);

  await page.locator('.label', { hasText: 'orders/ → storage/' }).click();
  await rows(page, 'Uses').toContain('placeOrder → saveorders/place.ts:5 exact');
  await page.locator('section[aria-label="Uses"]').getByRole('link', { name: 'save', exact: true }).first().click();
  await titles(page).toEqual(['placeOrder', 'save', 'check']);
  await rows(page, 'Entry points').toEqual(['POST /ordersweb/server.ts:6']);

  await page.goBack();
  await box(page, 'orders/').click();
  await titles(page).toEqual(['place.ts', 'check.ts']);
  await box(page, 'place.ts').click();
  await box(page, 'placeOrder').click();
  await rows(page, 'Callers').toContain('postOrderweb/server.ts:4 exact');
  await rows(page, 'Callees').toContain('checkorders/place.ts:4 exact');
  await rows(page, 'Used in tests').toContain('test/place.test.tstest/place.test.ts:2 exact');
  await page.getByLabel('Tests', { exact: true }).check();
  await titles(page).toContain('test/place.test.ts');

  await page.getByRole('combobox').fill('post /ord');
  await page.getByRole('option').first().click();
  await titles(page).toEqual(['POST /orders', 'postOrder']);
});

browserTest('the keyboard alone searches, moves between boxes, opens an arrow and goes up', async () => {
  const page = await view(shop.root);
  const focused = () => soon(() => page.evaluate(() => document.activeElement.getAttribute('aria-label')));
  await page.keyboard.press('/');
  await page.keyboard.type('checkout.pay');
  await page.keyboard.press('Enter');
  await focused().toMatch(/^method Checkout\.pay/);
  await page.keyboard.press('ArrowLeft');
  await focused().toMatch(/^function postOrder/);
  await page.keyboard.press('Enter');
  await soon(() => page.locator('h1').textContent()).toBe('postOrder');
  while (!(await page.evaluate(() => document.activeElement.matches('.arrow')))) await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await soon(() => page.locator('h1').textContent()).toMatch(/^postOrder → /);
  await page.keyboard.press('Escape');
  await focused().toMatch(/^postOrder → /);
  await page.keyboard.press('Escape');
  await titles(page).toContain('postOrder');
  await soon(() => page.locator('h1').textContent()).toBe('src/checkout.ts');
});

browserTest('a named symbol opens with its inferred edges dashed and its unknowns told, light or dark', async () => {
  const page = await view(shop.root, ['Cart.total'], { colorScheme: 'dark' });
  await rows(page, 'Callers').toContain('drawBadgesrc/badge.ts:4 exact');
  expect(await page.locator('.arrow.dashed').first().getAttribute('aria-label')).toContain('Priced.total → Cart.total');
  expect(await page.locator('#panel').textContent()).toContain('1 call of this name could not be resolved');
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await ground()).toBe('rgb(20, 23, 28)');
  await page.getByRole('button', { name: 'Theme' }).click();
  expect(await ground()).toBe('rgb(255, 255, 255)');
});

browserTest('--since shows the changes, what they reach, and the tests', async () => {
  const { root } = await project();
  write(root, {
    'src/cart.ts': SHOP['src/cart.ts'].replace('(1 + tax)', '(2 + tax)'),
    'src/money.ts': SHOP['src/money.ts'].replace(/export function roundUp.*/s, ''),
  });
  const page = await view(root, ['--since', 'main']);
  expect(await page.locator('.changed .title').allTextContents()).toEqual(['Cart.total']);
  expect(await page.locator('.removed .title').allTextContents()).toEqual(['roundUp']);
  await titles(page).toEqual(expect.arrayContaining(['Checkout.pay', 'postOrder', 'cart.test.ts', 'order.test.ts']));
  await rows(page, 'Uses that were not edited').toContain('roundUpsrc/badge.ts:4');
  await rows(page, 'Tests to run first').toEqual(['test/cart.test.ts', 'test/order.test.ts']);
  await page.locator('#trail a').click();
  await soon(() => page.locator('.changed .title').allTextContents()).toEqual(
    expect.arrayContaining(['src/cart.ts', 'src/money.ts']),
  );
});

browserTest('names and paths stay text', async () => {
  const page = await view((await project(ODD)).root);
  await titles(page).toContain(`${ODD_FOLDER}/`);
  await box(page, `${ODD_FOLDER}/`).click();
  await soon(() => page.locator('h1').textContent()).toBe(ODD_FOLDER);
  await page.getByRole('combobox').fill('</script>');
  await page.getByRole('option').first().click();
  await soon(() => page.locator('h1').textContent()).toBe(`GET ${ODD_ROUTE}`);
  expect(await page.locator('img, b').count()).toBe(0);
});

browserTest('a crowded folder is paged, and a project without code says so', async () => {
  const many = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`f${n}.js`, `export function f${n}() {}\n`]));
  const page = await view((await project(many)).root);
  await box(page, '18 more parts').click();
  await box(page, '6 more parts').click();
  await titles(page).toHaveLength(6);

  const { root } = await project({ 'README.md': 'Nothing yet.\n' });
  const empty = await open(pathToFileURL(cli(root, ['view']).stdout.trim()).href);
  await soon(() => empty.locator('#legend').textContent()).toContain('Nothing is declared here');
});
