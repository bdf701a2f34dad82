import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { UserError } from '../../src/errors.js';
import { changesSince } from '../../src/git/changes.js';
import { applyDelta } from '../../src/git/delta.js';
import { blobIdOf, objectIdOf } from '../../src/git/hash.js';
import { openRepository } from '../../src/git/repository.js';
import { scanProject } from '../../src/project/scan.js';
import { commit, git, mutate, named, repository, seeded, useSandbox, write } from './sandbox.js';

useSandbox();

/** For a long run: `MUTATIONS=100 npx vitest run test/git/mutation --testTimeout 0`. */
const ROUNDS = 300 * Number(process.env.MUTATIONS ?? 1);

/** Returns whether the work was refused. Any error but a `UserError` fails the test. */
function isRefused(work) {
  try {
    work();
    return false;
  } catch (error) {
    if (error instanceof UserError) return true;
    throw error;
  }
}

function store(root, type, bytes) {
  const id = objectIdOf(type, bytes, 20);
  const packed = deflateSync(Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]));
  if (!openRepository(root).objects.find(id))
    write(root, { [`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`]: packed });
  return id;
}

function sample(indexVersion) {
  const body = Array.from({ length: 60 }, (_, n) => `const v${n} = ${n};\n`).join('');
  const root = repository({
    ...named('src/a.ts', 'src/deep/b.ts'),
    'big.ts': body,
    '.gitignore': '*.ts\n!*/**\n!big.ts',
  });
  git(root, 'tag', '-a', '-m', 'One', 'v1');
  for (const n of [1, 2]) commit(root, { 'big.ts': body + n });
  git(root, 'gc', '--quiet');
  commit(root, named('src/loose.ts'));
  git(root, 'update-index', `--index-version=${indexVersion}`);
  return root;
}

test.each([2, 4])('garbled files of git give a refusal or true content (index version %i)', (indexVersion) => {
  const root = sample(indexVersion);
  const targets = readdirSync(join(root, '.git'), { recursive: true })
    .filter((path) => /^(HEAD|config|index|packed-refs|refs.*|objects.(pack|\w\w)[\\/].*)$/.test(path))
    .flatMap((path) => Array(/index|pack-/.test(path) ? 6 : 1).fill(join(root, '.git', path)))
    .filter((path) => statSync(path).isFile());
  const below = seeded(indexVersion);
  let refused = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const target = targets[below(targets.length)];
    const original = readFileSync(target);
    chmodSync(target, 0o644);
    writeFileSync(target, mutate(original, below));
    openRepository(root)?.head();
    scanProject(root, () => 'any');
    isRefused(() => openRepository(root).trackedFiles());
    refused += isRefused(() => {
      for (const { baseBlob } of changesSince(root, 'v1').files) {
        if (baseBlob) expect(blobIdOf(openRepository(root).readBlob(baseBlob))).toBe(baseBlob);
      }
    });
    writeFileSync(target, original);
  }
  expect(refused).toBeGreaterThan(ROUNDS / 5);
  expect(refused).toBeLessThan(ROUNDS);
});

test('garbled commits, tags and trees under their true ids are read or refused', () => {
  const root = sample(2);
  const opened = openRepository(root);
  const ids = git(root, 'rev-parse', 'HEAD', 'v1', 'HEAD^{tree}').split('\n');
  const below = seeded(7);
  let refused = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const { type, bytes } = opened.objects.find(ids[round % 3]);
    const garbled = store(root, type, mutate(bytes, below));
    const id = type === 'tree' ? store(root, 'commit', Buffer.from(`tree ${garbled}\n\n`)) : garbled;
    refused += isRefused(() => {
      opened.filesAt(opened.resolve(id));
      opened.mergeBase(opened.resolve(id), ids[0]);
    });
  }
  expect(refused).toBeGreaterThan(0);
});

test('garbled deltas are applied or refused', () => {
  const base = Buffer.from('0123456789');
  const delta = Buffer.from([10, 9, 0x91, 2, 4, 2, 97, 98, 0x90, 3]);
  expect(applyDelta(base, delta).toString()).toBe('2345ab012');
  const below = seeded(9);
  for (let round = 0; round < ROUNDS * 5; round++) isRefused(() => applyDelta(base, mutate(delta, below)));
});

test('a few trees that stand for billions of files are refused', () => {
  const root = repository();
  let id = store(root, 'tree', Buffer.alloc(0));
  for (let depth = 0; depth < 12; depth++) {
    const entries = [...'0123456789'].flatMap((name) => [Buffer.from(`40000 ${name}\0`), Buffer.from(id, 'hex')]);
    id = store(root, 'tree', Buffer.concat(entries));
  }
  const bomb = store(root, 'commit', Buffer.from(`tree ${id}\n\n`));
  expect(() => openRepository(root).filesAt(bomb)).toThrow(/damaged/);
});
