// A question as terms. Which of them something matches is kept as bits, one for each position in the list.
import { basename } from 'node:path';
import { partsOf, wordsIn } from '../facts/word-parts.js';
import { LONGEST_QUESTION, refuseIfLonger } from '../query/lengths.js';
import { FRAMING, synonymsOf } from './synonyms.js';
import { termsOf, wholeTerm } from './words/terms.js';

export interface QueryTerm {
  /** As the question spelled it. */
  word: string;
  term: string;
  /** It joins several words of the question, and so only adds to their matches. */
  isCompound: boolean;
  /** The question has another word for it. */
  isSynonym: boolean;
  /** How much a match tells: zero if no passage holds it. */
  weight: number;
}

export function termsOfQuestion(root: string, question: string, isLoose: boolean): QueryTerm[] {
  refuseIfLonger(question, LONGEST_QUESTION, 'question', 'Keep the sentences that name what the code does.');
  // "How does flask route a request" names the project, not a part of it.
  const isFraming = (word: string): boolean => FRAMING.has(word) || word.toLowerCase() === basename(root).toLowerCase();
  const words = wordsIn(question).filter((word) => !isLoose || !isFraming(word));
  const terms = new Map<string, QueryTerm>();
  const add = (word: string, term: string, isCompound: boolean, isSynonym = false): void => {
    if (!terms.has(term)) terms.set(term, { word, term, isCompound, isSynonym, weight: 0 });
  };
  for (const word of words) {
    const parts = partsOf(word);
    for (const term of termsOf(word)) {
      const part = parts.find((one) => termsOf(one)[0] === term);
      add(part ?? word, term, part === undefined);
    }
  }
  for (const { word } of isLoose ? [...terms.values()] : [])
    for (const term of synonymsOf(word)) add(word, term, false, true);
  // "bound text" in a sentence is `boundText` in code.
  for (const [i, word] of words.slice(1).entries()) {
    add(`${words[i]} ${word}`, wholeTerm([...partsOf(words[i] ?? ''), ...partsOf(word)]), true);
  }
  return [...terms.values()];
}

/** A plain word of the question, with the bits of the terms that stand for it. */
export interface Concept {
  word: string;
  bits: number;
  weight: number;
}

export function conceptsOf(terms: readonly QueryTerm[]): Concept[] {
  const concepts = new Map<string, Concept>();
  for (const [i, { word, weight, isCompound }] of terms.entries()) {
    const known = concepts.get(word);
    if (!isCompound) concepts.set(word, { word, bits: (known?.bits ?? 0) | (1 << i), weight: known?.weight || weight });
  }
  return [...concepts.values()];
}

export function wordsMatched(terms: readonly QueryTerm[], bits: number): string[] {
  return conceptsOf(terms).flatMap((concept) => (concept.bits & bits ? [concept.word] : []));
}

/** The share of the question that these bits account for. A word that occurs nowhere counts as a rare one. */
export function coverage(terms: readonly QueryTerm[], bits: number): number {
  const concepts = conceptsOf(terms);
  const greatest = Math.max(1, ...concepts.map(({ weight }) => weight));
  const all = concepts.reduce((sum, { weight }) => sum + (weight || greatest), 0);
  return all > 0 ? concepts.reduce((sum, concept) => sum + (concept.bits & bits ? concept.weight : 0), 0) / all : 0;
}

/** Gives the bits of the terms that a text holds. */
export function matcherOf(terms: readonly QueryTerm[]): (text: string) => number {
  const bitOf = new Map(terms.map(({ term }, i) => [term, 1 << i]));
  const known = new Map<string, number>();
  const bitsOf = (word: string): number => {
    if (!known.has(word))
      known.set(
        word,
        termsOf(word).reduce((bits, term) => bits | (bitOf.get(term) ?? 0), 0),
      );
    return known.get(word) ?? 0;
  };
  return (text) => wordsIn(text).reduce((all, word) => all | bitsOf(word), 0);
}

/** For each line, the summed weight of the terms that it holds. */
export function weighLines(terms: readonly QueryTerm[], lines: readonly string[]): number[] {
  return lines
    .map(matcherOf(terms))
    .map((bits) => terms.reduce((sum, { weight }, i) => sum + (bits & (1 << i) ? weight : 0), 0));
}
