import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file of the build. This module sits one folder below the package's root, in `src/` and in `dist/` alike. */
export function builtFile(name: string): string {
  return fileURLToPath(new URL(`../dist/${name}`, import.meta.url));
}

export interface BuildInfo {
  version: string;
  /** A digest of the code and grammars that decide what an index holds. */
  recipe: string;
}

let info: BuildInfo | undefined;

export function buildInfo(): BuildInfo {
  info ??= JSON.parse(readFileSync(builtFile('build.json'), 'utf8')) as BuildInfo;
  return info;
}
