// Finds and starts the system's Chromium, for the page's tests and its benchmark.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);

/** Undefined where there is none on the PATH. */
export const CHROMIUM = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

export async function launch() {
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
}
