// Why a symbol that no live code uses may be needed all the same. A wrong "unused" costs more than a missed one.
import { posix } from 'node:path';
import { SymbolFlag } from '../facts/graph.js';
import { partsOf } from '../facts/word-parts.js';
import { languageNamed } from '../languages/registry.js';
import { isProse } from '../project/text-files.js';
import type { GraphFile, GraphSymbol } from '../store/rows.js';
import { accountOf, subjectOf } from './account.js';
import type { Graph } from './ask.js';
import { isFolderModule, withoutExtension } from './lost-imports.js';
import { occurrencesOf } from './occurrences.js';
import { type OutsideCaller, outsideCallersOf } from './outside-callers.js';
import { isMember, isPublic, isSample, isType, membersOf } from './symbols.js';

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
  return (
    reader.incoming(reader.symbolAt(file, 0)).some(isHandedOn) || isNamedAsFile(graph, file, (path) => !isProse(path))
  );
}

function isPublicApi(graph: Graph, symbol: GraphSymbol): boolean {
  if (isApplication(graph) || !isPublic(graph, symbol) || /(^|\/)internal\//.test(symbol.file)) return false;
  if (!languageNamed(symbol.home.language)?.publishesByEntry || isMember(symbol)) return true;
  const isImportedByEntry = graph.reader
    .incomingOfKind(symbol, 'imports')
    .some(({ from }) => isEntryModule(graph, from.home));
  return isImportedByEntry || isEntryModule(graph, symbol.home);
}

function isHook({ sources }: Graph, symbol: GraphSymbol, { how, by }: OutsideCaller): boolean {
  if (how !== 'inherits') return true;
  const { marksOverrides, libraryHooks } = languageNamed(symbol.home.language) ?? {};
  const lines = sources.lines(symbol.file);
  if (marksOverrides) return marksOverrides.test(lines.slice(symbol.startLine - 1, symbol.line).join('\n'));
  const hooks = libraryHooks?.find(({ supertypes }) => supertypes.test(by));
  const callsSuper = /\b(super|parent::)/.test(lines.slice(symbol.line - 1, symbol.endLine).join('\n'));
  return !hooks || hooks.members.test(symbol.name) || callsSuper;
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
  return isAccessor || partsOf(symbol.name).length < 2;
}

/** Libraries find the classes that extend theirs: migrations, commands, jobs. */
function extendsLibrary(graph: Graph, type: GraphSymbol): boolean {
  const isDiscovered = ({ how, by }: OutsideCaller): boolean => how !== 'convention' && !/(Error|Exception)$/.test(by);
  const parts = [type, ...membersOf(graph, type)];
  return isType(type) && parts.some((part) => outsideCallersOf(graph, part).some(isDiscovered));
}

/** `send("visit_#{kind}")` may mean `visit_call`. */
function isSpelledInParts(graph: Graph, { name }: GraphSymbol): boolean {
  const cuts = [...name.matchAll(/(?<=[a-z\d])(_(?=[a-z\d])|(?=[A-Z]))/g)];
  const isBuilt = (piece: string, side: 'before' | 'after'): boolean =>
    graph.reader.memo(`built ${side} ${piece}`, () =>
      [piece, `${piece}$`]
        .flatMap((word) => occurrencesOf(graph, word).flat())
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
  const { possible, mentions, notSearched } = accountOf(graph, subjectOf(symbol, family));
  const isDocumented = (file: string): boolean => !isApplication(graph) && isPublic(graph, symbol) && isProse(file);
  const counts = mentions.some(({ file, region }) => region === 'string' || isDocumented(file));
  return counts || possible.length + notSearched.length > 0;
}

/** Whether a string or a file that `counts` spells the file's name, as a path or a module. */
export function isNamedAsFile(graph: Graph, file: GraphFile, counts: (path: string) => boolean = () => true): boolean {
  const stem = posix.basename(withoutExtension(file.path));
  const longest = stem.split(/[^\p{L}\p{N}_]+/u).reduce((a, b) => (b.length > a.length ? b : a));
  const imports = new Set(
    graph.reader.incoming(graph.reader.symbolAt(file, 0)).map((edge) => `${edge.file}:${edge.line}`),
  );
  const folder = posix.basename(posix.dirname(file.path));
  return occurrencesOf(graph, longest)
    .flat()
    .filter(
      ({ region, home, line }) => region !== 'code' && region !== 'comment' && !imports.has(`${home.path}:${line}`),
    )
    .some(({ home, before, after }) => {
      const text = `${before}${longest}${after}`;
      const spellings = [posix.basename(file.path), `${folder}/${stem}`, `${folder}.${stem}`, `./${stem}`];
      return home !== file && counts(home.path) && spellings.some((spelling) => text.includes(spelling));
    });
}

/** Where the other files of a folder are not imported either, something loads them by their place. */
function isLoadedByPlace(graph: Graph, file: GraphFile): boolean {
  const { reader } = graph;
  if (!languageNamed(file.language)?.publishesByEntry || reader.filesUsing(file).length > 0) return false;
  const folder = posix.dirname(file.path);
  const siblings = reader.files().filter((other) => other !== file && posix.dirname(other.path) === folder);
  const imported = siblings.filter((other) => reader.filesUsing(other).length > 0);
  const isPlainName = /^[A-Za-z][\w-]*\.\w+$/.test(posix.basename(file.path)) && !isFolderModule(file.path);
  return folder === '.' || !isPlainName || imported.length * 2 <= siblings.length || isNamedAsFile(graph, file);
}

/** `family` is the symbol with its declarations, and what it overrides or is overridden by. */
export function isKeptAlive(graph: Graph, symbol: GraphSymbol, family: ReadonlySet<GraphSymbol>): boolean {
  return (
    isPublicApi(graph, symbol) ||
    outsideCallersOf(graph, symbol).some((caller) => isHook(graph, symbol, caller)) ||
    mayFitProtocol(graph, symbol) ||
    extendsLibrary(graph, symbol) ||
    (isPublic(graph, symbol) &&
      graph.reader.memo(`by place ${symbol.home.row}`, () => isLoadedByPlace(graph, symbol.home))) ||
    isNamedElsewhere(graph, symbol, family) ||
    isSpelledInParts(graph, symbol)
  );
}
