// Finds and starts the system's browsers, for the page's tests and its benchmark.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
const onPath = (...names) => names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

/** Each one's program, or undefined where it is not on the PATH. */
export const BROWSERS = {
  Chromium: onPath('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'),
  Firefox: onPath('firefox-esr'),
};

export async function launch(name) {
  const executablePath = BROWSERS[name];
  if (name === 'Firefox') {
    // Today's Playwright sends WebDriver BiDi commands that Firefox ESR 140 lacks, so this is an older release of it.
    const { default: playwright } = await import('playwright-bidi');
    return playwright._bidiFirefox.launch({ executablePath });
  }
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
