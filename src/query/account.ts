// Gives every occurrence of a name one class: a use, a declaration, a namesake, a possible use or a mention.
// A front end will always miss something, so whatever is code and yielded no fact is a possible use.

import { posix } from 'node:path';
import { FileFlag, type UnresolvedReason } from '../facts/graph.js';
import { localHash } from '../facts/layout.js';
import type { OutsideSite } from '../facts/outside.js';
import { partsOf } from '../facts/word-parts.js';
import { saysTooLarge } from '../project/source.js';
import { outsideSitesIn } from '../store/file-blobs.js';
import type { GraphFile, GraphSymbol, Site, UnresolvedSite } from '../store/rows.js';
import type { Graph } from './ask.js';
import {
  beyondReading,
  filesHolding,
  isInLongerName,
  mayBeLookedUp,
  type Occurrence,
  occurrencesOf,
  textAround,
  wordOf,
} from './occurrences.js';
import { outsideSupertypesOf } from './outside-callers.js';
import { familyOf, groupBy, hasMarkup, isMember, symbolAround } from './symbols.js';

export type PossibleReason =
  | UnresolvedReason
  | 'unparsed-file'
  | 'syntax-error'
  | 'unresolved-import'
  | 'key'
  | 'unknown-table'
  | 'through-model'
  | 'not-understood';

export interface PossibleUse extends Site {
  text: string;
  reason: PossibleReason;
  isTest: boolean;
  /** Absent in a file that has no symbols. */
  from?: GraphSymbol;
}

export interface Namesake extends Site {
  /** A symbol's id, a library's origin, or a few words such as `a local`. */
  of: string;
}

export interface Mention extends Site {
  region: Occurrence['region'];
  isTest: boolean;
  /** Only for a string by which code may look the name up. */
  text?: string;
}

export interface Account {
  /** The occurrences that are an edge's site, or a declaration, of what was asked about. */
  bound: Site[];
  /** The likeliest first. */
  possible: PossibleUse[];
  namesakes: Namesake[];
  mentions: Mention[];
  /** Files that could not be searched. */
  notSearched: string[];
  /** Most of those were left out only for their number. Never set in JSON. */
  isTooCommon?: boolean;
}

export const NO_ACCOUNT: Account = { bound: [], possible: [], namesakes: [], mentions: [], notSearched: [] };

/** What is asked about. It need not exist: a removed symbol has an account too. */
export interface Subject {
  name: string;
  /** It is reached through an object or a class. */
  isMember: boolean;
  /** Absent for what no language declares. */
  family?: string;
  /** Its file and its containers, which an import that did not resolve may name. */
  path?: string;
  qualifiedName?: string;
  /** Set if nothing outside this file can name it. */
  onlyIn?: string;
  isTest?: boolean;
  /** The libraries' types that its owner extends. */
  supertypes?: readonly string[];
  /** By default every file is, but for a text answer about a very common name. */
  isSearched?(file: GraphFile): boolean;
  owns(symbol: GraphSymbol): boolean;
  ownsOrigin?(origin: string): boolean;
}

export function subjectOf(graph: Graph, symbol: GraphSymbol, own: ReadonlySet<GraphSymbol>): Subject {
  const { name, qualifiedName, file, home, isTest, isLocal } = symbol;
  const rows = new Set([...own].map(({ row }) => row));
  return {
    name,
    qualifiedName,
    isTest,
    path: file,
    family: familyOf(home),
    isMember: isMember(symbol),
    supertypes: outsideSupertypesOf(graph, graph.reader.parentOf(symbol)),
    onlyIn: isLocal && !isMember(symbol) ? file : undefined,
    owns: ({ row }) => rows.has(row),
  };
}

type Verdict =
  { is: 'bound' } | { is: 'namesake'; of: string } | { is: 'possible'; reason: PossibleReason } | { is: 'mention' };

/** Something that the index knows to stand at a place. */
interface Fact {
  line: number;
  column: number;
  /** It is written as the subject's name is. */
  bearsName: boolean;
  verdict: Verdict;
}

const BOUND: Verdict = { is: 'bound' };
const namesake = (of: string): Verdict => ({ is: 'namesake', of });
const possible = (reason: PossibleReason): Verdict => ({ is: 'possible', reason });
/** Of several facts at one place, the first kind here decides. */
const PRECEDENCE: readonly Verdict['is'][] = ['bound', 'possible', 'namesake', 'mention'];
/** `@`, `$`, `@@` or a quote may stand between a fact's place and its word. */
const LONGEST_SIGIL = 2;

/** Whether a library's name may really be the subject, behind an import that did not resolve. */
function mayBeOurs(origin: string, { path = '', qualifiedName = '' }: Subject): boolean {
  const qualifiers = origin
    .split(/[^\p{L}\p{N}_-]+/u)
    .filter(Boolean)
    .slice(0, -1);
  const { dir, name } = posix.parse(path);
  const own = new Set([
    name,
    ...dir.split('/').filter((folder) => folder.length > 3),
    ...qualifiedName.split('.').slice(0, -1),
  ]);
  return qualifiers.length === 0 || /^[@~#]\//.test(origin) || qualifiers.some((qualifier) => own.has(qualifier));
}

/**
 * A member that a class lacks is put down to its library supertype, and one of a library's field to that library.
 * Either may be the subject after all, as in `Mailer.welcome` or `request.user.is_editor`.
 */
function isOnlyAssumed(origin: string, { isMember: isOwned, name, supertypes = [] }: Subject): boolean {
  const receiver = origin.slice(0, Math.max(0, origin.lastIndexOf('.')));
  const isType = /(^|[.:\\])\p{Lu}[^.]*$/u.test(receiver);
  return isOwned && (supertypes.includes(receiver) || (!isType && partsOf(name).length > 1));
}

function outsideVerdict({ origin }: OutsideSite, subject: Subject): Verdict {
  if (subject.ownsOrigin?.(origin)) return BOUND;
  if (origin === '') return namesake('a local');
  if (subject.path === undefined) return namesake(origin);
  if (isOnlyAssumed(origin, subject)) return possible('unknown-receiver');
  return mayBeOurs(origin, subject) ? possible('unresolved-import') : namesake(origin);
}

function unresolvedVerdict({ name, reason }: UnresolvedSite, subject: Subject): Verdict {
  if (name !== subject.name && wordOf(name) === wordOf(subject.name) && reason !== 'unknown-name')
    return namesake(name);
  return reason === 'function-value' && !subject.isMember ? namesake('a local') : possible(reason);
}

class Accountant {
  private readonly declarations: Map<string, GraphSymbol[]>;
  private readonly unresolved: Map<string, UnresolvedSite[]>;

  constructor(
    private readonly graph: Graph,
    private readonly subject: Subject,
    private readonly word: string,
  ) {
    const names = [...new Set([subject.name, word])];
    const { reader } = graph;
    this.declarations = groupBy(
      names.flatMap((name) => reader.declarationsNamed(name)),
      ({ file }) => file,
    );
    this.unresolved = groupBy(
      names.flatMap((name) => reader.unresolvedNamed(name)),
      ({ file }) => file,
    );
  }

  /** The occurrences of one file. */
  classify(occurrences: readonly Occurrence[]): Verdict[] {
    const facts = groupBy(this.factsAt(occurrences), ({ line }) => line);
    const spent = new Set<Fact>();
    const spend = (found: readonly Fact[]): Verdict | undefined => {
      for (const fact of found) spent.add(fact);
      return found.map(({ verdict }) => verdict).sort((a, b) => PRECEDENCE.indexOf(a.is) - PRECEDENCE.indexOf(b.is))[0];
    };
    const exact = occurrences.map(({ line, column, before }) => {
      const sigil = Math.min(LONGEST_SIGIL, before.match(/[@$"'`:]*$/)?.[0].length ?? 0);
      const isHere = (fact: Fact): boolean =>
        fact.column === column || (fact.bearsName && fact.column < column && fact.column >= column - sigil);
      return spend(facts.get(line)?.filter(isHere) ?? []);
    });
    return occurrences.map((occurrence, i) => {
      // Some sites are recorded where their expression starts.
      const isLeft = (fact: Fact): boolean => fact.bearsName && !spent.has(fact);
      const left = exact[i] || occurrence.region === 'comment' ? undefined : facts.get(occurrence.line)?.find(isLeft);
      const verdict = exact[i] ?? spend(left ? [left] : []) ?? this.withoutFact(occurrence);
      return verdict.is === 'possible' ? (this.outOfReach(occurrence) ?? verdict) : verdict;
    });
  }

  private factsAt(occurrences: readonly Occurrence[]): Fact[] {
    const { graph, subject } = this;
    const home = occurrences[0]?.home as GraphFile;
    if (home.flags & FileFlag.Text) return [];
    const lines = new Set(occurrences.map(({ line }) => line));
    const bears = (name: string): boolean => wordOf(name) === this.word;
    const fact = ({ line, column }: Omit<Site, 'file'>, bearsName: boolean, verdict: Verdict): Fact => ({
      line,
      column,
      bearsName,
      verdict,
    });
    const ofSymbol = (symbol: GraphSymbol): Verdict => (subject.owns(symbol) ? BOUND : namesake(symbol.id));
    return [
      ...graph.reader
        .edgesOnLines(home, [...lines])
        .filter(({ kind }) => kind !== 'dispatches')
        .map((edge) => fact(edge, bears(edge.to.name) || subject.owns(edge.to), ofSymbol(edge.to))),
      ...(this.declarations.get(home.path) ?? [])
        .filter(({ kind }) => kind !== 'file')
        .map((symbol) => fact(symbol, true, ofSymbol(symbol))),
      ...(this.unresolved.get(home.path) ?? []).map((site) => fact(site, true, unresolvedVerdict(site, subject))),
      ...outsideSitesIn(graph.reader, home)
        .filter(({ role, line }) => lines.has(line) && (role === 'call' || role === 'use' || role === 'import'))
        .map((site) => fact(site, site.origin.endsWith(this.word), outsideVerdict(site, subject))),
    ];
  }

  private withoutFact(occurrence: Occurrence): Verdict {
    const { home, line, offset, region, before, after } = occurrence;
    if (region === 'unparsed') {
      if (!(home.flags & (FileFlag.Text | FileFlag.Manifest))) return possible('syntax-error');
      return isInLongerName(occurrence) ? namesake('part of a longer name') : possible('unparsed-file');
    }
    if (region !== 'code') return { is: 'mention' };
    if (hasMarkup(home) && isInLongerName(occurrence)) return namesake('part of a longer name');
    if (hasMarkup(home) && familyOf(home) !== this.subject.family) return possible('not-understood');
    const { keys, locals } = this.graph.sources.layout(home.path);
    const isKey = keys.includes(offset);
    if (isKey && (this.subject.isMember || hasMarkup(home))) return possible('key');
    const isAccess = /(\w|[)\]?!]|^\s*)(\.|->|::)\s*$/.test(before);
    const hashes = [this.word, `$${this.word}`, this.word.toLowerCase()].map(localHash);
    const binds = ({ lines: [first, last], names }: (typeof locals)[number]): boolean =>
      first <= line && line <= last && hashes.some((hash) => names.includes(hash));
    if (!isAccess && locals.some(binds)) return namesake('a local');
    // As in `exports.total = total`, where the value has the fact.
    if (isAccess && !this.subject.isMember && after.replace(/[\s;]/g, '') === `=${this.word}`) return namesake('a key');
    // A key that is its own value, as in `{ total }`, yields a fact.
    return isKey ? namesake('a key') : possible('not-understood');
  }

  /** Why code that was not bound cannot mean the subject all the same. */
  private outOfReach({ home, region }: Occurrence): Verdict | undefined {
    const { onlyIn, family, isTest, name } = this.subject;
    if (onlyIn !== undefined && onlyIn !== home.path) return namesake('out of its scope');
    if (region === 'unparsed' && home.flags & (FileFlag.Text | FileFlag.Manifest)) return undefined;
    if (hasMarkup(home) && !isTest) return undefined;
    if (isTest && !(home.flags & FileFlag.Test) && home.path !== this.subject.path)
      return namesake('outside the tests');
    // Languages do bind each other's names, but a plain word that two of them share is chance.
    const isChance = family !== undefined && familyOf(home) !== family && partsOf(name).length < 2;
    return isChance ? namesake('in another language') : undefined;
  }
}

/** Lower for what is more likely a use. */
function unlikelihood({ reason, isTest }: PossibleUse, { before, after }: Occurrence): number {
  const looksLikeCode = /(\.|->|::|[{%=(]\s*)$/.test(before) || after.startsWith('(');
  const kind =
    reason === 'key' ? 3 : reason === 'unparsed-file' || reason === 'not-understood' ? (looksLikeCode ? 1 : 2) : 0;
  return (isTest ? 4 : 0) + kind;
}

export function notSearchedIn(graph: Graph): string[] {
  return graph.reader
    .troubledFiles()
    .filter(({ lines, reason }) => lines === 0 && (saysTooLarge(reason) || reason?.startsWith('failed to read')))
    .map(({ path }) => path);
}

export function accountOf(graph: Graph, subject: Subject): Account {
  const account: Account = { bound: [], possible: [], namesakes: [], mentions: [], notSearched: notSearchedIn(graph) };
  const word = wordOf(subject.name);
  if (!word) return account;
  const accountant = new Accountant(graph, subject, word);
  const ranks = new Map<PossibleUse, number>();
  const mayCut = graph.isForText && !subject.isSearched;
  const unread = beyondReading(mayCut ? filesHolding(graph, word) : [], subject.path ?? '');
  for (const { path } of unread) account.notSearched.push(path);
  if (unread.size > 0) account.isTooCommon = true;
  for (const occurrences of occurrencesOf(graph, word, subject.isSearched ?? ((file) => !unread.has(file)))) {
    for (const [i, verdict] of accountant.classify(occurrences).entries()) {
      const occurrence = occurrences[i] as Occurrence;
      const { file, line, column, home } = occurrence;
      const site = { file, line, column };
      const isTest = Boolean(home.flags & FileFlag.Test);
      const text = (): string => textAround(graph, occurrence, word);
      if (verdict.is === 'bound') account.bound.push(site);
      else if (verdict.is === 'namesake') account.namesakes.push({ ...site, of: verdict.of });
      else if (verdict.is === 'mention')
        account.mentions.push({
          ...site,
          region: occurrence.region,
          isTest,
          text: mayBeLookedUp(occurrence) ? text() : undefined,
        });
      else {
        const from = symbolAround(graph, home, line);
        const use = { ...site, text: text(), reason: verdict.reason, isTest: from?.isTest ?? isTest, from };
        ranks.set(use, unlikelihood(use, occurrence));
      }
    }
  }
  account.possible = [...ranks].sort((a, b) => a[1] - b[1]).map(([use]) => use);
  account.notSearched.push(...graph.sources.drifted);
  return account;
}

/** Whether nothing is left that could be a further use. */
export function isComplete({ possible: left, mentions, notSearched }: Omit<Account, 'bound' | 'namesakes'>): boolean {
  return left.length + notSearched.length === 0 && mentions.every(({ text }) => text === undefined);
}

/** One for each line. */
export function distinctLines<T extends { file: string; line: number }>(sites: readonly T[]): T[] {
  const seen = new Set<string>();
  return sites.filter(({ file, line }) => !seen.has(`${file}:${line}`) && seen.add(`${file}:${line}`));
}
