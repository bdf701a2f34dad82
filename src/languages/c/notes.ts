// Which macros of other files a file is read with, and which files of other names are C because C includes them.
import type { Notes, NoteTaker, Surroundings } from '../../extract/front-end.js';
import { baseNameOf, folderOf, joinPath, sharedFolders } from '../../facts/published.js';
import { type Directive, includeIn, liveDirectives } from '../shared/preprocess.js';
import { type Definition, definedName, definitionOf, type LookUp, likelier } from './definitions.js';
import { hasOtherExtension, isHeader, STANDARD_HEADER } from './flags.js';

interface FileNotes {
  includes: string[];
  macros: [name: string, definition: Definition][];
}

const WORDS = /[A-Za-z_]\w*/g;
/** No variable or function is named so, so this one is the macro even where no include is seen to lead to it. */
const SURELY_MACRO = /^(__\w+|[A-Z][A-Z\d]*_[A-Z\d_]+)$/;
/** Stands in the notes of a file that may draw others in, so that the rest need no decoding to tell. */
const DRAWS_IN = '+';

function grouped<T>(pairs: Iterable<readonly [string, T]>): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const [key, value] of pairs) {
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

const byBaseName = (paths: Iterable<string>): Map<string, string[]> =>
  grouped([...paths].sort().map((path) => [baseNameOf(path), path]));

function nearestTo(from: string, paths: readonly string[]): string | undefined {
  return paths.reduce<string | undefined>(
    (best, path) => (best === undefined || sharedFolders(path, from) > sharedFolders(best, from) ? path : best),
    undefined,
  );
}

function included(from: string, written: string, files: ReadonlyMap<string, string[]>): string | undefined {
  const namesakes = files.get(baseNameOf(written))?.filter((path) => path !== from) ?? [];
  const beside = joinPath(folderOf(from), written) ?? '';
  if (namesakes.includes(beside)) return beside;
  const tail = `/${written.replace(/^(\.\.?\/)+/, '')}`;
  const fitting = namesakes.filter((path) => `/${path}`.endsWith(tail));
  // `<Kit/Widget.h>` names a framework, whose folders are flattened.
  return nearestTo(from, fitting.length === 0 && /^[A-Z]\w*\/[^/]+\.h$/.test(written) ? namesakes : fitting);
}

function includesOf(text: string, directives: readonly Directive[]): string[] {
  return directives.flatMap((directive) => {
    const { path, isAngled } = includeIn(text, directive) ?? {};
    // `<version>` is the standard library's, whatever file of that name the project has.
    return path === undefined || (isAngled && STANDARD_HEADER.test(path)) ? [] : path;
  });
}

function notesOf(path: string, text: string): string {
  const directives = liveDirectives(text);
  const includes = includesOf(text, directives);
  const drawsIn = includes.some(hasOtherExtension);
  const macros = new Map<string, Definition | undefined>();
  for (const directive of isHeader(path) || drawsIn ? directives : []) {
    if (directive.word !== 'define') continue;
    const [name, definition] = [definedName(text, directive), definitionOf(text, directive)];
    macros.set(name, macros.has(name) ? likelier(macros.get(name), definition) : definition);
  }
  return (drawsIn ? DRAWS_IN : '') + JSON.stringify({ includes, macros: [...macros].filter(([, known]) => known) });
}

function decoded(notes: string | undefined): FileNotes {
  return notes ? JSON.parse(notes.slice(notes.indexOf('{'))) : { includes: [], macros: [] };
}

export class ProjectMacros implements Surroundings {
  private readonly files: Map<string, string[]>;
  private readonly includes = new Map<string, string[]>();
  /** By name, and then by file, in order of path. */
  private readonly definitions = new Map<string, Map<string, Definition>>();
  /** Of a file that is only a part of another, the includer that defines most for it. */
  private readonly hosts = new Map<string, string>();

  constructor(private readonly notes: Notes) {
    this.files = byBaseName(notes.keys());
    const shared = [...notes].filter(([path, own]) => isHeader(path) || own.startsWith(DRAWS_IN));
    const weights = new Map<string, number>();
    for (const [path, own] of shared.sort(([a], [b]) => (a < b ? -1 : 1))) {
      const { macros } = decoded(own);
      for (const [name, definition] of macros)
        this.definitions.set(name, (this.definitions.get(name) ?? new Map()).set(path, definition));
      const weight = macros.reduce((sum, [, [body]]) => sum + body.length, 0);
      for (const part of own.startsWith(DRAWS_IN) ? this.includedBy(path).filter(hasOtherExtension) : []) {
        if (weight <= (weights.get(part) ?? -1)) continue;
        weights.set(part, weight);
        this.hosts.set(part, path);
      }
    }
  }

  macrosFor(path: string): LookUp {
    let sight: Map<string, number> | undefined;
    const found = new Map<string, Definition | undefined>();
    const choose = (name: string, byFile: ReadonlyMap<string, Definition>): Definition | undefined => {
      sight ??= this.sightOf(path);
      const ranks = sight;
      const others = [...byFile.keys()].filter((file) => file !== path);
      const [seen] = others.filter((file) => ranks.has(file)).sort((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0));
      if (seen !== undefined || !SURELY_MACRO.test(name)) return byFile.get(seen ?? '');
      // A header may rely on its includer, and an include may lead through a generated file. But an empty
      // definition is as likely to be a switch that bears the name of another program's constant.
      return byFile.get(
        nearestTo(
          path,
          others.filter((file) => isHeader(file) && byFile.get(file)?.[0]),
        ) ?? '',
      );
    };
    return (name) => {
      const byFile = this.definitions.get(name);
      if (byFile && !found.has(name)) found.set(name, choose(name, byFile));
      return byFile && found.get(name);
    };
  }

  digest(path: string, text: string): string {
    const lookUp = this.macrosFor(path);
    const words = new Set(text.match(WORDS));
    const used: unknown[] = [];
    for (const word of words) {
      const definition = lookUp(word);
      if (!definition) continue;
      used.push(word, definition);
      for (const inner of definition[0].match(WORDS) ?? []) words.add(inner);
    }
    return JSON.stringify(used);
  }

  private includedBy(path: string): string[] {
    const known = this.includes.get(path);
    if (known) return known;
    const paths = decoded(this.notes.get(path)).includes.flatMap(
      (written) => included(path, written, this.files) ?? [],
    );
    this.includes.set(path, paths);
    return paths;
  }

  /** The files that includes lead to, each with its rank: the nearer, the lower. */
  private sightOf(path: string): Map<string, number> {
    const ranks = new Map([[path, 0]]);
    const host = this.hosts.get(path);
    if (host !== undefined) ranks.set(host, 1);
    for (const file of ranks.keys())
      for (const other of this.includedBy(file)) if (!ranks.has(other)) ranks.set(other, ranks.size);
    return ranks;
  }
}

/** The names whose definitions have changed, and those of the macros that lead to them. */
function changedNames(all: readonly (readonly [string, FileNotes])[], pairs: readonly FileNotes[][]): Set<string> {
  const names = new Set<string>();
  for (const pair of pairs) {
    const [old, fresh] = pair.map(
      ({ macros }) => new Map(macros.map(([name, definition]) => [name, JSON.stringify(definition)])),
    );
    for (const { macros } of pair)
      for (const [name] of macros) if (old?.get(name) !== fresh?.get(name)) names.add(name);
  }
  if (names.size === 0) return names;
  const users = grouped(
    all.flatMap(([, { macros }]) =>
      macros.flatMap(([name, [body]]) => (body.match(WORDS) ?? []).map((word) => [word, name] as const)),
    ),
  );
  for (const name of names) for (const user of users.get(name) ?? []) names.add(user);
  return names;
}

function suspects(before: Notes, after: Notes, changed: readonly string[]): ReturnType<NoteTaker['suspects']> {
  const pairs = changed.map((path) => [decoded(before.get(path)), decoded(after.get(path))]);
  const all = [...after, ...changed.map((path) => [path, before.get(path)] as const)].map(
    ([path, notes]) => [path, decoded(notes)] as const,
  );
  const includers = grouped(
    all.flatMap(([path, { includes }]) => includes.map((written) => [baseNameOf(written), path] as const)),
  );
  const isRewired = (path: string, at: number): boolean =>
    before.has(path) !== after.has(path) || String(pairs[at]?.[0]?.includes) !== String(pairs[at]?.[1]?.includes);
  const paths = new Set(changed.filter(isRewired));
  for (const path of paths) for (const includer of includers.get(baseNameOf(path)) ?? []) paths.add(includer);
  for (const path of after.keys()) if (hasOtherExtension(path)) paths.add(path);
  const names = changedNames(all, pairs);
  const test = (text: string): boolean => (text.match(WORDS) ?? []).some((word) => names.has(word));
  return { paths, words: names.size > 0 ? { test } : undefined };
}

const made = new WeakMap<Notes, ProjectMacros>();

export const noteTaker: NoteTaker = {
  notesOf,
  suspects,
  surroundings(notes) {
    const macros = made.get(notes) ?? new ProjectMacros(notes);
    made.set(notes, macros);
    return macros;
  },
  // Pascal has `.inc` files too.
  mayDrawIn: (path, isText) => isText || /\.inc$/i.test(path),
  drawnFrom(paths) {
    const files = byBaseName(paths);
    return (path, notes) =>
      notes.startsWith(DRAWS_IN)
        ? decoded(notes).includes.flatMap((written) => included(path, written, files) ?? [])
        : [];
  },
};
