// One HTML file that needs nothing else.
import { createHash } from 'node:crypto';
import { readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { builtFile } from '../assets.js';
import { UserError } from '../errors.js';
import type { PageData } from './page-data.js';

function allowed(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

/** Nothing of the user's is ever markup: the data travels as base64, and the script sets it as text. */
export function pageOf(data: PageData): string {
  const script = readFileSync(builtFile('view/page.js'), 'utf8');
  const style = readFileSync(builtFile('view/page.css'), 'utf8');
  const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>CodeGraph</title>
<style>${style}</style>
</head>
<body>
<header>
  <nav id="trail" aria-label="Where you are"></nav>
  <div id="finder">
    <input id="search" type="search" role="combobox" aria-label="Search" aria-controls="matches" aria-expanded="false"
      placeholder="Search symbols, files and routes ( / )" autocomplete="off" spellcheck="false">
    <ul id="matches" role="listbox" aria-label="Matches" hidden></ul>
  </div>
  <a id="changes" href="#changes" hidden></a>
  <label><input id="tests" type="checkbox"> Tests</label>
  <label><input id="all-arrows" type="checkbox"> All arrows</label>
  <button id="theme" type="button">Theme</button>
</header>
<p id="stale" role="alert" hidden></p>
<main>
  <div id="canvas"><noscript>This page needs JavaScript.</noscript></div>
  <footer>
    <p id="legend" role="status"></p>
    <button id="zoom-out" type="button" aria-label="Zoom out">&minus;</button>
    <button id="zoom-fit" type="button">Fit</button>
    <button id="zoom-in" type="button" aria-label="Zoom in">+</button>
  </footer>
</main>
<aside id="panel" tabindex="-1" aria-label="Details"></aside>
<script id="data" type="application/gzip">${gzipSync(JSON.stringify(data)).toString('base64')}</script>
<script>${script}</script>
</body>
</html>
`;
}

function cannotWrite(path: string, cause: string): UserError {
  return new UserError('cannot-write', `${path} cannot be written (${cause}).`, 'Name another file with --output.');
}

/** The page names everything in the repository, so only its owner may read it. A failure leaves the old page whole. */
export function writePage(path: string, html: string): void {
  let draft: string | undefined;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) throw cannotWrite(path, 'it is not a regular file');
    const target = existing ? realpathSync(path) : path;
    draft = `${target}.${process.pid}.tmp`;
    writeFileSync(draft, html, { mode: 0o600, flag: 'wx' });
    renameSync(draft, target);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (error instanceof UserError || !code) throw error;
    if (draft && code !== 'EEXIST') rmSync(draft, { force: true });
    throw cannotWrite(path, { ENOENT: 'its folder does not exist', ENOSPC: 'the disk is full' }[code] ?? code);
  }
}
