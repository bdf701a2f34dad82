import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeText, readSource, withoutConflictMarkers } from '../../src/project/source.js';
import { folder, git, mutate, onWindows, repository, seeded, useSandbox } from '../git/sandbox.js';

useSandbox();

const bytes = (text) => Buffer.from(text, 'latin1');
const wide = (text) => Buffer.from(text, 'utf16le');
const read = (content, limit) => readSource(folder({ 'a.ts': content }), 'a.ts', limit);
const inCode = (comment) => `class Price {\n  // ${comment}\n  show(amount) { return format(amount); }\n}\n`;

const SAVED = [
  ['UTF-8 with a mark', Buffer.from('\uFEFFé\r\nb\rc\n'), 'é\nb\nc\n'],
  ['UTF-16 LE', wide('\uFEFF计 = 1\r\n'), '计 = 1\n'],
  ['UTF-16 BE', wide('\uFEFF计 = 1\n').swap16(), '计 = 1\n'],
  ['UTF-16 without a mark', wide('let a = 1;\n'), 'let a = 1;\n'],
  ['Latin-1', bytes('// d\xe9j\xe0 vu, cr\xe9\xe9'), '// déjà vu, créé'],
  ['Windows-1252', bytes(inCode('Don\x92t pay \x805, man\x9cuvre')), inCode('Don’t pay €5, manœuvre')],
  ['Windows-1251', bytes(inCode('\xd1\xf7\xe8\xf2\xe0\xe5\xf2 \xf1\xf3\xec\xec\xf3')), inCode('Считает сумму')],
  ['GBK', bytes('// \xd6\xd0\xce\xc4'), '// 中文'],
  ['a declared encoding', bytes('# -*- coding: koi8-r -*-\n# \xc4\xc1'), '# -*- coding: koi8-r -*-\n# да'],
  ['Shift JIS that ends in a backslash byte', bytes('"\x82\xb1\x82\xcc\x95\x5c"'), '"この表"'],
  ['UTF-8 with a stray byte', Buffer.concat([Buffer.from('größe\nhöhe\n'), bytes('\xff')]), 'größe\nhöhe\n\uFFFD'],
  ['a NUL in a string', Buffer.from('const separator = "\0";'), 'const separator = "\0";'],
  ['nothing', Buffer.alloc(0), ''],
];

test.each(SAVED)('reads %s', (_, content, text) => {
  expect(read(content)).toMatchObject({ text, size: content.length });
});

test('garbled bytes always decode, to text without carriage returns', () => {
  const below = seeded(3);
  for (let round = 0; round < 2000; round++) {
    expect(decodeText(mutate(SAVED[below(SAVED.length - 1)][1], below))).not.toContain('\r');
  }
});

test("the hash is git's, also for a file that is too large", () => {
  const root = repository({ 'a.ts': 'é\r\n'.repeat(400_000) });
  const hash = git(root, 'rev-parse', 'HEAD:a.ts');
  expect(readSource(root, 'a.ts')).toEqual({ hash, size: 1_600_000, reason: expect.stringMatching(/too large/) });
  expect(readSource(root, 'a.ts', 2_000_000)).toMatchObject({ hash, text: expect.any(String) });
});

test('binary and minified files are told from source with long lines', () => {
  expect(read(Buffer.from(Array.from({ length: 4000 }, (_, n) => (n * 131) % 256))).reason).toMatch(/binary/);
  expect(read(`/* Licence */\n${'function a(b){return b?c(b):d};'.repeat(200)}`).reason).toMatch(/minified/);
  for (const source of [
    `export const font = decode('${'QUJD'.repeat(9000)}');`,
    `export const path = '${'M1.5 2.25l3-4 '.repeat(900)}';`,
    JSON.stringify({ dependencies: Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`p${n}`, '^1.0.0'])) }),
  ]) {
    expect(read(source).text).toBe(source);
  }
});

test('a doctored path reads nothing', () => {
  const outside = folder({ 'o.ts': 'outside' });
  const root = repository({ 'src/a.ts': '' });
  const doctored = [`../${basename(outside)}/o.ts`, join(outside, 'o.ts'), '.git/config', 'src/../src/a.ts', 'a\0', ''];
  for (const path of [...doctored, 'src', 'gone.ts']) expect(readSource(root, path)).toBeUndefined();
});

test.skipIf(onWindows)('links are not followed and pipes not waited for', () => {
  const outside = folder({ 'o.ts': 'outside' });
  const root = folder();
  symlinkSync(outside, join(root, 'out'));
  symlinkSync(join(outside, 'o.ts'), join(root, 'link.ts'));
  execFileSync('mkfifo', [join(root, 'pipe.ts')]);
  expect(readSource(root, 'out/o.ts')).toBeUndefined();
  expect(readSource(root, 'link.ts').reason).toMatch(/link/);
  expect(readSource(root, 'pipe.ts').reason).toMatch(/pipe/);
});

test('a merge conflict keeps its first side, in place', () => {
  const [open, base, middle, close] = [...'<|=>'].map((mark) => mark.repeat(7));
  const lines = ['a', `${open} HEAD`, 'ours', `${base} base`, 'old', middle, 'theirs', `${close} topic`, 'b', middle];
  const kept = lines.map((line, n) => ([0, 2, 8, 9].includes(n) ? line : ' '.repeat(line.length)));
  expect(withoutConflictMarkers(lines.join('\n'))).toBe(kept.join('\n'));
  const unfinished = lines.slice(0, 7).join('\n');
  expect(withoutConflictMarkers(unfinished)).toBe(unfinished);
});
