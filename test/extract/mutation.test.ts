// Cut, spliced and garbled sources and manifests, in every language, are indexed without a fault.
// MUTATIONS=100 runs a hundred times as many.
import { expect, test } from 'vitest';
import { extractFile } from '../../src/extract/extract-file.js';
import { languagesIn } from '../../src/languages/claims.js';
import { LANGUAGES } from '../../src/languages/registry.js';
import { startResolver } from '../../src/sync/resolver-setup.js';
import { loadCases } from '../support/marker-case.js';

const ROUNDS = 12 * Number(process.env.MUTATIONS ?? 1);
const NOISE = [...'(){}[]<>"\'`\\/*#@$:;,.=\n\t \0é\ud83d'];
const cases = loadCases();
const languageOf = (files: Record<string, string>, path: string) =>
  languagesIn((other) => files[other])(path) ??
  LANGUAGES.find(({ looseSources }) => looseSources?.paths.test(path) && looseSources.text.test(files[path]));

function seeded(seed: number) {
  let state = seed;
  return (below: number) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) % below;
  };
}

function mutate(text: string, others: string[], pick: (below: number) => number) {
  const [from, to] = [pick(text.length + 1), pick(text.length + 1)].sort((a, b) => a - b);
  const other = others[pick(others.length)];
  const start = pick(other.length + 1);
  const middle = [
    '',
    text.slice(from, to).repeat(3),
    other.slice(start, start + pick(200)),
    Array.from({ length: 1 + pick(8) }, () => NOISE[pick(NOISE.length)]).join(''),
  ];
  const kind = pick(middle.length + 1);
  return kind === middle.length
    ? text.slice(0, to)
    : text.slice(0, from) + middle[kind] + text.slice(kind < 2 ? to : from);
}

test.each(LANGUAGES.map(({ name }) => name))('damaged %s', { timeout: 120_000 * ROUNDS }, async (name) => {
  const projects = cases.filter(({ files }) =>
    Object.keys(files).some((path) => languageOf(files, path)?.name === name),
  );
  expect(projects.length, `${name} has no case`).toBeGreaterThan(0);
  const pick = seeded(8);
  for (let round = 0; round < ROUNDS; round++) {
    const { files } = projects[round % projects.length];
    const extracted = new Map();
    for (const [path, clean] of Object.entries(files)) {
      const language = languageOf(files, path);
      if (!language) continue;
      const text = mutate(mutate(clean, Object.values(files), pick), Object.values(files), pick);
      const file = await extractFile(path, text, language).catch((error) => {
        // The limit on a parser's steps skips a file, and is no fault.
        if (!error.message.includes('no way past')) expect.fail(`${path}: ${error.stack}\n${text}`);
      });
      if (!file) continue;
      expect(
        file.symbols.filter(({ line, parent }, i) => line < 1 || line > file.lines + 1 || (i > 0 && parent < 0)),
      ).toEqual([]);
      expect(new Set(file.symbols.map(({ key }) => key)).size).toBe(file.symbols.length);
      extracted.set(path, file);
    }
    const providers = (hash: number) =>
      [...extracted.keys()].filter((path) => extracted.get(path).provides.includes(hash));
    const resolver = await startResolver({
      languages: () => LANGUAGES.map(({ name }) => name),
      providers,
      summary: (path) => extracted.get(path)?.summary,
    });
    for (const [path, { body }] of extracted) {
      const { edges } = resolver.resolve(path, body);
      expect(
        edges.flatMap(({ from, to }) => [from, to]).filter((end) => !extracted.get(end.path).symbols[end.symbol]),
      ).toEqual([]);
    }
  }
});
