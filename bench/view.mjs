#!/usr/bin/env node
// Times `codegraph view`, then its page in headless Chromium: the first picture, opening the first box, and a search.
// The page is usable when its picture has been painted; each run loads it in a new browser context.
// Usage, after a build: view.mjs [--runs N] CHECKOUT...   (each is indexed if need be)
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { BROWSERS, launch } from '../test/view/browsers.mjs';

const { values, positionals: checkouts } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' } },
});
const runs = Number(values.runs);
if (checkouts.length === 0 || !(runs >= 1) || !BROWSERS.Chromium) {
  console.error('Usage: view.mjs [--runs N] CHECKOUT...   (with chromium on the PATH)');
  process.exit(2);
}
const USABLE_MS = 3000;
const CLI = fileURLToPath(new URL('../dist/codegraph.js', import.meta.url));
const codegraph = (...args) =>
  execFileSync(process.execPath, [CLI, ...args], { stdio: ['ignore', 'ignore', 'inherit'] });
const median = (numbers) => Math.round(numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)]);

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function visit(browser, file) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const painted = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  const usable = await timed(async () => {
    await page.goto(pathToFileURL(file).href);
    await page.waitForSelector('.box');
    await painted();
  });
  const { metrics } = await session.send('Performance.getMetrics');
  const cpu = metrics.find(({ name }) => name === 'ProcessTime').value * 1000;
  const drill = await timed(async () => {
    await page.locator('#panel li a').first().click();
    await page.waitForSelector('#trail > :nth-child(2)');
    await painted();
  });
  const search = await timed(async () => {
    await page.fill('#search', 'get');
    await page.waitForSelector('#matches li');
    await painted();
  });
  await page.close();
  return { usable, cpu, drill, search };
}

const folder = mkdtempSync(join(tmpdir(), 'codegraph-bench-'));
const browser = await launch('Chromium');
try {
  console.log(
    "| Checkout | Written, ms | MB | Usable, ms | Slowest, ms | Page's CPU, ms | Drill down, ms | Search, ms |",
  );
  console.log('| --- | --- | --- | --- | --- | --- | --- | --- |');
  for (const checkout of checkouts) {
    const file = join(folder, 'view.html');
    codegraph('init', checkout);
    const written = await timed(() => codegraph('view', '--path', checkout, '--output', file));
    const visits = [];
    for (let run = 0; run < runs; run++) visits.push(await visit(browser, file));
    const all = (name) => visits.map((one) => one[name]);
    const size = (statSync(file).size / 1e6).toFixed(1);
    const slowest = Math.round(Math.max(...all('usable')));
    const cells = [
      Math.round(written),
      size,
      median(all('usable')),
      slowest,
      median(all('cpu')),
      median(all('drill')),
      median(all('search')),
    ];
    console.log(`| ${basename(resolve(checkout))} | ${cells.join(' | ')} |`);
    if (median(all('usable')) > USABLE_MS) process.exitCode = 1;
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true, force: true });
}
