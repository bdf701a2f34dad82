// What an answer says of the question's words, whatever was found.
import { FileFlag } from '../facts/graph.js';
import type { Graph } from '../query/ask.js';
import { groupBy } from '../query/symbols.js';
import type { QueryTerm } from './question-terms.js';

/** Below this share of the question's main words, the best matches are called weak. */
const WEAK = 0.3;
const MOST_MODULES = 12;

export interface Reading {
  /** Words that are nowhere in the code. */
  unmatched: string[];
  isWeak: boolean;
  /** When nothing matched: the largest folders. */
  modules: { folder: string; files: number }[];
}

/** `found` holds the terms of the best matches. Only words of full emphasis are judged, such as an issue's title. */
export function readingOf({ reader }: Graph, terms: readonly QueryTerm[], found: readonly QueryTerm[]): Reading {
  const isSource = (flags: number): boolean => !(flags & (FileFlag.Test | FileFlag.Manifest));
  const sources = found.length === 0 ? reader.files().filter(({ flags }) => isSource(flags)) : [];
  const folders = groupBy(sources, ({ path }) => path.split('/').slice(0, -1).slice(0, 2).join('/') || '.');
  const main = terms.filter(({ emphasis, isCompound }) => emphasis === 1 && !isCompound);
  const words = [...groupBy(main, ({ word }) => word)].map(([word, own]) => ({
    word,
    weight: Math.max(...own.map(({ weight }) => weight)),
    isFound: own.some((term) => found.includes(term)),
  }));
  // A word that occurs nowhere counts as a rare one.
  const greatest = words.reduce((most, { weight }) => Math.max(most, weight), 1);
  const sum = (some: typeof words): number => some.reduce((all, { weight }) => all + (weight || greatest), 0);
  return {
    unmatched: words.flatMap(({ word, weight }) => (weight === 0 ? [word] : [])),
    isWeak: sum(words.filter(({ isFound }) => isFound)) < WEAK * sum(words),
    modules: [...folders]
      .map(([folder, files]) => ({ folder, files: files.length }))
      .sort((a, b) => b.files - a.files)
      .slice(0, MOST_MODULES),
  };
}
