// BM25 over passages, with names and paths as further fields. Every total is counted afresh, in integers.
import { basename } from 'node:path';
import { partsOf, termsOf, wholeTerm, wordsIn } from '../extract/terms.js';
import { FREQUENCIES, IN_NAME, PASSAGE_FIELDS, termHash } from '../extract/words.js';
import { FileFlag } from '../facts/graph.js';
import { compareText, type GraphFile, type GraphSymbol } from '../store/rows.js';
import { allTerms } from '../store/search-reader.js';
import type { Graph } from './ask.js';
import { FRAMING, synonymsOf } from './synonyms.js';
import { T } from './tune.js';

/** Matches are kept as bits of one integer. */
const MOST_TERMS = 31;
const MOST_WORDS = 400;
/** Code that shows or measures the product, and is seldom what a question means. */
const ASIDE = /(^|\/)(examples?|samples?|demos?|docs?|bench(es|marks?)?|scripts|third[_-]party|vendor)\/|benchmark/i;

/** Words that say what to do with the code, not which code. They are rare in it, and so would count for too much. */
const TASK_TERMS: ReadonlySet<string> = new Set(
  wordsIn(
    'fix bug issue add support allow prevent avoid improve implement introduce make ensure use instead correct ' +
      'properly incorrect wrong better new now still also only some more longer no not don doesn without missing feature',
  ).flatMap(termsOf),
);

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

export interface Passage {
  symbol: GraphSymbol;
  startLine: number;
  endLine: number;
  score: number;
  /** Bits of the terms that stand in the passage, in its symbol's name, and in its path. */
  inText: number;
  inName: number;
  inPath: number;
  /** The part of the score that all passages of its file share. */
  fileScore: number;
  /** How many terms it has. */
  length: number;
}

export interface Ranking {
  terms: QueryTerm[];
  /** The best, first. */
  passages: Passage[];
}

export interface RankOptions {
  count: number;
  /** What a match in a symbol's name is worth, against 1 for one in its body. */
  nameWeight: number;
  /** The text asks how something works: its framing words are dropped, and its verbs match their synonyms. */
  isLoose?: boolean;
}

function termsOfQuestion({ root }: Graph, question: string, isLoose: boolean): QueryTerm[] {
  // "How does flask route a request" names the project, not a part of it.
  const isFraming = (word: string): boolean => FRAMING.has(word) || word.toLowerCase() === basename(root).toLowerCase();
  const words = wordsIn(question)
    .slice(0, MOST_WORDS)
    .filter((word) => !isLoose || !isFraming(word));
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
  return [...terms.values()].slice(0, MOST_WORDS);
}

function lowerBound(sorted: Uint32Array, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

interface FileHits {
  file: GraphFile;
  passages: Uint32Array;
  length: number;
  /** `term << 16 | posting`, in the order of the terms. */
  hits: number[];
}

interface Corpus {
  files: FileHits[];
  fileCount: number;
  passageCount: number;
  length: number;
  /** For each term, how many passages and how many files hold it. */
  inPassages: number[];
  inFiles: number[];
}

function gather({ reader }: Graph, terms: readonly QueryTerm[]): Corpus {
  const hashes = terms.map(({ term }) => termHash(term));
  const corpus: Corpus = {
    files: [],
    fileCount: 0,
    passageCount: 0,
    length: 0,
    inPassages: terms.map(() => 0),
    inFiles: terms.map(() => 0),
  };
  for (const { file, passages, terms: held, postings } of allTerms(reader)) {
    let length = 0;
    for (let at = PASSAGE_FIELDS - 1; at < passages.length; at += PASSAGE_FIELDS) length += passages[at] as number;
    corpus.fileCount++;
    corpus.passageCount += passages.length / PASSAGE_FIELDS;
    corpus.length += length;
    const hits: number[] = [];
    for (let term = 0; term < hashes.length; term++) {
      const hash = hashes[term] as number;
      const before = hits.length;
      for (let at = lowerBound(held, hash); held[at] === hash; at++) hits.push((term << 16) | (postings[at] as number));
      (corpus.inPassages[term] as number) += hits.length - before;
      if (hits.length > before) (corpus.inFiles[term] as number)++;
    }
    if (hits.length > 0) corpus.files.push({ file, passages: passages.slice(), length, hits });
  }
  return corpus;
}

function rarity(holding: number, all: number): number {
  return holding > 0 ? Math.log(1 + (all - holding + 0.5) / (holding + 0.5)) : 0;
}

function saturated(frequency: number, relativeLength: number, b: number): number {
  return (frequency * (T.k1 + 1)) / (frequency + T.k1 * (1 - b + b * relativeLength));
}

function termsOfPathPart({ reader }: Graph, part: string): string[] {
  const known = reader.memo('path terms', () => new Map<string, string[]>());
  if (!known.has(part))
    known.set(
      part,
      wordsIn(part)
        .flatMap(termsOf)
        .concat(wholeTerm(wordsIn(part).flatMap(partsOf))),
    );
  return known.get(part) ?? [];
}

function priorOf(file: GraphFile, wantsTests: boolean): number {
  if (file.flags & FileFlag.Test) return wantsTests ? 0.8 : T.test;
  return file.flags & FileFlag.Generated ? T.generated : ASIDE.test(file.path) ? T.aside : 1;
}

/** The passages that best match a question in plain words. */
export function rank(graph: Graph, question: string, { count, nameWeight, isLoose = false }: RankOptions): Ranking {
  let terms = termsOfQuestion(graph, question, isLoose);
  let corpus = gather(graph, terms);
  if (terms.length > MOST_TERMS) {
    // Of a long text, the rarest terms that occur at all say the most.
    const held = terms.map((term, i) => ({ term, n: corpus.inPassages[i] || Infinity })).sort((a, b) => a.n - b.n || 0);
    const kept = new Set(held.slice(0, MOST_TERMS).map(({ term }) => term));
    terms = terms.filter((term) => kept.has(term));
    corpus = gather(graph, terms);
  }
  for (const [i, term] of terms.entries()) {
    // In a question about a flow every word matters, and the common ones name its subject.
    const rare = rarity(corpus.inPassages[i] ?? 0, corpus.passageCount);
    term.weight =
      (isLoose && rare > 0 ? rare ** T.flat * 3 ** (1 - T.flat) * (term.isCompound ? T.eCompound : 1) : rare) *
      (term.isCompound ? T.compound : TASK_TERMS.has(term.term) ? T.task : 1);
  }
  // A rare synonym tells no more than the word that was asked for, or than its commonest synonym if that is absent.
  for (const term of terms.filter(({ isSynonym }) => isSynonym)) {
    const family = terms.filter((other) => other.word === term.word && other.weight > 0);
    const asked = family.find((other) => !other.isSynonym);
    const ceiling = asked ? asked.weight * T.synonym : Math.min(...family.map(({ weight }) => weight));
    term.weight = Math.min(term.weight, ceiling);
  }
  const bitOf = new Map(terms.map(({ term }, i) => [term, 1 << i]));
  const bitsIn = (part: string): number =>
    termsOfPathPart(graph, part).reduce((bits, term) => bits | (bitOf.get(term) ?? 0), 0);
  const folderBits = new Map<string, number>();
  const wantsTests = terms.some(({ term }) => term === 'test');
  const [passageLength, fileLength] = [corpus.length / corpus.passageCount, corpus.length / corpus.fileCount];

  type Scored = Omit<Passage, 'symbol'> & { file: GraphFile; slot: number };
  const byScore = (a: Scored, b: Scored): number =>
    b.score - a.score || compareText(a.file.path, b.file.path) || a.startLine - b.startLine;
  let best: Scored[] = [];
  let floor = 0;
  for (const { file, passages, length, hits } of corpus.files) {
    const slash = file.path.lastIndexOf('/') + 1;
    const folder = file.path.slice(0, slash);
    if (!folderBits.has(folder))
      folderBits.set(
        folder,
        folder.split('/').reduce((bits, part) => bits | bitsIn(part), 0),
      );
    const inFileName = bitsIn(file.path.slice(slash).replace(/\.\w+$/, ''));
    const inPath = inFileName | (folderBits.get(folder) ?? 0);
    const size = passages.length / PASSAGE_FIELDS;
    const [scores, inText, inName] = [
      new Array<number>(size).fill(0),
      new Array<number>(size).fill(0),
      new Array<number>(size).fill(0),
    ];
    const frequencies = terms.map(() => 0);
    for (const hit of hits) {
      const [term, passage] = [hit >>> 16, (hit & 0xffff) >>> 4];
      const frequency = FREQUENCIES[hit & 7] as number;
      const relative = Math.max(T.short, (passages[passage * PASSAGE_FIELDS + 3] as number) / passageLength);
      const { weight } = terms[term] as QueryTerm;
      (scores[passage] as number) += weight * (saturated(frequency, relative, T.b) + (hit & IN_NAME ? nameWeight : 0));
      (inText[passage] as number) |= 1 << term;
      if (hit & IN_NAME) (inName[passage] as number) |= 1 << term;
      (frequencies[term] as number) += frequency;
    }
    let shared = 0;
    for (const [i, { weight, isCompound }] of terms.entries()) {
      const fileWeight = Math.min(
        weight,
        rarity(corpus.inFiles[i] ?? 0, corpus.fileCount) * (isCompound ? T.compound : 1),
      );
      shared += T.file * fileWeight * saturated(frequencies[i] ?? 0, length / fileLength, T.fileB);
      shared += weight * (inFileName & (1 << i) ? T.fileName : inPath & (1 << i) ? T.folder : 0);
    }
    const prior = priorOf(file, wantsTests);
    for (let passage = 0; passage < size; passage++) {
      const score = ((scores[passage] as number) + shared) * prior;
      if (scores[passage] === 0 || score < floor) continue;
      const [slot = 0, startLine = 1, endLine = 1, own = 0] = passages.subarray(passage * PASSAGE_FIELDS);
      best.push({
        file,
        slot,
        startLine,
        endLine,
        score,
        inText: inText[passage] ?? 0,
        inName: inName[passage] ?? 0,
        inPath,
        fileScore: shared * prior,
        length: own,
      });
    }
    if (best.length > count * 4) {
      best = best.sort(byScore).slice(0, count);
      floor = best.at(-1)?.score ?? 0;
    }
  }
  const passages = best
    .sort(byScore)
    .slice(0, count)
    .map(({ file, slot, ...rest }) => {
      const symbol = graph.reader.symbolAt(file, slot);
      const isTestInside = symbol.isTest && !(file.flags & FileFlag.Test);
      return { ...rest, symbol, score: rest.score * (isTestInside && !wantsTests ? T.test : 1) };
    });
  return { terms, passages: passages.sort((a, b) => b.score - a.score) };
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
