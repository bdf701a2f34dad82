import { angular } from './angular/index.js';
import { astro } from './astro/index.js';
import { blade } from './blade/index.js';
import { c } from './c/index.js';
import { cpp } from './cpp/index.js';
import { csharp } from './csharp/index.js';
import { dart } from './dart/index.js';
import { erb } from './erb/index.js';
import { go } from './go/index.js';
import { java } from './java/index.js';
import { jinja } from './jinja/index.js';
import { kotlin } from './kotlin/index.js';
import type { Language } from './language.js';
import { lua } from './lua/index.js';
import { luau } from './luau/index.js';
import { mybatis } from './mybatis/index.js';
import { notebook } from './notebook/index.js';
import { objc, withObjcHeaders } from './objc/index.js';
import { pascal } from './pascal/index.js';
import { php } from './php/index.js';
import { prisma } from './prisma/index.js';
import { protobuf } from './protobuf/index.js';
import { python } from './python/index.js';
import { razor } from './razor/index.js';
import { ruby } from './ruby/index.js';
import { rust } from './rust/index.js';
import { scala } from './scala/index.js';
import { sql } from './sql/index.js';
import { svelte } from './svelte/index.js';
import { swift } from './swift/index.js';
import { javascript, typescript } from './typescript/index.js';
import { vue } from './vue/index.js';

export const LANGUAGES: readonly Language[] = [
  // One line a language.
  angular,
  astro,
  blade,
  withObjcHeaders(c),
  withObjcHeaders(cpp),
  csharp,
  dart,
  erb,
  go,
  java,
  javascript,
  jinja,
  kotlin,
  lua,
  luau,
  mybatis,
  notebook,
  objc,
  pascal,
  php,
  prisma,
  protobuf,
  python,
  razor,
  ruby,
  rust,
  scala,
  sql,
  svelte,
  swift,
  typescript,
  vue,
];

const byName = new Map(LANGUAGES.map((language) => [language.name, language]));
const byExtension = new Map(LANGUAGES.flatMap((language) => language.extensions.map((end) => [end, language])));

export function languageNamed(name: string): Language | undefined {
  return byName.get(name);
}

/** The language that reads this path as a manifest. */
export function manifestLanguageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.manifests?.test(path));
}

/** The language that reads this path, as source or as a manifest. `extensions` maps further ones to languages' names. */
export function languageOf(path: string, extensions: Readonly<Record<string, string>> = {}): Language | undefined {
  const dot = path.lastIndexOf('.');
  const extension = dot > path.lastIndexOf('/') ? path.slice(dot).toLowerCase() : '';
  const chosen = Object.hasOwn(extensions, extension) ? byName.get(extensions[extension] ?? '') : undefined;
  return (
    byExtension.get(path.slice(path.lastIndexOf('.', dot - 1)).toLowerCase()) ??
    chosen ??
    byExtension.get(extension) ??
    manifestLanguageOf(path) ??
    LANGUAGES.find((language) => language.sourcePaths?.test(path))
  );
}

/** For a file of no language: whether it stands where any language keeps its tests, or their data. */
export function isTestPath(path: string): boolean {
  return (
    /(^|\/)(testdata|__snapshots__|fixtures?)\//.test(path) || LANGUAGES.some(({ testPaths }) => testPaths.test(path))
  );
}
