// From a specifier to a file, as a bundler would find it, in a project that is neither installed nor built.
import { folderOf, foldersUp, joinPath } from '../../facts/published.js';
import type { Unit } from '../../facts/vocabulary.js';
import type { Resolver } from '../../resolve/api.js';
import { packageNameKey } from './flags.js';
import type { CompilerConfig, PackageManifest } from './manifests.js';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs', '.d.ts', '.vue', '.svelte'];
const SOURCES_OF: Record<string, string[]> = { js: ['.ts', '.tsx'], jsx: ['.tsx'], mjs: ['.mts'], cjs: ['.cts'] };
const BUILD_FOLDERS = /^((lib|dist|build|out|esm|cjs|es|types|dev|prod|umd)\/)+/;
const BUILT_ENDING = /(\.(esm|cjs|es|umd|min))?(\.d\.[cm]?ts|\.[cm]?js)$/;
const LONGEST_EXTENDS = 10;

function firstOf<T>(items: readonly T[], find: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

function asFile({ project }: Resolver, path: string): string | undefined {
  const [, stem = '', ending = ''] = /^(.*)\.([cm]?js|jsx)$/.exec(path) ?? [];
  const candidates = [
    ...(SOURCES_OF[ending] ?? []).map((end) => stem + end),
    path,
    ...EXTENSIONS.map((end) => path + end),
  ];
  return [...candidates, ...(ending ? [`${stem}.d.ts`] : [])].find(
    (candidate) => !candidate.endsWith('.json') && project.hasFile(candidate),
  );
}

const within = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

function asFileOrIndex(resolver: Resolver, path: string | undefined): string | undefined {
  return path === undefined ? undefined : (asFile(resolver, path) ?? asFile(resolver, within(path, 'index')));
}

/** A file of a package, or the source from which it would be built. */
function inPackage(resolver: Resolver, folder: string, relative: string): string | undefined {
  const written = joinPath('', relative) ?? '';
  const stem = written.replace(BUILT_ENDING, '');
  const { outDir, rootDir } = resolver.project.manifest<CompilerConfig>(within(folder, 'tsconfig.json')) ?? {};
  const out = outDir && `${joinPath('', outDir)}/`;
  const source = out && stem.startsWith(out) ? stem.slice(out.length) : stem.replace(BUILD_FOLDERS, '');
  const roots = [...(rootDir ? [rootDir] : []), 'src', ...(source === stem ? [] : ['source', '.'])];
  const built = roots.map((root) => `${root}/${source}`);
  const candidates = written.endsWith('.d.ts') ? [stem, ...built, written] : [written, ...built];
  return firstOf(candidates, (candidate) => asFileOrIndex(resolver, joinPath(folder, candidate)));
}

/** What `*` stands for if `specifier` matches `pattern`. */
function starOf(pattern: string, specifier: string): string | undefined {
  const [head = '', tail] = pattern.split('*');
  if (tail === undefined) return pattern === specifier ? '' : undefined;
  const matches =
    specifier.length >= head.length + tail.length && specifier.startsWith(head) && specifier.endsWith(tail);
  return matches ? specifier.slice(head.length, specifier.length - tail.length) : undefined;
}

/** Every path in a target, under whatever conditions; declarations last, since a body says more. */
function leavesOf(target: unknown): string[] {
  if (typeof target === 'string') return [target];
  const leaves = typeof target === 'object' && target !== null ? Object.values(target).flatMap(leavesOf) : [];
  return leaves.sort((a, b) => Number(/\.d\.[cm]?ts$/.test(a)) - Number(/\.d\.[cm]?ts$/.test(b)));
}

/** The targets of the entries of `table` that match, the most specific first. */
function mapped(table: unknown, specifier: string): string[] {
  const rank = (pattern: string): number => (pattern.includes('*') ? pattern.indexOf('*') : Number.MAX_SAFE_INTEGER);
  const entries = typeof table === 'object' && table !== null ? Object.entries(table) : [];
  return entries
    .filter(([pattern]) => starOf(pattern, specifier) !== undefined)
    .sort(([a], [b]) => rank(b) - rank(a))
    .flatMap(([pattern, target]) =>
      leavesOf(target).map((leaf) => leaf.replaceAll('*', () => starOf(pattern, specifier) ?? '')),
    );
}

function packageEntry(resolver: Resolver, folder: string, subpath: string): string | undefined {
  const { exports, entries = [] } = resolver.project.manifest<PackageManifest>(within(folder, 'package.json')) ?? {};
  const hasSubpaths = typeof exports === 'object' && Object.keys(exports ?? {}).some((key) => key.startsWith('.'));
  const exported = mapped(hasSubpaths ? exports : { '.': exports }, `.${subpath}`);
  return firstOf([...exported, ...(subpath ? [subpath] : [...entries, 'index'])], (target) =>
    inPackage(resolver, folder, target),
  );
}

function asPath(resolver: Resolver, path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  const isPackage = (): boolean => resolver.project.hasFile(within(path, 'package.json'));
  return (
    asFile(resolver, path) ?? (isPackage() ? packageEntry(resolver, path, '') : asFile(resolver, within(path, 'index')))
  );
}

/** The folder of the project's package that `specifier` begins with, and the rest of it. */
function workspaceOf(
  resolver: Resolver,
  from: Unit,
  folder: string,
  specifier: string,
): [folder: string, subpath: string] | undefined {
  const [name = ''] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? [];
  const homes = resolver.project.publishers(from, packageNameKey(name)).map(folderOf);
  for (const above of foldersUp(folder)) {
    // A copy kept as a test's fixture is not what the rest of the project imports.
    const isVisible = (home: string): boolean =>
      !/(^|\/)(__)?(fixtures?|tests?|templates?|examples?)(__)?\//.test(`${home.slice(above.length)}/`);
    const home = homes.find((candidate) => `${candidate}/`.startsWith(above && `${above}/`) && isVisible(candidate));
    if (home !== undefined) return [home, specifier.slice(name.length)];
  }
  return undefined;
}

interface Aliases {
  base?: string;
  paths?: Record<string, string[]>;
  /** The folder of the file that declares `paths`. */
  home?: string;
}

function configPath(resolver: Resolver, from: Unit, folder: string, written: string): string | undefined {
  const [home, rest] = written.startsWith('.')
    ? [folder, written]
    : (workspaceOf(resolver, from, folder, written) ?? []);
  const path = home === undefined ? undefined : joinPath(home, rest ?? '');
  return path === undefined
    ? undefined
    : [path, `${path}.json`, within(path, 'tsconfig.json')].find((candidate) => resolver.project.hasFile(candidate));
}

function aliasesIn(resolver: Resolver, from: Unit, path: string | undefined, depth = 0): Aliases {
  const config =
    path !== undefined && depth < LONGEST_EXTENDS ? resolver.project.manifest<CompilerConfig>(path) : undefined;
  if (path === undefined || !config?.extends) return {};
  const folder = folderOf(path);
  const aliases: Aliases = {};
  for (const parent of config.extends)
    Object.assign(aliases, aliasesIn(resolver, from, configPath(resolver, from, folder, parent), depth + 1));
  if (config.baseUrl !== undefined) aliases.base = joinPath(folder, config.baseUrl);
  return config.paths ? { ...aliases, paths: config.paths, home: folder } : aliases;
}

/** The aliases of every configuration above `folder`, nearest first, each followed by those beside it that it refers to. */
function aliasesFor(resolver: Resolver, from: Unit, folder: string): Aliases[] {
  return resolver.remember(undefined, `aliases ${folder}`, [], () => {
    const own = ['tsconfig.json', 'jsconfig.json']
      .map((name) => within(folder, name))
      .flatMap((path) => {
        const references = resolver.project.manifest<CompilerConfig>(path)?.references;
        if (!references) return [];
        const beside = references
          .filter((written) => /^(\.\/)?[^/]+\.json$/.test(written))
          .map((written) => joinPath(folder, written));
        return [path, ...beside].map((config) => aliasesIn(resolver, from, config));
      });
    return [
      ...own.filter(({ base, paths }) => base !== undefined || paths),
      ...(folder ? aliasesFor(resolver, from, folderOf(folder)) : []),
    ];
  });
}

function throughAliases(resolver: Resolver, { base, paths, home }: Aliases, specifier: string): string | undefined {
  const aliased = firstOf(mapped(paths, specifier), (target) => asPath(resolver, joinPath(base ?? home ?? '', target)));
  return aliased ?? (base === undefined ? undefined : asFileOrIndex(resolver, joinPath(base, specifier)));
}

/** Aliases that frameworks set up in generated configuration, which is never committed. */
const CONVENTIONS = {
  $lib: ['src/lib'],
  '$lib/*': ['src/lib/*'],
  '@/*': ['src/*', 'app/*', '*'],
  '~/*': ['app/*', 'src/*', '*'],
  '~~/*': ['*'],
};

function bareModule(resolver: Resolver, from: Unit, folder: string, specifier: string): string | undefined {
  const aliased = firstOf(aliasesFor(resolver, from, folder), (aliases) =>
    throughAliases(resolver, aliases, specifier),
  );
  if (aliased !== undefined) return aliased;
  if (/^([#~$]|@\/)/.test(specifier)) {
    const home = foldersUp(folder).find((above) => resolver.project.hasFile(within(above, 'package.json'))) ?? '';
    const imports = resolver.project.manifest<PackageManifest>(within(home, 'package.json'))?.imports;
    return firstOf(mapped(specifier.startsWith('#') ? imports : CONVENTIONS, specifier), (target) =>
      inPackage(resolver, home, target),
    );
  }
  const workspace = workspaceOf(resolver, from, folder, specifier);
  return (
    workspace &&
    resolver.remember(undefined, `entry ${workspace.join(' ')}`, undefined, () => packageEntry(resolver, ...workspace))
  );
}

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

/** The path of the project's file that `specifier` names. */
export function findModule(resolver: Resolver, from: Unit, written: string): string | undefined {
  const folder = folderOf(from.path);
  const specifier = written.replace(/\?.*/, '');
  return resolver.remember(undefined, `module ${folder} ${specifier}`, undefined, () =>
    isRelative(specifier)
      ? asPath(resolver, joinPath(folder, specifier))
      : bareModule(resolver, from, folder, specifier),
  );
}
