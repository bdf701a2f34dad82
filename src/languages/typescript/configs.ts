// Which tsconfig files govern a source file, and what they say once `extends` is applied.
import { folderOf, foldersUp, joinPath } from '../../facts/published.js';
import type { Unit } from '../../facts/vocabulary.js';
import type { Resolver } from '../../resolve/api.js';
import type { CompilerConfig } from './manifests.js';
import { holds, within, workspaceOf } from './packages.js';

const LONGEST_EXTENDS = 10;
/** Stands for the folder of the config that is in use, wherever it is written. */
const CONFIG_DIR = /^\$\{configDir\}/;

/** Every path is relative to the project's root. */
export interface Settings {
  baseUrl?: string;
  paths?: Record<string, string[]>;
  rootDirs?: string[];
  moduleSuffixes?: string[];
  files?: string[];
  include?: string[];
  exclude?: string[];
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

type Layer = [folder: string, config: CompilerConfig];

/** A config and all that it extends, the one that wins first. */
function layersOf(resolver: Resolver, from: Unit, path: string | undefined, below: string[] = []): Layer[] {
  if (path === undefined || below.includes(path) || below.length >= LONGEST_EXTENDS) return [];
  const config = resolver.project.manifest<CompilerConfig>(path);
  if (!config?.extends) return [];
  const folder = folderOf(path);
  const bases = config.extends.map((base) => configPath(resolver, from, folder, base)).reverse();
  return [[folder, config], ...bases.flatMap((base) => layersOf(resolver, from, base, [...below, path]))];
}

export function settingsOf(resolver: Resolver, from: Unit, path: string): Settings {
  return resolver.remember<Settings>(undefined, `tsconfig ${path}`, {}, () => {
    const layers = layersOf(resolver, from, path);
    const setter = (key: keyof Settings): Layer | undefined => layers.find(([, config]) => config[key] !== undefined);
    const placed = (folder: string, written: readonly string[]): string[] =>
      written.flatMap(
        (one) => joinPath(CONFIG_DIR.test(one) ? folderOf(path) : folder, one.replace(CONFIG_DIR, '')) ?? [],
      );
    const pathsUnder = (key: Exclude<keyof Settings, 'paths'>): string[] | undefined => {
      const [folder = '', config] = setter(key) ?? [];
      return config && placed(folder, [config[key] ?? []].flat());
    };
    const baseUrl = pathsUnder('baseUrl')?.[0];
    const [home = '', { paths = {} } = {}] = setter('paths') ?? [];
    return {
      baseUrl,
      paths: Object.fromEntries(Object.entries(paths).map(([from, to]) => [from, placed(baseUrl ?? home, to)])),
      rootDirs: pathsUnder('rootDirs'),
      moduleSuffixes: setter('moduleSuffixes')?.[1].moduleSuffixes,
      files: pathsUnder('files'),
      include: pathsUnder('include') ?? (setter('files') ? [] : [folderOf(path)]),
      exclude: pathsUnder('exclude'),
    };
  });
}

function compiles({ files = [], include = [], exclude = [] }: Settings, path: string): boolean {
  const isListed = (pattern: string): boolean => holds(pattern, path);
  return files.includes(path) || (include.some(isListed) && !exclude.some(isListed));
}

/** The configs that one refers to, and those that they refer to in turn. */
function referencesOf(resolver: Resolver, from: Unit, root: string): string[] {
  return resolver.remember(undefined, `references ${root}`, [], () => {
    const found = new Set([root]);
    for (const path of found) {
      for (const written of resolver.project.manifest<CompilerConfig>(path)?.references ?? []) {
        const target = configPath(resolver, from, folderOf(path), `./${written}`);
        // One that bears the usual name is found from its own folder.
        if (target !== undefined && (path === root || !target.endsWith('/tsconfig.json'))) found.add(target);
      }
    }
    return [...found].slice(1);
  });
}

function configsAbove(resolver: Resolver, folder: string): string[] {
  return resolver.remember(undefined, `configs ${folder}`, [], () =>
    foldersUp(folder)
      .flatMap((above) => [within(above, 'tsconfig.json'), within(above, 'jsconfig.json')])
      .filter((path) => resolver.project.hasFile(path)),
  );
}

/** The paths of the configs for a file, the likeliest first. Of those that one refers to, only such as compile the file. */
export function configsFor(resolver: Resolver, from: Unit): string[] {
  const configs = configsAbove(resolver, folderOf(from.path)).flatMap((path) => {
    const references = referencesOf(resolver, from, path);
    const own = references.filter((other) => compiles(settingsOf(resolver, from, other), from.path));
    // A file that no config compiles, such as a script, is most likely bundled like its neighbours.
    return own.length > 0
      ? [...own, path]
      : [path, ...references.filter((other) => folderOf(other) === folderOf(path))];
  });
  return [...new Set(configs)];
}
