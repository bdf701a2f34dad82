// Builds a self-contained archive for this platform, with the Node that runs this script inside, and its checksum.
// Usage, after a build: archive.mjs [FOLDER]   (default: release/)
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const project = fileURLToPath(new URL('..', import.meta.url));
const output = resolve(process.argv[2] ?? join(project, 'release'));
const { name, bin, files } = JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'));
const isWindows = process.platform === 'win32';
const platform = `${process.platform}-${process.arch}`;
const node = isWindows ? 'node.exe' : 'node';

const shellLauncher = (script) => `#!/bin/sh
self=$0
while [ -L "$self" ]; do
  target=$(readlink "$self")
  case $target in /*) self=$target ;; *) self=$(dirname "$self")/$target ;; esac
done
home=$(dirname "$self")/..
exec "$home/runtime/node" "$home/${script}" "$@"
`;
const windowsLauncher = (script) =>
  `@rem ${name}\r\n@"%~dp0..\\runtime\\node.exe" "%~dp0..\\${script.replaceAll('/', '\\')}" %*\r\n`;

function addPackage(home) {
  for (const file of [...files, 'LICENSE', 'package.json', 'package-lock.json', '.npmrc']) {
    cpSync(join(project, file), join(home, file), { recursive: true });
  }
  execSync('npm ci --omit=dev --ignore-scripts --no-audit --no-fund --no-bin-links', { cwd: home, stdio: 'inherit' });
  for (const file of ['package-lock.json', '.npmrc']) rmSync(join(home, file));
  const engines = join(home, 'node_modules/@photostructure/sqlite/prebuilds');
  for (const other of readdirSync(engines).filter((each) => each !== platform)) {
    rmSync(join(engines, other), { recursive: true });
  }
}

function addRuntime(home) {
  const places = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE'];
  const licence = places.map((place) => join(dirname(process.execPath), place)).find(existsSync);
  if (!licence) throw new Error("Node's licence is not beside it. Run this with an official build of Node.");
  cpSync(process.execPath, join(home, 'runtime', node));
  cpSync(licence, join(home, 'runtime/LICENSE'));
  mkdirSync(join(home, 'bin'));
  for (const [command, script] of Object.entries(bin)) {
    if (isWindows) writeFileSync(join(home, 'bin', `${command}.cmd`), windowsLauncher(script));
    else writeFileSync(join(home, 'bin', command), shellLauncher(script), { mode: 0o755 });
  }
}

/** Fails if the runtime needs libraries that stayed behind, or if a grammar or SQLite does not load. */
function tryOut(home, sample) {
  mkdirSync(sample);
  writeFileSync(join(sample, 'a.ts'), 'function save() {}\nsave();\n');
  const env = { ...process.env, CODEGRAPH_DATA_DIR: '' };
  for (const args of [
    ['init', '--no-worktree'],
    ['callers', 'save'],
  ]) {
    execFileSync(join(home, 'runtime', node), [join(home, bin.codegraph), ...args], { cwd: sample, env });
  }
}

const staging = mkdtempSync(join(tmpdir(), 'codegraph-archive-'));
try {
  const home = join(staging, name);
  addPackage(home);
  addRuntime(home);
  tryOut(home, join(staging, 'sample'));
  const archive = join(output, `${name}-${platform}.tar.gz`);
  // Relative names, since GNU tar takes a drive letter for a host.
  execFileSync('tar', ['-czf', basename(archive), name], { cwd: staging });
  cpSync(join(staging, basename(archive)), archive);
  const digest = createHash('sha256').update(readFileSync(archive)).digest('hex');
  writeFileSync(`${archive}.sha256`, `${digest}  ${basename(archive)}\n`);
  console.log(archive);
} finally {
  rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
}
