// Any history of edits gives the index that a first build gives. The projects are those of the marker cases,
// and no edit knows any syntax, so a language joins this test with its first case.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashText } from '../../src/facts/keys.js';
import { openIndex } from '../../src/sync/open.js';
import { loadCases } from '../support/marker-case.js';
import { contentsOf, freshContentsOf, indexed, write } from './support.js';

/** Raise it for a longer search: `HISTORIES=50 npx vitest run histories`. */
const HISTORIES = Number(process.env.HISTORIES ?? 1);
const STEPS = 6;

const pick = (list, n) => list[n % list.length];
const wordsIn = (text) => [...new Set(text?.match(/[A-Za-z_]\w{2,}/g) ?? ['none'])];

function editLines(files, path, edit) {
  if (files[path] === undefined) return;
  const lines = files[path].split('\n');
  edit(lines);
  files[path] = lines.join('\n');
}

/** Each changes `files`, given one of the original paths, another, and two numbers to choose by. */
const EDITS = {
  remove: (files, { path }) => delete files[path],
  empty: (files, { path }) => Object.assign(files, { [path]: '' }),
  restore: (files, { path, original }) => Object.assign(files, { [path]: original[path] }),
  restoreAll: (files, { original }) => Object.assign(files, original),
  copyOver: (files, { path, other, original }) => Object.assign(files, { [path]: original[other] }),
  duplicate: (files, { path, original }) => Object.assign(files, { [path.replace(/[^/]*$/, 'a$&')]: original[path] }),
  move(files, { path, other, original }) {
    const text = files[path] ?? original[path];
    delete files[path];
    files[other.replace(/[^/]*$/, '') + path.replace(/.*\//, '')] = text;
  },
  removeLines: (files, { path, a, b }) =>
    editLines(files, path, (lines) => lines.splice(a % lines.length, 1 + (b % 3))),
  insertBlankLine: (files, { path, a }) => editLines(files, path, (lines) => lines.splice(a % lines.length, 0, '')),
  moveLine: (files, { path, a, b }) =>
    editLines(files, path, (lines) => lines.splice(b % lines.length, 0, ...lines.splice(a % lines.length, 1))),
  borrowLines: (files, { path, other, original, a, b }) =>
    editLines(files, path, (lines) => {
      const source = original[other].split('\n');
      lines.splice(b % lines.length, 0, ...source.slice(a % source.length).slice(0, 1 + (b % 4)));
    }),
  replaceWord(files, { path, other, original, a, b }) {
    if (files[path] === undefined) return;
    const word = new RegExp(`\\b${pick(wordsIn(files[path]), a)}\\b`, 'g');
    files[path] = files[path].replace(word, pick(wordsIn(original[other]), b));
  },
};

const number = fc.noBias(fc.nat(9999));
const edit = fc.tuple(fc.noBias(fc.constantFrom(...Object.keys(EDITS))), number, number, number, number);
// A step is a few edits, then a sync: by the warm index, or by one opened for it as a new process would.
const step = fc.record({ edits: fc.array(edit, { minLength: 1, maxLength: 3 }), isCold: fc.boolean() });

async function replay(original, steps) {
  const paths = Object.keys(original);
  const index = await indexed(original);
  let files = original;
  for (const { edits, isCold } of steps) {
    const before = files;
    files = { ...before };
    for (const [kind, path, other, a, b] of edits) {
      EDITS[kind](files, { path: pick(paths, path), other: pick(paths, other), original, a, b });
    }
    for (const path of Object.keys(before)) if (!(path in files)) rmSync(join(index.root, path));
    write(index.root, Object.fromEntries(Object.entries(files).filter(([path, text]) => text !== before[path])));
    const writer = isCold ? openIndex(index.root) : index;
    await writer.sync();
    if (isCold) writer.close();
    expect(contentsOf(index)).toEqual(await freshContentsOf(files));
  }
  index.close();
}

test.each(loadCases().map(({ name, files }) => [name, files]))('edits to %s', async (name, original) => {
  const history = fc.array(step, { minLength: 1, maxLength: STEPS, size: 'max' });
  await fc.assert(
    fc.asyncProperty(fc.noBias(history), (steps) => replay(original, steps)),
    { seed: hashText(name), numRuns: HISTORIES, includeErrorInReport: true },
  );
});

const NEST = `import { NestFactory } from '@nestjs/core';
import { ConfigService } from '@nestjs/config';
async function boot() {
  const app = await NestFactory.create(Root);
  app.setGlobalPrefix(app.get(ConfigService).get('app.apiPrefix'));
}`;

test.each([
  [
    'a header changes its language',
    { 'b.h': 'void g(int);', 'g.h': 'void g(){}', 'm.cpp': '#include "b.h"\nint main(){g(1);}' },
    { 'g.h': '// virtual machine\nvoid g(){}' },
  ],
  [
    "a setting changes in another file's factory",
    {
      'package.json': '{}',
      'factory.ts': "export const factory = () => ({ apiPrefix: 'api' });",
      'config.ts':
        "import { registerAs } from '@nestjs/config';\nimport { factory } from './factory';\nexport default registerAs('app', factory);",
      'main.ts': NEST,
      'users.ts':
        "import { Controller, Get } from '@nestjs/common';\n@Controller('users') export class Users { @Get() list() {} }",
    },
    { 'factory.ts': "export const factory = () => ({ apiPrefix: 'v2' });" },
  ],
  [
    "another file's object gains a form action",
    {
      'package.json': '{"dependencies":{"@sveltejs/kit":"1"}}',
      'src/lib/a.ts': 'export const shared = { login: async () => {} };',
      'src/routes/login/+page.server.ts': "import { shared } from '../../lib/a';\nexport const actions = shared;",
    },
    { 'src/lib/a.ts': 'export const shared = { login: async () => {}, logout: async () => {} };' },
  ],
])('an update equals a rebuild when %s', async (_, files, edited) => {
  const index = await indexed(files);
  const before = contentsOf(index).edges;
  write(index.root, edited);
  await index.sync();
  const fresh = await freshContentsOf({ ...files, ...edited });
  expect(fresh.edges).not.toEqual(before);
  expect(contentsOf(index)).toEqual(fresh);
});
