import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { folder } from '../sync/support.js';
import { BROWSERS, launch } from './browsers.mjs';

/** In Firefox, Playwright reads a page by `eval`. A copy allows that, and keeps the rest of the policy. */
function allowingEval(url) {
  const html = readFileSync(new URL(url), 'utf8').replace('script-src ', "script-src 'unsafe-eval' ");
  return pathToFileURL(join(folder({ 'view.html': html }), 'view.html')).href;
}

/** A `test` that runs in each of the browsers and is skipped, with a notice, in one that is missing; and the way to open a page. */
export function withBrowser(what, names = Object.keys(BROWSERS)) {
  for (const name of names.filter((one) => !BROWSERS[one]))
    process.stderr.write(`Skipped: the tests of ${what} in ${name}, which is not on the PATH.\n`);
  const started = new Map();
  let browser: Awaited<ReturnType<typeof launch>>;
  afterAll(() => Promise.all([...started.values()].map((one) => one.close())));

  function browserTest(title, body) {
    for (const name of names) {
      test.skipIf(!BROWSERS[name])(`${title} (${name})`, async () => {
        browser = started.get(name) ?? (await launch(name));
        started.set(name, browser);
        await body(name);
      });
    }
  }

  /** The test fails if the page logs anything, throws, or requests anything but itself. */
  async function open(given, options = {}) {
    const url = browser === started.get('Firefox') ? allowingEval(given) : given;
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const faults: string[] = [];
    page.on('console', (message) => faults.push(`console: ${message.text()}`));
    page.on('pageerror', (error) => faults.push(`error: ${error.message}`));
    page.on('request', (request) => request.url() !== url && faults.push(`request: ${request.url()}`));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    page.setDefaultTimeout(30_000);
    await page.goto(url);
    return page;
  }
  return { browserTest, open };
}

/** Runs in the page: the boxes and labels that stick out of the picture or of its window. */
export function cutOff() {
  const frames = ['#canvas', '#canvas svg'].map((part) => document.querySelector(part).getBoundingClientRect());
  const sticksOut = ({ left, top, right, bottom, width }) =>
    width > 0 &&
    frames.some((frame) => left < frame.left || top < frame.top || right > frame.right || bottom > frame.bottom);
  return [...document.querySelectorAll('.box, .label')]
    .filter((element) => sticksOut(element.getBoundingClientRect()))
    .map((element) => element.textContent);
}

/** Names that mean something to HTML, Markdown or Mermaid. Windows allows fewer characters in a path. */
export const ODD_FOLDER = process.platform === 'win32' ? 'a&amp; #1 [x]' : '<img src=x> "a&amp;" #1 [x]';
export const ODD_ROUTE = '/</script><b>"x"/:id/`a`/%%/direction TB/$$x$$/*y*';
export const ODD = {
  'package.json': '{ "dependencies": { "express": "5" } }\n',
  [`${ODD_FOLDER}/lib.js`]: 'export function __init__() {}\nexport function end() {\n  __init__();\n}\n',
  'app/server.js': `import express from 'express';
import { end } from './lib.js';
const app = express();
export function $größe_名() {
  end();
}
app.get('${ODD_ROUTE}', $größe_名);
`,
  'app/lib.js': `export { end } from '../${ODD_FOLDER}/lib.js';\n`,
};
