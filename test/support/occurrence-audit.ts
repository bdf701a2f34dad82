// Holds the account of names against a plain search of the text.
import fc from 'fast-check';
import { languageNamed } from '../../src/languages/registry.js';
import { accountOf, subjectOf } from '../../src/query/account.js';
import { wordOf } from '../../src/query/occurrences.js';
import { allSymbols } from '../../src/query/whole-graph.js';

const MOST_SYMBOLS = 40;

function placesOfWord({ reader, sources }, word) {
  return [...reader.files(), ...reader.textFiles()].flatMap(({ path, language }) => {
    const flags = languageNamed(language)?.ignoresCase ? 'giu' : 'gu';
    const pattern = new RegExp(
      `(?<![\\p{L}\\p{M}\\p{N}_$])\\$?(${word.replaceAll('$', '\\$')})(?![\\p{L}\\p{M}\\p{N}_$])`,
      flags,
    );
    return sources
      .lines(path)
      .flatMap((text, i) =>
        [...text.matchAll(pattern)].map((match) => `${path}:${i + 1}:${match.index + match[0].length - word.length}`),
      );
  });
}

/** The symbols of which some occurrence is in no class, or in two. A large project gives a seeded sample. */
export function misclassed(graph) {
  const named = [...allSymbols(graph)].filter(({ kind, name }) => kind !== 'file' && kind !== 'route' && wordOf(name));
  const size = Math.min(named.length, MOST_SYMBOLS);
  const [sample] = fc.sample(fc.subarray(named, { minLength: size, maxLength: size }), { seed: 1, numRuns: 1 });
  return sample
    .filter((symbol) => {
      const { bound, possible, namesakes, mentions } = accountOf(graph, subjectOf(graph, symbol, new Set([symbol])));
      const classed = [...bound, ...possible, ...namesakes, ...mentions].map(
        ({ file, line, column }) => `${file}:${line}:${column}`,
      );
      return classed.sort().join() !== placesOfWord(graph, wordOf(symbol.name)).sort().join();
    })
    .map(({ id }) => `the occurrences of ${id} are not each in one class`);
}
