// How a change spreads towards tests: from a symbol to what may run it, and from a file to what loads it.
import { posix } from 'node:path';
import { EDGE_KINDS, type EdgeKind, FileFlag } from '../facts/graph.js';
import { ROUTE_LINK } from '../facts/templates.js';
import { partsOf, wordsIn } from '../facts/word-parts.js';
import { languageNamed } from '../languages/registry.js';
import { outsideSitesIn } from '../store/file-blobs.js';
import { fileRowOf, type GraphFile, type GraphSymbol } from '../store/rows.js';
import { filesWithWord } from '../store/search-reader.js';
import { countedUsesOf } from '../store/usage.js';
import type { Graph } from './ask.js';
import { outsideCallersOf } from './outside-callers.js';
import { isUnder, manifestFolderOf } from './packages.js';
import { familyOf, groupBy, isCall, isCallable, isMember, isType, membersOf } from './symbols.js';
import { holdsTests } from './test-files.js';

export interface Step {
  to: GraphSymbol;
  /** How much the step says of `to`, against a call that is made once. */
  weight: number;
  /** Absent where no edge stands for the step. */
  kind?: EdgeKind;
}

interface Use {
  target: number;
  from: GraphSymbol;
  kind: EdgeKind;
  rule: string;
  sites: number;
  line: number;
}

const WEIGHTS = { reference: 0.5, possible: 0.2, whole: 0.1 };
/** Edges that stand for a message to another process. */
const REMOTE = /request|rpc/;

function usesIn({ reader }: Graph, file: GraphFile): Map<number, Use[]> {
  return reader.memo(`counted uses ${file.row}`, () => {
    const uses = countedUsesOf(reader, file).map(([target, source, kind, rule, sites, line]): Use => {
      // One statement reads all the symbols of the user's file.
      reader.symbolsIn(reader.file(fileRowOf(source)));
      return { target, from: reader.symbol(source), kind: EDGE_KINDS[kind] ?? 'references', rule, sites, line };
    });
    return groupBy(uses, ({ target }) => target);
  });
}

/** A client of another language or package is tested against a stand-in for the server. */
function isMocked(graph: Graph, { kind, rule, from }: Use, server: GraphSymbol): boolean {
  // A spec that calls the client's own wrapper makes an `http-request` too.
  if (kind !== 'bridges' || !REMOTE.test(rule) || (from.isTest && rule !== 'http-request')) return false;
  return (
    familyOf(from.home) !== familyOf(server.home) ||
    manifestFolderOf(graph, from.file) !== manifestFolderOf(graph, server.file)
  );
}

/** An interface, an alias or a part of one, which runs nothing that it names. */
function isTypeOnly(graph: Graph, symbol: GraphSymbol | undefined): boolean {
  if (!symbol || !languageNamed(symbol.home.language)?.erasedImports) return false;
  return symbol.kind === 'interface' || symbol.kind === 'type' || isTypeOnly(graph, graph.reader.parentOf(symbol));
}

function isErased({ reader, sources }: Graph, { from, line }: Use): boolean {
  const pattern = languageNamed(from.home.language)?.erasedImports;
  if (!pattern) return false;
  const lines = reader.memo(`erased imports ${from.home.row}`, () => {
    const text = sources.raw(from.file);
    return [...text.matchAll(pattern)].map((match) => text.slice(0, match.index + match[0].length).split('\n').length);
  });
  return lines.includes(line);
}

/** The type or function that holds a symbol, also where members are declared away from their type; else its file. */
function ownersOf({ reader }: Graph, symbol: GraphSymbol): GraphSymbol[] {
  const parent = reader.parentOf(symbol);
  if (!parent) return [];
  const name = parent.kind === 'file' && isMember(symbol) && symbol.qualifiedName.match(/([^.:#]+)[.:#]+[^.:#]+$/)?.[1];
  const types = (name ? reader.symbolsNamed(name) : []).filter((type) => type.name === name && isType(type));
  return types.length > 0 ? types : [reader.definition(parent.row)];
}

/** Whether something may run the symbol without an edge to it, once its owner is in use. */
function runsWithOwner(graph: Graph, symbol: GraphSymbol, isUsed: boolean): boolean {
  if (symbol.kind === 'route') return false;
  if (symbol.isLocal || symbol.kind === 'constructor') return true;
  if (isMember(symbol) && !isUsed) return true;
  const isValue = symbol.kind === 'property' || symbol.kind === 'variable' || symbol.kind === 'enum_member';
  if (isValue && graph.reader.outgoing(symbol).some(isCall)) return true;
  return !isType(symbol) && outsideCallersOf(graph, symbol).length > 0;
}

/**
 * Code that could not be resolved and may mean the symbol: it uses the symbol's file, or the name is one of its own.
 * Guesses multiply along a path, so beyond the changed symbols the name must have no namesake.
 */
function possibleUsers({ reader }: Graph, symbol: GraphSymbol, isChanged: boolean): GraphSymbol[] {
  const { name, home } = symbol;
  const sites = reader.memo(`unresolved named ${name}`, () => reader.unresolvedNamed(name));
  if (sites.length === 0) return [];
  const isUnique = reader.symbolsNamed(name).length === 1;
  if (!isChanged && !isUnique) return [];
  const knowing = reader.memo(`users of ${home.row}`, () => new Set(reader.filesUsing(home)));
  const isTelling = partsOf(name).length > 1;
  return sites
    .filter(({ from }) => familyOf(from.home) === familyOf(home) && (isTelling || knowing.has(from.home)))
    .map(({ from }) => from);
}

/** Source that holds the file's whole name, as code that reads a template or a fixture does. */
export function filesNaming({ reader, sources }: Graph, path: string): GraphFile[] {
  const name = posix.basename(path);
  const longest = wordsIn(name).reduce((a, b) => (b.length > a.length ? b : a), '');
  return filesWithWord(reader, longest).filter((file) => sources.raw(file.path).includes(name));
}

/** Markup that a library loads by its name. */
export function isTemplate({ reader }: Graph, file: GraphFile): boolean {
  return reader.symbolsIn(file).some(({ kind }) => kind === 'template');
}

/** A library knows a template, and a function that a decorator registers, by a name that a test may write in a string. */
function testsNaming(graph: Graph, symbol: GraphSymbol, uses: readonly Use[]): GraphSymbol[] {
  const { reader } = graph;
  const isRegistered =
    symbol.kind === 'function' &&
    !symbol.isTest &&
    !uses.some(({ kind }) => kind === 'handles') &&
    outsideCallersOf(graph, symbol).some(({ how }) => how === 'decorated');
  const naming = isRegistered
    ? filesWithWord(reader, symbol.name).filter((file) => familyOf(file) === familyOf(symbol.home))
    : symbol.kind === 'template'
      ? filesNaming(graph, symbol.file)
      : [];
  return naming
    .filter((file) => file.flags & FileFlag.Test)
    .flatMap((file) => reader.symbolsIn(file).filter(({ kind }) => kind === 'file'));
}

function stepsFromSymbol(graph: Graph, symbol: GraphSymbol, isChanged: boolean): Step[] {
  const steps: Step[] = [];
  const inside = (owner: GraphSymbol): Step[] =>
    membersOf(graph, owner).flatMap((to) => (to.kind === 'route' ? [] : { to, weight: 0 }));
  const all = usesIn(graph, symbol.home).get(symbol.row) ?? [];
  const uses = all.filter(({ kind }) => kind !== 'imports');
  for (const use of uses) {
    const { from, kind, sites } = use;
    // A page that links to a route does not run it.
    if (use.rule === ROUTE_LINK && !from.isTest) continue;
    if (isMocked(graph, use, symbol) || (isTypeOnly(graph, from) && !isTypeOnly(graph, symbol))) continue;
    steps.push({ to: from, kind, weight: Math.sqrt(sites) * (kind === 'references' ? WEIGHTS.reference : 1) });
    // What a class's own body does, such as to inherit or to add a callback, holds for each of its members.
    const isOwner = isType(from) || from.kind === 'module';
    if (isOwner && (isCall(use) || isCallable(symbol))) steps.push(...inside(from));
  }
  steps.push(...testsNaming(graph, symbol, uses).map((to) => ({ to, weight: 1 })));
  if (symbol.kind === 'file') return steps;
  for (const { from, kind } of all)
    if (kind === 'imports' && isChanged && from.isTest) steps.push({ to: from, kind, weight: 0 });
  if (!symbol.isLocal && !symbol.isTest)
    steps.push(
      ...possibleUsers(graph, symbol, isChanged).map((to) => ({
        to,
        weight: WEIGHTS.possible,
      })),
    );
  if (!runsWithOwner(graph, symbol, uses.length > 0)) return steps;
  for (const to of ownersOf(graph, symbol)) {
    steps.push({ to, weight: symbol.isLocal ? 1 : WEIGHTS.whole });
    // No import tells who runs such a file's initialiser, so whoever uses the file does.
    if (to.kind === 'file' && !languageNamed(to.home.language)?.runsImports) steps.push(...inside(to));
  }
  return steps;
}

/** The files whose loading runs this one's top-level code. */
export function loadersOf(graph: Graph, file: GraphFile, tests: readonly GraphFile[]): GraphFile[] {
  const uses = [...usesIn(graph, file).values()].flat().filter(({ from }) => from.home !== file);
  const imports = uses.filter(({ kind }) => kind === 'imports');
  const whole = graph.reader.symbolsIn(file).find(({ kind }) => kind === 'file')?.row;
  const loading = imports.filter(
    (use) => use.target === whole && languageNamed(use.from.home.language)?.runsImports && !isErased(graph, use),
  );
  // Test code that is no test and that nothing imports is loaded by the runner, for the tests around it.
  const isUnnamed = languageNamed(file.language)?.runsImports ? imports.length === 0 : uses.length === 0;
  const isSetUp = isUnnamed && file.flags & FileFlag.Test && !holdsTests(graph, file);
  const isAround = (test: GraphFile): boolean =>
    familyOf(test) === familyOf(file) && isUnder(posix.dirname(file.path), test.path);
  return [...loading.map(({ from }) => from.home), ...(isSetUp ? tests.filter(isAround) : [])];
}

/** Whether loading the file does more than declare things: it calls, assigns or registers something. */
export function actsOnLoading(graph: Graph, top: GraphSymbol): boolean {
  const { reader } = graph;
  const declared = membersOf(graph, top);
  const isAtTop = (line: number): boolean => !declared.some((one) => one.startLine <= line && line <= one.endLine);
  return (
    reader.outgoing(top).some((edge) => isCall(edge) || edge.access) ||
    reader.unresolvedIn(top.home).some((site) => site.from === top && isCall(site)) ||
    outsideSitesIn(reader, top.home).some(({ role, line }) => role === 'call' && isAtTop(line)) ||
    declared.some((one) => outsideCallersOf(graph, one).some(({ how }) => how === 'decorated'))
  );
}

export function stepsFrom(graph: Graph, symbol: GraphSymbol, isChanged: boolean): Step[] {
  return graph.reader.memo(`test steps ${symbol.row} ${isChanged}`, () => stepsFromSymbol(graph, symbol, isChanged));
}
