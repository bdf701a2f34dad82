// From a specifier to a file, as a bundler would find it, in a project that is neither installed nor built.
import { folderOf, joinPath } from '../../facts/published.js';
import type { Unit } from '../../facts/vocabulary.js';
import type { Resolver } from '../../resolve/api.js';
import type { BundlerConfig } from './bundlers.js';
import { configsFor, type Settings, settingsOf } from './configs.js';
import { BUNDLER_CONFIG_KEY } from './flags.js';
import { typescript } from './index.js';
import type { CompilerConfig } from './manifests.js';
import { holds, packageAround, packageAt, within, workspaceOf } from './packages.js';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs', '.d.ts', '.vue', '.svelte'];
const SOURCES_OF: Record<string, string[]> = { js: ['.ts', '.tsx'], jsx: ['.tsx'], mjs: ['.mts'], cjs: ['.cts'] };
const BUILD_FOLDERS = /^((lib|dist|build|out|esm|cjs|es|types|dev|prod|umd)\/)+/;
const BUILT_ENDING = /(\.(esm|cjs|es|umd|min))?(\.d\.[cm]?ts|\.[cm]?js)$/;
const DECLARATIONS = /\.d\.[cm]?ts$/;

function firstOf<T>(items: readonly T[], find: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

function asFile({ project }: Resolver, path: string): string | undefined {
  const [, stem = '', ending = ''] = /^(.*)\.([cm]?js|jsx)$/.exec(path) ?? [];
  const existing = (file: string): string | undefined =>
    !file.endsWith('.json') && project.hasFile(file) ? file : undefined;
  return (
    firstOf(SOURCES_OF[ending] ?? [], (end) => existing(stem + end)) ??
    existing(path) ??
    firstOf(EXTENSIONS, (end) => existing(path + end)) ??
    (ending ? existing(`${stem}.d.ts`) : undefined)
  );
}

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

/** The entries of `table` that match, the most specific first: each one's target, and what its `*` stands for. */
function matching<T>(table: Record<string, T> | undefined, specifier: string): [target: T, star: string][] {
  const rank = (pattern: string): number => (pattern.includes('*') ? pattern.indexOf('*') : Number.MAX_SAFE_INTEGER);
  return Object.entries(table ?? {})
    .filter(([pattern]) => starOf(pattern, specifier) !== undefined)
    .sort(([a], [b]) => rank(b) - rank(a))
    .map(([pattern, target]) => [target, starOf(pattern, specifier) ?? '']);
}

const filled = (target: string, star: string): string => target.replaceAll('*', () => star);

function aliased(table: Record<string, string[]> | undefined, specifier: string): string[] {
  return matching(table, specifier).flatMap(([targets, star]) => targets.map((target) => filled(target, star)));
}

/** The files that `find` gives for the first item that has any. */
function firstFound<T>(items: readonly T[], find: (item: T) => string[]): string[] {
  for (const item of items) {
    const found = find(item);
    if (found.length > 0) return found;
  }
  return [];
}

const listed = (path: string | undefined): string[] => (path === undefined ? [] : [path]);

/** Which condition holds depends on who runs the code, so each gives a file. A list gives its first. */
function underConditions(target: unknown, find: (leaf: string) => string[]): string[] {
  if (typeof target === 'string') return find(target);
  if (Array.isArray(target)) return firstFound(target, (fallback) => underConditions(fallback, find));
  const files = [...new Set(Object.values(target ?? {}).flatMap((inner) => underConditions(inner, find)))];
  // A body says more than its declaration.
  const bodies = files.filter((file) => !DECLARATIONS.test(file));
  return bodies.length > 0 ? bodies : files.slice(0, 1);
}

/** Through a package's `exports` or `imports`. */
function mapped(table: unknown, specifier: string, find: (leaf: string) => string[]): string[] {
  const entries = typeof table === 'object' ? matching(table as Record<string, unknown>, specifier) : [];
  return firstFound(entries, ([target, star]) => underConditions(target, (leaf) => find(filled(leaf, star))));
}

function packageEntry(resolver: Resolver, folder: string, subpath: string): string[] {
  return resolver.remember(undefined, `entry ${folder} ${subpath}`, [], () => {
    const { exports, entries = [] } = packageAt(resolver, folder) ?? {};
    const hasSubpaths = typeof exports === 'object' && Object.keys(exports ?? {}).some((key) => key.startsWith('.'));
    const find = (target: string): string[] => listed(inPackage(resolver, folder, target));
    const exported = mapped(hasSubpaths ? exports : { '.': exports }, `.${subpath}`, find);
    return exported.length > 0 ? exported : firstFound(subpath ? [subpath] : [...entries, 'index'], find);
  });
}

/** Where an import is written, and the settings that hold there, the likeliest first. */
interface Importer {
  resolver: Resolver;
  unit: Unit;
  folder: string;
  settings: Settings[];
  isTest: boolean;
  /** The same for files in which a specifier means the same. */
  key: string;
}

function asPath({ resolver, settings }: Importer, path: string | undefined): string[] {
  if (path === undefined) return [];
  const variantOf = (plain: string): string | undefined =>
    firstOf(settings[0]?.moduleSuffixes ?? [''], (suffix) =>
      asFile(
        resolver,
        plain.replace(/(?=\.[cm]?[jt]sx?$)|$/, () => suffix),
      ),
    );
  const file = variantOf(path);
  if (file !== undefined) return [file];
  const isPackage = resolver.project.hasFile(within(path, 'package.json'));
  return isPackage ? packageEntry(resolver, path, '') : listed(variantOf(within(path, 'index')));
}

/** `rootDirs` lays its folders over each other. */
function relativeModule(importer: Importer, specifier: string): string[] {
  const path = joinPath(importer.folder, specifier);
  if (path === undefined) return [];
  const roots = importer.settings[0]?.rootDirs ?? [];
  const [own] = roots.filter((root) => holds(root, path)).sort((a, b) => b.length - a.length);
  const overlaid = own === undefined ? [] : roots.map((root) => joinPath(root, path.slice(own.length)));
  return firstFound([path, ...overlaid], (candidate) => asPath(importer, candidate));
}

function throughConfigs(importer: Importer, specifier: string): string[] {
  return firstFound(importer.settings, ({ baseUrl, paths }) => {
    const found = firstFound(aliased(paths, specifier), (target) => asPath(importer, joinPath('', target)));
    if (found.length > 0 || baseUrl === undefined) return found;
    return listed(asFileOrIndex(importer.resolver, joinPath(baseUrl, specifier)));
  });
}

/** A bundler's config speaks for its folder, or for the one above if it is kept with the build's scripts. */
const reachOf = (config: string): string =>
  folderOf(config).replace(/(^|\/)(\.?(configs?|build|webpack|scripts|tools)(\/|$))+$/, '');

function throughBundlers(importer: Importer, specifier: string): string[] {
  const { resolver, unit, folder, isTest } = importer;
  const configs = resolver.project
    .publishers(unit, BUNDLER_CONFIG_KEY)
    .filter((path) => holds(reachOf(path), folder))
    .sort((a, b) => reachOf(b).length - reachOf(a).length);
  return firstFound(configs, (path) => {
    const { aliases, testAliases } = resolver.project.manifest<BundlerConfig>(path) ?? {};
    return firstFound(aliased(isTest ? { ...aliases, ...testAliases } : aliases, specifier), (target) => {
      const found = firstFound([folderOf(path), reachOf(path)], (base) => asPath(importer, joinPath(base, target)));
      return found.length > 0 ? found : inWorkspace(importer, target);
    });
  });
}

function inWorkspace({ resolver, unit, folder }: Importer, specifier: string): string[] {
  const workspace = workspaceOf(resolver, unit, folder, specifier);
  return workspace ? packageEntry(resolver, ...workspace) : [];
}

/** Aliases that frameworks set up in generated configuration, which is never committed. */
const CONVENTIONS = {
  $lib: ['src/lib'],
  '$lib/*': ['src/lib/*'],
  '@/*': ['src/*', 'app/*', '*'],
  '~/*': ['app/*', 'src/*', '*'],
  '~~/*': ['*'],
};

function throughPackages(importer: Importer, specifier: string): string[] {
  if (!/^([#~$]|@\/)/.test(specifier)) return inWorkspace(importer, specifier);
  const { resolver, folder } = importer;
  const home = packageAround(resolver, folder);
  const inHome = (target: string): string[] => listed(inPackage(resolver, home, target));
  if (!specifier.startsWith('#')) return mapped(CONVENTIONS, specifier, inHome);
  return mapped(packageAt(resolver, home)?.imports, specifier, (target) =>
    isRelative(target) ? inHome(target) : inWorkspace(importer, target),
  );
}

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

function importerOf(resolver: Resolver, unit: Unit): Importer | undefined {
  return resolver.remember(unit.file, 'importer', undefined, () => {
    const folder = folderOf(unit.path);
    const configs = configsFor(resolver, unit);
    const isTest = typescript.testPaths.test(unit.path);
    const settings = configs.map((path) => settingsOf(resolver, unit, path));
    return { resolver, unit, folder, settings, isTest, key: `module ${folder} ${isTest} ${configs}` };
  });
}

/** The paths of the project's files that `specifier` names: one, or one for each condition of a package's entry. */
export function findModule(resolver: Resolver, unit: Unit, written: string): string[] {
  const specifier = written.replace(/\?.*/, '');
  const importer = importerOf(resolver, unit);
  if (!importer) return [];
  return resolver.remember(undefined, `${importer.key} ${specifier}`, [], () => {
    if (isRelative(specifier)) return relativeModule(importer, specifier);
    return firstFound([throughConfigs, throughBundlers, throughPackages], (find) => find(importer, specifier));
  });
}
