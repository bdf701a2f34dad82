// Where a project's packaging and its test runner say that its top-level packages are.
import type { Manifest } from '../../extract/front-end.js';
import { asStrings, asTable, readTomlManifest } from '../../extract/manifests.js';
import type { SyntaxNode } from '../../extract/syntax.js';
import { folderOf } from '../../facts/published.js';
import { stringOf } from './walk.js';

/** Folders are relative to the manifest. */
export interface PythonProject {
  /** Folders that hold top-level packages. */
  roots: string[];
  /** Packages whose folders bear other names. */
  packages: [name: string, folder: string][];
}

const ROOT_SETTINGS = [
  'tool.setuptools.packages.find.where',
  'tool.maturin.python-source',
  'tool.uv.build-backend.module-root',
  'tool.pdm.build.package-dir',
  'tool.hatch.build.sources',
  'tool.hatch.build.targets.wheel.sources',
  'tool.pytest.pythonpath',
  'pytest.pythonpath',
  'tool.pyright.extraPaths',
  'tool.mypy.mypy_path',
];
/** These list the packages themselves. */
const PACKAGE_SETTINGS = [
  'tool.hatch.build.packages',
  'tool.hatch.build.targets.wheel.packages',
  'tool.scikit-build.wheel.packages',
];

function at(table: unknown, path: string): unknown {
  return path.split('.').reduce((inner, key) => asTable(inner)[key], table);
}

/** In setuptools' `package_dir`, the empty name stands for every package. */
function projectOf(roots: string[], packageDirs: PythonProject['packages']): PythonProject {
  return {
    roots: [...packageDirs.flatMap(([name, folder]) => (name ? [] : [folder])), ...roots],
    packages: packageDirs.filter(([name]) => name),
  };
}

function readToml(table: Record<string, unknown>): Manifest {
  const roots = [
    ...ROOT_SETTINGS.flatMap((setting) => asStrings(at(table, setting))),
    ...PACKAGE_SETTINGS.flatMap((setting) => asStrings(at(table, setting))).map(folderOf),
    ...[at(table, 'tool.poetry.packages')].flat().flatMap((entry) => asStrings(asTable(entry).from)),
    ...asStrings(at(table, 'tool.pytest.ini_options.pythonpath')).flatMap((paths) => paths.split(/\s+/)),
  ];
  const packageDirs = Object.entries(asTable(at(table, 'tool.setuptools.package-dir')));
  return {
    data: projectOf(
      roots,
      packageDirs.map(([name, folder]) => [name, String(folder)]),
    ),
  };
}

function readIni(text: string): Manifest {
  // A value goes on over indented lines.
  const linesOf = (key: string): string[] => {
    const value = new RegExp(String.raw`^${key}[ \t]*[=:](.*(?:\r?\n[ \t]+.*)*)`, 'm').exec(text)?.[1] ?? '';
    return value
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => /^[^#;]/.test(line));
  };
  const roots = [...linesOf('pythonpath'), ...linesOf('where')].flatMap((line) => line.split(/\s+/));
  const packageDirs = linesOf('package_dir').map((line): [string, string] => {
    const [name = '', folder = ''] = line.split(/\s*=\s*/);
    return [name, folder];
  });
  return { data: projectOf(roots, packageDirs) };
}

export function readManifest(path: string, text: string): Manifest | Promise<Manifest> {
  return path.endsWith('.toml') ? readTomlManifest(text, readToml) : readIni(text);
}

function packageDirsIn(node: SyntaxNode): PythonProject['packages'] {
  const name = node.first && (stringOf(node.first) ?? node.first.text);
  if (name !== 'package_dir' || node.last?.type !== 'dictionary') return node.children.flatMap(packageDirsIn);
  return node.last.filter('pair').flatMap(({ first, last }): PythonProject['packages'] => {
    const [key, folder] = [first && stringOf(first), last && stringOf(last)];
    return key === undefined || folder === undefined ? [] : [[key, folder]];
  });
}

export const readSetupScript = (root: SyntaxNode): PythonProject => projectOf([], packageDirsIn(root));
