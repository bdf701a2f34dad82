import type { Manifest } from '../../extract/front-end.js';
import { asString, asStrings, asTable, readJsonManifest } from '../../extract/manifests.js';
import { packageNameKey } from './flags.js';

export interface PackageManifest {
  /** Files that it names as its entry, the likeliest source first. */
  entries: string[];
  version?: string;
  isPrivate: boolean;
  /** The names of the packages that it depends on. */
  dependencies: string[];
  /** What it asks for of each, and of its peers: a range, a folder or another name. */
  requests: Record<string, string>;
  workspaces: string[];
  exports?: unknown;
  imports?: unknown;
}

export interface CompilerConfig {
  extends: string[];
  references: string[];
  baseUrl?: string;
  paths?: Record<string, string[]>;
  outDir?: string;
  rootDir?: string;
  rootDirs?: string[];
  moduleSuffixes?: string[];
  files?: string[];
  include?: string[];
  exclude?: string[];
}

function readPackage(table: Record<string, unknown>): Manifest {
  const entries = ['source', 'main', 'module', 'types', 'typings'].flatMap((field) => asString(table[field]) ?? []);
  const asked = ['peerDependencies', 'optionalDependencies', 'dependencies', 'devDependencies'].flatMap((field) =>
    Object.entries(asTable(table[field])),
  );
  const data: PackageManifest = {
    entries,
    version: asString(table.version),
    isPrivate: Boolean(table.private),
    dependencies: Object.keys({ ...asTable(table.dependencies), ...asTable(table.devDependencies) }),
    requests: Object.fromEntries(asked.map(([name, range]) => [name, asString(range) ?? ''])),
    workspaces: asStrings(asTable(table.workspaces).packages ?? table.workspaces),
    exports: table.exports,
    imports: table.imports,
  };
  const name = asString(table.name);
  return { data, keys: name ? [packageNameKey(name)] : [] };
}

const listIfSet = (value: unknown): string[] | undefined => (value === undefined ? undefined : asStrings(value));

function readConfig(table: Record<string, unknown>): Manifest {
  const options = asTable(table.compilerOptions);
  const paths = Object.entries(asTable(options.paths)).map(([pattern, targets]) => [pattern, asStrings(targets)]);
  const data: CompilerConfig = {
    extends: asStrings(table.extends),
    references: [table.references].flat().flatMap((reference) => asString(asTable(reference).path) ?? []),
    baseUrl: asString(options.baseUrl),
    paths: options.paths ? Object.fromEntries(paths) : undefined,
    outDir: asString(options.outDir),
    rootDir: asString(options.rootDir),
    rootDirs: listIfSet(options.rootDirs),
    moduleSuffixes: listIfSet(options.moduleSuffixes),
    files: listIfSet(table.files),
    include: listIfSet(table.include),
    exclude: listIfSet(table.exclude),
  };
  return { data };
}

export function readManifest(path: string, text: string): Promise<Manifest> {
  return readJsonManifest(text, /(^|\/)package\.json$/.test(path) ? readPackage : readConfig);
}
