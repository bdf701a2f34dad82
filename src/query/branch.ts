import { FileFlag, SymbolFlag, type SymbolKind, type SymbolRecord } from '../facts/graph.js';
import { languageOf } from '../languages/registry.js';
import type { GraphSymbol, Site } from '../store/rows.js';
import { accountOf, distinctLines, NO_ACCOUNT, type PossibleUse } from './account.js';
import { affected } from './affected.js';
import type { Graph } from './ask.js';
import type { BranchBase } from './branch-base.js';
import { arityOf, codeOf, compareFiles, editsOf } from './branch-changes.js';
import { byRisk, fileOfChange, leavesUsesBroken } from './branch-risk.js';
import { type Completeness, completenessOf, relativesOf, usesOf, usesThrough } from './callers.js';
import { DEFAULT_DEPTH, type Dependent, reachOf } from './impact.js';
import { importsOf } from './lost-imports.js';
import { groupBy, isCall, isCallable, isMember, symbolAround } from './symbols.js';
import { quoted, type Use } from './uses.js';

interface Reached {
  symbol: GraphSymbol;
  /** Its direct dependents in product code. */
  dependents: Dependent[];
  routes: GraphSymbol[];
  /** How many symbols of product code depend on it, within the depth. */
  reach: number;
  testFiles: number;
}

export type SymbolChange =
  | ({
      change: 'signature';
      before: string;
      /** It needs more arguments than it did, or takes fewer, so a use that was not edited is likely broken. */
      breaksCalls: boolean;
      uses: number;
      notEdited: Use[];
      completeness: Completeness;
    } & Reached)
  | ({ change: 'body' | 'added' } & Reached)
  | {
      change: 'removed';
      kind: SymbolKind;
      qualifiedName: string;
      /** At the base. */
      file: string;
      line: number;
      /** A new symbol of the same name in another file. */
      movedTo?: GraphSymbol;
      /** Code that names it, binds to nothing now, and very likely meant it. */
      stillNamed: Omit<Site, 'column'>[];
      /** The other possible uses of its name, and the strings by which code may look it up. */
      possible: Omit<Site, 'column'>[];
      /** Other strings, comments and prose. */
      mentions: Omit<Site, 'column'>[];
    };

export interface BranchResult {
  since: string;
  base: string;
  files: string[];
  /** In product code that people wrote, the riskiest first. */
  changes: SymbolChange[];
  /** Generated files, and how many symbols changed in each. A change that leaves a use broken is among `changes`. */
  generated: { file: string; changes: number }[];
  /** Deleted files that are still imported. */
  brokenImports: Site[];
  /** Tests that were edited, or that reach changed code, in the order of `affected`. */
  runFirst: { file: string; isEdited: boolean }[];
  /** Tests that only load a changed file. */
  otherTests: string[];
  allTests: number;
  notAnalysed: string[];
  /** Files that did not parse whole at the base, so that what was removed from them may be missing. */
  unreadAtBase: { file: string; reason: string }[];
}

function reached(graph: Graph, symbol: GraphSymbol, depth: number): Reached {
  const { dependents, routes, tests } = reachOf(graph, [graph.reader.definition(symbol.row)], depth);
  return {
    symbol,
    dependents: dependents.filter((dependent) => dependent.depth === 1),
    routes: routes.map((route) => route.symbol),
    reach: dependents.filter((dependent) => !(dependent.symbol.home.flags & FileFlag.Generated)).length,
    testFiles: tests.length,
  };
}

/** A use is edited if its statement is nowhere in the old code of its file. */
function isEdited(graph: Graph, oldTexts: ReadonlyMap<string, string>, { file, line }: Site): boolean {
  const [old, home] = [oldTexts.get(file), graph.reader.fileAt(file)];
  if (old === undefined || !home) return false;
  const [, last] = graph.sources.statementAt(file, line);
  return !old.includes(
    codeOf(graph, home)
      .slice(line - 1, last)
      .join(''),
  );
}

function removal(graph: Graph, file: string, old: SymbolRecord, added: readonly GraphSymbol[]): SymbolChange {
  const { reader } = graph;
  const { kind, qualifiedName, name, line } = old;
  const movedTo = added.find((symbol) => symbol.qualifiedName === qualifiedName);
  const subject = { name, qualifiedName, path: file, family: languageOf(file)?.family, isMember: isMember(old) };
  const account = kind === 'constructor' ? NO_ACCOUNT : accountOf(graph, { ...subject, owns: () => false });
  // An unbound use of a member's name is likely this member only in a file that uses its owner.
  const owner = qualifiedName.slice(0, -name.length).replace(/\W+$/, '');
  const home = reader.fileAt(file);
  const owners = home ? reader.symbolsIn(home).filter((symbol) => symbol.qualifiedName === owner) : [];
  const knowsOwner = new Set([file, ...usesOf(graph, owners).map((edge) => edge.file)]);
  const isLikely = (use: PossibleUse): boolean =>
    use.from !== undefined && (!subject.isMember || knowsOwner.has(use.file));
  const placesOf = (sites: readonly Site[]): Omit<Site, 'column'>[] =>
    distinctLines(sites).map((site) => ({ file: site.file, line: site.line }));
  const lookUps = account.mentions.filter(({ text }) => text !== undefined);
  return {
    change: 'removed',
    kind,
    qualifiedName,
    file,
    line,
    movedTo,
    stillNamed: placesOf(account.possible.filter(isLikely)),
    possible: placesOf([...account.possible.filter((use) => !isLikely(use)), ...lookUps]),
    mentions: placesOf(account.mentions.filter(({ text }) => text === undefined)),
  };
}

/** The symbols that still name something that was removed. */
export function brokenBy(graph: Graph, changes: readonly SymbolChange[]): GraphSymbol[] {
  return changes
    .flatMap((change) => (change.change === 'removed' ? change.stillNamed : []))
    .flatMap(({ file, line }) => {
      const home = graph.reader.fileAt(file);
      return (home && symbolAround(graph, home, line)) ?? [];
    });
}

export function branchImpact(graph: Graph, { since, base, files }: BranchBase, depth = DEFAULT_DEPTH): BranchResult {
  const { reader } = graph;
  const oldTexts = new Map(files.map(({ path, code }) => [path, code.join('')]));
  const compared = compareFiles(graph, files);
  const inProduct = (symbol: GraphSymbol): boolean => !symbol.isTest;
  const added = compared.flatMap((one) => one.added).filter(inProduct);
  const isNew = new Set(added.map((symbol) => symbol.row));
  const signatures = compared.flatMap((one) => one.signatures).filter(({ symbol }) => inProduct(symbol));
  const bodies = compared.flatMap((one) => one.bodies.map(({ symbol }) => symbol)).filter(inProduct);
  // The members of a class that came or went are part of that one change.
  const removed = compared.flatMap(({ old, removed: gone }) =>
    gone
      .filter(
        (symbol) => !gone.includes(old.symbols[symbol.parent] as SymbolRecord) && !(symbol.flags & SymbolFlag.Test),
      )
      .map((symbol) => removal(graph, old.path, symbol, added)),
  );
  const moved = new Set(removed.map((change) => change.change === 'removed' && change.movedTo));
  const all: SymbolChange[] = [
    ...signatures.map(({ symbol, before }): SymbolChange => {
      const defined = reader.definition(symbol.row);
      const edges = [...usesOf(graph, [defined]), ...usesThrough(graph, relativesOf(graph, [defined]))];
      const uses = edges.filter((edge) =>
        isCallable(symbol) ? edge.kind !== 'imports' : isCall(edge) || edge.kind === 'references',
      );
      const notEdited = uses.filter((edge) => !isEdited(graph, oldTexts, edge)).map((edge) => quoted(graph, edge));
      const [[least, most], [leastBefore, mostBefore]] = [arityOf(symbol.signature), arityOf(before)];
      const { possible, ...rest } = completenessOf(graph, [defined]);
      const completeness = { ...rest, possible: possible.filter((use) => !isEdited(graph, oldTexts, use)) };
      return Object.assign(reached(graph, symbol, depth), {
        change: 'signature' as const,
        before,
        breaksCalls: least > leastBefore || most < mostBefore,
        uses: uses.length,
        notEdited,
        completeness,
      });
    }),
    ...removed,
    ...bodies.map((symbol) => Object.assign(reached(graph, symbol, depth), { change: 'body' as const })),
    ...added
      .filter((symbol) => !isNew.has(symbol.parentRow ?? -1) && !moved.has(symbol))
      .map((symbol) => Object.assign(reached(graph, symbol, depth), { change: 'added' as const })),
  ];
  const isGenerated = (path: string): boolean => {
    const file = reader.fileAt(path);
    return Boolean(file ? file.flags & FileFlag.Generated : languageOf(path)?.generatedPaths?.test(path));
  };
  const isFolded = (change: SymbolChange): boolean =>
    isGenerated(fileOfChange(change)) && !leavesUsesBroken(change, isGenerated);

  const paths = files.map(({ path }) => path);
  const loading = affected(graph, { paths, unseen: [] }, { edits: editsOf(graph, compared) });
  const changed = [...signatures.map(({ symbol }) => symbol), ...bodies, ...added].map((symbol) =>
    reader.definition(symbol.row),
  );
  const broken = brokenBy(graph, removed);
  const deleted = files.filter((file) => file.status === 'deleted').map((file) => file.path);
  const naming = new Set(broken.map(({ file }) => file));
  const isBroken = new Set(affected(graph, { paths: deleted, unseen: [] }).tests.map(({ file }) => file));
  const runFirst = new Set([
    ...loading.tests
      .filter((test) => test.depth === 0 || naming.has(test.file) || isBroken.has(test.file))
      .map((test) => test.file),
    ...reachOf(graph, [...new Set([...changed, ...broken.filter(({ kind }) => kind !== 'file')])], depth).tests.map(
      (test) => test.file,
    ),
  ]);
  return {
    since,
    base,
    files: paths,
    changes: byRisk(all.filter((change) => !isFolded(change))),
    generated: [...groupBy(all.filter(isFolded), fileOfChange)].map(([file, own]) => ({ file, changes: own.length })),
    brokenImports: deleted.flatMap((path) => importsOf(graph, path)),
    runFirst: [
      ...new Set([...loading.tests.map(({ file }) => file).filter((file) => runFirst.has(file)), ...runFirst]),
    ].map((file) => ({ file, isEdited: oldTexts.has(file) })),
    otherTests: loading.tests.map((test) => test.file).filter((file) => !runFirst.has(file)),
    allTests: loading.allTests,
    unreadAtBase: files.flatMap(({ path, problem }) => (problem ? [{ file: path, reason: problem }] : [])),
    notAnalysed: compared.filter(({ isSource }) => !isSource).map(({ old }) => old.path),
  };
}
