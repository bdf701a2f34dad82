// Uses of what has no symbol here: a library's function or package, or an environment variable.

import { FileFlag } from '../facts/graph.js';
import { filesWithOrigin, outsideSitesIn } from '../store/file-blobs.js';
import type { GraphFile, GraphSymbol, Site } from '../store/rows.js';
import { type Account, accountOf, isComplete } from './account.js';
import type { Graph } from './ask.js';
import type { Completeness } from './callers.js';
import { isInLongerName, type Occurrence, occurrencesOf, textAround } from './occurrences.js';
import { symbolAround } from './symbols.js';

export interface OutsideUse extends Site {
  kind: 'call' | 'use' | 'import' | 'read' | 'set';
  /** The library's own name for it. */
  origin?: string;
  from?: GraphSymbol;
  text: string;
  isTest: boolean;
}

export interface OutsideUses extends Completeness, Pick<Account, 'namesakes'> {
  name: string;
  of: 'library' | 'environment';
  uses: OutsideUse[];
}

const ENVIRONMENT_PREFIX = 'env:';
/** `getenv`, `os.environ`, `ENV`, `env::var`, and a project's own `boolFromEnv`. */
const ENVIRONMENT =
  /(^|[^a-z]|get)env(iron(ment)?)?(?![a-z])|[a-z]Env(ironment)?(?![a-z])|(^|[^A-Za-z])(ENV|Env(ironment)?)(?![a-z])/;

function placed(
  graph: Graph,
  home: GraphFile,
  { line, column }: Omit<Site, 'file'>,
): Omit<OutsideUse, 'kind' | 'text'> {
  const from = symbolAround(graph, home, line);
  return { file: home.path, line, column, from, isTest: from?.isTest ?? Boolean(home.flags & FileFlag.Test) };
}

const segmentsOf = (origin: string): string => `.${origin.replace(/^node:/, '').replace(/::|[\\/#]/g, '.')}.`;

function libraryUses(graph: Graph, name: string): OutsideUses | undefined {
  const wanted = segmentsOf(name);
  const last = wanted.split('.').at(-2) ?? '';
  // `startPage` ends `com.github.pagehelper.PageHelper.startPage`; `lodash` opens `lodash/fp.map`.
  const ownsOrigin = (origin: string): boolean => segmentsOf(origin).includes(wanted);
  const uses = (last ? filesWithOrigin(graph.reader, last) : []).flatMap((home) => {
    const sites = outsideSitesIn(graph.reader, home).filter(
      ({ role, origin }) => (role === 'call' || role === 'use' || role === 'import') && ownsOrigin(origin),
    );
    // `os.path.join(...)` is three sites and one use.
    const longest = new Map(sites.sort((a, b) => a.origin.length - b.origin.length).map((site) => [site.line, site]));
    return [...longest.values()]
      .sort((a, b) => a.line - b.line)
      .map((site): OutsideUse => {
        const text = graph.sources.line(home.path, site.line);
        return { ...placed(graph, home, site), kind: site.role as OutsideUse['kind'], origin: site.origin, text };
      });
  });
  if (uses.length === 0) return undefined;
  const isMember = uses.some(({ origin = '' }) => /\(\)|[A-Z]\w*\.\w+$/.test(origin));
  const { bound, ...account } = accountOf(graph, { name: last, isMember, owns: () => false, ownsOrigin });
  const lines = new Set(uses.map(({ file, line }) => `${file}:${line}`));
  const isElsewhere = ({ file, line }: Site): boolean => !lines.has(`${file}:${line}`);
  // Only a file that imports a library can name it; an object of its may be handed anywhere.
  const importers = new Set(filesWithOrigin(graph.reader, wanted.split('.')[1] ?? '').map(({ path }) => path));
  const possible = account.possible.filter((use) => isElsewhere(use) && (isMember || importers.has(use.file)));
  const mentions = account.mentions.filter(isElsewhere).map(({ text, ...mention }) => mention);
  const rest = { ...account, possible, mentions };
  return { name, of: 'library', uses, ...rest, calledBy: [], isComplete: isComplete(rest) };
}

/** The names of what is called or indexed on the lines of the occurrence's statement, up to it. */
function namesBefore({ reader, sources }: Graph, { home, line, column }: Occurrence): string[] {
  const [first] = sources.statementAt(home.path, line);
  const lines = [line - 1, line].filter((one) => one >= first);
  const isBefore = (site: Omit<Site, 'file'>): boolean =>
    lines.includes(site.line) && (site.line < line || site.column <= column);
  return [
    ...outsideSitesIn(reader, home)
      .filter(isBefore)
      .map(({ origin }) => origin),
    ...reader
      .edgesOnLines(home, lines)
      .filter(isBefore)
      .map(({ to }) => to.name),
    ...reader
      .unresolvedIn(home)
      .filter(isBefore)
      .map((site) => site.name),
  ];
}

function environmentUse(graph: Graph, occurrence: Occurrence): OutsideUse['kind'] | undefined {
  const { region, before, after } = occurrence;
  if (region === 'comment' || region === 'prose' || isInLongerName(occurrence)) return undefined;
  if (region !== 'code' && /\$\{?(env[.:])?$/.test(before)) return 'read';
  if (region === 'unparsed') return /^["']?\s*[=:]/.test(after) ? 'set' : ENVIRONMENT.test(before) ? 'read' : undefined;
  const isName = region === 'code' || (/["'`]$/.test(before) && /^["'`]/.test(after));
  if (!isName || !namesBefore(graph, occurrence).some((name) => ENVIRONMENT.test(name))) return undefined;
  return /^["'`]?\]?\s*=(?!=)/.test(after) ? 'set' : 'read';
}

function environmentUses(graph: Graph, name: string): OutsideUses {
  const uses = occurrencesOf(graph, name)
    .flat()
    .flatMap((occurrence): OutsideUse[] => {
      const kind = environmentUse(graph, occurrence);
      return kind
        ? [{ ...placed(graph, occurrence.home, occurrence), kind, text: textAround(graph, occurrence, name) }]
        : [];
    })
    .sort((a, b) => Number(a.kind === 'set') - Number(b.kind === 'set'));
  const places = new Set(uses.map(({ file, line, column }) => `${file}:${line}:${column}`));
  const others = <T extends Site>(sites: T[]): T[] =>
    sites.filter(({ file, line, column }) => !places.has(`${file}:${line}:${column}`));
  const { possible, namesakes, mentions, notSearched, isTooCommon } = accountOf(graph, {
    name,
    isMember: true,
    owns: () => false,
  });
  const rest = {
    possible: others(possible),
    namesakes: others(namesakes),
    mentions: others(mentions),
    notSearched,
    isTooCommon,
  };
  return { name, of: 'environment', uses, ...rest, calledBy: [], isComplete: isComplete(rest) };
}

/** For a selector that fits no symbol. Undefined if it is nothing else either. */
export function outsideUses(graph: Graph, selector: string): OutsideUses | undefined {
  const name = selector.trim().replace(/\(\)$/, '');
  if (name.startsWith(ENVIRONMENT_PREFIX)) return environmentUses(graph, name.slice(ENVIRONMENT_PREFIX.length));
  const variable = /^[A-Z][A-Z\d_]+$/.test(name) ? environmentUses(graph, name) : undefined;
  return variable?.uses.length ? variable : libraryUses(graph, name);
}
