import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, vi } from 'vitest';

export const onWindows = process.platform === 'win32';
let sandbox = '';
let clock = 0;

/** Gives each test a folder and a home of its own, so that nobody's git configuration reaches it. */
export function useSandbox() {
  beforeEach(() => {
    sandbox = realpathSync.native(mkdtempSync(join(tmpdir(), 'codegraph-test-')));
    clock = 1_700_000_000;
    const home = folder();
    for (const name of Object.keys(process.env)) if (/^(GIT_|XDG_|CODEGRAPH_)/.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv('HOME', home);
    vi.stubEnv('USERPROFILE', home);
    vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    rmSync(sandbox, { recursive: true, force: true });
  });
}

export function write(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export function folder(files = {}) {
  return write(mkdtempSync(join(sandbox, 'p')), files);
}

/** A file for each path, holding its own name. */
export function named(...paths) {
  return Object.fromEntries(paths.map((path) => [path, `// ${path}\n`]));
}

export function gitWithInput(root, input, ...args) {
  const settings = ['user.name=Test', 'user.email=test@example.com', 'protocol.file.allow=always', 'gc.auto=0'];
  const date = `${clock++} +0000`;
  return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: root,
    input,
    encoding: 'utf8',
    stdio: 'pipe',
    env: { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
  }).trim();
}

export function git(root, ...args) {
  return gitWithInput(root, '', ...args);
}

export function commit(root, files = {}) {
  git(write(root, files), 'add', '--all');
  git(root, 'commit', '--quiet', '--allow-empty', '--message', 'Change');
  return git(root, 'rev-parse', 'HEAD');
}

export function repository(files = {}, ...initFlags) {
  const root = folder();
  git(root, 'init', '--quiet', '--initial-branch=main', ...initFlags);
  commit(root, files);
  return root;
}

/** Whole numbers below a bound, the same ones for the same seed. */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** Cuts, splices or garbles. */
export function mutate(bytes, below) {
  const at = below(bytes.length);
  const kind = below(4);
  if (kind === 0) return bytes.subarray(0, at);
  if (kind === 1) return Buffer.concat([bytes.subarray(0, at), bytes.subarray(below(bytes.length))]);
  const garbled = Buffer.from(bytes);
  if (kind === 2) return garbled.fill([0, 0x80, 0xff][below(3)], at, Math.min(bytes.length, at + 1 + below(12)));
  for (let left = 1 + below(6); left > 0; left--) garbled[below(bytes.length)] = below(256);
  return garbled;
}
