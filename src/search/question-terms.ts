// A question as terms.
import { partsOf, wordsIn } from '../facts/word-parts.js';
import { synonymsOf } from './synonyms.js';
import { termsOf, wholeTerm } from './words/terms.js';

export interface QueryTerm {
  /** The word that it stands for, as the question spelled it. */
  word: string;
  term: string;
  /** It joins several words of the question, and so only adds to their matches. */
  isCompound: boolean;
  /** The question has another word for it. */
  isSynonym: boolean;
  /** The greatest emphasis of the parts that hold it. */
  emphasis: number;
  /** How often the question has it. */
  count: number;
  /** How much a match tells: zero if no passage holds it. */
  weight: number;
}

/** A stretch of a question, and how much its words count, up to 1. */
export interface QuestionPart {
  words: readonly string[];
  emphasis: number;
}

/** The terms of these parts, in the order in which they first stand. */
export function termsOfParts(parts: readonly QuestionPart[], withSynonyms = false): QueryTerm[] {
  const terms = new Map<string, QueryTerm>();
  const spelled = new Map<string, [word: string, term: string, isCompound: boolean][]>();
  const add = (word: string, term: string, emphasis: number, isCompound: boolean, isSynonym = false): void => {
    const known = terms.get(term);
    if (!known) terms.set(term, { word, term, isCompound, isSynonym, emphasis, count: 1, weight: 0 });
    else if (!isSynonym) Object.assign(known, { emphasis: Math.max(known.emphasis, emphasis), count: known.count + 1 });
  };
  const spell = (word: string): [string, string, boolean][] => {
    const parts = new Map(partsOf(word).map((part) => [termsOf(part)[0], part]));
    return termsOf(word).map((term) => [parts.get(term) ?? word, term, !parts.has(term)]);
  };
  for (const { words, emphasis } of parts) {
    for (const word of words) {
      if (!spelled.has(word)) spelled.set(word, spell(word));
      for (const [part, term, isCompound] of spelled.get(word) ?? []) add(part, term, emphasis, isCompound);
    }
  }
  for (const { word, emphasis } of withSynonyms ? [...terms.values()] : [])
    for (const term of synonymsOf(word)) add(word, term, emphasis, false, true);
  // "bound text" in a sentence is `boundText` in code.
  for (const { words, emphasis } of parts) {
    for (const [i, word] of words.slice(1).entries()) {
      const pair = `${words[i]} ${word}`;
      add(pair, wholeTerm([...partsOf(words[i] ?? ''), ...partsOf(word)]), emphasis, true);
    }
  }
  return [...terms.values()];
}

/** Measures texts against the terms of one question, once they have their weights. */
export class Matcher {
  /** The weight of each plain word: its own, or its best synonym's. Zero for one that the code lacks. */
  readonly words = new Map<string, number>();
  readonly total: number;
  private readonly byTerm: Map<string, QueryTerm>;
  private readonly byWord = new Map<string, QueryTerm[]>();

  constructor(readonly terms: readonly QueryTerm[]) {
    this.byTerm = new Map(terms.map((term) => [term.term, term]));
    for (const { word, weight, isCompound } of terms)
      if (!isCompound) this.words.set(word, Math.max(this.words.get(word) ?? 0, weight));
    this.total = [...this.words.values()].reduce((a, b) => a + b, 0) || 1;
  }

  termsIn(text: string): QueryTerm[] {
    return wordsIn(text).flatMap((word) => {
      let found = this.byWord.get(word);
      if (!found) {
        found = termsOf(word).flatMap((term) => this.byTerm.get(term) ?? []);
        this.byWord.set(word, found);
      }
      return found;
    });
  }

  /** The summed weight of the distinct terms that a text holds. */
  weigh(text: string): number {
    return [...new Set(this.termsIn(text))].reduce((sum, { weight }) => sum + weight, 0);
  }

  /** From 0 to 1: the share of the question that these terms account for. A word counts once, whatever its synonyms. */
  coverage(terms: readonly QueryTerm[]): number {
    const best = new Map<string, number>();
    for (const { word, weight, isCompound } of terms)
      if (!isCompound) best.set(word, Math.max(best.get(word) ?? 0, weight));
    let sum = 0;
    for (const weight of best.values()) sum += weight;
    return sum / this.total;
  }

  /** From 0 to 1: the share of a name's words that the question has. */
  spelledShare(name: string, leastEmphasis = 0): number {
    const parts = wordsIn(name)
      .flatMap(partsOf)
      .filter((part) => termsOf(part).length > 0);
    return (
      parts.filter((part) => this.termsIn(part).some(({ emphasis }) => emphasis >= leastEmphasis)).length /
      Math.max(1, parts.length)
    );
  }
}
