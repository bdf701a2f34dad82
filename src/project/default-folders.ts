// Folders that are left out although no ignore file names them, unless git tracks something in them.

/** Installed packages and tools' caches, wherever they are. */
const INSTALLED = new Set([
  'node_modules',
  'bower_components',
  'jspm_packages',
  'site-packages',
  '__pycache__',
  '__pypackages__',
  'lua_modules',
  'DerivedData',
  '.angular',
  '.build',
  '.bundle',
  '.cache',
  '.dart_tool',
  '.eggs',
  '.gradle',
  '.mypy_cache',
  '.next',
  '.nox',
  '.nuxt',
  '.output',
  '.parcel-cache',
  '.pnpm-store',
  '.pytest_cache',
  '.ruff_cache',
  '.svelte-kit',
  '.terraform',
  '.tox',
  '.turbo',
  '.venv',
  '.yarn',
]);

/** Files by which a virtual environment or a build folder gives itself away, whatever its name. */
const MARKERS = new Set(['pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG', 'CMakeCache.txt']);

/** Names that people also give to source folders, so they count only at the top of a project or a package. */
const OUTPUT = new Set(['build', '_build', 'dist', 'out', 'target', 'obj', 'coverage', 'vendor', 'Pods', 'Carthage']);

const PACKAGE_FILE =
  /^((package|composer|deno)\.json|(pyproject|Cargo)\.toml|setup\.py|go\.mod|pom\.xml|build\.(gradle(\.kts)?|sbt)|CMakeLists\.txt|pubspec\.yaml|Package\.swift|(Gem|Pod|Cart)file)$|\.(csproj|sln)$/;

const VERSION_CONTROL = new Set(['.git', '.hg', '.svn', '.jj']);

export function isVersionControl(name: string): boolean {
  return VERSION_CONTROL.has(name);
}

export function holdsInstalledCode(name: string): boolean {
  return INSTALLED.has(name);
}

export function marksGeneratedFolder(name: string): boolean {
  return MARKERS.has(name);
}

export function mayBeOutput(name: string): boolean {
  return OUTPUT.has(name);
}

export function marksPackage(name: string): boolean {
  return PACKAGE_FILE.test(name);
}
