import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, project, SHOP, sharedShop } from '../doors/shop.js';
import { write } from '../sync/support.js';
import { ODD, ODD_FOLDER, ODD_ROUTE, withBrowser } from './browser.js';

const { browserTest, open } = withBrowser('Mermaid diagrams', ['Chromium']);
const shop = sharedShop();

function diagram(root, ...args) {
  const { status, stdout, stderr } = cli(root, [...args, '--format', 'mermaid']);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

/** `a --> b`, by the first line of each box. */
function arrowsOf(text) {
  const names = new Map([...text.matchAll(/^ {2}(n\d+)\(?\["([^<"]*)/gm)].map(([, id, name]) => [id, name]));
  return [...text.matchAll(/^ {2}(n\d+) (-\S+?>)(?:\|.*\|)? (n\d+)$/gm)].map(
    ([, from, arrow, to]) => `${names.get(from)} ${arrow} ${names.get(to)}`,
  );
}

test('each question has a diagram, in which inferred edges are dashed', () => {
  expect(arrowsOf(diagram(shop.root, 'trace', 'postOrder', 'deliverMail'))).toEqual([
    'postOrder --> Checkout.pay',
    'Checkout.pay --> Notifier.notify',
    'Notifier.notify -.-> MailNotifier.notify',
    'MailNotifier.notify --> deliverMail',
  ]);
  expect(arrowsOf(diagram(shop.root, 'callees', 'drawBadge'))).toEqual([
    'drawBadge --> roundUp',
    'drawBadge --> Cart.total',
  ]);
  const callers = diagram(shop.root, 'callers', 'Cart.total');
  expect(arrowsOf(callers)).toEqual(['drawBadge --> Cart.total', 'Checkout.pay --> Cart.total']);
  expect(callers).toContain('1 use in tests');
  expect(callers).toContain(shop.commit);
  expect(arrowsOf(diagram(shop.root, 'callers', 'Cart.total', '--include', 'guesses'))).toContain(
    'runPlugin -.-> Cart.total',
  );
  expect(arrowsOf(diagram(shop.root, 'impact', 'deliverMail'))).toEqual([
    'MailNotifier.notify --> deliverMail',
    'Checkout.pay -.-> MailNotifier.notify',
    'postOrder -.-> Checkout.pay',
  ]);
  expect(diagram(shop.root, 'trace', 'deliverMail', 'postOrder')).toContain('no path found');
});

test('an ambiguous symbol, or --json beside it, is an error and no diagram', () => {
  const ambiguous = cli(shop.root, ['callers', 'total', '--format', 'mermaid']);
  expect(ambiguous).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('Invoice.total') });
  expect(cli(shop.root, ['callers', 'sum', '--format', 'mermaid', '--json']).status).toBe(2);
});

test('a diagram is bounded, and says what it left out', async () => {
  const callers = Array.from({ length: 900 }, (_, n) => `export function caller${n}() {\n  hub();\n}\n`);
  const { root } = await project({ 'hub.js': `export function hub() {}\n${callers.join('')}` });
  const usual = diagram(root, 'callers', 'hub');
  expect(arrowsOf(usual)).toHaveLength(29);
  expect(usual).toContain('30 of 901 boxes');
  expect(diagram(root, 'impact', 'hub', '--max-tokens', '200').length).toBeLessThanOrEqual(800);
  const largest = diagram(root, 'callers', 'hub', '--limit', '5000');
  expect(largest.length).toBeLessThan(50_000);
  expect(arrowsOf(largest)).toHaveLength(400);
});

browserTest("Mermaid's own parser accepts every diagram, and draws awkward names as they are", async () => {
  const { root } = await project({ ...SHOP, ...ODD });
  write(root, {
    'src/money.ts': SHOP['src/money.ts'].replace(/export function roundUp.*/s, ''),
    [`${ODD_FOLDER}/lib.js`]: ODD[`${ODD_FOLDER}/lib.js`].replace('{}', '{ return 1; }'),
  });
  const page = await open('about:blank');
  const home = dirname(createRequire(import.meta.url).resolve('mermaid/package.json'));
  await page.addScriptTag({ path: join(home, 'dist', 'mermaid.min.js') });
  // Mermaid wraps a label at its spaces, so texts are compared without them.
  const squeezed = (text) => text.replace(/\s/g, '');
  const drawn = (...args) =>
    page.evaluate(
      async (text) => {
        await mermaid.parse(text);
        document.body.innerHTML = (await mermaid.render('chart', text)).svg;
        return [...document.querySelectorAll('.node')].map((node) => node.textContent.replace(/\s/g, '')).join('\n');
      },
      diagram(root, ...args),
    );
  const impact = await drawn('impact', '__init__');
  for (const name of ['__init__', 'end', '$größe_名', `${ODD_FOLDER}/lib.js:1`, `GET ${ODD_ROUTE}`])
    expect(impact).toContain(squeezed(name));
  expect(await drawn('callers', '$größe_名')).toContain(squeezed(ODD_ROUTE));
  expect(await drawn('callees', 'end')).toContain('__init__');
  expect(await drawn('trace', '$größe_名', '__init__')).toContain('end');
  expect(await drawn('trace', 'postOrder')).toContain('Checkout.pay');
  expect(await drawn('trace', 'sum', 'end')).toContain(squeezed('no path found'));
  expect(await drawn('impact', '--since', 'main')).toMatch(/roundUp.*removed/);
});
