import type { Manifest } from '../../extract/front-end.js';
import { asStrings, asTable, readTomlManifest } from '../../extract/manifests.js';
import { folderOf } from '../../facts/published.js';

export interface PythonProject {
  /** Folders, relative to the manifest, that hold its top-level packages. */
  roots: string[];
}

function at(table: unknown, path: string): unknown {
  return path.split('.').reduce((inner, key) => asTable(inner)[key], table);
}

export function readManifest(_: string, text: string): Promise<Manifest> {
  return readTomlManifest(text, (table) => {
    const roots = [
      ...asStrings(at(table, 'tool.setuptools.packages.find.where')),
      ...asStrings(asTable(at(table, 'tool.setuptools.package-dir'))['']),
      ...[at(table, 'tool.poetry.packages')].flat().flatMap((entry) => asStrings(asTable(entry).from)),
      ...asStrings(at(table, 'tool.hatch.build.targets.wheel.packages')).map(folderOf),
      ...asStrings(at(table, 'tool.pytest.ini_options.pythonpath')),
    ];
    const data: PythonProject = { roots };
    return { data };
  });
}
