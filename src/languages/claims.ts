// A file such as `page.html` is a template only below a folder that declares the framework.
import { folderOf, foldersUp } from '../facts/published.js';
import type { Language } from './language.js';
import { LANGUAGES, languageOf } from './registry.js';

const CLAIMANTS = LANGUAGES.filter(({ claims }) => claims);

/** Like `languageOf`, for the project whose files `read` gives. It reads each of them once. */
export function languagesIn(read: (path: string) => string | undefined): typeof languageOf {
  const declared = new Map<string, boolean>();
  const isDeclared = ({ name, claims }: Language, folder: string): boolean => {
    const key = `${name} ${folder}`;
    const declares = (file: string): boolean =>
      claims?.declaration.test(read(folder ? `${folder}/${file}` : file) ?? '') ?? false;
    if (!declared.has(key)) declared.set(key, claims?.declaredIn.some(declares) ?? false);
    return declared.get(key) as boolean;
  };
  return (path, extensions) => {
    let language = languageOf(path, extensions);
    const claimants = language ? [] : CLAIMANTS.filter(({ claims }) => claims?.paths.test(path));
    for (const folder of claimants.length > 0 ? foldersUp(folderOf(path)) : [])
      language ??= claimants.find((claimant) => isDeclared(claimant, folder));
    return language;
  };
}
