import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { cli, project, SHOP, sharedShop } from '../doors/shop.js';
import { folder, write } from '../sync/support.js';
import { cutOff, ODD, ODD_FOLDER, ODD_ROUTE, withBrowser } from './browser.js';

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

const APPLICATION = {
  'requirements.txt': 'flask\ncelery\n',
  'schema.sql': 'CREATE TABLE orders (id int);\n',
  'shop/app.py': `from celery import shared_task
from flask import Flask, render_template

app = Flask(__name__)

@shared_task
def ship():
    pass

@app.post("/orders")
def place_order(db):
    db.execute("INSERT INTO orders (id) VALUES (1)")
    ship.delay()
    return render_template("order.html")
`,
  'shop/templates/order.html': '{% if paid %}Thanks{% endif %}\n',
  'web/package.json': '{ "dependencies": { "express": "5" } }\n',
  'web/api.js': 'function loadDraft() {}\nfunction saveDraft() {}\nexport default { loadDraft, saveDraft };\n',
  'web/server.js': `import express from 'express';
import api from './api.js';
const app = express();
function show() {
  api.loadDraft();
}
function keep() {
  api.saveDraft();
}
app.get('/drafts', show);
app.post('/drafts', keep);
`,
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
// `goBack` waits for a load, which Firefox does not report within one document.
const back = (page) => page.evaluate(() => history.back());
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

  await back(page);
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

browserTest('a named symbol opens with its relatives and its unknowns told, light or dark', async (browser) => {
  const page = await view(shop.root, ['Cart.total'], { colorScheme: 'dark' });
  await rows(page, 'Callers').toContain('drawBadgesrc/badge.ts:4 exact');
  await rows(page, 'Overrides').toEqual(['Priced.totalsrc/types.ts:2']);
  expect(await page.locator('#panel').textContent()).toContain('1 use of this name could not be resolved');
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  // Firefox cannot be told the system's theme, and starts light.
  if (browser === 'Firefox') await page.getByRole('button', { name: 'Theme' }).click();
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
  await rows(page, 'Changed files').toEqual(['modifiedsrc/cart.ts', 'modifiedsrc/money.ts']);
  await box(page, 'Cart.total').click();
  await soon(() => page.locator('.change').allTextContents()).toEqual(['body changed since main']);
  await page.locator('#trail a').first().click();
  await soon(() => page.locator('.changed .title').allTextContents()).toEqual(
    expect.arrayContaining(['src/cart.ts', 'src/money.ts']),
  );
});

browserTest('--since shows the imports of a deleted file, what they reach, and their tests', async () => {
  const { root } = await project();
  rmSync(join(root, 'src/coupon.ts'));
  const page = await view(root, ['--since', 'HEAD']);
  await rows(page, 'Imports of deleted files').toEqual(['src/coupon.tssrc/checkout.ts:2']);
  await rows(page, 'Reached').toEqual([expect.stringContaining('postOrder → Checkout.pay')]);
  await rows(page, 'Tests to run first').toEqual(['test/order.test.ts']);
  await titles(page).toEqual(expect.arrayContaining(['coupon.ts', 'checkout.ts', 'Checkout.pay', 'order.test.ts']));
});

browserTest('--no-sync names the stale files, at the terminal and on the page', async () => {
  const { root } = await project(LAYERS);
  write(root, { 'orders/check.ts': 'export function verify() {}\n' });
  const { stdout, stderr } = cli(root, ['view', '--no-sync']);
  expect(stderr).toContain('Stale: 1 file');
  const page = await open(pathToFileURL(stdout.trim()).href);
  await soon(() => page.locator('#stale').textContent()).toContain('orders/check.ts');
});

/** Callers and callees as `name file:line`, and entry points by name. */
function readPanel() {
  const listed = (...titles) =>
    titles.flatMap((title) => {
      const section = document.querySelector(`section[aria-label="${title}"]`);
      section?.querySelector(':scope > button:not([hidden])')?.click();
      return [...(section?.querySelectorAll('li') ?? [])].map(
        (row) => `${row.querySelector('a').textContent} ${row.querySelector('.site').firstChild.textContent}`,
      );
    });
  return {
    callers: listed('Callers', 'Used in tests').sort(),
    callees: listed('Callees'),
    references: listed('Types and data'),
    routes: listed('Entry points'),
  };
}

browserTest('every symbol has the callers, callees and routes that the command line gives', async () => {
  const { root, ask } = await project({ ...SHOP, ...APPLICATION });
  const page = await view(root);
  const symbols = cli(root, ['export', '--format', 'jsonl'])
    .stdout.trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ type }) => type === 'symbol');
  expect(symbols.map(({ kind }) => kind)).toEqual(
    expect.arrayContaining(['file', 'class', 'route', 'table', 'template']),
  );
  const row = ({ qualifiedName }, { file, line }) => `${qualifiedName} ${file}:${line}`;
  for (const { id, kind, qualifiedName: name, file, line } of symbols) {
    // At the command line, a template's path means the template.
    if (kind === 'file' && file.endsWith('.html')) continue;
    const json = async (question) => JSON.parse(await ask(question, { symbol: id, json: true, sync: false }));
    const [{ uses, through }, { calls, references }, { routes }] = [
      await json('callers'),
      await json('callees'),
      await json('impact'),
    ];
    const address = new URLSearchParams({ uses: file, ...(kind !== 'file' && { name, line }) });
    await page.evaluate(
      (hash) =>
        new Promise((shown) => {
          addEventListener('hashchange', () => shown(true), { once: true });
          location.hash = hash;
        }),
      String(address),
    );
    expect(await page.evaluate(readPanel), id).toEqual({
      callers: [...uses, ...through].map((use) => row(use.from, use)).sort(),
      callees: calls.map((call) => row(call.to, call)),
      references: references.map((symbol) => row(symbol, symbol)),
      routes: routes.map(({ symbol }) => row(symbol, symbol)),
    });
  }
});

browserTest('an override is called through its base, and a file of one class is used from outside', async () => {
  const page = await view(shop.root, ['MailNotifier.notify']);
  await rows(page, 'Callers').toEqual(['Checkout.pay through Notifier.notifysrc/checkout.ts:11 exact']);
  expect(await page.locator('.arrow.dashed').first().getAttribute('aria-label')).toContain('Checkout.pay → Mail');

  const { root } = await project({
    'till.ts': 'export class Till {\n  open() {}\n  close() {}\n}\n',
    'day.ts': "import { Till } from './till';\nnew Till();\n",
  });
  const map = await view(root);
  await box(map, 'till.ts').click();
  await rows(map, 'Used from outside').toEqual(['3 usesday.ts']);
});

browserTest('templates, jobs and tables are listed and drawn', async () => {
  const page = await view((await project(APPLICATION)).root);
  await rows(page, 'Tables').toEqual([expect.stringContaining('orders')]);
  await rows(page, 'Templates').toEqual([expect.stringContaining('order.html')]);
  await rows(page, 'Jobs, events and other bridges').toEqual([expect.stringContaining('ship')]);
  await page.getByRole('combobox').fill('place_order');
  await page.getByRole('option').first().click();
  await soon(() => page.locator('.table .note').allTextContents()).toContain('write');
  await soon(() => page.locator('.template .note').allTextContents()).toContain('renders');
  expect(await box(page, 'ship').textContent()).toContain('job');

  await page.getByRole('combobox').fill('saveDraft');
  await page.getByRole('option').first().click();
  await rows(page, 'Entry points').toEqual([expect.stringContaining('POST /drafts')]);
});

browserTest('a picture opens whole, a drag opens no box, and Back returns to the screen as it was left', async () => {
  // Each folder uses all that follow it, so that lines swing out around the layers.
  const names = [...'abcdefghijkl'];
  const source = (name, at) => {
    const later = names.slice(at + 1);
    const imports = later.map((other) => `import { ${other} } from '../${other}/main.js';\n`).join('');
    return [
      `${name}/main.js`,
      `${imports}export function ${name}() { ${later.map((other) => `${other}();`).join(' ')} }\n`,
    ];
  };
  const page = await view((await project(Object.fromEntries(names.map(source)))).root);
  await page.getByLabel('All arrows').check();
  expect(await page.evaluate(cutOff)).toEqual([]);

  const screen = () =>
    page.evaluate(() => {
      const [canvas, panel] = ['canvas', 'panel'].map((id) => document.getElementById(id));
      const width = canvas.firstElementChild.getAttribute('width');
      return { width, top: canvas.scrollTop, panel: panel.scrollTop, rows: panel.querySelectorAll('li').length };
    });
  for (let step = 0; step < 5; step++) await page.getByRole('button', { name: 'Zoom in' }).click();
  await page.locator('section[aria-label="Dependencies"] > button').click();
  await box(page, 'f/').hover();
  const [before, { x, y, width, height }] = [await screen(), await box(page, 'f/').boundingBox()];
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2 + 60, { steps: 4 });
  await page.mouse.up();
  const left = await screen();
  expect(left.top).toBeLessThan(before.top);
  expect(page.url()).not.toContain('#');

  await page.mouse.down();
  await page.mouse.up();
  await soon(() => page.locator('h1').textContent()).toBe('f');
  await back(page);
  await soon(screen).toEqual(left);
});

browserTest('a call of what was handed in makes no cycle between folders', async () => {
  const { root } = await project({
    'lib/run.js': 'export function run(job) {\n  job.send();\n}\n',
    'app/main.js': "import { run } from '../lib/run.js';\nclass Mail {\n  send() {}\n}\nrun(new Mail());\n",
  });
  const page = await view(root, ['Mail.send']);
  await rows(page, 'Callers').toEqual(['runlib/run.js:2 inferred']);
  await page.locator('#trail a').first().click();
  await rows(page, 'Dependencies').toEqual([expect.stringContaining('app/ → lib/')]);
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
