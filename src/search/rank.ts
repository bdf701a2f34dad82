// BM25 over passages, with names and paths as further fields. Every total is counted afresh, in integers.
import { FileFlag } from '../facts/graph.js';
import { FREQUENCIES, IN_NAME, PASSAGE_FIELDS } from '../facts/passages.js';
import { partsOf, wordsIn } from '../facts/word-parts.js';
import type { GraphReader } from '../store/graph-reader.js';
import { compareText, type GraphFile, type GraphSymbol } from '../store/rows.js';
import { ROWS_PER_FILE } from '../store/schema.js';
import { allTerms } from '../store/search-reader.js';
import { Matcher, type QueryTerm } from './question-terms.js';
import { termHash } from './words/lexicon.js';
import { termsOf, wholeTerm } from './words/terms.js';

/** BM25's own two: how soon repeats stop counting, and how much length counts against a passage. */
const K1 = 1;
const B = 0.6;
/** A tiny passage gains no more from its shortness than one of this share of the usual length. */
const SHORTEST = 0.5;
/** What a match elsewhere is worth to a passage, against 1 for one in its body. */
const FIELD = { name: 0.8, file: 0.5, fileName: 0.6, folder: 0.2 };
/** What a term that joins words, and a synonym, are worth against 1 for a plain word as rare. */
const COMPOUND = 0.5;
const SYNONYM = 0.5;
/** The exponent of how often the question has a term. */
const REPEATS = 0.25;
/** Tests, and other files beside the product, must match this much better to be among the best. */
const BESIDE_PRODUCT = 1.6;
/** Code that shows or measures the product, and is seldom what a question means. */
const AUXILIARY =
  /(^|\/)(examples?|samples?|demos?|docs?|bench(es|marks?)?|scripts|third[_-]party|vendor)\/|benchmark|(\b|_)e2e|migrat(e|ions)\/\d|[-_]test(ing|s|kit)?\/|(^|\/)tests?[-_]\w+\//i;

export interface Passage {
  symbol: GraphSymbol;
  startLine: number;
  endLine: number;
  /** What its own words earn, and the part of that which is for terms of full emphasis. */
  score: number;
  emphasized: number;
  /** What its file and its path earn. */
  fileScore: number;
  terms: QueryTerm[];
}

interface FileHits {
  file: GraphFile;
  passages: Uint32Array;
  length: number;
  /** `term << 16 | posting`, in the order of the terms. */
  hits: number[];
  /** Filled when first needed. */
  scores?: Float64Array;
  fileScore?: number;
}

export function isProductCode({ flags }: GraphFile): boolean {
  return !(flags & (FileFlag.Test | FileFlag.Text));
}

export function isAuxiliary(file: GraphFile): boolean {
  return Boolean(file.flags & FileFlag.Generated) || AUXILIARY.test(file.path);
}

function lowerBound(sorted: Uint32Array, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function rarity(holding: number, all: number): number {
  return holding > 0 ? Math.log(1 + (all - holding + 0.5) / (holding + 0.5)) : 0;
}

function saturated(frequency: number, relativeLength: number): number {
  return (frequency * (K1 + 1)) / (frequency + K1 * (1 - B + B * relativeLength));
}

/** How the project's passages match one question. It gives the terms their weights. */
export class Ranking {
  readonly matcher: Matcher;
  private readonly files = new Map<GraphFile, FileHits>();
  private readonly positions: Map<string, number>;
  private readonly folders = new Map<string, number[]>();
  private readonly fileWeights: number[];
  private readonly usualPassage: number;
  private readonly usualFile: number;

  /** `flatten` is the exponent of a term's rarity: below 1, common words count for more. */
  constructor(
    private readonly reader: GraphReader,
    readonly terms: readonly QueryTerm[],
    flatten = 1,
  ) {
    this.positions = new Map(terms.map(({ term }, i) => [term, i]));
    const hashes = terms.map(({ term }) => termHash(term));
    const [inPassages, inFiles] = [new Int32Array(terms.length), new Int32Array(terms.length)];
    let [fileCount, passageCount, allLength] = [0, 0, 0];
    for (const { file, passages, terms: held, postings } of allTerms(reader)) {
      let length = 0;
      for (let at = PASSAGE_FIELDS - 1; at < passages.length; at += PASSAGE_FIELDS) length += passages[at] as number;
      fileCount++;
      passageCount += passages.length / PASSAGE_FIELDS;
      allLength += length;
      const hits: number[] = [];
      for (let term = 0; term < hashes.length; term++) {
        const hash = hashes[term] as number;
        const before = hits.length;
        for (let at = lowerBound(held, hash); at < held.length && held[at] === hash; at++)
          hits.push((term << 16) | (postings[at] as number));
        (inPassages[term] as number) += hits.length - before;
        if (hits.length > before) (inFiles[term] as number)++;
      }
      if (hits.length > 0) this.files.set(file, { file, passages: passages.slice(), length, hits });
    }
    this.usualPassage = allLength / passageCount;
    this.usualFile = allLength / fileCount;
    const worth = ({ emphasis, count, isCompound }: QueryTerm, rare: number): number =>
      rare ** flatten * emphasis * count ** REPEATS * (isCompound ? COMPOUND : 1);
    for (const [i, term] of terms.entries()) term.weight = worth(term, rarity(inPassages[i] ?? 0, passageCount));
    // A rare synonym tells no more than the word that was asked for, or than its commonest synonym if that is absent.
    for (const term of terms.filter(({ isSynonym }) => isSynonym)) {
      const family = terms.filter((other) => other.word === term.word && other.weight > 0);
      const asked = family.find((other) => !other.isSynonym);
      const ceiling = asked ? asked.weight * SYNONYM : Math.min(...family.map(({ weight }) => weight));
      term.weight = Math.min(term.weight, ceiling);
    }
    this.fileWeights = terms.map((term, i) => Math.min(term.weight, worth(term, rarity(inFiles[i] ?? 0, fileCount))));
    this.matcher = new Matcher(terms);
  }

  /** The best passages of the files that `admits`, first. */
  best(count: number, admits: (file: GraphFile) => boolean = () => true): Passage[] {
    type Entry = { hits: FileHits; at: number; score: number };
    const byScore = (a: Entry, b: Entry): number =>
      b.score - a.score || compareText(a.hits.file.path, b.hits.file.path) || a.at - b.at;
    let best: Entry[] = [];
    let floor = 0;
    for (const hits of this.files.values()) {
      if (!admits(hits.file)) continue;
      const scores = this.scoresOf(hits);
      const handicap = hits.file.flags & FileFlag.Test || isAuxiliary(hits.file) ? BESIDE_PRODUCT : 1;
      for (let at = 0; at < scores.length; at++) {
        const score = ((scores[at] as number) + (hits.fileScore ?? 0)) / handicap;
        if (scores[at] !== 0 && score >= floor) best.push({ hits, at, score });
      }
      if (best.length <= count * 4) continue;
      best = best.sort(byScore).slice(0, count);
      floor = best.at(-1)?.score ?? 0;
    }
    return best
      .sort(byScore)
      .slice(0, count)
      .map(({ hits, at }) => this.passage(hits, at));
  }

  /** The passages of a symbol that match at all, the best first. */
  of(symbol: GraphSymbol): Passage[] {
    const hits = this.files.get(symbol.home);
    if (!hits) return [];
    const slot = symbol.row % ROWS_PER_FILE;
    const scores = this.scoresOf(hits);
    const found: Passage[] = [];
    for (let at = 0; at < scores.length; at++)
      if (hits.passages[at * PASSAGE_FIELDS] === slot && scores[at] !== 0) found.push(this.passage(hits, at));
    return found.sort((a, b) => b.score - a.score);
  }

  fileScore(file: GraphFile): number {
    const hits = this.files.get(file);
    if (hits) this.scoresOf(hits);
    return hits?.fileScore ?? 0;
  }

  private worthOf(hit: number, passages: Uint32Array): number {
    const length = passages[((hit & 0xffff) >>> 4) * PASSAGE_FIELDS + 3] as number;
    const inBody = saturated(FREQUENCIES[hit & 7] as number, Math.max(SHORTEST, length / this.usualPassage));
    return (this.terms[hit >>> 16] as QueryTerm).weight * (inBody + (hit & IN_NAME ? FIELD.name : 0));
  }

  private passage({ file, passages, hits, scores, fileScore = 0 }: FileHits, at: number): Passage {
    const [slot = 0, startLine = 1, endLine = 1] = passages.subarray(at * PASSAGE_FIELDS);
    const terms: QueryTerm[] = [];
    let emphasized = 0;
    for (const hit of hits) {
      if ((hit & 0xffff) >>> 4 !== at) continue;
      const term = this.terms[hit >>> 16] as QueryTerm;
      terms.push(term);
      if (term.emphasis === 1) emphasized += this.worthOf(hit, passages);
    }
    const symbol = this.reader.symbolAt(file, slot);
    return { symbol, startLine, endLine, score: scores?.[at] ?? 0, emphasized, fileScore, terms };
  }

  private scoresOf(file: FileHits): Float64Array {
    if (file.scores) return file.scores;
    const { passages, hits } = file;
    const scores = new Float64Array(passages.length / PASSAGE_FIELDS);
    let [shared, frequency] = [0, 0];
    for (let i = 0; i < hits.length; i++) {
      const hit = hits[i] as number;
      (scores[(hit & 0xffff) >>> 4] as number) += this.worthOf(hit, passages);
      frequency += FREQUENCIES[hit & 7] as number;
      if (i + 1 < hits.length && (hits[i + 1] as number) >>> 16 === hit >>> 16) continue;
      shared += (this.fileWeights[hit >>> 16] as number) * saturated(frequency, file.length / this.usualFile);
      frequency = 0;
    }
    file.fileScore = FIELD.file * shared + this.pathScore(file.file.path);
    file.scores = scores;
    return scores;
  }

  private pathScore(path: string): number {
    const slash = path.lastIndexOf('/') + 1;
    const folder = path.slice(0, slash);
    if (!this.folders.has(folder))
      this.folders.set(folder, [...new Set(folder.split('/').flatMap((part) => this.termsInPathPart(part)))]);
    const inName = new Set(this.termsInPathPart(path.slice(slash).replace(/\.\w+$/, '')));
    let score = 0;
    for (const term of inName) score += FIELD.fileName * (this.terms[term] as QueryTerm).weight;
    for (const term of this.folders.get(folder) ?? [])
      if (!inName.has(term)) score += FIELD.folder * (this.terms[term] as QueryTerm).weight;
    return score;
  }

  private termsInPathPart(part: string): number[] {
    const known = this.reader.memo('path terms', () => new Map<string, string[]>());
    const words = known.has(part) ? [] : wordsIn(part);
    if (!known.has(part)) known.set(part, [...words.flatMap(termsOf), wholeTerm(words.flatMap(partsOf))]);
    return (known.get(part) ?? []).flatMap((term) => this.positions.get(term) ?? []);
  }
}

/** Whether any passage holds a term, wrong for about one absent term in a hundred. */
export function heldTerms(reader: GraphReader): (term: QueryTerm) => boolean {
  const BITS = 2 ** 25;
  const bits = reader.memo('held terms', () => {
    const all = new Uint8Array(BITS / 8);
    for (const { terms } of allTerms(reader))
      for (let i = 0; i < terms.length; i++)
        (all[((terms[i] as number) % BITS) >>> 3] as number) |= 1 << ((terms[i] as number) & 7);
    return all;
  });
  return ({ term }) => {
    const hash = termHash(term);
    return Boolean((bits[(hash % BITS) >>> 3] as number) & (1 << (hash & 7)));
  };
}
