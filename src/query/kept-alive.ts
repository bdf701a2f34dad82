// Why a symbol that no live code uses may be needed all the same. A wrong "unused" costs more than a missed one.

import { posix } from 'node:path';
import { FileFlag, SymbolFlag } from '../facts/graph.js';
import { partsOf } from '../facts/word-parts.js';
import { languageNamed } from '../languages/registry.js';
import { isProse } from '../project/text-files.js';
import { filesWithOrigin, outsideSitesIn } from '../store/file-blobs.js';
import type { GraphEdge, GraphFile, GraphSymbol } from '../store/rows.js';
import { accountOf, subjectOf } from './account.js';
import type { Graph } from './ask.js';
import { isFolderModule, withoutExtension } from './lost-imports.js';
import { occurrencesOf } from './occurrences.js';
import { outsideCallersOf, outsideSupertypesOf } from './outside-callers.js';
import { isMember, isPublic, isSample, isType, membersOf } from './symbols.js';

/** In lines. */
const LONGEST_EXPORT = 100;
const INTERPOLATION_AFTER = /^([#$]?\{|%[s(]|["'`]\s*[+.])/;
const INTERPOLATION_BEFORE = /(\}|%s|[+.]\s*["'`])$/;

/** A repository that serves routes of its own is an application: nobody outside it calls what it makes public. */
function isApplication({ reader }: Graph): boolean {
  return reader.memo('is application', () => reader.routes().some(({ isTest, file }) => !isTest && !isSample(file)));
}

/** Whether the file is where a package is entered, or an entry hands it on whole. */
function isEntryModule(graph: Graph, file: GraphFile): boolean {
  if (isFolderModule(file.path) || !file.path.includes('/') || /\.(d\.\w+|pyi)$/.test(file.path)) return true;
  const isHandedOn = ({ from, line }: { from: GraphSymbol; line: number }): boolean =>
    /\bexport\s+\*|\bimport\s+\*\s*($|#)|\bexports\b/.test(graph.sources.line(from.file, line));
  const { reader } = graph;
  return reader.incoming(reader.symbolAt(file, 0)).some(isHandedOn) || isNamedWhole(graph, file);
}

function isPublicApi(graph: Graph, symbol: GraphSymbol): boolean {
  if (isApplication(graph) || !isPublic(graph, symbol) || /(^|\/)internal\//.test(symbol.file)) return false;
  if (!languageNamed(symbol.home.language)?.publishesByEntry || isMember(symbol)) return true;
  const isEntry = (file: GraphFile): boolean =>
    graph.reader.memo(`entry ${file.row}`, () => isEntryModule(graph, file));
  const isImportedByEntry = graph.reader.incomingOfKind(symbol, 'imports').some(({ from }) => isEntry(from.home));
  return isImportedByEntry || isEntry(symbol.home);
}

/** Whether a library may call the member in place of one of its own. */
function mayOverrideLibrary(graph: Graph, member: GraphSymbol): boolean {
  const owner = graph.reader.parentOf(member);
  const own = outsideCallersOf(graph, member).flatMap(({ how, by }) => (how === 'inherits' ? [by] : []));
  const supertypes = [...own, ...outsideSupertypesOf(graph, owner)];
  const { marksOverrides, libraryHooks } = languageNamed(member.home.language) ?? {};
  const lines = graph.sources.lines(member.file);
  if (marksOverrides)
    return own.length > 0 && marksOverrides.test(lines.slice(member.startLine - 1, member.line).join('\n'));
  if (/\b(super\b|parent::)/.test(lines.slice(member.line - 1, member.endLine).join('\n'))) return true;
  const isHook = (origin: string): boolean =>
    libraryHooks?.find((hooks) => hooks.supertypes.test(origin))?.members.test(member.name) ?? true;
  return supertypes.some(isHook) || (owner !== undefined && reopensLibrary(graph, owner));
}

/** A class declared under a library's name adds to that library's class. */
function reopensLibrary({ reader }: Graph, type: GraphSymbol): boolean {
  const [namespace = '', ...rest] = type.qualifiedName.split('.');
  const isUnder = (origin: string): boolean => origin.split(/[./:]/, 1)[0]?.toLowerCase() === namespace.toLowerCase();
  const isLibrary = (): boolean =>
    [namespace, namespace.toLowerCase()]
      .flatMap((name) => filesWithOrigin(reader, name))
      .some((file) => outsideSitesIn(reader, file).some(({ origin }) => isUnder(origin)));
  return isType(type) && rest.length > 0 && reader.memo(`library ${namespace}`, isLibrary);
}

/** Libraries call what they are handed by names that no supertype tells: protocols, accessors, an object's hooks. */
function mayFitProtocol(graph: Graph, symbol: GraphSymbol): boolean {
  const owner = graph.reader.parentOf(symbol);
  const language = languageNamed(symbol.home.language);
  if (!isMember(symbol)) return language?.libraryHooks?.some(({ globals }) => globals?.test(symbol.name)) ?? false;
  if (!(symbol.flags & SymbolFlag.Public)) return false;
  if (language?.implementsImplicitly || !owner || (owner.kind !== 'module' && !isType(owner))) return true;
  const field = symbol.name.replace(/^(get|set|is)_?/, '').toLowerCase();
  const isAccessor = membersOf(graph, owner).some(
    ({ kind, name }) => kind === 'property' && name.toLowerCase() === field,
  );
  // Where overriding needs no mark, a call that is bound to a namesake may be given this one's object.
  const isUsedNamesake = (other: GraphSymbol): boolean =>
    other !== symbol &&
    other.kind === 'method' &&
    !(other.flags & SymbolFlag.Static) &&
    graph.reader.useCount(other) > 0 &&
    !other.isTest;
  const isDuck = !language?.marksOverrides && graph.reader.symbolsNamed(symbol.name).some(isUsedNamesake);
  return isAccessor || isDuck || partsOf(symbol.name).length < 2;
}

/** Libraries find the classes that extend theirs: migrations, commands, jobs. */
function extendsLibrary(graph: Graph, type: GraphSymbol): boolean {
  const isDiscovered = outsideSupertypesOf(graph, type).some((origin) => !/(Error|Exception)$/.test(origin));
  return isDiscovered || reopensLibrary(graph, type);
}

/** `send("visit_#{kind}")` may mean `visit_call`. */
function isSpelledInParts(graph: Graph, { name, home }: GraphSymbol): boolean {
  const isAkin = (file: GraphFile): boolean => file.language === home.language && !(file.flags & FileFlag.Test);
  const cuts = [...name.matchAll(/(?<=[a-z\d])(_(?=[a-z\d])|(?=[A-Z]))/g)];
  const isBuilt = (piece: string, side: 'before' | 'after'): boolean =>
    graph.reader.memo(`built ${home.language} ${side} ${piece}`, () =>
      [piece, `${piece}$`]
        .flatMap((word) => occurrencesOf(graph, word, isAkin).flat())
        .some(({ region, before, after }) =>
          side === 'after'
            ? region === 'string' && /["'`]$/.test(before) && INTERPOLATION_AFTER.test(after)
            : region === 'string' && INTERPOLATION_BEFORE.test(before) && /^[?!=]?["'`]/.test(after),
        ),
    );
  return cuts.some(
    ({ index, 0: joint }) =>
      isBuilt(name.slice(0, index) + joint, 'after') || (joint !== '' && isBuilt(name.slice(index), 'before')),
  );
}

/** Whether any occurrence of its name could be a use. In a library, one in the manual makes it public. */
function isNamedElsewhere(graph: Graph, symbol: GraphSymbol, family: ReadonlySet<GraphSymbol>): boolean {
  const mayBeDocumented = !isApplication(graph) && isPublic(graph, symbol);
  const isSearched = ({ path }: GraphFile): boolean => mayBeDocumented || !isProse(path);
  const { possible, mentions, notSearched } = accountOf(graph, { ...subjectOf(graph, symbol, family), isSearched });
  const counts = mentions.some(({ region }) => region !== 'comment');
  return counts || possible.length + notSearched.length > 0;
}

/** How strings and configuration spell the file's name: whole, as a path or a module, or on the way to a member. */
function spellingsOf(graph: Graph, file: GraphFile): ('whole' | 'member' | 'in a test')[] {
  const stem = posix.basename(withoutExtension(file.path));
  const longest = stem.split(/[^\p{L}\p{N}_]+/u).reduce((a, b) => (b.length > a.length ? b : a));
  const imports = new Set(
    graph.reader.incoming(graph.reader.symbolAt(file, 0)).map((edge) => `${edge.file}:${edge.line}`),
  );
  const folder = posix.basename(posix.dirname(file.path));
  const base = posix.basename(file.path);
  const isOnlyOne = graph.reader.symbolsNamed(base).length <= 1;
  return occurrencesOf(graph, longest, (other) => other !== file && !isProse(other.path))
    .flat()
    .filter(
      ({ region, home, line }) => region !== 'code' && region !== 'comment' && !imports.has(`${home.path}:${line}`),
    )
    .flatMap(({ before, after, home }) => {
      const text = `${before}${longest}${after}`;
      const isSpelled = (spelling: string): boolean =>
        text.includes(spelling) && !/[\w-]/.test(text[text.indexOf(spelling) - 1] ?? '');
      const bare = posix.dirname(home.path) === posix.dirname(file.path) || isOnlyOne ? [base] : [];
      if (![...bare, `${folder}/${stem}`, `${folder}.${stem}`, `./${stem}`].some(isSpelled)) return [];
      if (home.flags & FileFlag.Test) return 'in a test';
      return text.includes(`${folder}.${stem}`) && /^(\.| import )\w/.test(after) && !text.includes(base)
        ? 'member'
        : 'whole';
    });
}

export const isNamedAsFile = (graph: Graph, file: GraphFile): boolean => spellingsOf(graph, file).length > 0;
const isNamedWhole = (graph: Graph, file: GraphFile): boolean => spellingsOf(graph, file).includes('whole');

/** Whether some importer names nothing in the file, and so may hand all its exports to a library. */
function isTakenWhole({ reader }: Graph, file: GraphFile): boolean {
  return reader.memo(`taken whole ${file.row}`, () => {
    const [self, ...symbols] = reader.symbolsIn(file);
    const naming = new Set(symbols.flatMap((symbol) => reader.incoming(symbol).map((edge) => edge.file)));
    return reader.incoming(self as GraphSymbol).some((edge) => !naming.has(edge.file));
  });
}

/** Exporting is no use in itself. */
export function isIdleExport(graph: Graph, { kind, from, to, file, line }: GraphEdge): boolean {
  if (from.kind !== 'file' || from.home !== to.home) return false;
  const pattern = kind === 'references' ? languageNamed(to.home.language)?.exportsByAssignment : undefined;
  const above = (): string =>
    graph.sources
      .lines(file)
      .slice(Math.max(0, line - LONGEST_EXPORT), line)
      .join('\n');
  if (kind !== 'imports' && !pattern?.test(above())) return false;
  return !isTakenWhole(graph, to.home);
}

/** Where the other files of a folder are not imported either, something loads them by their place. */
function isLoadedByPlace(graph: Graph, file: GraphFile): boolean {
  const { reader } = graph;
  if (!languageNamed(file.language)?.publishesByEntry || reader.filesUsing(file).length > 0) return false;
  if (spellingsOf(graph, file).includes('member')) return false;
  const folder = posix.dirname(file.path);
  const siblings = reader.files().filter((other) => other !== file && posix.dirname(other.path) === folder);
  const imported = siblings.filter((other) => reader.filesUsing(other).length > 0);
  const isPlainName = /^[A-Za-z][\w-]*\.\w+$/.test(posix.basename(file.path)) && !isFolderModule(file.path);
  return folder === '.' || !isPlainName || imported.length * 2 <= siblings.length || isNamedWhole(graph, file);
}

/** `family` is the symbol with its declarations, and what it overrides or is overridden by. */
export function isKeptAlive(graph: Graph, symbol: GraphSymbol, family: ReadonlySet<GraphSymbol>): boolean {
  return (
    isPublicApi(graph, symbol) ||
    outsideCallersOf(graph, symbol).some(({ how }) => how !== 'inherits') ||
    (isMember(symbol) && mayOverrideLibrary(graph, symbol)) ||
    mayFitProtocol(graph, symbol) ||
    extendsLibrary(graph, symbol) ||
    (isPublic(graph, symbol) &&
      graph.reader.memo(`by place ${symbol.home.row}`, () => isLoadedByPlace(graph, symbol.home))) ||
    isNamedElsewhere(graph, symbol, family) ||
    isSpelledInParts(graph, symbol)
  );
}
