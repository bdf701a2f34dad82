import type { Manifest } from '../../extract/front-end.js';
import { asString, asStrings, asTable, readJsonManifest } from '../../extract/manifests.js';
import { packageNameKey } from './flags.js';

export interface PackageManifest {
  /** Files that it names as its entry, the likeliest source first. */
  entries: string[];
  /** The names of the packages that it depends on. */
  dependencies: string[];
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
}

function readPackage(table: Record<string, unknown>): Manifest {
  const entries = ['source', 'main', 'module', 'types', 'typings'].flatMap((field) => asString(table[field]) ?? []);
  const dependencies = Object.keys({ ...asTable(table.dependencies), ...asTable(table.devDependencies) });
  const data: PackageManifest = { entries, dependencies, exports: table.exports, imports: table.imports };
  const name = asString(table.name);
  return { data, keys: name ? [packageNameKey(name)] : [] };
}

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
  };
  return { data };
}

export function readManifest(path: string, text: string): Promise<Manifest> {
  return readJsonManifest(text, /(^|\/)package\.json$/.test(path) ? readPackage : readConfig);
}
