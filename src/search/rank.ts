// BM25 over passages, with names and paths as further fields. Every total is counted afresh, in integers.

import { FileFlag } from '../facts/graph.js';
import { FREQUENCIES, IN_NAME, PASSAGE_FIELDS } from '../facts/passages.js';
import { partsOf, wordsIn } from '../facts/word-parts.js';
import type { Graph } from '../query/ask.js';
import { compareText, type GraphFile, type GraphSymbol } from '../store/rows.js';
import { allTerms } from '../store/search-reader.js';
import { type QueryTerm, termsOfQuestion } from './question-terms.js';
import { termHash } from './words/lexicon.js';
import { termsOf, wholeTerm } from './words/terms.js';

/** Matches are kept as bits of one integer. */
const MOST_TERMS = 31;
/** BM25's own two: how soon repeats stop counting, and how much length counts against a passage. */
const K1 = 0.8;
const B = 0.5;
/** A tiny passage gains no more from its shortness than one of this share of the usual length. */
const SHORTEST = 0.5;
/** What a match elsewhere is worth to a passage, against 1 for one of its own. */
const FIELD = { file: 0.5, fileName: 0.6, folder: 0.2 };
/** What code is worth against 1 for the product's own. A manual is a long comment above a declaration. */
const PRIOR = { test: 0.5, wantedTest: 0.8, generated: 0.6, auxiliary: 0.7, manual: 0.55 };
/** What kinds of term are worth, against 1 for a plain word as rare. */
const COMPOUND = 0.5;
const LOOSE_COMPOUND = 0.6;
const TASK_WORD = 0.4;
const SYNONYM = 0.75;
/** Code that shows or measures the product, and is seldom what a question means. */
const AUXILIARY =
  /(^|\/)(examples?|samples?|demos?|docs?|bench(es|marks?)?|scripts|third[_-]party|vendor)\/|benchmark|[-_]test(ing|s|kit)?\//i;

/** Words that say what to do with the code, not which code. They are rare in it, and so would count for too much. */
const TASK_TERMS: ReadonlySet<string> = new Set(
  wordsIn(
    'fix bug issue add support allow prevent avoid improve implement introduce make ensure use instead correct ' +
      'properly incorrect wrong better new now still also only some more longer no not don doesn without missing feature',
  ).flatMap(termsOf),
);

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

function saturated(frequency: number, relativeLength: number): number {
  return (frequency * (K1 + 1)) / (frequency + K1 * (1 - B + B * relativeLength));
}

function termsOfPathPart({ reader }: Graph, part: string): string[] {
  const known = reader.memo('path terms', () => new Map<string, string[]>());
  const words = known.has(part) ? [] : wordsIn(part);
  if (!known.has(part)) known.set(part, [...words.flatMap(termsOf), wholeTerm(words.flatMap(partsOf))]);
  return known.get(part) ?? [];
}

function priorOf(file: GraphFile, wantsTests: boolean): number {
  if (file.flags & FileFlag.Test) return wantsTests ? PRIOR.wantedTest : PRIOR.test;
  return file.flags & FileFlag.Generated ? PRIOR.generated : AUXILIARY.test(file.path) ? PRIOR.auxiliary : 1;
}

function weigh(terms: readonly QueryTerm[], corpus: Corpus, isLoose: boolean): void {
  for (const [i, term] of terms.entries()) {
    const rare = rarity(corpus.inPassages[i] ?? 0, corpus.passageCount);
    // In a question about a flow every word matters, and the common ones name its subject.
    const weight = isLoose ? Math.sqrt(3 * rare) * (term.isCompound ? LOOSE_COMPOUND : 1) : rare;
    term.weight = weight * (term.isCompound ? COMPOUND : TASK_TERMS.has(term.term) ? TASK_WORD : 1);
  }
  // A rare synonym tells no more than the word that was asked for, or than its commonest synonym if that is absent.
  for (const term of terms.filter(({ isSynonym }) => isSynonym)) {
    const family = terms.filter((other) => other.word === term.word && other.weight > 0);
    const asked = family.find((other) => !other.isSynonym);
    const ceiling = asked ? asked.weight * SYNONYM : Math.min(...family.map(({ weight }) => weight));
    term.weight = Math.min(term.weight, ceiling);
  }
}

type Scored = Omit<Passage, 'symbol'> & { file: GraphFile; slot: number };

/** Scores the passages of one file after another. */
class Scorer {
  readonly wantsTests: boolean;
  private readonly bitOf: Map<string, number>;
  private readonly folderBits = new Map<string, number>();

  constructor(
    private readonly graph: Graph,
    private readonly terms: readonly QueryTerm[],
    private readonly corpus: Corpus,
    private readonly nameWeight: number,
  ) {
    this.wantsTests = terms.some(({ term }) => term === 'test');
    this.bitOf = new Map(terms.map(({ term }, i) => [term, 1 << i]));
  }

  /** Adds to `into` the file's passages that score at least `floor`. */
  score({ file, passages, length, hits }: FileHits, floor: number, into: Scored[]): void {
    const { terms, corpus } = this;
    const zeros = (size: number): number[] => new Array<number>(size).fill(0);
    const size = passages.length / PASSAGE_FIELDS;
    const [scores, inText, inName, frequencies] = [zeros(size), zeros(size), zeros(size), zeros(terms.length)];
    const usualLength = corpus.length / corpus.passageCount;
    for (const hit of hits) {
      const term = hit >>> 16;
      const passage = (hit & 0xffff) >>> 4;
      const frequency = FREQUENCIES[hit & 7] as number;
      const relative = Math.max(SHORTEST, (passages[passage * PASSAGE_FIELDS + 3] as number) / usualLength);
      const inBody = saturated(frequency, relative);
      const named = hit & IN_NAME ? this.nameWeight : 0;
      (scores[passage] as number) += (terms[term] as QueryTerm).weight * (inBody + named);
      (inText[passage] as number) |= 1 << term;
      if (hit & IN_NAME) (inName[passage] as number) |= 1 << term;
      (frequencies[term] as number) += frequency;
    }
    const { inPath, shared } = this.ofFile(file, frequencies, length);
    const prior = priorOf(file, this.wantsTests);
    for (let passage = 0; passage < size; passage++) {
      const score = ((scores[passage] as number) + shared) * prior;
      if (scores[passage] === 0 || score < floor) continue;
      const [slot = 0, startLine = 1, endLine = 1, own = 0] = passages.subarray(passage * PASSAGE_FIELDS);
      const bits = { inText: inText[passage] ?? 0, inName: inName[passage] ?? 0, inPath };
      into.push({ file, slot, startLine, endLine, score, fileScore: shared * prior, length: own, ...bits });
    }
  }

  /** What the file as a whole, and its path, add to each of its passages. */
  private ofFile(
    { path }: GraphFile,
    frequencies: readonly number[],
    length: number,
  ): { inPath: number; shared: number } {
    const { corpus, folderBits } = this;
    const slash = path.lastIndexOf('/') + 1;
    const folder = path.slice(0, slash);
    if (!folderBits.has(folder))
      folderBits.set(
        folder,
        folder.split('/').reduce((bits, part) => bits | this.bitsIn(part), 0),
      );
    const inFileName = this.bitsIn(path.slice(slash).replace(/\.\w+$/, ''));
    const inPath = inFileName | (folderBits.get(folder) ?? 0);
    let shared = 0;
    for (let term = 0; term < frequencies.length; term++) {
      const { weight, isCompound } = this.terms[term] as QueryTerm;
      const frequency = frequencies[term] as number;
      const bit = 1 << term;
      if (frequency === 0 && !(inPath & bit)) continue;
      const rare = Math.min(weight, rarity(corpus.inFiles[term] ?? 0, corpus.fileCount) * (isCompound ? COMPOUND : 1));
      const inFile = FIELD.file * rare * saturated(frequency, (length * corpus.fileCount) / corpus.length);
      shared += inFile + weight * (inFileName & bit ? FIELD.fileName : inPath & bit ? FIELD.folder : 0);
    }
    return { inPath, shared };
  }

  private bitsIn(part: string): number {
    return termsOfPathPart(this.graph, part).reduce((bits, term) => bits | (this.bitOf.get(term) ?? 0), 0);
  }
}

/** The passages that best match a question in plain words. */
export function rank(graph: Graph, question: string, { count, nameWeight, isLoose = false }: RankOptions): Ranking {
  let terms = termsOfQuestion(graph.root, question, isLoose);
  let corpus = gather(graph, terms);
  if (terms.length > MOST_TERMS) {
    // Of a long text, the rarest terms that occur at all say the most.
    const held = terms.map((term, i) => ({ term, n: corpus.inPassages[i] || Number.MAX_SAFE_INTEGER }));
    const kept = new Set(
      held
        .sort((a, b) => a.n - b.n)
        .slice(0, MOST_TERMS)
        .map(({ term }) => term),
    );
    terms = terms.filter((term) => kept.has(term));
    corpus = gather(graph, terms);
  }
  weigh(terms, corpus, isLoose);
  const scorer = new Scorer(graph, terms, corpus, nameWeight);
  const byScore = (a: Scored, b: Scored): number =>
    b.score - a.score || compareText(a.file.path, b.file.path) || a.startLine - b.startLine;
  let best: Scored[] = [];
  let floor = 0;
  for (const hits of corpus.files) {
    scorer.score(hits, floor, best);
    if (best.length <= count * 4) continue;
    best = best.sort(byScore).slice(0, count);
    floor = best.at(-1)?.score ?? 0;
  }
  const passages = best
    .sort(byScore)
    .slice(0, count)
    .map(({ file, slot, ...rest }) => {
      const symbol = graph.reader.symbolAt(file, slot);
      const isTestInside = symbol.isTest && !(file.flags & FileFlag.Test);
      const isManual = rest.endLine < symbol.startLine;
      const prior = (isTestInside && !scorer.wantsTests ? PRIOR.test : 1) * (isManual ? PRIOR.manual : 1);
      return { ...rest, symbol, score: rest.score * prior };
    });
  return { terms, passages: passages.sort((a, b) => b.score - a.score) };
}
