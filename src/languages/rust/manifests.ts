import type { Manifest } from '../../extract/front-end.js';
import { asString, asTable, readTomlManifest } from '../../extract/manifests.js';
import { crateKey } from './keys.js';

export interface Dependency {
  /** The name by which code knows it. */
  name: string;
  package: string;
  path?: string;
  /** It is described by the workspace's manifest. */
  isInherited?: boolean;
}

export interface Cargo {
  /** The library's name in code and its root file. Absent in a manifest that is only a workspace. */
  library?: { name: string; path: string };
  dependencies: Dependency[];
  shared: Dependency[];
}

const inCode = (name: string): string => name.replaceAll('-', '_');

function dependenciesOf(table: unknown): Dependency[] {
  return ['dependencies', 'dev-dependencies', 'build-dependencies'].flatMap((kind) =>
    Object.entries(asTable(asTable(table)[kind])).map(([name, written]) => {
      const spec = asTable(written);
      return {
        name: inCode(name),
        package: inCode(asString(spec.package) ?? name),
        path: asString(spec.path),
        isInherited: spec.workspace === true || undefined,
      };
    }),
  );
}

export function readManifest(_: string, text: string): Promise<Manifest> {
  return readTomlManifest(text, (table) => {
    const name = asString(asTable(table.package).name);
    const lib = asTable(table.lib);
    const data: Cargo = {
      library: name
        ? { name: inCode(asString(lib.name) ?? name), path: asString(lib.path) ?? 'src/lib.rs' }
        : undefined,
      dependencies: [table, ...Object.values(asTable(table.target))].flatMap(dependenciesOf),
      shared: dependenciesOf(table.workspace),
    };
    return { data, keys: name ? [crateKey(inCode(name))] : [] };
  });
}
